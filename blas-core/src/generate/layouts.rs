//! The ways in which a valid problem is put in memory.

use crate::case::{Data, Edge, Layout, Outline, ParamSet, Place, Problem, mix};
use crate::contract::Verdict;
use crate::dialect::{Dialect, Entry, Form};
use crate::spec::{Alias, Kind};
use fastrand::Rng;

/// Past this weight, wide gaps would cost more than they show.
const HEAVY: u64 = 200_000;

#[derive(Clone)]
pub enum Layouts {
    Given(Box<Layout>),
    /// So many from [`Variation`]. With `rivals`, the last is made by that many more threads, that often.
    Varied {
        count: usize,
        alias: Option<Alias>,
        repeats: u32,
        rivals: Option<(u32, u32)>,
    },
}

impl Layouts {
    pub fn count(&self) -> usize {
        match self {
            Self::Given(_) => 1,
            Self::Varied { count, .. } => *count,
        }
    }
}

/// Draws layouts for one entry point.
pub struct Variation<'a> {
    entry: &'a Entry,
    /// The vectors that may have a negative increment.
    reversible: ParamSet,
    needs_device_mode: bool,
}

impl<'a> Variation<'a> {
    pub fn new(entry: &'a Entry) -> Self {
        let mut reversible = ParamSet::default();
        let problem = Problem::simplest(entry.subject);
        for (param, _) in
            entry.subject.routine.params_where(|param| matches!(param.kind, Kind::Vector { .. }))
        {
            let mut layout = entry.plain_layout();
            layout.places[param].inc = -1;
            reversible
                .set(param, entry.contract().decide(&problem, &layout) == Some(Verdict::Compute));
        }
        Self { entry, reversible, needs_device_mode: entry.plain_layout().device_mode }
    }

    /// Even numbers have unit strides, which fast paths need; odd ones have gaps.
    pub fn layout(&self, trial: &super::Trial, number: usize) -> Layout {
        let (alias, repeats, rivals) = match trial.layouts {
            Layouts::Given(ref layout) => return **layout,
            Layouts::Varied { count, alias, repeats, rivals } => {
                (alias, repeats, rivals.filter(|_| number + 1 == count))
            }
        };
        let (entry, seed) = (self.entry, trial.problem.seed);
        let mut rng = Rng::with_seed(mix(&[seed, (number * 8 + entry.dialect as usize) as u64]));
        let alternates = (seed as usize + number + number / 2) % 2 == 1;
        let (rivals, repeats) = rivals.unwrap_or((0, repeats));
        let mut layout = Layout {
            alias,
            repeats,
            rivals,
            device_mode: self.needs_device_mode || !entry.dialect.is_netlib() && alternates,
            // Fortran has been through the column-major kernels with unit strides.
            row_major: entry.has_order() && (number == 0 || alternates),
            lower_case: entry.dialect == Dialect::F77 && number % 2 == 1 && rng.u8(..4) == 0,
            finite_poison: match (trial.problem.data, number, rng.u8(..3)) {
                // A failure must have one cause: the data, or memory that is unset.
                (data, ..) if data.is_extreme() || matches!(data, Data::Nan | Data::Infinity) => {
                    ParamSet::ALL
                }
                (_, 0, _) | (.., 0) => ParamSet::default(),
                _ => ParamSet::random(&mut rng),
            },
            ..Layout::default()
        };
        // The first layout ends every operand at a guard, except that CBLAS then tries the other end.
        let edge = match (number, entry.dialect) {
            (0, Dialect::Cblas) if seed % 4 == 0 => Some(Edge::Start),
            (0, _) => Some(Edge::End),
            _ => None,
        };
        for (param, operand) in entry.subject.routine.operands() {
            let has_gaps = number % 2 == 1 && rng.u8(..5) > 0;
            let place = &mut layout.places[param];
            place.edge = edge.unwrap_or_else(|| {
                [Edge::End, Edge::Start, Edge::Inside(rng.u8(..8)), Edge::Inside(0)][rng.usize(..4)]
            });
            place.gap = if entry.form != Form::Plain && operand.is_batched() {
                [0, 0, 1, 3, 16, 61][rng.usize(..6)]
            } else {
                0
            };
            match operand.kind {
                Kind::Vector { .. } | Kind::Indices { .. } if has_gaps => {
                    place.inc = self.inc(param, trial.weight, &mut rng)
                }
                Kind::Matrix(_) if operand.step_name().is_some() && (has_gaps || number == 2) => {
                    let line = Outline::of(entry.subject, &trial.problem, param)
                        .line(layout.row_major)
                        .max(1);
                    let aligned = (line.next_multiple_of(16) - line) as i64;
                    place.pad = if trial.weight < HEAVY || line > 16 {
                        [1, 2, 3, aligned, 7][rng.usize(..5)]
                    } else {
                        1
                    };
                }
                _ => {}
            }
        }
        layout.settle_alias();
        layout
    }

    fn inc(&self, param: usize, weight: u64, rng: &mut Rng) -> i64 {
        let sizes: &[i64] = if weight < HEAVY { &[2, 3, 2, 5, 1, 2, 3, 17] } else { &[2, 1] };
        match (sizes[rng.usize(..sizes.len())], self.reversible.contains(param)) {
            (1, true) => -1,
            (1, false) => 2,
            (size, true) if rng.bool() => -size,
            (size, _) => size,
        }
    }
}

/// A layout in which one operand's lines lie gigabytes apart. `None` on a device, or if no operand has lines.
pub fn far_apart(
    entry: &Entry,
    problem: &Problem,
    alias: Option<Alias>,
    rng: &mut Rng,
) -> Option<Layout> {
    // A device would need all the memory in between.
    let stepped = entry
        .subject
        .routine
        .params_where(|param| param.step_name().is_some() && entry.dialect.is_netlib());
    let (param, operand) = rng.choice(stepped.collect::<Vec<_>>())?;
    let mut layout = Layout { alias, ..Layout::default() };
    let outline = Outline::of(entry.subject, problem, param);
    layout.places[layout.home_of(param)] = match operand.kind {
        // Fortran indexes a vector with one integer, which must be able to hold its whole length.
        Kind::Vector { .. } if entry.wide => Place { inc: (1 << 31) + 1, ..Place::default() },
        Kind::Vector { .. } => Place {
            inc: i64::from(i32::MAX) / (outline.stored.rows as i64 + 1),
            ..Place::default()
        },
        _ => Place {
            pad: (1 << if entry.wide { 32 } else { 30 }) - outline.ld(0, false),
            ..Place::default()
        },
    };
    layout.settle_alias();
    Some(layout)
}
