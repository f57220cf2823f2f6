/* Hands out runs of flash pages from a bitmap, first fit, and takes them back. */
#include "../common/random.h"

enum { PAGES = 512, FILES = 32 };

typedef struct {
    uint16_t first, count;
} Extent;

static bool is_used(const uint32_t *map, unsigned page) {
    return map[page / 32] >> page % 32 & 1;
}

static void mark(uint32_t *map, Extent extent, bool used) {
    unsigned end = extent.first + extent.count;
    for (unsigned page = extent.first; page < end && page < PAGES; page++) {
        if (used)
            map[page / 32] |= 1u << page % 32;
        else
            map[page / 32] &= ~(1u << page % 32);
    }
}

/* Gives an empty extent if there is no room. */
static Extent take(uint32_t *map, uint16_t count) {
    for (unsigned page = 0, run = 0; page < PAGES;) {
        run = is_used(map, page++) ? 0 : run + 1;
        if (run == count) {
            Extent extent = {(uint16_t)(page - run), count};
            mark(map, extent, true);
            return extent;
        }
    }
    return (Extent){0, 0};
}

static uint32_t count_used(const uint32_t *map) {
    uint32_t count = 0;
    for (int i = 0; i < 16; i++)
        for (uint32_t word = map[i]; word != 0; word &= word - 1)
            count++;
    return count;
}

int main(void) {
    uint32_t seed = 0x9A6E5000, h = 0x811C9DC5, map[16] = {0};
    Extent files[FILES] = {0};
    for (int n = 0; n < 900; n++) {
        uint32_t r = next_random(&seed);
        Extent *file = &files[r & 31];
        mark(map, *file, false);
        *file = take(map, 1 + (r >> 8 & 31));
        h = mix(mix(h, file->first), count_used(map));
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
