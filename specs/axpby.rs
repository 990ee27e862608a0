blas_core::routine! {
    /// y = alpha * x + beta * y
    fn axpby<T>(
        n: Size, alpha: Scalar<T>, x: Vector<T, n>,
        beta: Scalar<T>, y: inout Vector<T, n>,
    );
    precisions { saxpby: f32, daxpby: f64, caxpby: c32, zaxpby: c64 }
    checks {
        success         if n <= 0 || batch_count <= 0;
        invalid_pointer if null(alpha, beta);
        success         if host_mode && alpha == 0 && beta == 1;
        invalid_pointer if host_mode && (null(y) || alpha != 0 && null(x));
    }
    unread    { x if alpha == 0; y if beta == 0; }
    netlib    { conventional unread(x, y); }
    flops     { 3 * n }
    reference { new.y = alpha * x + beta * y; }
}
