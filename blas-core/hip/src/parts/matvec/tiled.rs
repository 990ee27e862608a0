//! Large products with a triangle, in square tiles: `kernels/tiled_matvec.hip`.

use super::{Product, bytes_of};
use crate::grid::{Cover, GROUP, Limits, pieces};
use crate::parts::prelude::*;
use crate::parts::storage::Mirror;
use crate::parts::stored::Stored;

/// As in the kernel.
const TILE_SIDE: i64 = 128;
/// The 1 takes up this much, so that the columns after it start on lines of their own.
const CACHE_LINE: usize = 128;

/// Tiles spare a mirrored matrix its second read, and a triangle's rows their ragged ends. While the
/// cache holds the matrix, or the stretch of a band that is being read, that is not worth a launch.
pub fn pays<T, S, Y>(product: &Product<T, S, Y>, limits: Limits) -> bool {
    let Product { operation, a: Stored { storage, .. }, batch_count, .. } = *product;
    let width = storage.width(storage.columns);
    let bytes_of_lines = |count: i64| (width * size_of::<T>() as i64).saturating_mul(count);
    let has_ragged_rows = operation == Operation::None && storage.is_triangle();
    (storage.mirror != Mirror::None || has_ragged_rows)
        && bytes_of_lines(width) > limits.cached_bytes / 32
        && bytes_of_lines(storage.rows.saturating_mul(batch_count)) > limits.cached_bytes
}

pub fn launch<T: Element, S: Element, Y: Element>(
    handle: &mut Handle,
    product: Product<T, S, Y>,
) -> Outcome {
    let Product { alpha, a: Stored { array, storage }, x, batch_count, .. } = product;
    let segments = pieces(storage.rows, TILE_SIDE) | 1;
    let distances = 1 + pieces(storage.width(storage.columns), TILE_SIDE).min(segments / 2);
    let (ld, columns) = (segments * TILE_SIDE, 2 * distances);
    let bytes = bytes_of::<T>((ld * columns).saturating_mul(batch_count));
    let workspace = handle.workspace(bytes.saturating_add(CACHE_LINE))?;
    let mut rest = workspace;
    let ones = Vector::new(Array::strided(rest.take(CACHE_LINE), 0), 0);
    let partials = Matrix::new(Array::<T>::strided(rest.memory, ld * columns), ld);

    let limits = handle.limits();
    handle.cover(
        kernel::TILED_MATVEC.of(&[T::NAME]),
        Cover::new([GROUP, limits.threads / GROUP], [segments, distances, batch_count]),
        &[&storage, &segments, &alpha, &array, &x, &partials, &workspace],
    )?;
    let sum = Product { a: Stored::full(storage.rows, columns, partials)?, x: ones, ..product };
    // A split would need the workspace.
    sum.launch(handle, sum.lines().unsplit(limits))
}
