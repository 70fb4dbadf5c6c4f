#include "math/simd.h"

#include <stdlib.h>
#include <strings.h>

Simd simd_detect(void)
{
#ifdef CAROM_HAVE_AVX2
    const char *wanted = getenv("CAROM_SIMD");
    if (wanted != NULL && strcasecmp(wanted, "baseline") == 0) return SIMD_BASELINE;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return SIMD_AVX2;
#endif
    return SIMD_BASELINE;
}

const char *simd_name(Simd simd)
{
    return simd == SIMD_AVX2 ? "avx2" : "baseline";
}
