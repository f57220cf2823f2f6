/* Written by sysi, with the data layout of rv64im. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(sizeof(void *) <= 8, "pointers do not fit the layout of rv64im");
_Static_assert(sizeof(int) == 4 && (int8_t)(uint8_t)128 == -128 && -2 >> 1 == -1, "sysp's integers are two's complement");
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "sysp's memory is little-endian"
#endif

#ifdef __GNUC__
/* The source may make a test whose outcome is plain, guard an operation or a variant with one, or recurse for ever. */
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
#pragma GCC diagnostic ignored "-Woverflow"
#pragma GCC diagnostic ignored "-Wshift-count-negative"
#pragma GCC diagnostic ignored "-Wshift-count-overflow"
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wself-assign"
#pragma GCC diagnostic ignored "-Winfinite-recursion"
#endif

#ifdef __cplusplus
#define SYSP_ASSERT(holds) static_assert(holds, #holds)
#else
#define SYSP_ASSERT(holds) _Static_assert(holds, #holds)
#endif

#ifndef SYSP_TYPE_sysp_ref_u8
#define SYSP_TYPE_sysp_ref_u8
struct sysp_ref_u8 {
    const uint8_t *ptr;
    int64_t len;
};
#endif
SYSP_ASSERT(sizeof(struct sysp_ref_u8) == 16);
SYSP_ASSERT(offsetof(struct sysp_ref_u8, ptr) == 0);
SYSP_ASSERT(offsetof(struct sysp_ref_u8, len) == 8);

#ifndef SYSP_TYPE_Status
#define SYSP_TYPE_Status
typedef uint8_t Status;
#endif

#ifndef SYSP_TYPE_Summary
#define SYSP_TYPE_Summary
struct Summary {
    Status status;
    int64_t records;
    int64_t consumed;
};
#endif
SYSP_ASSERT(sizeof(struct Summary) == 24);
SYSP_ASSERT(offsetof(struct Summary, status) == 0);
SYSP_ASSERT(offsetof(struct Summary, records) == 8);
SYSP_ASSERT(offsetof(struct Summary, consumed) == 16);

enum {Status_complete = 0, Status_truncated = 1, Status_stopped = 2};

/* An empty buffer's pointer may be null, to which C adds nothing, not even 0. */
#define SYSI_FROM(pointer, index) ((index) != 0 ? (pointer) + (index) : (pointer))

static const uint8_t PADDING = 0;

bool on_record(uint8_t tag, struct sysp_ref_u8 value);
struct Summary parse_packet(struct sysp_ref_u8 packet);

/* (ensures (<= 0 result.records result.consumed (len packet))) */
struct Summary parse_packet(struct sysp_ref_u8 packet) {
    int64_t records = 0;
    int64_t at = 0;
    while (at < packet.len) {
        uint8_t tag = packet.ptr[at];
        if (tag == PADDING) {
            at++;
            continue;
        }
        if (at + 1 == packet.len) {
            return (struct Summary){.status = Status_truncated, .records = records, .consumed = at};
        }
        int64_t end = at + 2 + (int64_t)packet.ptr[at + 1];
        if (end > packet.len) {
            return (struct Summary){.status = Status_truncated, .records = records, .consumed = at};
        }
        bool goes_on = on_record(tag, (struct sysp_ref_u8){SYSI_FROM(packet.ptr, at + 2), end - (at + 2)});
        records++;
        at = end;
        if (!goes_on) {
            return (struct Summary){.status = Status_stopped, .records = records, .consumed = at};
        }
    }
    return (struct Summary){.status = Status_complete, .records = records, .consumed = at};
}
