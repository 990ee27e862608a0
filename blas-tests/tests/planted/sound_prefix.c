// Netlib under other names. It is opened, not linked, so that dlsym cannot see the plain ones.
#include "planted.h"

SOUND(prefixed, "every symbol starts with acme_")

#ifndef __OPTIMIZE__
#error "build with -O2: only a tail call passes unknown arguments on untouched"
#endif

#define REALS(_, name) _(s##name) _(d##name)
#define COMPLEXES(_, name) _(c##name) _(z##name)
#define ALL(_, name) REALS(_, name) COMPLEXES(_, name)
#define ROUTINES(_) \
    ALL(_, axpy) ALL(_, copy) ALL(_, rotg) ALL(_, scal) ALL(_, swap) REALS(_, asum) REALS(_, dot) REALS(_, nrm2) \
    REALS(_, rot) REALS(_, rotm) REALS(_, rotmg) _(csrot) _(zdrot) _(csscal) _(zdscal) _(dsdot) _(sdsdot) \
    _(scasum) _(dzasum) _(scnrm2) _(dznrm2) _(isamax) _(idamax) _(icamax) _(izamax) \
    ALL(_, gemv) ALL(_, gbmv) ALL(_, trmv) ALL(_, tbmv) ALL(_, tpmv) ALL(_, trsv) ALL(_, tbsv) ALL(_, tpsv) \
    REALS(_, symv) REALS(_, sbmv) REALS(_, spmv) REALS(_, ger) REALS(_, syr) REALS(_, spr) REALS(_, syr2) \
    REALS(_, spr2) COMPLEXES(_, hemv) COMPLEXES(_, hbmv) COMPLEXES(_, hpmv) COMPLEXES(_, geru) \
    COMPLEXES(_, gerc) COMPLEXES(_, her) COMPLEXES(_, hpr) COMPLEXES(_, her2) COMPLEXES(_, hpr2) \
    ALL(_, gemm) ALL(_, symm) ALL(_, syrk) ALL(_, syr2k) ALL(_, trmm) ALL(_, trsm) \
    COMPLEXES(_, hemm) COMPLEXES(_, herk) COMPLEXES(_, her2k)
#define ROUTINE(name) SYMBOL(name##_) SYMBOL(cblas_##name)
#define COMPLEX_DOT(name) SYMBOL(name##_) SYMBOL(cblas_##name##_sub)
#define SYMBOLS ROUTINES(ROUTINE) COMPLEXES(COMPLEX_DOT, dotu) COMPLEXES(COMPLEX_DOT, dotc)

#define SYMBOL(name) \
    static void (*name)(void); \
    void acme_##name(void) { name(); }
SYMBOLS
#undef SYMBOL

__attribute__((constructor)) static void open_netlib(void) {
    void *netlib = dlopen(NETLIB_PATH, RTLD_NOW);
    if (!netlib) abort();
#define SYMBOL(name) name = dlsym(netlib, #name);
    SYMBOLS
}
