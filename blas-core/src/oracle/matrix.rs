//! The oracle's matrices, and what is done to them entry by entry.
//!
//! Inputs, and results that every order of evaluation gets exactly, are planes of `f64` with one
//! history for all entries. Anything else is a [`Number`] per entry, which is far slower.

use super::number::{History, INEXACT, Number, grain_of};
use super::shape::Shape;
use crate::element::Format;
use num_complex::Complex64;

/// Real and imaginary parts, kept apart. `im` is empty for real data.
#[derive(Clone, Debug, Default)]
pub struct Planes {
    pub re: Vec<f64>,
    pub im: Vec<f64>,
}

impl Planes {
    pub fn zeros(len: usize, complex: bool) -> Self {
        Self { re: vec![0.0; len], im: vec![0.0; if complex { len } else { 0 }] }
    }

    pub fn is_complex(&self) -> bool {
        !self.im.is_empty()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Complex64 {
        Complex64::new(self.re[index], self.im.get(index).copied().unwrap_or(0.0))
    }

    #[inline]
    pub fn set(&mut self, index: usize, value: Complex64) {
        self.re[index] = value.re;
        if let Some(im) = self.im.get_mut(index) {
            *im = value.im;
        }
    }

    fn map(&self, change: impl Fn(&[f64]) -> Vec<f64>) -> Self {
        Self {
            re: change(&self.re),
            im: if self.is_complex() { change(&self.im) } else { Vec::new() },
        }
    }

    /// Adds `factor * other`.
    fn add_multiple(&mut self, factor: Complex64, other: &Self) {
        let add = |sum: &mut [f64], factor: f64, plane: &[f64]| {
            if factor != 0.0 {
                sum.iter_mut().zip(plane).for_each(|(sum, value)| *sum += factor * value);
            }
        };
        add(&mut self.re, factor.re, &other.re);
        add(&mut self.re, -factor.im, &other.im);
        add(&mut self.im, factor.re, &other.im);
        add(&mut self.im, factor.im, &other.re);
    }
}

#[derive(Clone, Debug)]
pub enum Entries {
    Plain(Planes, History),
    Bounded(Vec<Number>, Format),
}

#[derive(Clone, Debug)]
pub struct Matrix {
    pub shape: Shape,
    pub entries: Entries,
}

impl Default for Matrix {
    fn default() -> Self {
        Self {
            shape: Shape::default(),
            entries: Entries::Plain(Planes::default(), History::zero(Format::F64)),
        }
    }
}

impl Matrix {
    /// An input. `samples` holds each distinct nonzero value in `planes`, which saves a scan.
    pub fn input(
        shape: Shape,
        planes: Planes,
        samples: &[Complex64],
        format: Format,
        exact: bool,
    ) -> Self {
        let mut history = History { terms: 1, ..History::zero(format) };
        for sample in samples {
            let is_exact = exact && sample.is_finite();
            history.magnitude = history.magnitude.max(if sample.is_finite() {
                sample.l1_norm()
            } else {
                f64::INFINITY
            });
            history.grain = history.grain.min(if is_exact {
                grain_of(sample.re).min(grain_of(sample.im))
            } else {
                INEXACT
            });
        }
        if history.magnitude == 0.0 {
            history = History::zero(format);
        }
        Self { shape, entries: Entries::Plain(planes, history) }
    }

    pub fn from_fn(
        shape: Shape,
        format: Format,
        mut entry: impl FnMut(usize, usize) -> Number,
    ) -> Self {
        let mut numbers = vec![Number::zero(format); shape.kept()];
        shape.positions().for_each(|(row, col)| numbers[shape.index(row, col)] = entry(row, col));
        Self { shape, entries: Entries::Bounded(numbers, format) }
    }

    pub fn scalar(number: Number, format: Format) -> Self {
        Self::from_fn(Shape::dense(1, 1), format, |_, _| number)
    }

    pub fn format(&self) -> Format {
        match &self.entries {
            Entries::Plain(_, history) => history.format,
            Entries::Bounded(_, format) => *format,
        }
    }

    pub fn plain(&self) -> Option<(&Planes, History)> {
        match &self.entries {
            Entries::Plain(planes, history) => Some((planes, *history)),
            Entries::Bounded(..) => None,
        }
    }

    pub fn is_finite(&self) -> bool {
        match &self.entries {
            Entries::Plain(_, history) => history.magnitude.is_finite(),
            Entries::Bounded(numbers, _) => numbers.iter().all(|number| number.value().is_finite()),
        }
    }

    /// The entry kept at `index`.
    #[inline]
    pub fn kept(&self, index: usize) -> Number {
        match &self.entries {
            Entries::Plain(planes, history) if history.steps() == 0 => {
                // Data with NaN in it is otherwise exact.
                let exact = history.grain != INEXACT || history.magnitude.is_infinite();
                Number::input(planes.get(index), history.format, exact)
            }
            Entries::Plain(planes, history) => Number::with_history(planes.get(index), *history),
            Entries::Bounded(numbers, _) => numbers[index],
        }
    }

    /// Whether the entry kept at `index` adds nothing to a sum.
    #[inline]
    pub fn is_zero(&self, index: usize) -> bool {
        match &self.entries {
            Entries::Plain(planes, history) => {
                history.steps() == 0 && planes.get(index) == Complex64::ZERO
            }
            Entries::Bounded(numbers, _) => numbers[index].is_zero(),
        }
    }

    #[inline]
    pub fn at(&self, row: usize, col: usize) -> Number {
        assert!(
            row < self.shape.rows && col < self.shape.cols,
            "there is no element ({row}, {col}) in {}",
            self.size()
        );
        if self.shape.rows_in(col).contains(&row) {
            self.kept(self.shape.index(row, col))
        } else {
            Number::zero(self.format())
        }
    }

    /// The nonzero entries.
    pub fn terms(&self) -> impl Iterator<Item = Number> {
        (0..self.shape.kept()).filter(|&index| !self.is_zero(index)).map(|index| self.kept(index))
    }

    pub fn size(&self) -> String {
        format!("a {} by {} array", self.shape.rows, self.shape.cols)
    }

    fn map_kept(&self, entry: impl Fn(usize) -> Number) -> Self {
        Self {
            shape: self.shape,
            entries: Entries::Bounded((0..self.shape.kept()).map(entry).collect(), self.format()),
        }
    }

    /// Moves the entries to where `place` says in a matrix of another shape.
    fn rearranged(&self, shape: Shape, place: impl Fn(usize, usize) -> usize) -> Self {
        fn moved<T: Copy>(
            from: &[T],
            old: Shape,
            len: usize,
            zero: T,
            place: impl Fn(usize, usize) -> usize,
        ) -> Vec<T> {
            let mut to = vec![zero; len];
            for col in 0..old.cols {
                old.rows_in(col)
                    .zip(&from[old.indices_in(col)])
                    .for_each(|(row, &entry)| to[place(row, col)] = entry);
            }
            to
        }
        let entries = match &self.entries {
            Entries::Plain(planes, history) => Entries::Plain(
                planes.map(|plane| moved(plane, self.shape, shape.kept(), 0.0, &place)),
                *history,
            ),
            Entries::Bounded(numbers, format) => Entries::Bounded(
                moved(numbers, self.shape, shape.kept(), Number::zero(*format), place),
                *format,
            ),
        };
        Self { shape, entries }
    }

    pub fn transposed(&self) -> Self {
        let shape = self.shape.transposed();
        self.rearranged(shape, |row, col| shape.index(col, row))
    }

    pub fn widened(&self, shape: Shape) -> Self {
        self.rearranged(shape, |row, col| shape.index(row, col))
    }

    pub fn conjugate(&mut self) {
        match &mut self.entries {
            Entries::Plain(planes, _) => planes.im.iter_mut().for_each(|im| *im = -*im),
            Entries::Bounded(numbers, _) => {
                numbers.iter_mut().for_each(|number| *number = number.conj())
            }
        }
    }

    pub fn negated(&self) -> Self {
        match self.plain() {
            Some((planes, history)) => {
                let planes = planes.map(|plane| plane.iter().map(|part| -part).collect());
                Self { shape: self.shape, entries: Entries::Plain(planes, history) }
            }
            None => self.map_kept(|index| -self.kept(index)),
        }
    }

    /// `|re| + |im|` of each entry.
    pub fn abs(&self) -> Self {
        if let Some((planes, history)) = self.plain() {
            let history = History {
                terms: history.terms.saturating_mul(1 + u32::from(planes.is_complex())),
                ..history
            };
            if history.steps() == 0 || history.is_exact() {
                let re = (0..planes.re.len()).map(|index| planes.get(index).l1_norm()).collect();
                return Self {
                    shape: self.shape,
                    entries: Entries::Plain(Planes { re, im: Vec::new() }, history),
                };
            }
        }
        self.map_kept(|index| self.kept(index).abs())
    }

    pub fn scaled(&self, factor: Number) -> Self {
        let by = factor.value();
        if let Some((planes, history)) = self.plain().filter(|_| by.is_finite() && self.is_finite())
        {
            let history = history.times(factor.history, by.im != 0.0 && planes.is_complex());
            if history.is_exact() {
                let mut product =
                    Planes::zeros(planes.re.len(), by.im != 0.0 || planes.is_complex());
                product.add_multiple(by, planes);
                return Self { shape: self.shape, entries: Entries::Plain(product, history) };
            }
        }
        self.map_kept(|index| factor * self.kept(index))
    }

    pub fn plus(&self, other: &Self) -> Self {
        let same_size = (self.shape.rows, self.shape.cols) == (other.shape.rows, other.shape.cols);
        assert!(same_size, "cannot add {} to {}", other.size(), self.size());
        let shape = self.shape.union(other.shape);
        if self.shape != shape {
            return self.widened(shape).plus(other);
        } else if other.shape != shape {
            return self.plus(&other.widened(shape));
        }
        if let (Some((left, first)), Some((right, second))) = (self.plain(), other.plain())
            && first.plus(second).is_exact()
        {
            let (wider, narrower) = if left.is_complex() { (left, right) } else { (right, left) };
            let mut sum = wider.clone();
            sum.add_multiple(Complex64::ONE, narrower);
            return Self { shape, entries: Entries::Plain(sum, first.plus(second)) };
        }
        self.map_kept(|index| self.kept(index) + other.kept(index))
    }
}
