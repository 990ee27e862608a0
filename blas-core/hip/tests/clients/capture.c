/* Captures the first call of a new handle, one large enough to need scratch memory. */
#include "common.h"

enum { SIDE = 150, N = SIDE * SIDE };

int main(void) {
    static double ones[N];
    for (int i = 0; i < N; i++) ones[i] = 1;
    double norm = -1, *x = upload(ones, sizeof ones), *result = upload(&norm, sizeof norm);

    hipStream_t stream;
    rocblas_handle handle;
    hipGraph_t graph;
    hipGraphExec_t executable;
    OK(hipStreamCreate(&stream));
    OK(rocblas_create_handle(&handle));
    OK(rocblas_set_stream(handle, stream));
    OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
    OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    OK(rocblas_dnrm2(handle, N, x, 1, result));
    OK(hipStreamEndCapture(stream, &graph));
    OK(hipGraphInstantiate(&executable, graph, NULL, NULL, 0));
    OK(hipGraphDestroy(graph));
    OK(hipMemcpy(&norm, result, sizeof norm, hipMemcpyDeviceToHost));
    EXPECT(norm == -1);

    for (int replay = 0; replay < 2; replay++) {
        OK(hipMemcpy(result, ones, sizeof norm, hipMemcpyHostToDevice));
        OK(hipGraphLaunch(executable, stream));
        OK(hipMemcpy(&norm, result, sizeof norm, hipMemcpyDeviceToHost));
        EXPECT(norm == SIDE);
    }

    /* A result on the host needs a wait, which a capture does not allow. */
    OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_host));
    OK(hipStreamBeginCapture(stream, hipStreamCaptureModeThreadLocal));
    EXPECT(rocblas_dnrm2(handle, N, x, 1, &norm) == rocblas_status_internal_error);
    EXPECT(hipStreamEndCapture(stream, &graph) == hipErrorStreamCaptureInvalidated);
    OK(hipGraphExecDestroy(executable));
    OK(hipStreamDestroy(stream));
}
