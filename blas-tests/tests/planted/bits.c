// Every result is accurate, but the order of summation changes between identical calls.
#include "planted.h"

static unsigned calls;

FAULT(alternating_direction, ddot, f77, normal, "every other long sum runs backwards",
      D, PAIR, D) {
    if (n > 64 && calls++ % 2) incx = -incx, incy = -incy;
    return NETLIB(PAIR);
}

FAULT(alternating_threads, cdotc, f77, normal, "a very long sum is split at a point that moves",
      C, PAIR, C) {
    if (n <= 10000 || !UNIT_STRIDES) return NETLIB(PAIR);
    int total = n;
    n = total / (2 + calls++ % 7);
    C head = NETLIB(PAIR);
    x += n, y += n, n = total - n;
    return head + NETLIB(PAIR);
}

FAULT(moving_peel, sasum, cblas, normal, "the number of elements summed apart changes",
      S, REDUCE, S) {
    if (n <= 256 || incx != 1) return CBLAS(REDUCE);
    int total = n;
    n = 16 << calls++ % 4;
    S head = CBLAS(REDUCE);
    x += n, n = total - n;
    return head + CBLAS(REDUCE);
}

FAULT(column_race, sgemv, f77, normal, "two halves of the columns finish in either order",
      void, GEMV, S) {
    if (!is(trans, 'N') || m == 0 || n < 32 || incx < 0 || calls++ % 2) return NETLIB(GEMV);
    int half = n / 2;
    a += (long)half * lda, x += (long)half * incx, n -= half;
    NETLIB(GEMV);
    a -= (long)half * lda, x -= (long)half * incx, n = half, beta = 1;
    NETLIB(GEMV);
}

FAULT(depth_race, zgemm, f77, normal, "a deep transposed product is split at a point that moves",
      void, GEMM, Z) {
    if (k <= 128 || is(transa, 'N') || !is(transb, 'N')) return NETLIB(GEMM);
    int total = k;
    k = total / (2 + calls++ % 3);
    NETLIB(GEMM);
    a += k, b += k, k = total - k, beta = 1;
    NETLIB(GEMM);
}

FAULT(operand_race, dsyr2, f77, normal, "the two rank-one terms are added in either order",
      void, SYR2, D) {
    if (n >= 16 && incx == incy && calls++ % 2) {
        D *first = x;
        x = y, y = first;
    }
    NETLIB(SYR2);
}
