//! What is new, fixed and different from each run to the next.

use blas_core::Symptom;
use blas_core::check::{Finding, Report};
use blas_core::spec::Grade;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

pub struct Comparison<'a> {
    pub labels: &'a [String],
    pub runs: &'a [Report],
    /// One for each cause that any run found: those that changed first, and the gravest of them.
    pub rows: Vec<Row<'a>>,
    pub changes: Vec<Change<'a>>,
}

pub struct Row<'a> {
    /// The gravest of the row's findings.
    pub finding: &'a Finding,
    /// For each run, what it saw, and how that follows from the run before.
    pub cells: Vec<(Sighting<'a>, Option<Change<'a>>)>,
}

#[derive(Clone, Copy)]
pub enum Sighting<'a> {
    Found(&'a Finding),
    Passes,
    Absent,
    NotTested,
}

#[derive(Clone, Serialize)]
pub struct Change<'a> {
    /// The later of the two runs, counted from 1.
    pub run: usize,
    pub change: Kind,
    pub routine: &'a str,
    pub symbol: &'a str,
    pub grade: Grade,
    pub kind: Symptom,
    pub detail: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    New,
    Fixed,
    Different,
    /// The later run did not make the calls that could show it.
    Untested,
}

impl<'a> Comparison<'a> {
    pub fn new(labels: &'a [String], runs: &'a [Report]) -> Self {
        let mut causes: BTreeMap<_, Vec<Option<&Finding>>> = BTreeMap::new();
        for (place, run) in runs.iter().enumerate() {
            for finding in &run.findings {
                let found = causes.entry(finding.cause()).or_insert_with(|| vec![None; runs.len()]);
                found[place] = Some(finding);
            }
        }
        let mut rows: Vec<_> = causes.into_values().map(|found| Row::new(runs, &found)).collect();
        rows.sort_by_key(|row| {
            let change = row.changes().map(|change| change.change).min();
            (change.is_none(), row.finding.grade, change)
        });
        let mut changes: Vec<_> = rows.iter().flat_map(Row::changes).cloned().collect();
        changes.sort_by_key(|change| (change.run, change.change, change.grade));
        Self { labels, runs, rows, changes }
    }

    /// Such as "1 new, 2 fixed, 0 different", for the run with this number.
    pub fn tally(&self, run: usize) -> String {
        let counted = [Kind::New, Kind::Fixed, Kind::Different, Kind::Untested].map(|kind| {
            let count = self.changes.iter().filter(|it| (it.run, it.change) == (run, kind)).count();
            (count > 0 || kind != Kind::Untested).then(|| format!("{count} {kind}"))
        });
        counted.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl<'a> Row<'a> {
    fn new(runs: &[Report], found: &[Option<&'a Finding>]) -> Self {
        let all = || runs.iter().zip(found).filter_map(|(run, &finding)| Some((run, finding?)));
        let (_, finding) = all().min_by_key(|(_, it)| it.grade).expect("some run found it");
        let sighting = |(run, own): (&Report, &Option<&'a Finding>)| match own {
            Some(own) => Sighting::Found(own),
            None if run.absent.contains(&finding.routine) => Sighting::Absent,
            None if all().any(|other| looked_for(run, other)) => Sighting::Passes,
            None => Sighting::NotTested,
        };
        let seen: Vec<_> = runs.iter().zip(found).map(sighting).collect();
        let cell = |place: usize| {
            let pair = |last: usize| [last, place].map(|place| (&runs[place], seen[place]));
            (seen[place], place.checked_sub(1).and_then(|last| change(place + 1, pair(last))))
        };
        Self { finding, cells: (0..runs.len()).map(cell).collect() }
    }

    pub fn changes(&self) -> impl Iterator<Item = &Change<'a>> {
        self.cells.iter().filter_map(|(_, change)| change.as_ref())
    }
}

/// A symbol without what one library puts around it and another does not.
fn undecorated<'a>(run: &Report, symbol: &'a str) -> &'a str {
    let stripped = run.library.interfaces.iter().filter_map(|interface| {
        symbol
            .strip_prefix(&interface.convention.prefix)?
            .strip_suffix(&interface.convention.suffix)
    });
    stripped.min_by_key(|bare| bare.len()).unwrap_or(symbol)
}

fn has_called(run: &Report, routine: &str, symbol: &str) -> bool {
    run.symbols.iter().any(|called| undecorated(run, called) == symbol)
        && run.routines.iter().any(|tested| tested.name == routine)
}

/// Whether a run made calls of the sort that showed a finding in another.
fn looked_for(run: &Report, (finder, finding): (&Report, &Finding)) -> bool {
    let has_family = |chosen: &String| {
        finding.families.iter().any(|family| chosen.split(',').any(|it| it == family.to_string()))
    };
    !run.unfinished.contains(&finding.routine)
        && run.selection.get("family").is_none_or(has_family)
        && !run.selection.contains_key("case")
        && finding
            .symbols
            .iter()
            .any(|symbol| has_called(run, &finding.routine, undecorated(finder, symbol)))
}

fn change<'a>(run: usize, pair: [(&Report, Sighting<'a>); 2]) -> Option<Change<'a>> {
    let [(before, was), (after, is)] = pair;
    let (change, finding, detail) = match (was, is) {
        (Sighting::Found(old), Sighting::Found(new)) => {
            (Kind::Different, new, difference([(before, old), (after, new)])?)
        }
        (Sighting::Passes, Sighting::Found(new)) => (Kind::New, new, new.summary.clone()),
        (_, Sighting::Found(new)) => {
            (Kind::New, new, format!("{} (not tested before)", new.summary))
        }
        (Sighting::Found(old), Sighting::Passes) if drew_alike(before, after) => {
            (Kind::Fixed, old, old.summary.clone())
        }
        (Sighting::Found(old), Sighting::Passes) => {
            (Kind::Fixed, old, format!("{} (the runs drew different cases)", old.summary))
        }
        (Sighting::Found(old), _) => (Kind::Untested, old, old.summary.clone()),
        _ => return None,
    };
    let Finding { routine, symbol, grade, kind, .. } = finding;
    Some(Change { run, change, routine, symbol, grade: *grade, kind: *kind, detail })
}

fn difference(pair: [(&Report, &Finding); 2]) -> Option<String> {
    let [(before, old), (after, new)] = pair;
    let [was_in, is_in] = pair.map(|(run, finding)| {
        let symbols = finding.symbols.iter().map(|symbol| undecorated(run, symbol));
        let is_in_both =
            |symbol: &&str| pair.iter().all(|(run, _)| has_called(run, &new.routine, symbol));
        Vec::from_iter(symbols.filter(is_in_both).collect::<BTreeSet<_>>()).join(" ")
    });
    if old.grade != new.grade {
        Some(format!("was a {}", old.grade))
    } else if was_in != is_in {
        Some(format!("in {is_in}; was in {was_in}"))
    } else if drew_alike(before, after)
        && (&old.summary, &old.arguments) != (&new.summary, &new.arguments)
    {
        Some(format!("{}, with {}; was with {}", new.summary, new.arguments, old.arguments))
    } else {
        None
    }
}

fn drew_alike(left: &Report, right: &Report) -> bool {
    (left.depth, left.seed, left.max_size) == (right.depth, right.seed, right.max_size)
        && left.selection.get("workload") == right.selection.get("workload")
}
