/* Exercises the run-time. The exit status is the line of the first check that fails. */
typedef unsigned char u8;
typedef unsigned long long u64;
typedef long long i64;
typedef __SIZE_TYPE__ size_t;
struct buffer { const char *bytes; i64 length; };

void *sysp_alloc(i64 count, i64 size), sysp_free(void *), sysp_write(struct buffer), sysp_put_byte(u8);
i64 sysp_get_byte(void), sysi_div(i64, i64), sysi_rem(i64, i64);
u64 sysi_divu(u64, u64), sysi_remu(u64, u64);
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t), *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);

#define CHECK(holds) if (!(holds)) return __LINE__

static u64 seed = 1;
static u64 next(void) {
    seed ^= seed << 13, seed ^= seed >> 7, seed ^= seed << 17;
    return seed;
}
static unsigned below(unsigned bound) { return (unsigned)(next() >> 20) % bound; }
static u64 any(void) {
    u64 value = next();
    for (unsigned count = below(64); count > 0; count--) value >>= 1;
    return below(4) ? value : -value;
}

static int allocation(void) {
    static u8 *blocks[64];
    static unsigned sizes[64];
    u8 *lowest = (u8 *)-1, *highest = 0;
    for (int round = 0; round < 6000; round++) {
        unsigned at = below(64);
        for (unsigned i = 0; i < sizes[at]; i++) CHECK(blocks[at][i] == at + 1);
        sysp_free(blocks[at]);
        sizes[at] = 1 + below(below(4) ? 600 : 3000);
        u8 *block = blocks[at] = sysp_alloc(sizes[at], 1);
        CHECK((size_t)block % 16 == 0);
        for (unsigned i = 0; i < sizes[at]; i++) CHECK(block[i] == 0);
        memset(block, at + 1, sizes[at]);
        lowest = block < lowest ? block : lowest, highest = block > highest ? block : highest;
    }
    CHECK(highest - lowest < 400000);
    for (int at = 0; at < 64; at++) sysp_free(blocks[at]);
    /* Freed memory joins up, so growing sizes take no more than the last. */
    for (int size = 100000; size < 2000000; size += 100000) {
        u8 *block = sysp_alloc(size, 1);
        CHECK(block[0] == 0 && block[size - 1] == 0 && block - lowest < 400000);
        block[0] = block[size - 1] = 1;
        sysp_free(block);
    }
    return 0;
}

static int copying(void) {
    static _Alignas(8) u8 ours[256], expected[256], spare[128];
    for (int round = 0; round < 1500; round++) {
        unsigned mask = below(2) ? ~7u : ~0u, to = below(128) & mask, from = below(128) & mask, size = below(128);
        for (int i = 0; i < 256; i++) ours[i] = expected[i] = (u8)(i + round);
        int kind = below(3), fill = below(2) * below(1000);
        for (unsigned i = 0; i < size; i++) spare[i] = kind == 0 ? (u8)fill : expected[from + i];
        for (unsigned i = 0; i < size; i++) expected[to + i] = spare[i];
        u8 *result = kind == 0 ? memset(ours + to, fill, size)
                   : kind == 1 ? memcpy(ours + to, spare, size) : memmove(ours + to, ours + from, size);
        CHECK(result == ours + to);
        for (int i = 0; i < 256; i++) CHECK(ours[i] == expected[i]);
    }
    CHECK(memcmp("abc", "abd", 3) < 0 && memcmp("abc", "abd", 2) == 0);
    CHECK(memcmp("\x80", "\x7F", 1) > 0 && memcmp("a", "b", 0) == 0);
    return 0;
}

static int division(void) {
#if __riscv_xlen == 32
    for (int round = 0; round < 5000; round++) {
        u64 a = any(), b = any(), quotient = sysi_divu(a, b), rest = sysi_remu(a, b), product;
        CHECK(b == 0 ? quotient == -1ull && rest == a : rest < b && !__builtin_mul_overflow(quotient, b, &product) && product == a - rest && rest <= a);
        i64 x = a, y = b;
        u64 size_x = x < 0 ? -a : a, size_y = y < 0 ? -b : b;
        quotient = sysi_divu(size_x, size_y), rest = sysi_remu(size_x, size_y);
        CHECK((u64)sysi_div(x, y) == (y == 0 ? -1ull : (x < 0) != (y < 0) ? -quotient : quotient));
        CHECK((u64)sysi_rem(x, y) == (x < 0 ? -rest : rest));
    }
#endif
    return 0;
}

int main(void) {
    int failure = allocation();
    failure = failure ? failure : copying();
    failure = failure ? failure : division();
    for (i64 byte; (byte = sysp_get_byte()) >= 0;) sysp_put_byte((u8)byte);
    for (int round = 0; round < 1000; round++) sysp_write((struct buffer){"0123456789", round % 11});
    return failure;
}
