//! A dialect as one library speaks it.

use crate::dialect::{Api, Convention, Dialect, Entry};
use crate::judge::Callee;
use crate::spec::Subject;
use crate::sys::Library;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interface {
    pub dialect: Dialect,
    /// Only for `f77` and `cblas`.
    #[serde(flatten)]
    pub convention: Convention,
}

impl Interface {
    /// The entry points that the library has for a typed routine.
    pub(crate) fn callees(&self, library: &Library, subject: Subject) -> Vec<Callee> {
        let Self { dialect, ref convention } = *self;
        let routine = subject.routine;
        let entries: Vec<_> = if dialect.is_netlib() {
            let names = || [&routine.name].into_iter().chain(routine.netlib.also);
            dialect
                .forms(subject)
                .into_iter()
                .flat_map(|form| {
                    names().map(move |name| convention.entry(subject, dialect, form, name))
                })
                .collect()
        } else {
            let apis = Api::all(dialect, subject);
            if matches!(dialect, Dialect::Cublas | Dialect::Cusparse) {
                let first = |api: Api| {
                    api.nvidia_entries(subject)
                        .into_iter()
                        .find_map(|entry| Callee::find(library, entry).ok())
                };
                return apis.filter(|api| !api.fortran).filter_map(first).collect();
            }
            let is_nvidia = library.is_over_cublas(dialect);
            let entry = |entry: Entry| Entry {
                has_runtime_types: entry.has_runtime_types
                    || dialect == Dialect::Hipblas && hipblas_version(library) == 3,
                is_nvidia,
                ..entry
            };
            apis.flat_map(|api| api.hip_entries(subject)).map(entry).collect()
        };
        entries.into_iter().filter_map(|entry| Callee::find(library, entry).ok()).collect()
    }
}

/// hipBLAS has no call that tells. Version 2 brought the `_v2` and `_64` names, and 3 dropped the first.
pub(super) fn hipblas_version(library: &Library) -> u8 {
    match ["hipblasDotEx_v2", "hipblasDotEx_64"].map(|name| library.function(name).is_some()) {
        [true, _] => 2,
        [_, true] => 3,
        _ => 1,
    }
}
