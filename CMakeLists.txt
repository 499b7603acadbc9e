cmake_minimum_required(VERSION 3.22)
project(heatsoak VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Simulator of a liquid-cooled GPU hall when cooling falters")

option(HEATSOAK_WERROR "Treat warnings as errors" OFF)
option(HEATSOAK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(HEATSOAK_CORE_ONLY "Build only the C library, without threads, HDF5 or the pages" OFF)
option(HEATSOAK_TESTS "Build the tests, which need cmocka and pytest" OFF)
option(HEATSOAK_FUZZ "Build tests/fuzz with libFuzzer, which takes clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The same objects go into the program and the shared library. Hidden functions cannot be interposed, so they are
# inlined and called as directly as in a program.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

# Fused multiply-add is off so that every instruction set gives the same bits.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
                    -Wformat=2 -Wno-format-nonliteral -Wundef -Wwrite-strings -Wvla
                    -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd -Wno-psabi
                    $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>)
add_compile_definitions(_XOPEN_SOURCE=700 HS_VERSION="${PROJECT_VERSION}")
if(HEATSOAK_WERROR)
  add_compile_options(-Werror)
endif()
if(HEATSOAK_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(HEATSOAK_FUZZ)
  add_compile_options(-O1 -gline-tables-only -UNDEBUG -fsanitize=fuzzer-no-link)
endif()

include_directories(include src)
include(tools/cmake/embed.cmake)

# The C files in and below some folders of src/.
function(heatsoak_sources variable)
  list(TRANSFORM ARGN REPLACE "(.+)" "src/\\1/*.c")
  file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# ---- The core: from a scenario's text to the C API ----

if(HEATSOAK_WASM)
  include(tools/cmake/wasm_libraries.cmake)
else()
  # The versions are those of docs/installing.md.
  find_package(GSL 2.5 REQUIRED)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(CONFIG REQUIRED IMPORTED_TARGET libconfig>=1.5)
  pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.14)
  find_library(CSV_LIBRARY csv REQUIRED)
  find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
  include_directories(SYSTEM ${CSV_INCLUDE_DIR})
  # iconv is part of glibc. FindIconv stops there, though a prefix such as conda's puts GNU libiconv's header first.
  find_library(ICONV_LIBRARY iconv)
  set(core_libraries GSL::gsl PkgConfig::CONFIG PkgConfig::JANSSON ${CSV_LIBRARY} $<$<BOOL:${ICONV_LIBRARY}>:${ICONV_LIBRARY}> m)
endif()
if(HEATSOAK_CORE_ONLY)
  add_compile_definitions(HS_NO_THREADS)
else()
  find_package(Threads REQUIRED)
  list(APPEND core_libraries Threads::Threads)
endif()

heatsoak_sources(api_sources api)
add_library(heatsoak_api OBJECT ${api_sources})
target_link_libraries(heatsoak_api PRIVATE ${core_libraries})

heatsoak_sources(core_sources base schema physics control workload equipment model engine analysis io)
list(FILTER core_sources EXCLUDE REGEX "^src/io/result/")
add_library(heatsoak_core STATIC ${core_sources} $<TARGET_OBJECTS:heatsoak_api>)
target_link_libraries(heatsoak_core PUBLIC ${core_libraries})
file(GLOB preset_files CONFIGURE_DEPENDS scenarios/presets/*/*.cfg)
heatsoak_embed(heatsoak_core hs_preset_files scenarios/presets ${preset_files})
file(GLOB weather_files CONFIGURE_DEPENDS weather/*.csv)
heatsoak_embed(heatsoak_core hs_weather_files weather ${weather_files})

file(GLOB lesson_files CONFIGURE_DEPENDS scenarios/lessons/*.cfg)
if(HEATSOAK_WASM)
  include(tools/cmake/wasm_lab.cmake)
  return()
endif()

# The API, and only as much of the core as it calls. SOVERSION rises only if a program built earlier would break.
add_library(heatsoak_shared SHARED $<TARGET_OBJECTS:heatsoak_api>)
set(exports ${PROJECT_SOURCE_DIR}/tools/cmake/exports.map)
set_target_properties(heatsoak_shared PROPERTIES OUTPUT_NAME heatsoak EXPORT_NAME heatsoak
                      VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${exports})
target_link_libraries(heatsoak_shared PRIVATE heatsoak_core)
if(NOT APPLE)
  target_link_options(heatsoak_shared PRIVATE LINKER:--version-script=${exports} LINKER:--exclude-libs=ALL
                      LINKER:--as-needed)
endif()

if(HEATSOAK_CORE_ONLY)
  return()
endif()

# ---- Result files, and the studies that write them ----

find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET libdeflate>=1.9)
pkg_check_modules(NETTLE REQUIRED IMPORTED_TARGET nettle>=3.4)
heatsoak_sources(study_sources io/result study)
add_library(heatsoak_study STATIC ${study_sources})
target_link_libraries(heatsoak_study PUBLIC heatsoak_core hdf5::hdf5_hl hdf5::hdf5 HDF5::HDF5 PkgConfig::DEFLATE
                      PkgConfig::NETTLE)

# ---- The terminal, the reports and the lab ----

pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.71)
find_file(CHART_JS NAMES chart.umd.min.js chart.min.js PATHS /usr/share/javascript/chart.js
          DOC "dist/chart.min.js of Chart.js 3, or dist/chart.umd.min.js of Chart.js 4" REQUIRED)
configure_file(${CHART_JS} chart.min.js COPYONLY) # the name by which the pages ask for it
heatsoak_sources(present_sources present lab)
add_library(heatsoak_present STATIC ${present_sources})
target_link_libraries(heatsoak_present PUBLIC heatsoak_study PkgConfig::MICROHTTPD)
heatsoak_embed(heatsoak_present hs_lesson_files scenarios/lessons ${lesson_files})
file(GLOB web_files CONFIGURE_DEPENDS src/present/web/* src/present/report/web/* src/lab/web/*)
heatsoak_embed(heatsoak_present hs_web_files src/present/web ${web_files} ${PROJECT_BINARY_DIR}/chart.min.js)

# ---- The program ----

include(tools/cmake/fmu.cmake)

heatsoak_sources(cli_sources cli)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")
add_library(heatsoak_cli STATIC ${cli_sources})
target_link_libraries(heatsoak_cli PUBLIC heatsoak_present heatsoak_fmu)
file(GLOB template_files CONFIGURE_DEPENDS scenarios/*.cfg)
heatsoak_embed(heatsoak_cli hs_template_files scenarios ${template_files})
add_executable(heatsoak src/cli/main.c)
target_link_libraries(heatsoak PRIVATE heatsoak_cli)

# ---- The rest of the library, which offers the program's commands ----

heatsoak_sources(library_sources library)
add_library(heatsoak_library OBJECT ${library_sources})
target_link_libraries(heatsoak_library PUBLIC heatsoak_cli)
target_link_libraries(heatsoak_shared PRIVATE heatsoak_library)

include(tools/cmake/python.cmake)
include(tools/cmake/install.cmake)
include(tools/cmake/deb.cmake)

if(HEATSOAK_TESTS)
  add_executable(heatsoak_stopwatch tools/benchmark/stopwatch.c)
  target_link_libraries(heatsoak_stopwatch PRIVATE heatsoak_core)
  enable_testing()
  add_subdirectory(tests)
endif()
