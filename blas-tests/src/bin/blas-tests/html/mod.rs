//! Reports as one page that needs no other file. `maud` escapes every value that is put in.

mod comparison;
mod finding;
mod grid;
mod picture;
mod plot;
mod speeds;

pub use speeds::of_benchmarks;

use crate::report::compare::Comparison;
use crate::summary::{self, grade};
use blas_core::check::{Finding, Report};
use maud::{DOCTYPE, Markup, PreEscaped, html};

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// One run's place on the page.
#[derive(Clone, Copy)]
struct Run<'a> {
    /// From 1.
    number: usize,
    report: &'a Report,
}

impl Run<'_> {
    /// The id of the panel that shows one of this run's findings.
    fn anchor(self, finding: &Finding) -> String {
        let form = if finding.in_batched_form { "-batched" } else { "" };
        let name = finding.routine.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        format!("{name}-{}{form}-{}", finding.kind, self.number)
    }

    fn link(self, finding: &Finding) -> String {
        format!("#{}", self.anchor(finding))
    }
}

/// Sorts findings by how much they ask of the reader.
fn urgency(finding: &Finding) -> impl Ord + use<> {
    (finding.waived.is_some(), finding.grade)
}

pub fn of_run(report: &Report) -> String {
    let run = Run { number: 1, report };
    page(&short_name(report), html! { (about(report)) (results(run)) (finding::panels(run)) })
}

pub fn of_comparison(comparison: &Comparison) -> String {
    let runs: Vec<_> =
        (1..).zip(comparison.runs).map(|(number, report)| Run { number, report }).collect();
    let body = html! {
        .runs {
            @for (run, label) in runs.iter().zip(comparison.labels) {
                section { h2 { span.number { (run.number) } (label) } (about(run.report)) }
            }
        }
        (comparison::table(comparison, &runs))
        @for (&run, label) in runs.iter().zip(comparison.labels) {
            details.run open[run.number == runs.len()] {
                summary { span.number { (run.number) } (label) }
                (results(run))
            }
            (finding::panels(run))
        }
    };
    page(&format!("{} runs side by side", runs.len()), body)
}

fn page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) " · blas-tests" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { small { "blas-tests" } (title) }
                (body)
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    summary::printable(&page.into_string()) + "\n"
}

fn short_name(report: &Report) -> String {
    let file = report.library.file.as_deref().and_then(|file| file.rsplit('/').next());
    file.unwrap_or("the bundled backend").to_owned()
}

fn about(report: &Report) -> Markup {
    let state = match report.findings.iter().any(Finding::fails_the_run) {
        true => "fault",
        false if report.incomplete.is_some() || !report.has_calls() => "warning",
        false => "passes",
    };
    let flags = [("depth", report.depth.to_string()), ("seed", report.seed.to_string())]
        .into_iter()
        .chain(report.max_size.map(|size| ("max-size", size.to_string())))
        .chain(report.selection.iter().map(|(name, value)| (name.as_str(), value.clone())));
    let flags: Vec<_> = flags.map(|(name, value)| format!("--{name} {value}")).collect();
    let library = &report.library;
    let facts = [
        ("Library", library.file.clone()),
        ("Version", library.version.clone()),
        ("Tested", Some(format!("{}; {}", summary::facts(report), flags.join(" ")))),
        ("CPU", library.cpu.clone()),
    ];
    html! {
        p.verdict.(state) { (summary::verdict(report)) }
        @if let Some(why) = &report.incomplete { p.verdict.warning { (why) } }
        dl { @for (name, value) in facts { @if let Some(value) = value { dt { (name) } dd { (value) } } } }
    }
}

fn results(run: Run) -> Markup {
    let remarks = summary::remarks(run.report, true);
    html! {
        (grid::grid(run))
        @if !run.report.findings.is_empty() { h2 { "Findings" } (finding::list(run)) }
        @if !remarks.is_empty() { h2 { "Remarks" } ul.remarks { @for remark in remarks { li { (remark) } } } }
    }
}
