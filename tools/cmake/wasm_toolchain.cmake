# Debian's clang and wasi-libc, for tools/lab-page.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_C_FLAGS_INIT "-nostdlibinc -isystem /usr/include/wasm32-wasi")
# Browsers optimise it again, so more here would only lengthen the build.
set(CMAKE_BUILD_TYPE Browser CACHE STRING "")
set(CMAKE_C_FLAGS_BROWSER "-O1 -DNDEBUG -Wno-pass-failed -Qunused-arguments" CACHE STRING "")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(HEATSOAK_WASM ON)
set(HEATSOAK_CORE_ONLY ON CACHE BOOL "")
