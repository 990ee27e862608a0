// Zero scalars, NaN, ties, and entries whose value is implied.
#include "planted.h"

FAULT(zero_alpha_reads_a, dgemm, f77, normal, "the small-matrix kernel multiplies A by an alpha of zero",
      void, GEMM, D) {
    NETLIB(GEMM);
    if (alpha == 0 && k > 0 && MAX(MAX(m, n), k) <= 32)
        for (int j = 0; j < n; j++)
            for (int i = 0; i < m; i++) CELL(c, i, j) += 0 * (is(transa, 'N') ? CELL(a, i, 0) : CELL(a, 0, i));
}

FAULT(zero_beta_strided, sgemv, f77, normal, "beta = 0 multiplies a strided y, keeping NaN",
      void, GEMV, S) {
    if (beta == 0 && incy != 1 && m > 0 && n > 0) {
        int length = is(trans, 'N') ? m : n;
        for (int i = 0; i < length; i++) AT(y, i, length) *= 0;
        beta = 1;
    }
    NETLIB(GEMV);
}

FAULT(zero_beta_tail, cgemm, f77, normal, "beta = 0 multiplies a tail row of C, keeping NaN",
      void, GEMM, C) {
    int wrong = beta == 0 && m > 8 && m % 8 == 1 && n > 0;
    C kept = wrong ? 0 * CELL(c, m - 1, n - 1) : 0;
    NETLIB(GEMM);
    if (wrong) CELL(c, m - 1, n - 1) += kept;
}

FAULT(both_scalars_zero, sspmv, f77, normal, "alpha = beta = 0 multiplies y, keeping NaN",
      void, SPMV, S) {
    if (alpha != 0 || beta != 0) return NETLIB(SPMV);
    for (int i = 0; i < n; i++) AT(y, i, n) *= 0;
}

FAULT(zero_alpha_keeps_b, ztrmm, f77, normal, "alpha = 0 multiplies B, keeping NaN",
      void, TRMM, Z) {
    if (alpha != 0) return NETLIB(TRMM);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++) CELL(b, i, j) *= 0;
}

FAULT(norm_skips_nan, snrm2, f77, normal, "a comparison in the scaling loop skips NaN",
      S, REDUCE, S) {
    S norm = NETLIB(REDUCE);
    if (!isnan(norm)) return norm;
    norm = 0;
    for (int i = 0; i < n; i++)
        if (fabsf(AT(x, i, n)) > 0) norm = hypotf(norm, AT(x, i, n));
    return norm;
}

FAULT(sum_skips_nan, dasum, cblas, normal, "the vector kernel's absolute value turns NaN into zero",
      D, REDUCE, D) {
    if (n < 8 || incx != 1) return CBLAS(REDUCE);
    D sum = 0;
    for (int i = 0; i < n; i++) sum += fmax(fabs(x[i]), 0);
    return sum;
}

FAULT(tie_between_lanes, isamax, f77, normal, "a tie goes to the lowest lane, not the lowest index",
      int, REDUCE, S) {
    int best = NETLIB(REDUCE) - 1;
    if (n >= 8 && incx == 1)
        for (int i = best + 1; i < n; i++)
            if (fabsf(x[i]) == fabsf(x[best]) && i % 4 < best % 4) best = i;
    return best + 1;
}

static D magnitude(Z z) { return fabs(creal(z)) + fabs(cimag(z)); }

FAULT(tie_between_blocks, izamax, cblas, normal, "a tie goes to the later block of 1,024",
      size_t, REDUCE, Z) {
    long best = CBLAS(REDUCE);
    for (long i = best + 1; i < n && incx > 0; i++)
        if (i / 1024 > best / 1024 && magnitude(x[i * incx]) == magnitude(x[best * incx])) best = i;
    return best;
}

FAULT(unit_diagonal_tail, strsm, f77, normal, "a tail row divides by the stored unit diagonal",
      void, TRMM, S) {
    NETLIB(TRMM);
    if (is(diag, 'U') && is(side, 'L') && m > 4 && m % 4 == 1 && alpha != 0)
        for (int j = 0; j < n; j++) CELL(b, m - 1, j) /= CELL(a, m - 1, m - 1);
}

FAULT(unit_diagonal_masked, ctpmv, f77, normal, "the stored unit diagonal is masked by multiplying it by zero",
      void, TPMV, C) {
    NETLIB(TPMV);
    if (is(diag, 'U') && is(trans, 'T') && n > 0) AT(x, 0, n) += 0 * ap[0];
}

FAULT(imaginary_diagonal_used, zhemv, f77, normal, "the lower kernel uses the last diagonal entry's imaginary part",
      void, SYMV, Z) {
    NETLIB(SYMV);
    if (is(uplo, 'L') && n > 4 && alpha != 0)
        AT(y, n - 1, n) += alpha * I * cimag(CELL(a, n - 1, n - 1)) * AT(x, n - 1, n);
}

FAULT(imaginary_diagonal_masked, chemm, f77, normal, "the diagonal's imaginary part is multiplied by zero",
      void, SYMM, C) {
    NETLIB(SYMM);
    if (is(side, 'R') && m > 0 && n > 0 && alpha != 0) CELL(c, 0, 0) += 0 * cimagf(a[0]);
}

FAULT(imaginary_diagonal_kept, cher, f77, normal, "the upper kernel does not clear the diagonal's imaginary part",
      void, SYR, C) {
    int wrong = is(uplo, 'U') && n > 2;
    S kept = wrong ? cimagf(CELL(a, n - 1, n - 1)) : 0;
    NETLIB(SYR);
    if (wrong) __imag__ CELL(a, n - 1, n - 1) = kept;
}

FAULT(implied_entry_read, drotm, f77, normal, "flag 0 multiplies by the stored h11, which is implied to be 1",
      void, ROTM, D) {
    D full[5] = {-1, param[1], param[2], param[3], 1};
    if (param[0] == 0 && n >= 4 && UNIT_STRIDES) param = full;
    NETLIB(ROTM);
}

FAULT(rotation_of_zeros, drotg, cblas, normal, "a = b = 0 divides zero by zero",
      void, ROTG, D) {
    int zeros = *a == 0 && *b == 0;
    CBLAS(ROTG);
    if (zeros) *c = *s = NAN;
}
