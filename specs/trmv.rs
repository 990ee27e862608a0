blas_core::routine! {
    /// x = op(A) * x, for a triangular matrix
    fn trmv<T>(
        uplo: Uplo, trans: Trans, diag: Diag, n: Size,
        a: Triangular<T, n, uplo, diag>, x: inout Vector<T, n>,
    );
    precisions { strmv: f32, dtrmv: f64, ctrmv: c32, ztrmv: c64 }
    checks {
        invalid_value   if unknown(uplo, trans, diag);
        invalid_size    if negative(n, batch_count) || zero(x.inc) || short(a) || a.ld < 1;
        success         if zero(n, batch_count);
        invalid_pointer if null(a, x);
    }
    flops     { n * n }
    reference { new.x = a.op(trans) * x; }
}
