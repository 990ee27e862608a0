blas_core::routine! {
    /// x = op(A)^-1 * x, for a triangular packed matrix
    fn tpsv<T>(
        uplo: Uplo, trans: Trans, diag: Diag, n: Size,
        a: Invertible<T, n, uplo, diag, packed>, x: inout Vector<T, n>,
    );
    precisions { stpsv: f32, dtpsv: f64, ctpsv: c32, ztpsv: c64 }
    checks {
        invalid_value   if unknown(uplo, trans, diag);
        invalid_size    if negative(n, batch_count) || zero(x.inc);
        success         if zero(n, batch_count);
        invalid_pointer if null(a, x);
    }
    flops     { n * n }
    reference { new.x = a.op(trans).solve(x); }
}
