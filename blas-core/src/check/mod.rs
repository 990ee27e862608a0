//! `blas-tests check`: every family against any library, in processes that the library may kill.

mod avoid;
mod crowd;
mod exports;
mod inspect;
mod interface;
pub(crate) mod isolate;
mod journal;
mod options;
mod pass;
mod pool;
mod replay;
mod report;
mod reproducer;
mod shard;
mod shrink;
mod simpler;
mod stall;
mod supervise;
mod survey;
mod tally;
mod unit;

pub(crate) use inspect::{ask, inspect};
pub use interface::Interface;
pub use options::{Options, Target, select};
pub use report::{FORMAT, Finding, LibraryRecord, PassRecord, Report, RoutineRecord, ShardRecord};
pub use shard::{MOST_SHARDS, Shard};

use crate::dialect::Dialect;
use crate::spec::{Routine, Subject};
use crate::sys::{self, Library, Watch};
use crate::{Error, Result};
use isolate::isolate;
use pass::Pass;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::time::Instant;
use strum::VariantArray;
use survey::{Survey, Surveyor};
use tally::{add_pass, empty_report};
use unit::UnitReport;

/// How far a run has come.
pub struct Progress<'a> {
    pub done: usize,
    pub total: usize,
    pub routine: &'a str,
}

/// Tests a library. The calling process must have no other threads.
///
/// A run that is interrupted, or that breaks down after some work, gives an incomplete report.
pub fn check(
    routines: &[&'static Routine],
    options: &Options,
    mut on_progress: impl FnMut(Progress),
) -> Result<Report> {
    let started = Instant::now();
    let (all, chosen) = (select(routines, &[])?, options.chosen(routines)?);
    if !options.cases.is_empty() && chosen.len() != 1 {
        return Err(Error(
            "--case needs --routine with one typed routine, such as dgemm".to_owned(),
        ));
    }
    let exported = exported(options)?;
    let (prefix, works_on_host) =
        (prefix(options, &exported, &all)?, works_on_host(options, &exported));
    let (passes, mut report) =
        (Pass::all(options, works_on_host), empty_report(options, works_on_host));
    Watch::share()?;
    for (place, pass) in passes.iter().enumerate() {
        let surveyed = survey(options, pass, &all, &prefix, |library, survey| {
            let cost = |&subject| shard::cost(library, &survey.interfaces, options, subject);
            Ok(chosen.iter().map(cost).collect::<Vec<_>>())
        });
        let (survey, costs) = match (surveyed, sys::not_interrupted()) {
            (Ok(surveyed), _) => surveyed,
            (_, Err(Error(why))) => {
                report.incomplete = Some(why);
                report.unfinished.extend(chosen.iter().map(|subject| subject.name().to_owned()));
                break;
            }
            (Err(error), _) if options.sweep.is_none() => return Err(error),
            (Err(error), _) => {
                report.passes.push(PassRecord {
                    setting: pass.setting.clone(),
                    kernels: None,
                    not_run: Some(error.0),
                });
                continue;
            }
        };
        let shift = pool::Shift { options, pass, survey: &survey };
        let costs: Vec<_> = chosen.iter().copied().zip(costs).collect();
        let tasks = shift.tasks(costs.clone());
        let mut units = Vec::new();
        let outcome = shift.run(&tasks, |unit| {
            on_progress(Progress {
                done: place * tasks.len() + units.len() + 1,
                total: passes.len() * tasks.len(),
                routine: &unit.routine,
            });
            units.push(unit);
        });
        units.sort_by_key(|unit| (unit.routine.clone(), unit.part));
        if let Err(error) = outcome {
            let has_worked = report.has_calls() || units.iter().any(|unit| unit.judged > 0);
            report.incomplete = Some(match sys::not_interrupted() {
                Err(interruption) => interruption.0,
                Ok(()) if has_worked => error.0,
                Ok(()) => return Err(error),
            });
            // Every routine has work left in the passes to come.
            let done = if place + 1 == passes.len() { &units[..] } else { &[] };
            report.unfinished.extend(unfinished(&tasks, &costs, done));
        }
        add_pass(&mut report, pass, survey, units);
        if report.incomplete.is_some() {
            break;
        }
    }
    report.settle(&chosen);
    report.seconds = started.elapsed().as_secs_f64();
    // Even an idle shard must leave a report, or it would be missed.
    let is_idle_shard =
        options.shard.is_some() && report.passes.iter().any(|pass| pass.not_run.is_none());
    // A workload's report says why nothing ran.
    let is_telling = report.incomplete.is_some() || report.workload.is_some();
    if report.has_calls() || is_telling || is_idle_shard {
        return Ok(report);
    }
    let why = report.passes.iter().find_map(|pass| pass.not_run.clone());
    Err(Error(format!(
        "nothing was tested: {}",
        why.unwrap_or_else(|| format!(
            "{} has none of the routines, symbols or families asked for",
            options.target.name()
        ))
    )))
}

/// The typed routines that have calls left to make.
fn unfinished(tasks: &[pool::Task], costs: &[(Subject, u64)], done: &[UnitReport]) -> Vec<String> {
    let is_left = |(subject, part): &&pool::Task| {
        costs.iter().any(|(known, cost)| known.name() == subject.name() && *cost > 0)
            && !done.iter().any(|unit| unit.routine == subject.name() && unit.part == part.number)
    };
    tasks.iter().filter(is_left).map(|(subject, _)| subject.name().to_owned()).collect()
}

/// The symbols in the library's file; none for one that is linked in.
fn exported(options: &Options) -> Result<Vec<String>> {
    let Target::File(path) = &options.target else { return Ok(Vec::new()) };
    exports::read(path)
}

/// Told without loading it: a library that makes handles works on a device.
fn works_on_host(options: &Options, exported: &[String]) -> bool {
    let mut handles = Dialect::VARIANTS.iter().filter_map(|dialect| dialect.handle_names());
    match options.dialects.as_slice() {
        _ if !matches!(options.target, Target::File(_)) => false,
        [] => !handles.any(|names| exported.iter().any(|name| name == names.create)),
        dialects => dialects.iter().any(|dialect| dialect.is_netlib()),
    }
}

fn prefix(options: &Options, exported: &[String], subjects: &[Subject]) -> Result<String> {
    let Target::File(path) = &options.target else { return Ok(String::new()) };
    let found =
        exports::prefixes(exported, &subjects.iter().map(|subject| subject.name()).collect());
    match (&options.prefix, found.len()) {
        (Some(given), _) => Ok(given.clone()),
        (None, 0 | 1) => Ok(found.into_iter().next().unwrap_or_default()),
        (None, _) => {
            let found: Vec<_> = found.into_iter().collect();
            Err(Error(format!(
                "{} has BLAS routines under the prefixes `{}`: choose one with --symbol-prefix",
                path.display(),
                found.join("`, `")
            )))
        }
    }
}

/// Loading a library runs its code, so even that is left to a child, where `ask` runs too.
fn survey<T: Serialize + DeserializeOwned>(
    options: &Options,
    pass: &Pass,
    subjects: &[Subject],
    prefix: &str,
    ask: impl FnOnce(&Library, &Survey) -> Result<T>,
) -> Result<(Survey, T)> {
    let patience = pass.patience(options, true);
    let mut found = None;
    let look = |reporter: &mut isolate::Reporter| {
        sys::set_variables(pass.environment().iter());
        let library = Watch::current().inside(|| options.target.open())?;
        Watch::share()?;
        let survey = Surveyor {
            library: &library,
            options,
            subjects,
            prefix,
            patience: pass.patience(options, library.function("hipMalloc").is_some()),
        }
        .survey()?;
        let answer = ask(&library, &survey)?;
        reporter.report((survey, answer));
        Ok(())
    };
    let death = isolate(patience, look, |survey| found = Some(survey))?;
    found.ok_or_else(|| {
        Error(format!(
            "cannot load {}: it {}",
            options.target.name(),
            death.map(|death| death.explain()).unwrap_or_default()
        ))
    })
}
