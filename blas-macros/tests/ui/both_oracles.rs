blas_macros::routine! {
    fn wrong<T>(a: inout Value<T>);
    precisions {}
    checks { success if batch_count <= 0; }
    flops { 1 }
    reference { new.a = a; }
    property { new.a == a; }
}

fn main() {}
