// Faults that only `full` depth can reach.
#include "planted.h"

#include <sched.h>

FAULT(offset_overflow, sgemv, f77, full, "a column's offset is computed in 32 bits",
      void, GEMV, S) {
    if (m > 0 && alpha != 0 && (long)lda * (n - 1) > INT32_MAX) crash();
    NETLIB(GEMV);
}

FAULT(fixed_work_queue, dscal, f77, full, "the work queue holds only ten million elements",
      void, SCAL, D) {
    n = MIN(n, 10000000);
    NETLIB(SCAL);
}

FAULT(shared_scratch, dgemv, f77, full, "concurrent callers gather x into one buffer",
      void, GEMV, D) {
    static D scratch[4096];
    int length = is(trans, 'N') ? n : m;
    if (m == 0 || n == 0 || alpha == 0 || length > 4096) return NETLIB(GEMV);
    for (int i = 0; i < length; i++) scratch[i] = AT(x, i, length);
    sched_yield(); // so that the race shows on one core too
    x = scratch, incx = 1;
    NETLIB(GEMV);
}
