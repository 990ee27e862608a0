//! Calls to a library that works on a device, with the HIP or CUDA runtime under it.

mod descriptors;
mod graphs;
mod memory;
mod paging;
mod runtime;
mod session;

pub use runtime::{ERROR_MESSAGE, Runtime};
pub use session::{DeviceSession, Ready};
