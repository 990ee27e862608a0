//! Launches the reductions of `kernels/parts/reduce.h`.

use super::prelude::*;
use crate::abi::status::Failure;
use crate::grid::{GROUP, Grid, Limits, pack, pieces, power_of_two_for};
use crate::kernel::{Argument, Kernel, Template};
use crate::runtime::Address;
use crate::workspace::Workspace;

/// As in `kernels/parts/reduce.h`.
const PACKS_IN_FLIGHT: i64 = 4;
const PARTIAL_BYTES: usize = 32;

#[repr(C)]
pub struct Reduction {
    batch_count: BatchCount,
    results: Address,
    result_bytes: usize,
    workspace: Workspace,
}

impl Argument for Reduction {}

/// The whole of a routine such as nrm2, which reduces one vector to one result.
pub fn vector<T: Element, R>(
    handle: &mut Handle,
    template: &Template,
    n: Int,
    x: Vector<T>,
    batch_count: BatchCount,
    result: Results<R>,
) -> Outcome {
    if !has_work(handle, n, &x, batch_count, &result)? {
        return Ok(());
    }
    launch::<T, R>(handle, template.of(&[T::NAME]), n, batch_count, &result, &[&n, &x])
}

/// Checks the arguments of such a routine, and delivers the zeros of an empty vector.
pub fn has_work<T, R>(
    handle: &mut Handle,
    n: Int,
    x: &Vector<T>,
    batch_count: BatchCount,
    result: &Results<R>,
) -> Result<bool, Failure> {
    InvalidPointer.when(result.is_null())?;
    if n <= 0 || x.inc <= 0 || batch_count <= 0 {
        return handle.deliver_zeros(result, batch_count).map(|()| false);
    }
    InvalidPointer.when(x.is_null()).map(|()| true)
}

/// Launches a kernel that takes `arguments` and then a `Reduction`, and scans `n` of `T` a batch.
pub fn launch<T, R>(
    handle: &mut Handle,
    kernel: &'static Kernel,
    n: Int,
    batch_count: BatchCount,
    result: &Results<R>,
    arguments: &[&dyn Argument],
) -> Outcome {
    let limits = handle.limits();
    let grid = grid(limits, pieces(n.max(1), pack::<T>()), batch_count);
    let workspace = match grid.blocks[0] {
        1 => Workspace::NONE,
        _ => handle.workspace(limits.busy_blocks as usize * PARTIAL_BYTES)?,
    };
    let result_bytes = result.bytes_each;
    // The host watches whole words arrive, and two 16-bit results share one.
    let must_wait = result_bytes < 4 && batch_count > 1 && handle.pointer_mode == PointerMode::Host;
    handle.deliver(result, batch_count, |handle, results| {
        let reduction = Reduction { batch_count, results, result_bytes, workspace };
        handle.launch(kernel, grid, &[arguments, &[&reduction]].concat())?;
        if must_wait { handle.wait_unless_capturing() } else { Ok(()) }
    })
}

/// A row of threads for each batch.
fn grid(mut limits: Limits, packs: i64, batch_count: BatchCount) -> Grid {
    // Splitting a batch between blocks takes scratch memory, and pays only on an idle device.
    limits.grid[0] = (limits.busy_blocks / batch_count).clamp(1, limits.grid[0]);
    let shares = pieces(packs, PACKS_IN_FLIGHT);
    let row = power_of_two_for(shares, limits.threads);
    let rows = if row > GROUP { 1 } else { power_of_two_for(batch_count, limits.threads / row) };
    limits.grid([row, rows], [pieces(shares, row), 1, pieces(batch_count, rows)])
}
