//! Rank-one and rank-two updates over any storage: `kernels/update.hip`.

use super::prelude::*;
use super::storage::Storage;
use super::stored::Stored;
use crate::grid::{Cover, GROUP, Limits, pack, pieces, power_of_two_for};
use crate::kernel::Argument;

/// As in the kernel: a thread has one row of this many columns, or as many rows of a pack of them.
const PATCH: i64 = 4;
/// A thread whose accesses share cache lines runs at half the speed. So it moves its rows up to the
/// start of a line, and takes columns that start equally far from one in any storage.
const ALIGNMENT: i64 = 128;
const ALIKE_COLUMNS: i64 = 64;

pub enum Term<T> {
    /// alpha * x * op(y)
    Outer(Vector<T>, Operation, Vector<T>),
    /// alpha * x * op(x), where op is the matrix's own mirroring.
    Square(Vector<T>),
    /// alpha * x * op(y) and its mirror image.
    Pair(Vector<T>, Vector<T>),
}

/// A = A + term, from the checks on the incs onwards.
pub fn add<T: Element, Alpha: Element>(
    handle: &mut Handle,
    alpha: Scalar<Alpha>,
    term: Term<T>,
    a: Stored<T>,
    batch_count: BatchCount,
) -> Outcome {
    let mirroring = a.storage.mirror.turn();
    let (x, operation, y, rank) = match term {
        Term::Outer(x, operation, y) => (x, operation, y, 1),
        Term::Square(x) => (x, mirroring, x, 1),
        Term::Pair(x, y) => (x, mirroring, y, 2),
    };
    if !a.has_work(&[x.inc, y.inc], batch_count)? {
        return Ok(());
    }
    InvalidPointer.when(alpha.is_null())?;
    if alpha.is_known_zero(handle) {
        return Ok(());
    }
    let lacks_array = x.is_null() || y.is_null() || a.array.is_null();
    InvalidPointer.when(alpha.is_known_nonzero(handle) && lacks_array)?;

    let (rows, spacing, cover) = patches::<T>(&a.storage, rank, batch_count, handle.limits());
    handle.cover(
        kernel::UPDATE.with(&[T::NAME, Alpha::NAME], &[rank, rows]),
        cover,
        &[&operation, &a.storage, &spacing, &alpha.value(handle), &x, &y, &a.array, &batch_count],
    )
}

/// Its namesake in the kernel.
#[repr(C)]
struct Spacing {
    column_bits: u32,
    alignment: u32,
}

impl Argument for Spacing {}

/// The rows of a thread's patch, its spacing, and the blocks. Tall patches keep more loads in
/// flight, and flat ones spread a small matrix over more threads.
fn patches<T>(
    storage: &Storage,
    rank: i64,
    batch_count: BatchCount,
    limits: Limits,
) -> (i64, Spacing, Cover) {
    let (m, n, bytes) = (storage.rows, storage.columns, size_of::<T>() as i64);
    let elements = m.saturating_mul(n).saturating_mul(batch_count);
    let are_aligned = storage.has_columns_alike(ALIGNMENT / bytes);
    let realigns = !are_aligned && elements > limits.cached_bytes / bytes;
    let is_tall = m > if realigns { limits.threads } else { 2 * GROUP }
        && (n < PATCH || elements > PATCH * limits.busy_threads());
    let (rows, columns) = if is_tall { (PATCH, pack::<T>().max(rank)) } else { (1, PATCH) };
    let realigns = realigns && is_tall;

    let down = pieces(m + if realigns { ALIGNMENT / bytes - 1 } else { 0 }, rows);
    // A narrow block shares its rows of the vectors, and wastes less at the end of a column.
    let x =
        power_of_two_for(down, if is_tall && n >= ALIKE_COLUMNS { GROUP } else { limits.threads });
    let y = power_of_two_for(pieces(n, columns), limits.threads / x);
    let (apart, alignment) = if realigns { (ALIKE_COLUMNS, ALIGNMENT) } else { (y, 1) };
    let across = n.min(pieces(n, apart * columns) * apart);
    let cover = Cover::new([x, y], [pieces(down, x), pieces(across, y), batch_count]);
    let spacing = Spacing { column_bits: apart.ilog2(), alignment: alignment as u32 };
    (rows, spacing, cover.layered(limits))
}
