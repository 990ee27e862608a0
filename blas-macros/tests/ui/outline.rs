blas_macros::routine! {
    fn wrong<T: f32 | f64>(n: Size, x: inout Vector<T, n>);
}

fn main() {}
