//! Single values and positions.

use crate::element::{Format, power_of_two};
use fastrand::Rng;

/// How each part of an operand's elements is drawn.
#[derive(Clone, Copy)]
pub enum Draw {
    /// Magnitudes in `least..=most`, times 2^exponent.
    Integers {
        least: u32,
        most: u32,
        exponent: i32,
    },
    /// Zero half of the time.
    IntegersOrZero {
        most: u32,
    },
    /// Full mantissas with exponents within `width` of `centre`.
    Mantissas {
        centre: i32,
        width: i32,
    },
    /// Just above 1, at steps that survive the rounding of `|re| + |im|`.
    Close,
    Zero,
}

impl Draw {
    #[inline]
    pub fn part(self, format: Format, rng: &mut Rng) -> f64 {
        let size = match self {
            Self::Integers { least, most, exponent } => {
                f64::from(rng.u32(least..=most)) * power_of_two(exponent)
            }
            Self::IntegersOrZero { most } if rng.bool() => f64::from(rng.u32(1..=most)),
            Self::Mantissas { centre, width } => {
                return full_mantissa(format, rng) * power_of_two(centre + rng.i32(-width..=width));
            }
            Self::Close => format.nudge(1.0, 16 * rng.i32(0..1024)),
            Self::IntegersOrZero { .. } | Self::Zero => return 0.0,
        };
        if rng.bool() { size } else { -size }
    }
}

/// A number of either sign with a magnitude between 1 and 2, and its last bit set.
pub fn full_mantissa(format: Format, rng: &mut Rng) -> f64 {
    let bits = rng.u64(..);
    let fraction = (bits >> (65 - format.digits()) | 1) as f64 * power_of_two(1 - format.digits());
    if bits & 1 == 0 { 1.0 + fraction } else { -1.0 - fraction }
}

/// A position below `len`, most likely one that a loop's head or tail handles.
pub fn telling_position(len: usize, rng: &mut Rng) -> usize {
    match rng.u8(..8) {
        0 => 0,
        1 | 2 => len - 1,
        3 | 4 => len - 1 - rng.usize(..len.min(16)),
        _ => rng.usize(..len),
    }
}

/// Part number `place` of an operand in a worked example. Snapshots depend on these.
pub fn worked_part(operand: usize, place: usize) -> f64 {
    const PARTS: [f64; 13] =
        [3.0, -4.0, 1.0, 2.0, -6.0, 5.0, -1.0, 7.0, -2.0, 4.0, -3.0, 6.0, -5.0];
    PARTS[(place + 4 * operand) % PARTS.len()]
}
