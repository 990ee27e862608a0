blas_core::routine! {
    /// y = alpha * x + y
    fn axpy<T>(n: Size, alpha: Scalar<T>, x: Vector<T, n>, y: inout Vector<T, n>);
    precisions { saxpy: f32, daxpy: f64, caxpy: c32, zaxpy: c64 }
    checks {
        success         if n <= 0 || batch_count <= 0;
        invalid_pointer if null(alpha);
        success         if host_mode && alpha == 0;
        invalid_pointer if null(x, y);
    }
    unread    { x if alpha == 0; }
    netlib    { conventional unread(x); }
    flops     { 2 * n }
    reference { new.y = alpha * x + y; }
}
