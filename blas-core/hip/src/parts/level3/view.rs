//! Matrices as Level 3 sees them: transposed, conjugated or cut into blocks, with nothing moved.

use std::ops::Range;

use crate::kernel::Argument;
use crate::parts::prelude::*;
use crate::parts::storage::{Mirror, Storage};

/// `View` in `kernels/parts/view.h`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct View<T> {
    pub matrix: Matrix<T>,
    /// In elements.
    pub start: Int,
    pub is_turned: bool,
    pub is_conjugated: bool,
}

impl<T> Argument for View<T> {}

/// A matrix in full storage. Its methods count rows and columns after any transposition.
#[derive(Clone, Copy)]
pub struct Block<T> {
    pub view: View<T>,
    pub storage: Storage,
}

impl<T: Copy> Block<T> {
    pub fn stored(matrix: Matrix<T>, storage: Storage) -> Self {
        Self { view: View { matrix, start: 0, is_turned: false, is_conjugated: false }, storage }
    }

    pub fn general(matrix: Matrix<T>, rows: Int, columns: Int) -> Self {
        Self::stored(matrix, Storage::full(rows, columns, matrix.ld))
    }

    /// op(matrix), which has `rows` and `columns`.
    pub fn after(operation: Operation, matrix: Matrix<T>, rows: Int, columns: Int) -> Self {
        match operation {
            Operation::None => Self::general(matrix, rows, columns),
            _ => Self::general(matrix, columns, rows).op(operation),
        }
    }

    pub fn triangular(matrix: Matrix<T>, fill: Fill, diagonal: Diagonal, n: Int) -> Self {
        Self::stored(matrix, Storage::triangle(fill, n, matrix.ld).with_diagonal(diagonal))
    }

    pub fn mirrored(matrix: Matrix<T>, fill: Fill, mirror: Mirror, n: Int) -> Self {
        Self::stored(matrix, Storage::triangle(fill, n, matrix.ld).mirrored(mirror))
    }

    pub fn cast<U>(self) -> Block<U> {
        let View { matrix, start, is_turned, is_conjugated } = self.view;
        let view = View { matrix: matrix.cast(), start, is_turned, is_conjugated };
        Block { view, storage: self.storage }
    }

    pub fn op(mut self, operation: Operation) -> Self {
        self.view.is_turned ^= operation != Operation::None;
        self.view.is_conjugated ^= operation == Operation::ConjugateTranspose;
        self
    }

    pub fn transposed(self) -> Self {
        self.op(Operation::Transpose)
    }

    /// Transposing every matrix turns a product or solve on the right into one on the left.
    pub fn seen_from(self, side: Side) -> Self {
        if side == Side::Left { self } else { self.transposed() }
    }

    pub fn rows(&self) -> Int {
        if self.view.is_turned { self.storage.columns } else { self.storage.rows }
    }

    pub fn columns(&self) -> Int {
        self.transposed().rows()
    }

    pub fn is_null(&self) -> bool {
        self.view.matrix.is_null()
    }

    /// Whether a size is negative or the leading dimension is too short.
    pub fn is_misshapen(&self) -> bool {
        let Storage { rows, columns, .. } = self.storage;
        rows < 0 || columns < 0 || self.view.matrix.ld < rows
    }

    pub fn is_empty(&self) -> bool {
        self.rows() == 0 || self.columns() == 0
    }

    /// The half that is stored, if only one is.
    pub fn half(&self) -> Option<Fill> {
        let is_lower = self.storage.above <= 0;
        let half = if is_lower != self.view.is_turned { Fill::Lower } else { Fill::Upper };
        (is_lower || self.storage.below <= 0).then_some(half)
    }

    /// The half that is not zero, if the other one is.
    pub fn nonzero_half(&self) -> Option<Fill> {
        self.half().filter(|_| self.storage.mirror == Mirror::None)
    }

    /// A general block, all of which must be stored.
    pub fn part(&self, rows: Range<Int>, columns: Range<Int>) -> Self {
        let (i, j) = if self.view.is_turned { (columns, rows) } else { (rows, columns) };
        let ld = self.view.matrix.ld;
        Self {
            view: View { start: self.view.start + i.start + j.start * ld, ..self.view },
            storage: Storage::full(i.end - i.start, j.end - j.start, ld),
        }
    }

    /// A block on the diagonal of a triangle, which is a triangle too.
    pub fn on_diagonal(&self, rows: Range<Int>) -> Self {
        let Self { view, storage: Storage { rows: order, .. } } = self.part(rows.clone(), rows);
        let mut storage = self.storage;
        (storage.rows, storage.columns) = (order, order);
        Self { view, storage }
    }

    /// Cuts more than `grain` rows of a triangle in two, at a multiple of it. The rows of the first
    /// half are zero in the columns of the second.
    pub fn halves(&self, rows: &Range<Int>, grain: Int) -> Option<[Range<Int>; 2]> {
        let middle = rows.start + grid::pieces(rows.end - rows.start, 2 * grain) * grain;
        let (top, bottom) = (rows.start..middle, middle..rows.end);
        let halves = if self.half() == Some(Fill::Upper) { [bottom, top] } else { [top, bottom] };
        (middle < rows.end).then_some(halves)
    }

    /// A general block of the same shape, with no gaps.
    pub fn packed_in(&self, array: Array<T>) -> Self {
        let Storage { rows, columns, .. } = self.storage;
        let view = View { matrix: Matrix::new(array, rows), start: 0, ..self.view };
        Self { view, storage: Storage::full(rows, columns, rows) }
    }

    pub fn part_of_rows(&self, rows: Range<Int>) -> Self {
        self.part(rows, 0..self.columns())
    }
}
