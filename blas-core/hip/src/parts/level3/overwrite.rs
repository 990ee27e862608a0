//! Multiplies by a triangle in place, with scratch memory of a bounded size.

use std::ops::Range;

use super::product::Needs;
use super::*;

/// Rows that one tile spans, so that they need no copy.
const ONE_TILE: Int = 32;

/// X = alpha * A * X
pub struct Overwrite<T: Element> {
    pub alpha: Scale<T>,
    pub a: Block<T>,
    pub x: Block<T>,
    pub batch_count: BatchCount,
}

impl<T: Element> Overwrite<T> {
    pub fn launch(&self, handle: &mut Handle) -> Outcome {
        self.rows(handle, 0..self.a.rows())
    }

    /// Multiplies some rows of X by the block on A's diagonal that they span.
    fn rows(&self, handle: &mut Handle, rows: Range<Int>) -> Outcome {
        let (a, x) = (self.a.on_diagonal(rows.clone()), self.x.part_of_rows(rows.clone()));
        let Some([independent, dependent]) = self.a.halves(&rows, ONE_TILE) else {
            let needs = Needs { least_side: a.rows(), reserved_bytes: 0 };
            return Product::new(self.alpha, [a, x], Scale::zero(), x).launch_with(
                needs,
                handle,
                self.batch_count,
            );
        };
        // This many are enough to keep a device busy.
        let most_copied = 2048 * handle.limits().processors.pow(2);
        if (x.rows() * x.columns()).saturating_mul(self.batch_count) <= most_copied {
            return self.through_a_copy(handle, a, x);
        }
        self.rows(handle, dependent.clone())?;
        let a = self.a.part(dependent.clone(), independent.clone());
        let [from, to] = [independent.clone(), dependent].map(|rows| self.x.part_of_rows(rows));
        Product::new(self.alpha, [a, from], Scale::one(), to).launch(handle, self.batch_count)?;
        self.rows(handle, independent)
    }

    fn through_a_copy(&self, handle: &mut Handle, a: Block<T>, x: Block<T>) -> Outcome {
        let area = x.rows() * x.columns();
        let reserved_bytes = (area * self.batch_count) as usize * size_of::<T>();
        let array = Array::strided(handle.workspace(reserved_bytes)?.memory, area);
        let copy = x.packed_in(array);
        let no_terms = [x.part(0..x.rows(), 0..0), x.part_of_rows(0..0)];
        let unchanged = Product::new(Scale::<T>::zero(), no_terms, Scale::one(), x);
        Product { d: copy, ..unchanged }.launch(handle, self.batch_count)?;
        let needs = Needs { least_side: 0, reserved_bytes };
        Product::new(self.alpha, [a, copy], Scale::zero(), x).launch_with(
            needs,
            handle,
            self.batch_count,
        )
    }
}
