//! Describes a matrix's storage to `kernels/parts/storage.h`.

use crate::abi::enums::{Diagonal, Fill, Operation};
use crate::kernel::Argument;
use crate::operands::Int;

/// What lies opposite a stored triangle.
#[derive(Clone, Copy, PartialEq)]
#[repr(i32)]
pub enum Mirror {
    None,
    Symmetric,
    Hermitian,
}

impl Mirror {
    /// The operation that leaves a matrix of this kind as it is.
    pub fn turn(self) -> Operation {
        if self == Self::Hermitian { Operation::ConjugateTranspose } else { Operation::Transpose }
    }
}

/// Element (i, j) is at `shift + j * step + growth * j * (j + 1) / 2 + i`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Storage {
    pub rows: Int,
    pub columns: Int,
    /// Stored diagonals on each side of the main one. One side is -1 if that is a unit diagonal.
    pub below: Int,
    pub above: Int,
    shift: Int,
    step: Int,
    growth: i32,
    pub mirror: Mirror,
    pub has_unit_diagonal: bool,
}

impl Argument for Storage {}

impl Storage {
    pub fn full(rows: Int, columns: Int, ld: Int) -> Self {
        Self {
            rows,
            columns,
            below: rows,
            above: columns,
            shift: 0,
            step: ld,
            growth: 0,
            mirror: Mirror::None,
            has_unit_diagonal: false,
        }
    }

    pub fn band(rows: Int, columns: Int, below: Int, above: Int, ld: Int) -> Self {
        let full = Self::full(rows, columns, ld - 1);
        Self { below: below.min(rows), above: above.min(columns), shift: above, ..full }
    }

    pub fn triangle(fill: Fill, n: Int, ld: Int) -> Self {
        match fill {
            Fill::Upper => Self { below: 0, ..Self::full(n, n, ld) },
            _ => Self { above: 0, ..Self::full(n, n, ld) },
        }
    }

    pub fn band_triangle(fill: Fill, n: Int, k: Int, ld: Int) -> Self {
        match fill {
            Fill::Upper => Self::band(n, n, 0, k, ld),
            _ => Self::band(n, n, k, 0, ld),
        }
    }

    pub fn packed(fill: Fill, n: Int) -> Self {
        match fill {
            Fill::Upper => Self { growth: 1, ..Self::triangle(fill, n, 0) },
            _ => Self { growth: -1, ..Self::triangle(fill, n, n) },
        }
    }

    /// Whether every element is stored, at `j * step + i`.
    pub fn is_full(&self) -> bool {
        self.below >= self.rows && self.above >= self.columns && self.shift == 0
    }

    /// Whether it is square, and all of one side of the diagonal is stored and none of the other.
    pub fn is_triangle(&self) -> bool {
        let (least, most) = (self.below.min(self.above), self.below.max(self.above));
        self.rows == self.columns && least <= 0 && most >= self.rows
    }

    /// Whether all columns start a multiple of `elements` apart.
    pub fn has_columns_alike(&self, elements: Int) -> bool {
        self.growth == 0 && self.step % elements == 0
    }

    /// The most elements that a row or column of this length stores, and at least 1.
    pub fn width(&self, length: Int) -> Int {
        self.below.saturating_add(self.above).saturating_add(1).clamp(1, length)
    }

    /// A triangle as half of a symmetric or Hermitian matrix.
    pub fn mirrored(self, mirror: Mirror) -> Self {
        Self { mirror, ..self }
    }

    /// A triangle as a triangular matrix.
    pub fn with_diagonal(self, diagonal: Diagonal) -> Self {
        match diagonal {
            Diagonal::NonUnit => self,
            _ if self.below == 0 => Self { below: -1, has_unit_diagonal: true, ..self },
            _ => Self { above: -1, has_unit_diagonal: true, ..self },
        }
    }
}
