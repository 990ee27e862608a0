//! Scratch memory, pooled so that a new handle allocates nothing and an old one never waits.
//!
//! Work on a stream can outlive its handle, and a captured graph can outlive its stream. So
//! scratch memory passes to another stream only once its stream is destroyed, and to another
//! handle only once its handle is.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::mailbox::Mailbox;
use crate::runtime::{Address, Result, Runtime, Stream, lock};

/// `PARTIAL_BYTES` in `kernels/parts/reduce.h`.
const PARTIAL_BYTES: usize = 32;
const LEAST_STAGING_BYTES: usize = 4096;

/// A partial result and a counter for each of `Limits::busy_blocks`. Kernels leave the counters 0.
#[derive(Clone, Copy)]
pub struct Scratch {
    pub partials: Address,
    pub tickets: Address,
}

struct Entry {
    memory: Address,
    device: usize,
    owner: Option<u64>,
    stream: Option<Stream>,
}

/// Host memory that kernels can write.
struct Staging {
    memory: Address,
    bytes: usize,
}

static SCRATCH: Mutex<Vec<Entry>> = Mutex::new(Vec::new());
static IDLE_STAGING: Mutex<Vec<Staging>> = Mutex::new(Vec::new());

/// One handle's share of the pools.
pub struct Lease {
    runtime: &'static dyn Runtime,
    device: usize,
    id: u64,
    scratch: Option<Scratch>,
    staging: Option<Staging>,
}

impl Lease {
    pub fn new(runtime: &'static dyn Runtime, device: usize) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { runtime, device, id, scratch: None, staging: None }
    }

    pub fn change_stream(&mut self) {
        self.scratch = None;
    }

    pub fn scratch(&mut self, stream: Stream) -> Result<Scratch> {
        if let Some(scratch) = self.scratch {
            return Ok(scratch);
        }
        let blocks = self.runtime.limits().busy_blocks as usize;
        let ticket_bytes = (blocks * size_of::<u32>()).next_multiple_of(PARTIAL_BYTES);
        let (memory, is_clean) = match self.claim(stream) {
            Some(claimed) => claimed,
            None => {
                let memory = self.runtime.allocate(ticket_bytes + blocks * PARTIAL_BYTES)?;
                let (device, owner, stream) = (self.device, Some(self.id), Some(stream));
                lock(&SCRATCH).push(Entry { memory, device, owner, stream });
                (memory, false)
            }
        };
        if !is_clean && let Err(error) = self.runtime.zero_now(memory, ticket_bytes) {
            lock(&SCRATCH).retain(|entry| entry.memory != memory);
            return Err(error);
        }
        let partials = Address(memory.0 + ticket_bytes);
        Ok(*self.scratch.insert(Scratch { partials, tickets: memory }))
    }

    /// Also says whether the counters are known to be 0: a stream that is gone may have faulted.
    fn claim(&self, stream: Stream) -> Option<(Address, bool)> {
        let mut pool = lock(&SCRATCH);
        let usable = pool.iter_mut().filter(|entry| {
            entry.device == self.device
                && entry.owner.is_none_or(|owner| owner == self.id)
                && entry.stream.is_none_or(|used_on| used_on == stream)
        });
        let entry = usable.max_by_key(|entry| (entry.owner.is_some(), entry.stream.is_some()))?;
        entry.owner = Some(self.id);
        Some((entry.memory, entry.stream.replace(stream).is_some()))
    }

    /// Its user waits for the results before returning, so its memory is idle between calls.
    pub fn mailbox(&mut self, bytes: usize) -> Result<Mailbox> {
        Ok(Mailbox::empty(self.staging(bytes)?, bytes))
    }

    fn staging(&mut self, bytes: usize) -> Result<Address> {
        if let Some(staging) = self.staging.as_ref().filter(|staging| staging.bytes >= bytes) {
            return Ok(staging.memory);
        }
        let pooled = {
            let mut idle = lock(&IDLE_STAGING);
            idle.extend(self.staging.take());
            let position = idle.iter().position(|staging| staging.bytes >= bytes);
            position.map(|position| idle.swap_remove(position))
        };
        let staging = match pooled {
            Some(staging) => staging,
            None => {
                let bytes = bytes.checked_next_power_of_two().unwrap_or(bytes);
                let bytes = bytes.max(LEAST_STAGING_BYTES);
                Staging { memory: self.runtime.allocate_on_host(bytes)?, bytes }
            }
        };
        Ok(self.staging.insert(staging).memory)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        lock(&IDLE_STAGING).extend(self.staging.take());
        for entry in lock(&SCRATCH).iter_mut() {
            entry.owner.take_if(|owner| *owner == self.id);
        }
    }
}

/// Call once all of the stream's work has ended.
pub fn forget_stream(stream: Stream) {
    for entry in lock(&SCRATCH).iter_mut() {
        entry.stream.take_if(|used_on| *used_on == stream);
    }
}
