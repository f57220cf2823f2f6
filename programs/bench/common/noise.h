/* Random floats, and the digest of results. */
#include "random.h"

/* From -1 up to 1. */
static inline float noise(uint32_t *seed) {
    return (float)(int32_t)next_random(seed) * 4.656613e-10f;
}

static inline uint32_t mix_float(uint32_t h, float x) {
    union { float number; uint32_t bits; } it = {x};
    return mix(h, it.bits);
}
