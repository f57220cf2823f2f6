/* Packs a log with a small LZSS window, and unpacks it again. */
#include "../common/random.h"

enum { SIZE = 512, PACKED = 1026, WINDOW = 64, LONGEST = 18 };

static int match_length(const uint8_t *text, int from, int at) {
    int n = 0;
    while (n < LONGEST && at + n < SIZE && text[from + n] == text[at + n])
        n++;
    return n;
}

/* Each item is two bytes: 0 and a literal, or a length and a distance. */
static int pack(const uint8_t *text, uint8_t *packed) {
    int at = 0, used = 0;
    while (at < SIZE) {
        int best = 0, distance = 0;
        for (int from = at > WINDOW ? at - WINDOW : 0; from < at; from++) {
            int n = match_length(text, from, at);
            if (n > best) {
                best = n;
                distance = at - from;
            }
        }
        if (best >= 2) {
            packed[used++] = (uint8_t)best;
            packed[used++] = (uint8_t)distance;
            at += best;
        } else {
            packed[used++] = 0;
            packed[used++] = text[at++];
        }
    }
    return used;
}

static bool unpack(const uint8_t *packed, int length, uint8_t *text) {
    int at = 0;
    for (int i = 0; i + 1 < length; i += 2) {
        int n = packed[i];
        if (n == 0) {
            if (at == SIZE)
                return false;
            text[at++] = packed[i + 1];
        } else {
            int from = at - packed[i + 1];
            if (from < 0 || at + n > SIZE)
                return false;
            while (n-- > 0)
                text[at++] = text[from++];
        }
    }
    return at == SIZE;
}

int main(void) {
    uint32_t seed = 0x12551255, h = 0x811C9DC5;
    uint8_t text[SIZE], packed[PACKED];
    for (int n = 0; n < 20; n++) {
        for (int i = 0; i < SIZE; i++)
            text[i] = "ok ok: 0"[next_random(&seed) & 7];
        int used = pack(text, packed);
        memset(text, 0, sizeof text);
        h = mix(mix(h, (uint32_t)used), unpack(packed, used, text));
        for (int i = 0; i < SIZE; i++)
            h = mix(h, text[i]);
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
