blas_macros::routine! {
    fn wrong<T>(
        n: Size, alpha: Scalar<T>, i: Indices<n>,
        x: Vector<T, n>, y: out Vector<T, n>, z: out Vector<T, n>, w: inout Vector<T, n>,
    );
    precisions { swrong: f32 }
    checks { success if n <= 0; }
    flops { n }
    reference {
        let scaled = alpah * x + y + i;
        new.x = scaled;
        new.y = scaled;
        w = new.y;
    }
}

fn main() {}
