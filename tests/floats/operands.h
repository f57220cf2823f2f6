/* Floats as their bits, drawn so that every path of a routine is taken; and output through sysi's run-time. */
typedef unsigned u32;
typedef unsigned long long u64;

static u64 state = 1;

static u64 next(void) {
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static u32 below(u32 limit) { return (u32)(next() >> 32) % limit; }

/* Often with long runs of equal bits, since those make ties and carries. */
static u64 pattern(void) {
    switch (below(6)) {
    case 0: return next() << below(64);
    case 1: return ~(next() << below(64));
    case 2: return next() >> below(64);
    case 3: return (1ull << below(64)) - (1ull << below(64));
    case 4: return (1ull << below(64)) | (1ull << below(64));
    default: return next();
    }
}

/* A float of `n` bits, of which `p` are the fraction. */
static u64 compose(int n, int p, u64 sign, u64 exponent, u64 fraction) {
    return (sign & 1) << (n - 1) | (exponent & ((1 << (n - p - 1)) - 1)) << p | (fraction & ((1ull << p) - 1));
}

void sysp_put_byte(unsigned char);

static void put(const char *text) {
    while (*text) sysp_put_byte(*text++);
}

static void put_hex(u64 number) {
    char text[18];
    text[0] = ' ';
    for (int at = 16; at; at--, number >>= 4) text[at] = "0123456789abcdef"[number & 15];
    text[17] = 0;
    put(text);
}

