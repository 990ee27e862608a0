/* Threads that allocate, create handles, load kernels and capture do not disturb one another. */
#include <pthread.h>

#include "common.h"

enum { THREADS = 8, ROUNDS = 24, SIDE = 120, N = SIDE * SIDE };

static void one_round(int round, const double* values) {
    hipStream_t stream;
    rocblas_handle handle;
    double norm = 0, *x;
    OK(hipMalloc((void**)&x, (N + 2) * sizeof *x));
    OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    OK(rocblas_create_handle(&handle));
    OK(rocblas_set_stream(handle, stream));
    OK(hipMemcpyAsync(x, values, N * sizeof *x, hipMemcpyHostToDevice, stream));
    if (round % 3 == 0) {
        OK(rocblas_dnrm2(handle, N, x, 1, &norm));
    } else {
        hipGraph_t graph;
        hipGraphExec_t executable;
        OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
        OK(hipStreamBeginCapture(stream, hipStreamCaptureModeThreadLocal));
        OK(rocblas_idamin(handle, N, x, 1, (int*)(x + N + 1)));
        OK(rocblas_dznrm2(handle, N / 2, (rocblas_double_complex*)x, 1, x + N));
        OK(hipStreamEndCapture(stream, &graph));
        OK(hipGraphInstantiate(&executable, graph, NULL, NULL, 0));
        OK(hipGraphLaunch(executable, stream));
        OK(hipMemcpyAsync(&norm, x + N, sizeof norm, hipMemcpyDeviceToHost, stream));
        OK(hipStreamSynchronize(stream));
        OK(hipGraphExecDestroy(executable));
        OK(hipGraphDestroy(graph));
    }
    EXPECT(norm == SIDE * values[0]);
    OK(rocblas_destroy_handle(handle));
    OK(hipStreamDestroy(stream));
    OK(hipFree(x));
}

static void* work(void* argument) {
    int number = (int)(intptr_t)argument, devices, device;
    double values[N];
    for (int i = 0; i < N; i++) values[i] = number + 1;
    OK(hipGetDeviceCount(&devices));
    OK(hipSetDevice(number % devices));
    for (int round = 0; round < ROUNDS; round++) one_round(round + number, values);
    OK(hipGetDevice(&device));
    EXPECT(device == number % devices);
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    for (intptr_t t = 0; t < THREADS; t++) OK(pthread_create(&threads[t], NULL, work, (void*)t));
    for (int t = 0; t < THREADS; t++) OK(pthread_join(threads[t], NULL));
}
