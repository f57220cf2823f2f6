/* Each routine against the instruction that it stands for: on every choice of edge cases, and then on CASES random ones. */
#include "operands.h"

enum { EDGES = 2 * 13 * 5 };

static u64 edge(int n, int p, u32 which) {
    int bias = (1 << (n - p - 2)) - 1;
    int exponents[] = {0, 1, 2, bias - p - 1, bias - 1, bias, bias + p, bias + 30, bias + 31, bias + 32, bias + 63, 2 * bias, -1};
    u64 fractions[] = {0, 1, 1ull << (p - 1), -2ull, -1ull};
    return compose(n, p, which, exponents[which / 10], fractions[which / 2 % 5]);
}

/* Its exponent is often near that of `other`, or one at which results underflow, overflow or become integers. */
static u64 near(int n, int p, u64 other) {
    int bias = (1 << (n - p - 2)) - 1, theirs = other >> p;
    switch (below(10)) {
    case 0: return edge(n, p, below(EDGES));
    case 1: return compose(n, p, below(2), theirs, other + below(7) - 3);
    case 2: case 3: return compose(n, p, below(2), theirs + below(2 * p + 9) - p - 4, pattern());
    case 4: return compose(n, p, below(2), bias + below(70) - 3, pattern());
    case 5: return compose(n, p, below(2), bias - theirs + below(p + 6) - p - 3, pattern());
    case 6: return compose(n, p, below(2), bias + theirs + below(p + 6) - 3, pattern());
    case 7: return compose(n, p, below(2), below(2) ? 0 : bias - 155 + below(290), pattern());
    default: return compose(n, p, below(2), next(), pattern());
    }
}

typedef union { u64 bits; float s; double d; int w; u32 wu; long long l; u64 lu; } Value;
typedef u64 Operator(u64, u64, u64);

/* What a routine takes and gives for each type. */
typedef u32 s, w, wu;
typedef u64 d, l, lu;

#define INSTRUCTION(name, text, to, from, out, in)                                                  \
    static u64 hard_##name(u64 a, u64 b, u64 c) {                                                   \
        Value x = {a}, y = {b}, z = {c}, result = {0};                                              \
        __asm__(text : "=" out(result.to) : in(x.from), in(y.from), in(z.from));                    \
        return (to)result.bits;                                                                     \
    }
#define ROUTINE(name, to, from)                                                                     \
    to sysi_##name(from, from, from);                                                               \
    static u64 soft_##name(u64 a, u64 b, u64 c) { return sysi_##name(a, b, c); }

#define ARITHMETIC(X, f)                                                                            \
    X(fadd_##f, 2, "fadd." #f " %0, %1, %2", f, f, "f", "f")                                        \
    X(fsub_##f, 2, "fsub." #f " %0, %1, %2", f, f, "f", "f")                                        \
    X(fmul_##f, 2, "fmul." #f " %0, %1, %2", f, f, "f", "f")                                        \
    X(fdiv_##f, 2, "fdiv." #f " %0, %1, %2", f, f, "f", "f")                                        \
    X(fmin_##f, 2, "fmin." #f " %0, %1, %2", f, f, "f", "f")                                        \
    X(fmax_##f, 2, "fmax." #f " %0, %1, %2", f, f, "f", "f")                                        \
    X(feq_##f, 2, "feq." #f " %0, %1, %2", w, f, "r", "f")                                          \
    X(flt_##f, 2, "flt." #f " %0, %1, %2", w, f, "r", "f")                                          \
    X(fle_##f, 2, "fle." #f " %0, %1, %2", w, f, "r", "f")                                          \
    X(fsqrt_##f, 1, "fsqrt." #f " %0, %1", f, f, "f", "f")                                          \
    X(fmadd_##f, 3, "fmadd." #f " %0, %1, %2, %3", f, f, "f", "f")
#define CONVERSIONS(X, f, i)                                                                        \
    X(fcvt_##i##_##f, 1, "fcvt." #i "." #f " %0, %1, rtz", i, f, "r", "f")                          \
    X(fcvt_##f##_##i, 0, "fcvt." #f "." #i " %0, %1", f, i, "f", "r")
#define LONG(X) CONVERSIONS(X, s, l) CONVERSIONS(X, s, lu) CONVERSIONS(X, d, l) CONVERSIONS(X, d, lu)
#define OTHERS(X)                                                                                   \
    ARITHMETIC(X, s) ARITHMETIC(X, d)                                                               \
    CONVERSIONS(X, s, w) CONVERSIONS(X, s, wu) CONVERSIONS(X, d, w) CONVERSIONS(X, d, wu)           \
    X(fcvt_s_d, 1, "fcvt.s.d %0, %1", s, d, "f", "f")                                               \
    X(fcvt_d_s, 1, "fcvt.d.s %0, %1", d, s, "f", "f")

#define DEFINE(name, arity, text, to, from, out, in) ROUTINE(name, to, from) INSTRUCTION(name, text, to, from, out, in)
OTHERS(DEFINE)

/* RV32 has no instruction for these, so each prints a digest of its results, which must be the one that RV64 prints. */
#if __riscv_xlen == 32
#undef INSTRUCTION
#define INSTRUCTION(name, ...) static u64 hard_##name(u64 a, u64 b, u64 c) { return soft_##name(a, b, c); }
#endif
LONG(DEFINE)

/* An arity of 0 stands for one integer. */
static const struct Row { const char *name; int arity, bits; Operator *soft, *hard; } ROWS[] = {
#define ROW(name, arity, text, to, from, out, in) {#name, arity, 8 * sizeof(from), soft_##name, hard_##name},
    OTHERS(ROW) LONG(ROW)
};

static u64 digest;
static int failures;

static void compare(const struct Row *row, u64 a, u64 b, u64 c) {
    u64 found = row->soft(a, b, c), wanted = row->hard(a, b, c);
    digest = (digest << 7 | digest >> 57) + found;
    if (found == wanted || failures++ > 20) return;
    put(row->name), put_hex(a), put_hex(b), put_hex(c), put(" gives"), put_hex(found), put(", not"), put_hex(wanted), put("\n");
}

int main(void) {
    for (const struct Row *row = ROWS; row < ROWS + sizeof ROWS / sizeof *ROWS; row++) {
        int n = row->bits, p = n == 32 ? 23 : 52;
        for (u32 a = 0; a < EDGES; a++)
            for (u32 b = 0; b < (row->arity > 1 ? EDGES : 1); b++)
                for (u32 c = (a + b) % 13; c < (row->arity > 2 ? EDGES : 13); c += 13)
                    compare(row, edge(n, p, a), edge(n, p, b), edge(n, p, c));
        for (u32 turn = 0; turn < CASES; turn++) {
            u64 a = row->arity ? near(n, p, 0) : pattern() & -1ull >> (64 - n);
            u64 b = row->arity > 1 ? near(n, p, a) : 0;
            compare(row, a, b, row->arity > 2 ? near(n, p, row->hard(a, b, 0)) : 0);
        }
        put(row->name), put_hex(digest), put("\n");
    }
    return failures != 0;
}
