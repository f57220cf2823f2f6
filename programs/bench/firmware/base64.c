/* Encodes messages in Base64 and decodes them again. Some are damaged on the way. */
#include "../common/random.h"

static const char DIGITS[64] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
enum { MAX_DATA = 192, MAX_TEXT = 260 };

/* Gives the length of the text, which has no padding. */
static size_t encode(const uint8_t *data, size_t n, uint8_t text[MAX_TEXT]) {
    size_t at = 0;
    uint32_t held = 0;
    int bits = 0;
    for (size_t i = 0; i < n && at <= MAX_TEXT - 3; i++) {
        held = held << 8 | data[i];
        bits += 2;
        text[at++] = DIGITS[held >> bits & 63];
        if (bits >= 6) {
            bits -= 6;
            text[at++] = DIGITS[held >> bits & 63];
        }
    }
    if (bits > 0)
        text[at++] = DIGITS[held << (6 - bits) & 63];
    return at;
}

static int value_of(uint8_t c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 71;
    if (c >= '0' && c <= '9')
        return c + 4;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

/* Gives the length of the data, or -1. */
static int decode(const uint8_t *text, size_t n, uint8_t data[MAX_DATA]) {
    int at = 0, bits = 0;
    uint32_t held = 0;
    for (size_t i = 0; i < n; i++) {
        int value = value_of(text[i]);
        if (value < 0)
            return -1;
        held = held << 6 | (uint32_t)value;
        bits += 6;
        if (bits >= 8) {
            if (at == MAX_DATA)
                return -1;
            bits -= 8;
            data[at++] = (uint8_t)(held >> bits);
        }
    }
    return at;
}

int main(void) {
    uint32_t seed = 0xBA5E6464, h = 0x811C9DC5;
    uint8_t data[MAX_DATA], text[MAX_TEXT];
    for (int n = 0; n < 400; n++) {
        uint32_t r = next_random(&seed);
        size_t size = 64 + (r & 127);
        for (size_t i = 0; i < size; i++)
            data[i] = (uint8_t)next_random(&seed);
        size_t length = encode(data, size, text);
        if ((r & 0x700) == 0)
            text[r >> 12 & 63] = '!';
        int back = decode(text, length, data);
        h = mix(h, (uint32_t)back);
        for (int i = 0; i < back; i++)
            h = mix(h, data[i]);
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
