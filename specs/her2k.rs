blas_core::routine! {
    /// C = H + H^H + beta * C with H = alpha * op(A) * op(B)^H, for a Hermitian C
    fn her2k<T>(
        uplo: Uplo, trans: Trans, n: Size, k: Size,
        alpha: Scalar<T>, a: Matrix<T, op(trans, n, k)>, b: Matrix<T, op(trans, n, k)>,
        beta: Scalar<Real<T>>, c: inout Hermitian<T, n, uplo>,
    );
    precisions { cher2k: c32, zher2k: c64 }
    checks {
        invalid_value   if unknown(uplo, trans) || trans == T;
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
        let half = alpha * a.op(trans) * b.op(trans).h();
        new.c = half + half.h() + beta * c;
    }
}
