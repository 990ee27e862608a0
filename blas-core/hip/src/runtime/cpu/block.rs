//! Runs the threads of a block, each until it has to wait.
//!
//! A stack serves one thread after another until one waits, so a kernel without barriers needs only
//! one. Lanes that a shuffle releases run before anything else, which lets one warp get as far
//! ahead of the others as the barriers allow. A signal may abandon a thread anywhere, so nothing
//! that runs on their stacks allocates.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr;

use super::context::{Context, MOST_VARIABLES, Message, Misuse, Pause, Variable};
use super::fault::{Fault, Site};
use super::memory::{Memory, POISON};
use super::order::Order;
use super::signals::Watch;
use super::stacks::Resources;
use super::switch::{Resumption, switch};
use crate::grid::Grid;
use crate::kernel::{Kernel, Slot};
use crate::runtime::{Address, Error, Result};

/// Lanes that always shuffle together, however narrow the shuffle.
const GROUP: usize = crate::grid::GROUP as usize;

/// What the blocks of a launch have in common.
pub struct Job<'a> {
    kernel: &'static Kernel,
    pub grid: Grid,
    arguments: &'a [Slot],
    warp_size: u32,
    /// The threads, with the first to run last.
    order: Vec<u16>,
    pub watch: Watch,
}

impl<'a> Job<'a> {
    pub fn new(
        kernel: &'static Kernel,
        grid: Grid,
        arguments: &'a [Slot],
        order: Order,
        watch: Watch,
    ) -> Self {
        let count = grid.threads.iter().product::<u32>();
        let mut threads = Vec::with_capacity(count as usize);
        threads.extend(order.threads(count.into()).map(|thread| thread as u16));
        threads.reverse();
        Self { kernel, grid, arguments, warp_size: order.warp_size, order: threads, watch }
    }
}

#[derive(Default)]
struct Thread {
    position: [u32; 3],
    resumption: Cell<Resumption>,
    waits_for: Cell<Option<Wait>>,
    /// Whether it has made an odd number of shuffles within its group, and across a wide warp.
    is_odd: [Cell<bool>; 2],
    /// In a group's first thread: how many lanes have reached the next of each.
    arrived: [Cell<u8>; 2],
}

#[derive(Clone, Copy)]
enum Wait {
    Barrier { line: u32 },
    Shuffle,
}

#[repr(C)]
pub struct Block<'a> {
    context: Context,
    job: &'a Job<'a>,
    resources: Resources,
    threads: Vec<Thread>,
    poison: Cell<Message>,
    /// Threads that have not begun or whose wait is over, the next to run last.
    ready: Vec<Cell<u16>>,
    ready_count: Cell<usize>,
    /// How many at the bottom of `ready` have not begun.
    unstarted: Cell<usize>,
    current: Cell<usize>,
    stacks_used: Cell<usize>,
    /// The line of the barrier that threads are gathering at, and how many have come.
    barrier: Cell<(u32, usize)>,
    pause: Cell<Option<Pause>>,
}

impl<'a> Block<'a> {
    pub fn new(job: &'a Job, memory: &Memory) -> Result<Box<Self>> {
        let ([width, height, depth], count) = (job.grid.threads, job.order.len());
        let mut threads = Vec::with_capacity(count);
        for (y, z) in (0..depth).flat_map(|z| (0..height).map(move |y| (y, z))) {
            threads.extend((0..width).map(|x| Thread { position: [x, y, z], ..Thread::default() }));
        }
        Ok(Box::new(Self {
            context: Context {
                thread: Cell::default(),
                block: Cell::default(),
                block_dim: job.grid.threads,
                grid_dim: job.grid.blocks,
                warp_size: job.warp_size,
                device_start: memory.reserved.start,
                device_bytes: memory.reserved.len(),
                barrier,
                shuffle,
                declare,
                pause,
                refuse,
                variable_count: Cell::default(),
                variables: Default::default(),
            },
            job,
            resources: Resources::take(count, memory)?,
            threads,
            poison: Cell::new([u64::from_ne_bytes([POISON; 8]); 4]),
            ready: vec![Cell::default(); count],
            ready_count: Cell::default(),
            unstarted: Cell::default(),
            current: Cell::default(),
            stacks_used: Cell::default(),
            barrier: Cell::default(),
            pause: Cell::default(),
        }))
    }

    #[allow(clippy::boxed_local)]
    pub fn give_back(self: Box<Self>) {
        self.resources.give_back();
    }

    pub fn begin(&self, position: [u32; 3]) {
        self.context.block.set(position);
        self.context.variable_count.set(0);
        self.release_all();
        self.unstarted.set(self.threads.len());
        self.stacks_used.set(0);
        self.job.watch.restart_clock();
    }

    pub fn can_go_on(&self) -> bool {
        // SAFETY: the kernel has just used the counter, and its memory outlasts the launch.
        self.pause.get().is_none_or(|pause| unsafe { *pause.counter } >= pause.least)
    }

    /// Runs until the block pauses or ends.
    pub fn go_on(&self) -> Result<Option<Pause>> {
        let watch = &self.job.watch;
        self.pause.set(None);
        watch.expect_threads_on(&self.resources.stacks);
        // SAFETY: see `leave`.
        unsafe { switch(&watch.scheduler, self.next(), self) };
        match watch.fault().or_else(|| self.divergence()) {
            Some(fault) => Err(self.blame(fault)),
            None => Ok(self.pause.get()),
        }
    }

    pub fn blame(&self, fault: Fault) -> Error {
        let Context { thread, block, warp_size, .. } = &self.context;
        let kernel = self.job.kernel.name;
        fault.at(Site { kernel, block: block.get(), thread: thread.get(), warp_size: *warp_size })
    }

    /// What is wrong, if threads wait that nothing will release.
    fn divergence(&self) -> Option<Fault> {
        let waits = self.threads.iter().enumerate().take_while(|_| self.pause.get().is_none());
        let waits = waits.filter_map(|(index, thread)| Some((index, thread.waits_for.get()?)));
        // Lanes stuck in a shuffle are the reason for any barrier that is stuck as well.
        let (thread, wait) = waits.min_by_key(|(_, wait)| matches!(wait, Wait::Barrier { .. }))?;
        self.context.thread.set(self.threads[thread].position);
        Some(match wait {
            Wait::Barrier { line } => Fault::DivergentBarrier { line },
            Wait::Shuffle => Fault::DivergentShuffle,
        })
    }

    fn release_all(&self) {
        self.ready.iter().zip(&self.job.order).for_each(|(slot, &thread)| slot.set(thread));
        self.ready_count.set(self.threads.len());
    }

    fn release(&self, thread: usize) {
        self.ready[self.ready_count.get()].set(thread as u16);
        self.ready_count.update(|count| count + 1);
    }

    /// Makes the next ready thread the current one, and says whether it has begun.
    #[inline(always)]
    fn enter_next(&self) -> Option<bool> {
        let place = self.ready_count.get().checked_sub(1)?;
        let thread = usize::from(self.ready[place].get());
        self.ready_count.set(place);
        self.current.set(thread);
        self.context.thread.set(self.threads[thread].position);
        let has_begun = place >= self.unstarted.get();
        self.unstarted.update(|count| count.min(place));
        Some(has_begun)
    }

    #[inline(always)]
    fn next(&self) -> Resumption {
        match self.enter_next() {
            None => self.job.watch.scheduler.get(),
            Some(true) => self.threads[self.current.get()].resumption.get(),
            Some(false) => {
                let stack = self.stacks_used.replace(self.stacks_used.get() + 1);
                Resumption::call(run_threads, self.resources.stack_top(stack))
            }
        }
    }

    #[inline(always)]
    fn leave(&self, thread: &Thread, to: Resumption) {
        // SAFETY: `to` is the scheduler, a thread that was released once since it left, or a call
        // on an unused stack. The frames of a kernel and of the callbacks own nothing.
        unsafe { switch(&thread.resumption, to, self) };
    }

    #[inline(always)]
    fn wait(&self, thread: &Thread, reason: Wait) {
        thread.waits_for.set(Some(reason));
        self.leave(thread, self.next());
        thread.waits_for.set(None);
    }

    fn fail(&self, fault: Fault) -> ! {
        self.job.watch.report(fault);
        self.leave(&Thread::default(), self.job.watch.scheduler.get());
        unreachable!("a thread that failed is never resumed")
    }
}

extern "C" fn run_threads(block: &Block) -> ! {
    let Job { kernel, arguments, .. } = block.job;
    loop {
        // SAFETY: the arguments match the kernel's parameters, and its bad accesses fault.
        unsafe { (kernel.cpu.run)(ptr::from_ref(block).cast(), arguments.as_ptr()) };
        let is_next_unstarted = block.ready_count.get() == block.unstarted.get();
        if !is_next_unstarted || block.enter_next().is_none() {
            let finished = &block.threads[block.current.get()];
            block.leave(finished, block.next());
        }
    }
}

extern "C" fn barrier(block: &Block, line: u32) {
    let (gathering_at, arrived) = block.barrier.get();
    if arrived > 0 && gathering_at != line {
        block.fail(Fault::DivergentBarrier { line });
    }
    let is_last = arrived + 1 == block.threads.len();
    block.barrier.set((line, if is_last { 0 } else { arrived + 1 }));
    let own = block.current.get();
    if is_last {
        block.release_all();
        if block.job.order.last() == Some(&(own as u16)) {
            block.enter_next();
            return;
        }
    }
    block.wait(&block.threads[own], Wait::Barrier { line });
}

/// The messages of a group's lanes lie side by side, which `Lanes` in the prelude relies on.
extern "C" fn shuffle<'a>(
    block: &'a Block,
    message: &Message,
    lane: u32,
    width: u32,
) -> &'a Cell<Message> {
    let own = block.current.get();
    // Lanes of another warp are out of reach, whatever width the kernel assumes.
    let width = width.min(block.context.warp_size).next_power_of_two() as usize;
    let (thread, kind, size) = (&block.threads[own], usize::from(width > GROUP), width.max(GROUP));
    let turn = usize::from(thread.is_odd[kind].replace(!thread.is_odd[kind].get()));
    let sent = &block.resources.messages[kind][turn];
    sent[own].set(*message);

    let first = own & !(size - 1);
    let group = first..block.threads.len().min(first + size);
    let arrived = &block.threads[first].arrived[kind];
    arrived.update(|count| count + 1);
    if usize::from(arrived.get()) < group.len() {
        block.wait(thread, Wait::Shuffle);
    } else {
        arrived.set(0);
        group.clone().filter(|&lane| lane != own).for_each(|lane| block.release(lane));
    }
    let source = own & !(width - 1) | lane as usize & (width - 1);
    if source < group.end { &sent[source] } else { &block.poison }
}

/// A variable is poisoned when the block's first thread reaches its declaration.
extern "C" fn declare(block: &Block, declaration: usize, bytes: usize) -> Address {
    let (Context { variables, variable_count, .. }, memory) =
        (&block.context, &block.resources.shared.bytes);
    let count = variable_count.get();
    let top = variables[..count].last().map_or(memory.end, |last| last.get().address);
    // A type's size is a multiple of its alignment.
    let address = top.saturating_sub(bytes) & !0 << bytes.trailing_zeros().clamp(4, 7);
    if address < memory.start || count == MOST_VARIABLES {
        block.fail(Fault::TooMuchSharedMemory);
    }
    // SAFETY: it lies in the shared memory, which this block has to itself.
    unsafe { Address(address).pointer::<u8>().write_bytes(POISON, bytes) };
    variables[count].set(Variable { declaration, address });
    variable_count.set(count + 1);
    Address(address)
}

/// The thread is the first to run when its block goes on.
extern "C" fn pause(block: &Block, pause: Pause) {
    block.pause.set(Some(pause));
    block.release(block.current.get());
    block.leave(&block.threads[block.current.get()], block.job.watch.scheduler.get());
}

extern "C" fn refuse(block: &Block, misuse: Misuse, address: usize) -> ! {
    block.fail(match misuse {
        Misuse::HostPointer => Fault::HostPointer { address },
        Misuse::MisalignedRead => Fault::Misaligned { address, wrote: false },
        Misuse::MisalignedWrite => Fault::Misaligned { address, wrote: true },
    })
}
