#include <inttypes.h>
#include <stdio.h>

#include "packet.h"

enum { NAME = 1, LAST = 9 };

bool on_record(uint8_t tag, struct sysp_ref_u8 value) {
    if (tag == NAME) {
        printf("  name %.*s\n", (int)value.len, (const char *)value.ptr);
    } else {
        printf("  tag %d with %" PRId64 " bytes\n", tag, value.len);
    }
    return tag != LAST;
}

static void show(const uint8_t *bytes, int64_t length) {
    Summary summary = parse_packet((struct sysp_ref_u8){bytes, length});
    const char *status = summary.status == Status_complete ? "complete" : summary.status == Status_stopped ? "stopped" : "truncated";
    printf("%s after %" PRId64 " records and %" PRId64 " bytes\n", status, summary.records, summary.consumed);
}

int main(void) {
    static const uint8_t whole[] = {NAME, 4, 's', 'y', 's', 'p', PADDING, PADDING, 7, 2, 0xAB, 0xCD};
    static const uint8_t lying[] = {NAME, 1, 'c', 7, 200, 0xAB};
    static const uint8_t early[] = {LAST, 0, NAME, 1, 'x'};
    show(whole, sizeof whole);
    show(lying, sizeof lying);
    show(early, sizeof early);
    return 0;
}
