//! The regions of size that a sweep covers.
//!
//! Tuned code changes path at block sizes and handles what is left over separately. So each
//! power of two is crossed with each remainder, one size at a time while the others stay small.

use super::effort::{Allowance, Depth, Effort};
use fastrand::Rng;

/// The largest size that counts as small.
pub const SMALL: usize = 9;
/// Remainders are taken up to this; no common unroll is longer.
const REMAINDERS: usize = 64;
/// The sizes of [`Region::Long`].
const LONG: usize = 512;
const BROAD: usize = 64;
/// Past the 128 MiB of a common fixed buffer, for elements of 4, 8 and 16 bytes.
pub const VAST: [usize; 3] = [40_000_003, 21_000_007, 10_500_001];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Region {
    Small,
    /// One size, by its place among the sizes, just past a power of two.
    Past {
        size: usize,
        threshold: usize,
    },
    /// Every size near this.
    AllRound(usize),
    /// One size past a block of the inner loop, and the others past a block of the outer ones.
    Long {
        size: usize,
    },
    /// One size of 1 and the others past a tile, which libraries hand to a routine of a lower level.
    Thin {
        size: usize,
    },
    /// Small sizes, with a batch count just past a power of two.
    Batches(usize),
    /// One size in the tens of millions.
    Vast {
        size: usize,
    },
    /// Tiny sizes, with lines gigabytes apart.
    FarApart,
}

impl Region {
    /// The regions for a routine with this many sizes, each with its share of the budget.
    pub fn all(
        sizes: usize,
        is_batched: bool,
        allowance: &Allowance,
        effort: Effort,
    ) -> Vec<(Self, f64)> {
        let powers = |from: usize, to: usize| {
            std::iter::successors(Some(from), |power| Some(power * 2))
                .take_while(move |&power| power <= to.min(effort.max_size))
        };
        let mut regions = vec![(Self::Small, 4.0 * sizes.max(1) as f64)];
        if effort.max_size > SMALL {
            for size in 0..sizes {
                regions.extend(
                    powers(8, allowance.reach)
                        .map(|threshold| (Self::Past { size, threshold }, 1.0)),
                );
            }
            if sizes > 1 {
                regions.extend(
                    powers(12, allowance.reach).map(|size| (Self::AllRound(size), sizes as f64)),
                );
                regions.extend(
                    (0..sizes)
                        .filter(|_| effort.max_size >= LONG)
                        .map(|size| (Self::Long { size }, 5.0)),
                );
            }
        }
        regions.extend(
            powers(8, allowance.batch_reach)
                .filter(|_| is_batched)
                .map(|threshold| (Self::Batches(threshold), 1.0)),
        );
        regions
    }

    /// The regions that get one problem for each combination of options, outside the budget.
    pub fn thin(sizes: usize) -> impl Iterator<Item = Self> {
        (0..sizes).filter(move |_| sizes > 1).map(|size| Self::Thin { size })
    }

    /// The regions that get a fixed few problems, outside the budget.
    pub fn extreme(sizes: usize, effort: Effort) -> Vec<Self> {
        let vast =
            (0..sizes).filter(|_| effort.max_size >= VAST[0]).map(|size| Self::Vast { size });
        let far = (sizes > 0).then_some(Self::FarApart);
        if effort.depth == Depth::Full { vast.chain(far).collect() } else { Vec::new() }
    }

    /// The most problems worth posing for each combination of options.
    pub fn rounds(self, sizes: usize) -> usize {
        match self {
            Self::Small if sizes == 0 => 3000,
            Self::Small => 200 * sizes,
            Self::Past { threshold: ..2048, .. } => 2 * REMAINDERS,
            Self::Past { .. } => REMAINDERS / 4,
            Self::AllRound(_) => 40,
            Self::Long { .. } => 4,
            Self::Batches(_) | Self::FarApart => 4,
            Self::Thin { .. } | Self::Vast { .. } => 1,
        }
    }

    /// Draws the sizes and the batch count. `step` runs through the remainders.
    pub fn draw(self, sizes: &mut [usize], step: usize, rng: &mut Rng) -> usize {
        let past = |threshold: usize| threshold + (step + 1) % threshold.min(REMAINDERS) - 1;
        for size in sizes.iter_mut() {
            *size = match self {
                Self::Small if rng.u8(..20) == 0 => 0,
                // Kernels work on tiles of a few dozen rows.
                Self::Past { threshold: ..=256, .. } if rng.u8(..4) == 0 => rng.usize(SMALL..=33),
                Self::Past { threshold: 2048.., .. } => rng.usize(1..=3),
                Self::AllRound(near) if rng.u8(..4) == 0 => {
                    near.next_power_of_two() + rng.usize(..3) - 1
                }
                Self::AllRound(near) => rng.usize(near * 2 / 3..=near * 3 / 2),
                Self::Thin { .. } => rng.usize(33..=48),
                Self::Long { .. } => BROAD + rng.usize(..8),
                Self::Past { .. } if rng.u8(..30) == 0 => 0,
                Self::Vast { .. } => 1,
                Self::FarApart | Self::Batches(_) => rng.usize(2..=4),
                _ => rng.usize(1..=SMALL),
            };
        }
        match self {
            Self::Past { size, threshold } => sizes[size] = past(threshold),
            Self::Long { size } => sizes[size] = LONG + rng.usize(..REMAINDERS),
            Self::Thin { size } => sizes[size] = 1,
            Self::Vast { size } => sizes[size] = VAST[0],
            Self::Batches(threshold) => return past(threshold),
            _ => {}
        }
        if self == Self::Small { rng.usize(1..=7) } else { rng.usize(2..=7) }
    }
}
