//! How hard a run tries.

use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Depth {
    Quick,
    Normal,
    Full,
}

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub depth: Depth,
    /// No size or batch count goes past this.
    pub max_size: usize,
    pub seed: u64,
}

impl Effort {
    pub fn at(depth: Depth) -> Self {
        Self { depth, max_size: usize::MAX, seed: 0 }
    }
}

/// The limits of one depth, in units of [`weight`](super::weight).
pub struct Allowance {
    /// For the `values` family of one typed routine; the other families get a part of it.
    pub budget: u64,
    /// For one problem.
    pub heaviest: u64,
    /// The largest power of two that a size crosses.
    pub reach: usize,
    pub batch_reach: usize,
    /// What any call weighs, however small.
    pub overhead: u64,
}

impl Depth {
    /// A call to a HIP library costs far more to set up, and an emulated one to run.
    pub fn allowance(self, is_hip: bool) -> Allowance {
        let (budget, heaviest, reach, batch_reach) = match (self, is_hip) {
            (Self::Quick, false) => (2_000_000, 150_000, 1 << 14, 16),
            (Self::Normal, false) => (36_000_000, 9_000_000, 1 << 17, 256),
            (Self::Full, false) => (200_000_000, 40_000_000, 1 << 21, 1 << 16),
            (Self::Quick, true) => (2_000_000, 150_000, 1 << 14, 32),
            (Self::Normal, true) => (20_000_000, 5_000_000, 1 << 17, 256),
            (Self::Full, true) => (150_000_000, 40_000_000, 1 << 21, 1 << 16),
        };
        Allowance {
            budget,
            heaviest,
            reach,
            batch_reach,
            overhead: if is_hip { 2000 } else { 600 },
        }
    }
}
