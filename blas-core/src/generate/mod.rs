//! Chooses the cases of each test family. The same seed always gives the same cases.

mod edit;
mod effort;
mod layouts;
mod options;
mod probes;
mod regions;
mod scalars;
mod sweep;
mod weight;

pub use effort::{Depth, Effort};
pub use layouts::{Layouts, Variation};
pub use options::valid_options;
pub use probes::witnesses;
pub use weight::{MEMORY_CAP, fits_in_memory, weight};

use crate::case::{Case, Problem};
use crate::dialect::{Entry, Form};
use crate::spec::Subject;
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
pub enum Family {
    BadArg,
    QuickReturn,
    Values,
    Batched,
    Strided,
    InPlace,
    Special,
    Repeatability,
}

/// A problem, and the layouts in which it is posed.
#[derive(Clone)]
pub struct Trial {
    pub problem: Problem,
    pub layouts: Layouts,
    /// Roughly how long one call takes; see [`weight`].
    pub weight: u64,
}

impl Trial {
    pub fn of_case(subject: Subject, Case { problem, layout }: Case) -> Self {
        Self {
            weight: weight(subject, &problem),
            problem,
            layouts: Layouts::Given(Box::new(layout)),
        }
    }
}

impl Family {
    /// Whether the family has anything to ask of this form of the routine.
    pub fn applies_to(self, subject: Subject, form: Form) -> bool {
        match self {
            Self::Values => form == Form::Plain,
            Self::Batched => form == Form::Batched,
            Self::Strided => form == Form::Strided,
            Self::InPlace => !subject.routine.in_place.is_empty(),
            Self::QuickReturn => subject.routine.rules.iter().any(|rule| !rule.outcome.is_error()),
            Self::BadArg | Self::Special | Self::Repeatability => true,
        }
    }

    /// Whether its trials are the same for `f77` and `cblas`, which can then share the oracle's work.
    pub fn is_sweep(self) -> bool {
        !matches!(self, Self::BadArg | Self::QuickReturn)
    }

    /// `may_throw` leaves out illegal calls that a vendor's library answers with a C++ exception.
    pub fn trials(self, entry: &Entry, effort: Effort, may_throw: bool) -> Vec<Trial> {
        let probes = probes::Probes::new(entry, may_throw);
        match self {
            _ if !self.applies_to(entry.subject, entry.form) => Vec::new(),
            // The CPU interfaces allow no alias but the one that they force.
            Self::InPlace if entry.dialect.is_netlib() => Vec::new(),
            Self::BadArg => probes.bad_arguments(),
            Self::QuickReturn => probes.quick_returns(),
            Self::InPlace => {
                [probes.forbidden_aliases(), sweep::trials(self, entry, effort)].concat()
            }
            _ => sweep::trials(self, entry, effort),
        }
    }
}
