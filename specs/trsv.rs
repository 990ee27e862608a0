blas_core::routine! {
    /// x = op(A)^-1 * x, for a triangular matrix
    fn trsv<T>(
        uplo: Uplo, trans: Trans, diag: Diag, n: Size,
        a: Invertible<T, n, uplo, diag>, x: inout Vector<T, n>,
    );
    precisions { strsv: f32, dtrsv: f64, ctrsv: c32, ztrsv: c64 }
    checks {
        invalid_value   if unknown(uplo, trans, diag);
        invalid_size    if negative(n, batch_count) || zero(x.inc) || short(a) || a.ld < 1;
        success         if zero(n, batch_count);
        invalid_pointer if null(a, x);
    }
    flops     { n * n }
    reference { new.x = a.op(trans).solve(x); }
}
