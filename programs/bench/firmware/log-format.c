/* Formats log lines into a fixed buffer, from a pattern with %u, %d, %x and %s. */
#include "../common/random.h"

enum { ROOM = 80 };

typedef struct {
    uint8_t used, bytes[ROOM];
} Line;

static void add(Line *line, uint8_t c) {
    if (line->used < ROOM)
        line->bytes[line->used++] = c;
}

static void add_number(Line *line, uint32_t n, uint32_t base) {
    uint8_t digits[10];
    int count = 0;
    do
        digits[count++] = "0123456789abcdef"[n % base];
    while (n /= base);
    while (count > 0)
        add(line, digits[--count]);
}

static void format(Line *line, const char *pattern, const char *name, const uint32_t values[4]) {
    unsigned next = 0;
    bool is_escaped = false;
    for (char c; (c = *pattern++);) {
        if (!is_escaped) {
            if (c == '%')
                is_escaped = true;
            else
                add(line, c);
            continue;
        }
        is_escaped = false;
        uint32_t value = values[next & 3];
        if (c == 's') {
            for (const char *p = name; *p; p++)
                add(line, *p);
        } else if (c == 'u' || c == 'x' || c == 'd') {
            if (c == 'd' && (int32_t)value < 0) {
                add(line, '-');
                value = -value;
            }
            add_number(line, value, c == 'x' ? 16 : 10);
            next++;
        } else {
            add(line, c);
        }
    }
}

int main(void) {
    uint32_t seed = 0x106F0A47, h = 0x811C9DC5, values[4];
    Line line;
    for (int n = 0; n < 1500; n++) {
        for (int i = 0; i < 4; i++) {
            uint32_t r = next_random(&seed);
            values[i] = r >> (r & 15);
        }
        line.used = 0;
        if ((values[0] & 16) == 0)
            format(&line, "[%u] %s: offset %d, status 0x%x", "gyro", values);
        else
            format(&line, "[%u] %s at %u%%, fault %x (%d)", "battery", values);
        for (int i = 0; i < line.used; i++)
            h = mix(h, line.bytes[i]);
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
