/* A Modbus server: checks each request, and reads or writes its holding registers. */
#include "../common/random.h"

enum { REGISTERS = 64, MAX_FRAME = 80 };

typedef struct {
    uint8_t address;
    uint32_t errors;
    uint16_t registers[REGISTERS];
} Server;

static uint16_t get_be16(const uint8_t *p) {
    return (uint16_t)(p[0] << 8 | p[1]);
}

static void put_be16(uint8_t *p, uint16_t x) {
    p[0] = (uint8_t)(x >> 8);
    p[1] = (uint8_t)x;
}

static void put_le16(uint8_t *p, uint16_t x) {
    p[0] = (uint8_t)x;
    p[1] = (uint8_t)(x >> 8);
}

static uint16_t crc(const uint8_t *bytes, size_t n) {
    uint16_t c = 0xFFFF;
    for (size_t i = 0; i < n; i++) {
        c ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            c = c & 1 ? c >> 1 ^ 0xA001 : c >> 1;
    }
    return c;
}

static size_t refuse(Server *s, uint8_t *reply, uint8_t code) {
    s->errors++;
    reply[1] |= 0x80;
    reply[2] = code;
    return 3;
}

/* Gives the length of the reply, or 0 if there is none. */
static size_t serve(Server *s, const uint8_t request[8], uint8_t reply[MAX_FRAME]) {
    if (request[0] != s->address || crc(request, 8) != 0)
        return 0;
    unsigned first = get_be16(request + 2), value = get_be16(request + 4);
    memcpy(reply, request, 6);
    switch (request[1]) {
    case 3:
        if (value == 0 || value > 32)
            return refuse(s, reply, 3);
        if (first + value > REGISTERS)
            return refuse(s, reply, 2);
        reply[2] = (uint8_t)(2 * value);
        for (unsigned i = 0; i < value; i++)
            put_be16(reply + 3 + 2 * i, s->registers[first + i]);
        return 3 + 2 * value;
    case 6:
        if (first >= REGISTERS)
            return refuse(s, reply, 2);
        s->registers[first] = (uint16_t)value;
        return 6;
    default:
        return refuse(s, reply, 1);
    }
}

int main(void) {
    uint32_t seed = 0x0DB05123, h = 0x811C9DC5;
    Server s = {.address = 17};
    uint8_t request[8], reply[MAX_FRAME];
    for (int n = 0; n < 2000; n++) {
        uint32_t r = next_random(&seed);
        request[0] = (r & 15) == 0 ? 9 : 17;
        request[1] = (uint8_t)"\x03\x06\x03\x10"[r >> 4 & 3];
        put_be16(request + 2, r >> 8 & 71);
        put_be16(request + 4, r >> 16 & 47);
        put_le16(request + 6, crc(request, 6));
        size_t size = serve(&s, request, reply);
        if (size > 0) {
            put_le16(reply + size, crc(reply, size));
            for (size_t i = 0; i < size + 2; i++)
                h = mix(h, reply[i]);
        }
    }
    h = mix(h, s.errors);
    print_hex(h, 8);
    print("\n");
    return 0;
}
