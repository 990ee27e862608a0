//! Chooses how a product is cut into tiles, by estimating how long each way would take.

use crate::grid::{Cover, Limits, pieces};
use crate::parts::prelude::*;

#[derive(Clone, Copy)]
pub struct Tiling {
    pub side: Int,
    /// The inner dimension is cut in 2 to this power of slices.
    pub slices_log2: i32,
}

/// The sizes of a product.
#[derive(Clone, Copy)]
pub struct Extent {
    pub rows: Int,
    pub columns: Int,
    pub depth: Int,
    pub batch_count: BatchCount,
    /// Only a triangle of the result is computed.
    pub is_triangle: bool,
    pub may_slice: bool,
    pub is_complex: bool,
    /// Each leading dimension of A and B is a whole number of packs.
    pub has_aligned_lines: bool,
    pub input_bytes: usize,
    pub sum_bytes: usize,
}

const LAUNCH_CYCLES: f64 = 6000.0;
const MOST_SLICES_LOG2: i32 = 8;
/// Smaller teams of threads share a block of this many, each with a batch of its own.
const LEAST_BLOCK: Int = 64;

pub fn in_teams(threads: Int, work: [Int; 3], limits: Limits) -> Cover {
    Cover::new([threads, 1], work).layered(Limits { threads: LEAST_BLOCK, ..limits })
}

/// The sides of the tiles that a kernel has.
pub trait Sides: Iterator<Item = Int> + Clone {}

impl<I: Iterator<Item = Int> + Clone> Sides for I {}

impl Tiling {
    /// The fastest with one of `sides`, which must not be empty.
    pub fn choose(sides: impl Sides, extent: &Extent, limits: Limits) -> Self {
        let longest = extent.rows.max(extent.columns);
        let is_roomy = longest <= limits.roomy_products;
        let least = sides.clone().filter(|&side| is_roomy && side < 2 * longest).max().unwrap_or(0);
        let tilings = sides.filter(|&side| side >= least).flat_map(|side| {
            let slicings =
                (0..=MOST_SLICES_LOG2).map(move |slices_log2| Self { side, slices_log2 });
            slicings.take_while(|tiling| tiling.is_worth_trying(extent, limits))
        });
        let timed = tilings.map(|tiling| (tiling.cycles(extent, limits), tiling));
        timed.min_by(|a, b| a.0.total_cmp(&b.0)).expect("each kernel has a side for any product").1
    }

    /// A last wave of large tiles may leave most of the device idle. Then this gives the columns
    /// that fill the earlier waves, so that the rest can take another tiling.
    pub fn columns_in_full_waves(
        self,
        sides: impl Sides,
        extent: &Extent,
        limits: Limits,
    ) -> Option<Int> {
        let large = Self { side: sides.clone().max()?, slices_log2: 0 };
        let processors = limits.processors as f64;
        let in_full_waves = ((large.blocks(extent) / processors).ceil() - 1.0) * processors;
        let in_a_column = large.blocks(&Extent { columns: 1, ..*extent });
        let columns = (in_full_waves / in_a_column) as Int * large.side;
        if columns == 0 {
            return None;
        }
        let rest = Extent { columns: extent.columns - columns, ..*extent };
        let cycles = large.cycles(&Extent { columns, ..*extent }, limits)
            + Self::choose(sides, &rest, limits).cycles(&rest, limits);
        (cycles + LAUNCH_CYCLES < self.cycles(extent, limits)).then_some(columns)
    }

    /// Slices are for a long sum on a device that is not yet busy.
    fn is_worth_trying(self, extent: &Extent, limits: Limits) -> bool {
        self.slices_log2 == 0
            || extent.may_slice
                && self.threads() >= LEAST_BLOCK
                && self.blocks(extent) < 2.0 * limits.busy_blocks as f64
                && extent.depth >> self.slices_log2 >= self.side
    }

    pub fn cover(self, [x, y]: [Int; 2], batch_count: BatchCount, limits: Limits) -> Cover {
        in_teams(self.threads(), [x, y, batch_count << self.slices_log2], limits)
    }

    /// As in `Tile` of `kernels/parts/tile.h`.
    fn threads(self) -> Int {
        if self.side < 16 { self.side } else { 2 * self.side }
    }

    fn blocks(self, extent: &Extent) -> f64 {
        let [down, across] = [extent.rows, extent.columns].map(|n| pieces(n, self.side) as f64);
        let tiles = if extent.is_triangle { down * (down + 1.0) / 2.0 } else { down * across };
        tiles * extent.batch_count as f64 * f64::from(1 << self.slices_log2)
    }

    /// The constants were fitted to timings on an H100.
    fn cycles(self, extent: &Extent, limits: Limits) -> f64 {
        let (side, bytes) = (self.side as f64, extent.sum_bytes as f64);
        let (area, slices) = (side * side, f64::from(1 << self.slices_log2));
        let waves = (self.blocks(extent) / limits.processors as f64).ceil();

        let (busy, alone) = self.step_cycles(extent);
        let sums = extent.depth as f64 / slices * alone.hypot(waves * busy);
        let results = waves * area * bytes / 8.0;
        let merge = 1900.0 + 270.0 * slices + area * bytes * (slices / 87.0 + waves / 21.0);
        sums + results + if self.slices_log2 > 0 { merge } else { 0.0 }
    }

    /// For each step of the inner dimension, on a busy multiprocessor and on an idle one.
    fn step_cycles(self, extent: &Extent) -> (f64, f64) {
        let (side, is_small) = (self.side as f64, self.threads() < LEAST_BLOCK);
        let (arithmetic, reading, waiting) = if !is_small && extent.input_bytes < extent.sum_bytes {
            let bytes = extent.input_bytes as f64;
            let waiting = bytes * if extent.has_aligned_lines { 5.0 } else { 20.0 };
            (side * side * bytes / 1800.0, side * bytes / 20.0, waiting)
        } else {
            let rate = if extent.is_complex { 37.0 } else { 150.0 };
            let waiting = if is_small { 600.0 / side } else { 20.0 };
            (side * side / rate, side * extent.sum_bytes as f64 / 14.0, waiting)
        };
        let busy = (arithmetic * if is_small { 1.5 } else { 1.0 }).hypot(reading);
        (busy, waiting + arithmetic * (64.0 / side).max(1.0))
    }
}
