//! The state behind a rocBLAS, hipBLAS or hipSPARSE handle.

use crate::abi::enums::PointerMode;
use crate::abi::status::Outcome;
use crate::grid::{Cover, Grid, Limits};
use crate::kernel::{Argument, Kernel};
use crate::operands::{BatchCount, Results};
use crate::runtime::{self, Address, Launch, Result, Runtime, Stream};
use crate::workspace::{Lease, Workspace};

/// The default of rocBLAS 4.
const ATOMICS_ALLOWED: i32 = 1;

/// A handle belongs to the device that was current when it was created.
pub struct Handle {
    runtime: &'static dyn Runtime,
    device: usize,
    stream: Stream,
    lease: Lease,
    pub pointer_mode: PointerMode,
    /// Kept for the caller to read back. In any mode, results repeat and have full precision.
    pub atomics_mode: i32,
    pub math_mode: i32,
}

/// A routine that takes this is exported under its hipSPARSE name.
pub type SparseHandle = Handle;

impl Handle {
    pub fn new() -> Result<Self> {
        let runtime = runtime::get()?;
        let device = runtime.device()?;
        Ok(Self {
            runtime,
            device,
            stream: Stream::DEFAULT,
            lease: Lease::new(runtime, device),
            pointer_mode: PointerMode::Host,
            atomics_mode: ATOMICS_ALLOWED,
            math_mode: 0,
        })
    }

    pub fn stream(&self) -> Stream {
        self.stream
    }

    pub fn set_stream(&mut self, stream: Stream) {
        self.stream = stream;
        self.lease.change_stream();
    }

    pub fn limits(&self) -> Limits {
        self.runtime.limits()
    }

    /// Scratch memory for the launches of one call. Asking again may give the same memory.
    pub fn workspace(&mut self, bytes: usize) -> Result<Workspace> {
        self.on_own_device(|handle| handle.lease.workspace(bytes, handle.stream))
    }

    pub fn launch(
        &mut self,
        kernel: &'static Kernel,
        grid: Grid,
        arguments: &[&dyn Argument],
    ) -> Outcome {
        let launch = Launch { kernel, grid, arguments };
        Ok(self.on_own_device(|handle| handle.runtime.launch(&launch, handle.stream))?)
    }

    /// Launches a kernel that takes `arguments` and then a `Piece`.
    pub fn cover(
        &mut self,
        kernel: &'static Kernel,
        cover: Cover,
        arguments: &[&dyn Argument],
    ) -> Outcome {
        let mut launches = cover.launches(self.limits());
        launches.try_for_each(|(grid, piece)| {
            self.launch(kernel, grid, &[arguments, &[&piece]].concat())
        })
    }

    /// hipSPARSE's reductions wait in either pointer mode, which a capture does not allow.
    pub fn wait_unless_capturing(&mut self) -> Outcome {
        Ok(self.on_own_device(|handle| match handle.runtime.is_capturing(handle.stream)? {
            true => Ok(()),
            false => handle.runtime.wait(handle.stream),
        })?)
    }

    /// Has `launch` write `count` results at the address it is given. In host mode that is host
    /// memory which kernels can reach, so that no copy has to follow the kernel.
    pub fn deliver<T>(
        &mut self,
        results: &Results<T>,
        count: BatchCount,
        launch: impl FnOnce(&mut Self, Address) -> Outcome,
    ) -> Outcome {
        if self.pointer_mode == PointerMode::Device {
            return launch(self, results.address);
        }
        let bytes = results.bytes(count);
        let mailbox = self.on_own_device(|handle| handle.lease.mailbox(bytes))?;
        launch(self, mailbox.address())?;
        if self.runtime.defers_work() || !mailbox.fills_soon() {
            self.on_own_device(|handle| handle.runtime.wait(handle.stream))?;
        }
        mailbox.copy_to(results.address, bytes);
        Ok(())
    }

    #[allow(unsafe_code)]
    pub fn deliver_zeros<T>(&mut self, results: &Results<T>, count: BatchCount) -> Outcome {
        let (address, bytes) = (results.address, results.bytes(count));
        match self.pointer_mode {
            _ if bytes == 0 => {}
            // SAFETY: in host mode the C caller promises room for `count` results.
            PointerMode::Host => unsafe { address.pointer::<u8>().write_bytes(0, bytes) },
            PointerMode::Device => {
                self.on_own_device(|handle| handle.runtime.zero(address, bytes, handle.stream))?;
            }
        }
        Ok(())
    }

    fn on_own_device<R>(&mut self, act: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        let current = self.runtime.device()?;
        if current == self.device {
            return act(self);
        }
        self.runtime.set_device(self.device)?;
        let result = act(self);
        self.runtime.set_device(current)?;
        result
    }
}
