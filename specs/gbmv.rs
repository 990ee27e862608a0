blas_core::routine! {
    /// y = alpha * op(A) * x + beta * y, for a band matrix
    fn gbmv<T>(
        trans: Trans, m: Size, n: Size, kl: Size, ku: Size,
        alpha: Scalar<T>, a: Matrix<T, (m, n), band(kl, ku)>,
        x: Vector<T, if trans == N { n } else { m }>,
        beta: Scalar<T>, y: inout Vector<T, if trans == N { m } else { n }>,
    );
    precisions { sgbmv: f32, dgbmv: f64, cgbmv: c32, zgbmv: c64 }
    checks {
        invalid_value   if unknown(trans);
        invalid_size    if negative(m, n, kl, ku, batch_count) || zero(x.inc, y.inc) || short(a);
        success         if zero(m, n, batch_count);
        invalid_pointer if null(alpha, beta);
        success         if host_mode && alpha == 0 && beta == 1;
        invalid_pointer if host_mode && (null(y) || alpha != 0 && null(a, x));
    }
    unread    { a, x if alpha == 0; y if beta == 0; }
    netlib    { conventional unread(a, x); }
    flops     { 2 * n * if kl + ku < m { kl + ku + 1 } else { m } }
    reference { new.y = alpha * (a.op(trans) * x) + beta * y; }
}
