// Argument lists. Each calls _(kind, type, name, legal) once per argument; `legal` is for f77.
typedef float S;
typedef double D;
typedef float complex C;
typedef double complex Z;

#define REAL_S S
#define REAL_D D
#define REAL_C S
#define REAL_Z D

// CBLAS passes complex scalars by address.
#define BY_VALUE_int int
#define BY_VALUE_S S
#define BY_VALUE_D D
#define BY_VALUE_C const C *
#define BY_VALUE_Z const Z *

enum { ROW_MAJOR = 101, COL_MAJOR, NO_TRANS = 111, TRANS, CONJ_TRANS };
enum { UPPER = 121, LOWER, NON_UNIT = 131, UNIT, LEFT = 141, RIGHT };

static inline int is(char option, char letter) { return toupper((unsigned char)option) == letter; }
static inline int among(char option, const char *letters) {
    return *letters && (is(option, *letters) || among(option, letters + 1));
}

#define OPTION(_, name, letters) _(OPT, char, name, among(name, letters))
#define SIZE(_, name) _(NUM, int, name, name >= 0)
#define SCALAR(_, T, name) _(NUM, T, name, 1)
#define ARRAY(_, T, name) _(PTR, T, name, 1)
#define VECTOR(_, T, x) ARRAY(_, T, x) _(NUM, int, inc##x, inc##x != 0)
#define MATRIX(_, T, a, rows) ARRAY(_, T, a) _(NUM, int, ld##a, ld##a >= MAX(1, rows))

#define UPLO(_) OPTION(_, uplo, "UL")
#define OP(_, name) OPTION(_, name, "NTC")
#define TRIANGLE(_) UPLO(_) OP(_, trans) OPTION(_, diag, "NU")
#define ALPHA(_, T) SCALAR(_, T, alpha)
#define XY(_, T) VECTOR(_, T, x) VECTOR(_, T, y)
#define X_BETA_Y(_, T) VECTOR(_, T, x) SCALAR(_, T, beta) VECTOR(_, T, y)
#define BETA_C(_, Beta, T, rows) SCALAR(_, Beta, beta) MATRIX(_, T, c, rows)
#define SIDE_A(_, T) ALPHA(_, T) MATRIX(_, T, a, is(side, 'L') ? m : n) MATRIX(_, T, b, m)
#define RANK_K(_, letters) UPLO(_) OPTION(_, trans, letters) SIZE(_, n) SIZE(_, k)
#define FACTOR(_, T, a) MATRIX(_, T, a, is(trans, 'N') ? n : k)
#define SYMMETRIC(T) (sizeof(T) == sizeof(REAL_##T) ? "NTC" : "NT")

// Level 1. REDUCE is asum, nrm2 and iamax; PAIR is copy, swap and the dots.
#define REDUCE(_, T) SIZE(_, n) VECTOR(_, T, x)
#define PAIR(_, T) SIZE(_, n) XY(_, T)
#define SDSDOT(_, T) SIZE(_, n) SCALAR(_, T, sb) XY(_, T)
#define SCAL(_, T) SIZE(_, n) ALPHA(_, T) VECTOR(_, T, x)
#define REAL_SCAL(_, T) SIZE(_, n) ALPHA(_, REAL_##T) VECTOR(_, T, x)
#define AXPY(_, T) SIZE(_, n) ALPHA(_, T) XY(_, T)
#define ROT(_, T) PAIR(_, T) SCALAR(_, REAL_##T, c) SCALAR(_, REAL_##T, s)
#define ROTM(_, T) PAIR(_, T) ARRAY(_, T, param)
#define ROTG(_, T) ARRAY(_, T, a) ARRAY(_, T, b) ARRAY(_, REAL_##T, c) ARRAY(_, T, s)
#define ROTMG(_, T) ARRAY(_, T, d1) ARRAY(_, T, d2) ARRAY(_, T, x1) SCALAR(_, T, y1) ARRAY(_, T, param)

// Level 2. A symmetric list serves its Hermitian twin, and a triangular product its solve.
#define GEMV(_, T) OP(_, trans) SIZE(_, m) SIZE(_, n) ALPHA(_, T) MATRIX(_, T, a, m) X_BETA_Y(_, T)
#define GBMV(_, T) \
    OP(_, trans) SIZE(_, m) SIZE(_, n) SIZE(_, kl) SIZE(_, ku) ALPHA(_, T) MATRIX(_, T, a, kl + ku + 1) X_BETA_Y(_, T)
#define SYMV(_, T) UPLO(_) SIZE(_, n) ALPHA(_, T) MATRIX(_, T, a, n) X_BETA_Y(_, T)
#define SBMV(_, T) UPLO(_) SIZE(_, n) SIZE(_, k) ALPHA(_, T) MATRIX(_, T, a, k + 1) X_BETA_Y(_, T)
#define SPMV(_, T) UPLO(_) SIZE(_, n) ALPHA(_, T) ARRAY(_, T, ap) X_BETA_Y(_, T)
#define TRMV(_, T) TRIANGLE(_) SIZE(_, n) MATRIX(_, T, a, n) VECTOR(_, T, x)
#define TBMV(_, T) TRIANGLE(_) SIZE(_, n) SIZE(_, k) MATRIX(_, T, a, k + 1) VECTOR(_, T, x)
#define TPMV(_, T) TRIANGLE(_) SIZE(_, n) ARRAY(_, T, ap) VECTOR(_, T, x)
#define GER(_, T) SIZE(_, m) AXPY(_, T) MATRIX(_, T, a, m)
#define SYR(_, T) UPLO(_) REAL_SCAL(_, T) MATRIX(_, T, a, n)
#define SPR(_, T) UPLO(_) REAL_SCAL(_, T) ARRAY(_, T, ap)
#define SYR2(_, T) UPLO(_) AXPY(_, T) MATRIX(_, T, a, n)
#define SPR2(_, T) UPLO(_) AXPY(_, T) ARRAY(_, T, ap)

// Level 3
#define GEMM(_, T) \
    OP(_, transa) OP(_, transb) SIZE(_, m) SIZE(_, n) SIZE(_, k) ALPHA(_, T) \
    MATRIX(_, T, a, is(transa, 'N') ? m : k) MATRIX(_, T, b, is(transb, 'N') ? k : n) BETA_C(_, T, T, m)
#define SYMM(_, T) OPTION(_, side, "LR") UPLO(_) SIZE(_, m) SIZE(_, n) SIDE_A(_, T) BETA_C(_, T, T, m)
#define TRMM(_, T) OPTION(_, side, "LR") TRIANGLE(_) SIZE(_, m) SIZE(_, n) SIDE_A(_, T)
#define SYRK(_, T) RANK_K(_, SYMMETRIC(T)) ALPHA(_, T) FACTOR(_, T, a) BETA_C(_, T, T, n)
#define HERK(_, T) RANK_K(_, "NC") ALPHA(_, REAL_##T) FACTOR(_, T, a) BETA_C(_, REAL_##T, T, n)
#define SYR2K(_, T) RANK_K(_, SYMMETRIC(T)) ALPHA(_, T) FACTOR(_, T, a) FACTOR(_, T, b) BETA_C(_, T, T, n)
#define HER2K(_, T) RANK_K(_, "NC") ALPHA(_, T) FACTOR(_, T, a) FACTOR(_, T, b) BETA_C(_, REAL_##T, T, n)

// Above Level 1, CBLAS puts the layout first.
#define LAYOUT(_) _(NUM, int, layout, 1)
#define CBLAS_GBMV(_, T) LAYOUT(_) GBMV(_, T)
#define CBLAS_SPMV(_, T) LAYOUT(_) SPMV(_, T)
#define CBLAS_TRMV(_, T) LAYOUT(_) TRMV(_, T)
#define CBLAS_TBMV(_, T) LAYOUT(_) TBMV(_, T)
#define CBLAS_GER(_, T) LAYOUT(_) GER(_, T)
#define CBLAS_SYR(_, T) LAYOUT(_) SYR(_, T)
#define CBLAS_SPR(_, T) LAYOUT(_) SPR(_, T)
#define CBLAS_TRMM(_, T) LAYOUT(_) TRMM(_, T)
#define CBLAS_HER2K(_, T) LAYOUT(_) HER2K(_, T)
