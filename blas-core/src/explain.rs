//! A routine's spec in words, for `blas-tests explain`.

use crate::call::Call;
use crate::case::Problem;
use crate::dialect::{Api, Convention, Dialect, Entry, Form, Role};
use crate::generate::{Depth, Effort, Family};
use crate::judge::Prepared;
use crate::spec::{Caveat, Grade, Routine, Subject, Topic};
use crate::suite::variants;
use strum::VariantArray;

pub fn explain(routine: &'static Routine) -> String {
    let (subject, params) = (routine.subject(0), routine.params);
    let name = |param: usize| params[param].name;
    let precisions: Vec<_> = routine
        .precisions
        .iter()
        .map(|precision| format!("{} ({})", precision.name, precision.label))
        .collect();
    let rules = routine
        .rules
        .iter()
        .map(|rule| format!("{:<15} if {}", rule.outcome.to_string(), rule.when.show(params)));
    let caveats = routine.caveats.iter().map(|caveat| show_caveat(routine, caveat));
    let Routine { netlib, hipblas, cublas, cusparse, .. } = routine;
    let dialects =
        [("f77, cblas", netlib), ("hipblas", hipblas), ("cublas", cublas), ("cusparse", cusparse)];
    let of_dialects = dialects.into_iter().flat_map(|(dialect, departures)| {
        let milder = departures.caveats.iter().filter(|caveat| caveat.grade != Grade::Fault);
        milder.map(move |caveat| format!("{dialect}: {}", show_caveat(routine, caveat)))
    });
    let sections: [(&str, Vec<String>); 7] = [
        ("Precisions", vec![precisions.join(", ")]),
        ("Signatures", entries(subject).iter().map(signature).collect()),
        (
            "Checks; the first that matches decides",
            ["invalid_handle  if null(handle)".to_owned()].into_iter().chain(rules).collect(),
        ),
        (
            "Not read",
            routine
                .unread
                .iter()
                .map(|(param, when)| format!("{} if {}", name(*param), when.show(params)))
                .collect(),
        ),
        (
            "In place",
            routine
                .in_place
                .iter()
                .map(|alias| format!("{} = {}", name(alias.output), name(alias.input)))
                .collect(),
        ),
        ("Less than promised", caveats.chain(of_dialects).collect()),
        ("Tests of `cargo test`, and the cases in them", counts(routine)),
    ];
    let sections = sections.iter().filter(|(_, lines)| !lines.is_empty());
    sections.fold(format!("{}: {}\n", routine.name, routine.summary), |text, (title, lines)| {
        format!("{text}\n{title}\n  {}\n", lines.join("\n  "))
    })
}

/// The number of generated tests, snapshots included, when the backend has the routine.
pub fn test_count(routine: &'static Routine) -> usize {
    variants(routine).count() + snapshot_count(routine)
}

fn snapshot_count(routine: &Routine) -> usize {
    1 + routine.precisions.len()
}

fn counts(routine: &'static Routine) -> Vec<String> {
    let line = |family: &str, tests: usize, cases: Option<usize>| {
        format!(
            "{family:<14}{tests:>5}{}",
            cases.map(|cases| format!("{cases:>9}")).unwrap_or_default()
        )
    };
    let of_family = |&family: &Family| {
        let cases = |entry: Entry| {
            family
                .trials(&entry, Effort::at(Depth::Quick), false)
                .iter()
                .map(|trial| trial.layouts.count())
                .sum::<usize>()
        };
        let cases: Vec<_> = variants(routine)
            .filter(|variant| variant.family == family)
            .map(|variant| {
                variant.api.hip_entries(variant.subject).into_iter().map(cases).sum::<usize>()
            })
            .collect();
        (!cases.is_empty()).then(|| line(family.into(), cases.len(), Some(cases.iter().sum())))
    };
    let last =
        [line("golden", snapshot_count(routine), None), line("all", test_count(routine), None)];
    Family::VARIANTS.iter().filter_map(of_family).chain(last).collect()
}

fn entries(subject: Subject) -> Vec<Entry> {
    let hip =
        Api::all_hip(subject).map(|api| api.hip_entry(subject)).filter(|entry| !entry.is_secondary);
    let netlib = [(Dialect::F77, "_"), (Dialect::Cblas, "")]
        .into_iter()
        .filter(|(dialect, _)| !dialect.forms(subject).is_empty());
    let named = |(dialect, suffix): (Dialect, &str)| {
        Convention { suffix: suffix.to_owned(), ..Convention::default() }.entry(
            subject,
            dialect,
            Form::Plain,
            subject.routine.name,
        )
    };
    hip.chain(netlib.map(named)).collect()
}

fn signature(entry: &Entry) -> String {
    let (problem, layout) = (Problem::simplest(entry.subject), entry.plain_layout());
    let mut call = Call::default();
    if let Some(prepared) = Prepared::new(entry.contract(), &problem, &layout) {
        call.stage(entry, &problem, &prepared, &layout);
    }
    let visible =
        call.arguments.iter().filter(|argument| !matches!(argument.role, Role::Length(_)));
    format!(
        "{}({})",
        entry.symbol,
        visible
            .map(|argument| argument.role.name(entry.subject.routine.params))
            .collect::<Vec<_>>()
            .join(", ")
    )
}

fn show_caveat(routine: &Routine, caveat: &Caveat) -> String {
    let topic = match caveat.topic {
        Topic::Call => "the call".to_owned(),
        Topic::Nan => "what NaN does".to_owned(),
        Topic::Range => "the full range of exponents".to_owned(),
        Topic::Unread(params) => format!(
            "not reading {}",
            params.iter().map(|&param| routine.params[param].name).collect::<Vec<_>>().join(", ")
        ),
    };
    let when =
        caveat.when.map(|when| format!(" if {}", when.show(routine.params))).unwrap_or_default();
    format!(
        "{topic} is {}{when}",
        if caveat.grade == Grade::Warning { "conventional" } else { "unspecified" }
    )
}
