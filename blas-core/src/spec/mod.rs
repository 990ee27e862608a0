//! What a spec says, as plain data. `routine!` builds it and the rest of the engine reads it.

mod expr;
mod param;
mod subject;

pub use expr::{Binary, Expr, Test, Unary};
pub use param::{Access, Choice, Kind, Letter, MatrixKind, Packing, Param, Structure, Type};
pub use subject::Subject;

use crate::element::Element;
use crate::oracle::{Array, Frame};
use serde::{Deserialize, Serialize};

/// The most parameters a routine may declare, not counting those that its operands bring.
pub const MAX_PARAMS: usize = 16;

/// One spec. Parameters are referred to by their place in `params`.
pub struct Routine {
    pub name: &'static str,
    /// The routine whose file holds it: itself, or the one that it is the `_ex` form of.
    pub spec: &'static str,
    pub summary: &'static str,
    pub params: &'static [Param],
    pub precisions: &'static [Precision],
    /// The argument checks, in order: the first that matches decides.
    pub rules: &'static [Rule],
    /// Operands that must not be read when their condition holds.
    pub unread: &'static [(usize, Expr)],
    pub in_place: &'static [Alias],
    pub caveats: &'static [Caveat],
    /// The operands whose pointer is followed by an argument that names their type.
    pub typed: &'static [usize],
    /// Triangular outputs whose other triangle may be set to zero.
    pub cleared: &'static [usize],
    pub netlib: Departures,
    pub hipblas: Departures,
    pub cublas: Departures,
    pub cusparse: Departures,
    pub flops: Expr,
    /// The inputs for which anything is promised.
    pub domain: Option<Expr>,
    /// Values of an operand at which the formula changes branch.
    pub boundaries: &'static [(usize, Expr)],
    pub oracle: Oracle,
    /// Whether the reference works element by element, which is slow even for exact data.
    pub is_elementwise: bool,
}

/// One typed routine, such as `csrot`.
pub struct Precision {
    pub name: &'static str,
    /// The name of its test module, such as `c32_f32`.
    pub label: &'static str,
    /// A type for each of the routine's generic parameters.
    pub types: &'static [Element],
    /// The type that the arithmetic is done in.
    pub compute: Element,
    pub lacks: &'static [Lack],
}

/// A form or a width that a typed routine does not come in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lack {
    Plain,
    Batched,
    Strided,
    Wide,
}

pub struct Rule {
    pub outcome: Outcome,
    pub when: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    InvalidHandle,
    InvalidEnum,
    InvalidValue,
    InvalidSize,
    InvalidPointer,
    NotImplemented,
    /// Anything may happen, so the call is never made.
    Undefined,
    /// Success, with nothing written.
    Success,
    /// Success, with zero written to each result.
    Zeroed,
}

impl Outcome {
    pub fn is_error(self) -> bool {
        !matches!(self, Self::Success | Self::Zeroed)
    }
}

/// An output that may be given the memory of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alias {
    pub output: usize,
    pub input: usize,
}

/// How much a broken rule weighs, from worst to mildest.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Grade {
    /// The rule is promised.
    Fault,
    /// The rule is a convention.
    Warning,
    /// Nothing is specified.
    Difference,
}

/// Something that is less than promised.
pub struct Caveat {
    pub grade: Grade,
    pub topic: Topic,
    pub when: Option<Expr>,
}

#[derive(Clone, Copy)]
pub enum Topic {
    /// The whole call.
    Call,
    /// That NaN in these operands stays out while they are unread.
    Unread(&'static [usize]),
    /// What NaN in an input does.
    Nan,
    /// That extreme exponents do not overflow or underflow early.
    Range,
}

/// Where a dialect differs from rocBLAS for one routine.
pub struct Departures {
    /// Typed routines that it lacks.
    pub absent: &'static [&'static str],
    /// Other names of the routine.
    pub also: &'static [&'static str],
    /// An output that has no argument of its own and overwrites an input.
    pub overwrites: Option<Alias>,
    /// Whether some libraries export `_batch` and `_batch_strided` forms.
    pub batched: bool,
    /// `Fixed` parameters with another value, or with `None` left out.
    pub fixed: &'static [(usize, Option<i64>)],
    /// A `Fixed` parameter that only a second function takes, which is named after it.
    pub optional: Option<usize>,
    /// Whether the compute type is given as a mode, which says nothing of being complex.
    pub compute_mode: bool,
    /// The generic function that stands for the routine, and its arguments after the handle.
    pub generic: Option<(&'static str, &'static [Generic])>,
    pub caveats: &'static [Caveat],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Generic {
    Param(usize),
    Int(i64),
    /// The descriptors of the sparse and the dense vector.
    Sparse,
    Dense,
    /// A scalar that is 1.
    One,
    /// The elements' type.
    Compute,
    /// A workspace of the size that the function's `_bufferSize` twin asks for.
    Buffer,
}

impl Departures {
    pub const NONE: Self = Self {
        absent: &[],
        also: &[],
        overwrites: None,
        batched: false,
        fixed: &[],
        optional: None,
        compute_mode: false,
        generic: None,
        caveats: &[],
    };
}

pub enum Oracle {
    /// Computes the outputs, in the order of the signature.
    Reference(for<'a> fn(&Frame<'a>) -> Vec<Array<'a>>),
    /// What must hold between inputs and outputs, where several answers are right.
    Property(&'static [Claim]),
}

pub struct Claim {
    /// One comparison.
    pub holds: Expr,
    /// A condition on the inputs.
    pub when: Option<Expr>,
}

impl Routine {
    pub fn subject(&'static self, precision: usize) -> Subject {
        Subject { routine: self, precision: &self.precisions[precision] }
    }

    pub fn subjects(&'static self) -> impl Iterator<Item = Subject> {
        (0..self.precisions.len()).map(|precision| self.subject(precision))
    }

    /// The parameters that match `test`, each with its place.
    pub fn params_where(
        &self,
        test: impl Fn(&Param) -> bool,
    ) -> impl Iterator<Item = (usize, &'static Param)> {
        self.params.iter().enumerate().filter(move |(_, param)| test(param))
    }

    pub fn operands(&self) -> impl Iterator<Item = (usize, &'static Param)> + use<> {
        self.params.iter().enumerate().filter(|(_, param)| param.is_operand())
    }

    pub fn choices(&self) -> impl Iterator<Item = (usize, &'static Param)> + use<> {
        self.params.iter().enumerate().filter(|(_, param)| matches!(param.kind, Kind::Choice(_)))
    }

    pub fn outputs(&self) -> impl Iterator<Item = (usize, &'static Param)> + use<> {
        self.operands().filter(|(_, param)| param.is_written())
    }

    pub fn has(&self, test: impl Fn(&Kind) -> bool) -> bool {
        self.params.iter().any(|param| test(&param.kind))
    }

    pub fn is_sparse(&self) -> bool {
        self.has(|kind| matches!(kind, Kind::Indices { .. }))
    }

    /// The parameter that names the compute type, if types are arguments.
    pub fn compute_type(&self) -> Option<usize> {
        self.params.iter().position(|param| matches!(param.kind, Kind::ComputeType))
    }

    pub fn has_matrix(&self) -> bool {
        self.has(|kind| matches!(kind, Kind::Matrix(_)))
    }

    /// BLAS's level, as the count of matrices tells it.
    pub fn level(&self) -> u8 {
        1 + self.params_where(|param| param.matrix().is_some()).count().min(2) as u8
    }
}
