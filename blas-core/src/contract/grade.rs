//! How much it weighs when a library breaks a rule.

use crate::case::{Data, Layout, Problem};
use crate::dialect::{Dialect, Entry, Form, Role};
use crate::judge::{Failure, Symptom};
use crate::spec::{Caveat, Grade, Topic};

/// The mildest grade that the spec or the dialect gives to this failure of this case.
pub fn grade(entry: &Entry, problem: &Problem, layout: &Layout, failure: &Failure) -> Grade {
    let contract = entry.contract();
    let routine = contract.subject.routine;
    let scope = contract.scope(problem, layout);
    let is_about_values = failure.symptom.is_about_values();
    let holds_nan =
        |param| contract.unread(problem).contains(param) && !layout.finite_poison.contains(param);
    let applies = |caveat: &&Caveat| {
        let on_topic = match caveat.topic {
            Topic::Call => true,
            Topic::Nan => problem.data == Data::Nan && is_about_values,
            Topic::Range => problem.data.is_extreme() && is_about_values,
            Topic::Unread(params) => {
                failure.symptom == Symptom::NanLeak && params.iter().any(|&param| holds_nan(param))
            }
        };
        on_topic && caveat.when.is_none_or(|when| scope.is_true(&when))
    };
    let of_dialect = match entry.is_nvidia {
        true if routine.is_sparse() => routine.cusparse.caveats,
        true => routine.cublas.caveats,
        false => entry.departures().caveats,
    };
    let stated =
        routine.caveats.iter().chain(of_dialect).filter(applies).map(|caveat| caveat.grade);
    // No BLAS documents what infinity does, though most follow IEEE 754.
    let infinity = (problem.data == Data::Infinity && is_about_values).then_some(Grade::Warning);
    let netlib =
        contract.dialect.is_netlib().then(|| netlib_grade(entry, problem, layout, failure));
    // Another version of a library may support more types.
    let types = (layout.retyped.is_some() && failure.symptom == Symptom::Accepted)
        .then_some(Grade::Warning);
    // Not every function of a vendor's can be captured.
    let graph = failure.in_graph.then_some(Grade::Warning);
    let nvidia = entry.is_nvidia.then(|| contract.nvidia_grade(problem, layout, failure));
    stated
        .chain(types)
        .chain(graph)
        .chain(nvidia)
        .chain(infinity)
        .chain(netlib)
        .max()
        .unwrap_or(Grade::Fault)
}

fn netlib_grade(entry: &Entry, problem: &Problem, layout: &Layout, failure: &Failure) -> Grade {
    let contract = entry.contract();
    if !contract.decide(problem, layout).is_some_and(|verdict| verdict.is_error()) {
        // The standard leaves out an increment of zero, but callers rely on it.
        return if problem.constant.is_empty() { Grade::Fault } else { Grade::Warning };
    }
    let scope = contract.scope(problem, layout);
    let culprits = contract.culprits(problem, layout);
    let is_harmless =
        |role: &Role| matches!(*role, Role::Step(param) if scope.is_harmless_ld(param));
    let is_cblas = contract.dialect == Dialect::Cblas;
    match failure.symptom {
        // Ending the process is one way to report an error.
        Symptom::Exit | Symptom::Abort => Grade::Difference,
        _ if culprits.iter().all(is_harmless) => Grade::Difference,
        // CBLAS libraries count the positions in several ways.
        Symptom::WrongError if is_cblas => Grade::Difference,

        // Nothing promises that `cblas_xerbla` may return.
        _ if is_cblas && failure.after_complaint => Grade::Difference,
        // No standard says what the batched forms refuse, or that CBLAS checks a call with nothing to do.
        _ if entry.form != Form::Plain => Grade::Warning,
        Symptom::Accepted if is_cblas && scope.has_nothing_to_do() => Grade::Warning,
        _ => Grade::Fault,
    }
}
