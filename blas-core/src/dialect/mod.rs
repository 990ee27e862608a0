//! The calling conventions of the library families: names, arguments, errors.

mod arguments;
mod hip;
mod netlib;

pub use arguments::{Argument, Returns, Role, Value};
pub use hip::HipNames;
pub use netlib::{Convention, ReturnStyle};

use crate::case::{Case, Setting};
use crate::contract::Contract;
use crate::spec::{Kind, Param, Subject};
use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Dialect {
    F77,
    Cblas,
    Rocblas,
    Hipblas,
    Hipsparse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain,
    /// An array of pointers for each operand.
    Batched,
    /// A stride for each operand.
    Strided,
}

/// One of a typed routine's entry points in a dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Api {
    pub dialect: Dialect,
    pub form: Form,
    /// Whether sizes are 64 bits wide.
    pub wide: bool,
    /// Whether the call goes through the bundled backend's Fortran module.
    pub fortran: bool,
}

/// An entry point with its name, and all that is needed to call it.
#[derive(Clone)]
pub struct Entry {
    pub subject: Subject,
    pub dialect: Dialect,
    pub form: Form,
    pub wide: bool,
    pub symbol: String,
    pub convention: Convention,
    /// Whether the problems that other entry points of the same kernel get are left out.
    pub is_secondary: bool,
}

impl Dialect {
    /// Whether it is one of the two conventions of CPU libraries.
    pub fn is_netlib(self) -> bool {
        matches!(self, Self::F77 | Self::Cblas)
    }

    /// The forms in which a library of this dialect may have the routine.
    pub fn forms(self, subject: Subject) -> &'static [Form] {
        const ALL: &[Form] = &[Form::Plain, Form::Batched, Form::Strided];
        let routine = subject.routine;
        match self {
            _ if routine.is_sparse() != (self == Self::Hipsparse) => &[],
            Self::F77 | Self::Cblas if routine.netlib.absent.contains(&subject.name()) => &[],
            Self::F77 | Self::Cblas if routine.netlib.batched => ALL,
            Self::Rocblas | Self::Hipblas => ALL,
            _ => &[Form::Plain],
        }
    }
}

impl Entry {
    pub fn contract(&self) -> Contract {
        Contract { subject: self.subject, dialect: self.dialect }
    }

    /// Whether this entry point has the arguments and modes that a case uses.
    pub fn can_express(&self, Case { problem, layout }: &Case) -> bool {
        let fits_dialect = if self.dialect.is_netlib() {
            !layout.null_handle
                && layout.null.is_empty()
                && !layout.device_mode
                && layout.alias == self.forced_alias()
        } else {
            layout.rivals == 0
        };
        let fits_width = |setting: &Setting| {
            self.wide || !matches!(*setting, Setting::Int(size) if i32::try_from(size).is_err())
        };
        fits_dialect
            && (!(layout.row_major || layout.unknown_order) || self.has_order())
            && (problem.batch_count == 1 || self.form != Form::Plain)
            && problem.settings.iter().all(fits_width)
            && self.subject.routine.outputs().all(|(output, _)| !problem.shared.contains(output))
    }

    /// Whether it takes an argument that says if matrices are row or column major.
    pub fn has_order(&self) -> bool {
        self.dialect == Dialect::Cblas && self.subject.routine.has_matrix()
    }

    /// Whether the pointer mode says where this parameter lives.
    pub fn follows_pointer_mode(&self, param: &Param) -> bool {
        let is_small = matches!(param.kind, Kind::Value | Kind::Givens) && self.form == Form::Plain;
        !self.dialect.is_netlib() && (is_small || matches!(param.kind, Kind::Scalar | Kind::Result))
    }

    /// The output that has no arguments of its own here, and what it overwrites.
    pub fn forced_alias(&self) -> Option<crate::spec::Alias> {
        self.subject.routine.netlib.overwrites.filter(|_| self.dialect.is_netlib())
    }
}
