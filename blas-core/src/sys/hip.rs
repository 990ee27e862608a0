//! The HIP runtime, found through the library under test.

use super::function::out;
use super::{DeviceFault, Function, Library};
use crate::{Error, Result};
use std::ffi::{CStr, c_char};

/// Exports of the bundled backend that say more about its last failure.
pub const ERROR_MESSAGE: &str = "blas_hip_error_message";
const FAULT_ADDRESS: &str = "blas_hip_fault_address";

/// A runtime function that returns a `hipError_t`.
#[derive(Clone, Copy)]
pub struct Procedure {
    name: &'static str,
    function: Function,
}

#[derive(Clone, Copy)]
pub struct Hip<'a>(pub &'a Library);

impl Hip<'_> {
    pub fn find(self, name: &'static str) -> Result<Procedure> {
        Ok(Procedure { name, function: self.0.require(name)? })
    }

    /// # Safety
    /// `arguments` must be valid for the procedure.
    pub unsafe fn call(self, procedure: Procedure, arguments: &[usize]) -> Result<()> {
        // SAFETY: passed on to the caller.
        match unsafe { procedure.function.call_words::<i32>(arguments) } {
            0 => Ok(()),
            code => Err(Error(
                self.explanation()
                    .unwrap_or_else(|| format!("{} failed with status {code}", procedure.name)),
            )),
        }
    }

    /// # Safety
    /// As for [`Self::call`].
    pub unsafe fn call_named(self, name: &'static str, arguments: &[usize]) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { self.call(self.find(name)?, arguments) }
    }

    /// The bundled backend's account of this thread's last failure.
    pub fn explanation(self) -> Option<String> {
        // SAFETY: takes nothing, and returns null or a C string that lives until the next failure.
        unsafe {
            let text = self.0.function(ERROR_MESSAGE)?.call_words::<*const c_char>(&[]);
            (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().into_owned())
        }
    }

    pub fn fault(self, message: String) -> DeviceFault {
        // SAFETY: takes nothing and returns a pointer.
        let address = self
            .0
            .function(FAULT_ADDRESS)
            .map(|function| unsafe { function.call_words::<usize>(&[]) });
        DeviceFault { message, address: address.filter(|&address| address != 0) }
    }
}

/// How many devices the library's runtime offers. None is an error.
pub fn device_count(library: &Library) -> Result<usize> {
    let mut count = 0_i32;
    // SAFETY: takes a pointer to an int.
    unsafe { Hip(library).call_named("hipGetDeviceCount", &[out(&mut count)]) }?;
    usize::try_from(count)
        .ok()
        .filter(|&count| count > 0)
        .ok_or_else(|| Error("the HIP runtime finds no device".to_owned()))
}
