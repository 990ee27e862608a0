//! A failure as the user reads it: which call, what is wrong, and how to see it again.

use super::{Failure, Prepared};
use crate::case::{Case, Data, Outline};
use crate::contract::Verdict;
use crate::dialect::Entry;
use crate::spec::{Kind, Param};

/// Inputs with more elements than this are not printed.
const MOST_SHOWN: usize = 12;

impl Failure {
    /// `arguments` is the case in as much detail as the reader needs.
    pub fn message(&self, entry: &Entry, case: &Case, arguments: &str, rerun: &str) -> String {
        let inputs = small_inputs(entry, case).unwrap_or_default();
        let details = self.details.iter().map(|(label, text)| (label.as_str(), text.as_str()));
        let lines = [("with", arguments), ("inputs", &inputs)]
            .into_iter()
            .chain(details)
            .chain([("rerun", rerun)]);
        let lines = lines
            .filter(|(_, text)| !text.is_empty())
            .map(|(label, text)| format!("\n  {label:<9} {text}"));
        format!("{}: {}{}", entry.symbol, self.headline, lines.collect::<String>())
    }
}

fn small_inputs(entry: &Entry, Case { problem, layout }: &Case) -> Option<String> {
    let subject = entry.subject;
    let size = |param| Outline::of(subject, problem, param).stored.kept();
    let is_drawn = |param: &Param| {
        param.is_operand()
            && param.is_read()
            && !matches!(param.kind, Kind::Scalar | Kind::Indices { .. })
    };
    let inputs: Vec<_> =
        subject.routine.params_where(is_drawn).filter(|&(param, _)| size(param) > 0).collect();
    let is_small = subject.routine.operands().all(|(param, _)| size(param) <= MOST_SHOWN)
        && inputs.iter().map(|&(param, _)| size(param)).sum::<usize>() <= MOST_SHOWN;
    if !is_small || problem.batch_count != 1 || problem.data == Data::Dense {
        return None;
    }
    let prepared = Prepared::new(entry.contract(), problem, layout)
        .filter(|prepared| prepared.verdict == Verdict::Compute)?;
    let show = |&(param, input): &(usize, &Param)| {
        let entry_at = |(row, col)| {
            subject.element(param).show(prepared.inputs[0][param].at(row, col).value())
        };
        let entries: Vec<_> = prepared.outlines[param].stored.positions().map(entry_at).collect();
        format!(
            "{}={}",
            input.name,
            if prepared.unread.contains(param) { "unset".to_owned() } else { entries.join(",") }
        )
    };
    Some(inputs.iter().map(show).collect::<Vec<_>>().join(" "))
}
