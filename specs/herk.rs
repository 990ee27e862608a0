blas_core::routine! {
    /// C = alpha * op(A) * op(A)^H + beta * C, for a Hermitian C
    fn herk<T>(
        uplo: Uplo, trans: Trans, n: Size, k: Size,
        alpha: Scalar<Real<T>>, a: Matrix<T, op(trans, n, k)>,
        beta: Scalar<Real<T>>, c: inout Hermitian<T, n, uplo>,
    );
    precisions { cherk: c32, zherk: c64 }
    checks {
        invalid_value   if unknown(uplo, trans) || trans == T;
        invalid_size    if negative(n, k, batch_count) || short(a, c);
        success         if zero(n, batch_count);
        invalid_pointer if k > 0 && null(alpha) || null(beta);
        success         if host_mode && (k == 0 || alpha == 0) && beta == 1;
        invalid_pointer if host_mode && (null(c) || k > 0 && alpha != 0 && null(a));
    }
    unread { a if alpha == 0; c if beta == 0; }
    netlib {
        conventional unread(a);
        conventional unread(c) if alpha == 0 || k == 0;
    }
    flops  { n * n * k }
    reference {
        let a = a.op(trans);
        new.c = alpha * a * a.h() + beta * c;
    }
}
