//! Gives a unit a workload's calls in place of generated ones.

use super::unit::Unit;
use crate::call::Call;
use crate::case::{Case, Data, Layout, ParamSet, Problem};
use crate::contract::Verdict;
use crate::dialect::{Entry, Form};
use crate::generate::{Family, MEMORY_CAP, Trial};
use crate::judge::{Callee, Prepared};
use crate::series::Series;
use crate::spec::Kind;
use crate::workload::{
    Function, HEAVIEST_WHOLE, Listed, Origin, Purpose, Record, Remarks, Workload, digest,
};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// The trials of each family and entry point, the latter by its place.
type Trials = BTreeMap<(Family, usize), Vec<Trial>>;

impl Unit<'_> {
    /// The series, and what this library cannot be asked as it is written.
    pub(super) fn replayed(
        &self,
        workload: &Workload,
        callees: &[Callee],
    ) -> (Vec<Series>, Record) {
        let [mut not_run, mut changed, mut sampled] = <[Remarks; 3]>::default();
        let (mut trials, mut seen, mut probed) = (Trials::new(), HashSet::new(), BTreeSet::new());
        for listed in workload.calls_to(self.subject) {
            let &Listed { function, ref origin, count, .. } = listed;
            let Some(place) = nearest(callees, function) else {
                not_run.add("the library lacks the routine", origin, count);
                continue;
            };
            let entry = &callees[place].entry;
            let mut changes = departures(entry, function);
            if listed.is_bad_arg {
                probed.extend([(Family::BadArg, place), (Family::QuickReturn, place)]);
            } else {
                let mut case = self.case(listed);
                changes.extend(fit(entry, &mut case));
                case.problem = case.problem.tiled_past(self.subject, HEAVIEST_WHOLE);
                let all = match self.obstacle(entry, &case).map_or_else(|| posed(entry, &case), Err)
                {
                    Ok(all) => all,
                    Err(why) => {
                        not_run.add(why, origin, count);
                        continue;
                    }
                };
                if all.iter().any(|(family, case)| family.is_sweep() && case.problem.is_tiled) {
                    sampled.add("it is too large for the oracle to compute whole", origin, count);
                }
                // Calls that differ in the file may have become one.
                let made = Function { form: entry.form, wide: false, fortran: false, ..function };
                let is_new = seen.insert((place, digest(made, Some(&case))));
                for (family, case) in all.into_iter().filter(|_| is_new) {
                    trials
                        .entry((family, place))
                        .or_default()
                        .push(Trial::of_case(self.subject, case));
                }
            }
            changes.into_iter().for_each(|why| changed.add(why, origin, count));
        }
        let (library, wanted) = (self.supervisor.library, &self.options.families);
        let given = trials.into_iter().map(|((family, place), trials)| {
            Series::of_trials(library, family, vec![callees[place].clone()], trials)
        });
        let probes = probed.into_iter().map(|(family, place)| {
            Series::new(library, family, vec![callees[place].clone()], self.options.effort)
        });
        let mut all: Vec<_> = given.chain(probes).collect();
        all.retain(|series| wanted.is_empty() || wanted.contains(&series.family));
        self.part.keep_own_trials(&mut all);
        all.retain(|series| !series.trials.is_empty());
        let [not_run, changed, sampled] =
            [not_run, changed, sampled].map(|remarks| remarks.finish(self.subject.name()));
        (all, Record { not_run, changed, sampled, ..Record::default() })
    }

    fn seed(&self, listed: &Listed) -> u64 {
        u64::from(listed.digest as u32) ^ self.options.effort.seed
    }

    fn case(&self, listed: &Listed) -> Case {
        let resolved = listed.request.resolve_as(listed.function, Purpose::Testing);
        let mut case = resolved.expect("it resolved when it was read").case;
        case.problem.seed = self.seed(listed);
        // Integers get a call of their own.
        if case.problem.data == Data::Exact && !self.subject.is_integer() {
            case.problem.data = Data::Rounded;
        }
        case
    }

    /// Where the call of a trial is written.
    pub(super) fn origin(&self, trial: &Trial) -> Option<&Origin> {
        let mut calls = self.options.workload.as_ref()?.calls_to(self.subject);
        calls.find(|listed| self.seed(listed) == trial.problem.seed).map(|listed| &listed.origin)
    }

    /// Why the call cannot be made, if so.
    fn obstacle(&self, entry: &Entry, case: &Case) -> Option<String> {
        let sizes = self.subject.routine.params_where(|param| matches!(param.kind, Kind::Size));
        let sizes = sizes.map(|(param, _)| case.problem.extent(param));
        if sizes.chain([case.problem.batches()]).any(|size| size > self.options.effort.max_size) {
            Some("it is past --max-size".to_owned())
        } else if !entry.can_express(case) {
            Some("the library has no entry point that takes these arguments".to_owned())
        } else if !Call::fits_in_memory(entry, case) {
            Some(format!("it is past the limit of {} GiB, or has too wide gaps", MEMORY_CAP >> 30))
        } else {
            None
        }
    }
}

/// No file tells the data or the pointer mode. Full mantissas show lost precision and integers a
/// lost term, so the call is made with both, and in both modes.
fn posed(entry: &Entry, case: &Case) -> Result<Vec<(Family, Case)>, String> {
    let in_a_mode = |problem: Problem, modes: [bool; 2]| {
        let has_modes =
            entry.subject.routine.params.iter().any(|it| entry.follows_pointer_mode(it));
        modes.into_iter().find_map(|device_mode| {
            let layout = Layout { device_mode: device_mode && has_modes, ..case.layout };
            Some((family(entry, &problem, &layout)?, Case { problem: problem.clone(), layout }))
        })
    };
    let first = in_a_mode(case.problem.clone(), [false, true]);
    let first = first.ok_or("the spec leaves its result undefined")?;
    let is_new = |(family, second): &(Family, Case)| {
        second.layout != first.1.layout || family.is_sweep() && second.problem != first.1.problem
    };
    let exact = case.problem.with_exact_data().tiled_past(entry.subject, HEAVIEST_WHOLE);
    let second = in_a_mode(exact, [true, false]).filter(is_new);
    Ok([first].into_iter().chain(second).collect())
}

/// `None` if the call has no meaning, or its data misses the routine's domain.
fn family(entry: &Entry, problem: &Problem, layout: &Layout) -> Option<Family> {
    if entry.subject.routine.domain.is_some() {
        Prepared::new(entry.contract(), problem, layout)?;
    }
    Some(match (entry.contract().decide(problem, layout)?, entry.form) {
        (verdict, _) if verdict.is_error() => Family::BadArg,
        (Verdict::Stop(_), _) => Family::QuickReturn,
        (_, Form::Plain) => Family::Values,
        (_, Form::Batched) => Family::Batched,
        (_, Form::Strided) => Family::Strided,
    })
}

/// The first entry point that is most like the function.
fn nearest(callees: &[Callee], function: Function) -> Option<usize> {
    let entries = callees.iter().map(|callee| &callee.entry).enumerate();
    let usable = entries.filter(|(_, entry)| [function.form, Form::Plain].contains(&entry.form));
    let distance = |(_, entry): &(usize, &Entry)| {
        let is_fortran = entry.symbol.ends_with("_fortran");
        (entry.form != function.form, entry.wide != function.wide, is_fortran != function.fortran)
    };
    usable.min_by_key(distance).map(|(place, _)| place)
}

fn departures(entry: &Entry, function: Function) -> Vec<&'static str> {
    let is_narrowed = function.wide && !entry.wide && !entry.dialect.is_netlib();
    [
        (entry.form != function.form, "the library has no such batched form, so one batch is run"),
        (is_narrowed, "the library has no `_64` form, so the 32-bit one is run"),
    ]
    .into_iter()
    .filter_map(|(applies, why)| applies.then_some(why))
    .collect()
}

/// Takes from a case what the entry point has no arguments for, and says so if that is news.
fn fit(entry: &Entry, Case { problem, layout }: &mut Case) -> Option<&'static str> {
    if entry.form == Form::Plain {
        (problem.batch_count, problem.shared) = (1, ParamSet::default());
        layout.places.iter_mut().for_each(|place| place.gap = 0);
    }
    let alias = layout.alias;
    entry.force_alias(layout);
    (alias != layout.alias).then_some("the library has only the form that works in place")
}
