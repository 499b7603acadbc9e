# heatsoak_embed(TARGET SYMBOL FOLDER FILE...)
#
# Compiles files into TARGET as `const hs_embedded SYMBOL` (see src/base/embedded.h). A file is known by its
# path below FOLDER, or by its bare name if it lies elsewhere.
function(heatsoak_embed target symbol folder)
  cmake_path(ABSOLUTE_PATH folder)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.c)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_embedded.cmake)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DFOLDER=${folder} "-DFILES=${ARGN}" -DSOURCE=${source}
            -P ${script}
    DEPENDS ${ARGN} ${script}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Embedding ${symbol}"
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()
