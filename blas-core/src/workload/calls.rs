//! The distinct calls of some files, and an account of the rest.

use super::function::{Function, Name};
use super::record::{Origin, Record, Remarks};
use super::request::Request;
use super::resolve::{HEAVIEST_WHOLE, Purpose};
use super::{log, text, yaml};
use crate::case::{Case, Setting};
use crate::check::select;
use crate::generate::weight;
use crate::spec::{Routine, Subject};
use crate::{Error, Result};
use foldhash::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

/// The most different calls in a workload, and the most cases that a YAML file may expand to.
pub const MOST_CALLS: usize = 4_000_000;
const BAD_ARG: &str = "_bad_arg";
const LONGEST_LOG: usize = 2 << 30;

/// What to read.
#[derive(Clone)]
pub struct Reading {
    /// YAML if the name ends in `.yaml` or `.yml`, and otherwise a log.
    pub files: Vec<PathBuf>,
    /// Where to look for an included file that is not beside the one that names it.
    pub include_folders: Vec<PathBuf>,
    /// Each of these lists selects everything when it is empty.
    pub categories: Vec<String>,
    pub routines: Vec<String>,
    pub purpose: Purpose,
}

/// A call, with all that are equal to it.
pub struct Listed {
    pub request: Request,
    pub function: Function,
    /// Whether it stands for all of the function's argument checks. If not, `request` resolves.
    pub is_bad_arg: bool,
    pub origin: Origin,
    pub count: u64,
    /// The same for equal calls, in every run.
    pub(crate) digest: u128,
}

pub struct Workload {
    pub reading: Reading,
    /// In the order of the files.
    pub calls: Vec<Listed>,
    pub record: Record,
    /// The places of each typed routine's calls.
    by_routine: HashMap<&'static str, Vec<usize>>,
}

impl Reading {
    /// The subcommand and the arguments that read the same again.
    pub(crate) fn command(&self) -> Vec<String> {
        let whole = |path: &PathBuf| std::path::absolute(path).unwrap_or(path.clone());
        let mut words = vec!["replay".to_owned()];
        words.extend(self.files.iter().map(|file| whole(file).display().to_string()));
        words.extend(self.include_folders.iter().map(|it| format!("-I{}", whole(it).display())));
        words.extend(self.categories.iter().map(|category| format!("--category={category}")));
        words
    }
}

impl Listed {
    /// rocblas-bench's flags for it.
    pub fn flags(&self) -> Vec<String> {
        match self.request.resolve_as(self.function, Purpose::Testing) {
            Ok(resolved) if !self.is_bad_arg => resolved.flags(),
            _ => {
                let mut flags = self.function.flags();
                flags[1] += BAD_ARG;
                flags
            }
        }
    }
}

impl Workload {
    pub fn read(reading: Reading, routines: &[&'static Routine]) -> Result<Self> {
        let mut collector = Collector {
            reading: &reading,
            routines,
            selected: select(routines, &reading.routines)?.iter().map(|it| it.name()).collect(),
            calls: Vec::new(),
            places: HashMap::default(),
            record: Record::default(),
            not_run: Remarks::default(),
            changed: Remarks::default(),
        };
        for path in &reading.files {
            let before = collector.record.listed;
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            let hint = if extension == "yaml" || extension == "yml" {
                yaml::read(path, &mut collector)?;
                "it needs a list of calls, alone or under `Tests`"
            } else {
                let file = path.display().to_string().into();
                log::read(&text::read(path, LONGEST_LOG)?, file, &mut collector)?;
                "a log needs ROCBLAS_LAYER=2 or 4, and test data a name that ends in .yaml"
            };
            if collector.record.listed == before {
                return Err(Error(format!("{} holds no calls: {hint}", path.display())));
            }
        }
        let Collector { calls, record, not_run, changed, .. } = collector;
        let (not_run, changed) = (not_run.finish(""), changed.finish(""));
        let record = Record { distinct: calls.len() as u64, not_run, changed, ..record };
        let mut by_routine = HashMap::<_, Vec<_>>::default();
        for (place, listed) in calls.iter().enumerate() {
            by_routine.entry(listed.function.subject.name()).or_default().push(place);
        }
        Ok(Self { reading, calls, record, by_routine })
    }

    pub(crate) fn calls_to(&self, subject: Subject) -> impl Iterator<Item = &Listed> {
        self.by_routine.get(subject.name()).into_iter().flatten().map(|&place| &self.calls[place])
    }

    /// Roughly how long a typed routine's calls take.
    pub(crate) fn cost(&self, subject: Subject) -> u64 {
        /// What a call costs however small it is, and about the most that fits in memory.
        const WEIGHTS: [u64; 2] = [1_000, 1 << 32];
        let weigh = |listed: &Listed| {
            let resolved = listed.request.resolve_as(listed.function, self.reading.purpose);
            let resolved = resolved.ok().filter(|_| !listed.is_bad_arg);
            resolved.map_or(0, |resolved| {
                weight(subject, &resolved.case.problem.tiled_past(subject, HEAVIEST_WHOLE))
            })
        };
        self.calls_to(subject).map(|listed| weigh(listed).clamp(WEIGHTS[0], WEIGHTS[1])).sum()
    }

    /// Tells the shards of one run from those of another.
    pub(crate) fn digest(&self) -> String {
        format!("{:032x}", self.calls.iter().fold(0, |sum, listed| sum ^ listed.digest))
    }
}

/// What becomes of a call and its repeats.
pub enum Fate {
    /// Its place among the calls, and what was changed in it.
    Run(usize, Vec<&'static str>),
    /// Why not, and where it was first met.
    NotRun(Rc<str>, Origin),
    Unselected,
}

/// What the readers give their calls to.
pub struct Collector<'a> {
    pub reading: &'a Reading,
    routines: &'a [&'static Routine],
    selected: HashSet<&'static str>,
    calls: Vec<Listed>,
    places: HashMap<u128, usize>,
    pub record: Record,
    not_run: Remarks,
    pub changed: Remarks,
}

impl Collector<'_> {
    /// Decides about a call without counting it.
    pub fn meet(
        &mut self,
        request: std::result::Result<Request, String>,
        origin: &Origin,
    ) -> Result<Fate> {
        if self.calls.len() >= MOST_CALLS {
            return Err(Error(format!(
                "{origin}: a workload may have {MOST_CALLS} different calls"
            )));
        }
        let fate = request.and_then(|request| self.keep(request, origin));
        Ok(fate.unwrap_or_else(|why| Fate::NotRun(why.into(), origin.clone())))
    }

    /// A function that has no spec is a better reason than a flaw in its arguments.
    pub fn reason(&self, function: &str, flaw: String) -> String {
        let name = function.strip_suffix(BAD_ARG).unwrap_or(function);
        Name::parse(name, self.routines).err().filter(|_| !name.is_empty()).unwrap_or(flaw)
    }

    fn keep(&mut self, request: Request, origin: &Origin) -> std::result::Result<Fate, String> {
        let stem = request.function.strip_suffix(BAD_ARG);
        let function = Function::find(stem.unwrap_or(&request.function), &request, self.routines)?;
        if !self.selected.contains(function.subject.name()) {
            return Ok(Fate::Unselected);
        }
        let resolved = match (stem, self.reading.purpose) {
            (None, purpose) => Some(request.resolve_as(function, purpose)?),
            (Some(_), Purpose::Testing) => None,
            (Some(_), Purpose::Timing) => return Err("bad arguments are not timed".to_owned()),
        };
        let case = resolved.as_ref().map(|resolved| &resolved.case);
        let (digest, is_bad_arg) = (digest(function, case), case.is_none());
        let place = *self.places.entry(digest).or_insert_with(|| {
            let origin = origin.clone();
            self.calls.push(Listed { request, function, is_bad_arg, origin, count: 0, digest });
            self.calls.len() - 1
        });
        let changes = resolved.iter().flat_map(|resolved| &resolved.changes);
        let mut changes: Vec<_> = changes.map(|change| change.kind()).collect();
        changes.dedup();
        Ok(Fate::Run(place, changes))
    }

    pub fn count(&mut self, fate: &Fate, origin: &Origin, calls: u64) {
        let add = |sum: &mut u64| *sum = sum.saturating_add(calls);
        add(&mut self.record.listed);
        match fate {
            Fate::Run(place, changes) => {
                add(&mut self.calls[*place].count);
                changes.iter().for_each(|&why| self.changed.add(why, origin, calls));
            }
            Fate::NotRun(why, first) => self.not_run.add(&**why, first, calls),
            Fate::Unselected => add(&mut self.record.unselected),
        }
    }
}

/// Covers all that a request can set.
pub fn digest(function: Function, case: Option<&Case>) -> u128 {
    let Function { subject, form, wide, fortran } = function;
    let mut words = Vec::with_capacity(96);
    words.extend([form as u64, wide.into(), fortran.into()]);
    if let Some(Case { problem, layout }) = case {
        words.extend([
            problem.batch_count as u64,
            problem.data as u64,
            layout.alias.is_some().into(),
        ]);
        for (param, (setting, place)) in problem.settings.iter().zip(layout.places).enumerate() {
            match *setting {
                Setting::Drawn => words.extend([
                    place.inc as u64,
                    place.pad as u64,
                    place.gap.into(),
                    problem.shared.contains(param).into(),
                    problem.constant.contains(param).into(),
                ]),
                Setting::Letter(letter) => words.push(letter.0.into()),
                Setting::Int(value) => words.push(value as u64),
                Setting::Scalar(value) => words.extend([value.re.to_bits(), value.im.to_bits()]),
            }
        }
    }
    let name = twox_hash::XxHash3_128::oneshot(subject.name().as_bytes());
    name ^ twox_hash::XxHash3_128::oneshot(bytemuck::cast_slice(&words))
}
