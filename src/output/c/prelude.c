#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "sysp's memory is little-endian"
#endif

#ifdef __GNUC__
#define SYSI_HELPER static inline __attribute__((unused))
#if defined(__clang__) || __GNUC__ >= 12
/* sysp allows a recursion that never ends. */
#pragma GCC diagnostic ignored "-Winfinite-recursion"
#endif
#else
#define SYSI_HELPER static inline
#endif

/* Every value is an unsigned 64-bit word, on which C's arithmetic wraps. So is every address. */
typedef uint64_t sysi_word;
typedef struct { sysi_word first, second; } sysi_pair;
#define SYSI_ADDRESS(pointer) ((sysi_word)(uintptr_t)(pointer))
#define SYSI_POINTER(word) ((void *)(uintptr_t)(word))

SYSI_HELPER void sysi_copy(sysi_word to, sysi_word from, size_t size) {
    for (size_t i = 0; i < size; i++) ((unsigned char *)SYSI_POINTER(to))[i] = ((unsigned char *)SYSI_POINTER(from))[i];
}
SYSI_HELPER void sysi_clear(sysi_word to, size_t size) {
    for (size_t i = 0; i < size; i++) ((unsigned char *)SYSI_POINTER(to))[i] = 0;
}

/* Loads and stores that may alias anything. */
#ifdef __GNUC__
#define SYSI_ACCESS(name, type) \
    typedef type __attribute__((may_alias)) sysi_any_##name; \
    SYSI_HELPER sysi_word sysi_load_##name(sysi_word at) { return (sysi_word)*(sysi_any_##name *)SYSI_POINTER(at); } \
    SYSI_HELPER void sysi_store_##name(sysi_word at, sysi_word word) { *(sysi_any_##name *)SYSI_POINTER(at) = (type)word; }
#else
#define SYSI_ACCESS(name, type) \
    SYSI_HELPER sysi_word sysi_load_##name(sysi_word at) { type x; sysi_copy(SYSI_ADDRESS(&x), at, sizeof x); return (sysi_word)x; } \
    SYSI_HELPER void sysi_store_##name(sysi_word at, sysi_word word) { sysi_copy(at, SYSI_ADDRESS(&word), sizeof(type)); }
#endif
SYSI_ACCESS(i8, int8_t) SYSI_ACCESS(i16, int16_t) SYSI_ACCESS(i32, int32_t) SYSI_ACCESS(i64, int64_t)
SYSI_ACCESS(u8, uint8_t) SYSI_ACCESS(u16, uint16_t) SYSI_ACCESS(u32, uint32_t)

/* The operators that read a word as signed. */
SYSI_HELPER sysi_word sysi_sext(sysi_word a, int bits) { sysi_word sign = (sysi_word)1 << (bits - 1); return ((a & (2 * sign - 1)) ^ sign) - sign; }
SYSI_HELPER int64_t sysi_signed(sysi_word a) { return a >> 63 ? -(int64_t)~a - 1 : (int64_t)a; }
SYSI_HELPER sysi_word sysi_lt(sysi_word a, sysi_word b) { return sysi_signed(a) < sysi_signed(b); }
SYSI_HELPER sysi_word sysi_le(sysi_word a, sysi_word b) { return sysi_signed(a) <= sysi_signed(b); }
SYSI_HELPER sysi_word sysi_sar(sysi_word a, sysi_word count) { return a >> 63 ? ~(~a >> count) : a >> count; }
SYSI_HELPER sysi_word sysi_div(sysi_word a, sysi_word b) { return b + 1 ? (sysi_word)(sysi_signed(a) / sysi_signed(b)) : 0 - a; }
SYSI_HELPER sysi_word sysi_rem(sysi_word a, sysi_word b) { return b + 1 ? (sysi_word)(sysi_signed(a) % sysi_signed(b)) : 0; }
SYSI_HELPER sysi_word sysi_min(sysi_word a, sysi_word b) { return sysi_lt(a, b) ? a : b; }
SYSI_HELPER sysi_word sysi_max(sysi_word a, sysi_word b) { return sysi_lt(a, b) ? b : a; }
/* And the unsigned ones that a compiler might warn of. */
SYSI_HELPER sysi_word sysi_eq(sysi_word a, sysi_word b) { return a == b; }
SYSI_HELPER sysi_word sysi_ne(sysi_word a, sysi_word b) { return a != b; }
SYSI_HELPER sysi_word sysi_ltu(sysi_word a, sysi_word b) { return a < b; }
SYSI_HELPER sysi_word sysi_leu(sysi_word a, sysi_word b) { return a <= b; }
SYSI_HELPER sysi_word sysi_minu(sysi_word a, sysi_word b) { return a < b ? a : b; }
SYSI_HELPER sysi_word sysi_maxu(sysi_word a, sysi_word b) { return a < b ? b : a; }
SYSI_HELPER sysi_word sysi_divu(sysi_word a, sysi_word b) { return a / b; }
SYSI_HELPER sysi_word sysi_remu(sysi_word a, sysi_word b) { return a % b; }

/* A small struct travels as one or two words. */
SYSI_HELPER sysi_pair sysi_pack(const void *object, size_t size) {
    sysi_pair words = {0, 0};
    sysi_copy(SYSI_ADDRESS(&words), SYSI_ADDRESS(object), size);
    return words;
}
SYSI_HELPER void sysi_unpack(void *object, size_t size, sysi_word first, sysi_word second) {
    sysi_pair words = {first, second};
    sysi_copy(SYSI_ADDRESS(object), SYSI_ADDRESS(&words), size);
}

/* A float, or a field of a struct that has one, is a word of its own. */
SYSI_HELPER sysi_word sysi_field(const void *object, size_t size, size_t offset, size_t most) {
    sysi_word word = 0;
    sysi_copy(SYSI_ADDRESS(&word), SYSI_ADDRESS(object) + offset, size - offset < most ? size - offset : most);
    return word;
}
SYSI_HELPER void sysi_set_field(void *object, size_t size, size_t offset, sysi_word word) {
    sysi_copy(SYSI_ADDRESS(object) + offset, SYSI_ADDRESS(&word), size - offset < 8 ? size - offset : 8);
}
