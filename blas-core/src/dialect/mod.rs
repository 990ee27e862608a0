//! The calling conventions of the library families: names, arguments, errors.

mod arguments;
mod cusparse;
mod device;
mod netlib;
mod status;
mod types;

pub use arguments::{Argument, Returns, Role, Value};
pub use cusparse::Descriptors;
pub use netlib::{Convention, ReturnStyle};
pub use status::HandleNames;

use crate::case::{Case, Layout, Problem};
use crate::contract::Contract;
use crate::contract::Verdict;
use crate::element::Format;
use crate::spec::{Departures, Kind, Lack, Param, Routine, Subject};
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
    Cublas,
    Cusparse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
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
    /// Whether types are named as in HIP's and CUDA's runtimes, rather than as in rocBLAS.
    pub has_runtime_types: bool,
    /// Whether cuBLAS or cuSPARSE does the work, and so sets the contract.
    pub is_nvidia: bool,
    /// Whether it takes the parameter that the dialect makes optional.
    pub has_optional: bool,
    /// Whether the problems that other entry points of the same kernel get are left out.
    pub is_secondary: bool,
}

impl Dialect {
    /// Whether it is one of the two conventions of CPU libraries.
    pub fn is_netlib(self) -> bool {
        matches!(self, Self::F77 | Self::Cblas)
    }

    pub fn is_sparse(self) -> bool {
        matches!(self, Self::Hipsparse | Self::Cusparse)
    }

    pub fn departures(self, routine: &Routine) -> &Departures {
        match self {
            Self::F77 | Self::Cblas => &routine.netlib,
            Self::Hipblas => &routine.hipblas,
            Self::Cublas => &routine.cublas,
            Self::Cusparse => &routine.cusparse,
            Self::Rocblas | Self::Hipsparse => &Departures::NONE,
        }
    }

    /// The forms in which a library of this dialect may have the routine.
    pub fn forms(self, subject: Subject) -> Vec<Form> {
        let (routine, departures) = (subject.routine, self.departures(subject.routine));
        let is_classic = || routine.compute_type().is_none() && subject.narrowest() >= Format::F32;
        let is_spoken = routine.is_sparse() == self.is_sparse()
            && (self != Self::Cusparse || departures.generic.is_some())
            && !departures.absent.contains(&subject.name())
            && (!self.is_netlib() || is_classic());
        let has_batches = !self.is_netlib() || departures.batched;
        [(Form::Plain, Lack::Plain), (Form::Batched, Lack::Batched), (Form::Strided, Lack::Strided)]
            .into_iter()
            .filter(|(_, lack)| is_spoken && !subject.precision.lacks.contains(lack))
            .map(|(form, _)| form)
            .filter(|&form| has_batches || form == Form::Plain)
            .collect()
    }
}

impl Entry {
    pub fn contract(&self) -> Contract {
        Contract {
            subject: self.subject,
            dialect: self.dialect,
            form: self.form,
            is_nvidia: self.is_nvidia,
        }
    }

    pub fn departures(&self) -> &'static Departures {
        self.dialect.departures(self.subject.routine)
    }

    /// The simplest layout that it can be given.
    pub fn plain_layout(&self) -> Layout {
        let on_host = Layout { alias: self.forced_alias(), ..Layout::default() };
        let verdict = self.contract().decide(&Problem::simplest(self.subject), &on_host);
        Layout { device_mode: verdict != Some(Verdict::Compute), ..on_host }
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
                && self.forced_alias().is_none_or(|alias| layout.alias == Some(alias))
        };
        fits_dialect
            && layout
                .retyped
                .is_none_or(|(param, element)| self.false_types(param).contains(&element))
            && (!(layout.row_major || layout.unknown_order) || self.has_order())
            && (problem.batch_count == 1 || self.form != Form::Plain)
            && (self.wide || !self.contract().scope(problem, layout).needs_64_bits())
            && self.subject.routine.outputs().all(|(output, _)| !problem.shared.contains(output))
    }

    /// Whether it takes an argument that says if matrices are row or column major.
    pub fn has_order(&self) -> bool {
        self.dialect == Dialect::Cblas && self.subject.routine.has_matrix()
    }

    /// Whether each batch of an operand must start at a multiple of 16 bytes: a sparse vector's arrays
    /// in cuSPARSE, and in cuBLAS what an array of pointers leads to if some elements are narrow.
    pub fn needs_alignment(&self, param: usize) -> bool {
        match self.subject.routine.params[param].kind {
            Kind::Contiguous { .. } | Kind::Indices { .. } => self.dialect == Dialect::Cusparse,
            Kind::Vector { .. } | Kind::Matrix(_) => {
                self.is_nvidia
                    && self.form == Form::Batched
                    && self.subject.precision.types[0].bytes() < 4
            }
            _ => false,
        }
    }

    /// Whether the pointer mode says where this parameter lives.
    pub fn follows_pointer_mode(&self, param: &Param) -> bool {
        !self.dialect.is_netlib()
            && matches!(param.kind, Kind::Scalar | Kind::Result | Kind::Value | Kind::Givens)
    }

    /// Makes the output that has no arguments of its own here one with the input that it overwrites.
    pub fn force_alias(&self, layout: &mut Layout) {
        if let Some(alias) = self.forced_alias() {
            let is_null = layout.null.contains(alias.output) || layout.null.contains(alias.input);
            [alias.output, alias.input]
                .into_iter()
                .for_each(|param| layout.null.set(param, is_null));
            layout.alias = Some(alias);
            layout.settle_alias();
        }
    }

    /// The output that has no arguments of its own here, and what it overwrites.
    pub fn forced_alias(&self) -> Option<crate::spec::Alias> {
        self.departures().overwrites
    }
}
