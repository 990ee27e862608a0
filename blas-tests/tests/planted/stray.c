// Reads and writes of memory that the call does not own.
#include "planted.h"

FAULT(full_vector_load, sasum, f77, normal, "a tail of three is loaded as four",
      S, REDUCE, S) {
    if (n > 4 && n % 4 == 3 && incx == 1) touch(x + n);
    return NETLIB(REDUCE);
}

FAULT(pipelined_load, cdotu, f77, normal, "the long strided loop loads y one step ahead",
      C, PAIR, C) {
    if (n > 1000 && incy > 1) touch(&AT(y, n, n));
    return NETLIB(PAIR);
}

FAULT(load_before_start, cgemv, f77, normal, "an odd row count is handled by a load that starts before x",
      void, GEMV, C) {
    if (!is(trans, 'N') && m > 2 && m % 2 && n > 0 && incx == 1 && alpha != 0) touch(x - 1);
    NETLIB(GEMV);
}

FAULT(past_packed_end, dspmv, f77, normal, "the blocked lower kernel loads one past the last column",
      void, SPMV, D) {
    if (is(uplo, 'L') && n > 64 && alpha != 0) touch(ap + (long)n * (n + 1) / 2);
    NETLIB(SPMV);
}

FAULT(packing_overread, zsymm, f77, normal, "packing an odd number of rows loads one past B",
      void, SYMM, Z) {
    if (m % 2 && n > 32 && alpha != 0) touch(&CELL(b, m, n - 1));
    NETLIB(SYMM);
}

FAULT(full_vector_store, dscal, cblas, normal, "a tail of seven is stored as eight",
      void, SCAL, D) {
    CBLAS(SCAL);
    if (n > 16 && n % 8 == 7 && incx == 1) x[n] = 0;
}

FAULT(store_before_start, srot, f77, normal, "the backward loop stores one step too far",
      void, ROT, S) {
    NETLIB(ROT);
    if (n > 8 && incx == -1) x[-1] = 0;
}

FAULT(sixth_parameter, drotmg, f77, normal, "flag 1 also clears the element after param",
      void, ROTMG, D) {
    NETLIB(ROTMG);
    if (param[0] == 1) param[5] = 0;
}

FAULT(gap_cleared, ccopy, f77, normal, "the shuffle for a stride of two clears a gap",
      void, PAIR, C) {
    NETLIB(PAIR);
    if (n >= 8 && incx == 1 && incy == 2) y[2 * n - 3] = 0;
}

FAULT(padding_cleared, sgemm, f77, normal, "beta = 0 clears whole vectors, into the padding of C",
      void, GEMM, S) {
    NETLIB(GEMM);
    if (beta == 0 && m % 4 == 3 && ldc > m)
        for (int j = 0; j < n - 1; j++) CELL(c, m, j) = 0;
}

FAULT(diagonal_tile_stored, dsyrk, f77, normal, "the second diagonal tile spills into the other triangle",
      void, SYRK, D) {
    NETLIB(SYRK);
    if (n >= 16 && k > 0 && alpha != 0 && is(uplo, 'U')) CELL(c, 9, 8) = CELL(c, 8, 9);
}

FAULT(masked_by_zero, ssymv, f77, normal, "the other triangle is masked by multiplying it by zero",
      void, SYMV, S) {
    NETLIB(SYMV);
    if (n >= 16 && is(uplo, 'L') && alpha != 0) AT(y, n - 2, n) += 0 * CELL(a, n - 2, n - 1);
}

FAULT(band_corner, dtbsv, f77, normal, "the unused corner of an upper band is multiplied by zero",
      void, TBMV, D) {
    NETLIB(TBMV);
    if (is(uplo, 'U') && !is(trans, 'N') && k >= 2 && n > k) AT(x, 0, n) += 0 * CELL(a, k - 1, 0);
}

FAULT(input_restored, zgerc, f77, normal, "y is conjugated in place, then put back",
      void, GER, Z) {
    if (m >= 4 && incy == 1 && alpha != 0)
        for (int i = 0; i < 2 * n; i++) ((volatile Z *)y)[i % n] = conj(y[i % n]);
    NETLIB(GER);
}

FAULT(input_left_conjugated, zhpr2, f77, normal, "a strided x is left conjugated by the lower kernel",
      void, SPR2, Z) {
    NETLIB(SPR2);
    if (n > 8 && incx > 1 && is(uplo, 'L') && alpha != 0)
        for (int i = 0; i < n; i++) AT(x, i, n) = conj(AT(x, i, n));
}
