blas_core::routine! {
    /// C = H + H^T + beta * C with H = alpha * op(A) * op(B)^T, for a symmetric C
    fn syr2k<T>(
        uplo: Uplo, trans: Trans, n: Size, k: Size,
        alpha: Scalar<T>, a: Matrix<T, op(trans, n, k)>, b: Matrix<T, op(trans, n, k)>,
        beta: Scalar<T>, c: inout Symmetric<T, n, uplo>,
    );
    precisions { ssyr2k: f32, dsyr2k: f64, csyr2k: c32, zsyr2k: c64 }
    checks {
        invalid_value   if unknown(uplo, trans) || complex && trans == C;
        invalid_size    if negative(n, k, batch_count) || short(a, b, c);
        success         if zero(n, batch_count);
        invalid_pointer if k > 0 && null(alpha) || null(beta);
        success         if (k == 0 || alpha == 0) && beta == 1;
        invalid_pointer if null(c) || k > 0 && alpha != 0 && null(a, b);
    }
    unread { a, b if alpha == 0; c if beta == 0; }
    netlib {
        conventional unread(a, b);
        conventional unread(c) if alpha == 0 || k == 0;
    }
    flops  { 2 * n * n * k }
    reference {
        let half = alpha * a.op(trans) * b.op(trans).t();
        new.c = half + half.t() + beta * c;
    }
}
