/* Floating point on words. A float is its bits, and each operator gives what RISC-V's instruction does, without libm. */
/* Every result is seen as bits before its next use, so no two operations can be fused. */
#define SYSI_FORMAT(f, type, bits, sign, infinity, nan) \
    SYSI_HELPER type sysi_number_##f(sysi_word a) { union { bits word; type number; } it; it.word = (bits)a; return it.number; } \
    SYSI_HELPER sysi_word sysi_extended_##f(sysi_word a) { return sysi_sext(a, 8 * sizeof(bits)); } \
    SYSI_HELPER int sysi_is_nan_##f(sysi_word a) { return (a & (sign - 1)) > infinity; } \
    SYSI_HELPER sysi_word sysi_result_##f(type a) { \
        union { bits word; type number; } it; \
        it.number = a; \
        return sysi_is_nan_##f(it.word) ? nan : sysi_extended_##f(it.word); \
    } \
    SYSI_HELPER sysi_word sysi_fadd_##f(sysi_word a, sysi_word b) { return sysi_result_##f(sysi_number_##f(a) + sysi_number_##f(b)); } \
    SYSI_HELPER sysi_word sysi_fsub_##f(sysi_word a, sysi_word b) { return sysi_result_##f(sysi_number_##f(a) - sysi_number_##f(b)); } \
    SYSI_HELPER sysi_word sysi_fmul_##f(sysi_word a, sysi_word b) { return sysi_result_##f(sysi_number_##f(a) * sysi_number_##f(b)); } \
    SYSI_HELPER sysi_word sysi_fdiv_##f(sysi_word a, sysi_word b) { return sysi_result_##f(sysi_number_##f(a) / sysi_number_##f(b)); } \
    SYSI_HELPER sysi_word sysi_flt_##f(sysi_word a, sysi_word b) { return sysi_number_##f(a) < sysi_number_##f(b); } \
    SYSI_HELPER sysi_word sysi_fle_##f(sysi_word a, sysi_word b) { return sysi_number_##f(a) <= sysi_number_##f(b); } \
    SYSI_HELPER sysi_word sysi_feq_##f(sysi_word a, sysi_word b) { return sysi_fle_##f(a, b) & sysi_fle_##f(b, a); } \
    SYSI_HELPER sysi_word sysi_fneg_##f(sysi_word a) { return sysi_extended_##f(a ^ sign); } \
    SYSI_HELPER sysi_word sysi_fabs_##f(sysi_word a) { return a & (sign - 1); } \
    SYSI_HELPER sysi_word sysi_choose_##f(sysi_word a, sysi_word b, sysi_word wins, sysi_word loses, sysi_word tie) { \
        if (sysi_is_nan_##f(a)) return sysi_is_nan_##f(b) ? nan : sysi_extended_##f(b); \
        return sysi_extended_##f(wins || sysi_is_nan_##f(b) ? a : loses ? b : tie); \
    } \
    SYSI_HELPER sysi_word sysi_fmin_##f(sysi_word a, sysi_word b) { return sysi_choose_##f(a, b, sysi_flt_##f(a, b), sysi_flt_##f(b, a), a | b); } \
    SYSI_HELPER sysi_word sysi_fmax_##f(sysi_word a, sysi_word b) { return sysi_choose_##f(a, b, sysi_flt_##f(b, a), sysi_flt_##f(a, b), a & b); } \
    SYSI_HELPER sysi_word sysi_fcvt_##f##_w(sysi_word a) { return sysi_result_##f((type)sysi_signed(sysi_sext(a, 32))); } \
    SYSI_HELPER sysi_word sysi_fcvt_##f##_wu(sysi_word a) { return sysi_result_##f((type)(uint32_t)a); } \
    SYSI_HELPER sysi_word sysi_fcvt_##f##_l(sysi_word a) { return sysi_result_##f((type)sysi_signed(a)); } \
    SYSI_HELPER sysi_word sysi_fcvt_##f##_lu(sysi_word a) { return sysi_result_##f((type)a); } \
    SYSI_TO_INTEGER(f, type, w, int32_t, INT32_MIN, INT32_MAX) SYSI_TO_INTEGER(f, type, wu, uint32_t, 0, UINT32_MAX) \
    SYSI_TO_INTEGER(f, type, l, int64_t, INT64_MIN, INT64_MAX) SYSI_TO_INTEGER(f, type, lu, uint64_t, 0, UINT64_MAX)
#define SYSI_TO_INTEGER(f, type, name, integer, least, greatest) \
    SYSI_HELPER sysi_word sysi_fcvt_##name##_##f(sysi_word a) { \
        type x = sysi_number_##f(a); \
        return sysi_sext((sysi_word)(x <= (type)least ? least : x < (type)greatest ? (integer)x : greatest), 8 * sizeof(integer)); \
    }
SYSI_FORMAT(s, float, uint32_t, 0x80000000u, 0x7F800000u, 0x7FC00000u)
SYSI_FORMAT(d, double, uint64_t, 0x8000000000000000u, 0x7FF0000000000000u, 0x7FF8000000000000u)
SYSI_HELPER sysi_word sysi_fcvt_s_d(sysi_word a) { return sysi_result_s((float)sysi_number_d(a)); }
SYSI_HELPER sysi_word sysi_fcvt_d_s(sysi_word a) { return sysi_result_d((double)sysi_number_s(a)); }

/* A finite double that is not zero is its 53-bit significand times 2 to the power that this sets. */
SYSI_HELPER sysi_word sysi_significand(sysi_word a, int *power) {
    sysi_word one = (sysi_word)1 << 52, field = a >> 52 & 0x7FF, m = (a & (one - 1)) | (field ? one : 0);
    for (*power = (int)(field ? field : 1) - 1075; m < one; m <<= 1) --*power;
    return m;
}
/* Shifts right, and keeps in the lowest bit whether any was lost. */
SYSI_HELPER sysi_pair sysi_shifted(sysi_pair a, int count) {
    for (count = count > 128 ? 128 : count; count > 0; count--) a = (sysi_pair){a.first >> 1 | a.second << 63 | (a.first & 1), a.second >> 1};
    return a;
}
/* The double nearest to a number of 128 bits, low half first, times a power of 2. */
SYSI_HELPER sysi_word sysi_rounded(sysi_word sign, sysi_pair m, int power) {
    for (; m.second || m.first >> 55; power++) m = sysi_shifted(m, 1);
    for (; !(m.first >> 54); power--) m.first <<= 1;
    if (power < -1076) m = sysi_shifted(m, -1076 - power), power = -1076;
    if (power > 969) return sign | 0x7FF0000000000000u;
    return sign + ((sysi_word)(power + 1076) << 52) + ((m.first + 1 + (m.first >> 2 & 1)) >> 2);
}
SYSI_HELPER int sysi_is_plain(sysi_word a) { return a << 1 && (a >> 52 & 0x7FF) != 0x7FF; }

SYSI_HELPER sysi_word sysi_fsqrt_d(sysi_word a) {
#if defined(__GNUC__) && defined(__NO_MATH_ERRNO__)
    return sysi_result_d(__builtin_sqrt(sysi_number_d(a)));
#else
    int power;
    sysi_word rest, root = 0;
    if (a >> 63 || !sysi_is_plain(a)) return a << 1 && a != 0x7FF0000000000000u ? 0x7FF8000000000000u : a;
    rest = sysi_significand(a, &power) << 4;
    if (power & 1) rest <<= 1, power--;
    for (sysi_word bit = (sysi_word)1 << 56; bit; bit >>= 1, rest <<= 1)
        if (rest >= 2 * root + bit) rest -= 2 * root + bit, root += bit;
    return sysi_rounded(0, (sysi_pair){root | (rest != 0), 0}, power / 2 - 30);
#endif
}
/* A double has more than twice the bits, so rounding its root again is harmless. */
SYSI_HELPER sysi_word sysi_fsqrt_s(sysi_word a) { return sysi_fcvt_s_d(sysi_fsqrt_d(sysi_fcvt_d_s(a))); }

SYSI_HELPER sysi_word sysi_fmadd_d(sysi_word a, sysi_word b, sysi_word c) {
#if defined(__GNUC__) && defined(__FP_FAST_FMA) && defined(__OPTIMIZE__)
    return sysi_result_d(__builtin_fma(sysi_number_d(a), sysi_number_d(b), sysi_number_d(c)));
#else
    int p, q, r;
    sysi_word x, y, middle, sign = (a ^ b) >> 63 << 63;
    sysi_pair big, small, other;
    if (!sysi_is_plain(a) || !sysi_is_plain(b)) return sysi_fadd_d(sysi_fmul_d(a, b), c);
    if (!sysi_is_plain(c)) return c << 1 ? sysi_fadd_d(c, c) : sysi_fmul_d(a, b);
    x = sysi_significand(a, &p) << 10, y = sysi_significand(b, &q) << 10, p += q - 20;
    middle = (x >> 32) * (uint32_t)y + (y >> 32) * (uint32_t)x + ((sysi_word)(uint32_t)x * (uint32_t)y >> 32);
    big = (sysi_pair){x * y, (x >> 32) * (y >> 32) + (middle >> 32)};
    small = (sysi_pair){0, sysi_significand(c, &r) << 9}, r -= 73;
    if (p < r) big = sysi_shifted(big, r - p), p = r; else small = sysi_shifted(small, p - r);
    if (sign == c >> 63 << 63) return sysi_rounded(sign, (sysi_pair){big.first + small.first, big.second + small.second + (big.first > ~small.first)}, p);
    if (big.second == small.second && big.first == small.first) return 0;
    if (big.second == small.second ? big.first < small.first : big.second < small.second) other = big, big = small, small = other, sign = c >> 63 << 63;
    return sysi_rounded(sign, (sysi_pair){big.first - small.first, big.second - small.second - (big.first < small.first)}, p);
#endif
}
/* The product is exact in a double. The sum is rounded to odd there, so that the second rounding sees what the first lost. */
SYSI_HELPER sysi_word sysi_fmadd_s(sysi_word a, sysi_word b, sysi_word c) {
    sysi_word x = sysi_fmul_d(sysi_fcvt_d_s(a), sysi_fcvt_d_s(b)), y = sysi_fcvt_d_s(c), sum = sysi_fadd_d(x, y);
    sysi_word part = sysi_fsub_d(sum, x), lost = sysi_fadd_d(sysi_fsub_d(x, sysi_fsub_d(sum, part)), sysi_fsub_d(y, part));
    if (sysi_is_plain(lost) && !(sum & 1)) sum += (lost ^ sum) >> 63 ? (sysi_word)-1 : 1;
    return sysi_fcvt_s_d(sum);
}

