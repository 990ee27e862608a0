//! Spends a family's budget on valid problems, spread over sizes, options, scalars and data.

use super::effort::{Allowance, Depth, Effort};
use super::layouts::{Layouts, far_apart};
use super::regions::{Region, SMALL, VAST};
use super::weight::{fits_in_memory, weight};
use super::{Family, Trial, scalars};
use crate::call::givens;
use crate::case::{Data, Layout, Place, Problem, Setting, mix, seed_of};
use crate::contract::{Contract, Verdict};
use crate::dialect::{Entry, Form};
use crate::element::power_of_two;
use crate::spec::{Alias, Kind, Packing, Subject, Type};
use fastrand::Rng;

/// Enough to show that each argument of a secondary entry point arrives.
const SECONDARY_PROBLEMS: usize = 8;
/// How many problems may be too heavy, for each that is not, before a region is given up.
const REFUSALS: usize = 8;
/// The callers besides the first, and how often each calls, where concurrency is tested.
const RIVALS: (u32, u32) = (3, 20);

/// A value for each choice and each Givens flag, and an alias to use with them.
#[derive(Clone, Default)]
pub struct Options {
    pub settings: Vec<(usize, Setting)>,
    pub alias: Option<Alias>,
}

/// Every combination of options that the routine accepts with this alias.
pub fn valid_options(contract: Contract, alias: Option<Alias>) -> Vec<Options> {
    let mut all = vec![Options { settings: Vec::new(), alias }];
    for (param, declared) in contract.subject.routine.params.iter().enumerate() {
        let values: Vec<_> = match declared.kind {
            Kind::Choice(choice) => {
                choice.letters().iter().map(|&letter| Setting::Letter(letter)).collect()
            }
            Kind::Givens if declared.is_read() => givens::FLAGS.map(Setting::Int).to_vec(),
            _ => continue,
        };
        let with = |options: &Options, value| Options {
            settings: [&options.settings[..], &[(param, value)]].concat(),
            alias,
        };
        all = all
            .iter()
            .flat_map(|options| values.iter().map(|&value| with(options, value)))
            .collect();
    }
    all.retain(|options| {
        let verdict = contract
            .decide(&options.simplest(contract.subject), &Layout { alias, ..Layout::default() });
        verdict.is_some_and(|verdict| !verdict.is_error())
    });
    all
}

impl Options {
    pub fn simplest(&self, subject: Subject) -> Problem {
        let mut problem = Problem::simplest(subject);
        self.settings.iter().for_each(|&(param, setting)| problem.settings[param] = setting);
        problem
    }
}

struct Sweep<'a> {
    family: Family,
    entry: &'a Entry,
    effort: Effort,
    allowance: Allowance,
    options: Vec<Options>,
    /// The size parameters.
    sizes: Vec<usize>,
    data: Vec<Data>,
    rng: Rng,
}

pub fn trials(family: Family, entry: &Entry, effort: Effort) -> Vec<Trial> {
    let (subject, contract) = (entry.subject, entry.contract());
    let aliases = if family == Family::InPlace {
        subject.routine.in_place.iter().copied().map(Some).collect()
    } else {
        vec![entry.forced_alias()]
    };
    let variant = u64::from(entry.is_secondary) * seed_of(&entry.symbol);
    let mut sweep = Sweep {
        family,
        entry,
        effort,
        allowance: effort.depth.allowance(!entry.dialect.is_netlib()),
        options: aliases.into_iter().flat_map(|alias| valid_options(contract, alias)).collect(),
        sizes: subject
            .routine
            .params_where(|param| matches!(param.kind, Kind::Size))
            .map(|(param, _)| param)
            .collect(),
        data: kinds_of_data(family, subject),
        rng: Rng::with_seed(mix(&[
            effort.seed,
            seed_of(subject.name()),
            family as u64,
            entry.form as u64,
            variant,
        ])),
    };
    if sweep.options.is_empty() {
        Vec::new()
    } else if entry.is_secondary {
        [sweep.fill(Region::Small, u64::MAX, SECONDARY_PROBLEMS), sweep.wide_steps()].concat()
    } else {
        sweep.spend()
    }
}

fn kinds_of_data(family: Family, subject: Subject) -> Vec<Data> {
    let routine = subject.routine;
    if family == Family::Repeatability {
        return vec![Data::Dense];
    } else if family != Family::Special {
        return vec![Data::Exact, Data::Rounded, Data::Exact];
    }
    let has_arrays = routine.params.iter().any(|param| param.is_array() && param.is_read());
    let kinds = [
        (Data::Exact, true),
        (Data::Nan, has_arrays),
        (Data::Huge, true),
        (Data::Zeros, true),
        (Data::Tiny, true),
        (Data::Subnormal, true),
        (Data::Spread, true),
        (Data::Infinity, has_arrays && !subject.is_complex()),
        (Data::Close, routine.params.iter().any(|param| param.ty == Type::Index)),
        (Data::Boundary, !routine.boundaries.is_empty()),
    ];
    kinds.into_iter().filter_map(|(data, applies)| applies.then_some(data)).collect()
}

impl Sweep<'_> {
    fn budget(&self) -> u64 {
        let of_family = match self.family {
            Family::Values => 1.0,
            Family::Special | Family::Batched | Family::Strided => 0.25,
            _ => 0.08,
        };
        let shares_a_kernel = self.entry.form != Form::Plain
            && !matches!(self.family, Family::Batched | Family::Strided);
        let of_routine = if self.entry.subject.routine.has_matrix() { 1.0 } else { 0.4 };
        (self.allowance.budget as f64
            * of_family
            * of_routine
            * if shares_a_kernel { 0.3 } else { 1.0 }) as u64
    }

    /// Goes from the cheapest region to the dearest, so that what one leaves goes to those that need it.
    fn spend(&mut self) -> Vec<Trial> {
        let mut regions = Vec::new();
        for (region, share) in Region::all(
            self.sizes.len(),
            self.entry.form != Form::Plain,
            &self.allowance,
            self.effort,
        ) {
            regions.extend(
                self.fill(region, 0, 1).first().map(|sample| (sample.weight, region, share)),
            );
        }
        regions.sort_by_key(|&(weight, ..)| weight);
        let (mut budget, mut shares) =
            (self.budget() as f64, regions.iter().map(|&(.., share)| share).sum::<f64>());
        let mut trials = Vec::new();
        for (_, region, share) in regions {
            let more = self.fill(
                region,
                (budget * share / shares) as u64,
                region.rounds(self.sizes.len()) * self.options.len(),
            );
            budget -= more.iter().map(|trial| trial.weight as f64).sum::<f64>();
            shares -= share;
            trials.extend(more);
        }
        if self.family == Family::Values {
            Region::extreme(self.sizes.len(), self.effort)
                .into_iter()
                .for_each(|region| trials.extend(self.extreme(region)));
        }
        trials
    }

    /// At most `most` trials, and at least one unless the region's problems are too heavy.
    fn fill(&mut self, region: Region, budget: u64, most: usize) -> Vec<Trial> {
        let heaviest = self.allowance.heaviest / if self.family == Family::Values { 1 } else { 4 };
        let (mut trials, mut spent, mut refused) = (Vec::new(), 0, 0);
        self.rng.shuffle(&mut self.options);
        self.rng.shuffle(&mut self.data);
        while trials.len() < most
            && (trials.is_empty() || spent < budget)
            && refused < REFUSALS * (trials.len() + 1)
        {
            let number = trials.len() + refused;
            let mut problem = self.problem(region, number);
            let mut weight = weight(self.entry.subject, &problem);
            // Where one kind of data is much the dearer, it is used for the first problem only.
            let is_dear = weight
                > if trials.is_empty() {
                    heaviest
                } else {
                    budget / self.options.len().max(8) as u64
                };
            if let Some(data) =
                [Data::Rounded, Data::Exact].into_iter().find(|&data| data != problem.data)
                && is_dear
                && matches!(problem.data, Data::Rounded | Data::Exact)
                && self.family != Family::Special
            {
                let mut other = Problem { data, ..problem.clone() };
                self.draw_scalars(&mut other, region);
                let other_weight = super::weight(self.entry.subject, &other);
                if 2 * other_weight < weight {
                    (problem, weight) = (other, other_weight);
                }
            }
            if weight > heaviest {
                refused += 1;
                continue;
            }
            let layouts = self.layouts(weight, self.options[number % self.options.len()].alias);
            weight += self.allowance.overhead;
            spent += weight;
            trials.push(Trial { problem, layouts, weight });
        }
        trials
    }

    fn layouts(&self, weight: u64, alias: Option<Alias>) -> Layouts {
        let is_netlib = self.entry.dialect.is_netlib();
        let has_rivals =
            is_netlib && self.effort.depth == Depth::Full && self.family == Family::Repeatability;
        // A further layout of a small problem costs much less than a further problem.
        let count = if is_netlib
            && weight < self.allowance.overhead
            && self.family != Family::Repeatability
        {
            6
        } else {
            2
        };
        let repeats = if self.family == Family::Repeatability { 2 } else { 0 };
        Layouts::Varied { count, alias, repeats, rivals: has_rivals.then_some(RIVALS) }
    }

    fn extreme(&mut self, region: Region) -> Vec<Trial> {
        let (entry, subject) = (self.entry, self.entry.subject);
        self.rng.shuffle(&mut self.options);
        let count =
            if region == Region::FarApart { region.rounds(0) * self.options.len() } else { 2 };
        let trial = |number: usize| {
            let mut problem = Problem { data: Data::Exact, ..self.problem(region, number) };
            self.draw_scalars(&mut problem, region);
            let alias = self.options[number % self.options.len()].alias;
            let layouts = match region {
                Region::Vast { size } if self.is_band_width(self.sizes[size]) => return None,
                Region::Vast { size } => {
                    let widths = self.sizes.iter().filter(|&&param| self.is_band_width(param));
                    widths.for_each(|&width| problem.settings[width] = Setting::Int(0));
                    VAST.into_iter().find(|&length| {
                        problem.settings[self.sizes[size]] = Setting::Int(length as i64);
                        fits_in_memory(subject, &problem)
                    })?;
                    Layouts::Varied { count: 2, alias, repeats: 0, rivals: None }
                }
                _ => Layouts::Given(Box::new(far_apart(entry, &problem, alias, &mut self.rng)?)),
            };
            Some(Trial {
                weight: weight(subject, &problem) + self.allowance.overhead,
                problem,
                layouts,
            })
        };
        (0..count).filter_map(trial).collect()
    }

    /// With one element or one column, a step that does not fit 32 bits takes no memory.
    fn wide_steps(&self) -> Vec<Trial> {
        let stepped = self
            .entry
            .subject
            .routine
            .params_where(|param| self.entry.wide && param.step_name().is_some());
        let trial = |(param, _)| {
            let mut layout = Layout::default();
            layout.places[param] = Place { inc: 1 << 32, pad: (1 << 32) - 1, ..Place::default() };
            let problem = self.options[0].simplest(self.entry.subject);
            Trial {
                problem,
                layouts: Layouts::Given(Box::new(layout)),
                weight: self.allowance.overhead,
            }
        };
        stepped.map(trial).collect()
    }

    fn is_band_width(&self, size: usize) -> bool {
        let mut matrices =
            self.entry.subject.routine.params.iter().filter_map(|param| param.matrix());
        matrices.any(|matrix| matches!(matrix.packing, Packing::Band { below, above } if below == size || above == size))
    }

    /// Each combination of options gets consecutive remainders, from a start of its own.
    fn problem(&mut self, region: Region, number: usize) -> Problem {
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

    fn draw_scalars(&mut self, problem: &mut Problem, region: Region) {
        let subject = self.entry.subject;
        let probes_scalars = self.family == Family::Special && problem.data == Data::Exact;
        let reach = subject.narrowest().max_exponent() / 2;
        let scale = if probes_scalars && self.rng.u8(..4) == 0 {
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
                    && when.parts().contains(&crate::spec::Expr::Arg(param))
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
            let computes =
                self.entry.contract().decide(problem, &Layout::default()) == Some(Verdict::Compute);
            problem.constant.set(param, computes && problem.data.is_integers());
        }
    }
}
