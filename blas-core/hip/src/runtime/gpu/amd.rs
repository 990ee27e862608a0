//! AMD GPUs, through the HIP runtime that hip-sys links.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int};
use std::mem::{self, transmute};
use std::ptr::null_mut;
use std::sync::OnceLock;

use hip_sys::hiprt as sys;

use super::{Binary, Compiler, Functions, LIMITS, argument_pointers, driver_error};
use crate::abi::enums::{CaptureMode, CopyKind, HipError, StreamFlags};
use crate::grid::Limits;
use crate::runtime::{Address, Error, Graph, GraphExec, Launch, Result, Runtime, Stream};

/// Calls HIP and checks its status. That is read as an integer, because newer runtimes return
/// codes that the enum of hip-sys lacks.
macro_rules! hip {
    (@any $argument:expr) => { _ };
    ($function:ident($($argument:expr),*)) => {{
        let declared: unsafe extern "C" fn($(hip!(@any $argument)),*) -> _ = sys::$function;
        // SAFETY: each pointer is to a live local, or is an address or a handle that HIP gave out
        // or that the C caller answers for.
        check(stringify!($function), unsafe { declared.returning_integer()($($argument),*) })
    }};
}

trait HipFunction {
    type ReturningInteger;
    fn returning_integer(self) -> Self::ReturningInteger;
}

/// Implements `HipFunction` for this many parameters and for each smaller number.
macro_rules! hip_functions {
    ($($first:ident $(, $rest:ident)*)?) => {
        impl<$($first $(, $rest)*)?> HipFunction
            for unsafe extern "C" fn($($first $(, $rest)*)?) -> sys::hipError_t
        {
            type ReturningInteger = unsafe extern "C" fn($($first $(, $rest)*)?) -> c_int;

            fn returning_integer(self) -> Self::ReturningInteger {
                // SAFETY: a C enum is returned as an integer.
                unsafe { transmute(self) }
            }
        }
        $(hip_functions!($($rest),*);)?
    };
}

hip_functions!(A, B, C, D, E, F, G, H, I, J, K);

fn check(call: &str, status: c_int) -> Result<()> {
    if status == 0 {
        return Ok(());
    }
    // SAFETY: HIP takes any integer here, and returns a static string.
    let description = unsafe {
        type Describe<Code> = unsafe extern "C" fn(Code) -> *const c_char;
        let describe =
            transmute::<Describe<sys::hipError_t>, Describe<c_int>>(sys::hipGetErrorString);
        CStr::from_ptr(describe(status))
    };
    Err(driver_error(call, status, &description.to_string_lossy()))
}

pub struct Amd {
    compiler: Compiler,
    devices: Vec<OnceLock<Result<Device>>>,
}

struct Device {
    /// For work that must stay out of the caller's streams.
    own_stream: Stream,
    functions: Functions,
}

impl Amd {
    pub fn start() -> Result<Self> {
        let mut count = 0;
        match hip!(hipGetDeviceCount(&mut count)) {
            Err(error) if error.code != HipError::NoDevice => return Err(error),
            _ => {}
        }
        if count == 0 {
            let message = "no AMD GPU was found: check `rocminfo` and HIP_VISIBLE_DEVICES";
            return Err(Error::new(HipError::NoDevice, message));
        }
        Ok(Self {
            compiler: Compiler::hiprtc()?,
            devices: (0..count).map(|_| OnceLock::new()).collect(),
        })
    }

    fn current(&self) -> Result<&Device> {
        let index = self.device()?;
        let open = || {
            // SAFETY: it is plain data. The symbol that hip-sys binds keeps this layout in ROCm 6.
            let mut properties: sys::hipDeviceProp_t = unsafe { mem::zeroed() };
            hip!(hipGetDeviceProperties(&mut properties, index as c_int))?;
            let name = properties.gcnArchName.iter().take_while(|&&letter| letter != 0);
            Ok(Device {
                own_stream: self.create_stream(StreamFlags::NonBlocking)?,
                functions: Functions::new(name.map(|&letter| letter as u8 as char).collect()),
            })
        };
        let device = self.devices[index].get_or_init(|| outside_capture(open));
        device.as_ref().map_err(Clone::clone)
    }
}

/// Runs calls that no capture should record, and that one would otherwise forbid.
fn outside_capture<R>(calls: impl FnOnce() -> Result<R>) -> Result<R> {
    let mut mode = sys::hipStreamCaptureMode::hipStreamCaptureModeRelaxed;
    hip!(hipThreadExchangeStreamCaptureMode(&mut mode))?;
    let result = calls();
    hip!(hipThreadExchangeStreamCaptureMode(&mut mode))?;
    result
}

fn load(binary: &Binary) -> Result<usize> {
    let (mut module, mut function) = (null_mut(), null_mut());
    // HIP may keep reading the image for as long as the module lives, which is for ever.
    let code = binary.code.clone().leak();
    outside_capture(|| {
        hip!(hipModuleLoadData(&mut module, code.as_ptr().cast()))?;
        hip!(hipModuleGetFunction(&mut function, module, binary.symbol.as_ptr()))
    })?;
    Ok(function as usize)
}

impl Runtime for Amd {
    fn limits(&self) -> Limits {
        LIMITS
    }

    fn device_count(&self) -> usize {
        self.devices.len()
    }

    fn device(&self) -> Result<usize> {
        let mut device = 0;
        hip!(hipGetDevice(&mut device))?;
        Ok(device as usize)
    }

    fn set_device(&self, device: usize) -> Result<()> {
        hip!(hipSetDevice(device as c_int))
    }

    fn allocate(&self, bytes: usize) -> Result<Address> {
        let mut memory = null_mut();
        outside_capture(|| hip!(hipMalloc(&mut memory, bytes)))?;
        Ok(Address(memory as usize))
    }

    fn allocate_on_host(&self, bytes: usize) -> Result<Address> {
        let (mut memory, flags) =
            (null_mut(), sys::hipHostMallocPortable | sys::hipHostMallocMapped);
        outside_capture(|| hip!(hipHostMalloc(&mut memory, bytes, flags)))?;
        Ok(Address(memory as usize))
    }

    fn free(&self, memory: Address) -> Result<()> {
        hip!(hipFree(memory.pointer()))
    }

    fn copy(
        &self,
        to: Address,
        from: Address,
        bytes: usize,
        kind: CopyKind,
        stream: Stream,
    ) -> Result<()> {
        let kind = match kind {
            CopyKind::HostToHost => sys::hipMemcpyKind::hipMemcpyHostToHost,
            CopyKind::HostToDevice => sys::hipMemcpyKind::hipMemcpyHostToDevice,
            CopyKind::DeviceToHost => sys::hipMemcpyKind::hipMemcpyDeviceToHost,
            CopyKind::DeviceToDevice => sys::hipMemcpyKind::hipMemcpyDeviceToDevice,
            CopyKind::Default => sys::hipMemcpyKind::hipMemcpyDefault,
        };
        hip!(hipMemcpyAsync(to.pointer(), from.pointer(), bytes, kind, stream.0 as _))
    }

    fn zero(&self, memory: Address, bytes: usize, stream: Stream) -> Result<()> {
        hip!(hipMemsetAsync(memory.pointer(), 0, bytes, stream.0 as _))
    }

    fn zero_now(&self, memory: Address, bytes: usize) -> Result<()> {
        let stream = self.current()?.own_stream;
        outside_capture(|| self.zero(memory, bytes, stream).and_then(|()| self.wait(stream)))
    }

    fn launch(&self, launch: &Launch, stream: Stream) -> Result<()> {
        let function = self.current()?.functions.get(launch.kernel, &self.compiler, load)?;
        let ([bx, by, bz], [tx, ty, tz]) = (launch.grid.blocks, launch.grid.threads);
        let mut arguments = argument_pointers(launch);
        let (function, stream, arguments) = (function as _, stream.0 as _, arguments.as_mut_ptr());
        hip!(hipModuleLaunchKernel(
            function,
            bx,
            by,
            bz,
            tx,
            ty,
            tz,
            0,
            stream,
            arguments,
            null_mut()
        ))
    }

    fn create_stream(&self, flags: StreamFlags) -> Result<Stream> {
        let mut stream = null_mut();
        hip!(hipStreamCreateWithFlags(&mut stream, flags as u32))?;
        Ok(Stream(stream as usize))
    }

    fn destroy_stream(&self, stream: Stream) -> Result<()> {
        hip!(hipStreamDestroy(stream.0 as _))
    }

    fn wait(&self, stream: Stream) -> Result<()> {
        hip!(hipStreamSynchronize(stream.0 as _))
    }

    fn wait_for_device(&self) -> Result<()> {
        hip!(hipDeviceSynchronize())
    }

    fn begin_capture(&self, stream: Stream, mode: CaptureMode) -> Result<()> {
        let mode = match mode {
            CaptureMode::Global => sys::hipStreamCaptureMode::hipStreamCaptureModeGlobal,
            CaptureMode::ThreadLocal => sys::hipStreamCaptureMode::hipStreamCaptureModeThreadLocal,
            CaptureMode::Relaxed => sys::hipStreamCaptureMode::hipStreamCaptureModeRelaxed,
        };
        hip!(hipStreamBeginCapture(stream.0 as _, mode))
    }

    fn is_capturing(&self, stream: Stream) -> Result<bool> {
        let idle = sys::hipStreamCaptureStatus::hipStreamCaptureStatusNone;
        let mut status = idle;
        hip!(hipStreamIsCapturing(stream.0 as _, &mut status))?;
        Ok(status != idle)
    }

    fn end_capture(&self, stream: Stream) -> Result<Graph> {
        let mut graph = null_mut();
        hip!(hipStreamEndCapture(stream.0 as _, &mut graph))?;
        Ok(Graph(graph as usize))
    }

    fn instantiate(&self, graph: Graph) -> Result<GraphExec> {
        let mut executable = null_mut();
        hip!(hipGraphInstantiate(&mut executable, graph.0 as _, null_mut(), null_mut(), 0))?;
        Ok(GraphExec(executable as usize))
    }

    fn launch_graph(&self, executable: GraphExec, stream: Stream) -> Result<()> {
        hip!(hipGraphLaunch(executable.0 as _, stream.0 as _))
    }

    fn destroy_executable(&self, executable: GraphExec) -> Result<()> {
        hip!(hipGraphExecDestroy(executable.0 as _))
    }

    fn destroy_graph(&self, graph: Graph) -> Result<()> {
        hip!(hipGraphDestroy(graph.0 as _))
    }
}
