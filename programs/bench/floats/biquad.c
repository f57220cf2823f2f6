/* An eighth-order low-pass filter as four biquads, on blocks of samples. */
#include "../common/noise.h"

enum { SECTIONS = 4, BLOCK = 64 };
typedef struct { float b0, b1, b2, a1, a2; } Section;
typedef struct { float near, far; } Delay;

static const Section LOW_PASS[SECTIONS] = {
    {0.06058f, 0.12116f, 0.06058f, -1.02635f, 0.26864f},
    {0.06414f, 0.12829f, 0.06414f, -1.08686f, 0.34343f},
    {0.07198f, 0.14397f, 0.07198f, -1.21973f, 0.50766f},
    {0.08567f, 0.17134f, 0.08567f, -1.45158f, 0.79425f},
};

static void filter(const Section *s, Delay *delay, float *samples, size_t n) {
    Section c = *s;
    float near = delay->near, far = delay->far;
    for (size_t i = 0; i < n; i++) {
        float x = samples[i], y = c.b0 * x + near;
        near = c.b1 * x - c.a1 * y + far;
        far = c.b2 * x - c.a2 * y;
        samples[i] = y;
    }
    *delay = (Delay){near, far};
}

int main(void) {
    uint32_t seed = 0xB1C0AD, h = 0x811C9DC5;
    Delay delays[SECTIONS] = {0};
    float samples[BLOCK];
    for (int block = 0; block < 400; block++) {
        for (int i = 0; i < BLOCK; i++)
            samples[i] = noise(&seed);
        for (int s = 0; s < SECTIONS; s++)
            filter(&LOW_PASS[s], &delays[s], samples, BLOCK);
        float energy = 0.0f;
        for (int i = 0; i < BLOCK; i++)
            energy += samples[i] * samples[i];
        h = mix_float(h, energy);
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
