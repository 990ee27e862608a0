//! Benchmarks as a plot for each typed routine: speed against size, under the ceiling.

use super::page;
use super::plot::{Point, plot};
use blas_core::bench::{Benchmark, Row};
use maud::{Markup, html};

/// One library's timings: a call, and the seconds that it took.
struct Series<'a> {
    library: &'a str,
    first_file: &'a str,
    timings: Vec<(&'a Row, f64)>,
}

pub fn of_benchmarks(files: &[(String, Benchmark)]) -> String {
    let all = series(files);
    let mut routines: Vec<(&str, Vec<&str>)> = Vec::new();
    for (row, _) in all.iter().flat_map(|series| &series.timings) {
        match routines.iter_mut().find(|(routine, _)| *routine == row.routine) {
            Some((_, typed)) if typed.contains(&row.typed.as_str()) => {}
            Some((_, typed)) => typed.push(&row.typed),
            None => routines.push((&row.routine, vec![&row.typed])),
        }
    }
    let benchmarks = || files.iter().map(|(_, benchmark)| benchmark);
    let left_out: Vec<_> = benchmarks().flat_map(|benchmark| &benchmark.left_out).collect();
    let body = html! {
        @for fault in benchmarks().flat_map(|benchmark| &benchmark.faults) {
            pre.verdict.fault { "fault: " (fault) }
        }
        @for why in benchmarks().flat_map(|benchmark| &benchmark.incomplete) {
            p.verdict.warning { "incomplete: " (why) }
        }
        .key {
            p.legend {
                @for (number, series) in all.iter().enumerate() {
                    span { i.dot.(colour(number)) {} (series.library) @if files.len() > 1 { " (" (series.first_file) ")" } }
                }
            }
            p.legend {
                span { "Across: the bytes that a call moves." }
                span { "Hollow: batched, or with gaps." }
                span { "Grey: the ceiling, from a copy's speed or the best arithmetic of the run. A cache can beat it." }
            }
        }
        @if routines.len() > 1 {
            nav { @for (number, (routine, _)) in routines.iter().enumerate() { a href={ "#routine-" (number) } { (routine) } " " } }
        }
        @for (number, (routine, typed)) in routines.iter().enumerate() {
            h2 id={ "routine-" (number) } { (routine) }
            .plots { @for name in typed { (figure(name, &all)) } }
        }
        @if !left_out.is_empty() {
            details { summary { (left_out.len()) " calls lack a figure" } ul.remarks { @for why in left_out { li { (why) } } } }
        }
    };
    page("Speed against size", body)
}

/// The files of one library make one series, unless they time the same call.
fn series(files: &[(String, Benchmark)]) -> Vec<Series<'_>> {
    let mut all: Vec<Series> = Vec::new();
    for (first_file, Benchmark { libraries, rows, .. }) in files {
        let own = rows.iter().map(|row| (row, row.seconds)).collect();
        let against = rows.iter().filter_map(|row| Some((row, row.against?.seconds))).collect();
        for (library, timings) in libraries.iter().zip::<[Vec<_>; 2]>([own, against]) {
            let is_timed_here =
                |(known, _): &(&Row, f64)| timings.iter().any(|(row, _)| call(row) == call(known));
            let goes_on = |known: &&mut Series| {
                known.library == library && !known.timings.iter().any(is_timed_here)
            };
            match all.iter_mut().find(goes_on) {
                Some(known) => known.timings.extend(timings),
                None => all.push(Series { library, first_file, timings }),
            }
        }
    }
    all
}

fn call(row: &Row) -> [&str; 3] {
    [&row.typed, &row.form, &row.arguments]
}

fn colour(series: usize) -> String {
    /// As many as `page.css` has.
    const COLOURS: usize = 6;
    format!("series-{}", series % COLOURS)
}

fn figure(typed: &str, all: &[Series]) -> Markup {
    let timings = all.iter().enumerate().flat_map(|(number, series)| {
        let own = series.timings.iter().filter(|(row, _)| row.typed == typed);
        own.map(move |&(row, seconds)| (number, row, seconds))
    });
    let computes = timings.clone().all(|(_, row, _)| row.level == 3 && row.flops > 0.0);
    let unit = if computes { "GFLOP/s" } else { "GB/s" };
    let point = |(number, row, seconds): (usize, &Row, f64)| {
        let work = if computes { row.flops } else { row.bytes } / 1e9;
        let (speed, ceiling) = (work / seconds, work / (row.seconds * row.share));
        Point {
            bytes: row.bytes,
            speed,
            ceiling,
            colour: colour(number),
            is_hollow: row.batch_count > 1 || !row.is_dense,
            note: format!(
                "{}\n{}\n{:.1} µs, {speed:.1} {unit}, {:.0}% of the ceiling",
                all[number].library,
                call(row).join(" "),
                seconds * 1e6,
                100.0 * speed / ceiling
            ),
        }
    };
    let caption = html! { figcaption { code { (typed) } " " span.quiet { (unit) } } };
    html! { figure { (caption) (plot(timings.map(point).collect())) } }
}
