blas_core::routine! {
    /// The sum of |re| + |im| over x
    fn asum<T>(n: Size, x: Vector<T, n>, result: out Scalar<Real<T>>);
    precisions { sasum: f32, dasum: f64, scasum: c32, dzasum: c64 }
    checks {
        invalid_pointer if null(result);
        zeroed          if n <= 0 || x.inc <= 0 || batch_count <= 0;
        invalid_pointer if null(x);
    }
    netlib    { unspecified if x.inc <= 0; }
    flops     { n }
    reference { new.result = x.abs().sum(); }
}
