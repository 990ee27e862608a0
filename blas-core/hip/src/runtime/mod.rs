//! What the library needs of a device, and the choice of one by `BLAS_DEVICE`.
//!
//! Addresses, streams and graphs come from the C caller, who answers for them as with real HIP.

mod cpu;
mod gpu;

use std::cell::Cell;
use std::env;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::abi::enums::{CaptureMode, CopyKind, HipError, StreamFlags};
use crate::grid::{Grid, Limits};
use crate::kernel::{Argument, Kernel};

/// A pointer to host or device memory.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Address(pub usize);

impl Address {
    pub const NULL: Self = Self(0);

    pub fn is_null(self) -> bool {
        self == Self::NULL
    }

    pub fn pointer<T>(self) -> *mut T {
        self.0 as *mut T
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Stream(usize);

impl Stream {
    /// The current device's null stream.
    pub const DEFAULT: Self = Self(0);
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Graph(usize);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct GraphExec(usize);

pub struct Launch<'a> {
    pub kernel: &'static Kernel,
    pub grid: Grid,
    pub arguments: &'a [&'a dyn Argument],
}

#[derive(Clone, Debug)]
pub struct Error {
    pub code: HipError,
    /// What happened and, where there is one, the remedy.
    pub message: String,
    /// Where a kernel faulted, or null.
    pub address: Address,
}

impl Error {
    pub fn new(code: HipError, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), address: Address::NULL }
    }
}

pub type Result<T> = std::result::Result<T, Error>;

thread_local! {
    static CURRENT_DEVICE: Cell<usize> = const { Cell::new(0) };
}

/// Methods act on the calling thread's current device. Allocating, `zero_now` and a kernel's first
/// launch are all allowed during a capture, and disturb none.
pub trait Runtime: Send + Sync {
    fn limits(&self) -> Limits;
    fn device_count(&self) -> usize;

    /// Whether a stream's work waits until someone waits for it.
    fn defers_work(&self) -> bool {
        false
    }

    fn device(&self) -> Result<usize> {
        Ok(CURRENT_DEVICE.get())
    }

    fn set_device(&self, device: usize) -> Result<()> {
        CURRENT_DEVICE.set(device);
        Ok(())
    }

    fn allocate(&self, bytes: usize) -> Result<Address>;
    /// Memory that the host and every device reach at the same address. It is never freed.
    fn allocate_on_host(&self, bytes: usize) -> Result<Address>;
    fn free(&self, memory: Address) -> Result<()>;

    fn copy(
        &self,
        to: Address,
        from: Address,
        bytes: usize,
        kind: CopyKind,
        stream: Stream,
    ) -> Result<()>;
    fn zero(&self, memory: Address, bytes: usize, stream: Stream) -> Result<()>;
    /// Zeroes memory that no stream is using, before it returns.
    fn zero_now(&self, memory: Address, bytes: usize) -> Result<()>;
    fn launch(&self, launch: &Launch, stream: Stream) -> Result<()>;

    fn create_stream(&self, flags: StreamFlags) -> Result<Stream>;
    fn destroy_stream(&self, stream: Stream) -> Result<()>;
    fn wait(&self, stream: Stream) -> Result<()>;
    fn wait_for_device(&self) -> Result<()>;

    fn begin_capture(&self, stream: Stream, mode: CaptureMode) -> Result<()>;
    fn is_capturing(&self, stream: Stream) -> Result<bool>;
    fn end_capture(&self, stream: Stream) -> Result<Graph>;
    fn instantiate(&self, graph: Graph) -> Result<GraphExec>;
    fn launch_graph(&self, executable: GraphExec, stream: Stream) -> Result<()>;
    fn destroy_executable(&self, executable: GraphExec) -> Result<()>;
    fn destroy_graph(&self, graph: Graph) -> Result<()>;
}

/// Starts the runtime on first use.
pub fn get() -> Result<&'static dyn Runtime> {
    static RUNTIME: OnceLock<Result<Box<dyn Runtime>>> = OnceLock::new();
    let choice = || env::var_os("BLAS_DEVICE").unwrap_or_default();
    let runtime = RUNTIME.get_or_init(|| start(&choice().to_string_lossy()));
    runtime.as_deref().map_err(Clone::clone)
}

fn start(choice: &str) -> Result<Box<dyn Runtime>> {
    let with_way_out = |mut error: Error| {
        error.message += ". To run without a GPU, set BLAS_DEVICE=cpu";
        error
    };
    match choice {
        "cpu" => Ok(Box::new(cpu::Cpu::start()?)),
        "nvidia" => gpu::start_nvidia().map_err(with_way_out),
        "amd" => gpu::start_amd().map_err(with_way_out),
        "auto" | "" => {
            // A GPU that is there but unusable is reported, lest a CPU run pass for a GPU run.
            let mut tries = ["amd", "nvidia"].into_iter().map(start);
            let found =
                tries.find(|tried| !matches!(tried, Err(e) if e.code == HipError::NoDevice));
            found.unwrap_or_else(|| start("cpu"))
        }
        _ => {
            let message = format!("BLAS_DEVICE is `{choice}`: set it to auto, cpu, nvidia or amd");
            Err(Error::new(HipError::NotInitialized, message))
        }
    }
}

/// Everything behind a lock stays consistent at each step, so a panic elsewhere spoils nothing.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
