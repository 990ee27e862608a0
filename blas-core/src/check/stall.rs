//! Tells when the threads that share a device have come to a halt.
//!
//! One long kernel can hold up every other thread, since mapping memory or loading code waits for
//! the whole device. So no call is taken for hung while another is still within its time.

use std::time::{Duration, Instant};

/// The number of a thread's call in progress, and how long that may take.
type Call = Option<(u64, Duration)>;

pub struct Stall {
    /// Each thread's call, and when it was first seen.
    seen: Vec<(Option<u64>, Instant)>,
}

impl Stall {
    pub fn new(threads: usize, now: Instant) -> Self {
        Self { seen: vec![(None, now); threads] }
    }

    /// The thread that has been in its call longest, once every call in progress is overdue.
    pub fn culprit(&mut self, calls: impl Iterator<Item = Call>, now: Instant) -> Option<usize> {
        let mut limit = Duration::ZERO;
        for (call, seen) in calls.zip(&mut self.seen) {
            let (number, allowed) = call.unzip();
            limit = limit.max(allowed.unwrap_or_default());
            if seen.0 != number {
                *seen = (number, now);
            }
        }
        let is_still = self.seen.iter().all(|&(_, since)| now - since > limit);
        let waiting = self.seen.iter().enumerate().filter(|(_, seen)| is_still && seen.0.is_some());
        waiting.min_by_key(|(_, seen)| seen.1).map(|(thread, _)| thread)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(number: u64, seconds: u64) -> Call {
        Some((number, Duration::from_secs(seconds)))
    }

    /// Each look gives the time in seconds, and each thread's call.
    fn culprits(looks: &[(u64, [Call; 2])]) -> Vec<Option<usize>> {
        let start = Instant::now();
        let mut stall = Stall::new(2, start);
        let look = |&(time, calls): &(u64, [Call; 2])| {
            stall.culprit(calls.into_iter(), start + Duration::from_secs(time))
        };
        looks.iter().map(look).collect()
    }

    #[test]
    fn a_call_that_waits_behind_a_long_one_is_not_hung() {
        let (brief, long) = (call(1, 30), call(1, 900));
        let looks = [(1, [brief, long]), (100, [brief, long]), (101, [brief, None])];
        assert_eq!(culprits(&looks), [None; 3]);
    }

    #[test]
    fn the_first_to_stop_is_blamed() {
        let (first, later) = (call(1, 30), call(3, 30));
        let looks = [(1, [None, first]), (2, [later, first]), (33, [later, first])];
        assert_eq!(culprits(&looks), [None, None, Some(1)]);
    }
}
