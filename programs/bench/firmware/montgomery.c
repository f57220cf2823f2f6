/* Powers of 256-bit numbers by Montgomery multiplication, as in checking a signature. */
#include "../common/random.h"

enum { LIMBS = 8 };

static bool is_below(const uint32_t *a, const uint32_t *b) {
    for (int i = LIMBS - 1; i >= 0; i--)
        if (a[i] != b[i])
            return a[i] < b[i];
    return false;
}

static void subtract(uint32_t *a, const uint32_t *b) {
    uint32_t borrow = 0;
    for (int i = 0; i < LIMBS; i++) {
        uint64_t d = (uint64_t)a[i] - b[i] - borrow;
        a[i] = (uint32_t)d;
        borrow = (uint32_t)(d >> 63);
    }
}

/* Adds `a` times `k` to `t`, and gives the carry. */
static uint32_t add_product(uint32_t *t, const uint32_t *a, uint32_t k) {
    uint32_t carry = 0;
    for (int i = 0; i < LIMBS; i++) {
        uint64_t sum = (uint64_t)a[i] * k + t[i] + carry;
        t[i] = (uint32_t)sum;
        carry = (uint32_t)(sum >> 32);
    }
    return carry;
}

typedef struct {
    uint32_t limbs[LIMBS], inverse;
} Modulus;

static void multiply(const Modulus *m, const uint32_t *a, const uint32_t *b, uint32_t *t) {
    memset(t, 0, LIMBS * sizeof *t);
    uint64_t top = 0;
    for (int i = 0; i < LIMBS; i++) {
        top += add_product(t, a, b[i]);
        top += add_product(t, m->limbs, t[0] * m->inverse);
        for (int j = 1; j < LIMBS; j++)
            t[j - 1] = t[j];
        t[LIMBS - 1] = (uint32_t)top;
        top >>= 32;
    }
    if (top != 0 || !is_below(t, m->limbs))
        subtract(t, m->limbs);
}

int main(void) {
    uint32_t seed = 0xB16B00B5, h = 0x811C9DC5, x = 1;
    Modulus m;
    uint32_t base[LIMBS], power[LIMBS], square[LIMBS];
    for (int i = 0; i < LIMBS; i++) {
        m.limbs[i] = next_random(&seed) | 0x80000001;
        base[i] = next_random(&seed) >> 1;
    }
    for (int i = 0; i < 5; i++)
        x *= 2 - x * m.limbs[0];
    m.inverse = -x;
    memcpy(power, base, sizeof power);
    for (int n = 0; n < 800; n++) {
        multiply(&m, power, power, square);
        if ((next_random(&seed) & 1) == 0)
            memcpy(power, square, sizeof power);
        else
            multiply(&m, square, base, power);
        h = mix(h, power[0]);
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
