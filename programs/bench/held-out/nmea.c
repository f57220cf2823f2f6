/* Parses a satellite receiver's sentences a byte at a time. Some bytes are damaged. */
#include "../common/random.h"

static const char STREAM[] = "$GPGGA,123519,4807.038,N,01131.000,E,1,08,0.9,545.4,M,46.9,M,,*47\r\n"
                             "$GPRMC,123519,A,4807.038,N,01131.000,E,022.4,084.4,230394,003.1,W*6A\r\n";
enum { FIELDS = 16 };
enum { WAITING, BODY, HIGH, LOW };

typedef struct {
    uint8_t state, field, sum, given;
    uint32_t values[FIELDS];
} Parser;

/* Gives 16 for what is no digit. */
static uint8_t hex_value(uint8_t c) {
    return c >= '0' && c <= '9' ? c - '0' : c >= 'A' && c <= 'F' ? c - 55 : 16;
}

/* Whether this byte completes a good sentence. */
static bool feed(Parser *p, uint8_t c) {
    if (c == '$') {
        *p = (Parser){.state = BODY};
        return false;
    }
    switch (p->state) {
    case BODY:
        if (c == '*') {
            p->state = HIGH;
        } else if (c < ' ' || p->field >= FIELDS) {
            p->state = WAITING;
        } else {
            p->sum ^= c;
            uint32_t *value = &p->values[p->field];
            if (c == ',')
                p->field++;
            else if (c >= '0' && c <= '9')
                *value = *value * 10 + (c - '0');
            else if (c != '.')
                *value = *value << 8 | c;
        }
        break;
    case HIGH:
        p->given = (uint8_t)(hex_value(c) << 4);
        p->state = LOW;
        break;
    case LOW:
        p->state = WAITING;
        return (p->given | hex_value(c)) == p->sum;
    }
    return false;
}

/* From degrees and thousandths of a minute to millionths of a degree. */
static uint32_t micro_degrees(uint32_t value, uint32_t side) {
    uint32_t angle = value / 100000 * 1000000 + value % 100000 * 50 / 3;
    return side == 'S' || side == 'W' ? -angle : angle;
}

int main(void) {
    uint32_t seed = 0x6E3EA000, h = 0x811C9DC5;
    Parser p = {0};
    for (int n = 0; n < 700; n++) {
        uint32_t r = next_random(&seed);
        for (size_t i = 0; i < sizeof STREAM - 1; i++) {
            if (feed(&p, i == (r & 511) ? (uint8_t)(r >> 16) : (uint8_t)STREAM[i])) {
                const uint32_t *at = p.values + ((p.values[0] & 255) == 'A' ? 2 : 3);
                h = mix(h, micro_degrees(at[0], at[1]));
                h = mix(h, micro_degrees(at[2], at[3]));
            }
        }
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
