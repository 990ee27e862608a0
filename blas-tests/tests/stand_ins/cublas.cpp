// libcublas over the bundled backend. Enums are translated by name, so their values are NVIDIA's.
// It does not imitate cuBLAS's answers to illegal calls.
#include <cublas_v2.h>

#include <mutex>
#include <set>

#include "backend.h"

#define TRANSLATE(from, to) \
    case from: return to

static cublasStatus_t translate(rocblas_status status) {
    switch (status) {
        TRANSLATE(rocblas_status_success, CUBLAS_STATUS_SUCCESS);
        TRANSLATE(rocblas_status_invalid_handle, CUBLAS_STATUS_NOT_INITIALIZED);
        TRANSLATE(rocblas_status_not_implemented, CUBLAS_STATUS_NOT_SUPPORTED);
        TRANSLATE(rocblas_status_memory_error, CUBLAS_STATUS_ALLOC_FAILED);
        TRANSLATE(rocblas_status_internal_error, CUBLAS_STATUS_EXECUTION_FAILED);
        default: return CUBLAS_STATUS_INVALID_VALUE;
    }
}

static rocblas_operation translate(cublasOperation_t operation) {
    switch (operation) {
        TRANSLATE(CUBLAS_OP_N, rocblas_operation_none);
        TRANSLATE(CUBLAS_OP_T, rocblas_operation_transpose);
        TRANSLATE(CUBLAS_OP_C, rocblas_operation_conjugate_transpose);
        default: refuse("that is no operation");
    }
}

static rocblas_fill translate(cublasFillMode_t fill) {
    switch (fill) {
        TRANSLATE(CUBLAS_FILL_MODE_LOWER, rocblas_fill_lower);
        TRANSLATE(CUBLAS_FILL_MODE_UPPER, rocblas_fill_upper);
        default: refuse("that is no triangle");
    }
}

static rocblas_diagonal translate(cublasDiagType_t diagonal) {
    switch (diagonal) {
        TRANSLATE(CUBLAS_DIAG_NON_UNIT, rocblas_diagonal_non_unit);
        TRANSLATE(CUBLAS_DIAG_UNIT, rocblas_diagonal_unit);
        default: refuse("that is no diagonal");
    }
}

static rocblas_side translate(cublasSideMode_t side) {
    switch (side) {
        TRANSLATE(CUBLAS_SIDE_LEFT, rocblas_side_left);
        TRANSLATE(CUBLAS_SIDE_RIGHT, rocblas_side_right);
        default: refuse("that is no side");
    }
}

static rocblas_pointer_mode translate(cublasPointerMode_t mode) {
    switch (mode) {
        TRANSLATE(CUBLAS_POINTER_MODE_HOST, rocblas_pointer_mode_host);
        TRANSLATE(CUBLAS_POINTER_MODE_DEVICE, rocblas_pointer_mode_device);
        default: refuse("that is no pointer mode");
    }
}

static rocblas_datatype translate(cudaDataType type) {
    switch (type) {
        TRANSLATE(CUDA_R_16F, rocblas_datatype_f16_r);
        TRANSLATE(CUDA_R_16BF, rocblas_datatype_bf16_r);
        TRANSLATE(CUDA_R_32F, rocblas_datatype_f32_r);
        TRANSLATE(CUDA_R_64F, rocblas_datatype_f64_r);
        TRANSLATE(CUDA_C_32F, rocblas_datatype_f32_c);
        TRANSLATE(CUDA_C_64F, rocblas_datatype_f64_c);
        TRANSLATE(CUDA_R_8I, rocblas_datatype_i8_r);
        TRANSLATE(CUDA_R_8U, rocblas_datatype_u8_r);
        TRANSLATE(CUDA_R_32I, rocblas_datatype_i32_r);
        default: refuse("no spec has that type");
    }
}

// The modes that give up precision, such as CUBLAS_COMPUTE_32F_FAST_TF32, match no spec.
static rocblas_datatype translate(cublasComputeType_t compute, cudaDataType of_c) {
    switch (compute) {
        TRANSLATE(CUBLAS_COMPUTE_16F, rocblas_datatype_f16_r);
        TRANSLATE(CUBLAS_COMPUTE_32I, rocblas_datatype_i32_r);
        TRANSLATE(CUBLAS_COMPUTE_32F, translate(of_c == CUDA_C_32F ? of_c : CUDA_R_32F));
        TRANSLATE(CUBLAS_COMPUTE_64F, translate(of_c == CUDA_C_64F ? of_c : CUDA_R_64F));
        default: refuse("no spec has that compute type");
    }
}

static rocblas_gemm_algo translate(cublasGemmAlgo_t algorithm) {
    if (algorithm != CUBLAS_GEMM_DEFAULT) refuse("that is not the default algorithm");
    return rocblas_gemm_algo_standard;
}

static std::mutex mutex;
static std::set<cublasHandle_t> with_wide_sums;

// By default cuBLAS may keep partial sums in the output's type, which the oracle does not allow for.
static rocblas_handle translate(cublasHandle_t handle) {
    const std::lock_guard guard(mutex);
    if (handle && !with_wide_sums.count(handle)) refuse("the handle allows narrow reductions");
    return (rocblas_handle)handle;
}

#define FORWARD(name, ...) \
    return unless_refused(__func__, CUBLAS_STATUS_INVALID_VALUE, \
                          [&] { return translate(BACKEND(name)(__VA_ARGS__)); })

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    FORWARD(rocblas_create_handle, (rocblas_handle*)handle);
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH);
    FORWARD(rocblas_destroy_handle, (rocblas_handle)handle);
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    FORWARD(rocblas_set_stream, (rocblas_handle)handle, (hipStream_t)stream);
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
    FORWARD(rocblas_set_pointer_mode, (rocblas_handle)handle, translate(mode));
}

// The engine compares bits and holds results to full precision, so it may ask for nothing else.
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t, cublasAtomicsMode_t mode) {
    return mode == CUBLAS_ATOMICS_NOT_ALLOWED ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    const int kind = mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    const std::lock_guard guard(mutex);
    if (kind == mode) with_wide_sums.erase(handle);
    else with_wide_sums.insert(handle);
    const bool is_precise = kind == CUBLAS_DEFAULT_MATH || kind == CUBLAS_PEDANTIC_MATH;
    return is_precise ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

#include "cublas_routines.inc"
