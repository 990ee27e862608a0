//! Calls in rocBLAS's terms: rocblas-bench's flags, and the files that hold them.
//!
//! A [`Request`] is resolved against the specs by the names and kinds of their parameters.

mod binding;
mod calls;
mod function;
mod header;
mod keys;
mod log;
mod record;
mod request;
mod resolve;
mod show;
mod text;
mod yaml;

pub(crate) use calls::digest;
pub use calls::{Listed, Reading, Workload};
pub use function::Function;
pub use header::{has_bytes, has_flops};
pub(crate) use record::Remarks;
pub use record::{Origin, Record, Remark};
pub use request::{Initialization, Request};
pub(crate) use resolve::HEAVIEST_WHOLE;
pub use resolve::{Change, Purpose, Resolved};
