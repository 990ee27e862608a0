blas_core::routine! {
    /// y = alpha * A * x + beta * y, for a symmetric band matrix
    fn sbmv<T>(
        uplo: Uplo, n: Size, k: Size, alpha: Scalar<T>, a: Symmetric<T, n, uplo, band(k)>,
        x: Vector<T, n>, beta: Scalar<T>, y: inout Vector<T, n>,
    );
    precisions { ssbmv: f32, dsbmv: f64 }
    checks {
        invalid_value   if unknown(uplo);
        invalid_size    if negative(n, k, batch_count) || zero(x.inc, y.inc) || short(a);
        success         if zero(n, batch_count);
        invalid_pointer if null(alpha, beta);
        success         if host_mode && alpha == 0 && beta == 1;
        invalid_pointer if host_mode && (null(y) || alpha != 0 && null(a, x));
    }
    unread    { a, x if alpha == 0; y if beta == 0; }
    netlib    { conventional unread(a, x); conventional unread(y) if alpha == 0; }
    flops     { 2 * n * if k < n { 2 * k + 1 } else { n } }
    reference { new.y = alpha * (a * x) + beta * y; }
}
