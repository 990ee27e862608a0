//! The report as it is printed: one screen, unless every finding is asked for.

use crate::report::compare::{Change, Comparison};
use blas_core::check::{Finding, Report};
use blas_core::spec::{Grade, Routine};

/// The lines of a screen that are left for findings.
const ROOM: usize = 14;
const WIDTH: usize = 100;

pub fn summary(report: &Report, routines: &[&'static Routine], in_full: bool) -> String {
    let mut sections = vec![heading(report)];
    let faults: Vec<_> = report.findings.iter().filter(|finding| finding.fails_the_run()).collect();
    let mut hint = None;
    if in_full {
        sections.extend(report.findings.iter().map(|finding| vec![self::in_full(finding)]));
    } else if !faults.is_empty()
        && faults.iter().map(|fault| fault.message.lines().count() + 1).sum::<usize>() <= ROOM
    {
        sections.extend(faults.iter().map(|fault| vec![self::in_full(fault)]));
    } else {
        sections.push(table(report, routines));
        let has_programs = report.findings.iter().any(|finding| finding.reproducer.is_some());
        let more =
            if has_programs { "; --reproducers DIR writes a C program for each" } else { "" };
        hint = (!report.findings.is_empty())
            .then(|| format!("--verbose prints each finding in full{more}"));
    }
    sections
        .push(remarks(report, in_full).into_iter().chain(hint).chain([verdict(report)]).collect());
    joined(sections)
}

pub fn side_by_side(comparison: &Comparison, in_full: bool) -> String {
    let mut sections = Vec::new();
    for (number, (label, run)) in (1..).zip(comparison.labels.iter().zip(comparison.runs)) {
        let about = heading(run).into_iter().chain([verdict(run)]).map(|line| format!("   {line}"));
        sections.push([format!("{number}  {label}")].into_iter().chain(about).collect());
    }
    for run in 2..=comparison.runs.len() {
        let line = |change: &Change| {
            let Change { change, grade, routine, kind, detail, .. } = change;
            let line = format!("{change:<9} {grade:<10} {routine:<8} {kind:<13} {detail}");
            if in_full { line } else { clipped(line) }
        };
        let changes = comparison.changes.iter().filter(|change| change.run == run);
        let title = format!("from {} to {run}: {}", run - 1, comparison.tally(run));
        sections.push([title].into_iter().chain(changes.map(line)).collect());
    }
    joined(sections)
}

/// A library's path, version or output must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "?")
}

fn joined(sections: Vec<Vec<String>>) -> String {
    let sections: Vec<_> = sections
        .into_iter()
        .filter(|lines| !lines.is_empty())
        .map(|lines| lines.join("\n"))
        .collect();
    printable(&sections.join("\n\n")) + "\n"
}

pub fn grade(finding: &Finding) -> String {
    finding.waived.as_ref().map_or(finding.grade.to_string(), |_| "waived".to_owned())
}

pub fn in_full(finding: &Finding) -> String {
    let mut text = format!("{}: {}", grade(finding), finding.message);
    let others: Vec<_> = finding
        .symbols
        .iter()
        .filter(|symbol| **symbol != finding.symbol)
        .map(String::as_str)
        .collect();
    let settings: Vec<_> = finding.settings.iter().map(String::as_str).collect();
    for (label, value) in [
        ("also in", clipped(others.join(" "))),
        ("under", settings.join(", ")),
        ("reason", finding.waived.clone().unwrap_or_default()),
    ] {
        text.extend((!value.is_empty()).then(|| format!("\n  {label:<9} {value}")));
    }
    text
}

fn heading(report: &Report) -> Vec<String> {
    let name = report.library.file.clone().unwrap_or_else(|| "the bundled backend".to_owned());
    let version = report.library.version.clone().map(clipped);
    [name].into_iter().chain(version).chain([facts(report)]).collect()
}

/// The dialects, kernels, variables and shards of a run.
pub fn facts(report: &Report) -> String {
    let library = &report.library;
    let dialects = library.interfaces.iter().map(|interface| {
        format!(
            "{}{}",
            interface.dialect,
            if interface.convention.wide { " (64-bit integers)" } else { "" }
        )
    });
    let kernels = report
        .passes
        .first()
        .filter(|_| report.passes.len() == 1)
        .and_then(|pass| pass.kernels.as_ref())
        .map(|name| format!("{name} kernels"));
    let variables = library.variables.iter().map(|(name, value)| format!("{name}={value}"));
    let is_not_swept = |variable: &String| {
        report
            .passes
            .iter()
            .all(|pass| pass.setting.split('=').next() != variable.split('=').next())
    };
    let shards = report.shards.iter().map(|shards| {
        let numbers: Vec<_> = shards.numbers.iter().map(usize::to_string).collect();
        format!("shard {} of {}", numbers.join("+"), shards.count)
    });
    let facts = dialects.chain(kernels).chain(variables.filter(is_not_swept)).chain(shards);
    Vec::from_iter(facts).join(", ")
}

/// A line for each finding, or for the same finding in several precisions.
fn table(report: &Report, routines: &[&'static Routine]) -> Vec<String> {
    let routine_of = |finding: &Finding| {
        routines.iter().position(|routine| {
            routine.precisions.iter().any(|precision| precision.name == finding.routine)
        })
    };
    let mut rows: Vec<Vec<&Finding>> = Vec::new();
    for finding in report
        .findings
        .iter()
        .filter(|finding| finding.waived.is_none() && finding.grade != Grade::Difference)
    {
        let likeness = |finding: &Finding| {
            (routine_of(finding), finding.kind, finding.grade, finding.in_batched_form)
        };
        match rows.iter_mut().find(|row| likeness(row[0]) == likeness(finding)) {
            Some(row) => row.push(finding),
            None => rows.push(vec![finding]),
        }
    }
    let line = |row: &Vec<&Finding>| {
        let names: Vec<_> = row.iter().map(|finding| finding.routine.as_str()).collect();
        let is_everywhere = row[0].settings.is_empty()
            || row[0].settings.len()
                == report.passes.iter().filter(|pass| pass.not_run.is_none()).count();
        let settings: Vec<_> =
            row[0].settings.iter().filter_map(|setting| Some(setting.split_once('=')?.1)).collect();
        let under =
            if is_everywhere { String::new() } else { format!("[{}] ", settings.join(", ")) };
        let form = if row[0].in_batched_form { "batched: " } else { "" };
        clipped(format!(
            "{:<8} {:<27} {under}{form}{}",
            row[0].grade.to_string(),
            names.join(" "),
            row[0].summary
        ))
    };
    let shown = if rows.len() > ROOM { ROOM - 1 } else { rows.len() };
    let left_out = rows[shown..].iter().map(Vec::len).sum::<usize>();
    rows[..shown]
        .iter()
        .map(line)
        .chain((left_out > 0).then(|| format!("and {left_out} more")))
        .collect()
}

pub fn remarks(report: &Report, in_full: bool) -> Vec<String> {
    let list = |title: &str, items: Vec<&str>| {
        (!items.is_empty()).then(|| format!("{title} ({}): {}", items.len(), items.join(", ")))
    };
    let not_run = report
        .passes
        .iter()
        .filter_map(|pass| Some(format!("not run: {}: {}", pass.setting, pass.not_run.as_ref()?)));
    let skipped = (report.skipped_calls > 0).then(|| {
        format!("skipped: {} calls like ones that had killed a worker", report.skipped_calls)
    });
    let left_out = [("absent", &report.absent), ("unfinished", &report.unfinished)]
        .into_iter()
        .filter_map(|(title, names)| list(title, names.iter().map(String::as_str).collect()))
        .map(|line| if in_full { line } else { clipped(line) });
    let stale = list(
        "waivers that no longer match",
        report.stale_waivers.iter().map(String::as_str).collect(),
    );
    not_run
        .chain(report.workload.iter().flat_map(|record| crate::replay::remarks(record, in_full)))
        .chain(report.limits.iter().map(|limit| format!("limit: {limit}")))
        .chain(skipped)
        .chain(left_out)
        // Another shard may match them.
        .chain(stale.filter(|_| report.shards.is_none()))
        .collect()
}

pub fn verdict(report: &Report) -> String {
    let counted =
        |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let of_grade = |grade: Grade| {
        counted(
            report
                .findings
                .iter()
                .filter(|finding| finding.grade == grade && finding.waived.is_none())
                .count(),
            &grade.to_string(),
        )
    };
    let waived = report.findings.iter().filter(|finding| finding.waived.is_some()).count();
    let counts: Vec<_> = [Grade::Fault, Grade::Warning, Grade::Difference]
        .map(of_grade)
        .into_iter()
        .chain((waived > 0).then(|| format!("{waived} waived")))
        .collect();
    let (calls, routines) = (
        counted(report.calls.saturating_add(report.other_calls) as usize, "call"),
        counted(report.routines.len(), "typed routine"),
    );
    let so_far = if report.incomplete.is_some() { "incomplete, so far " } else { "" };
    format!("{so_far}{}: {calls} to {routines} in {:.1} s", counts.join(", "), report.seconds)
}

fn clipped(line: String) -> String {
    if line.chars().count() > WIDTH {
        line.chars().take(WIDTH - 3).chain("...".chars()).collect()
    } else {
        line
    }
}
