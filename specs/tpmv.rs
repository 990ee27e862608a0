blas_core::routine! {
    /// x = op(A) * x, for a triangular packed matrix
    fn tpmv<T>(
        uplo: Uplo, trans: Trans, diag: Diag, n: Size,
        a: Triangular<T, n, uplo, diag, packed>, x: inout Vector<T, n>,
    );
    precisions { stpmv: f32, dtpmv: f64, ctpmv: c32, ztpmv: c64 }
    checks {
        invalid_value   if unknown(uplo, trans, diag);
        invalid_size    if negative(n, batch_count) || zero(x.inc);
        success         if zero(n, batch_count);
        invalid_pointer if null(a, x);
    }
    flops     { n * n }
    reference { new.x = a.op(trans) * x; }
}
