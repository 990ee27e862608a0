//! Runs series of calls in child processes, going on after each that dies.

use super::avoid::Avoidance;
use super::isolate::{Patience, Reporter, isolate};
use crate::case::Layout;
use crate::judge::{Failure, Runner, Symptom};
use crate::series::{Observer, Series, Step};
use crate::spec::Grade;
use crate::sys::{Library, Watch};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

/// Once a call has hung, later ones get this much less time.
const IMPATIENCE: u32 = 16;

/// A call that failed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Incident {
    pub series: usize,
    pub step: Step,
    pub grade: Grade,
    pub failure: Failure,
}

#[derive(Default)]
pub struct Outcome {
    /// The first of each kind and grade, for each entry point of each series.
    pub incidents: Vec<Incident>,
    /// Whether the library used an instruction that this CPU lacks, which ended the run.
    pub lacks_instruction: bool,
}

#[derive(Clone, Copy)]
pub struct Supervisor<'a> {
    pub library: &'a Library,
    pub patience: Patience,
    /// Whether the library may use several threads, and so need not repeat its bits.
    pub is_threaded: bool,
}

struct Follower<'a, 'b> {
    supervisor: Supervisor<'a>,
    series: (usize, &'a Series),
    avoidance: Avoidance,
    seen: Vec<Incident>,
    is_final: &'a dyn Fn(&Incident) -> bool,
    reporter: &'a mut Reporter<'b>,
    has_stopped: bool,
}

impl Incident {
    fn is_like(&self, other: &Self) -> bool {
        let kind = |incident: &Self| {
            (incident.series, incident.step.callee, incident.grade, incident.failure.symptom)
        };
        kind(self) == kind(other)
    }
}

impl Observer for Follower<'_, '_> {
    fn admit(&mut self, step: Step, layout: &Layout) -> bool {
        let (watch, trial) = (Watch::current(), &self.series.1.trials[step.trial]);
        let calls = u64::from(layout.rivals + 1)
            * u64::from(if layout.rivals > 0 { layout.repeats + 1 } else { 1 });
        watch.begin([self.series.0, step.trial, step.callee, step.layout], trial.weight * calls);
        let is_skipped = self.avoidance.skips(step.callee, &trial.problem, layout);
        if is_skipped {
            watch.skipped.fetch_add(1, Relaxed);
        }
        !is_skipped
    }

    fn failed(&mut self, step: Step, layout: &Layout, failure: Failure) -> ControlFlow<()> {
        if failure.symptom.is_slow() {
            self.avoidance.note(
                failure.symptom,
                step.callee,
                &self.series.1.trials[step.trial].problem,
                layout,
            );
        }
        let incident = self.supervisor.incident(self.series, step, layout, failure);
        self.has_stopped = (self.is_final)(&incident);
        if self.has_stopped || !self.seen.iter().any(|seen| seen.is_like(&incident)) {
            self.reporter.report(&incident);
            self.seen.push(incident);
        }
        if self.has_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Supervisor<'_> {
    pub fn impatient(self) -> Self {
        Self {
            patience: Patience { base: self.patience.base / IMPATIENCE, ..self.patience },
            ..self
        }
    }

    fn incident(
        &self,
        (place, series): (usize, &Series),
        step: Step,
        layout: &Layout,
        failure: Failure,
    ) -> Incident {
        let least = if self.is_threaded && failure.symptom == Symptom::Unrepeatable {
            Grade::Warning
        } else {
            Grade::Fault
        };
        Incident {
            series: place,
            step,
            grade: series.grade(step, layout, &failure).max(least),
            failure,
        }
    }

    /// Runs every call, or until an incident `is_final`, which is then the last.
    pub fn run(&self, all: &[Series], is_final: &dyn Fn(&Incident) -> bool) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        let mut avoidances: Vec<_> = all.iter().map(|_| Avoidance::default()).collect();
        let (mut first_series, mut first_step, mut has_hung) = (0, Step::default(), false);
        loop {
            let seen = outcome.incidents.clone();
            let make_calls = |reporter: &mut Reporter| {
                let mut runner = Runner::new(self.library);
                for (place, series) in all.iter().enumerate().skip(first_series) {
                    let (avoidance, seen) = (avoidances[place].clone(), seen.clone());
                    let mut follower = Follower {
                        supervisor: *self,
                        series: (place, series),
                        avoidance,
                        seen,
                        is_final,
                        reporter,
                        has_stopped: false,
                    };
                    series.run(
                        &mut runner,
                        if place == first_series { first_step } else { Step::default() },
                        &mut follower,
                    )?;
                    if follower.has_stopped {
                        break;
                    }
                }
                Ok(())
            };
            let patience = if has_hung { self.impatient().patience } else { self.patience };
            let Some(death) =
                isolate(patience, make_calls, |incident| outcome.incidents.push(incident))?
            else {
                return Ok(outcome);
            };
            let [place, trial, callee, layout] = Watch::current().position();
            let step = Step { trial, callee, layout };
            if death.lacks_instruction() {
                return Ok(Outcome { lacks_instruction: true, ..outcome });
            } else if !death.is_own_doing()
                || (place, step) < (first_series, first_step)
                || place >= all.len()
            {
                return Err(Error(format!(
                    "a worker {}; the machine may be out of memory",
                    death.explain()
                )));
            }
            let (series, case) = (&all[place], all[place].case(step));
            let incident = self.incident(
                (place, series),
                step,
                &case.layout,
                death.failure(Some(series.callees[callee].entry.subject)),
            );
            Watch::current().judged.fetch_add(1, Relaxed);
            avoidances[place].note(incident.failure.symptom, callee, &case.problem, &case.layout);
            has_hung |= incident.failure.symptom == Symptom::Hang;
            if is_final(&incident) {
                outcome.incidents.push(incident);
                return Ok(outcome);
            } else if !outcome.incidents.iter().any(|seen| seen.is_like(&incident)) {
                outcome.incidents.push(incident);
            }
            (first_series, first_step) = (place, Step { layout: layout + 1, ..step });
        }
    }
}
