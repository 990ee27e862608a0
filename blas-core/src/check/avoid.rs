//! Leaves out cases that would only kill the worker in the same way again.
//!
//! A fresh process is cheap, but one bug can kill thousands, and a hang has to be waited for.
//! After a few deaths of one kind, cases that have every trait those had in common are skipped.

use crate::case::{Edge, Layout, Problem, Setting};
use crate::judge::Symptom;
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq)]
enum Trait {
    Callee(usize),
    RowMajor(bool),
    Data(crate::case::Data),
    Setting(usize, Setting),
    AtLeastPowerOfTwo(usize, u32),
    UnitInc(usize, bool),
    Reversed(usize),
    Guarded(usize, Edge),
}

#[derive(Clone, Default)]
pub struct Avoidance(HashMap<Symptom, (usize, Vec<Trait>)>);

impl Avoidance {
    pub fn note(&mut self, symptom: Symptom, callee: usize, problem: &Problem, layout: &Layout) {
        let own = traits(callee, problem, layout);
        let (deaths, common) = self.0.entry(symptom).or_insert_with(|| (0, own.clone()));
        *deaths += 1;
        common.retain(|shared| own.contains(shared));
    }

    pub fn skips(&self, callee: usize, problem: &Problem, layout: &Layout) -> bool {
        let is_settled =
            |symptom: Symptom, deaths: usize| deaths >= if symptom.is_slow() { 3 } else { 8 };
        let mut settled = self
            .0
            .iter()
            .filter(|&(&symptom, &(deaths, _))| is_settled(symptom, deaths))
            .peekable();
        settled.peek().is_some() && {
            let own = traits(callee, problem, layout);
            settled.any(|(_, (_, common))| common.iter().all(|shared| own.contains(shared)))
        }
    }
}

fn traits(callee: usize, problem: &Problem, layout: &Layout) -> Vec<Trait> {
    let mut traits =
        vec![Trait::Callee(callee), Trait::RowMajor(layout.row_major), Trait::Data(problem.data)];
    for (param, (&setting, place)) in problem.settings.iter().zip(layout.places).enumerate() {
        match setting {
            Setting::Drawn => {
                traits.push(Trait::UnitInc(param, place.inc == 1));
                traits.extend((place.inc < 0).then_some(Trait::Reversed(param)));
                traits.extend(
                    (!matches!(place.edge, Edge::Inside(_)))
                        .then_some(Trait::Guarded(param, place.edge)),
                );
            }
            Setting::Int(size @ 1..) => {
                traits.push(Trait::Setting(param, setting));
                traits
                    .extend((0..=size.ilog2()).map(|power| Trait::AtLeastPowerOfTwo(param, power)));
            }
            _ => traits.push(Trait::Setting(param, setting)),
        }
    }
    traits
}
