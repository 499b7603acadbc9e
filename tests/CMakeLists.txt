find_package(cmocka CONFIG REQUIRED)

# The exit status of a program that skips a test and fails none. ctest shows it as skipped, and not as passed.
set(skipped_status 77)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC HS_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SKIPPED_STATUS=${skipped_status})
target_link_libraries(test_support PUBLIC heatsoak_core ${CMOCKA_LIBRARIES})

# tests/FOLDER/test_NAME.c becomes the program and the test FOLDER_NAME.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source ${test_sources})
  string(REGEX REPLACE "^(.*)/test_(.*)\\.c$" "\\1_\\2" name ${source})
  string(REPLACE "/" "_" name ${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  if(source MATCHES "^cli/")
    target_link_libraries(${name} PRIVATE heatsoak_cli)
  elseif(source MATCHES "^(present|lab)/")
    target_link_libraries(${name} PRIVATE heatsoak_present)
  elseif(source MATCHES "^(io|study)/")
    target_link_libraries(${name} PRIVATE heatsoak_study)
  endif()
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${skipped_status})
endforeach()

# tests/cli/test_NAME.py becomes the test cli_NAME. Debian's Python modules are for the Python in /usr/bin.
find_program(HEATSOAK_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB cli_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/test_*.py)
foreach(source ${cli_tests})
  string(REGEX REPLACE "^cli/test_(.*)\\.py$" "cli_\\1" name ${source})
  add_test(NAME ${name} COMMAND ${HEATSOAK_PYTHON} -B -m pytest -q -rs --tb=short -p no:cacheprovider ${source}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${skipped_status} ENVIRONMENT
                       "HEATSOAK=$<TARGET_FILE:heatsoak>;HEATSOAK_SANITIZE=$<BOOL:${HEATSOAK_SANITIZE}>")
endforeach()
target_link_options(engine_allocation PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

# The scripts of .ci/ build these as a user would. The target gives clang-tidy their flags.
add_library(package_programs OBJECT EXCLUDE_FROM_ALL package/outside.c package/summarise.c)
add_subdirectory(fuzz)
