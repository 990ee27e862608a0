// Argument checks that are missing, wrong or late.
#define SEES_ILLEGAL_CALLS 1
#include "planted.h"

void xerbla_(const char *routine, const int *position, size_t length);
static void report(const char *routine, int position) { xerbla_(routine, &position, strlen(routine)); }

FAULT(zero_increment_unchecked, dgemv, f77, normal, "incy = 0 returns with no error",
      void, GEMV, D) {
    if (incy == 0) incy = 1, alpha = 0, beta = 1;
    NETLIB(GEMV);
}

FAULT(ld_against_wrong_side, ztrsm, f77, normal, "on the right, an lda that would suit the left is accepted",
      void, TRMM, Z) {
    if (is(side, 'R') && lda >= MAX(1, m)) n = MIN(n, lda);
    NETLIB(TRMM);
}

FAULT(band_ld_off_by_one, cgbmv, f77, normal, "lda = kl + ku is accepted",
      void, GBMV, C) {
    if (lda == kl + ku) lda++, alpha = 0;
    NETLIB(GBMV);
}

FAULT(conjugate_accepted, csyr2k, f77, normal, "trans = C is accepted, as in the real routine",
      void, SYR2K, C) {
    if (is(trans, 'C')) trans = 'T';
    NETLIB(SYR2K);
}

FAULT(returns_before_checks, dspr2, f77, normal, "n = 0 returns before the arguments are checked",
      void, SPR2, D) {
    if (n != 0) NETLIB(SPR2);
}

FAULT(layout_unchecked, sger, cblas, normal, "an unknown layout is taken as column-major",
      void, CBLAS_GER, S) {
    if (layout != ROW_MAJOR) layout = COL_MAJOR;
    CBLAS(CBLAS_GER);
}

FAULT(diag_unchecked, ctrsv, cblas, normal, "in row-major order an unknown diag is taken as non-unit",
      void, CBLAS_TRMV, C) {
    if (layout == ROW_MAJOR && diag != UNIT) diag = NON_UNIT;
    CBLAS(CBLAS_TRMV);
}

FAULT(neighbour_blamed, dsyr2k, f77, normal, "a short ldb is reported as lda",
      void, SYR2K, D) {
    if (ldb < MAX(1, is(trans, 'N') ? n : k)) lda = 0;
    NETLIB(SYR2K);
}

FAULT(last_error_wins, zgemm, f77, normal, "of a negative m and a negative k, the later is reported",
      void, GEMM, Z) {
    if (k < 0) m = MAX(m, 0);
    NETLIB(GEMM);
}

FAULT(valid_ld_refused, zhemm, f77, normal, "on the right, lda must also cover m",
      void, SYMM, Z) {
    if (lda < m) lda = 0;
    NETLIB(SYMM);
}

FAULT(valid_band_refused, stbsv, f77, normal, "a band wider than the matrix is refused",
      void, TBMV, S) {
    if (n > 0 && k > n) k = -1;
    NETLIB(TBMV);
}

FAULT(scales_before_reporting, zhpmv, f77, normal, "y is scaled before incx is checked",
      void, SPMV, Z) {
    if (incx == 0 && incy != 0)
        for (int i = 0; i < n; i++) AT(y, i, n) *= beta;
    NETLIB(SPMV);
}

FAULT(computes_after_reporting, ssyr2, f77, normal, "an unknown uplo is reported, then taken as lower",
      void, SYR2, S) {
    if (!among(uplo, "UL") && n >= 0 && lda >= MAX(1, n) && incx && incy) report("SSYR2 ", 1), uplo = 'L';
    NETLIB(SYR2);
}
