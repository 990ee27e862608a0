//! All of the engine's `unsafe` code: foreign calls, raw memory, signals and processes.
//!
//! A library under test is trusted to have the signatures that its symbol names stand for. Any
//! other mistake it makes can still corrupt this process, which is why `check` uses workers.
#![allow(unsafe_code)]

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!("blas-tests runs on Linux, on x86-64 and AArch64");

mod arena;
mod device;
mod fp_mode;
mod function;
mod heap;
mod host_session;
mod inquiry;
mod interrupt;
mod library;
mod process;
mod rig;
mod signals;
mod watch;
mod xerbla;

pub use device::DeviceSession;
pub use function::Function;
pub use heap::{keep_freed_memory, prefer_huge_pages, room_for};
pub use host_session::HostSession;
pub use inquiry::{describe, intercept_errors};
pub use interrupt::{catch_interrupts, not_interrupted};
pub use library::{Library, Lookup};
pub use process::{Child, Exit, Sender, end_at_once, set_variables, shared_counter, wait_for_any};
pub use rig::{Rig, copy_rate};
pub use signals::record_faults;
pub use watch::Watch;

/// What came of a call, besides what it left in memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    /// What a device library returned.
    pub status: i32,
    /// The position that a CPU library gave to `xerbla`.
    pub complaint: Option<i32>,
    /// The floating-point control bits before and after, if they differ.
    pub fp_mode_change: Option<(u64, u64)>,
    /// The place of an integer or letter argument that was overwritten.
    pub changed_argument: Option<usize>,
    pub device_fault: Option<DeviceFault>,
    pub capture_error: Option<String>,
    /// Whether the device is too small for the call, which then cannot be judged.
    pub lacks_memory: bool,
    /// Whether the runtime left out a kernel, so that the outputs mean nothing.
    pub is_status_only: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeviceFault {
    pub message: String,
    pub address: Option<usize>,
    /// Whether it was an access to memory that is not mapped.
    pub is_access: bool,
}
