//! The C interface. The build script wraps every public function of `handles`, `hip` and
//! `report`, and every routine.

pub mod enums;
mod handles;
mod hip;
mod report;
pub mod status;

use std::mem::MaybeUninit;

pub use exports::symbol;
use status::{Failure, Outcome};

use crate::runtime::Address;

type ConstAddress = Address;

/// A C pointer through which a call returns a value.
type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// Runs `make` only if there is somewhere to put its value.
fn output<T, E: Into<Failure>>(out: Out<T>, make: impl FnOnce() -> Result<T, E>) -> Outcome {
    let out = out.ok_or(Failure::InvalidPointer)?;
    out.write(make().map_err(Into::into)?);
    Ok(())
}

// Names and parameter lists are the vendors', and one template serves both integer widths.
#[allow(unsafe_code, non_snake_case, clippy::too_many_arguments)]
mod exports {
    use std::ffi::{c_char, c_int, c_uint, c_void};

    use super::enums::*;
    use super::handles::{self, BorrowedHandle, OwnedHandle};
    use super::status::{self, Failure::InvalidHandle, Outcome};
    use super::{ConstAddress, Out, hip, report};
    use crate::operands::*;
    use crate::routines;
    use crate::runtime::{Address, Graph, GraphExec, Stream};

    struct Symbol(*const c_void);

    // SAFETY: it points to code, which never changes.
    unsafe impl Sync for Symbol {}

    include!(concat!(env!("OUT_DIR"), "/exports.rs"));

    /// The C function of this name, as `dlsym` finds it in `libblas_hip.so`. The Fortran shims
    /// (`NAME_fortran`) are served too, and so are the HIP calls in a build for AMD.
    pub fn symbol(name: &str) -> Option<*const c_void> {
        let position = SYMBOLS.binary_search_by_key(&name, |entry| entry.0).ok()?;
        Some(SYMBOLS[position].1.0)
    }
}
