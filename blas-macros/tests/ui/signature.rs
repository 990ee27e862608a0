blas_macros::routine! {
    fn wrong<T>(
        n: Sise, m: out Size, m: Size, batch_count: Size,
        alpha: inout Scalar<T>, beta: Scalar<U>, gamma: mutable Scalar<T>,
        x: Vector<T, len>, y: Vector<T>, z Vector<T, m>,
        a: Matrix<T, op(m, m, m), packed>, b: Symmetric<T, m, uplo, band(m, m)>,
        w: Indexed<T, x>,
    );
    precisions { swrong: f32 }
    checks { invalid_size if short(a, b); }
    flops { n }
    reference { new.alpha = x; new.gamma = x; }
}

fn main() {}
