/* A robot floods a 32 by 32 maze breadth first, to find how far each cell is. */
#include "../common/random.h"

enum { SIDE = 32, CELLS = SIDE * SIDE, FAR = 65535 };

typedef struct {
    uint16_t distance[CELLS], queue[CELLS], count;
} Search;

static bool is_wall(const uint32_t walls[SIDE], unsigned cell) {
    return walls[cell >> 5] >> (cell & 31) & 1;
}

static void visit(Search *s, const uint32_t walls[SIDE], unsigned cell, uint16_t distance) {
    if (s->distance[cell] == FAR && !is_wall(walls, cell) && s->count < CELLS) {
        s->distance[cell] = distance;
        s->queue[s->count++] = (uint16_t)cell;
    }
}

static void flood(Search *s, const uint32_t walls[SIDE], unsigned start) {
    memset(s->distance, 0xFF, sizeof s->distance);
    s->count = 0;
    visit(s, walls, start, 0);
    for (unsigned next = 0; next < s->count; next++) {
        unsigned cell = s->queue[next];
        uint16_t distance = s->distance[cell] + 1;
        if ((cell & 31) != 0)
            visit(s, walls, cell - 1, distance);
        if ((cell & 31) != 31)
            visit(s, walls, cell + 1, distance);
        if (cell >= 32)
            visit(s, walls, cell - 32, distance);
        if (cell < 992)
            visit(s, walls, cell + 32, distance);
    }
}

int main(void) {
    uint32_t seed = 0x0AA2E001, h = 0x811C9DC5, walls[SIDE];
    Search s;
    for (int n = 0; n < 50; n++) {
        for (int y = 0; y < SIDE; y++) {
            uint32_t r = next_random(&seed);
            walls[y] = r & next_random(&seed);
        }
        flood(&s, walls, next_random(&seed) & 1023);
        for (int cell = 0; cell < CELLS; cell++)
            h = mix(h, s.distance[cell]);
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
