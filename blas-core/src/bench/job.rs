//! One call to time, and what its spec says that it costs.

use super::record::Row;
use crate::case::{Case, Edge, Outline, ParamSet};
use crate::contract::Scope;
use crate::dialect::Form;
use crate::spec::{Kind, Routine, Subject};
use crate::workload::{Function, Purpose, Request};

#[derive(Clone)]
pub struct Job {
    pub(super) function: Function,
    pub(super) case: Case,
    pub(super) columns: Vec<(String, String)>,
    /// The calls that warm up, and the timed ones; without them, as many as give a steady figure.
    pub(super) calls: Option<(u32, u32)>,
    /// The copies of the operands to rotate through: at least so many, filling at least so many bytes.
    pub(super) rotation: (u64, u64),
    /// Whether the result is judged in both pointer modes, and its error measured.
    pub(super) verifies: bool,
}

impl Job {
    /// As in rocblas-bench, what a routine gives back is left on the device unless `device_mode` says.
    /// Also gives each way in which the call departs from the request.
    pub fn of(
        request: &Request,
        routines: &[&'static Routine],
        device_mode: Option<bool>,
    ) -> Result<(Self, Vec<String>), String> {
        let resolved = request.resolve(routines, Purpose::Timing)?;
        let columns =
            resolved.columns(request).into_iter().map(|(name, value)| (name.to_owned(), value));
        let gives_back = resolved
            .function
            .subject
            .routine
            .has(|kind| matches!(kind, Kind::Result | Kind::Value | Kind::Givens));
        let mut job = Self {
            columns: columns.collect(),
            calls: Some((request.cold_iters, request.iters.max(1))),
            rotation: (request.flush_batch_count, request.flush_memory_size),
            verifies: request.verify + request.test > 0,
            ..Self::new(resolved.function, resolved.case)
        };
        job.case.layout.device_mode = device_mode.unwrap_or(gives_back);
        Ok((job, resolved.changes.iter().map(ToString::to_string).collect()))
    }

    pub(super) fn new(function: Function, mut case: Case) -> Self {
        case.layout.places.iter_mut().for_each(|place| place.edge = Edge::Start);
        case.layout.finite_poison = ParamSet::ALL;
        Self { function, case, columns: Vec::new(), calls: None, rotation: (1, 0), verifies: false }
    }

    pub(super) fn subject(&self) -> Subject {
        self.function.subject
    }

    pub fn name(&self) -> String {
        let form = ["", " batched", " strided"][self.function.form as usize];
        format!("{}{form} {}", self.subject().name(), self.case.show_arguments(self.subject()))
    }

    pub(super) fn flops(&self) -> f64 {
        let (subject, problem) = (self.subject(), &self.case.problem);
        let real = Scope::new(subject, problem)
            .number(&subject.routine.flops)
            .map_or(0.0, |flops| flops.value().re);
        real * if subject.is_complex() { 4.0 } else { 1.0 } * problem.batches() as f64
    }

    pub(super) fn bytes(&self) -> f64 {
        let (subject, problem) = (self.subject(), &self.case.problem);
        let scope = Scope::new(subject, problem);
        let of = |(param, operand): (usize, &crate::spec::Param)| {
            let stored = Outline::of(subject, problem, param).stored;
            let elements: usize = (0..stored.cols).map(|col| stored.rows_in(col).len()).sum();
            let is_unread = subject
                .routine
                .unread
                .iter()
                .any(|(unread, when)| *unread == param && scope.is_true(when));
            let passes =
                usize::from(operand.is_read() && !is_unread) + usize::from(operand.is_written());
            let batches = if problem.shared.contains(param) { 1 } else { problem.batches() };
            (elements * passes * batches * subject.element(param).bytes()) as f64
        };
        subject.routine.params_where(|param| param.is_batched()).map(of).sum()
    }

    /// Its row, without the figures that are measured.
    pub(super) fn row(&self) -> Row {
        let (subject, Case { problem, layout }) = (self.subject(), &self.case);
        let sizes = subject.routine.params_where(|param| matches!(param.kind, Kind::Size));
        Row {
            routine: subject.routine.name.to_owned(),
            typed: subject.name().to_owned(),
            level: subject.routine.level(),
            form: format!("{:?}", self.function.form).to_lowercase(),
            arguments: self.case.show_arguments(subject),
            size: sizes.map(|(size, _)| problem.int(size)).max().unwrap_or(1),
            batch_count: if self.function.form == Form::Plain { 1 } else { problem.batch_count },
            is_dense: layout.places.iter().all(|place| place.inc == 1 && place.pad == 0),
            columns: self.columns.clone(),
            cold_calls: 0,
            timed_calls: 0,
            flops: self.flops(),
            bytes: self.bytes(),
            seconds: 0.0,
            share: 0.0,
            against: None,
            is_sampled: false,
            oracle_seconds: 0.0,
            errors: Vec::new(),
        }
    }
}
