//! What a run found, as the JSON report stores it.

use super::interface::Interface;
use crate::generate::{Depth, Family};
use crate::judge::Symptom;
use crate::spec::Grade;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Raised when a field is removed or changes its meaning.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub library: LibraryRecord,
    pub depth: Depth,
    pub seed: u64,
    pub max_size: Option<usize>,
    /// Judged calls that compute.
    pub calls: u64,
    /// Judged calls that are refused or return early.
    pub other_calls: u64,
    /// Calls left out because several like them had killed a worker.
    pub skipped_calls: u64,
    pub seconds: f64,
    /// The names called.
    pub symbols: BTreeSet<String>,
    pub routines: Vec<RoutineRecord>,
    /// Typed routines that the library lacks in every dialect tested.
    pub absent: BTreeSet<String>,
    pub passes: Vec<PassRecord>,
    /// What could not be tested here.
    pub limits: BTreeSet<String>,
    pub findings: Vec<Finding>,
    /// The routine and kind of each waiver that matched nothing.
    pub stale_waivers: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LibraryRecord {
    /// With links followed; `None` for the bundled backend.
    pub file: Option<String>,
    pub version: Option<String>,
    pub cpu: Option<String>,
    /// The variables in the environment that choose kernels or devices.
    pub variables: BTreeMap<String, String>,
    pub interfaces: Vec<Interface>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoutineRecord {
    pub name: String,
    pub calls: u64,
    pub seconds: f64,
}

/// One run over all routines: there is one for each value of a swept variable and each thread count.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PassRecord {
    /// What sets it apart from the others; empty if it is the only one.
    pub setting: String,
    /// The library's own name for the kernels that it chose.
    pub kernels: Option<String>,
    /// Why nothing of it counts, if so.
    pub not_run: Option<String>,
}

/// One cause of failures in one typed routine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub routine: String,
    /// The entry point of the case shown.
    pub symbol: String,
    pub grade: Grade,
    pub kind: Symptom,
    /// Whether it is in a CPU library's batched forms, which are kept apart from the plain one.
    pub in_batched_form: bool,
    pub summary: String,
    /// The arguments of the case shown.
    pub arguments: String,
    pub message: String,
    pub rerun: String,
    /// C source, for a CPU library.
    pub reproducer: Option<String>,
    /// Every entry point, family and pass in which it showed.
    pub symbols: BTreeSet<String>,
    pub families: BTreeSet<Family>,
    pub settings: BTreeSet<String>,
    /// The reason that a waiver gives.
    pub waived: Option<String>,
}

impl Finding {
    pub fn fails_the_run(&self) -> bool {
        self.grade == Grade::Fault && self.waived.is_none()
    }

    /// Failures of one kind in one routine are taken for one bug.
    pub(super) fn cause(&self) -> (String, Symptom, bool) {
        (self.routine.clone(), self.kind, self.in_batched_form)
    }

    /// Adds this to a list, as a new entry or to the one with the same cause and grade.
    pub(super) fn add_to(self, findings: &mut Vec<Self>) {
        match findings
            .iter_mut()
            .find(|known| known.cause() == self.cause() && known.grade == self.grade)
        {
            Some(known) => {
                known.symbols.extend(self.symbols);
                known.families.extend(self.families);
                known.settings.extend(self.settings);
            }
            None => findings.push(self),
        }
    }
}
