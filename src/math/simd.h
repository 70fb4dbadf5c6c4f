/* Picking a kernel at run time.
 *
 * The build compiles each file named *_kernel.c twice on x86-64: once plainly, and once for AVX2. Such a
 * file names what it exports with KERNEL(name). Its header declares it with DECLARE_KERNEL(name, type), and
 * callers reach it with PICK_KERNEL(simd, name). */
#pragma once

typedef enum { SIMD_BASELINE, SIMD_AVX2 } Simd;

/* The widest set that this processor has, unless CAROM_SIMD=baseline. */
Simd simd_detect(void);
const char *simd_name(Simd simd);

#ifdef CAROM_KERNEL_AVX2
#define KERNEL(name) name##_avx2
#else
#define KERNEL(name) name##_baseline
#endif

/* `type` is a function type, or that of a const table of functions. */
#define DECLARE_KERNEL(name, type) extern type name##_baseline, name##_avx2

#ifdef CAROM_HAVE_AVX2
#define PICK_KERNEL(simd, name) ((simd) == SIMD_AVX2 ? &name##_avx2 : &name##_baseline)
#else
#define PICK_KERNEL(simd, name) ((void)(simd), &name##_baseline)
#endif
