blas_core::routine! {
    /// The dot product of real x and y
    fn dot<T>(n: Size, x: Vector<T, n>, y: Vector<T, n>, result: out Scalar<T>);
    precisions { sdot: f32, ddot: f64 }
    checks {
        success         if batch_count <= 0;
        invalid_pointer if null(result);
        zeroed          if n <= 0;
        invalid_pointer if null(x, y);
    }
    flops     { 2 * n }
    reference { new.result = x.t() * y; }
}
