//! The text of the snapshots. Every call is judged first, so that a wrong answer never gets here.

use super::{Bench, TestFailure, TestResult};
use crate::call::Call;
use crate::case::{Case, Data, Setting};
use crate::contract::{Verdict, grade};
use crate::dialect::{Api, Entry};
use crate::generate::{valid_options, witnesses};
use crate::judge::{Attempt, Callee, Failure, Prepared, Runner, property};
use crate::spec::{Grade, Kind, Oracle, Outcome, Param, Routine, Subject};
use crate::sys::{Library, Reply};
use num_complex::Complex64;

/// The most digits shown of a value that is not exact.
const DIGITS: usize = 4;
const SIZES: [i64; 4] = [3, 2, 4, 1];
const SCALARS: [(f64, f64); 2] = [(2.0, -2.0), (-1.0, 1.0)];

/// What the library answers to one call for each way of meeting each rule.
pub fn contract_snapshot(bench: &Bench, routine: &'static Routine) -> TestResult<String> {
    let subject = routine.subjects().last().expect("a spec has a precision");
    let apis: Vec<_> = Api::all_hip(subject).filter(|api| !api.wide && !api.fortran).collect();
    // The last form has every argument that any has.
    let entries: Vec<_> = apis
        .iter()
        .filter(|api| api.form == apis[apis.len() - 1].form)
        .map(|api| api.hip_entry(subject))
        .collect();
    contract_text(&bench.library, &entries, &bench.rerun("--lib", subject, "golden", "contract"))
}

/// A column of answers for each of these entry points of one typed routine.
pub(super) fn contract_text(
    library: &Library,
    entries: &[Entry],
    rerun: &str,
) -> TestResult<String> {
    let subject = entries[0].subject;
    let routine = subject.routine;
    let symbols: Vec<_> = entries.iter().map(|entry| entry.symbol.as_str()).collect();
    let mode = match entries[0].plain_layout().device_mode {
        _ if entries[0].dialect.is_netlib() => "",
        true => " in device pointer mode",
        false => " in host pointer mode",
    };
    let mut lines = vec![symbols.join(" / ") + mode];
    let mut runner = Runner::new(library);
    let unruled = match entries[0].has_order() {
        true => "invalid_value if unknown(order)",
        false => "invalid_handle if null(handle)",
    };
    let witnesses = witnesses(&entries[0]);
    for of_rule in witnesses.chunk_by(|left, right| left.rule == right.rule) {
        let rule = of_rule[0].rule.map(|rule| &routine.rules[rule]);
        let heading = rule.map_or(unruled.to_owned(), |rule| {
            format!("{} if {}", rule.outcome, rule.when.show(routine.params))
        });
        lines.extend([String::new(), heading]);
        for witness in of_rule {
            let mut statuses = Vec::new();
            for entry in entries {
                let mut case = witness.case.clone();
                entry.force_alias(&mut case.layout);
                let verdict = |entry: &Entry, case: &Case| {
                    entry.contract().decide(&case.problem, &case.layout)
                };
                let is_the_same_call = case == witness.case
                    || verdict(&entries[0], &case) == verdict(&entries[0], &witness.case);
                if !(is_the_same_call
                    && entry.can_express(&case)
                    && verdict(entry, &case).is_some())
                {
                    statuses.push("-".to_owned());
                    continue;
                }
                judged(library, &mut runner, entry, &case, rerun)?;
                statuses.push(answer(entry, &runner.reply));
            }
            let wrote = if rule.is_some_and(|rule| rule.outcome == Outcome::Zeroed)
                && witness.case.problem.batch_count > 0
            {
                ", results zeroed"
            } else {
                ""
            };
            lines.push(format!(
                "  {:<32} {}{wrote}",
                witness.changes(subject),
                statuses.join(" / ")
            ));
        }
    }
    Ok(lines.join("\n"))
}

fn answer(entry: &Entry, reply: &Reply) -> String {
    match reply.complaint {
        _ if !entry.dialect.is_netlib() => entry.dialect.status_name(reply.status),
        Some(position) => format!("refuses argument {position}"),
        None => "returns".to_owned(),
    }
}

/// Small calls with their inputs and outputs: the first options, and the last with gaps.
pub fn worked_snapshot(bench: &Bench, subject: Subject) -> TestResult<String> {
    let api = Api::all_hip(subject).next().expect("a routine has a form");
    let rerun = bench.rerun("--lib", subject, "golden", subject.precision.label);
    worked_text(&bench.library, &api.hip_entry(subject), &rerun)
}

pub(super) fn worked_text(library: &Library, entry: &Entry, rerun: &str) -> TestResult<String> {
    let (subject, mut runner) = (entry.subject, Runner::new(library));
    let options = valid_options(entry, None);
    let mut examples = Vec::new();
    for (example, options) in options.first().into_iter().chain(options.last()).enumerate() {
        let mut case = Case { problem: options.simplest(subject), layout: entry.plain_layout() };
        case.problem.data = Data::Worked;
        let (mut sizes, mut scalars) = (SIZES.iter().cycle(), SCALARS.iter().cycle().skip(example));
        for (param, declared) in subject.routine.params.iter().enumerate() {
            let setting = &mut case.problem.settings[param];
            match (&declared.kind, subject.element(param).is_complex()) {
                (Kind::Size, _) => {
                    *setting = Setting::Int(sizes.next().expect("a cycle") + example as i64)
                }
                (Kind::Scalar, is_complex) => {
                    let &(re, im) = scalars.next().expect("a cycle");
                    *setting =
                        Setting::Scalar(Complex64::new(re, if is_complex { im } else { 0.0 }));
                }
                (Kind::Vector { .. } | Kind::Indices { .. }, _) => {
                    case.layout.places[param].inc += example as i64
                }
                (Kind::Matrix(_), _) => case.layout.places[param].pad += example as i64,
                _ => {}
            }
        }
        entry.force_alias(&mut case.layout);
        let prepared = judged(library, &mut runner, entry, &case, rerun)?;
        examples.push(worked_example(entry, &case, &prepared, &runner.call));
    }
    examples.dedup();
    Ok(examples.join("\n\n"))
}

fn judged(
    library: &Library,
    runner: &mut Runner,
    entry: &Entry,
    case: &Case,
    rerun: &str,
) -> TestResult<Prepared> {
    let (Case { problem, layout }, subject) = (case, entry.subject);
    let prepared = Prepared::new(entry.contract(), problem, layout);
    let prepared = prepared.ok_or_else(|| {
        TestFailure(format!("{}: the spec does not allow {}", entry.symbol, case.show(subject)))
    })?;
    let attempt = Attempt { problem, prepared: &prepared, layout };
    let failure = runner.judge(&Callee::find(library, entry.clone())?, attempt)?;
    // Where a library is free to differ, the snapshot records what it does.
    let is_fault = |failure: &Failure| {
        library.is_bundled() || grade(entry, problem, layout, failure) == Grade::Fault
    };
    match failure.filter(is_fault) {
        Some(failure) => Err(TestFailure(failure.message(entry, case, &case.show(subject), rerun))),
        None => Ok(prepared),
    }
}

fn worked_example(entry: &Entry, case: &Case, prepared: &Prepared, call: &Call) -> String {
    let routine = entry.subject.routine;
    let mut lines = vec![
        format!("{} {}", entry.symbol, case.show_arguments(entry.subject)).trim_end().to_owned(),
    ];
    for (param, input) in routine
        .operands()
        .filter(|(_, param)| param.is_read() && !matches!(param.kind, Kind::Scalar))
    {
        let buffer = &call.buffers[param];
        let value = |offset, row, col| match input.kind {
            Kind::Indices { .. } => buffer.after.get(buffer.element, buffer.start(0) + offset),
            _ => prepared.inputs[0][param].at(row, col).value(),
        };
        lines.extend(table(input.name, input, prepared, call, param, |offset, row, col| {
            digits(buffer.element, value(offset, row, col), Complex64::ZERO)
        }));
    }
    for (param, output) in routine.outputs() {
        let home = case.layout.home_of(param);
        let buffer = &call.buffers[home];
        let expected =
            prepared.expected(entry, 0).find(|(of, _)| *of == param).map(|(_, expected)| expected);
        let show = |offset, row, col| {
            let actual = match (&routine.oracle, prepared.verdict) {
                (Oracle::Property(_), Verdict::Compute) => {
                    property::read_output(buffer, output, 0)[2 * col + row]
                }
                _ => buffer
                    .after
                    .get(buffer.element, buffer.start(0) + offset * buffer.element.parts()),
            };
            let granted = || {
                Complex64::new(1.0, 1.0)
                    * property::as_computed(actual, entry.subject.arithmetic()).bound()
            };
            // Around the actual value, twice the bound covers every other correct one.
            digits(
                buffer.element,
                actual,
                2.0 * expected.as_ref().map_or_else(granted, |expected| expected.at(row, col).1),
            )
        };
        lines.extend(table(&format!("new.{}", output.name), output, prepared, call, home, show));
    }
    lines.join("\n")
}

/// A vector on one line, or a matrix with a dot for each entry that is not stored.
fn table(
    label: &str,
    operand: &Param,
    prepared: &Prepared,
    call: &Call,
    param: usize,
    show: impl Fn(usize, usize, usize) -> String,
) -> Vec<String> {
    let shape = prepared.outlines[param].stored;
    let mut cells = vec![vec![".".to_owned(); shape.cols]; shape.rows];
    call.buffers[param]
        .storage
        .for_each(|offset, row, col| cells[row][col] = show(offset, row, col));
    if !matches!(operand.kind, Kind::Matrix(_) | Kind::Givens) {
        cells = vec![cells.concat()];
    }
    let width = cells.iter().flatten().map(String::len).max().unwrap_or(0);
    let line = |(row, cells): (usize, Vec<String>)| {
        let cells: Vec<_> = cells.iter().map(|cell| format!("{cell:>width$}")).collect();
        format!("  {:<10} {}", if row == 0 { label } else { "" }, cells.join("  "))
    };
    cells.into_iter().enumerate().map(line).collect()
}

/// As many digits as are the same at both ends of the bound, so that every device prints alike.
fn digits(element: crate::element::Element, value: Complex64, bound: Complex64) -> String {
    let shared = |part: f64, bound: f64| {
        let rounded = |value: f64, digits: usize| {
            format!("{value:.*e}", digits - 1).parse::<f64>().unwrap_or(f64::NAN)
        };
        let agreed = (1..=DIGITS)
            .rev()
            .find(|&digits| rounded(part - bound, digits) == rounded(part + bound, digits));
        // Adding zero turns -0 into 0.
        if bound == 0.0 {
            part + 0.0
        } else {
            agreed.map_or(0.0, |digits| rounded(part, digits) + 0.0)
        }
    };
    element
        .show_with(Complex64::new(shared(value.re, bound.re), shared(value.im, bound.im)), |part| {
            part.to_string()
        })
}
