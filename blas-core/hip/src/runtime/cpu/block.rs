//! Runs a kernel's blocks in turn, with their threads as coroutines.
//!
//! A coroutine runs one thread after another until one has to wait, so a kernel without barriers
//! never switches stacks. Lanes that a shuffle releases run before anything else, which lets one
//! warp get as far ahead of the others as the barriers allow.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ptr;

use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::fault::{Fault, Site};
use super::memory::{Memory, POISON};
use super::order::Order;
use super::signals::Watch;
use super::stacks::{Resources, Stack};
use crate::grid::Grid;
use crate::kernel::{Kernel, Slot};
use crate::runtime::{Address, Result};

/// Lanes that always shuffle together, however narrow the shuffle.
const GROUP: usize = 32;
/// Shared variables in one kernel.
const MOST_VARIABLES: usize = 32;

type Message = [u64; 4];
type Fiber = Coroutine<(), (), (), Stack>;

/// What a kernel sees: `Context` in `prelude.h`. It starts a `Block`, which the callbacks take.
#[repr(C)]
struct Context {
    thread: Cell<[u32; 3]>,
    block: Cell<[u32; 3]>,
    block_dim: [u32; 3],
    grid_dim: [u32; 3],
    warp_size: u32,
    device_start: usize,
    device_bytes: usize,
    barrier: extern "C" fn(&Block, u32),
    shuffle: extern "C" fn(&Block, &mut Message, u32, u32),
    shared: extern "C" fn(&Block, usize, usize) -> Address,
    refuse: extern "C" fn(&Block, Misuse, usize) -> !,
}

#[allow(dead_code)] // Only C++ makes these.
#[repr(u32)]
enum Misuse {
    HostPointer,
    MisalignedRead,
    MisalignedWrite,
}

#[derive(Default)]
struct Thread {
    position: [u32; 3],
    sent: Cell<Message>,
    received: Cell<Message>,
    source: Cell<usize>,
    /// In a group's first thread: how many lanes have reached a narrow or a wide shuffle.
    arrived: [Cell<usize>; 2],
    waits_for: Cell<Option<Wait>>,
}

#[derive(Clone, Copy)]
enum Wait {
    Barrier { line: u32 },
    Shuffle,
}

#[repr(C)]
struct Block {
    context: Context,
    watch: Watch,
    threads: Vec<Thread>,
    order: Vec<usize>,
    started: Cell<usize>,
    finished: Cell<usize>,
    current: Cell<usize>,
    yielder: Cell<*const Yielder<(), ()>>,
    /// Threads whose wait is over, the next to run last.
    released: RefCell<Vec<usize>>,
    /// The line of the barrier that threads are gathering at, and how many have come.
    barrier: Cell<(u32, usize)>,
    shared_memory: std::ops::Range<usize>,
    /// The address of each shared variable by its declaration, from the top of the memory down.
    variables: RefCell<Vec<(usize, usize)>>,
}

pub fn run_grid(
    kernel: &'static Kernel,
    grid: Grid,
    arguments: &[Slot],
    order: Order,
    memory: &Memory,
) -> Result<()> {
    let [width, height, depth] = grid.threads;
    let count = (width * height * depth) as usize;
    let mut threads = Vec::with_capacity(count);
    for (y, z) in (0..depth).flat_map(|z| (0..height).map(move |y| (y, z))) {
        threads.extend((0..width).map(|x| Thread { position: [x, y, z], ..Thread::default() }));
    }
    let mut resources = Resources::take(count, memory)?;
    let block = Block {
        context: Context {
            thread: Cell::default(),
            block: Cell::default(),
            block_dim: grid.threads,
            grid_dim: grid.blocks,
            warp_size: order.warp_size,
            device_start: memory.reserved.start,
            device_bytes: memory.reserved.len(),
            barrier: Block::barrier,
            shuffle: Block::shuffle,
            shared: Block::shared,
            refuse: Block::refuse,
        },
        watch: Watch::new(grid.rounds),
        threads,
        order: order.threads(count as u64).map(|t| t as usize).collect(),
        started: Cell::default(),
        finished: Cell::default(),
        current: Cell::default(),
        yielder: Cell::new(ptr::null()),
        // A signal may abandon a coroutine anywhere, so they must never be inside the allocator.
        released: RefCell::new(Vec::with_capacity(count)),
        variables: RefCell::new(Vec::with_capacity(MOST_VARIABLES)),
        barrier: Cell::default(),
        shared_memory: resources.shared.bytes.clone(),
    };

    let mut parked: Vec<Option<Fiber>> = (0..count).map(|_| None).collect();
    let [nx, ny, nz] = grid.blocks.map(u64::from);
    let outcome = block.watch.during(|| {
        order.blocks(nx * ny * nz).try_for_each(|index| {
            let position = [index % nx, index / nx % ny, index / nx / ny];
            block.context.block.set(position.map(|p| p as u32));
            block.run(kernel, arguments, &mut parked, &mut resources.stacks)
        })
    });
    for mut fiber in parked.into_iter().flatten() {
        // SAFETY: the frames of a kernel and of the callbacks own nothing.
        unsafe { fiber.force_reset() };
        resources.stacks.push(fiber.into_stack());
    }
    resources.give_back();
    outcome?.map_err(|fault| {
        let (thread, block) = (block.context.thread.get(), block.context.block.get());
        fault.at(Site { kernel: kernel.name, block, thread, warp_size: order.warp_size })
    })
}

impl Block {
    fn run(
        &self,
        kernel: &Kernel,
        arguments: &[Slot],
        parked: &mut [Option<Fiber>],
        stacks: &mut Vec<Stack>,
    ) -> std::result::Result<(), Fault> {
        self.started.set(0);
        self.finished.set(0);
        self.variables.borrow_mut().clear();
        self.watch.restart_clock();
        loop {
            let released = self.released.borrow_mut().pop();
            let mut fiber = if let Some(thread) = released {
                self.enter(thread);
                parked[thread].take().expect("a thread that waits is parked")
            } else if self.start_next_thread() {
                let stack = stacks.pop().expect("there is a stack for each thread");
                let body = |yielder: &_, ()| self.run_threads(kernel, arguments, yielder);
                // SAFETY: `run_grid` ends or resets every coroutine before what it borrows.
                unsafe { Fiber::with_stack_unchecked(stack, body) }
            } else {
                return self.check_all_finished();
            };
            match self.watch.resume(&mut fiber) {
                CoroutineResult::Yield(()) => parked[self.current.get()] = Some(fiber),
                CoroutineResult::Return(()) => stacks.push(fiber.into_stack()),
            }
            self.watch.fault().map_or(Ok(()), Err)?;
        }
    }

    fn run_threads(&self, kernel: &Kernel, arguments: &[Slot], yielder: &Yielder<(), ()>) {
        self.yielder.set(yielder);
        loop {
            // SAFETY: the arguments match the kernel's parameters, and its bad accesses fault.
            unsafe { (kernel.cpu.run)(ptr::from_ref(self).cast(), arguments.as_ptr()) };
            self.finished.update(|count| count + 1);
            if !self.released.borrow().is_empty() || !self.start_next_thread() {
                return;
            }
        }
    }

    fn start_next_thread(&self) -> bool {
        let Some(&thread) = self.order.get(self.started.get()) else {
            return false;
        };
        self.started.update(|count| count + 1);
        self.enter(thread);
        true
    }

    fn enter(&self, thread: usize) {
        self.current.set(thread);
        self.context.thread.set(self.threads[thread].position);
    }

    fn check_all_finished(&self) -> std::result::Result<(), Fault> {
        if self.finished.get() == self.threads.len() {
            return Ok(());
        }
        let waits = self.threads.iter().enumerate();
        let waits = waits.filter_map(|(index, thread)| Some((index, thread.waits_for.get()?)));
        // Lanes stuck in a shuffle are the reason for any barrier that is stuck as well.
        let stuck = waits.min_by_key(|(_, wait)| matches!(wait, Wait::Barrier { .. }));
        let (thread, wait) = stuck.expect("a thread that has not finished waits");
        self.enter(thread);
        Err(match wait {
            Wait::Barrier { line } => Fault::DivergentBarrier { line },
            Wait::Shuffle => Fault::DivergentShuffle,
        })
    }

    fn suspend(&self) {
        let yielder = self.yielder.get();
        // SAFETY: callbacks run on the coroutine that stored its yielder last.
        unsafe { &*yielder }.suspend(());
        self.yielder.set(yielder);
    }

    fn wait(&self, reason: Wait) {
        let thread = &self.threads[self.current.get()];
        thread.waits_for.set(Some(reason));
        self.suspend();
        thread.waits_for.set(None);
    }

    fn fail(&self, fault: Fault) -> ! {
        self.watch.report(fault);
        loop {
            self.suspend();
        }
    }

    extern "C" fn barrier(&self, line: u32) {
        let (gathering_at, arrived) = self.barrier.get();
        if arrived > 0 && gathering_at != line {
            self.fail(Fault::DivergentBarrier { line });
        }
        if arrived + 1 == self.threads.len() {
            self.barrier.set((line, 0));
            self.released.borrow_mut().extend(self.order.iter().rev());
        } else {
            self.barrier.set((line, arrived + 1));
        }
        self.wait(Wait::Barrier { line });
    }

    /// The last lane to arrive hands out every lane's message.
    extern "C" fn shuffle(&self, message: &mut Message, lane: u32, width: u32) {
        let own = self.current.get();
        // Lanes of another warp are out of reach, whatever width the kernel assumes.
        let width = width.min(self.context.warp_size).next_power_of_two() as usize;
        let thread = &self.threads[own];
        thread.sent.set(*message);
        thread.source.set(own & !(width - 1) | lane as usize & (width - 1));

        let size = width.max(GROUP);
        let first = own & !(size - 1);
        let group = first..self.threads.len().min(first + size);
        let arrived = &self.threads[first].arrived[usize::from(size > GROUP)];
        arrived.update(|count| count + 1);
        if arrived.get() < group.len() {
            self.wait(Wait::Shuffle);
        } else {
            arrived.set(0);
            for lane in &self.threads[group.clone()] {
                let source = self.threads.get(lane.source.get());
                let poison = [u64::from_ne_bytes([POISON; 8]); 4];
                lane.received.set(source.map_or(poison, |source| source.sent.get()));
            }
            self.released.borrow_mut().extend(group.filter(|&lane| lane != own));
        }
        *message = thread.received.get();
    }

    /// A variable is poisoned when the block's first thread reaches its declaration.
    extern "C" fn shared(&self, declaration: usize, bytes: usize) -> Address {
        let mut variables = self.variables.borrow_mut();
        if let Some(&(_, address)) = variables.iter().find(|entry| entry.0 == declaration) {
            return Address(address);
        }
        let top = variables.last().map_or(self.shared_memory.end, |entry| entry.1);
        let address = top.saturating_sub(bytes) & !15;
        if address < self.shared_memory.start || variables.len() == MOST_VARIABLES {
            self.fail(Fault::TooMuchSharedMemory);
        }
        // SAFETY: it lies in the shared memory, which this launch has to itself.
        unsafe { Address(address).pointer::<u8>().write_bytes(POISON, bytes) };
        variables.push((declaration, address));
        Address(address)
    }

    extern "C" fn refuse(&self, misuse: Misuse, address: usize) -> ! {
        self.fail(match misuse {
            Misuse::HostPointer => Fault::HostPointer { address },
            Misuse::MisalignedRead => Fault::Misaligned { address, wrote: false },
            Misuse::MisalignedWrite => Fault::Misaligned { address, wrote: true },
        })
    }
}
