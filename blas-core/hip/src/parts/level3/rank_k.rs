//! What the rank-k updates of a symmetric or Hermitian matrix share.

use super::*;
use crate::abi::status::Failure;

/// C = alpha * A * B' + beta * C, where B' is B transposed, and conjugated if C is Hermitian.
pub struct RankUpdate<T> {
    a: Block<T>,
    b: Block<T>,
    c: Block<T>,
    batch_count: BatchCount,
}

impl<T: Element> RankUpdate<T> {
    pub fn new(
        mirror: Mirror,
        uplo: Choice<Fill>,
        trans: Choice<Operation>,
        [n, k]: [Int; 2],
        [a, b, c]: [Matrix<T>; 3],
        batch_count: BatchCount,
    ) -> Result<Self, Failure> {
        let (c, trans) = (Block::mirrored(c, uplo.get()?, mirror, n), trans.get()?);
        InvalidValue.when(T::IS_COMPLEX && trans != Operation::None && trans != mirror.turn())?;
        let [a, b] = [a, b].map(|matrix| Block::after(trans, matrix, n, k));
        Ok(Self { a, b, c, batch_count })
    }

    /// Checks the sizes and pointers.
    pub fn changes_c<A: Element, B: Element>(
        &self,
        handle: &Handle,
        refuses: Refuses,
        alpha: Scalar<A>,
        beta: Scalar<B>,
    ) -> Result<bool, Failure> {
        let Self { a, b, c, batch_count } = *self;
        Ok(has_elements(&[a, b, c], batch_count)?
            && refuses.update(handle, alpha, [a, b], beta, c)?)
    }

    pub fn once(&self, handle: &mut Handle, alpha: Scale<T>, beta: Scale<T>) -> Outcome {
        let factors = [self.a, self.b.op(self.c.storage.mirror.turn())];
        Product::new(alpha, factors, beta, self.c).launch(handle, self.batch_count)
    }

    /// Also adds (alpha * A * B')'.
    pub fn twice(&self, handle: &mut Handle, alpha: Scale<T>, beta: Scale<T>) -> Outcome {
        self.once(handle, alpha, beta)?;
        let is_hermitian = self.c.storage.mirror == Mirror::Hermitian;
        let alpha = if is_hermitian { alpha.conjugated() } else { alpha };
        Self { a: self.b, b: self.a, ..*self }.once(handle, alpha, Scale::one())
    }
}
