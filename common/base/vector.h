/* Hot loops in the widest instructions that the processor has, chosen at run time. Every width
   gives the same bits, since the build forbids the compiler to fuse or reorder arithmetic. */
#ifndef LACUNA_BASE_VECTOR_H
#define LACUNA_BASE_VECTOR_H

#include <limits.h> /* defines __GLIBC__ */

/* VECTOR_CLONES goes before a function, and compiles it for each width. Code that differs by width
   is marked VECTOR_256 or VECTOR_512, and called only if VECTOR_BITS allows. The choice is made by
   glibc's loader, before ThreadSanitizer has started. Elsewhere there is one width. */
#if defined(__x86_64__) && __GNUC__ >= 12 && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)
#define VECTOR_CLONES __attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#define VECTOR_256 __attribute__((target("arch=x86-64-v3"), flatten))
#define VECTOR_512 __attribute__((target("arch=x86-64-v4"), flatten))
#define VECTOR_BITS                                                                                \
    (__builtin_cpu_supports("x86-64-v4") ? 512 : __builtin_cpu_supports("x86-64-v3") ? 256 : 128)
#else
#define VECTOR_CLONES
#endif

/* For the helpers of such a function, which GCC would otherwise call in their narrowest form. */
#define ALWAYS_INLINE __attribute__((always_inline, unused)) static inline

#endif
