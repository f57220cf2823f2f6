/* Encrypts packets with the ChaCha20 stream cipher. */
#include "../common/random.h"

static inline uint32_t rotate(uint32_t x, int n) {
    return x << n | x >> (32 - n);
}

static uint32_t get_le32(const uint8_t *p) {
    return p[0] | p[1] << 8 | p[2] << 16 | (uint32_t)p[3] << 24;
}

static void put_le32(uint8_t *p, uint32_t x) {
    p[0] = (uint8_t)x;
    p[1] = (uint8_t)(x >> 8);
    p[2] = (uint8_t)(x >> 16);
    p[3] = (uint8_t)(x >> 24);
}

static inline void quarter(uint32_t x[16], int a, int b, int c, int d) {
    x[a] += x[b];
    x[d] = rotate(x[d] ^ x[a], 16);
    x[c] += x[d];
    x[b] = rotate(x[b] ^ x[c], 12);
    x[a] += x[b];
    x[d] = rotate(x[d] ^ x[a], 8);
    x[c] += x[d];
    x[b] = rotate(x[b] ^ x[c], 7);
}

static void next_block(uint32_t state[16], uint8_t stream[64]) {
    uint32_t x[16];
    memcpy(x, state, sizeof x);
    for (int round = 0; round < 10; round++) {
        quarter(x, 0, 4, 8, 12);
        quarter(x, 1, 5, 9, 13);
        quarter(x, 2, 6, 10, 14);
        quarter(x, 3, 7, 11, 15);
        quarter(x, 0, 5, 10, 15);
        quarter(x, 1, 6, 11, 12);
        quarter(x, 2, 7, 8, 13);
        quarter(x, 3, 4, 9, 14);
    }
    for (int i = 0; i < 16; i++)
        put_le32(stream + 4 * i, x[i] + state[i]);
    state[12]++;
}

static void encrypt(uint32_t state[16], uint8_t *data, size_t n) {
    uint8_t stream[64];
    for (size_t i = 0; i < n; i++) {
        if (i % 64 == 0)
            next_block(state, stream);
        data[i] ^= stream[i % 64];
    }
}

int main(void) {
    uint32_t seed = 0xC4AC4A20, h = 0x811C9DC5, state[16];
    for (int i = 0; i < 4; i++)
        state[i] = get_le32((const uint8_t *)"expand 32-byte k" + 4 * i);
    for (int i = 4; i < 16; i++)
        state[i] = next_random(&seed);
    uint8_t packet[320] = {0};
    for (int n = 0; n < 300; n++) {
        size_t size = 64 + (next_random(&seed) & 255);
        encrypt(state, packet, size);
        h = mix(h, get_le32(packet + size - 4));
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
