//! Splits a run among machines that do not talk to each other.

use super::interface::Interface;
use super::options::Options;
use super::pool::Task;
use super::unit::Part;
use crate::generate::Family;
use crate::spec::Subject;
use crate::sys::Library;
use std::cmp::Reverse;
use strum::VariantArray;

pub const MOST_SHARDS: usize = 4096;

/// One of the equal shares of a run.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// From 1.
    number: usize,
    count: usize,
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = text.split_once('/').and_then(|(number, count)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        match parsed.ok_or("write it as 2/8, for the second of eight")? {
            Self { count, .. } if !(1..=MOST_SHARDS).contains(&count) => {
                Err(format!("there may be from 1 to {MOST_SHARDS} shards"))
            }
            Self { number, count } if !(1..=count).contains(&number) => {
                Err(format!("shards count from 1 to {count}"))
            }
            shard => Ok(shard),
        }
    }
}

/// Roughly how long a typed routine takes; 0 if the run has nothing to ask of it.
pub fn cost(
    library: &Library,
    interfaces: &[Interface],
    options: &Options,
    subject: Subject,
) -> u64 {
    if let Some(workload) = &options.workload {
        // Weighing a million calls takes seconds, and only shards need it.
        return options.shard.map_or(1, |_| workload.cost(subject));
    }
    let callees = interfaces.iter().flat_map(|interface| interface.callees(library, subject));
    let families = if options.families.is_empty() { Family::VARIANTS } else { &options.families };
    let series: usize = callees
        .filter(|callee| options.symbol.as_ref().is_none_or(|only| *only == callee.entry.symbol))
        .map(|callee| {
            families.iter().filter(|family| family.applies_to(subject, callee.entry.form)).count()
        })
        .sum();
    // The generator gives a routine with a matrix two and a half times the budget.
    series as u64 * if subject.routine.has_matrix() { 5 } else { 2 }
}

impl Shard {
    pub fn number(self) -> usize {
        self.number
    }

    pub fn count(self) -> usize {
        self.count
    }

    /// This shard's work, the slowest first. A typed routine stays whole, so that its calls and
    /// findings are those of the whole run, unless that would leave a shard idle.
    pub(super) fn tasks(self, mut costs: Vec<(Subject, u64)>) -> Vec<Task> {
        // Like routines come together, so that errors in the estimate are dealt out evenly too.
        costs.sort_by_key(|&(subject, cost)| {
            (Reverse(cost), !subject.is_complex(), subject.narrowest())
        });
        let own = self.number - 1;
        if costs.iter().filter(|(_, cost)| *cost > 0).count() < self.count {
            let part = Part { number: own, of: self.count };
            return costs.into_iter().map(|(subject, _)| (subject, part)).collect();
        }
        let owners = deal(costs.iter().map(|&(_, cost)| cost), self.count);
        // Every shard learns for itself what is absent.
        let dealt =
            costs.iter().zip(owners).filter(|&(&(_, cost), owner)| owner == own || cost == 0);
        dealt.map(|(&(subject, _), _)| (subject, Part { number: 0, of: 1 })).collect()
    }
}

/// Gives each cost in turn to the hand that holds the least.
fn deal(costs: impl Iterator<Item = u64>, hands: usize) -> Vec<usize> {
    let mut loads = vec![0; hands];
    let give = |cost| {
        let hand = (0..hands).min_by_key(|&hand| loads[hand]).expect("there is a shard");
        loads[hand] += cost;
        hand
    };
    costs.map(give).collect()
}
