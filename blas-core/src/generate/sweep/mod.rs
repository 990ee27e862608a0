//! Spends a family's budget on valid problems, spread over sizes, options, scalars and data.

mod extremes;
mod problems;

use super::effort::{Allowance, Depth, Effort};
use super::layouts::Layouts;
use super::options::{Options, valid_options};
use super::regions::Region;
use super::{Family, Trial, weight};
use crate::case::{Case, Data, Problem, mix, seed_of};
use crate::dialect::{Entry, Form};
use crate::spec::{Alias, Kind, Subject, Type};
use fastrand::Rng;

/// Enough to show that each argument of a secondary entry point arrives.
const SECONDARY_PROBLEMS: usize = 8;
/// How many problems may be too heavy, for each that is not, before a region is given up.
const REFUSALS: usize = 8;
/// Libraries cache small operands only.
const HEAVIEST_TWIN: u64 = 20_000;
/// The callers besides the first, and how often each calls, where concurrency is tested.
const RIVALS: (u32, u32) = (3, 20);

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
    let subject = entry.subject;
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
        options: aliases.into_iter().flat_map(|alias| valid_options(entry, alias)).collect(),
        sizes: subject
            .routine
            .params_where(|param| matches!(param.kind, Kind::Size))
            .map(|(param, _)| param)
            .collect(),
        data: kinds_of_data(family, subject, has_rivals(family, entry, effort)),
        rng: Rng::with_seed(mix(&[
            effort.seed,
            seed_of(subject.name()),
            family as u64,
            entry.form as u64,
            variant,
        ])),
    };
    if sweep.options.is_empty() {
        return Vec::new();
    }
    let is_of_the_form = matches!(family, Family::Values | Family::Batched | Family::Strided);
    let wide_steps =
        if is_of_the_form && !entry.dialect.is_netlib() { sweep.wide_steps() } else { Vec::new() };
    let mut trials = match entry.is_secondary {
        true => sweep.fill(Region::Small, u64::MAX, SECONDARY_PROBLEMS),
        false => sweep.spend(),
    };
    trials.extend(wide_steps);
    trials
}

fn has_rivals(family: Family, entry: &Entry, effort: Effort) -> bool {
    entry.dialect.is_netlib() && effort.depth == Depth::Full && family == Family::Repeatability
}

fn kinds_of_data(family: Family, subject: Subject, has_rivals: bool) -> Vec<Data> {
    let routine = subject.routine;
    if family == Family::Repeatability {
        // Concurrent calls are judged by their values, which dense data does not have.
        return [Data::Dense].into_iter().chain(has_rivals.then_some(Data::Exact)).collect();
    } else if family != Family::Special {
        return vec![Data::Exact, Data::Rounded, Data::Exact];
    } else if subject.is_integer() {
        return vec![Data::Exact, Data::Zeros];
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
        // A CPU library's batched forms loop over its plain one.
        let is_a_loop = self.entry.form != Form::Plain && self.entry.dialect.is_netlib();
        let of_form = if shares_a_kernel { 0.3 } else { 1.0 } * if is_a_loop { 0.25 } else { 1.0 };
        // Each problem is posed under each of the routine's names.
        let has_two_names =
            self.entry.dialect.is_netlib() && !self.entry.subject.routine.netlib.also.is_empty();
        let of_names = if has_two_names { 0.6 } else { 1.0 };
        (self.allowance.budget as f64 * of_family * of_routine * of_form * of_names) as u64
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
        self.leave_tails(&mut trials);
        if self.family == Family::Values {
            Region::extreme(self.sizes.len(), self.effort)
                .into_iter()
                .for_each(|region| trials.extend(self.extreme(region)));
            for region in Region::thin(self.sizes.len()) {
                trials.extend(self.fill(region, u64::MAX, self.options.len()));
            }
        } else if self.family == Family::Repeatability {
            let light = trials.iter().filter(|trial| trial.weight < HEAVIEST_TWIN).step_by(3);
            let twins: Vec<_> = light.flat_map(|trial| self.twins(trial)).collect();
            trials.extend(twins);
        }
        trials
    }

    /// The same shape at the same addresses with other data, which shows what a library has cached.
    fn twins(&self, trial: &Trial) -> [Trial; 2] {
        let layout = self.entry.plain_layout();
        [0, 1].map(|twin| {
            let problem = Problem {
                data: Data::Rounded,
                seed: trial.problem.seed + twin,
                ..trial.problem.clone()
            };
            Trial::of_case(self.entry.subject, Case { problem, layout })
        })
    }

    /// At most `most` trials, and at least one unless the region's problems are too heavy.
    fn fill(&mut self, region: Region, budget: u64, most: usize) -> Vec<Trial> {
        let heaviest = match self.family {
            Family::Values => self.allowance.heaviest,
            _ if self.entry.form != Form::Plain && self.entry.dialect.is_netlib() => {
                self.allowance.heaviest / 32
            }
            _ => self.allowance.heaviest / 4,
        };
        // A device orders its blocks anew in each launch, but not every sum shows that in its bits.
        let is_plain_hip = self.entry.form == Form::Plain && !self.entry.dialect.is_netlib();
        let least = if self.family == Family::Repeatability && is_plain_hip { 4 } else { 1 };
        let (mut trials, mut spent, mut refused) = (Vec::new(), 0, 0);
        self.rng.shuffle(&mut self.options);
        self.rng.shuffle(&mut self.data);
        while trials.len() < most
            && (trials.len() < least || spent < budget)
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
                && !matches!(self.family, Family::Special | Family::Repeatability)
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
            let alias = self.options[number % self.options.len()].alias;
            let is_extra = !trials.is_empty() && spent >= budget;
            let layouts = self.layouts(problem.data, weight, alias, is_extra);
            weight += self.allowance.overhead;
            spent += weight;
            trials.push(Trial { problem, layouts, weight });
        }
        trials
    }

    /// A problem past the budget `is_extra`: it is there for its sums, so one layout serves.
    fn layouts(&self, data: Data, weight: u64, alias: Option<Alias>, is_extra: bool) -> Layouts {
        let is_netlib = self.entry.dialect.is_netlib();
        let has_rivals = data != Data::Dense && has_rivals(self.family, self.entry, self.effort);
        // A further layout of a small problem costs much less than a further problem.
        let count = if is_extra {
            1
        } else if is_netlib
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
}
