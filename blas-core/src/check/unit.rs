//! Tests one typed routine, and turns its incidents into findings.

use super::interface::Interface;
use super::options::{Options, Target};
use super::pass::Pass;
use super::report::Finding;
use super::reproducer::reproducer;
use super::shrink::{Evidence, shrink};
use super::supervise::{Incident, Outcome, Supervisor};
use crate::call::Call;
use crate::case::{Case, Edge, Problem};
use crate::dialect::{Entry, Form};
use crate::generate::{Family, MEMORY_CAP, Trial};
use crate::judge::{Callee, Symptom};
use crate::series::Series;
use crate::spec::Subject;
use crate::sys::Watch;
use crate::workload::Record;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;
use strum::VariantArray;

#[derive(Serialize, Deserialize)]
pub struct UnitReport {
    pub routine: String,
    pub part: usize,
    pub is_absent: bool,
    /// Symbols that the library exports, but answers as not supported.
    pub unserved: Vec<String>,
    pub symbols: BTreeSet<String>,
    pub families: BTreeSet<Family>,
    pub judged: u64,
    pub computed: u64,
    pub skipped: u64,
    pub seconds: f64,
    pub findings: Vec<Finding>,
    /// Whether one of them did not show again when its calls were made alone.
    pub has_elusive_finding: bool,
    /// The bytes of each call that the device was too small for.
    pub too_large: Vec<usize>,
    pub lost_guards: bool,
    pub lacks_instruction: bool,
    pub workload: Record,
}

/// One of the equal shares of a typed routine's trials.
#[derive(Clone, Copy)]
pub struct Part {
    pub number: usize,
    pub of: usize,
}

impl Part {
    /// Each trial goes to the part that has the least work so far, but follows a twin.
    pub(super) fn keep_own_trials(self, all: &mut [Series]) {
        let (mut loads, mut part, mut last) = (vec![0; self.of], 0, Vec::new());
        for series in all {
            series.trials.retain(|trial| {
                if trial.problem.settings != last {
                    part = (0..self.of).min_by_key(|&part| loads[part]).unwrap_or(0);
                    last.clone_from(&trial.problem.settings);
                }
                loads[part] += trial.weight + 1;
                part == self.number
            });
        }
    }
}

pub struct Unit<'a> {
    pub supervisor: Supervisor<'a>,
    pub options: &'a Options,
    pub pass: &'a Pass,
    pub interfaces: &'a [Interface],
    pub subject: Subject,
    pub part: Part,
}

/// A CPU library's batched forms are code of their own, whereas a GPU library's share their kernels.
fn is_separate(entry: &Entry) -> bool {
    entry.dialect.is_netlib() && entry.form != Form::Plain
}

/// A secondary entry point leaves the sweep of sizes to a main one. A run may have none, as on hipBLAS alone.
fn appoint_mains(callees: &mut [Callee]) {
    for &form in Form::VARIANTS {
        let entries = callees.iter_mut().map(|callee| &mut callee.entry);
        let twins = entries.filter(|entry| entry.form == form && !entry.dialect.is_netlib());
        if let Some(main) = twins.min_by_key(|entry| entry.is_secondary) {
            main.is_secondary = false;
        }
    }
}

impl Unit<'_> {
    pub fn run(&self) -> Result<UnitReport> {
        self.run_with(|supervisor, all| supervisor.run(all, &|_| false))
    }

    /// `make_calls` makes those of every series.
    pub fn run_with(
        &self,
        make_calls: impl FnOnce(Supervisor, &[Series]) -> Result<Outcome>,
    ) -> Result<UnitReport> {
        let started = Instant::now();
        let mut callees: Vec<_> = self
            .interfaces
            .iter()
            .flat_map(|interface| interface.callees(self.supervisor.library, self.subject))
            .collect();
        let unserved = self.drop_unserved(&mut callees)?;
        appoint_mains(&mut callees);
        let is_absent = callees.is_empty();
        callees.retain(|callee| {
            self.options.symbol.as_ref().is_none_or(|symbol| *symbol == callee.entry.symbol)
        });
        let (all, workload) = match &self.options.workload {
            Some(workload) => self.replayed(workload, &callees),
            None if self.options.cases.is_empty() => (self.generated(&callees), Record::default()),
            None => (self.given(&callees)?, Record::default()),
        };
        let counters = Watch::current().counters();
        counters.iter().for_each(|counter| counter.store(0, Relaxed));
        let outcome =
            if all.is_empty() { Default::default() } else { make_calls(self.supervisor, &all)? };
        let [judged, computed, skipped] = counters.map(|counter| counter.load(Relaxed));
        let incidents = if outcome.lacks_instruction { &[] } else { &outcome.incidents[..] };
        let (findings, has_elusive_finding) = self.findings(&all, incidents)?;
        Ok(UnitReport {
            routine: self.subject.name().to_owned(),
            is_absent,
            unserved,
            part: self.part.number,
            symbols: all
                .iter()
                .flat_map(|series| &series.callees)
                .map(|callee| callee.entry.symbol.clone())
                .collect(),
            families: all
                .iter()
                .map(|series| series.family)
                .filter(|_| self.options.cases.is_empty())
                .collect(),
            findings,
            has_elusive_finding,
            too_large: outcome.too_large,
            lost_guards: outcome.lost_guards,
            judged,
            computed,
            skipped,
            seconds: started.elapsed().as_secs_f64(),
            lacks_instruction: outcome.lacks_instruction,
            workload,
        })
    }

    /// A vendor's library may export what it cannot do: hipBLAS on top of another, or some types.
    fn drop_unserved(&self, callees: &mut Vec<Callee>) -> Result<Vec<String>> {
        let library = self.supervisor.library;
        if library.is_bundled_itself()
            || callees.iter().all(|callee| callee.entry.dialect.is_netlib())
        {
            return Ok(Vec::new());
        }
        let probe = |callee: &Callee| {
            // Some types need sizes that are multiples of 4.
            let mut case = Case {
                problem: Problem::of_size(self.subject, 4),
                layout: callee.entry.plain_layout(),
            };
            // A read past the end is for the tests to find.
            case.layout.places.iter_mut().for_each(|place| place.edge = Edge::Start);
            Series::of_trials(
                library,
                Family::Values,
                vec![callee.clone()],
                vec![Trial::of_case(self.subject, case)],
            )
        };
        let incidents = self
            .supervisor
            .run(&callees.iter().map(probe).collect::<Vec<_>>(), &|_| false)?
            .incidents;
        let refusals = incidents.iter().filter(|incident| incident.failure.lacks_support);
        let unserved: Vec<_> =
            refusals.map(|incident| callees[incident.series].entry.symbol.clone()).collect();
        callees.retain(|callee| !unserved.contains(&callee.entry.symbol));
        Ok(unserved)
    }

    fn generated(&self, callees: &[Callee]) -> Vec<Series> {
        let mut groups: Vec<(Family, Vec<Callee>)> = Vec::new();
        let wanted = &self.options.families;
        for &family in
            Family::VARIANTS.iter().filter(|family| wanted.is_empty() || wanted.contains(family))
        {
            for callee in
                callees.iter().filter(|callee| family.applies_to(self.subject, callee.entry.form))
            {
                let shares = |(of, group): &&mut (Family, Vec<Callee>)| {
                    let (first, own) = (&group[0].entry, &callee.entry);
                    *of == family
                        && family.is_sweep()
                        && first.form == own.form
                        && first.dialect.is_netlib()
                        && own.dialect.is_netlib()
                };
                match groups.iter_mut().find(shares) {
                    Some((_, group)) => group.push(callee.clone()),
                    None => groups.push((family, vec![callee.clone()])),
                }
            }
        }
        let all = groups.into_iter().map(|(family, callees)| {
            Series::new(self.supervisor.library, family, callees, self.options.effort)
        });
        let mut all: Vec<_> = all.collect();
        self.part.keep_own_trials(&mut all);
        all.retain(|series| !series.trials.is_empty());
        all
    }

    fn given(&self, callees: &[Callee]) -> Result<Vec<Series>> {
        let Some(callee) = callees.first() else { return Ok(Vec::new()) };
        let trial = |text: &String| {
            let case = Case::parse(self.subject, text).map_err(Error)?;
            if !Call::fits_in_memory(&callee.entry, &case) {
                return Err(Error(format!(
                    "the case `{text}` needs more than the limit of {} GiB",
                    MEMORY_CAP >> 30
                )));
            } else if !callee.entry.can_express(&case)
                || callee.entry.contract().decide(&case.problem, &case.layout).is_none()
            {
                return Err(Error(format!(
                    "the case `{text}` is not a call that {} gives any meaning to",
                    callee.entry.symbol
                )));
            }
            Ok(Trial::of_case(self.subject, case))
        };
        let trials = self.options.cases.iter().map(trial).collect::<Result<_>>()?;
        Ok(vec![Series::of_trials(
            self.supervisor.library,
            Family::Values,
            vec![callee.clone()],
            trials,
        )])
    }

    fn findings(&self, all: &[Series], incidents: &[Incident]) -> Result<(Vec<Finding>, bool)> {
        let kind = |incident: &Incident| {
            (
                incident.grade,
                incident.failure.symptom,
                is_separate(&all[incident.series].callees[0].entry),
            )
        };
        let (mut findings, mut has_elusive) = (Vec::new(), false);
        for wanted in incidents.iter().map(kind).collect::<BTreeSet<_>>() {
            let alike = || incidents.iter().filter(move |incident| kind(incident) == wanted);
            let weight =
                |incident: &&Incident| all[incident.series].trials[incident.step.trial].weight;
            // Only the first hang was waited for in full.
            let lightest =
                if wanted.1 == Symptom::Hang { alike().next() } else { alike().min_by_key(weight) };
            let lightest = lightest.expect("each kind has an incident");
            let mut evidence = shrink(self.supervisor, &all[lightest.series], lightest)?;
            if let Some(origin) = self.origin(&all[lightest.series].trials[lightest.step.trial]) {
                evidence.failure = evidence.failure.with("from", origin.to_string());
            }
            has_elusive |= !evidence.stands_alone;
            let mut finding = self.finding(&evidence);
            finding.symbols.extend(alike().map(|incident| {
                all[incident.series].callees[incident.step.callee].entry.symbol.clone()
            }));
            finding.families.extend(
                alike()
                    .map(|incident| all[incident.series].family)
                    .filter(|_| self.options.cases.is_empty()),
            );
            finding.add_to(&mut findings);
        }
        Ok((findings, has_elusive))
    }

    fn finding(&self, evidence: &Evidence) -> Finding {
        let Evidence { callee: Callee { entry, .. }, cases, grade, failure, stands_alone } =
            evidence;
        let arguments = cases[cases.len() - 1].show_arguments(self.subject);
        let failure = match cases.as_slice() {
            [cause, _] => failure.clone().with("after", cause.show_arguments(self.subject)),
            _ if !stands_alone => failure.clone().with("after", "other calls; alone it passes"),
            _ => failure.clone(),
        };
        let rerun = self.rerun(evidence);
        Finding {
            routine: self.subject.name().to_owned(),
            symbol: entry.symbol.clone(),
            grade: *grade,
            kind: failure.symptom,
            in_batched_form: is_separate(entry),
            message: failure.message(entry, &cases[cases.len() - 1], &arguments, &rerun),
            reproducer: entry
                .dialect
                .is_netlib()
                .then(|| reproducer(evidence, &self.pass.environment())),
            picture: failure.picture.map(|picture| *picture),
            summary: failure.headline,
            arguments,
            rerun,
            symbols: BTreeSet::new(),
            families: BTreeSet::new(),
            settings: Some(self.pass.setting.clone())
                .filter(|setting| !setting.is_empty())
                .into_iter()
                .collect(),
            waived: None,
        }
    }

    fn rerun(&self, evidence: &Evidence) -> String {
        let Options { target, effort, program, .. } = self.options;
        let mut words: Vec<_> =
            self.pass.variables.iter().map(|(name, value)| format!("{name}={value}")).collect();
        words.splice(..0, (!words.is_empty()).then(|| "env".to_owned()));
        words.push(program.clone());
        match self.options.workload.as_ref().filter(|_| !evidence.stands_alone) {
            Some(workload) => words.extend(workload.reading.command()),
            None => words.push("check".to_owned()),
        }
        let mut flag = |name: &str, value: Option<String>| {
            words.extend(value.into_iter().flat_map(|value| [format!("--{name}"), value]))
        };
        flag("library", matches!(target, Target::File(_)).then(|| target.name()));
        flag("symbol-prefix", self.options.prefix.clone());
        flag("symbol-suffix", self.options.suffix.clone());
        flag("returns", self.options.returns.map(|style| style.to_string()));
        flag("threads", (self.pass.threads != 1).then(|| self.pass.threads.to_string()));
        flag("routine", Some(self.subject.name().to_owned()));
        if evidence.stands_alone {
            flag("symbol", Some(evidence.callee.entry.symbol.clone()));
            evidence.cases.iter().for_each(|case| flag("case", Some(case.show(self.subject))));
        } else {
            self.options
                .dialects
                .iter()
                .for_each(|dialect| flag("dialect", Some(dialect.to_string())));
            self.options
                .families
                .iter()
                .for_each(|family| flag("family", Some(family.to_string())));
            flag("depth", Some(effort.depth.to_string()));
            flag("seed", Some(effort.seed.to_string()));
            flag("max-size", (effort.max_size != usize::MAX).then(|| effort.max_size.to_string()));
        }
        shlex::Quoter::new()
            .allow_nul(true)
            .join(words.iter().map(String::as_str))
            .expect("nothing else is refused")
    }
}
