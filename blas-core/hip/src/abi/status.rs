//! Why a call fails, and how each library says so.

use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::enums::{HipError, HipblasStatus, HipsparseStatus, RocblasStatus};
use super::report;
use crate::runtime::Error;

pub enum Failure {
    InvalidHandle,
    InvalidPointer,
    InvalidSize,
    InvalidValue,
    NotImplemented,
    SizeQueryMismatch,
    Runtime(Box<Error>),
}

pub type Outcome = Result<(), Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Runtime(Box::new(error))
    }
}

impl Failure {
    #[inline]
    pub fn when(self, condition: bool) -> Outcome {
        if condition { Err(self) } else { Ok(()) }
    }

    fn is_out_of_memory(&self) -> bool {
        matches!(self, Self::Runtime(error) if error.code == HipError::OutOfMemory)
    }

    fn record(&self) {
        match self {
            Self::InvalidHandle => report::refusal(c"the handle is null: create one first"),
            Self::InvalidPointer => report::refusal(c"a pointer that the call needs is null"),
            Self::InvalidSize => report::refusal(c"a size or leading dimension is not allowed"),
            Self::InvalidValue => report::refusal(c"an enum argument is out of range"),
            Self::NotImplemented => report::refusal(c"these types or modes cannot be combined"),
            Self::SizeQueryMismatch => report::refusal(c"start and stop a size query in turn"),
            Self::Runtime(error) => report::error(error),
        }
    }
}

/// Keeps a panic from crossing into C.
#[inline(always)]
pub fn guard(call: impl FnOnce() -> Outcome) -> Outcome {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| Err(panicked()))
}

#[cold]
fn panicked() -> Failure {
    let message = "blas-hip has a bug: please report the panic printed on standard error";
    Error::new(HipError::Unknown, message).into()
}

#[inline(never)]
pub fn rocblas(outcome: Outcome) -> c_int {
    (match outcome.inspect_err(Failure::record) {
        Ok(()) => RocblasStatus::Success,
        Err(Failure::InvalidHandle) => RocblasStatus::InvalidHandle,
        Err(Failure::InvalidPointer) => RocblasStatus::InvalidPointer,
        Err(Failure::InvalidSize) => RocblasStatus::InvalidSize,
        Err(Failure::InvalidValue) => RocblasStatus::InvalidValue,
        Err(Failure::NotImplemented) => RocblasStatus::NotImplemented,
        Err(Failure::SizeQueryMismatch) => RocblasStatus::SizeQueryMismatch,
        Err(failure) if failure.is_out_of_memory() => RocblasStatus::MemoryError,
        Err(Failure::Runtime(_)) => RocblasStatus::InternalError,
    }) as c_int
}

#[inline(never)]
pub fn hipblas(outcome: Outcome) -> c_int {
    (match outcome.inspect_err(Failure::record) {
        Ok(()) => HipblasStatus::Success,
        Err(Failure::InvalidHandle) => HipblasStatus::NotInitialized,
        Err(Failure::NotImplemented) => HipblasStatus::NotSupported,
        Err(failure) if failure.is_out_of_memory() => HipblasStatus::AllocFailed,
        Err(Failure::Runtime(_)) => HipblasStatus::InternalError,
        Err(_) => HipblasStatus::InvalidValue,
    }) as c_int
}

/// hipBLAS refuses an unknown enum before it looks at anything else.
#[cold]
pub fn invalid_enum() -> c_int {
    Failure::InvalidValue.record();
    HipblasStatus::InvalidEnum as c_int
}

#[inline(never)]
pub fn hipsparse(outcome: Outcome) -> c_int {
    (match outcome.inspect_err(Failure::record) {
        Ok(()) => HipsparseStatus::Success,
        Err(failure) if failure.is_out_of_memory() => HipsparseStatus::AllocFailed,
        Err(Failure::Runtime(_)) => HipsparseStatus::InternalError,
        Err(_) => HipsparseStatus::InvalidValue,
    }) as c_int
}

pub fn hip(outcome: Outcome) -> c_int {
    (match outcome.inspect_err(Failure::record) {
        Ok(()) => HipError::Success,
        Err(Failure::Runtime(error)) => error.code,
        Err(_) => HipError::InvalidValue,
    }) as c_int
}
