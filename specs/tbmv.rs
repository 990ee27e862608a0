blas_core::routine! {
    /// x = op(A) * x, for a triangular band matrix
    fn tbmv<T>(
        uplo: Uplo, trans: Trans, diag: Diag, n: Size, k: Size,
        a: Triangular<T, n, uplo, diag, band(k)>, x: inout Vector<T, n>,
    );
    precisions { stbmv: f32, dtbmv: f64, ctbmv: c32, ztbmv: c64 }
    checks {
        invalid_value   if unknown(uplo, trans, diag);
        invalid_size    if negative(n, k, batch_count) || zero(x.inc) || short(a);
        success         if zero(n, batch_count);
        invalid_pointer if null(a, x);
    }
    flops     { n * if k < n { 2 * k + 1 } else { n } }
    reference { new.x = a.op(trans) * x; }
}
