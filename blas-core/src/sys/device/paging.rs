//! Device memory between unmapped pages, from a driver's virtual memory calls.

use super::runtime::{Answer, CUDA_DRIVER, Direction, Procedure, Runtime};
use crate::sys::function::out;
use crate::sys::{Function, Library};
use std::path::Path;

/// Wide enough that an access a few columns outside a large matrix still lands in it.
const GUARD: usize = 64 << 20;
const IN_STREAM_ORDER: i32 = 1;
const PINNED: i32 = 1;
const ON_DEVICE: i32 = 1;
const READ_WRITE: i32 = 3;

/// What follows `hipMem` or `cuMem` in each call's name.
#[derive(Clone, Copy, strum::Display, strum::VariantArray)]
enum Step {
    GetAllocationGranularity,
    AddressReserve,
    Create,
    Map,
    Release,
    SetAccess,
    Unmap,
    AddressFree,
}

pub struct Paging {
    steps: Vec<Function>,
    allocate_pinned: Function,
    /// CUDA has it from version 13.
    copy_batch: Option<Function>,
    device: i32,
    /// What can be mapped is a multiple of this.
    pub granule: usize,
}

/// A GPU's driver, and how it names its calls.
pub struct Driver {
    symbols: Library,
    prefix: &'static str,
    allocate_pinned: &'static str,
}

impl Driver {
    /// The one that a runtime's memory comes from. The runtime must have been entered.
    pub fn under(runtime: &Runtime) -> Option<Self> {
        let hip = |symbols| Self { symbols, prefix: "hip", allocate_pinned: "hipHostMalloc" };
        if runtime.symbols.function("hipHostMalloc").is_some() {
            return Some(hip(runtime.symbols.alias()));
        }
        let cuda = |symbols| Self { symbols, prefix: "cu", allocate_pinned: "cuMemHostAlloc" };
        Self::cuda_in_use().map(cuda).or_else(|| Self::linked_hip_in_use(runtime).map(hip))
    }

    pub fn cuda_function(&self, name: &str) -> Option<Function> {
        self.symbols.function(name).filter(|_| self.prefix == "cu")
    }

    fn cuda_in_use() -> Option<Library> {
        let (driver, mut context) = (Library::if_loaded(Path::new(CUDA_DRIVER))?, 0_usize);
        // SAFETY: takes a pointer to a context.
        unsafe { driver.function("cuCtxGetCurrent")?.call_words::<i32>(&[out(&mut context)]) };
        (context != 0).then_some(driver)
    }

    /// A program that is built for AMD links HIP, but its backend may be running on the CPU.
    fn linked_hip_in_use(runtime: &Runtime) -> Option<Library> {
        let program = Library::linked(|name| {
            // SAFETY: only the symbol's address is taken.
            unsafe { libloading::os::unix::Library::this().get(name) }.ok().map(|symbol| *symbol)
        });
        let find_range = program.function("hipMemGetAddressRange")?;
        let (mut probe, mut start, mut bytes) = (0_usize, 0_usize, 0_usize);
        // SAFETY: the arguments follow the declarations, and nothing else uses the probe.
        unsafe {
            runtime.call(Procedure::Allocate, &[out(&mut probe), 1]).ok()?;
            let status = find_range.call_words::<i32>(&[out(&mut start), out(&mut bytes), probe]);
            runtime.call(Procedure::Free, &[probe]).ok()?;
            (status == 0).then_some(program)
        }
    }
}

impl Paging {
    /// `None` if the driver's calls are missing or fail.
    pub fn find(runtime: &Runtime, device: usize) -> Option<Self> {
        let Driver { symbols, prefix, allocate_pinned } = Driver::under(runtime)?;
        let steps = <Step as strum::VariantArray>::VARIANTS.iter();
        let steps = steps.map(|step| symbols.function(&format!("{prefix}Mem{step}")));
        let mut paging = Self {
            steps: steps.collect::<Option<_>>()?,
            allocate_pinned: symbols.function(allocate_pinned)?,
            copy_batch: symbols.function("cuMemcpyBatchAsync_v2"),
            device: device as i32,
            granule: 0,
        };
        let (mut granule, mut properties) = (0_usize, paging.properties());
        // SAFETY: takes a pointer to a size, the properties, and 0 for the least granularity.
        unsafe {
            paging.take(
                runtime,
                Step::GetAllocationGranularity,
                &[out(&mut granule), out(&mut properties), 0],
            )
        }
        .ok()?;
        paging.granule =
            Some(granule).filter(|granule| granule.is_power_of_two() && *granule <= GUARD)?;
        let trial = paging.map(runtime, paging.granule).ok()?;
        // SAFETY: just mapped, and never used.
        unsafe { paging.unmap(runtime, trial, paging.granule) }.ok()?;
        Some(paging)
    }

    /// `CUmemAllocationProp` and `hipMemAllocationProp`: the kind, no handle to share, the location.
    fn properties(&self) -> [i32; 8] {
        [PINNED, 0, ON_DEVICE, self.device, 0, 0, 0, 0]
    }

    /// # Safety
    /// `arguments` must be valid for the step.
    unsafe fn take(&self, runtime: &Runtime, step: Step, arguments: &[usize]) -> Answer {
        // SAFETY: passed on to the caller.
        unsafe {
            runtime.call_found(&format!("Mem{step}"), Some(self.steps[step as usize]), arguments)
        }
    }

    /// `bytes` is a multiple of the granule.
    pub fn map(&self, runtime: &Runtime, bytes: usize) -> Answer<usize> {
        let (mut reserved, mut pages) = (0_usize, 0_usize);
        let (mut properties, mut access) =
            (self.properties(), [ON_DEVICE, self.device, READ_WRITE]);
        // SAFETY: the arguments follow the declarations. Mapped pages outlive their handle.
        unsafe {
            self.take(runtime, Step::Create, &[out(&mut pages), bytes, out(&mut properties), 0])?;
            self.take(
                runtime,
                Step::AddressReserve,
                &[out(&mut reserved), bytes + 2 * GUARD, self.granule, 0, 0],
            )?;
            self.take(runtime, Step::Map, &[reserved + GUARD, bytes, 0, pages, 0])?;
            self.take(runtime, Step::Release, &[pages])?;
            self.take(runtime, Step::SetAccess, &[reserved + GUARD, bytes, out(&mut access), 1])?;
        }
        Ok(reserved + GUARD)
    }

    /// # Safety
    /// The memory must be from [`Self::map`], and no longer in use.
    pub unsafe fn unmap(&self, runtime: &Runtime, address: usize, bytes: usize) -> Answer {
        // SAFETY: passed on to the caller.
        unsafe {
            self.take(runtime, Step::Unmap, &[address, bytes])?;
            self.take(runtime, Step::AddressFree, &[address - GUARD, bytes + 2 * GUARD])
        }
    }

    /// Starts copies between pinned and device memory, in one call if the driver has that: threads
    /// take turns in the driver, so its calls are what a test costs.
    ///
    /// # Safety
    /// As for [`Runtime::copy`], and no copy may depend on another.
    pub unsafe fn copy_all(
        &self,
        runtime: &Runtime,
        copies: &[[usize; 3]],
        direction: Direction,
        stream: usize,
    ) -> Answer {
        if self.copy_batch.is_none() || copies.len() < 2 {
            // SAFETY: passed on to the caller.
            return copies
                .iter()
                .try_for_each(|&copy| unsafe { runtime.copy(copy, direction, stream) });
        }
        let mut columns =
            [0, 1, 2].map(|column| Vec::from_iter(copies.iter().map(|copy| copy[column])));
        let [to, from, bytes] = columns.each_mut().map(|column| out(&mut column[..]));
        // One `CUmemcpyAttributes` without hints, which holds from the first copy on.
        let (mut attributes, mut first) = ([IN_STREAM_ORDER, 0, 0, 0, 0, 0], 0_usize);
        let arguments =
            [to, from, bytes, copies.len(), out(&mut attributes), out(&mut first), 1, stream];
        // SAFETY: the arguments follow the declaration; the rest is passed on to the caller.
        unsafe { runtime.call_found("copying a batch", self.copy_batch, &arguments) }
    }

    /// Host memory that is copied without a wait. It is never freed.
    pub fn pin(&self, runtime: &Runtime, bytes: usize) -> Answer<&'static mut [u8]> {
        let mut memory = std::ptr::null_mut::<u8>();
        // SAFETY: takes a pointer to a pointer, a size and flags; the memory is zeroed before use.
        unsafe {
            runtime.call_found(
                "pinning memory",
                Some(self.allocate_pinned),
                &[out(&mut memory), bytes, 0],
            )?;
            memory.write_bytes(0, bytes);
            Ok(std::slice::from_raw_parts_mut(memory, bytes))
        }
    }
}
