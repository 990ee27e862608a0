blas_core::routine! {
    /// One triangle of C = alpha * op(A) * op(B) + beta * C
    fn gemmt<T>(
        uplo: Uplo, trans_a: Trans, trans_b: Trans, n: Size, k: Size,
        alpha: Scalar<T>, a: Matrix<T, op(trans_a, n, k)>, b: Matrix<T, op(trans_b, k, n)>,
        beta: Scalar<T>, c: inout Triangular<T, n, uplo>,
    );
    precisions { sgemmt: f32, dgemmt: f64, cgemmt: c32, zgemmt: c64 }
    checks {
        invalid_value   if unknown(uplo, trans_a, trans_b);
        invalid_size    if negative(n, k, batch_count) || short(a, b, c);
        success         if zero(n, batch_count);
        invalid_pointer if k > 0 && null(alpha) || null(beta);
        success         if host_mode && (k == 0 || alpha == 0) && beta == 1;
        invalid_pointer if host_mode && (null(c) || k > 0 && alpha != 0 && null(a, b));
    }
    unread    { a, b if alpha == 0; c if beta == 0; }
    netlib    { also gemmtr; conventional unread(a, b); }
    flops     { n * n * k }
    reference { new.c = alpha * (a.op(trans_a) * b.op(trans_b)) + beta * c; }
}
