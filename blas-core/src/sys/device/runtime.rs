//! The runtime that a library itself uses: the HIP that it loads, or else the CUDA driver.

use super::memory::Memory;
use super::paging::Driver;
use super::session::Handle;
use crate::sys::function::out;
use crate::sys::{DeviceFault, Function, Library};
use crate::{Error, Result};
use std::ffi::{CStr, c_char};
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};
use strum::VariantArray;

/// Exports of the bundled backend that say more about its last failure.
pub const ERROR_MESSAGE: &str = "blas_hip_error_message";
const FAULT_ADDRESS: &str = "blas_hip_fault_address";
/// A stand-in runtime that runs no kernels has this, which counts the thread's launches since it was last called.
const SKIPPED_LAUNCHES: &str = "blas_tests_skipped_launches";
pub const CUDA_DRIVER: &str = "libcuda.so.1";

// HIP and CUDA give these the same numbers.
pub const OUT_OF_MEMORY: i32 = 2;
const ILLEGAL_ADDRESS: i32 = 700;
const NON_BLOCKING: usize = 1;

/// The calls that take the same arguments in both runtimes, but for [`Self::Copy`].
#[derive(Clone, Copy, strum::VariantArray)]
pub enum Procedure {
    CountDevices,
    Allocate,
    Free,
    Copy,
    CreateStream,
    DestroyStream,
    Wait,
    BeginCapture,
    EndCapture,
    Instantiate,
    LaunchGraph,
    DestroyExecutable,
    DestroyGraph,
}

impl Procedure {
    fn name(self, is_cuda: bool) -> &'static str {
        let (hip, cuda) = match self {
            Self::CountDevices => ("hipGetDeviceCount", "cuDeviceGetCount"),
            Self::Allocate => ("hipMalloc", "cuMemAlloc_v2"),
            Self::Free => ("hipFree", "cuMemFree_v2"),
            Self::Copy => ("hipMemcpyAsync", "cuMemcpyAsync"),
            Self::CreateStream => ("hipStreamCreateWithFlags", "cuStreamCreate"),
            Self::DestroyStream => ("hipStreamDestroy", "cuStreamDestroy_v2"),
            Self::Wait => ("hipStreamSynchronize", "cuStreamSynchronize"),
            Self::BeginCapture => ("hipStreamBeginCapture", "cuStreamBeginCapture_v2"),
            Self::EndCapture => ("hipStreamEndCapture", "cuStreamEndCapture"),
            Self::Instantiate => ("hipGraphInstantiate", "cuGraphInstantiateWithFlags"),
            Self::LaunchGraph => ("hipGraphLaunch", "cuGraphLaunch"),
            Self::DestroyExecutable => ("hipGraphExecDestroy", "cuGraphExecDestroy"),
            Self::DestroyGraph => ("hipGraphDestroy", "cuGraphDestroy"),
        };
        if is_cuda { cuda } else { hip }
    }
}

#[derive(Clone, Copy)]
pub enum Direction {
    ToDevice = 1,
    ToHost = 2,
    /// Told from the addresses.
    Either = 4,
}

/// A runtime call that did not return 0.
pub struct Refusal {
    pub code: i32,
    pub message: String,
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.message)
    }
}

pub type Answer<T = ()> = std::result::Result<T, Refusal>;

pub struct Runtime {
    /// Where the runtime's symbols are.
    pub(super) symbols: Library,
    is_cuda: bool,
    functions: Vec<Option<Function>>,
    set_device: Function,
    skipped_launches: Option<Function>,
    /// Looked for once a device has been entered.
    pub(super) update_graph: OnceLock<Option<Function>>,
    /// For CUDA, each device's primary context once it has been used.
    contexts: Vec<OnceLock<usize>>,
    /// Mapping memory takes far longer than a test, so sessions pass theirs on.
    idle_memory: Mutex<Vec<Memory>>,
    /// A vendor's handle is dear too, and destroying one waits for the whole device.
    pub(super) idle_handles: Mutex<Vec<Handle>>,
}

impl Runtime {
    pub(in crate::sys) fn under(library: &Library) -> Result<Self> {
        let is_cuda = library.function(Procedure::Allocate.name(false)).is_none();
        let symbols = match is_cuda {
            true => Library::open(Path::new(CUDA_DRIVER)).map_err(|error| {
                Error(format!(
                    "the library loads no HIP runtime, and there is no CUDA driver: {error}"
                ))
            })?,
            false => library.alias(),
        };
        let find = |procedure: &Procedure| symbols.function(procedure.name(is_cuda));
        let mut runtime = Self {
            functions: Procedure::VARIANTS.iter().map(find).collect(),
            set_device: symbols.require(if is_cuda {
                "cuCtxSetCurrent"
            } else {
                "hipSetDevice"
            })?,
            skipped_launches: symbols.function(SKIPPED_LAUNCHES),
            symbols,
            is_cuda,
            update_graph: OnceLock::new(),
            contexts: Vec::new(),
            idle_memory: Mutex::default(),
            idle_handles: Mutex::default(),
        };
        let mut count = 0_i32;
        // SAFETY: one takes flags, and the other a pointer to an int.
        unsafe {
            if is_cuda {
                runtime.call_named("cuInit", &[0])?;
            }
            runtime.call(Procedure::CountDevices, &[out(&mut count)])?;
        }
        runtime.contexts.resize_with(count.max(0) as usize, OnceLock::new);
        if count < 1 {
            Err(Error("the library's runtime finds no device".to_owned()))
        } else {
            Ok(runtime)
        }
    }

    pub fn device_count(&self) -> usize {
        self.contexts.len()
    }

    /// # Safety
    /// `arguments` must be valid for the procedure.
    pub(super) unsafe fn call(&self, procedure: Procedure, arguments: &[usize]) -> Answer {
        // SAFETY: passed on to the caller.
        unsafe {
            self.call_found(
                procedure.name(self.is_cuda),
                self.functions[procedure as usize],
                arguments,
            )
        }
    }

    /// # Safety
    /// As for [`Self::call`].
    unsafe fn call_named(&self, name: &str, arguments: &[usize]) -> Answer {
        // SAFETY: passed on to the caller.
        unsafe { self.call_found(name, self.symbols.function(name), arguments) }
    }

    /// # Safety
    /// As for [`Self::call`]; the function must return a status.
    pub(super) unsafe fn call_found(
        &self,
        name: &str,
        function: Option<Function>,
        arguments: &[usize],
    ) -> Answer {
        let function = function
            .ok_or_else(|| Refusal { code: -1, message: format!("the library has no `{name}`") })?;
        // SAFETY: passed on to the caller.
        match unsafe { function.call_words::<i32>(arguments) } {
            0 => Ok(()),
            code => {
                let meaning =
                    if code == ILLEGAL_ADDRESS { ", an illegal memory access" } else { "" };
                let plain = || format!("{name} failed with status {code}{meaning}");
                Err(Refusal { code, message: self.explanation().unwrap_or_else(plain) })
            }
        }
    }

    /// Makes a device the calling thread's.
    pub(super) fn enter(&self, device: usize) -> Answer {
        let context = &self.contexts[device];
        // SAFETY: the arguments follow the driver's declarations. A context is never released.
        unsafe {
            if self.is_cuda && context.get().is_none() {
                let (mut handle, mut retained) = (0_i32, 0_usize);
                self.call_named("cuDeviceGet", &[out(&mut handle), device])?;
                self.call_named(
                    "cuDevicePrimaryCtxRetain",
                    &[out(&mut retained), handle as usize],
                )?;
                context.get_or_init(|| retained);
            }
            self.call_found(
                "choosing a device",
                Some(self.set_device),
                &[*context.get().unwrap_or(&device)],
            )
        }
    }

    pub(super) fn create_stream(&self) -> Answer<usize> {
        let mut stream = 0_usize;
        // SAFETY: takes a pointer to a stream, and flags.
        unsafe { self.call(Procedure::CreateStream, &[out(&mut stream), NON_BLOCKING]) }?;
        Ok(stream)
    }

    /// # Safety
    /// Both sides must hold `bytes` until the stream has been waited for.
    pub(super) unsafe fn copy(
        &self,
        [to, from, bytes]: [usize; 3],
        direction: Direction,
        stream: usize,
    ) -> Answer {
        // SAFETY: passed on to the caller. CUDA tells the direction from the addresses.
        unsafe {
            match (bytes, self.is_cuda) {
                (0, _) => Ok(()),
                (_, true) => self.call(Procedure::Copy, &[to, from, bytes, stream]),
                (_, false) => {
                    self.call(Procedure::Copy, &[to, from, bytes, direction as usize, stream])
                }
            }
        }
    }

    /// Memory on a device that has been entered.
    pub(super) fn borrow_memory(&self, device: usize) -> Memory {
        let mut idle = self.idle_memory.lock().unwrap_or_else(PoisonError::into_inner);
        let found = idle.iter().position(|memory| memory.device == device);
        found.map_or_else(|| Memory::new(self, device), |found| idle.swap_remove(found))
    }

    pub(super) fn return_memory(&self, memory: Memory) {
        self.idle_memory.lock().unwrap_or_else(PoisonError::into_inner).push(memory);
    }

    pub fn runs_kernels(&self) -> bool {
        self.skipped_launches.is_none()
    }

    pub(super) fn has_skipped_a_launch(&self) -> bool {
        // SAFETY: takes nothing and returns an int.
        self.skipped_launches.is_some_and(|count| unsafe { count.call_words::<i32>(&[]) } > 0)
    }

    /// Whether operands can be put between unmapped pages.
    pub fn is_paged(&self) -> Result<bool> {
        self.enter(0)?;
        Ok(Memory::new(self, 0).is_paged())
    }

    /// Whether it is the bundled backend's CPU runtime, which guards all memory itself.
    pub fn is_emulated(&self) -> Result<bool> {
        self.enter(0)?;
        Ok(self.symbols.is_bundled() && Driver::under(self).is_none())
    }

    /// The bundled backend's account of this thread's last failure.
    pub(super) fn explanation(&self) -> Option<String> {
        // SAFETY: takes nothing, and returns null or a C string that lives until the next failure.
        unsafe {
            let text = self.symbols.function(ERROR_MESSAGE)?.call_words::<*const c_char>(&[]);
            (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().into_owned())
        }
    }

    pub(super) fn fault(&self, Refusal { code, message }: Refusal) -> DeviceFault {
        // SAFETY: takes nothing and returns a pointer.
        let address = self
            .symbols
            .function(FAULT_ADDRESS)
            .map(|function| unsafe { function.call_words::<usize>(&[]) });
        DeviceFault {
            message,
            address: address.filter(|&address| address != 0),
            is_access: code == ILLEGAL_ADDRESS,
        }
    }

    /// A kernel's failure that the bundled backend met while it waited in a call.
    pub(super) fn fault_within_call(&self) -> Option<DeviceFault> {
        let message = self.explanation()?;
        let code = if message.contains(&format!("(error {ILLEGAL_ADDRESS})")) {
            ILLEGAL_ADDRESS
        } else {
            -1
        };
        Some(self.fault(Refusal { code, message }))
    }
}
