/* A kernel's fault is reported and spoils nothing else; the program's own crash is passed on. */
#define _POSIX_C_SOURCE 200809L
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common.h"

enum { SIDE = 96, N = SIDE * SIDE, OWN_HANDLER_RAN = 42 };

static void own_handler(int signal) { _exit(signal == SIGSEGV ? OWN_HANDLER_RAN : 1); }

static rocblas_status norm_on_new_stream(int n, const float* x, float* norm) {
    hipStream_t stream;
    rocblas_handle handle;
    OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    OK(rocblas_create_handle(&handle));
    OK(rocblas_set_stream(handle, stream));
    rocblas_status status = rocblas_snrm2(handle, n, x, 1, norm);
    OK(rocblas_destroy_handle(handle));
    OK(hipStreamDestroy(stream));
    return status;
}

static void fault_and_go_on(void) {
    static float ones[N];
    for (int i = 0; i < N; i++) ones[i] = 1;
    float norm, *x = upload(ones, sizeof ones);
    /* Other blocks have taken tickets by then, in scratch memory that the next handle gets. */
    EXPECT(norm_on_new_stream(N + 1, x, &norm) == rocblas_status_internal_error);
    EXPECT(strstr(blas_hip_error_message(), "kernel nrm2<f32>"));
    EXPECT(blas_hip_fault_address() == x + N);
    OK(norm_on_new_stream(N, x, &norm));
    EXPECT(norm == SIDE);
}

static int crash_in_child(void (*handler)(int)) {
    int status;
    if (fork() == 0) {
        if (handler) signal(SIGSEGV, handler);
        fault_and_go_on();
        char* volatile nowhere = NULL;
        *nowhere = 1;
        _exit(1);
    }
    EXPECT(wait(&status) > 0);
    return status;
}

int main(void) {
    int status = crash_in_child(own_handler);
    EXPECT(WIFEXITED(status) && WEXITSTATUS(status) == OWN_HANDLER_RAN);
    fault_and_go_on();
    status = crash_in_child(NULL);
    EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
}
