//! `blas-tests report`: merges the shards of each run, sets runs side by side, and plots timings.

pub mod compare;
mod merge;
mod read;

use crate::arguments::{self, Outputs};
use crate::bench::tables;
use crate::outputs::{conclude, without_verdict};
use crate::{files, html, summary};
use blas_core::bench::Benchmark;
use blas_core::check::{Report, select};
use blas_core::{Error, Result};
use compare::Comparison;
use read::Stored;
use serde::Serialize;
use std::path::Path;

/// The last run, so that this reads as any report does, and how it came about.
#[derive(Serialize)]
struct SideBySide<'a> {
    #[serde(flatten)]
    last: &'a Report,
    changes: &'a [compare::Change<'a>],
    earlier: &'a [Report],
}

pub fn run(arguments: &arguments::Report) -> Result<(String, bool)> {
    let (mut checks, mut benchmarks) = (Vec::new(), Vec::new());
    for path in &arguments.files {
        match read::read(path)? {
            Stored::Check(report) => checks.push((path.as_path(), *report)),
            Stored::Bench(benchmark) => benchmarks.push((path.display().to_string(), benchmark)),
        }
    }
    match (checks.first(), benchmarks.first()) {
        (Some((check, _)), Some((benchmark, _))) => Err(Error(format!(
            "{benchmark} holds timings and {} holds tests: report on each kind by itself",
            check.display()
        ))),
        (Some(_), None) => of_checks(checks, &arguments.outputs),
        (None, _) => of_benchmarks(&benchmarks, &arguments.outputs),
    }
}

fn of_benchmarks(benchmarks: &[(String, Benchmark)], outputs: &Outputs) -> Result<(String, bool)> {
    let Outputs {
        json: None,
        junit: None,
        waivers: None,
        write_waivers: None,
        reproducers: None,
        html,
        ..
    } = outputs
    else {
        return Err(Error("of the flags for reports, timings take only --html".to_owned()));
    };
    if let Some(path) = html {
        files::replace(path, &html::of_benchmarks(benchmarks))?;
    }
    let all = || benchmarks.iter().map(|(_, benchmark)| benchmark);
    let faults = all().flat_map(|it| &it.faults).map(|fault| format!("fault: {fault}\n"));
    let text = Vec::from_iter(all().map(tables::suite).chain(faults)).join("\n");
    let text = summary::printable(&text);
    match all().find_map(|benchmark| benchmark.incomplete.as_ref()) {
        Some(why) => without_verdict(&text, format!("incomplete: {why}")),
        None => Ok((text, all().any(|benchmark| !benchmark.faults.is_empty()))),
    }
}

fn of_checks(files: Vec<(&Path, Report)>, outputs: &Outputs) -> Result<(String, bool)> {
    let (waivers, routines) = (outputs.prepare()?, blas_tests::routines());
    let (labels, mut runs): (Vec<_>, Vec<_>) = merge::runs(files)?.into_iter().unzip();
    let subjects = select(&routines, &[])?;
    for run in &mut runs {
        run.settle(&subjects);
        if outputs.waivers.is_some() {
            waivers.apply(run, &routines);
        }
    }
    let (last, earlier) = runs.split_last().expect("a file is required");
    if earlier.is_empty() {
        outputs.write(last, last, || html::of_run(last))?;
        return conclude(summary::summary(last, &routines, outputs.verbose), &runs);
    }
    let comparison = Comparison::new(&labels, &runs);
    let json = SideBySide { last, changes: &comparison.changes, earlier };
    outputs.write(last, &json, || html::of_comparison(&comparison))?;
    conclude(summary::side_by_side(&comparison, outputs.verbose), &runs)
}
