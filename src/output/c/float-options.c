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
