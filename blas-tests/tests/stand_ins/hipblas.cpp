// A hipBLAS 3 of a few routines over the stand-in for cuBLAS. As in the real one, a handle is cuBLAS's,
// and the types and modes have CUDA's values.
#include <cublas_v2.h>

enum Status { SUCCESS, NOT_INITIALIZED, INVALID_VALUE = 3, NOT_SUPPORTED = 7, INVALID_ENUM = 10 };
enum Side { LEFT = 141, RIGHT, BOTH };

static Status translate(cublasStatus_t status) {
    if (status == CUBLAS_STATUS_NOT_INITIALIZED) return NOT_INITIALIZED;
    return status == CUBLAS_STATUS_SUCCESS ? SUCCESS : INVALID_VALUE;
}

static cublasSideMode_t translate(int side) {
    return side == LEFT ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
}

extern "C" {

Status hipblasCreate(cublasHandle_t* handle) { return translate(cublasCreate(handle)); }

Status hipblasDestroy(cublasHandle_t handle) { return translate(cublasDestroy(handle)); }

Status hipblasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    return translate(cublasSetStream(handle, stream));
}

Status hipblasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
    return translate(cublasSetPointerMode(handle, mode));
}

Status hipblasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
    return translate(cublasSetAtomicsMode(handle, mode));
}

// Drops the tail of a long vector.
Status hipblasSscal(cublasHandle_t handle, int n, const float* alpha, float* x, int incx) {
    return translate(cublasSscal(handle, n > 4096 ? n & ~3 : n, alpha, x, incx));
}

// Has no 32-bit twin, and cuts its increment to 32 bits.
Status hipblasDscal_64(cublasHandle_t handle, int64_t n, const double* alpha, double* x,
                       int64_t incx) {
    return translate(cublasDscal(handle, n, alpha, x, incx));
}

// Has no 32-bit twin either, and drops the tail of a long vector.
Status hipblasDcopy_64(cublasHandle_t handle, int64_t n, const double* x, int64_t incx, double* y,
                       int64_t incy) {
    return translate(cublasDcopy_64(handle, n > 4096 ? n & ~3 : n, x, incx, y, incy));
}

// hipBLAS names a third side, which cuBLAS lacks.
Status hipblasSdgmm(cublasHandle_t handle, int side, int m, int n, const float* a, int lda,
                    const float* x, int incx, float* c, int ldc) {
    if (side != LEFT && side != RIGHT) return INVALID_ENUM;
    return translate(cublasSdgmm(handle, translate(side), m, n, a, lda, x, incx, c, ldc));
}

// Takes that third side for the right.
Status hipblasDdgmm(cublasHandle_t handle, int side, int m, int n, const double* a, int lda,
                    const double* x, int incx, double* c, int ldc) {
    if (side < LEFT || side > BOTH) return INVALID_ENUM;
    return translate(cublasDdgmm(handle, translate(side), m, n, a, lda, x, incx, c, ldc));
}

Status hipblasDotEx_64(cublasHandle_t handle, int64_t n, const void* x, cudaDataType x_type,
                       int64_t incx, const void* y, cudaDataType y_type, int64_t incy, void* result,
                       cudaDataType result_type, cudaDataType compute) {
    return translate(cublasDotEx_64(handle, n, x, x_type, incx, y, y_type, incy, result,
                                    result_type, compute));
}

Status hipblasDotBatchedEx_64() { return NOT_SUPPORTED; }
}
