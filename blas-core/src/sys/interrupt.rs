//! Lets a run that is told to stop write what it has.

use crate::{Error, Result};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicU32};

const SIGNALS: [(i32, &str); 3] =
    [(libc::SIGINT, "SIGINT"), (libc::SIGTERM, "SIGTERM"), (libc::SIGHUP, "SIGHUP")];

static OWNER: AtomicU32 = AtomicU32::new(0);
static RECEIVED: AtomicI32 = AtomicI32::new(0);

/// From now on, a signal to stop makes a run end early, and leaves this process alive.
pub fn catch_interrupts() {
    OWNER.store(std::process::id(), Relaxed);
    for (signal, _) in SIGNALS {
        // SAFETY: all zeros is a valid `sigaction`, and the handler does only what a handler may.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &raw mut action);
            // As under `nohup`.
            if signal == libc::SIGHUP && action.sa_sigaction == libc::SIG_IGN {
                continue;
            }
            action.sa_sigaction = note as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
            libc::sigaction(signal, &raw const action, std::ptr::null_mut());
        }
    }
}

/// An error if such a signal has come.
pub fn not_interrupted() -> Result<()> {
    match SIGNALS.iter().find(|(signal, _)| *signal == RECEIVED.load(Relaxed)) {
        Some((_, name)) => Err(Error(format!("interrupted by {name}"))),
        None => Ok(()),
    }
}

/// Workers inherit this. A scheduler may signal them before their owner, who would take their death
/// for an error, so they leave it to the owner to end them. Only their own signals kill them.
extern "C" fn note(signal: i32, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
    let own = std::process::id();
    if own == OWNER.load(Relaxed) {
        return RECEIVED.store(signal, Relaxed);
    }
    // SAFETY: the kernel passes a valid `siginfo_t`, and both calls may be made in a handler.
    unsafe {
        if (*info).si_pid() as u32 == own {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}
