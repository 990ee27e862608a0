blas_macros::routine! {
    fn wrong<T>(n: Size, a: inout Value<T>, h: out Givens<T>, x: out Vector<T, n>);
    precisions { swrong: f32 }
    checks { success if n <= 0; }
    flops { 1 }
    domain { new.a > 0; }
    boundaries { n = a; }
    property {
        new.a < a;
        new.h.at(2, 0) == new.n;
    }
}

fn main() {}
