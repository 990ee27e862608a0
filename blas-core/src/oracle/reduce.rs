//! Reductions of a whole array to one number.

use super::matrix::Matrix;
use super::number::{Class, Number};
use crate::element::{Format, power_of_two};
use std::cmp::Ordering;

/// The sum of squares may be rescaled at every element: a quotient, its square, a product and a
/// sum cost five roundings. The root halves that.
const NORM_ROUNDINGS_PER_TERM: u32 = 3;
/// The root, and undoing the scaling.
const NORM_ROUNDINGS_BESIDES: u32 = 2;

/// The Euclidean norm, free of early overflow and underflow.
pub fn norm(x: &Matrix) -> Number {
    let format = x.format();
    if !x.is_finite() {
        return x.terms().map(Number::abs).sum();
    }
    let largest = x.terms().map(|term| term.history.magnitude).fold(0.0, f64::max);
    if largest == 0.0 {
        return Number::zero(format);
    }
    let exponent = (largest.log2() as i32).clamp(-1000, 1000);
    let (mut squares, mut parts, mut inherited) = (Number::zero(Format::F64), 0_u32, 0);
    for term in x.terms() {
        let scaled = term.in_format(Format::F64).scaled(power_of_two(-exponent));
        squares = squares + scaled * scaled.conj();
        parts += 1 + u32::from(term.value().im != 0.0);
        inherited = inherited.max(term.history.steps());
    }
    let root = squares.sqrt().scaled(power_of_two(exponent)).in_format(format);
    let roundings = parts.saturating_mul(NORM_ROUNDINGS_PER_TERM).saturating_add(inherited)
        + NORM_ROUNDINGS_BESIDES;
    // Inputs do not cancel, so the value is its own magnitude.
    root.blurred(if inherited == 0 { root.value().re } else { root.history.magnitude }, roundings)
}

/// The position, from 1, of the first element that none beats in the direction `wanted`.
/// The first NaN beats everything.
pub fn first_extreme(x: &Matrix, wanted: Ordering) -> Number {
    let len = x.shape.kept();
    if !x.is_finite()
        && let Some(index) = (0..len).find(|&index| x.kept(index).class == Class::Nan)
    {
        return Number::from((index + 1) as f64);
    }
    let value = |index: usize| {
        x.plain().map_or_else(|| x.kept(index).value().re, |(planes, _)| planes.re[index])
    };
    let beats = |best, index| {
        if value(index).partial_cmp(&value(best)) == Some(wanted) { index } else { best }
    };
    let Some(best) = (0..len).reduce(beats) else {
        return Number::from(0.0);
    };
    let contested = |index| index != best && x.kept(index).compare(x.kept(best)).is_none();
    if x.plain().is_none() && (0..len).any(contested) {
        return Number::special(Class::Unknown, x.format());
    }
    Number::from((best + 1) as f64)
}
