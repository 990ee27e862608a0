/* Three routines of a Fortran BLAS, for tests that need nothing but a C compiler.
 * MISCHIEF runs at the end of daxpy when n is 13, 21, 29 and so on. */
#include <complex.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef INT
#define INT int
#endif
#ifndef NAME
#define NAME(routine) routine##_
#endif
#ifndef MISCHIEF
#define MISCHIEF
#endif
#define AT(vector, i) vector[(*inc##vector < 0 ? (i) - *n + 1 : (i)) * (int64_t)*inc##vector]

#ifdef ON_LOAD
__attribute__((constructor)) static void load(void) { ON_LOAD; }
#endif
#ifdef EXTRA
EXTRA
#endif

void NAME(daxpy)(INT *n, double *alpha, double *x, INT *incx, double *y, INT *incy) {
    if (*alpha == 0) return;
    for (INT i = 0; i < *n; i++) AT(y, i) += *alpha * AT(x, i);
    if (*n > 8 && *n % 8 == 5) { MISCHIEF; }
}

static double complex dot(INT *n, double complex *x, INT *incx, double complex *y, INT *incy) {
    double complex sum = 0;
    for (INT i = 0; i < *n; i++) sum += AT(x, i) * AT(y, i);
#ifdef WRONG_DOT
    sum += 1;
#endif
    return sum;
}

#ifdef RESULT_FIRST
void NAME(zdotu)(double complex *result, INT *n, double complex *x, INT *incx, double complex *y, INT *incy) {
    *result = dot(n, x, incx, y, incy);
}
#else
double complex NAME(zdotu)(INT *n, double complex *x, INT *incx, double complex *y, INT *incy) {
    return dot(n, x, incx, y, incy);
}
#endif

void NAME(dswap)(INT *n, double *x, INT *incx, double *y, INT *incy) {
    for (INT i = 0; i < *n; i++) {
        double kept = AT(x, i);
        AT(x, i) = AT(y, i), AT(y, i) = kept;
    }
}
