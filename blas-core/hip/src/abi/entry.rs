//! What all C functions of a routine share. Each only names its `Entry` and passes its arguments
//! on, so that thousands of them cost little to compile.

use std::ffi::c_int;

use super::enums::{Choice, ComputeLevel, Datatype, HipDatatype, RocblasStatus};
use super::handles::BorrowedHandle;
use super::status::Failure::InvalidHandle;
use super::status::{self, Failure, Outcome};
use crate::handle::Handle;

/// How a routine was called: the flags below, of which rocBLAS's plain form has none.
#[derive(Clone, Copy)]
pub struct Entry(pub u8);

pub const HIPBLAS: u8 = 1;
pub const HIPSPARSE: u8 = 2;
pub const V2: u8 = 4;
pub const POINTER_ARRAYS: u8 = 8;
pub const STRIDES: u8 = 16;
pub const WIDE: u8 = 32;

/// In all three libraries.
const SUCCESS: c_int = RocblasStatus::Success as c_int;

impl Entry {
    pub fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }

    pub fn datatype(self, value: c_int) -> Choice<Datatype> {
        if self.has(V2) { Choice::<HipDatatype>::of(value).datatype() } else { Choice::of(value) }
    }

    pub fn compute_type(self, value: c_int, operands: Choice<Datatype>) -> Choice<Datatype> {
        match self.has(V2) {
            true => Choice::<ComputeLevel>::of(value).datatype(operands),
            false => Choice::of(value),
        }
    }

    /// A `hipblasComputeType_t` that is out of range is only unsupported, as in real hipBLAS.
    pub fn accepts_compute_type(self, value: c_int) -> bool {
        self.has(V2) || self.datatype(value).is_named()
    }

    /// Inlined, since a call of rotg on the host takes only nanoseconds.
    #[inline(always)]
    pub fn run(
        self,
        handle: BorrowedHandle,
        enums_are_named: bool,
        routine: impl FnOnce(&mut Handle) -> Outcome,
    ) -> c_int {
        if self.has(HIPBLAS) && !enums_are_named {
            return status::invalid_enum();
        }
        let outcome = match handle {
            None => Err(InvalidHandle),
            Some(handle) if !handle.memory.is_querying => {
                status::guard(|| routine(&mut handle.inner))
            }
            Some(_) if self.has(HIPBLAS | HIPSPARSE) => Ok(()),
            Some(_) => return RocblasStatus::SizeUnchanged as c_int,
        };
        outcome.map_or_else(|failure| self.status_of(failure), |()| SUCCESS)
    }

    #[cold]
    fn status_of(self, failure: Failure) -> c_int {
        match self {
            _ if self.has(HIPBLAS) => status::hipblas(Err(failure)),
            _ if self.has(HIPSPARSE) => status::hipsparse(Err(failure)),
            _ => status::rocblas(Err(failure)),
        }
    }
}
