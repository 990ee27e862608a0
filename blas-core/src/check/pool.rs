//! Shares the typed routines of one pass among workers.

use super::crowd;
use super::interface::Interface;
use super::isolate::{Reporter, drain, run_to_the_end};
use super::options::Options;
use super::pass::Pass;
use super::supervise::Supervisor;
use super::survey::Survey;
use super::unit::{Part, Unit, UnitReport};
use crate::generate::{Depth, MEMORY_CAP};
use crate::spec::Subject;
use crate::sys::{self, Child, Library, Watch};
use crate::{Error, Result};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// Past this, more parts of one routine would mostly shrink the same findings again.
const MOST_PARTS: usize = 4;

pub type Task = (Subject, Part);

/// What all the workers of one pass have in common.
#[derive(Clone, Copy)]
pub struct Shift<'a> {
    pub options: &'a Options,
    pub pass: &'a Pass,
    pub survey: &'a Survey,
}

impl<'a> Shift<'a> {
    /// A task for each typed routine, the slowest first so that the workers finish together.
    /// With workers to spare, each routine is shared among several, though not in a shard.
    pub fn tasks(self, mut costs: Vec<(Subject, u64)>) -> Vec<Task> {
        let is_spoken = |subject: Subject| {
            let mut interfaces = self.survey.interfaces.iter();
            interfaces.any(|interface| !interface.dialect.forms(subject).is_empty())
        };
        // A workload's calls are accounted for even where the library has no dialect for them.
        costs.retain(|&(subject, _)| is_spoken(subject) || self.options.workload.is_some());
        if let Some(shard) = self.options.shard {
            return shard.tasks(costs);
        }
        let mut subjects: Vec<_> = costs.into_iter().map(|(subject, _)| subject).collect();
        subjects.sort_by_key(|subject| (!subject.routine.has_matrix(), !subject.is_complex()));
        let workers = self.workers(if self.options.cases.is_empty() { usize::MAX } else { 1 });
        let of = (workers / subjects.len().max(1)).clamp(1, MOST_PARTS);
        subjects
            .into_iter()
            .flat_map(|subject| (0..of).map(move |number| (subject, Part { number, of })))
            .collect()
    }

    /// At full depth each worker may take the whole memory cap.
    pub fn workers(self, tasks: usize) -> usize {
        let that_fit = match self.options.effort.depth {
            Depth::Full => sys::room_for(MEMORY_CAP),
            _ => usize::MAX,
        };
        self.options.jobs.min(tasks).min(that_fit)
    }

    /// Readies a new process.
    pub fn load(self) -> Result<Library> {
        sys::set_variables(self.pass.environment().iter());
        sys::keep_freed_memory();
        let library = self.options.target.open()?;
        for Interface { convention, .. } in &self.survey.interfaces {
            sys::intercept_errors(&library, &convention.prefix, &convention.suffix);
        }
        Ok(library)
    }

    pub fn unit(
        self,
        library: &'a Library,
        worker: usize,
        (subject, part): Task,
        is_isolated: bool,
    ) -> Unit<'a> {
        let Self { options, pass, survey } = self;
        let supervisor = Supervisor {
            library,
            patience: pass.patience(options, survey.devices.is_some()),
            is_threaded: pass.is_threaded(),
            is_isolated,
            device: worker % survey.devices.unwrap_or(1),
        };
        Unit { supervisor, options, pass, interfaces: &survey.interfaces, subject, part }
    }

    pub fn run(self, tasks: &[Task], mut on_report: impl FnMut(UnitReport)) -> Result<()> {
        if self.survey.interfaces.iter().any(|interface| interface.dialect.is_netlib()) {
            return in_processes(self, tasks, on_report);
        }
        let remaining = crowd::run(self, tasks, &mut on_report)?;
        in_processes(self, &remaining, on_report)
    }
}

/// Each worker loads the library and makes no call itself: its children do.
fn in_processes(shift: Shift, tasks: &[Task], mut on_report: impl FnMut(UnitReport)) -> Result<()> {
    let next = sys::shared_counter()?;
    let work = |worker: usize, reporter: &mut Reporter| {
        Watch::share()?;
        let library = shift.load()?;
        while let Some(&task) = tasks.get(next.fetch_add(1, Relaxed)) {
            let report = shift.unit(&library, worker, task, true).run();
            let report = report.map_err(|error| Error(format!("{}: {error}", task.0.name())))?;
            if report.lacks_instruction {
                next.store(tasks.len(), Relaxed);
            }
            reporter.report(report);
        }
        Ok(())
    };
    let captures_output = shift.pass.patience(shift.options, false).captures_output;
    let start = |worker| {
        Child::fork(captures_output, |sender| {
            run_to_the_end(sender, |reporter| work(worker, reporter))
        })
    };
    let mut workers = (0..shift.workers(tasks.len())).map(start).collect::<Result<Vec<_>>>()?;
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
