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

#ifndef SYSP_TYPE_Level
#define SYSP_TYPE_Level
typedef uint8_t Level;
#endif

#ifndef SYSP_TYPE_Filter
#define SYSP_TYPE_Filter
struct Filter {
    int16_t samples[4];
    int64_t next;
    Level level;
};
#endif
SYSP_ASSERT(sizeof(struct Filter) == 24);
SYSP_ASSERT(offsetof(struct Filter, samples) == 0);
SYSP_ASSERT(offsetof(struct Filter, next) == 8);
SYSP_ASSERT(offsetof(struct Filter, level) == 16);

#ifndef SYSP_TYPE_Reading
#define SYSP_TYPE_Reading
struct Reading {
    uint8_t tag;
    union {
        struct { int16_t degrees; } celsius;
        struct { uint8_t code; bool is_fatal; } fault;
    } as;
};
#endif
SYSP_ASSERT(sizeof(struct Reading) == 4);
SYSP_ASSERT(offsetof(struct Reading, tag) == 0);
SYSP_ASSERT(offsetof(struct Reading, as.celsius.degrees) == 2);
SYSP_ASSERT(offsetof(struct Reading, as.fault.code) == 2);
SYSP_ASSERT(offsetof(struct Reading, as.fault.is_fatal) == 3);

enum {Level_low = 0, Level_high = 1};
enum {Reading_missing = 0, Reading_celsius = 1, Reading_fault = 2};

#define SYSI_TEXT(text) ((struct sysp_ref_u8){(const uint8_t *)text, sizeof text - 1})
uintptr_t sysp_irq_save(void);
void sysp_irq_restore(uintptr_t state);
/* The program must run in the default environment: to nearest, with subnormals kept. */
#include <float.h>
#if FLT_RADIX != 2 || FLT_MANT_DIG != 24 || DBL_MANT_DIG != 53
#error "sysp's floats are IEEE 754's"
#elif FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "sysp's floats are rounded to their own width; on x86, use -msse2 -mfpmath=sse"
#elif defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) \
    || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error "-ffast-math, and each part of it that changes results, would change sysp's"
#endif
#ifdef __clang__
#pragma clang fp contract(off) reassociate(off)
#endif
#ifdef __GNUC__
#define SYSI_INLINE static inline __attribute__((unused))
#else
#define SYSI_INLINE static inline
#endif
SYSI_INLINE uint32_t sysi_f32_to_bits(float a) {
    union { float from; uint32_t to; } it = {a};
    return it.to;
}
SYSI_INLINE float sysi_f32_from_bits(uint32_t a) {
    union { uint32_t from; float to; } it = {a};
    return it.to;
}
SYSI_INLINE float sysi_f32(float a) {
    uint32_t bits = sysi_f32_to_bits(a);
    return sysi_f32_from_bits((bits & ~0x80000000u) > 0x7F800000u ? 0x7FC00000u : bits);
}

static const int64_t WINDOW = 4;
static const uint8_t WEIGHTS[4] = {1, 2, 2, 1};
static uint32_t faults = 0u;

void sysp_put_byte(uint8_t b);
void sysp_write(struct sysp_ref_u8 s);
static void print(struct sysp_ref_u8 s);
static void put_byte(uint8_t b);
static void print_hex(uint64_t w, int64_t digits);
static void record(struct Filter *filter, int16_t degrees);
static float average(const struct Filter *filter);
static struct Reading parse(uint8_t byte);
static uint16_t checksum(struct sysp_ref_u8 bytes);
static int64_t main_(void);

static void print(struct sysp_ref_u8 s) {
    sysp_write(s);
}

static void put_byte(uint8_t b) {
    sysp_put_byte(b);
}

/* (requires (<= 1 digits 16)) */
static void print_hex(uint64_t w, int64_t digits) {
    for (int64_t i = 0; i < digits; i++) {
        put_byte(((const uint8_t *)"0123456789abcdef")[(w >> (4 * (digits - 1 - i))) & 15u]);
    }
}

/* (requires (< -1 filter.next WINDOW)) */
static void record(struct Filter *filter, int16_t degrees) {
    filter->samples[filter->next] = degrees;
    filter->next = (filter->next + 1) % WINDOW;
    filter->level = degrees > 30 ? Level_high : Level_low;
}

static float average(const struct Filter *filter) {
    int64_t sum = 0;
    for (int64_t i = 0; i < WINDOW; i++) {
        sum += (int64_t)filter->samples[i] * (int64_t)WEIGHTS[i];
    }
    return sysi_f32((float)sum / 6.0f);
}

static struct Reading parse(uint8_t byte) {
    switch (byte) {
    case 63:
        return (struct Reading){.tag = Reading_missing};
    case 69: case 101:
        return (struct Reading){.tag = Reading_fault, .as.fault.code = byte, .as.fault.is_fatal = byte == 'E'};
    default:
        return (struct Reading){.tag = Reading_celsius, .as.celsius.degrees = (int16_t)byte - 48};
    }
}

static uint16_t checksum(struct sysp_ref_u8 bytes) {
    uint16_t sum = 0xFFFF;
    int64_t at = 0;
    while (at < bytes.len) {
        uint8_t byte = bytes.ptr[at];
        at++;
        if (byte == '?') {
            continue;
        }
        sum = (uint16_t)((uint32_t)sum * 31) ^ (uint16_t)byte;
    }
    return sum;
}

static int64_t main_(void) {
    struct sysp_ref_u8 input = SYSI_TEXT("4\?eZ9");
    struct Filter filter = {0};
    for (int64_t i = 0; i < input.len; i++) {
        struct Reading tmp = parse(input.ptr[i]);
        switch (tmp.tag) {
        case Reading_missing:
            print(SYSI_TEXT("missing\n"));
            break;
        case Reading_celsius: {
            int16_t degrees = tmp.as.celsius.degrees;
            record(&filter, degrees);
            break;
        }
        case Reading_fault: default: {
            bool is_fatal = tmp.as.fault.is_fatal;
            uintptr_t interrupts = sysp_irq_save();
            faults++;
            sysp_irq_restore(interrupts);
            if (is_fatal) {
                return 1;
            }
            break;
        }
        }
    }
    if (filter.level == Level_low && average(&filter) > 10.0f) {
        print_hex((uint64_t)checksum(input), 4);
    }
    print(SYSI_TEXT("\n"));
    return 0;
}

int main(void) {
    return (int)(main_() & 255);
}
