//! Draws one problem of a sweep.

use super::Sweep;
use crate::case::{Data, Problem, Setting};
use crate::contract::Verdict;
use crate::dialect::Form;
use crate::element::power_of_two;
use crate::generate::regions::{Region, SMALL};
use crate::generate::{Family, Trial, scalars};
use crate::spec::{Alias, Expr, Kind, Packing};

impl Sweep<'_> {
    pub(super) fn is_band_width(&self, size: usize) -> bool {
        let mut matrices =
            self.entry.subject.routine.params.iter().filter_map(|param| param.matrix());
        matrices.any(|matrix| matches!(matrix.packing, Packing::Band { below, above } if below == size || above == size))
    }

    /// Each combination of options gets consecutive remainders, from a start of its own.
    pub(super) fn problem(&mut self, region: Region, number: usize) -> Problem {
        let subject = self.entry.subject;
        let (round, turn) = (number / self.options.len(), number % self.options.len());
        let mut problem = self.options[turn].simplest(subject);
        let mut sizes = vec![0; self.sizes.len()];
        let batch_count = region.draw(&mut sizes, round + 5 * turn, &mut self.rng);
        if let Region::Past { size, .. } = region
            && self.is_band_width(self.sizes[size])
        {
            // A band needs a matrix that is larger than it is wide.
            let width = sizes[size];
            sizes
                .iter_mut()
                .zip(&self.sizes)
                .filter(|(_, param)| !self.is_band_width(**param))
                .for_each(|(size, _)| *size += width);
        }
        for (&param, size) in self.sizes.iter().zip(sizes) {
            let size = match region {
                // The smallest sizes are met with every combination.
                Region::Small if self.entry.is_secondary => size.max(2),
                Region::Small if round < 2 => round + 1,
                // A band of one diagonal is no empty matrix.
                Region::Past { .. }
                    if self.is_band_width(param) && size <= SMALL && self.rng.u8(..4) == 0 =>
                {
                    0
                }
                _ => size,
            };
            problem.settings[param] = Setting::Int(size.min(self.effort.max_size) as i64);
        }
        problem.seed = self.rng.u32(..).into();
        problem.data = self.data[(round + turn) % self.data.len()];
        self.draw_scalars(&mut problem, region);
        if self.entry.form != Form::Plain {
            problem.batch_count = batch_count
                .max(1 + usize::from(self.entry.is_secondary))
                .min(self.effort.max_size) as i64;
            self.share_an_input(&mut problem, self.options[turn].alias);
        }
        if self.family == Family::Values
            && self.rng.u8(..25) == 0
            && !matches!(region, Region::Vast { .. } | Region::FarApart)
        {
            self.hold_a_vector_constant(&mut problem);
        }
        problem
    }

    /// A dear region may afford only its first problem, which is at the power of two itself.
    /// Code for the largest sizes would then never be given a remainder.
    pub(super) fn leave_tails(&self, trials: &mut [Trial]) {
        let with_tail = |count: usize| {
            let is_round = count > 1 && count.is_power_of_two() && count < self.effort.max_size;
            (count + usize::from(is_round)) as i64
        };
        for &param in &self.sizes {
            if let Some(Trial { problem, .. }) =
                trials.iter_mut().max_by_key(|trial| trial.problem.int(param))
            {
                problem.settings[param] = Setting::Int(with_tail(problem.extent(param)));
            }
        }
        if let Some(Trial { problem, .. }) =
            trials.iter_mut().max_by_key(|trial| trial.problem.batch_count)
        {
            problem.batch_count = with_tail(problem.batches());
        }
    }

    pub(super) fn draw_scalars(&mut self, problem: &mut Problem, region: Region) {
        let subject = self.entry.subject;
        let probes_scalars = self.family == Family::Special && problem.data == Data::Exact;
        let reach = subject.narrowest().max_exponent() / 2;
        let scale = if probes_scalars && !subject.is_integer() && self.rng.u8(..4) == 0 {
            power_of_two(if self.rng.bool() { reach } else { -reach })
        } else {
            1.0
        };
        let is_small = matches!(
            region,
            Region::Small | Region::Past { threshold: ..=64, .. } | Region::AllRound(..=24)
        );
        for (param, _) in subject.routine.params_where(|param| matches!(param.kind, Kind::Scalar)) {
            // A zero that leaves an input unread wastes a large problem.
            let hides_input = subject.routine.unread.iter().any(|(operand, when)| {
                !subject.routine.params[*operand].is_written()
                    && when.parts().contains(&Expr::Arg(param))
            });
            let zeros = match problem.data {
                _ if probes_scalars => 40,
                // A failure must have one cause: the data, or memory that is unset.
                Data::Exact | Data::Rounded
                    if self.entry.is_secondary || matches!(region, Region::Vast { .. }) =>
                {
                    0
                }
                Data::Exact | Data::Rounded if hides_input => 5 * u8::from(is_small),
                Data::Exact | Data::Rounded => 20,
                _ => 0,
            };
            problem.settings[param] = Setting::Scalar(
                scale
                    * scalars::draw(
                        subject.element(param),
                        problem.data.is_integers(),
                        zeros,
                        &mut self.rng,
                    ),
            );
        }
    }

    fn share_an_input(&mut self, problem: &mut Problem, alias: Option<Alias>) {
        // MKL's strided form wants every stride to span its matrix.
        let may_share = !(self.entry.dialect.is_netlib() && self.entry.form == Form::Strided);
        for (param, _) in self
            .entry
            .subject
            .routine
            .params_where(|param| param.is_batched() && !param.is_written())
        {
            problem.shared.set(
                param,
                may_share
                    && self.rng.u8(..6) == 0
                    && alias.is_none_or(|alias| alias.input != param),
            );
        }
    }

    /// Gives one vector an increment of zero, if the routine computes with that.
    fn hold_a_vector_constant(&mut self, problem: &mut Problem) {
        let vectors = self
            .entry
            .subject
            .routine
            .params_where(|param| matches!(param.kind, Kind::Vector { .. }));
        if let Some((param, _)) = self.rng.choice(vectors.collect::<Vec<_>>()) {
            problem.constant.set(param, true);
            let computes = self.entry.contract().decide(problem, &self.entry.plain_layout())
                == Some(Verdict::Compute);
            problem.constant.set(param, computes && problem.data.is_integers());
        }
    }
}
