// Libraries that differ from Netlib and are right.
#include "planted.h"

SOUND(other_order, "dot, asum, gemv and gemm sum in other orders")

WRAP_f77(other_order, backward_dot, sdot, S, PAIR, S) {
    incx = -incx, incy = -incy;
    return NETLIB(PAIR);
}

WRAP_f77(other_order, fused_dot, ddot, D, PAIR, D) {
    D lane[4] = {0};
    for (int i = 0; i < n; i++) lane[i % 4] = fma(AT(x, i, n), AT(y, i, n), lane[i % 4]);
    return (lane[0] + lane[2]) + (lane[1] + lane[3]);
}

WRAP_f77(other_order, wide_asum, sasum, S, REDUCE, S) {
    D sum = 0;
    for (int i = 0; i < n && incx > 0; i++) sum += fabsf(AT(x, i, n));
    return sum;
}

// Alpha is applied to the finished sum, and beta last.
WRAP_f77(other_order, row_wise_gemv, dgemv, void, GEMV, D) {
    if (!is(trans, 'N') || n == 0 || alpha == 0) return NETLIB(GEMV);
    for (int i = 0; i < m; i++) {
        D sum = 0;
        for (int j = n - 1; j >= 0; j--) sum += CELL(a, i, j) * AT(x, j, n);
        AT(y, i, m) = alpha * sum + (beta == 0 ? 0 : beta * AT(y, i, m));
    }
}

// Depth blocks of 8, last first.
WRAP_f77(other_order, blocked_gemm, cgemm, void, GEMM, C) {
    if (k == 0 || alpha == 0) return NETLIB(GEMM);
    C *whole_a = a, *whole_b = b;
    for (long end = k; end > 0; end -= k, beta = 1) {
        k = MIN(end, 8);
        a = whole_a + (end - k) * (is(transa, 'N') ? lda : 1);
        b = whole_b + (end - k) * (is(transb, 'N') ? 1 : ldb);
        NETLIB(GEMM);
    }
}

SOUND(f2c_returns, "complex results go through a hidden first argument, and float results are doubles")

// Netlib's CBLAS reaches each function through a subroutine, which must keep to Netlib's convention.
#define F2C(routine, Result, list, T) \
    static Result routine##_value(list(BY_ADDRESS, T) int end) { \
        list(LOAD, T) \
        Result (*original)(list(BY_ADDRESS, T) size_t, size_t, size_t, size_t) = ORIGINAL(#routine "_"); \
        return NETLIB(list); \
    } \
    __attribute__((used)) static void routine##_sub(list(BY_ADDRESS, T) Result *result) { \
        *result = routine##_value(list(GIVEN, T) 0); \
    } \
    EXPORT(f2c_returns, #routine "sub_", routine##_sub) \
    EXPORT(f2c_returns, #routine "_", routine##_f2c)
#define GIVEN(kind, type, name, legal) name##_,

#define AS_DOUBLE(routine, list, T) \
    F2C(routine, S, list, T) \
    __attribute__((used)) static D routine##_f2c(list(BY_ADDRESS, T) int end) { \
        return routine##_value(list(GIVEN, T) 0); \
    }
#define AS_ARGUMENT(routine, T) \
    F2C(routine, T, PAIR, T) \
    __attribute__((used)) static void routine##_f2c(T *result, PAIR(BY_ADDRESS, T) int end) { \
        routine##_sub(PAIR(GIVEN, T) result); \
    }

AS_DOUBLE(sdot, PAIR, S)
AS_DOUBLE(sdsdot, SDSDOT, S)
AS_DOUBLE(sasum, REDUCE, S)
AS_DOUBLE(snrm2, REDUCE, S)
AS_DOUBLE(scasum, REDUCE, C)
AS_DOUBLE(scnrm2, REDUCE, C)
AS_ARGUMENT(cdotu, C)
AS_ARGUMENT(cdotc, C)
AS_ARGUMENT(zdotu, Z)
AS_ARGUMENT(zdotc, Z)
