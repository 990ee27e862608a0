//! Host memory with an inaccessible zone on each side.

use crate::{Error, Result};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

/// Wide enough that an access a few columns outside a large matrix still lands in it.
const GUARD: usize = 64 << 20;
const LEAST_CAPACITY: usize = 256 << 10;

/// Holds one operand at a time. The same pages are mapped twice, writable and read-only, so that
/// an input is protected without a system call. Pages that are never touched cost nothing.
pub struct Slot {
    reserved: *mut u8,
    capacity: usize,
}

impl Slot {
    /// Makes sure that `slot` holds at least `bytes`.
    pub fn fit(slot: &mut Option<Self>, bytes: usize) -> Result<&mut Self> {
        slot.take_if(|slot| slot.capacity < bytes);
        match slot {
            Some(slot) => Ok(slot),
            None => Ok(slot.insert(Self::new(bytes.next_power_of_two().max(LEAST_CAPACITY))?)),
        }
    }

    fn new(capacity: usize) -> Result<Self> {
        let failure = || Error::os(&format!("map {} MiB for an operand", capacity >> 20));
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: a new mapping at an address of the kernel's choice.
        let reserved = unsafe {
            libc::mmap(
                std::ptr::null_mut(),
                Self::reserved_bytes(capacity),
                libc::PROT_NONE,
                flags,
                -1,
                0,
            )
        };
        if reserved == libc::MAP_FAILED {
            return Err(failure());
        }
        let slot = Self { reserved: reserved.cast(), capacity };
        // SAFETY: the name is a C string.
        let descriptor = unsafe { libc::memfd_create(c"operand".as_ptr(), libc::MFD_CLOEXEC) };
        if descriptor < 0 {
            return Err(failure());
        }
        // SAFETY: the descriptor was just opened, and nothing else owns it.
        let file = std::fs::File::from(unsafe { OwnedFd::from_raw_fd(descriptor) });
        file.set_len(capacity as u64).map_err(|_| failure())?;
        for (writable, access) in
            [(true, libc::PROT_READ | libc::PROT_WRITE), (false, libc::PROT_READ)]
        {
            let flags = libc::MAP_SHARED | libc::MAP_FIXED;
            // SAFETY: replaces pages inside the range that `slot` reserved.
            if unsafe {
                libc::mmap(slot.view(writable).cast(), capacity, access, flags, file.as_raw_fd(), 0)
            } == libc::MAP_FAILED
            {
                return Err(failure());
            }
        }
        Ok(slot)
    }

    fn reserved_bytes(capacity: usize) -> usize {
        2 * capacity + 3 * GUARD
    }

    fn view(&self, writable: bool) -> *mut u8 {
        self.reserved.wrapping_add(if writable { GUARD } else { 2 * GUARD + self.capacity })
    }

    pub fn address(&self, writable: bool) -> usize {
        self.view(writable).expose_provenance()
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the writable view is this long, and no call that uses it is running.
        unsafe { std::slice::from_raw_parts_mut(self.view(true), self.capacity) }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        // SAFETY: the range that `new` reserved, of which nothing is borrowed any more.
        unsafe { libc::munmap(self.reserved.cast(), Self::reserved_bytes(self.capacity)) };
    }
}
