//! Shares the typed routines of one pass among worker processes.

use super::interface::Interface;
use super::isolate::{Reporter, drain, run_to_the_end};
use super::options::Options;
use super::pass::Pass;
use super::unit::{Part, Unit, UnitReport};
use crate::generate::{Depth, MEMORY_CAP};
use crate::spec::Subject;
use crate::sys::{self, Child, Watch};
use crate::{Error, Result};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// Past this, more parts of one routine would mostly shrink the same findings again.
const MOST_PARTS: usize = 4;

/// A task for each typed routine, the slowest first so that the workers finish together.
/// With workers to spare, each routine is shared among several.
pub fn tasks(options: &Options, mut subjects: Vec<Subject>) -> Vec<(Subject, Part)> {
    subjects.sort_by_key(|subject| (!subject.routine.has_matrix(), !subject.is_complex()));
    let workers =
        if options.cases.is_empty() { options.jobs.min(workers_that_fit(options)) } else { 1 };
    let of = (workers / subjects.len().max(1)).clamp(1, MOST_PARTS);
    subjects
        .into_iter()
        .flat_map(|subject| (0..of).map(move |number| (subject, Part { number, of })))
        .collect()
}

/// At full depth each worker may take the whole memory cap.
fn workers_that_fit(options: &Options) -> usize {
    if options.effort.depth < Depth::Full {
        return usize::MAX;
    }
    (sys::physical_memory() / MEMORY_CAP).max(1) as usize
}

/// Each worker loads the library and makes no call itself: its children do.
pub fn run(
    options: &Options,
    pass: &Pass,
    interfaces: &[Interface],
    tasks: &[(Subject, Part)],
    mut on_report: impl FnMut(UnitReport),
) -> Result<()> {
    let next = sys::shared_counter()?;
    let work = |reporter: &mut Reporter| {
        sys::set_variables(pass.environment().iter());
        sys::keep_freed_memory();
        Watch::share()?;
        let library = options.target.open()?;
        for interface in interfaces {
            sys::intercept_errors(
                &library,
                &interface.convention.prefix,
                &interface.convention.suffix,
            );
        }
        while let Some(&(subject, part)) = tasks.get(next.fetch_add(1, Relaxed)) {
            let report = Unit { library: &library, options, pass, interfaces, subject, part }.run();
            let report = report.map_err(|error| Error(format!("{}: {error}", subject.name())))?;
            if report.lacks_instruction {
                next.store(tasks.len(), Relaxed);
            }
            reporter.report(report);
        }
        Ok(())
    };
    let captures_output = pass.patience(options, false).captures_output;
    let start = |_| Child::fork(captures_output, |sender| run_to_the_end(sender, work));
    let mut workers = (0..options.jobs.min(tasks.len()).min(workers_that_fit(options)))
        .map(start)
        .collect::<Result<Vec<_>>>()?;
    while !workers.is_empty() {
        sys::wait_for_any(&workers, Duration::from_secs(1));
        let mut still_working = Vec::new();
        for mut worker in workers {
            match drain(&mut worker, &mut on_report)? {
                (_, true) => {}
                _ if worker.is_open() => still_working.push(worker),
                _ => {
                    return Err(Error(format!(
                        "a worker ended with {}; the machine may be out of memory",
                        worker.end()
                    )));
                }
            }
        }
        workers = still_working;
    }
    Ok(())
}
