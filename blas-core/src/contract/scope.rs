//! Evaluates a spec's expressions for one case.

use crate::case::{Layout, Outline, Problem, Setting};
use crate::dialect::Form;
use crate::element::{Format, power_of_two};
use crate::oracle::{Class, Matrix, Number};
use crate::spec::{Alias, Binary, Expr, Kind, Subject, Test, Unary};
use std::cmp::Ordering;
use std::sync::LazyLock;

static TIGHT: LazyLock<Layout> = LazyLock::new(Layout::default);

/// What the names in an expression stand for. Evaluation gives `None` where it cannot be decided:
/// a null scalar has no value, and rounding can settle a close comparison either way.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub subject: Subject,
    pub problem: &'a Problem,
    pub layout: &'a Layout,
    /// Whether an ld must be at least 1 even when the matrix has no rows.
    pub ld_is_positive: bool,
    pub form: Form,
    /// Whether an alias is the dialect's own, so that two operands are one argument.
    pub alias_is_forced: bool,
    /// One batch's operands before and after the call, where they are known.
    pub before: &'a [Matrix],
    pub after: &'a [Matrix],
}

impl<'a> Scope<'a> {
    /// The scope of a problem laid out tightly, in host pointer mode.
    pub fn new(subject: Subject, problem: &'a Problem) -> Self {
        Self {
            subject,
            problem,
            layout: &TIGHT,
            ld_is_positive: false,
            form: Form::Plain,
            alias_is_forced: false,
            before: &[],
            after: &[],
        }
    }

    /// The value of a length, with a negative one counted as zero.
    pub fn extent(subject: Subject, problem: &Problem, length: &Expr) -> usize {
        match *length {
            Expr::Arg(param) => problem.extent(param),
            Expr::Number(length) => length as usize,
            _ => Scope::new(subject, problem)
                .number(length)
                .map_or(0, |length| length.value().re as usize),
        }
    }

    /// The branch of a length that this problem takes.
    pub fn chosen(&self, length: &Expr) -> Expr {
        match *length {
            Expr::If(test, then, otherwise) => {
                self.chosen(if self.is_true(test) { then } else { otherwise })
            }
            other => other,
        }
    }

    pub fn is_true(&self, condition: &Expr) -> bool {
        self.holds(condition) == Some(true)
    }

    pub fn holds(&self, condition: &Expr) -> Option<bool> {
        match *condition {
            Expr::HostMode => Some(!self.layout.device_mode),
            Expr::Batched => Some(self.form != Form::Plain),
            Expr::Complex => Some(self.subject.is_complex()),
            Expr::Any(test, list) => any(list.iter().map(|item| self.passes(test, item))),
            Expr::Same(left, right) => {
                Some(!self.alias_is_forced && self.have_same_address(left, right))
            }
            Expr::Unary(Unary::Not, inner) => self.holds(inner).map(|holds| !holds),
            Expr::Binary(Binary::Or, left, right) => {
                any([left, right].into_iter().map(|side| self.holds(side)))
            }
            Expr::Binary(Binary::And, left, right) => {
                any([left, right].into_iter().map(|side| self.holds(side).map(|holds| !holds)))
                    .map(|fails| !fails)
            }
            Expr::Binary(comparison, left, right) => {
                let order = self.order(left, right)?;
                Some(match comparison {
                    Binary::Eq => order.is_eq(),
                    Binary::Ne => order.is_ne(),
                    Binary::Lt => order.is_lt(),
                    Binary::Le => order.is_le(),
                    Binary::Gt => order.is_gt(),
                    _ => order.is_ge(),
                })
            }
            _ => None,
        }
    }

    pub fn number(&self, expr: &Expr) -> Option<Number> {
        if let Some(integer) = self.integer(expr) {
            return Some(Number::from(integer as f64));
        }
        Some(match *expr {
            Expr::Number(number) => Number::from(number),
            Expr::Arg(param) if self.layout.null.contains(param) => return None,
            Expr::Arg(param) => match self.problem.settings[param] {
                // A library may take it for a number of the other type.
                Setting::Scalar(_) if self.layout.retyped.is_some() => return None,
                Setting::Scalar(value) => Number::input(value, self.subject.arithmetic(), false),
                _ => self.before.get(param)?.at(0, 0),
            },
            Expr::New(param) => self.after.get(param)?.at(0, 0),
            Expr::Entry(&Expr::Arg(param), row, col) => self.before.get(param)?.at(row, col),
            Expr::Entry(&Expr::New(param), row, col) => self.after.get(param)?.at(row, col),
            Expr::Unary(Unary::Neg, inner) => -self.number(inner)?,
            Expr::Unary(Unary::Abs, inner) => self.number(inner)?.abs(),
            Expr::Unary(Unary::Conj, inner) => self.number(inner)?.conj(),
            Expr::Binary(Binary::Add, left, right) => self.number(left)? + self.number(right)?,
            Expr::Binary(Binary::Sub, left, right) => self.number(left)? - self.number(right)?,
            Expr::Binary(Binary::Mul, left, right) => self.number(left)? * self.number(right)?,
            Expr::Binary(Binary::Div, left, right) => self.number(left)? / self.number(right)?,
            Expr::If(test, then, otherwise) => {
                self.number(if self.holds(test)? { then } else { otherwise })?
            }
            _ => return None,
        })
    }

    /// An operand's inc or ld.
    pub fn step(&self, param: usize) -> i64 {
        let place = self.layout.places[param];
        match self.subject.routine.params[param].kind {
            Kind::Matrix(_) => {
                Outline::of(self.subject, self.problem, param).ld(place.pad, self.layout.row_major)
            }
            _ if self.problem.constant.contains(param) => 0,
            _ => place.inc,
        }
    }

    /// Most of what the checks compare is integers, which need no error bound.
    fn integer(&self, expr: &Expr) -> Option<i64> {
        match *expr {
            Expr::Number(number) if number == f64::from(number as i32) => Some(number as i64),
            Expr::Letter(letter) => Some(letter.0.into()),
            Expr::Arg(param) => {
                match (self.problem.settings[param], &self.subject.routine.params[param].kind) {
                    (Setting::Letter(letter), _) => Some(letter.0.into()),
                    (Setting::Int(size), Kind::Size) => Some(size),
                    _ => None,
                }
            }
            Expr::Step(param) => Some(self.step(param)),
            Expr::BatchCount => Some(self.problem.batch_count),
            _ => None,
        }
    }

    fn order(&self, left: &Expr, right: &Expr) -> Option<Ordering> {
        match (self.integer(left), self.integer(right)) {
            (Some(left), Some(right)) => Some(left.cmp(&right)),
            _ => self.number(left)?.compare(self.number(right)?),
        }
    }

    fn passes(&self, test: Test, item: &Expr) -> Option<bool> {
        Some(match (test, *item) {
            (Test::Negative, _) => self.order(item, &Expr::Number(0.0))?.is_lt(),
            (Test::Zero, _) => self.order(item, &Expr::Number(0.0))?.is_eq(),
            (Test::OutOfRange, _) => is_out_of_range(self.number(item)?, self.subject.arithmetic()),
            (Test::Null, Expr::Arg(param)) => self.layout.null.contains(param),
            (Test::Identity, Expr::Arg(param)) if !self.layout.null.contains(param) => {
                self.problem.int(param) == crate::call::givens::IDENTITY
            }
            (Test::Unsupported, Expr::Arg(param)) => {
                self.layout.retyped.is_some_and(|(retyped, _)| retyped == param)
            }
            (Test::Short, Expr::Arg(param)) => self.is_short(param),
            (Test::Unknown, Expr::Arg(param)) => self.is_unknown(param),
            _ => return None,
        })
    }

    /// Whether a size, an inc, an ld or the batch count does not fit 32 bits.
    pub fn needs_64_bits(&self) -> bool {
        let params = self.subject.routine.params.iter().enumerate();
        let integers = params.filter_map(|(param, declared)| match self.problem.settings[param] {
            Setting::Int(size) => Some(size),
            _ => declared.step_name().map(|_| self.step(param)),
        });
        integers.chain([self.problem.batch_count]).any(|integer| i32::try_from(integer).is_err())
    }

    pub fn has_nothing_to_do(&self) -> bool {
        let mut rules = self.subject.routine.rules.iter();
        rules.any(|rule| !rule.outcome.is_error() && self.is_true(&rule.when))
    }

    /// An ld of 0 for a matrix without rows addresses nothing.
    pub fn is_harmless_ld(&self, param: usize) -> bool {
        self.subject.routine.params[param].matrix().is_some()
            && !Self { ld_is_positive: false, ..*self }.is_short(param)
    }

    pub fn is_short(&self, param: usize) -> bool {
        let line = || Outline::of(self.subject, self.problem, param).line(self.layout.row_major);
        self.layout.places[param].pad < 0
            && (self.ld_is_positive || self.step(param) < line() as i64)
    }

    pub fn is_unknown(&self, param: usize) -> bool {
        matches!(self.subject.routine.params[param].kind, Kind::Choice(choice) if !choice.letters().contains(&self.problem.letter(param)))
    }

    /// As in rocBLAS, null equals null.
    fn have_same_address(&self, left: usize, right: usize) -> bool {
        let aliased = |output, input| self.layout.alias == Some(Alias { output, input });
        match (self.layout.null.contains(left), self.layout.null.contains(right)) {
            (false, false) => aliased(left, right) || aliased(right, left),
            (first, second) => first && second,
        }
    }
}

/// True if any is, and otherwise undecided if any is.
fn any(conditions: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for condition in conditions {
        match condition {
            Some(true) => return condition,
            Some(false) => {}
            None => result = None,
        }
    }
    result
}

/// Whether a number may overflow, or is so near underflow that it would lose digits.
fn is_out_of_range(number: Number, format: Format) -> bool {
    let least = format.min_normal() * power_of_two(format.digits());
    number.class != Class::Finite || (!number.is_zero() && number.history.magnitude < least)
}
