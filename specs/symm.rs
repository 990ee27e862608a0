blas_core::routine! {
    /// C = alpha * A * B + beta * C, or with B * A, for a symmetric A
    fn symm<T>(
        side: Side, uplo: Uplo, m: Size, n: Size,
        alpha: Scalar<T>, a: Symmetric<T, if side == L { m } else { n }, uplo>,
        b: Matrix<T, (m, n)>, beta: Scalar<T>, c: inout Matrix<T, (m, n)>,
    );
    precisions { ssymm: f32, dsymm: f64, csymm: c32, zsymm: c64 }
    checks {
        invalid_value   if unknown(side, uplo);
        invalid_size    if negative(m, n, batch_count) || short(a, b, c);
        success         if zero(m, n, batch_count);
        invalid_pointer if null(alpha, beta);
        success         if host_mode && alpha == 0 && beta == 1;
        invalid_pointer if host_mode && (null(c) || alpha != 0 && null(a, b));
    }
    unread    { a, b if alpha == 0; c if beta == 0; }
    netlib    { conventional unread(a, b); }
    flops     { 2 * m * n * if side == L { m } else { n } }
    reference { new.c = alpha * (if side == L { a * b } else { b * a }) + beta * c; }
}
