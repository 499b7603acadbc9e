# shellcheck shell=bash
# Completion of heatsoak for bash. The build appends _heatsoak_table, which lists what may be typed next:
#
#   ['heatsoak run']            a command's subcommands or operands
#   ['heatsoak run -']          its options
#   ['heatsoak run --units']    the values of an option that takes one
declare -gA _heatsoak_table

_heatsoak() {
    local key=heatsoak word=$2 before=$3 each
    for each in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $each != -* && ${_heatsoak_table["$key $each"]+known} ]]; then
            key+=" $each"
        fi
    done
    # Bash makes three words of --units=us.
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
    if [[ $before == -?* && ${_heatsoak_table["$key $before"]+known} ]]; then
        key+=" $before"
    elif [[ $word == -* ]]; then
        key+=" -"
    fi
    local offered=${_heatsoak_table[$key]}
    mapfile -t COMPREPLY < <(compgen -W "${offered//<file>/}" -- "$word")
    if [[ $offered == *'<file>'* ]]; then
        compopt -o default
    fi
}
complete -F _heatsoak heatsoak

