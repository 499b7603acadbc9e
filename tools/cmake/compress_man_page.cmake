# Run by CPack on the staged files: Debian keeps man pages compressed.
file(GLOB_RECURSE page ${CPACK_TEMPORARY_DIRECTORY}/*/heatsoak.1)
execute_process(COMMAND gzip --best --no-name ${page} COMMAND_ERROR_IS_FATAL ANY)
