blas_core::routine! {
    /// x = alpha * x
    fn scal<T, A>(n: Size, alpha: Scalar<A>, x: inout Vector<T, n>);
    precisions {
        sscal: (f32, f32), cscal: (c32, c32), csscal: (c32, f32),
        dscal: (f64, f64), zscal: (c64, c64), zdscal: (c64, f64),
    }
    checks {
        success         if n <= 0 || x.inc <= 0 || batch_count <= 0;
        invalid_pointer if null(x, alpha);
        success         if host_mode && alpha == 1;
    }
    netlib    { unspecified if x.inc <= 0; }
    flops     { n }
    reference { new.x = alpha * x; }
}
