/* Random numbers that depend only on (seed, purpose, index), so that any body's draws can be made
 * on any thread or rank, in any order. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

/* The output function of SplitMix64 (Steele, Lea and Flood 2014). */
static inline uint64_t random_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static inline uint64_t random_bits(Random *random)
{
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    return random_mix(random->state);
}

static inline Random random_stream(uint64_t seed, uint64_t purpose, uint64_t index)
{
    Random random = {seed};
    random.state = random_bits(&random) ^ purpose;
    random.state = random_bits(&random) ^ index;
    random.state = random_bits(&random);
    return random;
}

/* In [0, 1). */
static inline double random_uniform(Random *random)
{
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

static inline double random_between(Random *random, double low, double high)
{
    return low + (high - low) * random_uniform(random);
}
