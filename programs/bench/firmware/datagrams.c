/* Wraps payloads in a header with a checksum, damages some, and unwraps them again. */
#include "../common/random.h"

enum { HEADER = 12, MOST = 128, FRAME = HEADER + MOST };

typedef enum { TOO_SHORT, WRONG_LENGTH, WRONG_SUM, OK } Status;
typedef struct {
    uint16_t port;
    uint32_t sequence;
    uint16_t size;
} Header;

static uint16_t load_be16(const uint8_t *p) {
    return (uint16_t)(p[0] << 8 | p[1]);
}

static uint32_t load_le32(const uint8_t *p) {
    return p[0] | p[1] << 8 | p[2] << 16 | (uint32_t)p[3] << 24;
}

static void store_be16(uint8_t *p, uint16_t x) {
    p[0] = (uint8_t)(x >> 8);
    p[1] = (uint8_t)x;
}

static void store_le32(uint8_t *p, uint32_t x) {
    p[0] = (uint8_t)x;
    p[1] = (uint8_t)(x >> 8);
    p[2] = (uint8_t)(x >> 16);
    p[3] = (uint8_t)(x >> 24);
}

/* Of RFC 1071. */
static uint16_t checksum(const uint8_t *bytes, size_t count) {
    uint32_t sum = 0;
    for (size_t i = 0; i < count / 2; i++)
        sum += load_be16(bytes + 2 * i);
    if (count % 2 == 1)
        sum += bytes[count - 1] << 8;
    sum = (sum & 0xFFFF) + (sum >> 16);
    return (uint16_t)~(sum + (sum >> 16));
}

static size_t wrap_up(uint8_t frame[FRAME], uint16_t port, uint32_t sequence, const uint8_t *payload, size_t size) {
    size_t end = HEADER + size;
    memset(frame, 0, HEADER);
    store_be16(frame, port);
    store_be16(frame + 2, (uint16_t)size);
    store_le32(frame + 4, sequence);
    memcpy(frame + HEADER, payload, size);
    store_be16(frame + 10, checksum(frame, end));
    return end;
}

static Status read_header(const uint8_t *frame, size_t length, Header *header) {
    if (length < HEADER)
        return TOO_SHORT;
    uint16_t size = load_be16(frame + 2);
    if (length != (size_t)HEADER + size)
        return WRONG_LENGTH;
    *header = (Header){load_be16(frame), load_le32(frame + 4), size};
    return OK;
}

/* Pads the payload with 0xFF. */
static Status unwrap(const uint8_t *frame, size_t length, uint8_t payload[MOST], uint32_t *tag) {
    Header header;
    Status status = read_header(frame, length, &header);
    if (status != OK)
        return status;
    if (checksum(frame, length) != 0)
        return WRONG_SUM;
    memcpy(payload, frame + HEADER, header.size);
    memset(payload + header.size, 0xFF, MOST - header.size);
    *tag = header.sequence + header.port;
    return OK;
}

int main(void) {
    uint32_t seed = 0xDA7A6A35, h = 0x811C9DC5;
    uint8_t sent[MOST] = {0}, frame[FRAME] = {0}, received[MOST] = {0};
    for (uint32_t n = 0; n < 2000; n++) {
        uint32_t r = next_random(&seed), tag;
        store_le32(sent + (r & 124), r);
        size_t end = wrap_up(frame, (uint16_t)r, n, sent, r >> 8 & 127);
        if (r >> 28 == 0)
            frame[r >> 16 & 15] = 0x55;
        else if (r >> 28 == 1)
            end -= 3;
        Status status = unwrap(frame, end, received, &tag);
        h = status == OK ? mix(mix(h, tag), load_le32(received + (r >> 16 & 63))) : mix(h, status);
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
