//! What a benchmark measured, as its JSON report stores it.

use serde::{Deserialize, Serialize};

/// Raised when a field is removed or changes its meaning.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Benchmark {
    /// Tells it from the report of a check, too.
    pub bench_format: u32,
    /// The library, then the one that it is set against.
    pub libraries: Vec<String>,
    /// What a plain copy reads and writes in a second, where the library works.
    pub copy_bytes_per_second: f64,
    pub rows: Vec<Row>,
    /// Each call that got no figure, and why.
    pub left_out: Vec<String>,
    /// Each call that a library answered wrongly, in full.
    pub faults: Vec<String>,
    /// Why the calls after the last row were not timed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub incomplete: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// Such as `gemv`, and `dgemv`.
    pub routine: String,
    pub typed: String,
    /// 1 for vectors, 2 for a matrix with vectors, 3 for several matrices.
    pub level: u8,
    /// `plain`, `batched` or `strided`.
    pub form: String,
    pub arguments: String,
    /// The largest size.
    pub size: i64,
    pub batch_count: i64,
    /// Whether no inc or ld leaves a gap.
    pub is_dense: bool,
    /// The leading columns of rocblas-bench's CSV, for a call that was asked for in its terms.
    pub columns: Vec<(String, String)>,
    pub cold_calls: u32,
    pub timed_calls: u32,
    /// Of all batches. Each operand counts once if it is read, and once if it is written.
    pub flops: f64,
    pub bytes: f64,
    /// Of one call.
    pub seconds: f64,
    /// The least time that the ceilings allow, over `seconds`.
    pub share: f64,
    pub against: Option<Against>,
    /// Whether the oracle was given one period of data that repeats.
    pub is_sampled: bool,
    pub oracle_seconds: f64,
    /// The relative error in the Frobenius norm, in each pointer mode that was judged.
    pub errors: Vec<f64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Against {
    pub seconds: f64,
    /// The other library's time over the first's: the least, the median and the greatest round.
    pub speedup: [f64; 3],
}

impl Row {
    pub fn speedup(&self) -> Option<f64> {
        self.against.map(|against| against.speedup[1])
    }
}

pub fn geometric_mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let logarithms: Vec<_> = values.map(f64::ln).collect();
    (!logarithms.is_empty())
        .then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp())
}
