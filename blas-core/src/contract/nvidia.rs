//! What the documentation of cuBLAS and cuSPARSE promises of the rules, which are rocBLAS's.
//!
//! It lists illegal sizes, incs, lds and options for Levels 2 and 3, and says that an output
//! under a zero beta is not read. It says nothing of null pointers or of the order of the checks.

use super::{Contract, Verdict};
use crate::case::{Layout, Outline, Problem};
use crate::dialect::{Dialect, Role};
use crate::judge::{Failure, Symptom};
use crate::spec::{Grade, Kind, Letter, Outcome, Topic};

impl Contract {
    /// Most functions follow a null pointer, which costs the process its device and tells nothing.
    pub(super) fn risks_a_null(self, problem: &Problem, layout: &Layout, verdict: Verdict) -> bool {
        let routine = self.subject.routine;
        let is_empty = |(param, _)| Outline::of(self.subject, problem, param).is_empty();
        let has_no_work = match verdict {
            Verdict::Stop(Outcome::Zeroed) => routine.operands().any(is_empty),
            Verdict::Stop(Outcome::Success) => {
                problem.batch_count == 0 || routine.outputs().all(is_empty)
            }
            _ => false,
        };
        let mut nulls = routine.operands().filter(|&(param, _)| layout.null.contains(param));
        nulls.any(|(_, operand)| !has_no_work || !operand.is_batched())
    }

    pub(super) fn nvidia_grade(
        self,
        problem: &Problem,
        layout: &Layout,
        failure: &Failure,
    ) -> Grade {
        let (routine, scope) = (self.subject.routine, self.scope(problem, layout));
        let is_promised = match self.decide(problem, layout) {
            _ if layout.null_handle
                || !layout.null.is_empty()
                || layout.retyped.is_some()
                || failure.in_graph =>
            {
                false
            }
            // Which types go with which sizes and alignments varies, and `_64` functions may refuse what is too wide.
            _ if failure.lacks_support
                && (routine.compute_type().is_some() || scope.needs_64_bits()) =>
            {
                false
            }
            _ if failure.symptom == Symptom::WrongError && self.hipblas_may_refuse(problem) => {
                false
            }
            Some(verdict) if verdict.is_error() => {
                let matters = |role: &Role| match *role {
                    Role::Step(param) => !scope.is_harmless_ld(param),
                    // Every routine is said to take N, T and C.
                    Role::Param(param) if matches!(routine.params[param].kind, Kind::Choice(_)) => {
                        scope.is_unknown(param)
                    }
                    _ => true,
                };
                routine.has_matrix()
                    && !scope.has_nothing_to_do()
                    && self.culprits(problem, layout).iter().any(matters)
            }
            _ if failure.symptom == Symptom::NanLeak && self.leaves_an_input_unread(problem) => {
                false
            }
            verdict => {
                let walks_oddly = !problem.constant.is_empty()
                    || verdict != Some(Verdict::Compute)
                        && layout.places.iter().any(|place| place.inc < 0);
                verdict == Some(Verdict::Stop(Outcome::Zeroed)) && !routine.is_sparse()
                    || !(problem.has_negative_size(self.subject) || walks_oddly)
            }
        };
        if is_promised { Grade::Fault } else { Grade::Difference }
    }

    /// hipBLAS has its own status for an option that it names but cannot pass on, such as both sides.
    fn hipblas_may_refuse(self, problem: &Problem) -> bool {
        let mut choices = self.subject.routine.choices();
        self.dialect == Dialect::Hipblas
            && choices.any(|(param, _)| problem.letter(param) == Letter::BOTH)
    }

    /// Whether an input is unset that only rocBLAS and Netlib promise not to read.
    fn leaves_an_input_unread(self, problem: &Problem) -> bool {
        let (routine, unread) = (self.subject.routine, self.unread(problem));
        let is_promised = |param| {
            routine.cublas.caveats.iter().any(|caveat| {
                caveat.grade == Grade::Fault
                    && matches!(caveat.topic, Topic::Unread(params) if params.contains(&param))
            })
        };
        routine.operands().any(|(param, operand)| {
            !operand.is_written() && unread.contains(param) && !is_promised(param)
        })
    }
}
