//! The storage of a modified Givens matrix: a flag, then its four entries column by column.

pub const IDENTITY: i64 = -2;
pub const FLAGS: [i64; 4] = [-1, 0, 1, IDENTITY];
/// The flag and the entries.
pub const LENGTH: usize = 5;

/// The entries that a flag implies, which are not stored. `None` for an unknown flag.
pub fn implied(flag: i64) -> Option<[Option<f64>; 4]> {
    Some(match flag {
        -1 => [None; 4],
        0 => [Some(1.0), None, None, Some(1.0)],
        1 => [None, Some(-1.0), Some(1.0), None],
        IDENTITY => [Some(1.0), Some(0.0), Some(0.0), Some(1.0)],
        _ => return None,
    })
}
