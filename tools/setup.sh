# shellcheck shell=bash
# Set-up shared by the scripts in tools/ and .ci/, which source this file. It writes only to standard error.

ROOT=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
BUILD=${HEATSOAK_BUILD:-$ROOT/build}
readonly COULD_NOT_FINISH=3 # as in the program, for which 1 means that a scenario failed

say() {
    printf '%s\n' "$*" >&2
}

# quietly COMMAND...: shows the command's output only if it fails, and then ends the script.
quietly() {
    local output
    if ! output=$("$@" 2>&1 </dev/null); then
        say "$output"
        say "Failed: $*"
        exit "$COULD_NOT_FINISH"
    fi
}

# packages_for PURPOSE, a heading in tools/packages.txt
packages_for() {
    awk -v last="[$1]" '
        /^\[/ { if (found) exit; found = ($1 == last); alone = ($2 == "alone"); if (found && alone) list = ""; next }
        NF && $1 !~ /^#/ && (found || !alone) { list = list $1 "\n" }
        END { printf "%s", list }' "$ROOT/tools/packages.txt"
}

is_debian() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

missing_packages() {
    local installed purpose
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
    for purpose in "$@"; do packages_for "$purpose"; done | grep --invert-match --line-regexp --fixed-strings --regexp="$installed" || true
}

# install_packages PURPOSE...: does nothing on other systems, where `configure` names what is needed.
install_packages() {
    is_debian || return 0
    local missing as_root=()
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} > 0)) || return 0
    say "Installing ${missing[*]}"
    if ((EUID != 0)); then
        as_root=(sudo)
        if ! command -v sudo >/dev/null || ! sudo true; then
            say "That takes root. Ask an administrator to run: apt-get install ${missing[*]}"
            exit "$COULD_NOT_FINISH"
        fi
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get --yes -o DPkg::Lock::Timeout=300)
    # One unreachable source fails the update, though the others may have all that is needed.
    "${apt[@]}" update >/dev/null 2>&1 || true
    quietly "${apt[@]}" install --no-install-recommends "${missing[@]}"
}

# is_configured NAME=VALUE...
is_configured() {
    [[ -f $BUILD/build.ninja || -f $BUILD/Makefile ]] || return 1
    local setting
    for setting in "$@"; do
        grep --quiet --line-regexp "${setting%%=*}:[A-Z]*=${setting#*=}" "$BUILD/CMakeCache.txt" || return 1
    done
}

# configure PURPOSE [NAME=VALUE...]: installs the packages and runs CMake, each only if need be.
configure() {
    local purpose=$1 settings=("${@:2}") first_time=()
    install_packages "$purpose"
    [[ $purpose == build || $purpose == wasm ]] || settings+=(HEATSOAK_TESTS=ON)
    is_configured "${settings[@]}" && return 0
    if [[ ! -f $BUILD/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        first_time=(-G Ninja)
    fi
    if ! (quietly cmake -S "$ROOT" -B "$BUILD" "${first_time[@]}" "${settings[@]/#/-D}"); then
        is_debian || say "Install your system's versions of these Debian packages: $(packages_for "$purpose" | xargs)"
        exit "$COULD_NOT_FINISH"
    fi
}

cores() {
    nproc 2>/dev/null || getconf _NPROCESSORS_ONLN
}

# build TARGET...: two builds in one folder would spoil each other, so callers take turns.
build() {
    local in_turn=()
    command -v flock >/dev/null && in_turn=(flock "$BUILD")
    [[ -x $BUILD/heatsoak || -f $BUILD/$1 ]] || say "Building heatsoak in $BUILD"
    quietly "${in_turn[@]}" cmake --build "$BUILD" --parallel "$(cores)" --target "$@"
}
