# The library that goes into every FMU, and the target heatsoak_fmu, which holds it and writes FMUs.

# With static libraries from beside the shared ones, the unit needs only libc and libm.
set(standalone 1)
set(archives "")
foreach(library ${GSL_LIBRARY} ${GSL_CBLAS_LIBRARY} ${CONFIG_LINK_LIBRARIES} ${JANSSON_LINK_LIBRARIES} ${CSV_LIBRARY})
  cmake_path(REPLACE_EXTENSION library .a)
  list(APPEND archives ${library})
  if(NOT EXISTS ${library})
    set(standalone 0)
  endif()
endforeach()

add_library(heatsoak_unit MODULE src/fmu/unit/unit.c)
set(unit_exports ${CMAKE_CURRENT_LIST_DIR}/unit_exports.map)
set_target_properties(heatsoak_unit PROPERTIES PREFIX "" LINK_DEPENDS ${unit_exports})
if(standalone)
  target_sources(heatsoak_unit PRIVATE src/fmu/unit/streams.c)
  target_link_options(heatsoak_unit PRIVATE LINKER:--wrap=stdin,--wrap=stdout,--wrap=stderr)
  # The core comes twice: before the archives, to draw on them, and as a target, for its headers and the rest.
  target_link_libraries(heatsoak_unit PRIVATE $<TARGET_FILE:heatsoak_core> ${archives})
endif()
target_link_libraries(heatsoak_unit PRIVATE heatsoak_core)
if(APPLE)
  set(unit_name binaries/darwin64/heatsoak.dylib)
else()
  set(unit_name binaries/linux64/heatsoak.so)
  target_link_options(heatsoak_unit PRIVATE LINKER:--version-script=${unit_exports},--as-needed,--strip-all)
endif()

set(fmu_files ${PROJECT_BINARY_DIR}/embedded/hs_fmu_files.c)
set(licence ${PROJECT_SOURCE_DIR}/LICENSE)
set(notice ${PROJECT_SOURCE_DIR}/tools/package/fmu-notice.txt)
add_custom_command(
  OUTPUT ${fmu_files}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${fmu_files} -DNAMES=${unit_name},documentation/licenses/LICENSE,documentation/licenses/license.txt
          "-DFILES=$<TARGET_FILE:heatsoak_unit>;${licence};${notice}" -P ${CMAKE_CURRENT_LIST_DIR}/write_included.cmake
  DEPENDS heatsoak_unit ${licence} ${notice} ${CMAKE_CURRENT_LIST_DIR}/write_included.cmake
  COMMENT "Embedding hs_fmu_files"
  VERBATIM)

file(GLOB fmu_sources CONFIGURE_DEPENDS src/fmu/*.c)
add_library(heatsoak_fmu STATIC ${fmu_sources} ${fmu_files})
target_compile_definitions(heatsoak_fmu PRIVATE HS_STANDALONE_FMU=${standalone})
target_link_libraries(heatsoak_fmu PUBLIC heatsoak_study)
