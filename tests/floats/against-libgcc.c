/* Prints the instructions that each routine runs, and those that libgcc's does, on normal numbers from 2^-4 to 2^12. */
#include "operands.h"

enum { TURNS = 1000 };

static u32 executed(void) {
    unsigned long count;
    __asm__ volatile("rdinstret %0" : "=r"(count));
    return count;
}

static u32 f32(void) { return compose(32, 23, below(2), 127 - 4 + below(16), next()); }
static u64 f64(void) { return compose(64, 52, below(2), 1023 - 4 + below(16), next()); }
static u32 i32(void) { return (int)next() >> below(32); }
static u64 i64(void) { return (long long)next() >> below(64); }

__attribute__((noipa)) static void nothing(void) {}

/* The total, less what it takes to call a function that only returns. */
#define COUNT(function, operand) (count_##operand(function) - count_##operand(nothing) + TURNS)
#define COUNTER(operand)                                                           \
    __attribute__((noipa)) static u32 count_##operand(void *function) {            \
        void (*call)(typeof(operand()), typeof(operand())) = function;             \
        state = 1;                                                                 \
        u32 start = executed();                                                    \
        for (int turn = 0; turn < TURNS; turn++) call(operand(), operand());       \
        return executed() - start;                                                 \
    }
COUNTER(f32) COUNTER(f64) COUNTER(i32) COUNTER(i64)

#define PAIR(ours, theirs, operand) {                                              \
        extern char own_##ours[] __asm__("sysi_" #ours), gcc_##ours[] __asm__("__" #theirs); \
        put(#ours), put_hex(COUNT(own_##ours, operand)), put_hex(COUNT(gcc_##ours, operand)), put("\n"); \
    }
#define FORMAT(f, mode, operand)                                                   \
    PAIR(fadd_##f, add##mode##3, operand) PAIR(fsub_##f, sub##mode##3, operand)    \
    PAIR(fmul_##f, mul##mode##3, operand) PAIR(fdiv_##f, div##mode##3, operand)    \
    PAIR(feq_##f, eq##mode##2, operand) PAIR(flt_##f, lt##mode##2, operand)        \
    PAIR(fle_##f, le##mode##2, operand)                                            \
    PAIR(fcvt_w_##f, fix##mode##si, operand) PAIR(fcvt_wu_##f, fixuns##mode##si, operand) \
    PAIR(fcvt_l_##f, fix##mode##di, operand) PAIR(fcvt_lu_##f, fixuns##mode##di, operand) \
    PAIR(fcvt_##f##_w, floatsi##mode, i32) PAIR(fcvt_##f##_wu, floatunsi##mode, i32) \
    PAIR(fcvt_##f##_l, floatdi##mode, i64) PAIR(fcvt_##f##_lu, floatundi##mode, i64)

int main(void) {
    FORMAT(s, sf, f32) FORMAT(d, df, f64)
    PAIR(fcvt_d_s, extendsfdf2, f32) PAIR(fcvt_s_d, truncdfsf2, f64)
    return 0;
}
