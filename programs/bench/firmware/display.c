/* Draws lines, boxes and sprites on a monochrome display of 128 by 64, in pages of eight rows. */
#include "../common/random.h"

enum { WIDTH = 128, HEIGHT = 64, BYTES = 1024 };
static const uint8_t SPRITE[8] = {0x3C, 0x42, 0xA5, 0x81, 0xA5, 0x99, 0x42, 0x3C};

typedef struct {
    int16_t x, y;
} Point;

static void plot(uint8_t *screen, int x, int y) {
    if (x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT)
        screen[y / 8 * WIDTH + x] ^= 1 << y % 8;
}

static int magnitude(int x) {
    return x < 0 ? -x : x;
}

static void line(uint8_t *screen, Point from, Point to) {
    int x = from.x, y = from.y, dx = magnitude(to.x - x), dy = magnitude(to.y - y);
    int sx = from.x < to.x ? 1 : -1, sy = from.y < to.y ? 1 : -1, error = dx - dy;
    for (int left = dx > dy ? dx : dy; left >= 0; left--) {
        plot(screen, x, y);
        int twice = 2 * error;
        if (twice > -dy) {
            error -= dy;
            x += sx;
        }
        if (twice < dx) {
            error += dx;
            y += sy;
        }
    }
}

static void box(uint8_t *screen, Point a, Point b) {
    line(screen, a, (Point){b.x, a.y});
    line(screen, (Point){b.x, a.y}, b);
    line(screen, b, (Point){a.x, b.y});
    line(screen, (Point){a.x, b.y}, a);
}

static void sprite(uint8_t *screen, Point at) {
    for (int row = 0; row < 8; row++)
        for (int column = 0; column < 8; column++)
            if (SPRITE[row] >> column & 1)
                plot(screen, at.x + column, at.y + row);
}

static Point somewhere(uint32_t *seed) {
    uint32_t r = next_random(seed);
    return (Point){(int16_t)((r & 127) - 4), (int16_t)((r >> 8 & 63) - 4)};
}

int main(void) {
    uint32_t seed = 0x0D15B1A7, h = 0x811C9DC5;
    uint8_t screen[BYTES];
    for (int frame = 0; frame < 40; frame++) {
        memset(screen, 0, sizeof screen);
        for (int shape = 0; shape < 12; shape++) {
            Point a = somewhere(&seed), b = somewhere(&seed);
            line(screen, a, b);
            box(screen, a, b);
            sprite(screen, b);
        }
        for (int i = 0; i < BYTES; i++)
            h = mix(h, screen[i]);
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
