# The core's libraries for WebAssembly, from the sources that tools/lab-page has put in the build folder. Their own
# builds cannot be configured for it, and GSL's would take minutes: name here any further file that the linker misses.
set(from ${PROJECT_BINARY_DIR}/sources)
set(gsl_files
    blas/blas block/init cblas/daxpy cblas/dcopy cblas/ddot cblas/dgemv cblas/dger cblas/dnrm2 cblas/dscal
    cblas/dasum cblas/xerbla cdf/gaussinv err/error err/stream fit/linear interpolation/inline linalg/balance
    linalg/bidiag linalg/householder linalg/svd matrix/copy matrix/init matrix/matrix matrix/rowcol matrix/submatrix
    matrix/swap matrix/view multifit/multilinear multifit/work specfunc/erfc statistics/select sys/coerce sys/infnan
    vector/copy vector/init vector/minmax vector/oper vector/subvector vector/swap vector/view)
list(TRANSFORM gsl_files REPLACE "(.+)" "${from}/gsl/\\1.c")
file(GLOB other_files ${from}/jansson/src/*.c ${from}/libconfig/lib/*.c ${from}/libcsv/libcsv.c)

set(headers ${PROJECT_BINARY_DIR}/headers)
file(GLOB gsl_headers ${from}/gsl/gsl_*.h ${from}/gsl/*/gsl_*.h)
file(COPY ${gsl_headers} DESTINATION ${headers}/gsl)
file(COPY ${from}/jansson/src/jansson.h ${from}/jansson/android/jansson_config.h ${from}/libconfig/lib/libconfig.h
     ${from}/libcsv/csv.h DESTINATION ${headers})
file(CONFIGURE OUTPUT ${headers}/config.h CONTENT "#define RETURN_IF_NULL(x) if (!x) { return; }
#define DISCARD_POINTER(p) (void)(p)
#define GSL_COERCE_DBL(x) (x)
")

file(CONFIGURE OUTPUT ${headers}/jansson_private_config.h CONTENT "")

add_library(wasm_libraries STATIC ${gsl_files} ${other_files})
target_include_directories(wasm_libraries SYSTEM PUBLIC ${headers} PRIVATE ${from}/gsl)
target_compile_definitions(wasm_libraries PRIVATE GSL_RANGE_CHECK=0 HAVE_INLINE HAVE_STDINT_H HAVE_NEWLOCALE
                           HAVE_USELOCALE HAVE_FREELOCALE HAVE_DECL_ISINF HAVE_DECL_ISNAN HAVE_DECL_ISFINITE)
target_compile_options(wasm_libraries PRIVATE -w)
set(core_libraries wasm_libraries)
