//! Launches the maps of `kernels/parts/map.h`, and other work that is element by element.

use super::prelude::*;
use crate::grid::{Cover, pack, pieces, power_of_two_for};
use crate::kernel::{Argument, Kernel};

/// What is done with an operand.
#[derive(Clone, Copy)]
#[repr(i32)]
pub enum Use {
    Read = 1,
    Written = 2,
    Updated = 3,
}

#[repr(C)]
struct Extent {
    n: Int,
    batch_count: BatchCount,
}

impl Argument for Extent {}
impl Argument for Use {}

/// Launches a kernel that takes an `Extent` and then `arguments`. Short batches share a block.
pub fn vectors<T>(
    handle: &mut Handle,
    kernel: &'static Kernel,
    n: Int,
    batch_count: BatchCount,
    arguments: &[&dyn Argument],
) -> Outcome {
    let grid = handle.limits().for_columns::<T>(n, batch_count, 1);
    let extent: &dyn Argument = &Extent { n, batch_count };
    handle.launch(kernel, grid, &[&[extent], arguments].concat())
}

/// Launches a thread along x for each of `count` items.
pub fn items(
    handle: &mut Handle,
    kernel: &'static Kernel,
    count: Int,
    arguments: &[&dyn Argument],
) -> Outcome {
    let limits = handle.limits();
    let threads = power_of_two_for(count, limits.threads);
    handle.launch(kernel, limits.grid([threads, 1], [pieces(count, threads), 1, 1]), arguments)
}

/// Launches a thread for each pack of a sparse vector.
pub fn sparse<T>(
    handle: &mut Handle,
    kernel: &'static Kernel,
    nnz: Int,
    arguments: &[&dyn Argument],
) -> Outcome {
    items(handle, kernel, pieces(nnz, pack::<T>()), arguments)
}

/// A thread for each pack along x, column along y and batch along z.
pub fn matrices<T>(handle: &Handle, rows: Int, columns: Int, batch_count: BatchCount) -> Cover {
    let limits = handle.limits();
    let [x, y, _] = limits.for_columns::<T>(rows, columns, 1).threads.map(i64::from);
    let work = [pieces(rows, x * pack::<T>()), pieces(columns, y), batch_count];
    Cover::new([x, y], work).layered(limits)
}
