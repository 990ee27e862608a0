blas_core::routine! {
    /// y = x
    fn copy<T>(n: Size, x: Vector<T, n>, y: out Vector<T, n>);
    precisions { scopy: f32, dcopy: f64, ccopy: c32, zcopy: c64 }
    checks {
        success         if n <= 0 || batch_count <= 0;
        invalid_pointer if null(x, y);
    }
    flops     { 0 }
    reference { new.y = x; }
}
