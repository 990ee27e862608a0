blas_core::routine! {
    /// The position, from 1, of the first element of x with the smallest |re| + |im|
    fn iamin<T>(n: Size, x: Vector<T, n>, result: out Scalar<Index>);
    precisions { isamin: f32, idamin: f64, icamin: c32, izamin: c64 }
    checks {
        invalid_pointer if null(result);
        zeroed          if n <= 0 || x.inc <= 0 || batch_count <= 0;
        invalid_pointer if null(x);
    }
    caveats   { unspecified nan; }
    netlib    { unspecified if x.inc <= 0; }
    flops     { n }
    reference { new.result = x.abs().first_min(); }
}
