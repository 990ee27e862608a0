//! A product with one row or one column, which would leave a tile almost empty, as one of Level 2.

use super::scale::Widens;
use super::view::Block;
use crate::grid::GROUP;
use crate::parts::matvec;
use crate::parts::prelude::*;
use crate::parts::stored::Stored;

/// y = alpha * op(A) * x + beta * y
pub struct Thin<T> {
    operation: Operation,
    a: Stored<T>,
    x: Vector<T>,
    y: Vector<T>,
}

impl<T: Widens> Thin<T> {
    /// The blocks must be whole matrices. Small products are left to their own kernel.
    pub fn of([a, b]: [Block<T>; 2], c: Block<T>) -> Option<Self> {
        let is_general = [a, b, c].iter().all(|block| block.half().is_none());
        let is_long = a.columns() > 0 && a.columns().max(c.rows()).max(c.columns()) > GROUP;
        if !is_general || !is_long || size_of::<T>() < size_of::<T::Wide>() {
            return None;
        }
        Self::of_column(a, b, c)
            .or_else(|| Self::of_column(b.transposed(), a.transposed(), c.transposed()))
    }

    fn of_column(a: Block<T>, b: Block<T>, c: Block<T>) -> Option<Self> {
        let operation = match (a.view.is_turned, a.view.is_conjugated) {
            (false, false) => Operation::None,
            (true, false) => Operation::Transpose,
            (true, true) => Operation::ConjugateTranspose,
            (false, true) => return None,
        };
        let [x, y] = [b, c].map(|Block { view, .. }| {
            Vector::new(view.matrix.array, if view.is_turned { view.matrix.ld } else { 1 })
        });
        let a = Stored { array: a.view.matrix.array, storage: a.storage };
        (c.columns() == 1 && !b.view.is_conjugated).then_some(Self { operation, a, x, y })
    }

    pub fn launch(
        self,
        handle: &mut Handle,
        alpha: Scalar<T>,
        beta: Scalar<T>,
        batch_count: BatchCount,
    ) -> Outcome {
        let Self { operation, a, x, y } = self;
        matvec::multiply_add(handle, operation, alpha, a, x, beta, y, batch_count)
    }
}
