//! Properties of the generated cases, on specs that are this crate's own.

use crate::call::Call;
use crate::case::{Case, Data, Layout, Setting};
use crate::contract::Verdict;
use crate::dialect::{Api, Convention, Dialect, Entry, Form};
use crate::generate::{Depth, Effort, Family, Variation};
use crate::judge::Prepared;
use crate::spec::{Outcome, Subject};
use strum::VariantArray;

mod band {
    crate::routine! {
        fn bandmv<T>(
            uplo: Uplo, n: Size, k: Size, alpha: Scalar<T>,
            a: Hermitian<T, n, uplo, band(k)>, x: Vector<T, n>, y: out Vector<T, n>,
        );
        precisions { cbandmv: c32 }
        checks {
            invalid_value   if unknown(uplo);
            invalid_size    if negative(n, k, batch_count) || zero(x.inc, y.inc) || short(a);
            success         if zero(n, batch_count);
            invalid_pointer if null(alpha, y) || host_mode && alpha != 0 && null(a, x);
        }
        unread    { a, x if alpha == 0; }
        flops     { 4 * n * k }
        reference { new.y = alpha * (a * x); }
    }
}

mod sum {
    crate::routine! {
        fn sum<T>(n: Size, x: Vector<T, n>, y: Vector<T, n>, result: out Scalar<T>);
        precisions { ssum: f32 }
        checks    { zeroed if n <= 0 || batch_count <= 0; }
        flops     { 2 * n }
        reference { new.result = x.with(|i, _| x.at(i, 0) * y.at(i, 0)).sum(); }
    }
}

fn rocblas(subject: Subject, form: Form) -> Entry {
    Api { dialect: Dialect::Rocblas, form, wide: false, fortran: false }.hip_entry(subject)
}

fn cblas(subject: Subject) -> Entry {
    Convention::default().entry(subject, Dialect::Cblas, Form::Plain, subject.routine.name)
}

fn cases(entry: &Entry, family: Family, effort: Effort) -> Vec<Case> {
    let (variation, mut cases) = (Variation::new(entry), Vec::new());
    for trial in family.trials(entry, effort, false) {
        cases.extend((0..trial.layouts.count()).map(|number| Case {
            problem: trial.problem.clone(),
            layout: variation.layout(&trial, number),
        }));
    }
    cases
}

#[test]
fn every_case_reads_back_from_its_text() {
    let subject = band::routine().subject(0);
    for entry in [rocblas(subject, Form::Strided), cblas(subject)] {
        for case in Family::VARIANTS
            .iter()
            .flat_map(|&family| cases(&entry, family, Effort::at(Depth::Quick)))
            .step_by(7)
        {
            let text = case.show(subject);
            let parsed = Case::parse(subject, &text).unwrap();
            assert_eq!((parsed.show(subject), &parsed.problem), (text, &case.problem));
            assert!(entry.can_express(&parsed) && Call::fits_in_memory(&entry, &parsed));
        }
    }
}

#[test]
fn every_rule_decides_some_case_in_both_pointer_modes() {
    let entry = rocblas(band::routine().subject(0), Form::Batched);
    let probes = [Family::BadArg, Family::QuickReturn]
        .map(|family| cases(&entry, family, Effort::at(Depth::Quick)))
        .concat();
    let outcomes = [
        Outcome::InvalidHandle,
        Outcome::InvalidValue,
        Outcome::InvalidSize,
        Outcome::Success,
        Outcome::InvalidPointer,
    ];
    for (outcome, device_mode) in
        outcomes.into_iter().flat_map(|outcome| [(outcome, false), (outcome, true)])
    {
        let decides = |case: &Case| {
            entry.contract().decide(&case.problem, &case.layout) == Some(Verdict::Stop(outcome))
        };
        assert!(
            probes.iter().any(|case| case.layout.device_mode == device_mode && decides(case)),
            "{outcome}"
        );
    }
}

#[test]
fn a_null_array_never_reaches_a_kernel() {
    let entry = rocblas(band::routine().subject(0), Form::Plain);
    let verdict = |text| {
        let case = Case::parse(entry.subject, text).unwrap();
        entry.contract().decide(&case.problem, &case.layout)
    };
    assert_eq!(verdict("alpha=0 a=null"), Some(Verdict::Compute));
    assert_eq!(verdict("alpha=0 a=null mode=device"), None);
    assert_eq!(verdict("alpha=2 a=null mode=device"), None);
}

#[test]
fn normal_depth_crosses_each_threshold_and_stays_exact() {
    let entry = cblas(sum::routine().subject(0));
    let problems: Vec<_> = Family::Values
        .trials(&entry, Effort::at(Depth::Normal), false)
        .into_iter()
        .map(|trial| trial.problem)
        .collect();
    let lengths: Vec<_> = problems.iter().map(|problem| problem.extent(0)).collect();
    assert!((0..127).all(|length| lengths.contains(&length)));
    for threshold in (7..=17).map(|power| 1 << power) {
        assert!((0..4).all(|remainder| lengths.contains(&(threshold + remainder))), "{threshold}");
    }
    for data in [Data::Exact, Data::Rounded] {
        let longest = problems
            .iter()
            .filter(|problem| problem.data == data)
            .max_by_key(|problem| problem.extent(0))
            .unwrap();
        let prepared = Prepared::new(entry.contract(), longest, &Layout::default()).unwrap();
        let (value, bound) = prepared.expected(&entry, 0).next().unwrap().1.at(0, 0);
        assert!(longest.extent(0) > 100_000 && !prepared.is_blind());
        assert!(
            if data == Data::Exact { bound.re == 0.0 } else { bound.re < 1e-4 },
            "{value} within {bound}"
        );
    }
}

#[test]
fn the_largest_size_and_batch_count_leave_a_tail() {
    let series = [
        (Form::Plain, Family::Values),
        (Form::Plain, Family::Special),
        (Form::Batched, Family::Batched),
    ];
    for (subject, n) in [(sum::routine().subject(0), 0), (band::routine().subject(0), 1)] {
        for (seed, (form, family)) in (0..20).flat_map(|seed| series.map(|one| (seed, one))) {
            let effort = Effort { seed, ..Effort::at(Depth::Quick) };
            let trials = family.trials(&rocblas(subject, form), effort, false);
            let problems = || trials.iter().map(|trial| &trial.problem);
            let longest = problems().map(|problem| problem.extent(n)).max().unwrap();
            let most = problems().map(|problem| problem.batches()).max().unwrap();
            assert!(!longest.is_power_of_two(), "{family} with seed {seed} ends at {longest}");
            assert!(most == 1 || !most.is_power_of_two(), "seed {seed} ends at {most} batches");
        }
    }
}

#[test]
fn max_size_limits_every_size() {
    let entry = rocblas(band::routine().subject(0), Form::Batched);
    for family in [Family::Batched, Family::Special] {
        let cases = cases(&entry, family, Effort { max_size: 20, ..Effort::at(Depth::Full) });
        let sizes = cases.iter().flat_map(|case| {
            case.problem.settings.iter().copied().chain([Setting::Int(case.problem.batch_count)])
        });
        assert_eq!(
            sizes
                .filter_map(|setting| if let Setting::Int(size) = setting {
                    Some(size)
                } else {
                    None
                })
                .max(),
            Some(20)
        );
    }
}

#[test]
fn elements_and_batches_never_share_memory() {
    let subject = band::routine().subject(0);
    for (entry, family) in
        [(rocblas(subject, Form::Batched), Family::Batched), (cblas(subject), Family::Values)]
    {
        let mut call = Call::default();
        for Case { problem, layout } in
            cases(&entry, family, Effort { max_size: 12, ..Effort::at(Depth::Quick) })
                .iter()
                .step_by(5)
        {
            call.stage(
                &entry,
                problem,
                &Prepared::new(entry.contract(), problem, layout).unwrap(),
                layout,
            );
            for buffer in call.buffers.iter().filter(|buffer| buffer.in_use) {
                let mut taken = std::collections::HashSet::new();
                for batch in 0..buffer.batches.count {
                    buffer.storage.for_each(|offset, _, _| {
                        let byte = buffer.offset(batch) + offset * buffer.element.bytes();
                        assert!(buffer.body().contains(&byte) && taken.insert(byte));
                    });
                }
            }
        }
    }
}
