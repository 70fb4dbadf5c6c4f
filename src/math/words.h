/* Eight 32-bit words at a time: the companion of lanes.h for searches, whose results are sets and not numbers. */
#pragma once

#include "math/lanes.h"

enum { WORD_COUNT = 8 };

typedef int32_t Words __attribute__((vector_size(32)));
typedef float Floats __attribute__((vector_size(32)));

ALWAYS_INLINE Words words_load(const uint32_t *values)
{
    Words words;
    memcpy(&words, values, sizeof words);
    return words;
}

ALWAYS_INLINE Floats words_to_floats(Words words)
{
    return __builtin_convertvector(words, Floats);
}

/* Bit k is the sign bit of word k. */
ALWAYS_INLINE unsigned words_signs(Words words)
{
#if defined(__AVX2__)
    return (unsigned)_mm256_movemask_ps((__m256)words);
#elif defined(__SSE2__)
    __m128 halves[2];
    memcpy(halves, &words, sizeof halves);
    return (unsigned)(_mm_movemask_ps(halves[0]) | _mm_movemask_ps(halves[1]) << 4);
#else
    unsigned bits = 0;
    for (int k = 0; k < WORD_COUNT; k++) bits |= (unsigned)(words[k] < 0) << k;
    return bits;
#endif
}

/* Bit k says whether values[k] is `wanted`. */
ALWAYS_INLINE unsigned words_find(const uint32_t *values, uint32_t wanted)
{
    return words_signs(words_load(values) == (int32_t)wanted);
}

/* For each set of eight bits, the positions of its members, four bits each from the lowest. */
typedef struct {
    uint32_t positions[1 << WORD_COUNT];
} PackingTable;

static inline void packing_table_fill(PackingTable *table)
{
    table->positions[0] = 0;
    for (unsigned bits = 1; bits < COUNT_OF(table->positions); bits++)
        table->positions[bits] = table->positions[bits & (bits - 1)] << 4 | (unsigned)__builtin_ctz(bits);
}

/* Copies the chosen words to `packed`, which has room for eight, and returns how many they are. */
ALWAYS_INLINE unsigned words_pack(const PackingTable *table, const uint32_t *values, unsigned chosen, uint32_t *packed)
{
#if defined(__AVX2__)
    const __m256i shifts = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
    const __m256i positions = _mm256_srlv_epi32(_mm256_set1_epi32((int)table->positions[chosen]), shifts);
    _mm256_storeu_si256((__m256i *)packed, _mm256_permutevar8x32_epi32((__m256i)words_load(values), positions));
    return (unsigned)__builtin_popcount(chosen);
#else
    (void)table;
    unsigned count = 0;
    for (; chosen != 0; chosen &= chosen - 1) packed[count++] = values[__builtin_ctz(chosen)];
    return count;
#endif
}
