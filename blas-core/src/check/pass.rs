//! The environment in which the library is loaded for one run over all routines.

use super::isolate::Patience;
use super::options::{Options, Target};
use crate::generate::Depth;
use std::collections::BTreeMap;
use std::time::Duration;

const THREAD_VARIABLES: [&str; 4] =
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "BLIS_NUM_THREADS", "MKL_NUM_THREADS"];
pub const KERNEL_VARIABLES: [&str; 9] = [
    "BLIS_ARCH_TYPE",
    "BLIS_MODEL_TYPE",
    "FLEXIBLAS",
    "MKL_CBWR",
    "MKL_ENABLE_INSTRUCTIONS",
    "MKL_INTERFACE_LAYER",
    "MKL_THREADING_LAYER",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
];
/// The thread count of the second pass at full depth.
const SEVERAL_THREADS: usize = 4;

#[derive(Clone)]
pub struct Pass {
    /// What sets it apart from the other passes of the run.
    pub setting: String,
    /// The variables that choose kernels, the swept one among them.
    pub variables: BTreeMap<String, String>,
    pub threads: usize,
}

pub fn inherited_variables(works_on_host: bool) -> BTreeMap<String, String> {
    let of_cpu_libraries = if works_on_host { &KERNEL_VARIABLES[..] } else { &[] };
    of_cpu_libraries
        .iter()
        .chain(&["BLAS_DEVICE"])
        .filter_map(|&name| Some((name.to_owned(), std::env::var(name).ok()?)))
        .collect()
}

impl Pass {
    /// A library that works only on a device has no threads to vary.
    pub fn all(options: &Options, works_on_host: bool) -> Vec<Self> {
        let tries_threads =
            options.effort.depth == Depth::Full && works_on_host && options.cases.is_empty();
        let counts = options
            .threads
            .map_or(if tries_threads { vec![1, SEVERAL_THREADS] } else { vec![1] }, |threads| {
                vec![threads]
            });
        let swept = options.sweep.as_ref().map_or(vec![None], |(name, values)| {
            values.iter().map(|value| Some((name.clone(), value.clone()))).collect()
        });
        let pass = |swept: &Option<(String, String)>, threads: usize| {
            let words = swept
                .iter()
                .map(|(name, value)| format!("{name}={value}"))
                .chain((counts.len() > 1).then(|| format!("threads={threads}")));
            let mut variables = inherited_variables(works_on_host);
            variables.extend(swept.clone());
            Self { setting: words.collect::<Vec<_>>().join(" "), variables, threads }
        };
        swept
            .iter()
            .flat_map(|swept| counts.iter().map(move |&threads| pass(swept, threads)))
            .collect()
    }

    /// All that is set before the library is loaded.
    pub fn environment(&self) -> BTreeMap<String, String> {
        THREAD_VARIABLES
            .iter()
            .map(|&name| (name.to_owned(), self.threads.to_string()))
            .chain(self.variables.clone())
            .collect()
    }

    pub fn is_threaded(&self) -> bool {
        let environment = self.environment();
        THREAD_VARIABLES.iter().any(|&name| environment[name] != "1")
    }

    /// A GPU library may compile a kernel in a call, and threads spin while they wait for each other.
    pub fn patience(&self, options: &Options, is_hip: bool) -> Patience {
        let slowness = if is_hip {
            60
        } else if self.is_threaded() {
            10
        } else {
            1
        };
        Patience {
            base: slowness
                * Duration::from_millis(if options.effort.depth == Depth::Quick {
                    500
                } else {
                    1000
                }),
            per_unit: slowness * Duration::from_nanos(500),
            captures_output: matches!(options.target, Target::File(_)),
        }
    }
}
