//! NVIDIA GPUs, through the CUDA driver. It is loaded at run time, so building needs no CUDA.
#![allow(unsafe_code)]

use std::ptr::null_mut;
use std::sync::OnceLock;

use cudarc::driver::DriverError;
use cudarc::driver::sys::{self, CUdevice_attribute, CUresult, CUstreamCaptureMode};

use super::{Binary, Compiler, Functions, LIMITS, argument_pointers, driver_error};
use crate::abi::enums::{CaptureMode, CopyKind, HipError, StreamFlags};
use crate::grid::Limits;
use crate::runtime::{
    Address, CURRENT_DEVICE, Error, Graph, GraphExec, Launch, Result, Runtime, Stream,
};

/// The first driver whose graphs can hold launches that overlap: 12.3.
const CAPTURES_OVERLAPS: i32 = 12030;

/// Calls the driver and checks its status.
macro_rules! cuda {
    ($function:ident($($argument:expr),*)) => {
        // SAFETY: the driver is present. Each pointer is to a live local, or is an address or a
        // handle that the driver gave out or that the C caller answers for.
        check(stringify!($function), unsafe { sys::$function($($argument),*) })
    };
}

fn check(call: &str, status: CUresult) -> Result<()> {
    if status == CUresult::CUDA_SUCCESS {
        return Ok(());
    }
    let error = DriverError(status);
    let description = error.error_string().unwrap_or_default().to_string_lossy();
    Err(driver_error(call, status as i32, &description))
}

pub struct Nvidia {
    compiler: Compiler,
    /// A context is slow to create, so each waits for its first use.
    devices: Vec<OnceLock<Result<Device>>>,
}

struct Device {
    context: usize,
    /// For work that must stay out of the caller's streams.
    own_stream: Stream,
    functions: Functions,
    /// Whether a kernel may start early: see `join_stream` in `kernels/parts/device.h`.
    overlaps_launches: bool,
}

impl Nvidia {
    pub fn start() -> Result<Self> {
        let missing =
            |why: &str| Error::new(HipError::NoDevice, format!("no NVIDIA GPU was found: {why}"));
        // SAFETY: loading the driver runs nothing but its own initialisers.
        if !unsafe { sys::is_culib_present() } {
            return Err(missing("install the NVIDIA driver (libcuda.so)"));
        }
        let mut count = 0;
        // SAFETY: the driver is present.
        match unsafe { sys::cuInit(0) } {
            CUresult::CUDA_ERROR_NO_DEVICE | CUresult::CUDA_ERROR_STUB_LIBRARY => {}
            status => check("cuInit", status).and_then(|()| cuda!(cuDeviceGetCount(&mut count)))?,
        }
        if count == 0 {
            return Err(missing("check `nvidia-smi` and CUDA_VISIBLE_DEVICES"));
        }
        Ok(Self {
            compiler: Compiler::nvrtc()?,
            devices: (0..count).map(|_| OnceLock::new()).collect(),
        })
    }

    /// Makes the current device's context the thread's, as every driver call needs.
    fn enter(&self) -> Result<&Device> {
        let index = self.device()?;
        let device = self.devices[index].get_or_init(|| outside_capture(|| Device::open(index)));
        let device = device.as_ref().map_err(Clone::clone)?;
        let mut current = null_mut();
        cuda!(cuCtxGetCurrent(&mut current))?;
        if current as usize != device.context {
            cuda!(cuCtxSetCurrent(device.context as _))?;
        }
        Ok(device)
    }
}

impl Device {
    fn open(index: usize) -> Result<Self> {
        use CUdevice_attribute::{
            CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR as MAJOR,
            CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR as MINOR,
        };
        let (mut device, mut major, mut minor, mut context) = (0, 0, 0, null_mut());
        cuda!(cuDeviceGet(&mut device, index as i32))?;
        cuda!(cuDeviceGetAttribute(&mut major, MAJOR, device))?;
        cuda!(cuDeviceGetAttribute(&mut minor, MINOR, device))?;
        cuda!(cuDevicePrimaryCtxRetain(&mut context, device))?;
        cuda!(cuCtxSetCurrent(context))?;
        let mut version = 0;
        cuda!(cuDriverGetVersion(&mut version))?;
        Ok(Self {
            overlaps_launches: major >= 9 && version >= CAPTURES_OVERLAPS,
            context: context as usize,
            own_stream: create_stream(StreamFlags::NonBlocking)?,
            functions: Functions::new(format!("sm_{major}{minor}")),
        })
    }
}

fn create_stream(flags: StreamFlags) -> Result<Stream> {
    let mut stream = null_mut();
    cuda!(cuStreamCreate(&mut stream, flags as u32))?;
    Ok(Stream(stream as usize))
}

/// Runs calls that no capture should record, and that one would otherwise forbid.
fn outside_capture<R>(calls: impl FnOnce() -> Result<R>) -> Result<R> {
    let mut mode = CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED;
    cuda!(cuThreadExchangeStreamCaptureMode(&mut mode))?;
    let result = calls();
    cuda!(cuThreadExchangeStreamCaptureMode(&mut mode))?;
    result
}

fn load(binary: &Binary) -> Result<usize> {
    let (mut module, mut function) = (null_mut(), null_mut());
    outside_capture(|| {
        cuda!(cuModuleLoadData(&mut module, binary.code.as_ptr().cast()))?;
        cuda!(cuModuleGetFunction(&mut function, module, binary.symbol.as_ptr()))
    })?;
    Ok(function as usize)
}

impl Runtime for Nvidia {
    fn limits(&self) -> Limits {
        LIMITS
    }

    fn device_count(&self) -> usize {
        self.devices.len()
    }

    /// As in CUDA's runtime, the thread can then call the driver itself.
    fn set_device(&self, device: usize) -> Result<()> {
        let previous = CURRENT_DEVICE.replace(device);
        self.enter().map(drop).inspect_err(|_| CURRENT_DEVICE.set(previous))
    }

    fn allocate(&self, bytes: usize) -> Result<Address> {
        self.enter()?;
        let mut memory = 0;
        outside_capture(|| cuda!(cuMemAlloc_v2(&mut memory, bytes)))?;
        Ok(Address(memory as usize))
    }

    fn allocate_on_host(&self, bytes: usize) -> Result<Address> {
        self.enter()?;
        let mut memory = null_mut();
        let flags = sys::CU_MEMHOSTALLOC_PORTABLE | sys::CU_MEMHOSTALLOC_DEVICEMAP;
        outside_capture(|| cuda!(cuMemHostAlloc(&mut memory, bytes, flags)))?;
        Ok(Address(memory as usize))
    }

    fn free(&self, memory: Address) -> Result<()> {
        self.enter()?;
        cuda!(cuMemFree_v2(memory.0 as _))
    }

    fn copy(
        &self,
        to: Address,
        from: Address,
        bytes: usize,
        _: CopyKind,
        stream: Stream,
    ) -> Result<()> {
        self.enter()?;
        cuda!(cuMemcpyAsync(to.0 as _, from.0 as _, bytes, stream.0 as _))
    }

    fn zero(&self, memory: Address, bytes: usize, stream: Stream) -> Result<()> {
        self.enter()?;
        cuda!(cuMemsetD8Async(memory.0 as _, 0, bytes, stream.0 as _))
    }

    fn zero_now(&self, memory: Address, bytes: usize) -> Result<()> {
        let stream = self.enter()?.own_stream;
        outside_capture(|| self.zero(memory, bytes, stream).and_then(|()| self.wait(stream)))
    }

    fn launch(&self, launch: &Launch, stream: Stream) -> Result<()> {
        let device = self.enter()?;
        let function = device.functions.get(launch.kernel, &self.compiler, load)? as _;
        let ([bx, by, bz], [tx, ty, tz]) = (launch.grid.blocks, launch.grid.threads);
        let mut arguments = argument_pointers(launch);
        let (stream, arguments) = (stream.0 as _, arguments.as_mut_ptr());
        if !device.overlaps_launches {
            return cuda!(cuLaunchKernel(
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
            ));
        }
        let mut overlap = sys::CUlaunchAttribute {
            id: sys::CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
            pad: [0; 4],
            value: sys::CUlaunchAttributeValue { programmaticStreamSerializationAllowed: 1 },
        };
        let config = sys::CUlaunchConfig {
            gridDimX: bx,
            gridDimY: by,
            gridDimZ: bz,
            blockDimX: tx,
            blockDimY: ty,
            blockDimZ: tz,
            sharedMemBytes: 0,
            hStream: stream,
            attrs: &mut overlap,
            numAttrs: 1,
        };
        cuda!(cuLaunchKernelEx(&config, function, arguments, null_mut()))
    }

    fn create_stream(&self, flags: StreamFlags) -> Result<Stream> {
        self.enter()?;
        create_stream(flags)
    }

    fn destroy_stream(&self, stream: Stream) -> Result<()> {
        self.enter()?;
        cuda!(cuStreamDestroy_v2(stream.0 as _))
    }

    fn wait(&self, stream: Stream) -> Result<()> {
        self.enter()?;
        cuda!(cuStreamSynchronize(stream.0 as _))
    }

    fn wait_for_device(&self) -> Result<()> {
        self.enter()?;
        cuda!(cuCtxSynchronize())
    }

    fn begin_capture(&self, stream: Stream, mode: CaptureMode) -> Result<()> {
        self.enter()?;
        let mode = match mode {
            CaptureMode::Global => CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL,
            CaptureMode::ThreadLocal => CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL,
            CaptureMode::Relaxed => CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED,
        };
        cuda!(cuStreamBeginCapture_v2(stream.0 as _, mode))
    }

    fn is_capturing(&self, stream: Stream) -> Result<bool> {
        self.enter()?;
        let idle = sys::CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE;
        let mut status = idle;
        cuda!(cuStreamIsCapturing(stream.0 as _, &mut status))?;
        Ok(status != idle)
    }

    fn end_capture(&self, stream: Stream) -> Result<Graph> {
        self.enter()?;
        let mut graph = null_mut();
        cuda!(cuStreamEndCapture(stream.0 as _, &mut graph))?;
        Ok(Graph(graph as usize))
    }

    fn instantiate(&self, graph: Graph) -> Result<GraphExec> {
        self.enter()?;
        let mut executable = null_mut();
        cuda!(cuGraphInstantiateWithFlags(&mut executable, graph.0 as _, 0))?;
        Ok(GraphExec(executable as usize))
    }

    fn launch_graph(&self, executable: GraphExec, stream: Stream) -> Result<()> {
        self.enter()?;
        cuda!(cuGraphLaunch(executable.0 as _, stream.0 as _))
    }

    fn destroy_executable(&self, executable: GraphExec) -> Result<()> {
        self.enter()?;
        cuda!(cuGraphExecDestroy(executable.0 as _))
    }

    fn destroy_graph(&self, graph: Graph) -> Result<()> {
        self.enter()?;
        cuda!(cuGraphDestroy(graph.0 as _))
    }
}
