//! Makes calls on a device, a stream and a handle of its own.

use super::descriptors::Described;
use super::graphs::Executable;
use super::memory::Memory;
use super::runtime::{Answer, Direction, OUT_OF_MEMORY, Procedure, Runtime};
use crate::Result;
use crate::call::Call;
use crate::dialect::{Dialect, HandleNames};
use crate::sys::function::{Addresses, Cells, Registers, out};
use crate::sys::{Function, Library, Reply, Watch};
use std::sync::{PoisonError, RwLock};

/// Held to read during a capture, and to write while a vendor's handle is made: that may wait for
/// the whole device, which would spoil any thread's capture.
static CAPTURES: RwLock<()> = RwLock::new(());

/// A library's handle with its stream.
#[derive(Clone, Copy)]
pub struct Handle {
    /// Its dialect, its device, and whether its modes are strict.
    kind: (Dialect, usize, bool),
    address: usize,
    stream: usize,
}

pub struct DeviceSession<'a> {
    library: &'a Library,
    runtime: &'a Runtime,
    pub dialect: Dialect,
    names: HandleNames,
    set_pointer_mode: Function,
    handle: Handle,
    /// Whether its handle can serve another session.
    is_sound: bool,
    memory: Memory,
    executable: Executable,
    /// The address and the bytes of the memory that timed calls use.
    timing: (usize, usize),
}

impl<'a> DeviceSession<'a> {
    /// If `is_strict`, the library's modes are those under which it promises most.
    pub fn open(
        library: &'a Library,
        dialect: Dialect,
        device: usize,
        is_strict: bool,
    ) -> Result<Self> {
        let names_of = |dialect: Dialect| dialect.handle_names().expect("a device dialect");
        let (runtime, mut names) = (library.runtime()?, names_of(dialect));
        if library.is_over_cublas(dialect) {
            // Its handle is cuBLAS's, and hipBLAS 2.0 has no setter for the math mode.
            names.modes = names_of(Dialect::Cublas).modes;
        }
        if device >= runtime.device_count() {
            return Err(crate::Error(format!(
                "there is no device {device}: choose from 0 to {}",
                runtime.device_count() - 1
            )));
        }
        runtime.enter(device)?;
        let kind = (dialect, device, is_strict);
        let idle = {
            let mut idle = runtime.idle_handles.lock().unwrap_or_else(PoisonError::into_inner);
            idle.iter().position(|handle| handle.kind == kind).map(|found| idle.swap_remove(found))
        };
        let mut session = Self {
            library,
            runtime,
            dialect,
            set_pointer_mode: library.require(names.set_pointer_mode)?,
            names,
            handle: idle.unwrap_or(Handle { kind, address: 0, stream: 0 }),
            is_sound: false,
            memory: runtime.borrow_memory(device),
            executable: Executable::default(),
            timing: (0, 0),
        };
        if idle.is_none() {
            session.make_handle(is_strict)?;
        }
        // The bundled CPU runtime orders threads by a stream's launch count, which must not depend on other tests.
        session.is_sound = !library.is_bundled();
        Ok(session)
    }

    fn make_handle(&mut self, is_strict: bool) -> Answer {
        let _alone = (!self.library.is_bundled()).then(|| CAPTURES.write());
        self.handle.stream = self.runtime.create_stream()?;
        let mut address = 0_usize;
        // SAFETY: the arguments follow the declarations in the libraries' headers.
        unsafe {
            self.manage(self.names.create, &[out(&mut address)])?;
            self.handle.address = address;
            self.manage(self.names.set_stream, &[address, self.handle.stream])?;
            let mut modes = self.names.modes.iter().filter(|_| is_strict);
            modes.try_for_each(|&(setter, mode)| self.manage(setter, &[address, mode]))
        }
    }

    /// # Safety
    /// `arguments` must be valid for the library's function of that name.
    unsafe fn manage(&self, name: &str, arguments: &[usize]) -> Answer {
        // SAFETY: passed on to the caller.
        unsafe { self.runtime.call_found(name, self.library.function(name), arguments) }
    }

    /// After a reply with a device fault, the session must be dropped.
    pub fn run(
        &mut self,
        function: Function,
        symbol: &str,
        call: &mut Call,
        captured: bool,
    ) -> Result<Reply> {
        let (runtime, stream) = (self.runtime, self.handle.stream);
        Watch::current().inside(|| {
            let uploaded = self.upload(call).and_then(|()| {
                let (images, tables) = (self.memory.images, self.memory.tables);
                self.ready(symbol, call, &images, &tables)
            });
            let invoked =
                uploaded.as_ref().ok().map(|ready| self.invoke(function, ready, captured));
            // SAFETY: the stream is this session's. Waiting, even after an error, ends every copy
            // that uses `call`.
            let waited = unsafe {
                let downloaded = invoked
                    .as_ref()
                    .map_or(Ok(()), |_| self.memory.download(runtime, stream, call));
                runtime.call(Procedure::Wait, &[stream]).and(downloaded)
            };
            self.is_sound &= waited.is_ok() && !matches!(invoked, Some(Err(_)));
            let fault =
                |refusal| Reply { device_fault: Some(runtime.fault(refusal)), ..Reply::default() };
            let status = match (uploaded, invoked, waited) {
                (Err(refusal), ..) if refusal.code == OUT_OF_MEMORY => {
                    self.memory.trim(runtime)?;
                    return Ok(Reply { lacks_memory: true, ..Reply::default() });
                }
                (Err(refusal), ..) => return Err(refusal.into()),
                (.., Err(refusal)) => return Ok(fault(refusal)),
                // The same call has been made without a graph, so the library is what broke the capture.
                (_, Some(Err(refusal)), _) => {
                    return Ok(Reply { capture_error: Some(refusal.message), ..Reply::default() });
                }
                (_, invoked, _) => invoked.and_then(Answer::ok).unwrap_or_default(),
            };
            self.memory.unstage(call);
            Ok(Reply {
                status,
                device_fault: self
                    .dialect
                    .is_kernel_failure(status)
                    .then(|| runtime.fault_within_call())
                    .flatten(),
                is_status_only: runtime.has_skipped_a_launch(),
                lacks_memory: call.computes && self.dialect.is_lack_of_memory(status),
                ..Reply::default()
            })
        })
    }

    fn enter(&self, device_mode: bool) -> Answer {
        self.runtime.enter(self.memory.device)?;
        let arguments = [self.handle.address, device_mode.into()];
        // SAFETY: this session's handle, and a mode.
        unsafe {
            self.runtime.call_found(
                self.names.set_pointer_mode,
                Some(self.set_pointer_mode),
                &arguments,
            )
        }
    }

    /// Sets the pointer mode, and gives memory for so many bytes. What it gave before is then void.
    pub(in crate::sys) fn start_timing(
        &mut self,
        device_mode: bool,
        bytes: usize,
    ) -> Result<usize> {
        self.enter(device_mode)?;
        if self.timing.1 < bytes {
            // SAFETY: the last timed call has been waited for, and freeing null is allowed.
            unsafe {
                self.runtime.call(Procedure::Free, &[std::mem::take(&mut self.timing).0])?;
                self.runtime.call(Procedure::Allocate, &[out(&mut self.timing.0), bytes])?;
            }
            self.timing.1 = bytes;
        }
        Ok(self.timing.0)
    }

    /// # Safety
    /// Both sides must hold the bytes until the stream has been waited for.
    pub(in crate::sys) unsafe fn copy(&self, to_from_bytes: [usize; 3], waits: bool) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { self.runtime.copy(to_from_bytes, Direction::Either, self.handle.stream) }?;
        if waits { self.wait() } else { Ok(()) }
    }

    pub(in crate::sys) fn wait(&self) -> Result<()> {
        // SAFETY: the stream is this session's.
        Ok(unsafe { self.runtime.call(Procedure::Wait, &[self.handle.stream]) }?)
    }

    fn upload(&mut self, call: &mut Call) -> Answer {
        self.enter(call.device_mode)?;
        // SAFETY: this session's stream, which `run` waits for before it returns.
        unsafe { self.memory.upload(self.runtime, self.handle.stream, call) }?;
        call.note_extents(&self.memory.images);
        Ok(())
    }

    /// The arguments of a call whose operands lie at these addresses.
    pub(in crate::sys) fn ready(
        &mut self,
        symbol: &str,
        call: &Call,
        images: &[usize],
        tables: &[usize],
    ) -> Answer<Ready<'a>> {
        let addresses = Addresses { handle: self.handle.address, images, tables };
        let mut registers = Registers::for_call(call, &addresses, &mut Cells::default());
        let (context, workspace) =
            ((self.library, self.runtime, self.handle.stream), &mut self.memory.workspace);
        // SAFETY: the registers were just made from the call, and are kept with the descriptors.
        let describe = |parts| unsafe {
            Described::new(context, workspace, (symbol, call, parts), images, &mut registers)
        };
        let described = call.descriptors.map(describe).transpose()?;
        Ok(Ready { registers, described })
    }

    fn invoke(&mut self, function: Function, ready: &Ready, captured: bool) -> Answer<i32> {
        // SAFETY: the dialect listed the arguments for this symbol, none of them in a cell, and
        // every pointer among them leads to the whole operand. The stream is this session's.
        unsafe {
            let invoke = || ready.call(function);
            let _capturing = captured.then(|| CAPTURES.read());
            if captured {
                self.executable.run_captured(self.runtime, self.handle.stream, invoke)
            } else {
                Ok(invoke())
            }
        }
    }
}

/// The arguments of one call.
pub struct Ready<'a> {
    registers: Registers,
    described: Option<Described<'a>>,
}

impl Ready<'_> {
    pub(in crate::sys) fn of(registers: Registers) -> Self {
        Self { registers, described: None }
    }

    /// # Safety
    /// They must be arguments that the function may be given.
    pub(in crate::sys) unsafe fn call(&self, function: Function) -> i32 {
        match &self.described {
            Some(described) if described.status != 0 => described.status,
            // SAFETY: passed on to the caller.
            _ => unsafe { function.call(&self.registers) },
        }
    }
}

impl Drop for DeviceSession<'_> {
    fn drop(&mut self) {
        // After a device fault these can fail, and there is nothing more to do about it.
        let _ = self.runtime.enter(self.memory.device);
        let Handle { address, stream, .. } = self.handle;
        let used = [
            (Procedure::DestroyExecutable, self.executable.0),
            (Procedure::DestroyStream, if self.is_sound { 0 } else { stream }),
            (Procedure::Free, self.timing.0),
        ];
        if self.is_sound {
            self.runtime
                .idle_handles
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(self.handle);
        } else if address != 0 {
            let _alone = (!self.library.is_bundled()).then(|| CAPTURES.write());
            // SAFETY: made for this session, and destroyed once.
            let _ = unsafe { self.manage(self.names.destroy, &[address]) };
        }
        for (release, resource) in used.into_iter().filter(|&(_, resource)| resource != 0) {
            // SAFETY: as above.
            let _ = unsafe { self.runtime.call(release, &[resource]) };
        }
        let _ = self.memory.trim(self.runtime);
        self.runtime.return_memory(std::mem::take(&mut self.memory));
    }
}
