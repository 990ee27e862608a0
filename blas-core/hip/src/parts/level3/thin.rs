//! A product with one row or one column, which would leave a tile almost empty, as one of Level 2.

use super::scale::Widens;
use super::view::Block;
use crate::grid::GROUP;
use crate::parts::matvec;
use crate::parts::prelude::*;
use crate::parts::stored::Stored;

/// y = alpha * op(A) * x + beta * y
pub struct Thin<In, Out> {
    operation: Operation,
    a: Stored<In>,
    x: Vector<In>,
    y: Vector<Out>,
}

impl<In: Element, Out: Element> Thin<In, Out> {
    /// The blocks must be whole matrices. Small products are left to their own kernel.
    pub fn of<S: Widens>([a, b]: [Block<In>; 2], c: Block<Out>) -> Option<Self> {
        let is_general = [a.half(), b.half(), c.half()] == [None; 3];
        let is_long = a.columns() > 0 && a.columns().max(c.rows()).max(c.columns()) > GROUP;
        let has_kernel = size_of::<S>() == size_of::<S::Wide>()
            && kernel::MATVEC.numbers_after(&[In::NAME, Out::NAME]).next().is_some();
        if !is_general || !is_long || !has_kernel {
            return None;
        }
        Self::of_column(a, b, c)
            .or_else(|| Self::of_column(b.transposed(), a.transposed(), c.transposed()))
    }

    fn of_column(a: Block<In>, b: Block<In>, c: Block<Out>) -> Option<Self> {
        let operation = match (a.view.is_turned, a.view.is_conjugated) {
            (false, false) => Operation::None,
            (true, false) => Operation::Transpose,
            (true, true) => Operation::ConjugateTranspose,
            (false, true) => return None,
        };
        let (x, y) = (column(b), column(c));
        let a = Stored { array: a.view.matrix.array, storage: a.storage };
        (c.columns() == 1 && !b.view.is_conjugated).then_some(Self { operation, a, x, y })
    }

    pub fn launch<S: Element>(
        self,
        handle: &mut Handle,
        alpha: Scalar<S>,
        beta: Scalar<S>,
        batch_count: BatchCount,
    ) -> Outcome {
        let Self { operation, a, x, y } = self;
        matvec::multiply_add(handle, operation, alpha, a, x, beta, y, batch_count)
    }
}

fn column<T>(Block { view, .. }: Block<T>) -> Vector<T> {
    Vector::new(view.matrix.array, if view.is_turned { view.matrix.ld } else { 1 })
}
