/* The inputs of a benchmark, and the digest of its results. */
#include "bench.h"

static inline uint32_t next_random(uint32_t *seed) {
    uint32_t x = *seed;
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
    *seed = x;
    return x;
}

static inline uint32_t mix(uint32_t h, uint32_t x) {
    return (h ^ x) * 16777619;
}
