// A vector past 2^31 elements through maps, reductions, matvec, update and the tiled product.
// It needs 20 GB of device memory.
#include "common.h"

static const int64_t n = (1LL << 31) + 5;

static void put(float* x, int64_t at, float value) {
    OK(hipMemcpy(x + at, &value, sizeof value, hipMemcpyHostToDevice));
}

static float get(const float* x, int64_t at) {
    float value;
    OK(hipMemcpy(&value, x + at, sizeof value, hipMemcpyDeviceToHost));
    return value;
}

int main(void) {
    rocblas_handle handle;
    float *x, *y, *one;
    OK(rocblas_create_handle(&handle));
    OK(hipMalloc((void**)&x, n * sizeof *x));
    OK(hipMalloc((void**)&y, n * sizeof *y));
    OK(hipMalloc((void**)&one, sizeof *one));
    const float zero = 0, unit = 1, two = 2;

    // An inc of 0 spreads one element.
    put(one, 0, 0);
    OK(rocblas_scopy_64(handle, n, one, 0, x, 1));
    put(one, 0, 1);
    OK(rocblas_scopy_64(handle, n, one, 0, y, 1));
    put(x, 0, 2), put(x, (1LL << 31) - 1, -3), put(x, n - 2, 6);

    float sum;
    int64_t place;
    OK(rocblas_sasum_64(handle, n, x, 1, &sum));
    EXPECT(sum == 11);
    OK(rocblas_snrm2_64(handle, n, x, 1, &sum));
    EXPECT(sum > 6.99999f && sum < 7.00001f);
    OK(rocblas_sdot_64(handle, n, x, 1, y, 1, &sum));
    EXPECT(sum == 5);
    OK(rocblas_isamax_64(handle, n, x, 1, &place));
    EXPECT(place == n - 1);

    // Backwards, the first element of x meets the last of y.
    OK(rocblas_saxpy_64(handle, n, &two, x, -1, y, 1));
    EXPECT(get(y, n - 1) == 5 && get(y, 1) == 13 && get(y, n - 2) == 1);
    OK(rocblas_sscal_64(handle, n, &two, y, 1));
    EXPECT(get(y, n - 1) == 10 && get(y, 1LL << 31) == 2);

    // x as a matrix of one column.
    OK(rocblas_sgemv_64(handle, rocblas_operation_transpose, n, 1, &unit, x, n, y, 1, &zero, one, 1));
    EXPECT(get(one, 0) == 10);
    OK(rocblas_sgemv_64(handle, rocblas_operation_none, n, 1, &unit, x, n, one, 1, &zero, y, 1));
    EXPECT(get(y, n - 2) == 60 && get(y, n - 1) == 0);
    OK(rocblas_sger_64(handle, n, 1, &unit, y, 1, one, 1, x, n));
    EXPECT(get(x, n - 2) == 606);
    // Out of place, since a product that updates one column would go through matvec.
    const rocblas_operation none = rocblas_operation_none;
    const rocblas_datatype f32 = rocblas_datatype_f32_r;
    OK(rocblas_gemm_ex_64(handle, none, none, n, 1, 1, &unit, x, f32, n, one, f32, 1, &zero, x, f32, n,
                          y, f32, n, f32, rocblas_gemm_algo_standard, 0, 0));
    EXPECT(get(y, n - 2) == 6060 && get(y, n - 1) == 0);
    return 0;
}
