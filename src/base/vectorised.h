/* Compiles a function for several instruction sets, of which the best is picked at run time. ARM needs no
   choice, since every 64-bit core has its vector unit. */
#ifndef HS_BASE_VECTORISED_H
#define HS_BASE_VECTORISED_H

#include <stdint.h> /* for __GLIBC__ */

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define HS_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#define HS_QUAD_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define HS_VECTORISED
#define HS_QUAD_VECTORISED
#endif

/* For what such a function calls in its loop, which must be compiled anew in each copy. */
#define HS_INLINED static inline __attribute__((always_inline))

#endif
