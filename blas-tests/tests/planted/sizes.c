// Blocked, unrolled and threaded paths that begin at a size, and their tails.
#include "planted.h"

FAULT(thread_split_remainder, daxpy, f77, normal, "a long vector is split in four and the remainder is lost",
      void, AXPY, D) {
    if (n > 100000 && UNIT_STRIDES) n -= n % 4;
    NETLIB(AXPY);
}

FAULT(longest_tail, sdot, cblas, normal, "the longest tail of the 16-wide kernel is one short",
      S, PAIR, S) {
    if (n > 256 && n % 16 == 15 && UNIT_STRIDES) n--;
    return CBLAS(PAIR);
}

FAULT(short_counter, zcopy, f77, normal, "the strided loop counts in 16 bits",
      void, PAIR, Z) {
    if (!UNIT_STRIDES) n = (uint16_t)n;
    NETLIB(PAIR);
}

FAULT(overlapping_tail, csscal, f77, normal, "the last vector overlaps the one before, scaling an element twice",
      void, REAL_SCAL, C) {
    NETLIB(REAL_SCAL);
    if (n > 4096 && n % 4 == 3 && incx == 1) x[n - 4] *= alpha;
}

FAULT(rotation_tail, drot, f77, normal, "a tail of five leaves the last y as it was",
      void, ROT, D) {
    int wrong = n > 64 && n % 8 == 5 && UNIT_STRIDES;
    D last = wrong ? y[n - 1] : 0;
    NETLIB(ROT);
    if (wrong) y[n - 1] = last;
}

FAULT(middle_element, cswap, f77, normal, "two halves of an odd length both leave out the middle",
      void, PAIR, C) {
    NETLIB(PAIR);
    if (n > 10000 && n % 2) {
        x = &AT(x, n / 2, n), y = &AT(y, n / 2, n), n = 1;
        NETLIB(PAIR);
    }
}

FAULT(maximum_in_tail, idamax, f77, normal, "the last element of a tail of three is not compared",
      int, REDUCE, D) {
    if (n > 64 && n % 4 == 3 && incx == 1) n--;
    return NETLIB(REDUCE);
}

FAULT(norm_tail, dznrm2, f77, normal, "the blocked path drops a tail of two",
      D, REDUCE, Z) {
    if (n > 2048 && n % 8 == 2 && incx == 1) n -= 2;
    return NETLIB(REDUCE);
}

FAULT(beta_per_block, dgemv, f77, normal, "the transposed kernel applies beta again for a second block of rows",
      void, GEMV, D) {
    if (!is(trans, 'N') && m > 1000) beta *= beta;
    NETLIB(GEMV);
}

FAULT(gather_buffer, cgeru, f77, normal, "a strided x is gathered into a buffer of 1,000",
      void, GER, C) {
    if (incx > 1) m = MIN(m, 1000);
    NETLIB(GER);
}

FAULT(last_panel, chemv, f77, normal, "the upper kernel skips the last column of a tail of two",
      void, SYMV, C) {
    if (n > 256 && n % 4 == 2 && is(uplo, 'U') && UNIT_STRIDES) n--;
    NETLIB(SYMV);
}

FAULT(wide_band, stbmv, f77, normal, "the lower kernel stops at 32 subdiagonals",
      void, TBMV, S) {
    if (is(uplo, 'L') && n > 64) k = MIN(k, 32);
    NETLIB(TBMV);
}

FAULT(depth_tail, sgemm, f77, normal, "packing a transposed B loses a depth tail of one",
      void, GEMM, S) {
    if (k > 256 && k % 4 == 1 && is(transa, 'N') && !is(transb, 'N')) k--;
    NETLIB(GEMM);
}

FAULT(corner_tile, zgemm, f77, normal, "a product that is large all round skips its ragged corner",
      void, GEMM, Z) {
    int wrong = MIN(MIN(m, n), k) > 64 && m % 4 && n % 2;
    Z corner = wrong ? CELL(c, m - 1, n - 1) : 0;
    NETLIB(GEMM);
    if (wrong) CELL(c, m - 1, n - 1) = corner;
}

FAULT(packing_buffer_overrun, dgemm, f77, normal, "crashes from m = n = 64 and k = 512",
      void, GEMM, D) {
    if (m >= 64 && n >= 64 && k >= 512 && is(transa, 'N') && is(transb, 'N')) crash();
    NETLIB(GEMM);
}

FAULT(alpha_per_block, dtrsm, f77, normal, "left lower solves scale the rows past 128 twice",
      void, TRMM, D) {
    NETLIB(TRMM);
    if (is(side, 'L') && is(uplo, 'L'))
        for (int j = 0; j < n; j++)
            for (int i = 128; i < m; i++) CELL(b, i, j) *= alpha;
}

FAULT(odd_order_update, zherk, f77, normal, "the lower kernel for beta = 1 skips the last row of an odd order",
      void, HERK, Z) {
    if (n > 64 && n % 2 && is(uplo, 'L') && beta == 1) n--;
    NETLIB(HERK);
}

FAULT(single_depth_block, ssyr2k, f77, normal, "the transposed kernel runs only its first depth block",
      void, SYR2K, S) {
    if (!is(trans, 'N') && n > 1) k = MIN(k, 512);
    NETLIB(SYR2K);
}
