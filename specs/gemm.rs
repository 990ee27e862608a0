blas_core::routine! {
    /// C = alpha * op(A) * op(B) + beta * C
    fn gemm<T>(
        trans_a: Trans, trans_b: Trans, m: Size, n: Size, k: Size,
        alpha: Scalar<T>, a: Matrix<T, op(trans_a, m, k)>, b: Matrix<T, op(trans_b, k, n)>,
        beta: Scalar<T>, c: inout Matrix<T, (m, n)>,
    );
    precisions { sgemm: f32, dgemm: f64, cgemm: c32, zgemm: c64 }
    checks {
        invalid_value   if unknown(trans_a, trans_b);
        invalid_size    if negative(m, n, k, batch_count) || short(a, b, c);
        success         if zero(m, n, batch_count);
        invalid_pointer if null(beta);
        success         if beta == 1 && k == 0;
        invalid_pointer if k > 0 && null(alpha);
        success         if beta == 1 && alpha == 0;
        invalid_pointer if null(c) || k > 0 && alpha != 0 && null(a, b);
    }
    unread    { a, b if alpha == 0; c if beta == 0; }
    netlib    { batched; }
    flops     { 2 * m * n * k }
    reference { new.c = alpha * (a.op(trans_a) * b.op(trans_b)) + beta * c; }
}
