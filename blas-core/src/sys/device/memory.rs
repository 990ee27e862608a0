//! Carries the operands of a call to a device and back.
//!
//! An operand that must lie at a guard page has a slot of its own. On a GPU a copy costs more than
//! a small call, so there all the others share one slot and one copy.

use super::descriptors::Workspace;
use super::paging::Paging;
use super::runtime::{Answer, Direction, Procedure, Runtime};
use crate::call::Call;
use crate::case::Edge;
use crate::spec::MAX_PARAMS;
use crate::sys::function::out;
use std::ops::Range;

/// A whole number of pages, so that the CPU runtime guards both ends.
const LEAST_CAPACITY: usize = 64 << 10;
/// A larger slot is not kept for the next session.
const MOST_KEPT: usize = 64 << 20;
/// The mapped bytes on each side of what must not be near a guard.
const SLACK: usize = 4 << 20;
/// The pinned memory that copies go through, at first and once a call has needed more. A copy from
/// other memory keeps the driver, and with it other threads, until its stream has caught up.
const STAGING_BYTES: [usize; 2] = [2 << 20, 32 << 20];
/// The most bytes of an operand or an array of pointers that shares a slot.
const MOST_SHARED: usize = 32 << 10;
/// Sharers keep the alignment that they would have alone, up to this.
const ALIGNMENT: usize = 256;
const SHARED_BYTES: usize = 2 * MAX_PARAMS * (MOST_SHARED + ALIGNMENT);
/// What lies mapped after the operands of an illegal call, so that carrying it out is no fault.
const PAST_THE_SHARED: usize = 256 << 10;

#[derive(Clone, Copy, Default)]
struct Slot {
    address: usize,
    capacity: usize,
}

/// Where one piece of an operand lies on the device, and in the staging memory if it fits there.
struct Transfer {
    param: usize,
    piece: Range<usize>,
    address: usize,
    staged: Option<usize>,
    is_shared: bool,
}

#[derive(Default)]
pub struct Memory {
    pub device: usize,
    paging: Option<Paging>,
    /// One for each operand, then one for each operand's array of pointers.
    slots: [Slot; 2 * MAX_PARAMS],
    shared: Slot,
    /// Where the sharers end in this call.
    shared_end: usize,
    /// Pinned, and empty without paging. It starts with the image of the shared slot.
    staging: &'static mut [u8],
    /// The bytes at the end of the shared slot that are in use, and the staged ones after its image.
    shared_bytes: usize,
    staged_bytes: usize,
    slack: usize,
    transfers: Vec<Transfer>,
    /// The copies to or from the staging memory that have yet to start.
    staged_copies: Vec<[usize; 3]>,
    /// The arrays of pointers, which must outlive the copies that read them.
    pointers: Vec<(usize, Vec<usize>)>,
    /// The start of each operand's image and of its array of pointers, as the library is given them.
    pub images: [usize; MAX_PARAMS],
    pub tables: [usize; MAX_PARAMS],
    pub workspace: Workspace,
}

impl Memory {
    pub fn new(runtime: &Runtime, device: usize) -> Self {
        Self { device, paging: Paging::find(runtime, device), ..Self::default() }
    }

    pub fn is_paged(&self) -> bool {
        self.paging.is_some()
    }

    /// # Safety
    /// The last call must have been waited for, and this one must be before `call` changes.
    pub unsafe fn upload(&mut self, runtime: &Runtime, stream: usize, call: &mut Call) -> Answer {
        if let Some(paging) = &self.paging {
            let [least, most] = STAGING_BYTES;
            let staged = SHARED_BYTES + if call.bytes() > least / 2 { most } else { least };
            if self.shared.capacity == 0 {
                self.shared = self.allocate(runtime, SHARED_BYTES + PAST_THE_SHARED)?;
            }
            if self.staging.len() < staged {
                self.staging = paging.pin(runtime, staged)?;
            }
        }
        (self.shared_bytes, self.staged_bytes) = (0, 0);
        self.slack = if call.avoids_guards { SLACK } else { 0 };
        let spare = if call.computes || !self.is_paged() { 0 } else { PAST_THE_SHARED };
        self.shared_end = self.shared.address + self.shared.capacity - spare;
        self.transfers.clear();
        self.staged_copies.clear();
        // The first sharer is the one at the guard, so arrays of pointers are placed first.
        let table_bytes = call.batch_count * size_of::<usize>();
        let tables: Vec<_> = call.tabled().filter(|&param| !call.buffers[param].on_host).collect();
        for &param in &tables {
            self.tables[param] =
                self.place(runtime, MAX_PARAMS + param, table_bytes, Edge::End, true)?;
        }
        for (param, buffer) in
            call.buffers.iter_mut().enumerate().filter(|(_, buffer)| buffer.in_use)
        {
            if buffer.on_host {
                buffer.after.clone_from(&buffer.before);
                self.images[param] = out(buffer.after.bytes_mut());
                continue;
            }
            buffer.after.resize(buffer.before.bytes().len());
            let may_share = !call.computes || matches!(buffer.edge, Edge::Inside(_));
            self.images[param] =
                self.place(runtime, param, buffer.extent(), buffer.edge, may_share)?;
            for (piece, offset) in buffer.pieces() {
                let address = self.images[param] + offset;
                // SAFETY: the piece lies that far inside its slot; the rest is the caller's promise.
                let staged = unsafe {
                    self.send(runtime, stream, address, &buffer.before.bytes()[piece.clone()])
                }?;
                self.transfers.push(Transfer {
                    param,
                    piece,
                    address,
                    staged,
                    is_shared: self.is_shared(address),
                });
            }
        }
        let pointers: Vec<_> = call.tables(&self.images).collect();
        for (param, pointers) in &pointers {
            match call.buffers[*param].on_host {
                true => self.tables[*param] = pointers.as_ptr().expose_provenance(),
                // SAFETY: as above; `self` keeps the array.
                false => drop(unsafe {
                    self.send(runtime, stream, self.tables[*param], bytemuck::cast_slice(pointers))
                }?),
            }
        }
        self.pointers = pointers;
        let [device, host, bytes] = self.shared_copy();
        // SAFETY: both ranges are in use by this call alone.
        unsafe { self.copy_staged(runtime, [device, host, bytes], Direction::ToDevice, stream) }
    }

    /// # Safety
    /// As for [`Self::upload`], which must have been given the same call.
    pub unsafe fn download(&mut self, runtime: &Runtime, stream: usize, call: &mut Call) -> Answer {
        for transfer in self.transfers.iter().filter(|transfer| !transfer.is_shared) {
            let Transfer { param, ref piece, address, staged, .. } = *transfer;
            if let Some(offset) = staged {
                self.staged_copies.push([out(&mut self.staging[offset..]), address, piece.len()]);
                continue;
            }
            let to = out(&mut call.buffers[param].after.bytes_mut()[piece.clone()]);
            // SAFETY: both sides hold the piece.
            unsafe { runtime.copy([to, address, piece.len()], Direction::ToHost, stream) }?;
        }
        let [device, host, bytes] = self.shared_copy();
        let bytes =
            if self.transfers.iter().any(|transfer| transfer.is_shared) { bytes } else { 0 };
        // SAFETY: both ranges are in use by this call alone.
        unsafe { self.copy_staged(runtime, [host, device, bytes], Direction::ToHost, stream) }
    }

    /// # Safety
    /// Both sides of `last` must hold its bytes until the stream has been waited for.
    unsafe fn copy_staged(
        &mut self,
        runtime: &Runtime,
        last: [usize; 3],
        direction: Direction,
        stream: usize,
    ) -> Answer {
        let Some(paging) = &self.paging else { return Ok(()) };
        self.staged_copies.push(last);
        self.staged_copies.retain(|&[.., bytes]| bytes > 0);
        // SAFETY: each has a place of its own, in the staging memory and in a slot.
        let started = unsafe { paging.copy_all(runtime, &self.staged_copies, direction, stream) };
        self.staged_copies.clear();
        started
    }

    /// Completes a download that has been waited for.
    pub fn unstage(&self, call: &mut Call) {
        for Transfer { param, piece, staged, .. } in &self.transfers {
            if let Some(offset) = *staged {
                call.buffers[*param].after.bytes_mut()[piece.clone()]
                    .copy_from_slice(&self.staging[offset..][..piece.len()]);
            }
        }
    }

    /// The device address, the host address and the length of what is in the shared slot.
    fn shared_copy(&mut self) -> [usize; 3] {
        let image = self.staging.get_mut(SHARED_BYTES - self.shared_bytes..).map_or(0, out);
        [self.shared_end - self.shared_bytes, image, self.shared_bytes]
    }

    fn is_shared(&self, address: usize) -> bool {
        self.is_paged() && (self.shared.address..=self.shared_end).contains(&address)
    }

    /// The device address for so many bytes.
    fn place(
        &mut self,
        runtime: &Runtime,
        slot: usize,
        bytes: usize,
        edge: Edge,
        may_share: bool,
    ) -> Answer<usize> {
        if self.is_paged() && may_share && bytes <= MOST_SHARED && self.slack == 0 {
            self.shared_bytes = match edge {
                Edge::End => self.shared_bytes.next_multiple_of(ALIGNMENT) + bytes,
                _ => (self.shared_bytes + bytes).next_multiple_of(ALIGNMENT),
            };
            return Ok(self.shared_end - self.shared_bytes);
        } else if self.slots[slot].capacity < bytes.max(1) + 2 * self.slack {
            self.free(runtime, slot)?;
            self.slots[slot] = self.allocate(runtime, bytes + 2 * self.slack)?;
        }
        let Slot { address, capacity } = self.slots[slot];
        Ok(address + if edge == Edge::End { capacity - self.slack - bytes } else { self.slack })
    }

    /// Starts bytes on their way, and says where in the staging memory they lie.
    ///
    /// # Safety
    /// `to` must be from [`Self::place`], and `bytes` stay as they are until the stream is waited for.
    unsafe fn send(
        &mut self,
        runtime: &Runtime,
        stream: usize,
        to: usize,
        bytes: &[u8],
    ) -> Answer<Option<usize>> {
        if self.is_shared(to) {
            let offset = SHARED_BYTES - (self.shared_end - to);
            self.staging[offset..][..bytes.len()].copy_from_slice(bytes);
            return Ok(Some(offset));
        }
        let offset = SHARED_BYTES + self.staged_bytes;
        if let Some(staged) = self.staging.get_mut(offset..offset + bytes.len()) {
            staged.copy_from_slice(bytes);
            self.staged_bytes += bytes.len().next_multiple_of(ALIGNMENT);
            self.staged_copies.push([to, out(staged), bytes.len()]);
            return Ok(Some(offset));
        }
        let from = bytes.as_ptr().expose_provenance();
        // SAFETY: passed on to the caller.
        unsafe { runtime.copy([to, from, bytes.len()], Direction::ToDevice, stream) }?;
        Ok(None)
    }

    fn allocate(&self, runtime: &Runtime, bytes: usize) -> Answer<Slot> {
        // Doubling spares small slots from growing often; large ones take no more than they need.
        let rounded = if bytes < MOST_KEPT { bytes.next_power_of_two() } else { bytes };
        let granule = self.paging.as_ref().map_or(0, |paging| paging.granule).max(LEAST_CAPACITY);
        let mut slot = Slot { address: 0, capacity: rounded.next_multiple_of(granule) };
        match &self.paging {
            Some(paging) => slot.address = paging.map(runtime, slot.capacity)?,
            // SAFETY: takes a pointer to a pointer, and a size.
            None => unsafe {
                runtime.call(Procedure::Allocate, &[out(&mut slot.address), slot.capacity])
            }?,
        }
        Ok(slot)
    }

    fn free(&mut self, runtime: &Runtime, slot: usize) -> Answer {
        let Slot { address, capacity } = std::mem::take(&mut self.slots[slot]);
        // SAFETY: a slot is freed only between calls, each of which has been waited for.
        unsafe {
            match &self.paging {
                _ if capacity == 0 => Ok(()),
                Some(paging) => paging.unmap(runtime, address, capacity),
                None => runtime.call(Procedure::Free, &[address]),
            }
        }
    }

    /// Frees the large slots.
    pub fn trim(&mut self, runtime: &Runtime) -> Answer {
        (0..self.slots.len()).try_for_each(|slot| {
            if self.slots[slot].capacity > MOST_KEPT { self.free(runtime, slot) } else { Ok(()) }
        })
    }
}
