//! Which entries of a matrix can be nonzero, and where the oracle keeps them.

use std::ops::Range;

/// A band matrix; a dense one is the widest band. Each column is kept as a window of
/// [`Self::height`] entries that covers its part of the band, with zeros in the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    pub rows: usize,
    pub cols: usize,
    pub below: usize,
    pub above: usize,
}

impl Shape {
    pub fn dense(rows: usize, cols: usize) -> Self {
        Self::band(rows, cols, rows, cols)
    }

    pub fn band(rows: usize, cols: usize, below: usize, above: usize) -> Self {
        Self {
            rows,
            cols,
            below: below.min(rows.saturating_sub(1)),
            above: above.min(cols.saturating_sub(1)),
        }
    }

    pub fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows, below: self.above, above: self.below }
    }

    /// The narrowest band that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { below: self.below.max(other.below), above: self.above.max(other.above), ..self }
    }

    pub fn is_scalar(self) -> bool {
        self.rows == 1 && self.cols == 1
    }

    #[inline]
    pub fn height(self) -> usize {
        self.rows.min(self.below + self.above + 1)
    }

    /// The number of entries kept.
    pub fn kept(self) -> usize {
        self.height() * self.cols
    }

    /// The rows of column `col` that lie in the band.
    #[inline]
    pub fn rows_in(self, col: usize) -> Range<usize> {
        col.saturating_sub(self.above).min(self.rows)..self.rows.min(col + self.below + 1)
    }

    /// Where an entry of the band is kept.
    #[inline]
    pub fn index(self, row: usize, col: usize) -> usize {
        let height = self.height();
        col * height + row - col.saturating_sub(self.above).min(self.rows - height)
    }

    /// Where the band's part of column `col` is kept.
    #[inline]
    pub fn indices_in(self, col: usize) -> Range<usize> {
        let rows = self.rows_in(col);
        let start = self.index(rows.start, col);
        start..start + rows.len()
    }

    /// Every position in the band, column by column.
    pub fn positions(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.cols).flat_map(move |col| self.rows_in(col).map(move |row| (row, col)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn every_position_has_its_own_place() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let shape =
                Shape::band(rng.usize(0..9), rng.usize(0..9), rng.usize(0..10), rng.usize(0..10));
            let places: HashSet<_> =
                shape.positions().map(|(row, col)| shape.index(row, col)).collect();
            assert_eq!(places.len(), shape.positions().count(), "{shape:?}");
            assert_eq!(places.len(), shape.transposed().positions().count(), "{shape:?}");
            assert!(places.iter().all(|&place| place < shape.kept()), "{shape:?}");
        }
    }
}
