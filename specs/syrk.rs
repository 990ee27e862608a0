blas_core::routine! {
    /// C = alpha * op(A) * op(A)^T + beta * C, for a symmetric C
    fn syrk<T>(
        uplo: Uplo, trans: Trans, n: Size, k: Size,
        alpha: Scalar<T>, a: Matrix<T, op(trans, n, k)>,
        beta: Scalar<T>, c: inout Symmetric<T, n, uplo>,
    );
    precisions { ssyrk: f32, dsyrk: f64, csyrk: c32, zsyrk: c64 }
    checks {
        invalid_value   if unknown(uplo, trans) || complex && trans == C;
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
        new.c = alpha * a * a.t() + beta * c;
    }
}
