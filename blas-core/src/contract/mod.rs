//! What the spec says a call must do.

mod grade;
mod nvidia;
mod scope;

pub use grade::grade;
pub use scope::Scope;

use crate::case::{Layout, Outline, ParamSet, Problem};
use crate::dialect::{Dialect, Form, Role};
use crate::spec::{Expr, Kind, Letter, Outcome, Subject, Test};

/// The rules of one typed routine in one dialect.
#[derive(Clone, Copy)]
pub struct Contract {
    pub subject: Subject,
    pub dialect: Dialect,
    pub form: Form,
    pub is_nvidia: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No check matches, so the routine does its work.
    Compute,
    Stop(Outcome),
}

impl Verdict {
    pub fn is_error(self) -> bool {
        matches!(self, Self::Stop(outcome) if outcome.is_error())
    }
}

impl Contract {
    pub fn scope<'a>(self, problem: &'a Problem, layout: &'a Layout) -> Scope<'a> {
        Scope {
            layout,
            ld_is_positive: self.dialect.is_netlib() || self.is_nvidia,
            form: self.form,
            alias_is_forced: self.dialect.departures(self.subject.routine).overwrites.is_some(),
            ..Scope::new(self.subject, problem)
        }
    }

    /// `None` for a call that the spec gives no meaning, which must never be made.
    pub fn decide(self, problem: &Problem, layout: &Layout) -> Option<Verdict> {
        if layout.alias.is_some_and(|alias| {
            layout.null.contains(alias.output) != layout.null.contains(alias.input)
        }) {
            return None;
        }
        let verdict = self.by_the_rules(problem, layout)?;
        let is_defined = match (verdict, layout.retyped) {
            (Verdict::Stop(Outcome::Undefined), _) => false,
            _ if self.is_nvidia && self.risks_a_null(problem, layout, verdict) => false,
            (_, None) => true,
            // Some functions look at the types before all else, and a zero's size follows its type.
            (Verdict::Stop(Outcome::InvalidHandle | Outcome::Zeroed) | Verdict::Compute, _) => {
                false
            }
            _ if self.dialect == Dialect::Rocblas && self.ranks_types() => true,
            _ => {
                self.decide(problem, &Layout { retyped: None, ..*layout }) == Some(Verdict::Compute)
            }
        };
        is_defined.then_some(verdict)
    }

    /// Whether the spec puts the check of types before others. As the last, it is only tried alone.
    fn ranks_types(self) -> bool {
        self.subject
            .routine
            .rules
            .last()
            .is_some_and(|rule| rule.outcome != Outcome::NotImplemented)
    }

    fn by_the_rules(self, problem: &Problem, layout: &Layout) -> Option<Verdict> {
        let scope = self.scope(problem, layout);
        let mut choices = self.subject.routine.choices();
        if self.dialect == Dialect::Hipblas
            && choices
                .any(|(param, _)| scope.is_unknown(param) && problem.letter(param) != Letter::BOTH)
        {
            return Some(Verdict::Stop(Outcome::InvalidEnum));
        } else if layout.null_handle {
            return Some(Verdict::Stop(Outcome::InvalidHandle));
        } else if layout.unknown_order {
            return Some(Verdict::Stop(Outcome::InvalidValue));
        }
        for rule in self.subject.routine.rules {
            if scope.holds(&rule.when)? {
                return Some(Verdict::Stop(rule.outcome));
            }
        }
        self.is_computable(&scope).then_some(Verdict::Compute)
    }

    /// The operands that this problem leaves unread.
    pub fn unread(self, problem: &Problem) -> ParamSet {
        let scope = Scope::new(self.subject, problem);
        let mut unread = ParamSet::default();
        self.subject
            .routine
            .unread
            .iter()
            .filter(|(_, when)| scope.is_true(when))
            .for_each(|&(param, _)| unread.set(param, true));
        unread
    }

    /// The arguments that are illegal, each by itself.
    pub fn culprits(self, problem: &Problem, layout: &Layout) -> Vec<Role> {
        let scope = self.scope(problem, layout);
        let errors = self.subject.routine.rules.iter().filter(|rule| rule.outcome.is_error());
        let broken = errors
            .flat_map(|rule| rule.when.clauses())
            .filter(|clause| clause.iter().all(|term| scope.is_true(term)));
        let named = |part: Expr| match part {
            Expr::Any(Test::Short, &[Expr::Arg(param)]) | Expr::Step(param) => {
                Some(Role::Step(param))
            }
            Expr::Arg(param) => Some(Role::Param(param)),
            Expr::BatchCount => Some(Role::BatchCount),
            _ => None,
        };
        // An output that overwrites an input has no arguments of its own.
        let is_passed =
            |role: &Role| layout.alias.is_none_or(|alias| *role != Role::Step(alias.output));
        let mut culprits = Vec::from_iter(layout.unknown_order.then_some(Role::Order));
        for role in broken.filter_map(|clause| clause.iter().flat_map(Expr::parts).find_map(named))
        {
            culprits.extend(Some(role).filter(|role| is_passed(role) && !culprits.contains(role)));
        }
        culprits
    }

    /// Whether arguments that passed the checks describe work that can be done.
    fn is_computable(self, scope: &Scope) -> bool {
        let Scope { problem, layout, .. } = *scope;
        let routine = self.subject.routine;
        let outline = |param| Outline::of(self.subject, problem, param);
        // In device pointer mode a library may leave it to its kernels to see that a scalar is zero.
        let mentions_mode =
            || routine.rules.iter().any(|rule| rule.when.parts().contains(&Expr::HostMode));
        let may_be_null = |param: usize| {
            let is_needed =
                routine.params[param].is_written() || !self.unread(problem).contains(param);
            (!is_needed || outline(param).is_empty()) && !(layout.device_mode && mentions_mode())
        };
        let is_sound = |(param, declared): (usize, &crate::spec::Param)| match declared.kind {
            Kind::Size => problem.int(param) >= 0,
            Kind::Choice(_) => !scope.is_unknown(param),
            Kind::ComputeType | Kind::Fixed { .. } => true,
            _ if layout.null.contains(param) && !may_be_null(param) => false,
            _ if problem.constant.contains(param) => {
                !declared.is_written() || outline(param).stored.rows <= 1
            }
            _ => !scope.is_short(param),
        };
        let alias_fits = layout.alias.is_none_or(|alias| {
            routine.in_place.contains(&alias)
                && outline(alias.output).stored == outline(alias.input).stored
                && scope.step(alias.output) == scope.step(alias.input)
                && !problem.shared.contains(alias.input)
        });
        problem.batch_count > 0 && alias_fits && routine.params.iter().enumerate().all(is_sound)
    }
}
