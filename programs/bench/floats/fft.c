/* The power spectrum of noisy frames, by a radix-2 transform in place. */
#include "../common/noise.h"

enum { SIZE = 256 };
typedef struct { float re, im; } Complex;

static Complex times(Complex a, Complex b) {
    return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static void reorder(Complex x[SIZE]) {
    uint32_t j = 0;
    for (uint32_t i = 1; i < SIZE; i++) {
        uint32_t bit = SIZE / 2;
        for (; j & bit; bit >>= 1)
            j ^= bit;
        j ^= bit;
        if (i < j) {
            Complex kept = x[i];
            x[i] = x[j];
            x[j] = kept;
        }
    }
}

static void transform(Complex x[SIZE], const Complex turns[SIZE / 2]) {
    reorder(x);
    for (int half = 1, stride = SIZE / 2; half < SIZE; half *= 2, stride /= 2)
        for (int k = 0; k < half; k++) {
            Complex turn = turns[k * stride & (SIZE / 2 - 1)];
            for (int i = k; i + half < SIZE; i += 2 * half) {
                Complex a = x[i], b = times(x[i + half], turn);
                x[i] = (Complex){a.re + b.re, a.im + b.im};
                x[i + half] = (Complex){a.re - b.re, a.im - b.im};
            }
        }
}

int main(void) {
    uint32_t seed = 0xF0071E25, h = 0x811C9DC5;
    Complex x[SIZE], turns[SIZE / 2], turn = {1.0f, 0.0f};
    for (int i = 0; i < SIZE / 2; i++) {
        turns[i] = turn;
        turn = times(turn, (Complex){0.9996988f, -0.024541229f});
    }
    for (int frame = 0; frame < 60; frame++) {
        for (int i = 0; i < SIZE; i++)
            x[i] = (Complex){noise(&seed), 0.0f};
        transform(x, turns);
        for (int i = 0; i < SIZE / 2; i++)
            h = mix_float(h, __builtin_sqrtf(x[i].re * x[i].re + x[i].im * x[i].im));
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
