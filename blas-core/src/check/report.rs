//! What a run found, as the JSON report stores it.

use super::interface::Interface;
use crate::generate::{Depth, Family};
use crate::judge::{Picture, Symptom};
use crate::spec::{Grade, Subject};
use crate::workload::Record;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Raised when a field is removed or changes its meaning.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    /// Why the run is not whole, if so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub incomplete: Option<String>,
    /// The shards that this holds, unless it is the whole run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shards: Option<ShardRecord>,
    pub library: LibraryRecord,
    pub depth: Depth,
    pub seed: u64,
    pub max_size: Option<usize>,
    /// The other flags that choose calls, by name.
    #[serde(default)]
    pub selection: BTreeMap<String, String>,
    /// What `replay` made of its files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workload: Option<Record>,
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
    /// Typed routines that the library lacks in every dialect tested, and symbols that it does not serve.
    pub absent: BTreeSet<String>,
    /// Typed routines that an incomplete run did not get through.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub unfinished: BTreeSet<String>,
    pub passes: Vec<PassRecord>,
    /// What could not be tested here.
    pub limits: BTreeSet<String>,
    pub findings: Vec<Finding>,
    /// The routine and kind of each waiver that matched nothing.
    pub stale_waivers: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShardRecord {
    /// From 1.
    pub numbers: BTreeSet<usize>,
    pub count: usize,
    /// What the shards of one run must also have in common.
    pub tool_version: String,
    pub library_digest: Option<String>,
    /// A waiver is stale only if no shard has it here.
    pub used_waivers: BTreeSet<String>,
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
    /// Those that made calls to it.
    #[serde(default)]
    pub families: BTreeSet<Family>,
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
    /// Which elements are wrong, where that is the trouble.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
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

impl Report {
    /// Puts routines in the order of `subjects`, and findings too, within each grade.
    pub fn settle(&mut self, subjects: &[Subject]) {
        let place = |name: &str| subjects.iter().position(|subject| subject.name() == name);
        self.routines.sort_by_cached_key(|routine| place(&routine.name));
        self.findings.sort_by_cached_key(|finding| {
            (finding.grade, place(&finding.routine), finding.kind, finding.in_batched_form)
        });
        // A bug that breaks a promise shows outside of what is promised too.
        let mut worst = BTreeSet::new();
        self.findings.retain(|finding| worst.insert(finding.cause()));
    }

    pub fn has_calls(&self) -> bool {
        self.calls > 0 || self.other_calls > 0
    }
}

impl RoutineRecord {
    /// Adds this to a list, as a new entry or to the one with the same name.
    pub fn add_to(self, routines: &mut Vec<Self>) {
        match routines.iter_mut().find(|known| known.name == self.name) {
            Some(known) => {
                known.calls = known.calls.saturating_add(self.calls);
                known.seconds += self.seconds;
                known.families.extend(self.families);
            }
            None => routines.push(self),
        }
    }
}

impl Finding {
    pub fn fails_the_run(&self) -> bool {
        self.grade == Grade::Fault && self.waived.is_none()
    }

    pub fn reproducer_name(&self) -> String {
        let Self { grade, symbol, kind, .. } = self;
        format!("{grade}-{}-{kind}.c", symbol.replace('/', "_").trim_end_matches('_'))
    }

    /// Failures of one kind in one routine are taken for one bug.
    pub fn cause(&self) -> (String, Symptom, bool) {
        (self.routine.clone(), self.kind, self.in_batched_form)
    }

    /// Adds this to a list, as a new entry or to the one with the same cause and grade.
    pub fn add_to(self, findings: &mut Vec<Self>) {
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
