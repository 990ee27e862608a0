//! A property's claims as C statements.

use super::numbers::literal;
use crate::call::{Call, givens};
use crate::contract::Scope;
use crate::judge::property::as_computed;
use crate::oracle::{Matrix, Shape, gamma};
use crate::spec::{Binary, Expr, Kind, Unary};

/// An expression's value and the sum of its terms' magnitudes, in `long double`.
struct Term {
    value: String,
    magnitude: String,
}

/// A statement that fails unless the claim holds within the oracle's bound.
pub fn statement(claim: &Expr, scope: Scope, call: &Call) -> Option<String> {
    let &Expr::Binary(relation, left, right) = claim else { return None };
    // The number of roundings does not depend on the outputs, so any will do to count them.
    let format = scope.subject.arithmetic();
    let stand_in = |param: usize| {
        let value =
            num_complex::Complex64::new(1.0, f64::from(scope.subject.element(param).is_complex()));
        Matrix::from_fn(Shape::dense(2, 2), format, |_, _| as_computed(value, format))
    };
    let after: Vec<_> = (0..scope.subject.routine.params.len()).map(stand_in).collect();
    let steps = |side| Some(Scope { after: &after, ..scope }.number(side)?.history.steps());
    let gammas = [steps(left)?, steps(right)?].map(|steps| literal(gamma(steps, format)));
    let (left, right) = (term(left, scope, call)?, term(right, scope, call)?);
    let gap = format!("({} - {})", left.value, right.value);
    let excess = match relation {
        Binary::Eq => format!("fmaxl(fabsl(creall{gap}), fabsl(cimagl{gap}))"),
        Binary::Le => format!("creall{gap}"),
        _ => format!("-creall{gap}"),
    };
    let floor = literal(crate::oracle::underflow_floor(format));
    let allowed = format!(
        "{} * ({} + {floor}) + {} * ({} + {floor})",
        gammas[0], left.magnitude, gammas[1], right.magnitude
    );
    let text = claim.show(scope.subject.routine.params);
    Some(format!(
        "if (!({excess} <= {allowed} && isfinite(cabsl{gap})))\n        FAIL(\"{text} does not hold\");"
    ))
}

fn term(expr: &Expr, scope: Scope, call: &Call) -> Option<Term> {
    let inner = |inner| term(inner, scope, call);
    Some(match *expr {
        Expr::New(param) => output(param, 0, scope, call),
        Expr::Entry(&Expr::New(param), row, col) => output(param, 2 * col + row, scope, call),
        Expr::Arg(_) | Expr::Number(_) | Expr::Entry(..) => {
            let input = scope.number(expr)?.value();
            let value = format!("CMPLXL({}, {})", literal(input.re), literal(input.im));
            Term { value, magnitude: format!("(long double){}", literal(input.l1_norm())) }
        }
        Expr::Unary(operator, operand) => {
            let Term { value, magnitude } = inner(operand)?;
            let value = match operator {
                Unary::Conj => format!("conjl({value})"),
                Unary::Abs => size_of(&value),
                _ => format!("(-{value})"),
            };
            Term { value, magnitude }
        }
        Expr::Binary(operator, left, right) => {
            let (left, right) = (inner(left)?, inner(right)?);
            let magnitude = match operator {
                Binary::Mul => format!("({} * {})", left.magnitude, right.magnitude),
                Binary::Div => format!(
                    "({} * {} / powl(cabsl({}), 2))",
                    left.magnitude, right.magnitude, right.value
                ),
                _ => format!("({} + {})", left.magnitude, right.magnitude),
            };
            Term {
                value: format!("({} {} {})", left.value, operator.notation().0, right.value),
                magnitude,
            }
        }
        Expr::If(test, then, otherwise) => {
            inner(if scope.holds(test)? { then } else { otherwise })?
        }
        _ => return None,
    })
}

fn size_of(value: &str) -> String {
    format!("(fabsl(creall({value})) + fabsl(cimagl({value})))")
}

fn output(param: usize, entry: usize, scope: Scope, call: &Call) -> Term {
    let (declared, buffer) = (&scope.subject.routine.params[param], &call.buffers[param]);
    let get = |part: usize| format!("get(&{}_, {})", declared.name, buffer.start(0) + part);
    let value = if matches!(declared.kind, Kind::Givens) {
        let choice = |flag| {
            format!(
                "{} == {flag} ? {} : ",
                get(0),
                givens::implied(flag)
                    .and_then(|implied| implied[entry])
                    .map_or(get(1 + entry), literal)
            )
        };
        format!("CMPLXL({}NAN, 0)", givens::FLAGS.map(choice).concat())
    } else {
        format!(
            "CMPLXL({}, {})",
            get(0),
            if buffer.element.is_complex() { get(1) } else { "0".to_owned() }
        )
    };
    Term {
        magnitude: format!(
            "fmaxl({}, {})",
            size_of(&value),
            literal(scope.subject.arithmetic().min_normal())
        ),
        value,
    }
}
