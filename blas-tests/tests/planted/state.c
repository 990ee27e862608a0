// One call spoils a later one. The first call in a process is always right.
#include "planted.h"

FAULT(nan_in_scratch, dsymv, f77, normal, "NaN left in scratch by one call reaches the next",
      void, SYMV, D) {
    static D scratch;
    NETLIB(SYMV);
    if (n == 0 || alpha == 0) return;
    D left = 0;
    for (int i = 0; i < n; i++) left += 0 * AT(y, i, n);
    AT(y, 0, n) += scratch;
    scratch = left;
}

FAULT(stale_scratch_tail, zdotc, f77, normal, "an odd strided sum takes in what a longer call left in scratch",
      Z, PAIR, Z) {
    static Z scratch[256];
    Z sum = NETLIB(PAIR);
    if (UNIT_STRIDES || n >= 256) return sum;
    for (int i = 0; i < n; i++) scratch[i] = conj(AT(x, i, n)) * AT(y, i, n);
    return n % 2 ? sum + scratch[n] : sum;
}

FAULT(cached_by_address, sgemm, f77, normal, "a packed A is reused when its address and shape repeat",
      void, GEMM, S) {
    static S packed[64 * 64], *source;
    static int rows, columns;
    if (!is(transa, 'N') || MIN(m, k) < 4 || MAX(m, k) > 64 || n == 0 || alpha == 0) return NETLIB(GEMM);
    if (a != source || m != rows || k != columns)
        for (int j = 0; j < k; j++) memcpy(packed + j * m, &CELL(a, 0, j), m * sizeof(S));
    source = a, rows = m, columns = k;
    a = packed, lda = m;
    NETLIB(GEMM);
}

FAULT(workspace_never_grows, ztrmv, f77, normal, "the buffer for a strided x keeps the size it was first given",
      void, TRMV, Z) {
    static int capacity;
    if (incx > 1) {
        if (!capacity) capacity = MAX(2 * n, 64);
        n = MIN(n, capacity);
    }
    NETLIB(TRMV);
}

FAULT(leaked_buffers, dger, f77, normal, "each strided call leaks one of 64 buffers, then nothing is done",
      void, GER, D) {
    static long leaked;
    if (incx == 1 || m == 0 || n == 0 || leaked++ < 64) NETLIB(GER);
}

FAULT(layout_flag_sticks, ssyr, cblas, normal, "a row-major call leaves its layout in force for the next",
      void, CBLAS_SYR, S) {
    static int previous;
    int given = layout;
    if (previous == ROW_MAJOR && layout == COL_MAJOR) layout = ROW_MAJOR;
    previous = given;
    CBLAS(CBLAS_SYR);
}

FAULT(remembered_alpha, caxpy, f77, normal, "a real alpha keeps the imaginary part of the one before",
      void, AXPY, C) {
    static S imaginary;
    if (n >= 16 && alpha != 0) {
        S given = cimagf(alpha);
        if (given == 0) __imag__ alpha = imaginary;
        imaginary = given;
    }
    NETLIB(AXPY);
}
