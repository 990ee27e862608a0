//! Child processes that cannot outlive their parent.

use crate::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

/// A copy of this process that runs one function. Dropping it kills it.
pub struct Child {
    pid: libc::pid_t,
    messages: Option<PipeReader>,
    output: Option<PipeReader>,
    /// The start of a message whose end has not arrived.
    partial: Vec<u8>,
    is_reaped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(i32),
    Signal(i32),
}

/// The child's end of the pipe for messages.
pub struct Sender(PipeWriter);

impl Sender {
    pub fn send(&mut self, message: &impl Serialize) {
        let mut line = serde_json::to_vec(message).expect("messages are plain data");
        line.push(b'\n');
        // If the parent is gone, this process is about to be killed.
        let _ = self.0.write_all(&line);
    }
}

impl Child {
    /// The calling process must have no other threads, except those of a BLAS, which prepare for
    /// a fork themselves. With `capture`, what the child prints comes to [`Self::receive`].
    pub fn fork(capture: bool, body: impl FnOnce(&mut Sender)) -> Result<Self> {
        let pipe =
            || std::io::pipe().map_err(|error| Error(format!("cannot make a pipe: {error}")));
        let ((messages, sender), (output, printer)) = (pipe()?, pipe()?);
        let parent = std::process::id();
        // SAFETY: no other thread can hold a lock that the child needs, and the child never returns.
        let pid = unsafe { libc::fork() };
        if pid < 0 {
            return Err(Error::os("start a process"));
        } else if pid > 0 {
            return Ok(Self {
                pid,
                messages: Some(messages),
                output: Some(output),
                partial: Vec::new(),
                is_reaped: false,
            });
        }
        // SAFETY: these change only the new process, and the descriptors are open.
        unsafe {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            if std::os::unix::process::parent_id() != parent {
                libc::_exit(1);
            }

            if capture {
                libc::dup2(printer.as_raw_fd(), libc::STDOUT_FILENO);
                libc::dup2(printer.as_raw_fd(), libc::STDERR_FILENO);
            }
        }
        drop((messages, output, printer));
        let outcome =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| body(&mut Sender(sender))));
        // SAFETY: ends the child without the destructors and exit handlers that are the parent's.
        unsafe { libc::_exit(if outcome.is_ok() { 0 } else { 101 }) }
    }

    /// Whether it can still send anything.
    pub fn is_open(&self) -> bool {
        self.messages.is_some()
    }

    /// What it has sent and printed since the last time, without waiting.
    pub fn receive<M: DeserializeOwned>(&mut self) -> (Vec<M>, Vec<u8>) {
        let mut printed = Vec::new();
        read_ready(&mut self.messages, &mut self.partial);
        read_ready(&mut self.output, &mut printed);
        let whole = self.partial.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        // A library that has corrupted the child can garble a line. The missing last message shows that.
        let messages = self.partial[..whole]
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect();
        self.partial.drain(..whole);
        (messages, printed)
    }

    pub fn cpu_time(&self) -> Duration {
        let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: both write to the locals given. If the child is gone, `time` stays zero.
        unsafe {
            if libc::clock_getcpuclockid(self.pid, &raw mut clock) == 0 {
                libc::clock_gettime(clock, &raw mut time);
            }
        }
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }

    /// Whether its main thread waits or has ended, as opposed to running or queueing for a CPU.
    pub fn is_asleep(&self) -> bool {
        let status =
            std::fs::read_to_string(format!("/proc/{}/stat", self.pid)).unwrap_or_default();
        status.rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with(['S', 'Z']))
    }

    /// Kills it if it still runs. A process that is already ending keeps its own cause.
    pub fn end(&mut self) -> Exit {
        let mut status = 0;
        self.is_reaped = true;
        // SAFETY: the child has not been waited for, so its number is still its own.
        unsafe {
            libc::kill(self.pid, libc::SIGKILL);
            while libc::waitpid(self.pid, &raw mut status, 0) < 0
                && std::io::Error::last_os_error().kind() == std::io::ErrorKind::Interrupted
            {
            }
        }
        let status = std::process::ExitStatus::from_raw(status);
        status.signal().map_or(Exit::Status(status.code().unwrap_or(0)), Exit::Signal)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if !self.is_reaped {
            self.end();
        }
    }
}

impl std::fmt::Display for Exit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Status(status) => write!(formatter, "exit status {status}"),
            Self::Signal(signal) => {
                write!(formatter, "{}", std::process::ExitStatus::from_raw(signal))
            }
        }
    }
}

fn poll<'a>(pipes: impl Iterator<Item = &'a PipeReader>, timeout: Duration) -> bool {
    let mut watched: Vec<_> = pipes
        .map(|pipe| libc::pollfd { fd: pipe.as_raw_fd(), events: libc::POLLIN, revents: 0 })
        .collect();
    // SAFETY: the array is as long as is said.
    unsafe {
        libc::poll(watched.as_mut_ptr(), watched.len() as libc::nfds_t, timeout.as_millis() as i32)
            > 0
    }
}

/// Waits until one of the children has something to receive, or has ended.
pub fn wait_for_any(children: &[Child], timeout: Duration) {
    poll(children.iter().flat_map(|child| child.messages.iter().chain(&child.output)), timeout);
}

/// Appends one pipeful at most, so that an endless writer cannot hold the reader. Closes at the end.
fn read_ready(pipe: &mut Option<PipeReader>, bytes: &mut Vec<u8>) {
    if let Some(reader) =
        pipe.as_mut().filter(|reader| poll([&**reader].into_iter(), Duration::ZERO))
    {
        let mut chunk = [0; 1 << 16];
        match reader.read(&mut chunk) {
            Ok(0) => *pipe = None,
            Ok(count) => bytes.extend(&chunk[..count]),
            Err(_) => {}
        }
    }
}

/// Ends a child with all its threads.
pub fn end_at_once() -> ! {
    // SAFETY: skips the destructors and exit handlers, which are the parent's.
    unsafe { libc::_exit(1) }
}

/// Zeroed memory that stays shared with children, and is never unmapped.
pub(super) fn shared_zeros<T>() -> Result<*mut T> {
    let (access, flags) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANONYMOUS);
    // SAFETY: a new mapping at an address of the kernel's choice.
    let memory = unsafe { libc::mmap(std::ptr::null_mut(), size_of::<T>(), access, flags, -1, 0) };
    if memory == libc::MAP_FAILED { Err(Error::os("map shared memory")) } else { Ok(memory.cast()) }
}

pub fn shared_counter() -> Result<&'static AtomicUsize> {
    // SAFETY: the memory is aligned, lasts, and zero is a valid counter.
    Ok(unsafe { &*shared_zeros::<AtomicUsize>()? })
}

/// For a new child, before it loads a library.
pub fn set_variables<'a>(variables: impl Iterator<Item = (&'a String, &'a String)>) {
    for (name, value) in variables {
        // SAFETY: a process has one thread after a fork.
        unsafe { std::env::set_var(name, value) };
    }
}
