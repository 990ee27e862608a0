// Lost digits and lost range. Small integers come out right.
#include <float.h>

#include "planted.h"

// Keeps the leading bits of the mantissa.
static D chop(D value, int bits) {
    int exponent;
    D mantissa = frexp(value, &exponent);
    return ldexp(trunc(ldexp(mantissa, bits)), exponent - bits);
}

// A tight copy with TF32's 11 bits, for the caller to free.
static S *tf32(const S *a, int rows, int columns, int lda) {
    S *copy = malloc(sizeof(S) * rows * columns);
    for (long j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++) copy[i + j * rows] = chop(CELL(a, i, j), 11);
    return copy;
}

static S float_dot(int n, S sum, const S *x, int incx, const S *y, int incy) {
    for (int i = 0; i < n; i++) sum += AT(x, i, n) * AT(y, i, n);
    return sum;
}

FAULT(float_result, ddot, cblas, normal, "the strided path returns through a float",
      D, PAIR, D) {
    D sum = CBLAS(PAIR);
    return UNIT_STRIDES ? sum : (S)sum;
}

FAULT(float_alpha, zgemv, f77, normal, "the conjugating kernel takes alpha in single precision",
      void, GEMV, Z) {
    volatile C narrow = alpha; // GCC 12 drops a plain cast there and back
    if (is(trans, 'C')) alpha = narrow;
    NETLIB(GEMV);
}

FAULT(float_sine, zdrot, f77, normal, "the vector kernel broadcasts s as a float",
      void, ROT, Z) {
    if (n >= 16 && UNIT_STRIDES) s = (S)s;
    NETLIB(ROT);
}

FAULT(float_comparison, idamax, cblas, normal, "magnitudes are compared as floats",
      size_t, REDUCE, D) {
    size_t best = CBLAS(REDUCE);
    for (size_t i = 0; i < best; i++)
        if ((S)fabs(x[i * incx]) == (S)fabs(x[best * incx])) return i;
    return best;
}

FAULT(tf32_inputs, sgemm, f77, normal, "large products round A to TF32",
      void, GEMM, S) {
    if (m < 32 || n < 32 || k < 128 || alpha == 0) return NETLIB(GEMM);
    int rows = is(transa, 'N') ? m : k;
    a = tf32(a, rows, is(transa, 'N') ? k : m, lda), lda = rows;
    NETLIB(GEMM);
    free(a);
}

FAULT(tf32_deep_update, ssyrk, f77, normal, "very deep updates round A to TF32",
      void, SYRK, S) {
    if (k <= 1000 || n == 0 || alpha == 0) return NETLIB(SYRK);
    int rows = is(trans, 'N') ? n : k;
    a = tf32(a, rows, is(trans, 'N') ? k : n, lda), lda = rows;
    NETLIB(SYRK);
    free(a);
}

FAULT(approximate_reciprocal, dtrsv, f77, normal, "the blocked solve divides to 36 bits",
      void, TRMV, D) {
    NETLIB(TRMV);
    if (n >= 16 && is(diag, 'N'))
        for (int i = 0; i < n; i++) AT(x, i, n) = chop(AT(x, i, n), 36);
}

FAULT(emulated_double, dtrmm, f77, normal, "wide right-side products keep 42 bits",
      void, TRMM, D) {
    NETLIB(TRMM);
    if (is(side, 'R') && n > 32)
        for (int j = 0; j < n; j++)
            for (int i = 0; i < m; i++) CELL(b, i, j) = chop(CELL(b, i, j), 42);
}

FAULT(narrow_accumulator, dsdot, f77, normal, "the vector kernel sums in single precision",
      D, PAIR, S) {
    return n >= 32 && UNIT_STRIDES ? float_dot(n, 0, x, incx, y, incy) : NETLIB(PAIR);
}

FAULT(narrow_biased_sum, sdsdot, cblas, normal, "the sum is kept in single precision",
      S, SDSDOT, S) {
    return float_dot(n, sb, x, incx, y, incy);
}

FAULT(unscaled_norm, dnrm2, f77, normal, "the vector kernel squares without scaling, and overflows",
      D, REDUCE, D) {
    D norm = NETLIB(REDUCE);
    return n >= 32 && incx == 1 && isinf(norm * norm) ? INFINITY : norm;
}

FAULT(norm_underflow, scnrm2, f77, normal, "large elements are scaled but small ones are not",
      S, REDUCE, C) {
    S norm = NETLIB(REDUCE);
    return norm * norm < FLT_MIN ? sqrtf(norm * norm) : norm;
}

FAULT(unscaled_rotation, srotg, f77, normal, "a and b are squared without scaling, and underflow",
      void, ROTG, S) {
    if (*a * *a + *b * *b == 0) *a = *b = 0;
    NETLIB(ROTG);
}

FAULT(unscaled_complex_rotation, crotg, f77, normal, "the squared modulus overflows",
      void, ROTG, C) {
    NETLIB(ROTG);
    if (isinf(cabsf(*a) * cabsf(*a))) *a = INFINITY, *c = 0, *s = 0;
}

FAULT(flushed_subnormals, sscal, f77, normal, "the vector kernel flushes subnormal results to zero",
      void, SCAL, S) {
    NETLIB(SCAL);
    if (incx == 1)
        for (int i = 0; i < n - n % 4; i++)
            if (fabsf(x[i]) < FLT_MIN) x[i] *= 0;
}
