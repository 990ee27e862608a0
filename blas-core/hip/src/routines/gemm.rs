use crate::parts::level3::*;

exports!(gemm: hgemm<f16>, sgemm<f32>, dgemm<f64>, cgemm<c32>, zgemm<c64>);
exports!(gemmt: sgemmt<f32>, dgemmt<f64>, cgemmt<c32>, zgemmt<c64>);

/// C = alpha * op(A) * op(B) + beta * C
pub fn gemm<T: Widens>(
    handle: &mut Handle,
    trans_a: Choice<Operation>,
    trans_b: Choice<Operation>,
    m: Int,
    n: Int,
    k: Int,
    alpha: Scalar<T>,
    a: Matrix<T>,
    b: Matrix<T>,
    beta: Scalar<T>,
    c: MatrixMut<T>,
    batch_count: BatchCount,
) -> Outcome {
    let factors = [Block::after(trans_a.get()?, a, m, k), Block::after(trans_b.get()?, b, k, n)];
    update(handle, Refuses::InBothModes, alpha, factors, beta, Block::general(c, m, n), batch_count)
}

/// One triangle of C = alpha * op(A) * op(B) + beta * C
pub fn gemmt<T: Widens>(
    handle: &mut Handle,
    uplo: Choice<Fill>,
    trans_a: Choice<Operation>,
    trans_b: Choice<Operation>,
    n: Int,
    k: Int,
    alpha: Scalar<T>,
    a: Matrix<T>,
    b: Matrix<T>,
    beta: Scalar<T>,
    c: MatrixMut<T>,
    batch_count: BatchCount,
) -> Outcome {
    let c = Block::triangular(c, uplo.get()?, Diagonal::NonUnit, n);
    let factors = [Block::after(trans_a.get()?, a, n, k), Block::after(trans_b.get()?, b, k, n)];
    update(handle, Refuses::InHostMode, alpha, factors, beta, c, batch_count)
}

/// Checks and computes C = alpha * A * B + beta * C.
pub(super) fn update<T: Widens>(
    handle: &mut Handle,
    refuses: Refuses,
    alpha: Scalar<T>,
    [a, b]: [Block<T>; 2],
    beta: Scalar<T>,
    c: Block<T>,
    batch_count: BatchCount,
) -> Outcome {
    if !has_elements(&[a, b, c], batch_count)? || !refuses.update(handle, alpha, [a, b], beta, c)? {
        return Ok(());
    }
    if let Some(product) = Thin::of::<T>([a, b], c) {
        return product.launch(handle, alpha, beta, batch_count);
    }
    let [alpha, beta] = [alpha, beta].map(|scalar| T::scale(scalar.value(handle)));
    Product::new(alpha, [a, b], beta, c).launch(handle, batch_count)
}
