//! How the threads of `kernels/matvec.hip` share a product. It depends on the sizes alone, and
//! so does the order of each sum.

use super::bytes_of;
use crate::grid::{Cover, Limits, pieces, power_of_two_for};
use crate::kernel::Argument;
use crate::parts::prelude::*;
use crate::parts::storage::{Mirror, Storage};
use crate::workspace::COUNTERS;

// These were fitted to timings of every possible shape for 300 problems on an H100.

/// Terms that a thread loads at once on a short walk, and bytes on a long one.
const SHALLOW: i64 = 4;
const DEEP_BYTES: i64 = 64;
/// The terms of one thread: enough to pay for its set-up, and few enough to leave no stragglers.
const SHORTEST_WALK: i64 = 8;
const LONGEST_WALK: i64 = 256;
/// The unit in which memory is read, and a run of it that is read at full speed.
const SECTOR_BYTES: i64 = 32;
const RUN_BYTES: i64 = 256;
/// Columns that share their reads of x when lines are split between blocks.
const COLUMNS_TOGETHER: i64 = 4;
/// What each thread of one block copies before a launch of its own would be quicker.
const MOST_COPIED_BYTES: i64 = 256;

/// Its namesake in the kernel.
#[repr(C)]
pub struct Plan {
    output_bits: u32,
    lane_bits: u32,
    split_bits: u32,
    grain: i32,
    is_in_place: bool,
}

impl Argument for Plan {}

/// The sums that a product is made of.
#[derive(Clone, Copy)]
pub struct Lines {
    outputs: i64,
    batch_count: BatchCount,
    /// Lines for each output: two if the matrix is mirrored.
    sides: i64,
    /// The terms of the longest.
    width: i64,
    element_bytes: i64,
    are_columns: bool,
    are_uneven: bool,
}

#[derive(Clone, Copy)]
pub struct Shape {
    lines: Lines,
    /// Powers of two, which `Plan` describes.
    tile: i64,
    lanes: i64,
    splits: i64,
    is_in_place: bool,
}

impl Lines {
    pub fn of<T>(storage: &Storage, operation: Operation, batch_count: BatchCount) -> Self {
        let are_columns = operation != Operation::None;
        let Storage { rows, columns, .. } = *storage;
        let (outputs, inputs) = if are_columns { (columns, rows) } else { (rows, columns) };
        Self {
            outputs,
            batch_count,
            sides: if storage.mirror == Mirror::None { 1 } else { 2 },
            width: storage.width(inputs),
            element_bytes: size_of::<T>() as i64,
            are_columns,
            are_uneven: !storage.is_full() && storage.width(inputs) == inputs,
        }
    }

    /// The shape in which no line is split between blocks.
    pub fn unsplit(self, limits: Limits) -> Shape {
        let narrowest = if self.are_columns { 1 } else { SECTOR_BYTES / self.element_bytes };
        self.shape(self.wanted_lanes(limits).min(self.most_lanes(narrowest, limits)), 1, limits)
    }

    pub fn best_shape(self, limits: Limits) -> Shape {
        // A split costs a trip through memory, but lets tiles keep the size that reads best.
        let unsplit = self.unsplit(limits);
        let (best, is_good_enough) = if self.are_columns || self.sides == 2 {
            (COLUMNS_TOGETHER, unsplit.walk() * self.element_bytes <= 16 * DEEP_BYTES)
        } else {
            let is_quick = unsplit.walk() <= 8 * self.element_bytes
                && unsplit.tiles().saturating_mul(self.batch_count) <= limits.busy_blocks / 2;
            // Memory is read in whole lines, which a short run at any alignment would waste.
            let run_bytes = if self.is_cached(limits) { RUN_BYTES } else { 2 * RUN_BYTES };
            let is_wide = 2 * unsplit.tile * self.element_bytes >= run_bytes
                && unsplit.lanes == self.wanted_lanes(limits);
            (run_bytes / self.element_bytes, is_quick || is_wide)
        };
        if is_good_enough {
            return unsplit;
        }
        let wanted = self.wanted_lanes(limits);
        let lanes = wanted.min(self.most_lanes(best, limits));
        let split = self.shape(lanes, wanted / lanes, limits);
        let counters = (split.tiles() + 1).saturating_mul(self.batch_count);
        if counters <= COUNTERS { split } else { Shape { splits: 1, ..split } }
    }

    /// The shape of one launch that writes the results over x, if that is the quickest way.
    pub fn in_place(self, limits: Limits) -> Option<Shape> {
        let one_tile = self.most_lanes(self.outputs, limits).min(self.wanted_lanes(limits));
        let one_tile = self.shape(one_tile, 1, limits);
        let shape = match one_tile.tiles() == 1 && one_tile.walk() <= one_tile.deep() + SHALLOW {
            true => one_tile,
            false => self.best_shape(limits),
        };
        let is_short = self.outputs <= MOST_COPIED_BYTES / self.element_bytes * limits.threads;
        // A longer product hides the host's cost of a second launch.
        let is_brief = self.is_cached(limits) && self.batch_count <= COUNTERS;
        let fits = shape.tiles() == 1 || is_short && is_brief;
        fits.then_some(Shape { is_in_place: true, ..shape })
    }

    /// Of all lines, if each were as long as the longest.
    fn bytes(&self) -> i64 {
        let of_a_batch =
            (self.width * self.element_bytes).saturating_mul(self.sides * self.outputs);
        of_a_batch.saturating_mul(self.batch_count)
    }

    fn is_cached(&self, limits: Limits) -> bool {
        self.bytes() <= limits.cached_bytes
    }

    /// Threads along a line, in all blocks together.
    fn wanted_lanes(&self, limits: Limits) -> i64 {
        let bytes = self.width * self.element_bytes;
        let count = (self.sides * self.outputs).saturating_mul(self.batch_count);
        // Memory needs all the loads that the device can have in flight, and the cache far fewer.
        let is_cached = self.is_cached(limits);
        let spare = limits.busy_threads() * if is_cached { 5 } else { 8 } / 8 / count;
        // On a device that is nearly idle, set-up costs nothing.
        let to_fill = spare.min(self.width / SHORTEST_WALK).max((spare / 8).min(self.width / 2));
        let walk = if self.are_uneven { LONGEST_WALK / 2 } else { LONGEST_WALK };
        let to_finish = power_of_two_for(pieces(self.width, walk), limits.busy_threads());
        let to_coalesce = if self.are_columns {
            let short = (self.width / SHORTEST_WALK).min(4).max((bytes / DEEP_BYTES).min(8));
            short.max((bytes / RUN_BYTES * if is_cached { 1 } else { 2 }).min(64))
        } else if self.sides == 2 {
            (bytes / RUN_BYTES).min(4)
        } else {
            1
        };
        to_finish.max(1 << to_fill.max(to_coalesce).max(1).ilog2())
    }

    /// The lanes that a block has room for beside a tile of this many outputs.
    fn most_lanes(&self, tile: i64, limits: Limits) -> i64 {
        let threads = limits.threads / self.sides;
        threads / power_of_two_for(self.outputs.min(tile), threads)
    }

    fn shape(self, lanes: i64, splits: i64, limits: Limits) -> Shape {
        let tile = power_of_two_for(self.outputs, limits.threads / self.sides / lanes);
        Shape { lines: self, tile, lanes, splits, is_in_place: false }
    }
}

impl Shape {
    /// Terms that a thread loads at once.
    pub fn depth(&self) -> i64 {
        if self.walk() > 3 * SHALLOW { self.deep() } else { SHALLOW }
    }

    pub fn workspace_bytes<Sum>(&self) -> usize {
        let is_staged = self.is_in_place && (self.tiles() > 1 || self.splits > 1);
        let staged = if is_staged { self.lines.outputs } else { 0 };
        let split = if self.splits > 1 { self.tiles() * self.tile * self.splits } else { 0 };
        bytes_of::<Sum>((staged + split) * self.lines.batch_count)
    }

    pub fn plan(&self) -> Plan {
        Plan {
            output_bits: self.tile.ilog2(),
            lane_bits: self.lanes.ilog2(),
            split_bits: self.splits.ilog2(),
            grain: power_of_two_for(pieces(self.lines.width, 4), self.tile) as i32,
            is_in_place: self.is_in_place,
        }
    }

    pub fn cover(&self, limits: Limits) -> Cover {
        // A block that counts itself in at a counter has one batch.
        let is_alone = self.tiles() == 1 && self.splits == 1;
        let team = [self.tile * self.lanes, self.lines.sides];
        let cover = Cover::new(team, [self.tiles(), self.splits, self.lines.batch_count]);
        if is_alone { cover.layered(limits) } else { cover }
    }

    fn tiles(&self) -> i64 {
        pieces(self.lines.outputs, self.tile)
    }

    fn walk(&self) -> i64 {
        pieces(self.lines.width, self.lanes * self.splits)
    }

    fn deep(&self) -> i64 {
        (DEEP_BYTES / self.lines.element_bytes).min(16)
    }
}
