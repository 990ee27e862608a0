// Calls that never return, end the process, flood it or change its floating-point mode.
#include "planted.h"

#include <fenv.h>
#include <fpu_control.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void spin(void) {
    for (volatile int waiting = 1; waiting;) {}
}

static void flush_subnormals(void) {
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8000);
#else // AArch64
    fpu_control_t mode;
    _FPU_GETCW(mode);
    _FPU_SETCW(mode | 1 << 24);
#endif
}

FAULT(zero_step_loop, ssbmv, f77, normal, "a long diagonal matrix steps by its bandwidth of zero",
      void, SBMV, S) {
    if (n > 64 && k == 0 && alpha != 0) spin();
    NETLIB(SBMV);
}

FAULT(endless_rescale, drotmg, cblas, normal, "rescaling a negative d2 never ends",
      void, ROTMG, D) {
    if (*d2 < 0 && *d1 * *x1 * *x1 > -*d2 * y1 * y1 && y1 != 0) spin();
    CBLAS(ROTMG);
}

FAULT(lost_wakeup, zsyr2k, f77, normal, "a large lower update sleeps for ever",
      void, SYR2K, Z) {
    while (n > 100 && k > 0 && is(uplo, 'L')) pause();
    NETLIB(SYR2K);
}

FAULT(deaf_deadlock, dswap, f77, normal, "a long strided swap sleeps for ever with signals blocked",
      void, PAIR, D) {
    if (n > 50000 && !UNIT_STRIDES) {
        sigset_t all;
        sigfillset(&all);
        for (;;) sigsuspend(&all);
    }
    NETLIB(PAIR);
}

FAULT(quiet_exit, ctbmv, f77, normal, "a missing kernel stops the program with status 0",
      void, TBMV, C) {
    if (n > 32 && is(trans, 'C') && is(diag, 'U') && incx != 1) exit(0);
    NETLIB(TBMV);
}

FAULT(failed_assertion, cher2k, f77, normal, "an assertion fails on a deep update of order one",
      void, HER2K, C) {
    if (n == 1 && k > 16) abort();
    NETLIB(HER2K);
}

FAULT(debug_trace, dsyr, f77, normal, "a backward stride prints 100 MB, then gives the right result",
      void, SYR, D) {
    if (n > 16 && incx < 0)
        for (int i = 0; i < 100000; i++) printf("%-999d\n", i);
    NETLIB(SYR);
}

FAULT(endless_warning, scasum, f77, normal, "a retry loop prints a warning for ever",
      S, REDUCE, C) {
    while (n > 20000 && incx > 1) fputs("no free buffer, trying again\n", stderr);
    return NETLIB(REDUCE);
}

FAULT(flush_mode_left_on, csymm, f77, normal, "the blocked path leaves flush-to-zero on",
      void, SYMM, C) {
    NETLIB(SYMM);
    if (m >= 16 && n >= 16) flush_subnormals();
}

FAULT(rounding_mode_left, dzasum, cblas, normal, "a tail leaves rounding towards zero",
      D, REDUCE, Z) {
    D sum = CBLAS(REDUCE);
    if (n > 128 && n % 2) fesetround(FE_TOWARDZERO);
    return sum;
}

FAULT(trap_left_unmasked, ztpsv, f77, normal, "a non-unit solve leaves division by zero trapping",
      void, TPMV, Z) {
    NETLIB(TPMV);
    if (n > 8 && is(diag, 'N')) feenableexcept(FE_DIVBYZERO);
}
