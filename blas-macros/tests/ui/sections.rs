blas_macros::routine! {
    fn wrong<T>(n: Size, x: Vector<T, n>);
    check { success if n <= 0; }
    flops { n }
    flops { 2 * n }
}

fn main() {}
