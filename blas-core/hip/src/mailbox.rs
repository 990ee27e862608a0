//! Host memory into which a kernel writes its results. Watching them arrive is microseconds
//! quicker than asking the driver whether the kernel has ended.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};
use std::{hint, ptr, slice};

use crate::runtime::Address;

/// A result that happens to hold this word only costs the full wait.
const NOT_YET: u32 = 0x7fa5_c3e1;
const PATIENCE: Duration = Duration::from_millis(1);

/// A kernel must write each word once, and only when it has finished with its operands.
pub struct Mailbox(&'static [AtomicU32]);

impl Mailbox {
    /// `memory` holds `bytes` from `Runtime::allocate_on_host`.
    pub fn empty(memory: Address, bytes: usize) -> Self {
        let count = bytes.div_ceil(size_of::<u32>());
        // SAFETY: that memory is aligned, a whole number of words, and never freed.
        let words = unsafe { slice::from_raw_parts(memory.pointer::<AtomicU32>(), count) };
        words.iter().for_each(|word| word.store(NOT_YET, Ordering::Relaxed));
        Self(words)
    }

    pub fn address(&self) -> Address {
        Address(self.0.as_ptr() as usize)
    }

    /// If not, the kernel is slow or has failed, and only its stream can tell which.
    pub fn fills_soon(&self) -> bool {
        let start = Instant::now();
        for word in self.0 {
            while word.load(Ordering::Acquire) == NOT_YET {
                if start.elapsed() > PATIENCE {
                    return false;
                }
                hint::spin_loop();
            }
        }
        true
    }

    pub fn copy_to(&self, results: Address, bytes: usize) {
        // SAFETY: the kernel has written all of the mailbox, and in host mode the C caller
        // promises as much room in host memory.
        unsafe { ptr::copy(self.0.as_ptr().cast::<u8>(), results.pointer(), bytes) };
    }
}
