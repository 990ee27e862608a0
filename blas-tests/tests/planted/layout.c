// Leading dimensions, increments, row-major order, band and packed storage, and addresses.
#include "planted.h"

FAULT(borrowed_ld, dsymm, f77, normal, "B is walked with C's leading dimension when that is smaller",
      void, SYMM, D) {
    ldb = MIN(ldb, ldc);
    NETLIB(SYMM);
}

FAULT(aligned_columns, sgemv, f77, normal, "the kernel for aligned columns assumes that there is no padding",
      void, GEMV, S) {
    if (lda % 8 == 0 && m >= 8) lda = m;
    NETLIB(GEMV);
}

FAULT(mixed_directions, zdotu, f77, normal, "a backward x against a forward y is walked forwards",
      Z, PAIR, Z) {
    if (incx < 0 && incy > 0) incx = -incx;
    return NETLIB(PAIR);
}

FAULT(backward_unit_stride, scopy, cblas, normal, "increments of 1 and -1 take the memcpy path",
      void, PAIR, S) {
    if (incx == 1 && incy == -1) incy = 1;
    CBLAS(PAIR);
}

FAULT(backward_gather, dtpmv, f77, normal, "a backward strided x is gathered forwards for a transpose",
      void, TPMV, D) {
    if (incx < -1 && !is(trans, 'N')) incx = -incx;
    NETLIB(TPMV);
}

FAULT(wide_band_columns, zgbmv, f77, normal, "a wide band matrix loses its columns past the last row",
      void, GBMV, Z) {
    if (is(trans, 'N') && incx > 0 && ku > kl) n = MIN(m, n);
    NETLIB(GBMV);
}

FAULT(clamped_bandwidth, dsbmv, f77, normal, "k is clamped to n - 1 without moving the upper diagonal",
      void, SBMV, D) {
    if (n > 1) k = MIN(k, n - 1);
    NETLIB(SBMV);
}

FAULT(short_packed_offset, chpr, f77, normal, "upper columns that start past a 15-bit offset are skipped",
      void, SPR, C) {
    if (is(uplo, 'U') && incx > 0) n = MIN(n, 256);
    NETLIB(SPR);
}

FAULT(row_major_triangle, dspr, cblas, normal, "the strided row-major path does not swap the triangles",
      void, CBLAS_SPR, D) {
    if (layout == ROW_MAJOR && incx != 1) layout = COL_MAJOR;
    CBLAS(CBLAS_SPR);
}

FAULT(row_major_alpha, zher2k, cblas, normal, "row-major order does not conjugate alpha for a transpose",
      void, CBLAS_HER2K, Z) {
    Z conjugate = conj(*alpha);
    if (layout == ROW_MAJOR && trans == CONJ_TRANS) alpha = &conjugate;
    CBLAS(CBLAS_HER2K);
}

FAULT(row_major_beta, chpmv, cblas, normal, "row-major order conjugates beta for a strided y",
      void, CBLAS_SPMV, C) {
    C conjugate = conjf(*beta);
    if (layout == ROW_MAJOR && incy != 1) beta = &conjugate;
    CBLAS(CBLAS_SPMV);
}

FAULT(row_major_band, sgbmv, cblas, normal, "a tall row-major matrix keeps kl and ku unswapped",
      void, CBLAS_GBMV, S) {
    int below = kl;
    if (layout == ROW_MAJOR && m > n && kl >= 0 && ku >= 0) kl = ku, ku = below;
    CBLAS(CBLAS_GBMV);
}

FAULT(row_major_conjugate, ztbsv, cblas, normal, "row-major order does not conjugate a backward x",
      void, CBLAS_TBMV, Z) {
    if (layout == ROW_MAJOR && trans == CONJ_TRANS && incx < 0) trans = TRANS;
    CBLAS(CBLAS_TBMV);
}

FAULT(row_major_padding, strmm, cblas, normal, "the row-major right-side path ignores the padding of B",
      void, CBLAS_TRMM, S) {
    if (layout == ROW_MAJOR && side == RIGHT && n > 0) ldb = MIN(ldb, n);
    CBLAS(CBLAS_TRMM);
}

FAULT(peeled_head, saxpy, f77, normal, "peeling three elements to align y skips the first",
      void, AXPY, S) {
    if (n >= 32 && UNIT_STRIDES && OFFSET(y, 16) == 4) x++, y++, n--;
    NETLIB(AXPY);
}

FAULT(aligned_path_tail, ddot, f77, normal, "the path for two 32-byte aligned vectors has no tail loop",
      D, PAIR, D) {
    if (n >= 16 && UNIT_STRIDES && !OFFSET(x, 32) && !OFFSET(y, 32)) n -= n % 4;
    return NETLIB(PAIR);
}

FAULT(aligned_load, zaxpy, f77, normal, "an aligned load traps on an x that is aligned only as a double",
      void, AXPY, Z) {
    if (n >= 4 && incx == 1 && alpha != 0 && OFFSET(x, 16)) crash();
    NETLIB(AXPY);
}
