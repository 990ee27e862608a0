//! The extent of an operand in one problem.

use super::Problem;
use crate::contract::Scope;
use crate::oracle::Shape;
use crate::spec::{Letter, Packing, Structure, Subject};

#[derive(Clone, Copy, Debug, Default)]
pub struct Outline {
    /// The entries that can be nonzero.
    pub logical: Shape,
    /// Those that are in memory: one triangle of a symmetric matrix.
    pub stored: Shape,
    /// The diagonals below and above the main one that band storage has room for.
    pub band: Option<(usize, usize)>,
    pub unit_diagonal: bool,
}

impl Outline {
    pub fn of(subject: Subject, problem: &Problem, param: usize) -> Self {
        let declared = &subject.routine.params[param];
        let [rows, cols] = declared
            .dimensions(subject.routine.params)
            .map(|length| Scope::extent(subject, problem, length));
        let Some(matrix) = declared.matrix() else {
            let shape = Shape::dense(rows, cols);
            return Self { logical: shape, stored: shape, ..Self::default() };
        };
        let band = match matrix.packing {
            Packing::Band { below, above } => Some((problem.extent(below), problem.extent(above))),
            _ => None,
        };
        let (below, above) = band.unwrap_or((rows, cols));
        let lower = matrix.uplo.is_some_and(|uplo| problem.letter(uplo) == Letter::L);
        let half = match matrix.uplo {
            None => (below, above),
            Some(_) if lower => (below, 0),
            Some(_) => (0, above),
        };
        let stored = Shape::band(rows, cols, half.0, half.1);
        let mirrored = matches!(matrix.structure, Structure::Symmetric | Structure::Hermitian);
        Self {
            logical: if mirrored { Shape::band(rows, cols, below, above) } else { stored },
            stored,
            band: band.map(|_| half),
            unit_diagonal: matrix.diag.is_some_and(|diag| problem.letter(diag) == Letter::U),
        }
    }

    pub fn all(subject: Subject, problem: &Problem) -> Vec<Self> {
        let params = subject.routine.params.iter().enumerate();
        params
            .map(|(param, declared)| {
                if declared.is_operand() {
                    Self::of(subject, problem, param)
                } else {
                    Self::default()
                }
            })
            .collect()
    }

    /// The length of a stored column, or of a stored row in row-major order.
    pub fn line(self, row_major: bool) -> usize {
        match self.band {
            Some((below, above)) => below + above + 1,
            None if row_major => self.stored.cols,
            None => self.stored.rows,
        }
    }

    pub fn ld(self, pad: i64, row_major: bool) -> i64 {
        self.line(row_major).max(1) as i64 + pad
    }

    pub fn is_empty(self) -> bool {
        self.stored.rows == 0 || self.stored.cols == 0
    }
}
