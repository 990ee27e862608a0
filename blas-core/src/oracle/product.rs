//! The matrix product.

use super::matrix::{Entries, Matrix, Planes};
use super::number::{History, Number};
use super::shape::Shape;

/// A recursive product halves the inner size down to blocks of about this. At each level it may
/// divide the running sum by the scalar and multiply it back, even if the level adds only zeros.
const LEAST_BLOCK: usize = 16;
/// The reciprocal and two products.
const ROUNDINGS_PER_LEVEL: u32 = 3;

pub fn product(left: &Matrix, right: &Matrix) -> Matrix {
    assert!(
        left.shape.cols == right.shape.rows,
        "a spec cannot multiply {} by {}: `*` is the matrix product, so use `t`, or `with` to go element by element",
        left.size(),
        right.size()
    );
    let shape = Shape::dense(left.shape.rows, right.shape.cols);
    let entries = exact(left, right, shape).unwrap_or_else(|| bounded(left, right, shape));
    Matrix { shape, entries }
}

fn exact(left: &Matrix, right: &Matrix, shape: Shape) -> Option<Entries> {
    let ((a, of_a), (b, of_b)) = (left.plain()?, right.plain()?);
    let term = of_a.times(of_b, a.is_complex() && b.is_complex());
    if !(left.is_finite() && right.is_finite() && term.is_exact()) {
        return None;
    }
    let nonzeros_in =
        |col| right.shape.indices_in(col).filter(|&index| !right.is_zero(index)).count();
    let count = (0..right.shape.cols)
        .map(nonzeros_in)
        .max()
        .unwrap_or(0)
        .min(left.shape.transposed().height());
    let history = History {
        magnitude: term.magnitude * count as f64,
        terms: term.terms.saturating_mul(count as u32),
        ..term
    };
    if !history.is_exact() {
        return None;
    }
    let mut sum = Planes::zeros(shape.kept(), a.is_complex() || b.is_complex());
    let add = |sum: &mut [f64], sign: f64, a: &[f64], b: &[f64]| {
        if !a.is_empty() && !b.is_empty() {
            add_real_product(sum, sign, (a, left.shape), (b, right.shape));
        }
    };
    add(&mut sum.re, 1.0, &a.re, &b.re);
    add(&mut sum.re, -1.0, &a.im, &b.im);
    add(&mut sum.im, 1.0, &a.re, &b.im);
    add(&mut sum.im, 1.0, &a.im, &b.re);
    Some(Entries::Plain(sum, history))
}

fn add_real_product(
    sum: &mut [f64],
    sign: f64,
    (a, left): (&[f64], Shape),
    (b, right): (&[f64], Shape),
) {
    for (col, sum) in sum.chunks_exact_mut(left.rows).enumerate() {
        for (inner, factor) in right.rows_in(col).zip(&b[right.indices_in(col)]) {
            let factor = sign * factor;
            let column = &a[left.indices_in(inner)];
            sum[left.rows_in(inner)]
                .iter_mut()
                .zip(column)
                .for_each(|(sum, value)| *sum += factor * value);
        }
    }
}

fn bounded(left: &Matrix, right: &Matrix, shape: Shape) -> Entries {
    let format = left.format().min(right.format());
    let mut sum = vec![Number::zero(format); shape.kept()];
    let left_is_finite = left.is_finite();
    for (col, sum) in sum.chunks_exact_mut(shape.rows.max(1)).enumerate() {
        let inners = if left_is_finite { right.shape.rows_in(col) } else { 0..right.shape.rows };
        for inner in inners {
            let factor = right.at(inner, col);
            if factor.is_zero() && left_is_finite {
                continue;
            } else if factor.value().is_finite() {
                for (row, index) in left.shape.rows_in(inner).zip(left.shape.indices_in(inner)) {
                    if !left.is_zero(index) {
                        sum[row] = sum[row] + left.kept(index) * factor;
                    }
                }
            } else {
                // A library may pad a band or a triangle with zeros, which NaN then meets.
                sum.iter_mut()
                    .enumerate()
                    .for_each(|(row, sum)| *sum = *sum + left.at(row, inner) * factor);
            }
        }
    }
    let levels = left.shape.transposed().height().div_ceil(LEAST_BLOCK).next_power_of_two().ilog2();
    sum.iter_mut()
        .filter(|number| !number.is_zero())
        .for_each(|number| number.history.roundings += ROUNDINGS_PER_LEVEL * levels);
    Entries::Bounded(sum, format)
}
