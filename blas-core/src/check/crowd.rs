//! Tests a device library from the threads of one process.
//!
//! A process pays for its own context, and contexts take turns on a GPU, whereas threads share one.
//! The price is that a fault cannot be blamed on one call. So the next process makes each of the
//! calls that were under way alone, and what that cannot settle gets a process of its own.

use super::isolate::{Death, Reporter, drain, run_to_the_end};
use super::journal::Journal;
use super::pool::{Shift, Task};
use super::stall::Stall;
use super::unit::UnitReport;
use crate::series::Step;
use crate::sys::{self, Child, Watch};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::panic::AssertUnwindSafe;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Being wrongly taken for hung costs only time, so a call gets this part of the usual patience.
const HASTE: u32 = 2;
/// How many deaths that teach nothing new a task may be present at.
const MOST_STRIKES: u8 = 2;

#[derive(Serialize, Deserialize)]
enum News {
    /// A worker has taken the task.
    Taken(usize),
    Saved(Journal),
    /// With `None`, it needs a process of its own.
    Done(Option<UnitReport>),
}

#[derive(Clone, Default)]
struct State {
    journal: Journal,
    worker: Option<usize>,
    strikes: u8,
    is_done: bool,
}

/// Gives the tasks that need processes of their own.
pub fn run(
    shift: Shift,
    tasks: &[Task],
    on_report: &mut impl FnMut(UnitReport),
) -> Result<Vec<Task>> {
    let (next, patience) = (sys::shared_counter()?, shift.pass.patience(shift.options, true));
    let watches: Vec<_> =
        (0..shift.workers(tasks.len())).map(|_| Watch::shared()).collect::<Result<_>>()?;
    let mut states = vec![State::default(); tasks.len()];
    loop {
        let is_open = |&task: &usize| !states[task].is_done && states[task].strikes < MOST_STRIKES;
        let open: Vec<_> = (0..tasks.len())
            .filter(is_open)
            .map(|task| (task, tasks[task], states[task].journal.clone()))
            .collect();
        if open.is_empty() {
            let undone = tasks.iter().zip(states).filter(|(_, state)| !state.is_done);
            return Ok(undone.map(|(&task, _)| task).collect());
        }
        next.store(0, Relaxed);
        watches.iter().for_each(|watch| watch.reset());
        let mut child = Child::fork(patience.captures_output, |sender| {
            sys::record_faults();
            run_to_the_end(sender, |reporter| work(shift, &open, next, &watches, reporter));
        })?;
        let lessons_before = lessons(&states);
        let mut note = |(task, news): (usize, News)| {
            let state = &mut states[task];
            match news {
                News::Taken(worker) => state.worker = Some(worker),
                News::Saved(journal) => state.journal = journal,
                News::Done(None) => (state.worker, state.strikes) = (None, MOST_STRIKES),
                News::Done(Some(report)) => {
                    (state.worker, state.is_done) = (None, true);
                    on_report(report);
                }
            }
        };
        let (mut stall, mut hung) = (Stall::new(watches.len(), Instant::now()), None);
        while child.is_open() && hung.is_none() {
            sys::wait_for_any(std::slice::from_ref(&child), Duration::from_millis(100));
            if drain(&mut child, &mut note)?.1 {
                break;
            }
            let call = |watch: &&Watch| {
                Some((watch.call_in_progress()?, patience.for_weight(watch.weight()) / HASTE))
            };
            hung = stall.culprit(watches.iter().map(call), Instant::now());
        }
        let death = Death::of(child.end());
        // A process for each task lets a fatal call be shrunk too, where that is cheap enough.
        let is_one_routine = tasks.iter().all(|task| task.0.name() == tasks[0].0.name());
        let isolates = is_one_routine || !shift.survey.starts_slowly;
        let is_unexplained =
            !watches.iter().any(|watch| watch.has_crashed() && watch.call_in_progress().is_some());
        let mut present = Vec::new();
        for (task, state) in states.iter_mut().enumerate() {
            let Some(worker) = state.worker.take() else { continue };
            present.push(task);
            if isolates || hung == Some(worker) {
                state.strikes = MOST_STRIKES;
            } else if hung.is_none() {
                learn(&mut state.journal, watches[worker], &death, is_unexplained);
            }
        }
        if lessons(&states) == lessons_before {
            let blamed =
                if present.is_empty() { open.iter().map(|open| open.0).collect() } else { present };
            blamed.into_iter().for_each(|task| states[task].strikes += 1);
        }
    }
}

/// A number that grows with each step towards the end.
fn lessons(states: &[State]) -> usize {
    let of = |state: &State| {
        state.journal.suspects.len()
            + state.journal.deaths.len()
            + usize::from(state.strikes)
            + usize::from(state.is_done)
    };
    states.iter().map(of).sum()
}

/// Notes the call that a worker was making when its process died.
fn learn(journal: &mut Journal, watch: &Watch, death: &Death, is_unexplained: bool) {
    let [series, trial, callee, layout] = watch.position();
    let position = (series, Step { trial, callee, layout });
    if series == usize::MAX || journal.deaths.iter().any(|(known, _)| *known == position) {
        return;
    }
    if watch.has_crashed() && watch.call_in_progress().is_some() {
        journal.deaths.push((position, death.failure_of(watch, None)));
    } else if is_unexplained && !journal.suspects.contains(&position) {
        journal.suspects.push(position);
    }
}

fn work(
    shift: Shift,
    open: &[(usize, Task, Journal)],
    next: &AtomicUsize,
    watches: &[&'static Watch],
    reporter: &mut Reporter,
) -> Result<()> {
    let (library, reporter) = (shift.load()?, Mutex::new(reporter));
    let take_tasks = |worker: usize| {
        watches[worker].adopt();
        while let Some((number, task, journal)) = open.get(next.fetch_add(1, Relaxed)) {
            let tell = |news| {
                reporter.lock().unwrap_or_else(PoisonError::into_inner).report((number, news))
            };
            tell(News::Taken(worker));
            let unit = shift.unit(&library, worker, *task, false);
            let save = |journal: &Journal| tell(News::Saved(journal.clone()));
            let run =
                || unit.run_with(|supervisor, all| journal.clone().go_on(supervisor, all, &save));
            // The device may be lost to every thread. An error will be met again, and told then.
            let Ok(Ok(report)) = std::panic::catch_unwind(AssertUnwindSafe(run)) else {
                sys::end_at_once()
            };
            // A finding that does not show again by itself may be another thread's doing.
            tell(News::Done(Some(report).filter(|report| !report.has_elusive_finding)));
        }
    };
    std::thread::scope(|scope| {
        (0..watches.len()).try_for_each(|worker| {
            let started =
                std::thread::Builder::new().spawn_scoped(scope, move || take_tasks(worker));
            started.map(drop).map_err(|error| Error(format!("cannot start a thread: {error}")))
        })
    })
}
