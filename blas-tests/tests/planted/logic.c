// Wrong formulas and wrong shortcuts, at any size.
#include "planted.h"

FAULT(both_conjugated, cgemm, f77, normal, "B is not conjugated when A is too, for a C that is not square",
      void, GEMM, C) {
    if (is(transa, 'C') && is(transb, 'C') && m != n) transb = 'T';
    NETLIB(GEMM);
}

FAULT(alpha_conjugated, zher2, f77, normal, "the lower kernel for unequal strides conjugates alpha",
      void, SYR2, Z) {
    if (is(uplo, 'L') && incx != incy) alpha = conj(alpha);
    NETLIB(SYR2);
}

FAULT(dispatch_table_slip, ctrsm, f77, normal, "one of the 24 kernels is its unconjugated neighbour",
      void, TRMM, C) {
    if (is(side, 'R') && is(uplo, 'L') && is(trans, 'C') && is(diag, 'U')) trans = 'T';
    NETLIB(TRMM);
}

FAULT(real_conjugate_transpose, strmv, f77, normal, "for a lower real matrix, C means no transpose",
      void, TRMV, S) {
    if (is(trans, 'C') && is(uplo, 'L')) trans = 'N';
    NETLIB(TRMV);
}

FAULT(lower_case_option, dtpsv, f77, normal, "a lower-case u is taken as non-unit",
      void, TPMV, D) {
    if (diag == 'u') diag = 'N';
    NETLIB(TPMV);
}

FAULT(imaginary_alpha, zscal, cblas, normal, "the test for alpha = 0 looks at the real part alone",
      void, SCAL, Z) {
    Z zero = 0;
    if (creal(*alpha) == 0) alpha = &zero;
    CBLAS(SCAL);
}

FAULT(beta_nearly_one, chbmv, f77, normal, "the test for beta = 1 looks at the real part alone",
      void, SBMV, C) {
    if (crealf(beta) == 1) beta = 1;
    NETLIB(SBMV);
}

FAULT(subtracting_kernel, ssymm, f77, normal, "the right-side shortcut for alpha = -1, beta = 1 adds",
      void, SYMM, S) {
    if (is(side, 'R') && alpha == -1 && beta == 1) alpha = 1;
    NETLIB(SYMM);
}

FAULT(empty_product, zsyrk, f77, normal, "k = 0 returns without scaling C",
      void, SYRK, Z) {
    if (k > 0) NETLIB(SYRK);
}

FAULT(empty_sum_loses_sb, sdsdot, f77, normal, "n = 0 gives 0 rather than sb",
      S, SDSDOT, S) {
    return n == 0 ? 0 : NETLIB(SDSDOT);
}

FAULT(true_modulus, icamax, f77, normal, "the strided loop ranks by modulus, not by abs(re) + abs(im)",
      int, REDUCE, C) {
    if (incx <= 1 || n == 0) return NETLIB(REDUCE);
    int best = 0;
    for (int i = 1; i < n; i++)
        if (cabsf(AT(x, i, n)) > cabsf(AT(x, best, n))) best = i;
    return best + 1;
}

FAULT(identity_flag, srotm, cblas, normal, "the strided loop takes flag -2 for a full matrix",
      void, ROTM, S) {
    S full[5] = {-1};
    if (!UNIT_STRIDES && param[0] == -2) {
        memcpy(full + 1, param + 1, 4 * sizeof(S));
        param = full;
    }
    CBLAS(ROTM);
}

FAULT(rescale_misses_entry, srotmg, f77, normal, "rescaling leaves h12 out by a factor of gamma",
      void, ROTMG, S) {
    NETLIB(ROTMG);
    if (param[0] == -1) param[3] /= 4096;
}

FAULT(reconstruction_value, drotg, f77, normal, "z is s rather than 1/c when b dominates and is negative",
      void, ROTG, D) {
    int wrong = *b < -fabs(*a) && *a != 0;
    NETLIB(ROTG);
    if (wrong) *b = *s;
}

FAULT(sine_conjugated, zrotg, f77, normal, "s is conjugated when b is real",
      void, ROTG, Z) {
    int wrong = cimag(*b) == 0;
    NETLIB(ROTG);
    if (wrong) *s = conj(*s);
}
