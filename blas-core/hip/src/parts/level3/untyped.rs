//! What gemm_ex and geam_ex share: a product whose types are arguments.

use super::*;

pub struct Untyped {
    alpha: Scalar<Void>,
    beta: Scalar<Void>,
    /// A, B, C and D.
    pub blocks: [Block<Void>; 4],
}

impl Untyped {
    pub fn new(
        alpha: Scalar<Void>,
        [a, b]: [Block<Void>; 2],
        beta: Scalar<Void>,
        c: Matrix<Void>,
        d: Matrix<Void>,
    ) -> Self {
        let [c, d] = [c, d].map(|matrix| Block::general(matrix, a.rows(), b.columns()));
        Self { alpha, beta, blocks: [a, b, c, d] }
    }

    /// Checks the pointers that every call needs.
    pub fn check_needed_pointers(&self) -> Outcome {
        let [a, .., d] = self.blocks;
        InvalidPointer
            .when(a.columns() > 0 && self.alpha.is_null() || self.beta.is_null() || d.is_null())
    }

    /// Checks the pointers that a zero scalar, of type `S`, makes needless.
    pub fn check_scaled_pointers<S: Element>(&self, handle: &Handle, refuses: Refuses) -> Outcome {
        let [a, b, c, _] = self.blocks;
        refuses.null_under(handle, self.beta.cast::<S>(), c.is_null())?;
        refuses.null_under(
            handle,
            self.alpha.cast::<S>(),
            a.columns() > 0 && (a.is_null() || b.is_null()),
        )
    }

    pub fn launch<In: Element, Out: Element, S: Widens>(
        &self,
        handle: &mut Handle,
        algebra: Algebra,
        batch_count: BatchCount,
    ) -> Outcome {
        let [alpha, beta] = [self.alpha, self.beta].map(Scalar::cast::<S>);
        let [a, b, c, d] = self.blocks;
        let ([a, b], [c, d]) = ([a, b].map(Block::cast::<In>), [c, d].map(Block::cast::<Out>));
        let is_update = algebra == Algebra::Linear && c.view.matrix.is_same(&d.view.matrix);
        if is_update && let Some(product) = Thin::of::<S>([a, b], d) {
            return product.launch(handle, alpha, beta, batch_count);
        }
        let [alpha, beta] = [alpha, beta].map(|scalar| S::scale(scalar.value(handle)));
        Product { algebra, alpha, a, b, beta, c, d }.launch(handle, batch_count)
    }
}
