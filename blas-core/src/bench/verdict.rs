//! Judges a job's call before it is timed.

use super::contender::Contender;
use super::job::Job;
use crate::Result;
use crate::call::Call;
use crate::case::{Case, Data, Problem};
use crate::check::isolate::{Patience, Reporter, isolate};
use crate::contract::grade;
use crate::generate::weight;
use crate::judge::{Attempt, Callee, Prepared, Runner};
use crate::spec::Grade;
use std::time::{Duration, Instant};

/// Past this weight the oracle is given a sample.
const HEAVY: u64 = 200_000;
/// Past so many operations for each byte, a library may have traded digits for speed.
const COMPUTE_BOUND: f64 = 8.0;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Verdict {
    /// For each contender, whether it has the function and gave the right answer.
    pub is_right: Vec<bool>,
    pub left_out: Vec<String>,
    pub faults: Vec<String>,
    pub is_sampled: bool,
    pub oracle_seconds: f64,
    /// Those of the first contender.
    pub errors: Vec<f64>,
}

pub fn runners(contenders: &[Contender], device: usize) -> Vec<Runner<'_>> {
    contenders.iter().map(|contender| Runner::on_device(&contender.library, device)).collect()
}

/// For libraries that may crash or hang where a process is cheap.
pub fn in_a_child(job: &Job, contenders: &[Contender], device: usize) -> Result<Verdict> {
    let weight = weight(job.subject(), &job.case.problem.clone().tiled_past(job.subject(), HEAVY));
    let patience = Patience {
        base: Duration::from_secs(20) + Duration::from_micros(5 * weight),
        per_unit: Duration::ZERO,
        captures_output: true,
    };
    let mut verdict = Verdict::default();
    let try_it = |reporter: &mut Reporter| {
        judge(job, contenders, &mut runners(contenders, device))
            .map(|verdict| reporter.report(verdict))
    };
    if let Some(death) = isolate(patience, try_it, |found| verdict = found)? {
        verdict.faults.push(format!("{}: a library {}", job.name(), death.explain()));
    }
    Ok(verdict)
}

pub fn judge(job: &Job, contenders: &[Contender], runners: &mut [Runner]) -> Result<Verdict> {
    let found: Vec<_> = contenders.iter().map(|contender| contender.find(job)).collect();
    let mut verdict =
        Verdict { is_right: found.iter().map(Option::is_some).collect(), ..Verdict::default() };
    if let Some(lacking) = found.iter().position(Option::is_none) {
        let library = &contenders[lacking].name;
        verdict.left_out.push(format!("{}: {library} has no such call", job.name()));
    }
    let Some((first, first_case)) = &found[0] else { return Ok(verdict) };
    let wants_digits = job.verifies || job.flops() > COMPUTE_BOUND * job.bytes();
    let rounded = wants_digits.then(|| Problem { data: Data::Rounded, ..job.case.problem.clone() });
    for problem in [job.case.problem.with_exact_data()].into_iter().chain(rounded) {
        let problem = problem.tiled_past(job.subject(), HEAVY);
        let started = Instant::now();
        let fits = Call::fits_in_memory(
            &first.entry,
            &Case { problem: problem.clone(), layout: first_case.layout },
        );
        let Some(prepared) = fits
            .then(|| Prepared::new(first.entry.contract(), &problem, &first_case.layout))
            .flatten()
        else {
            verdict.left_out.push(format!(
                "{}: it is too large for the oracle, or outside the routine's domain",
                job.name()
            ));
            return Ok(Verdict { is_right: vec![false; contenders.len()], ..verdict });
        };
        (verdict.is_sampled, verdict.oracle_seconds) =
            (problem.is_tiled, started.elapsed().as_secs_f64());
        verdict.errors.clear();
        for (place, (callee, Case { layout, .. })) in
            found.iter().enumerate().filter_map(|(place, found)| Some((place, found.as_ref()?)))
        {
            let may_flip = job.verifies
                && !callee.entry.dialect.is_netlib()
                && !callee.entry.plain_layout().device_mode;
            let modes = if may_flip { vec![false, true] } else { vec![layout.device_mode] };
            for device_mode in modes {
                let case = Case {
                    problem: problem.clone(),
                    layout: crate::case::Layout { device_mode, ..*layout },
                };
                if verdict.is_right[place] {
                    verdict.is_right[place] =
                        verdict.try_call(job, &mut runners[place], callee, &case, &prepared)?;
                }
                if place == 0 && job.verifies && verdict.is_right[0] {
                    verdict.errors.push(relative_error(callee, &case, &prepared, &runners[0].call));
                }
            }
        }
    }
    Ok(verdict)
}

impl Verdict {
    fn try_call(
        &mut self,
        job: &Job,
        runner: &mut Runner,
        callee: &Callee,
        case: &Case,
        prepared: &Prepared,
    ) -> Result<bool> {
        let (entry, Case { problem, layout }) = (&callee.entry, case);
        let failure = runner.judge(callee, Attempt { problem, prepared, layout })?;
        let words = case.show(entry.subject);
        match failure {
            _ if runner.reply.lacks_memory => {
                self.left_out.push(format!("{}: the device has no room", job.name()))
            }
            Some(failure) if failure.lacks_support => {
                self.left_out.push(format!("{}: {} does not support it", job.name(), entry.symbol))
            }
            Some(failure) if failure.spoils_device => {
                return Err(crate::Error(failure.message(entry, case, &words, "")));
            }
            Some(failure)
                if grade(entry, problem, layout, &failure) == Grade::Fault
                    || failure.symptom.is_about_values() =>
            {
                self.faults.push(failure.message(entry, case, &words, ""))
            }
            _ => return Ok(true),
        }
        Ok(false)
    }
}

/// In the Frobenius norm, over every output.
fn relative_error(
    callee: &Callee,
    Case { problem, layout }: &Case,
    prepared: &Prepared,
    call: &Call,
) -> f64 {
    let (mut error, mut size) = (0.0, 0.0);
    for batch in 0..problem.batches() {
        for (param, expected) in prepared.expected(&callee.entry, batch) {
            let buffer = &call.buffers[layout.home_of(param)];
            buffer.storage.for_each(|offset, row, col| {
                let actual = buffer
                    .after
                    .get(buffer.element, buffer.start(batch) + offset * buffer.element.parts());
                let (value, _) = expected.at(row, col);
                (error, size) = (error + (actual - value).norm_sqr(), size + value.norm_sqr());
            });
        }
    }
    if size == 0.0 { error.sqrt() } else { (error / size).sqrt() }
}
