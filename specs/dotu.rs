blas_core::routine! {
    /// The dot product of complex x and y, neither conjugated
    fn dotu<T>(n: Size, x: Vector<T, n>, y: Vector<T, n>, result: out Scalar<T>);
    precisions { cdotu: c32, zdotu: c64 }
    checks {
        success         if batch_count <= 0;
        invalid_pointer if null(result);
        zeroed          if n <= 0;
        invalid_pointer if null(x, y);
    }
    flops     { 2 * n }
    reference { new.result = x.t() * y; }
}
