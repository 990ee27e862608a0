//! The bounds hold for any order of evaluation, and are tight enough to show lost digits.

use super::number::Class;
use super::{Matrix, Number, Planes, Shape, product, reduce, solve};
use crate::data::full_mantissa;
use crate::element::{Format, power_of_two};
use fastrand::Rng;
use num_complex::{Complex32, Complex64};

fn narrow(value: Complex64) -> Complex32 {
    Complex32::new(value.re as f32, value.im as f32)
}

fn input(shape: Shape, values: &[Complex64], format: Format, exact: bool) -> Matrix {
    let mut planes = Planes::zeros(shape.kept(), true);
    shape
        .positions()
        .zip(values)
        .for_each(|((row, col), &value)| planes.set(shape.index(row, col), value));
    Matrix::input(shape, planes, values, format, exact)
}

fn vector(values: &[Complex64], exact: bool) -> Matrix {
    input(Shape::dense(values.len(), 1), values, Format::F32, exact)
}

fn mantissas(len: usize, rng: &mut Rng) -> Vec<Complex64> {
    let mut part = || full_mantissa(Format::F32, rng) * power_of_two(rng.i32(-3..=3));
    (0..len).map(|_| Complex64::new(part(), part())).collect()
}

fn admits(number: Number, actual: Complex32) -> bool {
    let error = number.value() - Complex64::new(actual.re.into(), actual.im.into());
    error.re.abs().max(error.im.abs()) <= number.bound()
}

/// Adds random pairs until one term is left.
fn sum_in_any_order(mut terms: Vec<Complex32>, rng: &mut Rng) -> Complex32 {
    while terms.len() > 1 {
        let term = terms.swap_remove(rng.usize(..terms.len()));
        let other = rng.usize(..terms.len());
        terms[other] += term;
    }
    terms[0]
}

#[test]
fn a_scaled_dot_product_is_within_its_bound_in_any_order() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..500 {
        let len = rng.usize(2..40);
        let (x, y, alpha) =
            (mantissas(len, &mut rng), mantissas(len, &mut rng), mantissas(1, &mut rng)[0]);
        let dot = product::product(&vector(&x, false).transposed(), &vector(&y, false));
        let expected = dot.scaled(Number::input(alpha, Format::F32, false)).at(0, 0);
        let terms = |first: Complex32| {
            x.iter().zip(&y).map(|(&x, &y)| first * narrow(x) * narrow(y)).collect()
        };
        assert!(admits(expected, sum_in_any_order(terms(narrow(alpha)), &mut rng)));
        assert!(admits(
            expected,
            narrow(alpha) * sum_in_any_order(terms(Complex32::ONE), &mut rng)
        ));
    }
}

#[test]
fn inputs_cut_to_ten_bits_leave_the_bound() {
    let mut rng = Rng::with_seed(5);
    let cut = |value: Complex64| {
        let [re, im] =
            [value.re, value.im].map(|part| f32::from_bits((part as f32).to_bits() & !0x1fff));
        Complex32::new(re, im)
    };
    let is_caught = |_: &usize| {
        let (x, y) = (mantissas(8, &mut rng), mantissas(8, &mut rng));
        let expected =
            product::product(&vector(&x, false).transposed(), &vector(&y, false)).at(0, 0);
        !admits(expected, x.iter().zip(&y).map(|(&x, &y)| cut(x) * cut(y)).sum())
    };
    assert!((0..200).filter(is_caught).count() >= 190);
}

#[test]
fn integers_are_exact_while_their_absolute_sum_fits() {
    let bound = |len| {
        let x = vector(&vec![Complex64::from(-1024.0 + 1.0); len], true);
        product::product(&x.transposed(), &x).at(0, 0).bound()
    };
    assert_eq!(bound(16), 0.0);
    assert!(bound(17) > 0.0);
}

#[test]
fn the_wide_type_keeps_what_f64_would_round_away() {
    let (one, tiny) = (Number::from(1.0), Number::from(power_of_two(-80)));
    assert_eq!(((one + tiny) - one).value().re, power_of_two(-80));
    let third = one / Number::from(3.0);
    assert!((third * Number::from(3.0) - one).value().norm() < power_of_two(-100));
}

#[test]
fn nan_comes_through_nonzero_factors_only() {
    let [nan, infinity, zero, two] = [f64::NAN, f64::INFINITY, 0.0, 2.0].map(Number::from);
    assert_eq!((two * nan + two).class, Class::Nan);
    assert_eq!((zero * nan + two).class, Class::Unknown);
    assert_eq!((-two * infinity + two).class, Class::Infinite { negative: true });
    assert_eq!((infinity - infinity).class, Class::Unknown);
}

#[test]
fn the_norm_has_the_whole_range() {
    for exponent in [-1070, -600, 0, 600, 1000] {
        let scale = power_of_two(exponent);
        let norm = reduce::norm(&input(
            Shape::dense(1, 1),
            &[Complex64::new(3.0 * scale, -4.0 * scale)],
            Format::F64,
            true,
        ));
        assert_eq!(norm.value().re, 5.0 * scale);
        assert!(norm.bound() < scale, "at 2^{exponent}");
    }
}

#[test]
fn the_first_of_equal_extremes_wins() {
    let x = vector(
        &[(2.0, 0.0), (-1.0, 3.0), (0.0, 1.0), (4.0, 0.0), (1.0, 0.0)]
            .map(|(re, im)| Complex64::new(re, im)),
        true,
    )
    .abs();
    let place = |wanted| reduce::first_extreme(&x, wanted).value().re;
    assert_eq!([std::cmp::Ordering::Greater, std::cmp::Ordering::Less].map(place), [2.0, 3.0]);
}

#[test]
fn substitution_in_any_order_is_within_the_bound_of_a_solve() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..100 {
        let order = rng.usize(1..30);
        let shape = Shape::band(order, order, order, 0);
        let damp = |((row, col), value): ((usize, usize), Complex64)| {
            value * if row == col { 16.0 } else { power_of_two(-10) }
        };
        let entries: Vec<_> =
            shape.positions().zip(mantissas(order * order, &mut rng)).map(damp).collect();
        let (a, b) = (input(shape, &entries, Format::F32, false), mantissas(order, &mut rng));
        let (expected, mut x) = (solve::solve(&a, &vector(&b, false)), Vec::new());
        for (row, &right) in b.iter().enumerate() {
            let terms = x
                .iter()
                .enumerate()
                .map(|(col, x)| -narrow(a.at(row, col).value()) * x)
                .chain([narrow(right)])
                .collect();
            x.push(sum_in_any_order(terms, &mut rng) / narrow(a.at(row, row).value()));
            assert!(admits(expected.at(row, 0), x[row]));
            assert!(!admits(expected.at(row, 0), x[row] * 1.01));
        }
    }
}

#[test]
fn the_quick_exact_product_agrees_with_the_bounded_one() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..200 {
        let [m, k, n, below, above] = [(); 5].map(|()| rng.usize(0..7));
        let values: Vec<_> = (0..49)
            .map(|_| Complex64::new(rng.i32(-9..=9).into(), rng.i32(-9..=9).into()))
            .collect();
        let shapes = [Shape::band(m, k, below, above), Shape::band(k, n, above, below)];
        let [quick, bounded] = [true, false].map(|exact| {
            let [a, b] = shapes.map(|shape| input(shape, &values, Format::F32, exact));
            product::product(&a, &b)
        });
        assert!(quick.plain().is_some() && bounded.plain().is_none());
        assert!(
            quick
                .shape
                .positions()
                .all(|(row, col)| quick.at(row, col).value() == bounded.at(row, col).value())
        );
    }
}

#[test]
fn a_recursive_product_may_rescale_its_sum_at_each_level() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..2000 {
        let [x, y, alpha] = [(); 3].map(|()| full_mantissa(Format::F32, &mut rng));
        let padded =
            |value: f64| vector(&[&[value.into()], &[Complex64::ZERO; 255][..]].concat(), false);
        let dot = product::product(&padded(x).transposed(), &padded(y));
        let expected = dot.scaled(Number::input(alpha.into(), Format::F32, false)).at(0, 0);
        let alpha = alpha as f32;
        let actual =
            (0..4).fold(alpha * (x as f32 * y as f32), |sum, _| alpha * (alpha.recip() * sum));
        assert!(admits(expected, actual.into()));
    }
}
