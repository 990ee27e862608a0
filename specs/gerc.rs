blas_core::routine! {
    /// A = alpha * x * y^H + A
    fn gerc<T>(
        m: Size, n: Size, alpha: Scalar<T>, x: Vector<T, m>, y: Vector<T, n>,
        a: inout Matrix<T, (m, n)>,
    );
    precisions { cgerc: c32, zgerc: c64 }
    checks {
        invalid_size    if negative(m, n, batch_count) || zero(x.inc, y.inc) || short(a) || a.ld < 1;
        success         if zero(m, n, batch_count);
        invalid_pointer if null(alpha);
        success         if host_mode && alpha == 0;
        invalid_pointer if host_mode && null(x, y, a);
    }
    unread    { x, y if alpha == 0; }
    netlib    { conventional unread(x, y); }
    flops     { 2 * m * n }
    reference { new.a = alpha * x * y.h() + a; }
}
