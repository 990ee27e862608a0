//! The triangular solve.
//!
//! Substitution in any order leaves a residual of at most `gamma * (|b| + |A||x|)`. Solving for
//! that with the comparison matrix of `A` turns it into a bound on each element of `x`.

use super::matrix::{Entries, Matrix};
use super::number::{Class, Number};

/// A term may be rounded in the block that is inverted, and again where the inverse is applied.
const ROUNDINGS_PER_ROW: u32 = 2;
/// The right side's scalar, the term's product, and a complex reciprocal with its product.
const ROUNDINGS_BESIDES: u32 = 16;

pub fn solve(a: &Matrix, b: &Matrix) -> Matrix {
    let (order, shape) = (a.shape.rows, b.shape);
    assert!(a.shape.below == 0 || a.shape.above == 0, "only a triangular matrix can be solved for");
    assert!(
        order == a.shape.cols && order == shape.rows,
        "cannot solve {} for {}",
        a.size(),
        b.size()
    );
    let roundings = ROUNDINGS_PER_ROW * a.shape.height() as u32 + ROUNDINGS_BESIDES;
    let reciprocals: Vec<_> = (0..order).map(|row| Number::from(1.0) / a.at(row, row)).collect();
    let off_diagonal = |col| {
        let entries = a.shape.rows_in(col).zip(a.shape.indices_in(col));
        entries
            .filter(move |&(row, index)| row != col && !a.is_zero(index))
            .map(move |(row, index)| (col, row, index))
    };
    // In the order of substitution. Most of a large triangle is zero.
    let columns = (0..order).map(|step| if a.shape.above == 0 { step } else { order - 1 - step });
    let terms: Vec<_> = columns.clone().flat_map(off_diagonal).collect();
    let mut solution = Vec::with_capacity(order * shape.cols);
    for col in 0..shape.cols {
        solution.extend((0..order).map(|row| b.at(row, col)));
        let x = &mut solution[col * order..];
        let mut terms = terms.iter().peekable();
        for col in columns.clone() {
            let solved = x[col] * reciprocals[col];
            // Its magnitude stands for the error so far; its own size adds this row's part of |A||x|.
            if !solved.is_zero() {
                x[col] =
                    solved.blurred(solved.history.magnitude + solved.value().l1_norm(), roundings);
            }
            let factor = -x[col];
            while let Some(&(_, row, index)) = terms.next_if(|term| term.0 == col) {
                x[row] = x[row] + a.kept(index) * factor;
            }
        }
        if x.iter().any(|number| number.class != Class::Finite) {
            // Blocked algorithms spread NaN and infinity further than substitution does.
            let others = x.iter_mut().filter(|number| number.class != Class::Nan);
            others.for_each(|number| number.class = Class::Unknown);
        }
    }
    Matrix {
        shape: super::Shape::dense(order, shape.cols),
        entries: Entries::Bounded(solution, b.format()),
    }
}
