//! Triangular solves of one vector over any storage: `kernels/solve.hip`.

use super::prelude::*;
use super::stored::Stored;
use crate::grid::{Cover, GROUP, pieces, power_of_two_for};
use crate::workspace::Workspace;

/// As in the kernel.
const LANES: i64 = 4;
/// Blocks that load their diagonal tiles before their turn comes.
const BLOCKS_AHEAD: i64 = 3;

/// x = op(A)^-1 * x, from the check on the inc onwards.
pub fn in_place<T: Element>(
    handle: &mut Handle,
    operation: Operation,
    a: Stored<T>,
    x: VectorMut<T>,
    batch_count: BatchCount,
) -> Outcome {
    if !a.has_work(&[x.inc], batch_count)? {
        return Ok(());
    }
    InvalidPointer.when(a.array.is_null() || x.is_null())?;

    let (n, limits) = (a.storage.rows, handle.limits());
    let are_many = batch_count > limits.busy_blocks / 2;
    if n <= if are_many { GROUP } else { GROUP / 2 } {
        let side = power_of_two_for(n.max(4), GROUP);
        return handle.cover(
            kernel::SMALL_SOLVE.with(&[T::NAME], &[side]),
            Cover::new([side, 1], [1, 1, batch_count]).layered(limits),
            &[&operation, &a.storage, &a.array, &x, &batch_count],
        );
    }
    // Each link of a chain costs a trip through memory, so links are as large as shared memory
    // allows. With many systems, it matters more how many blocks fit the device.
    let largest = match size_of::<T>() {
        _ if are_many => GROUP,
        4 => 128,
        _ => 64,
    };
    let side = power_of_two_for(n, largest).max(GROUP);
    let useful = pieces(n, side).min(pieces(a.storage.width(n), side) + BLOCKS_AHEAD);
    // A system's blocks must be in one launch.
    let blocks = (limits.busy_blocks / batch_count).clamp(1, useful.min(limits.grid[0]));
    let mut cover = Cover::new([side * LANES, 1], [blocks, 1, batch_count]);
    cover.rounds = pieces(n, side).saturating_mul(useful);
    let workspace = if blocks > 1 { handle.workspace(0)? } else { Workspace::NONE };
    handle.cover(
        kernel::SOLVE.with(&[T::NAME], &[side]),
        cover,
        &[&operation, &a.storage, &a.array, &x, &workspace],
    )
}
