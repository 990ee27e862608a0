//! Fills in a report as a run goes.

use super::options::{Options, Target};
use super::pass::{self, Pass};
use super::report::{FORMAT, LibraryRecord, PassRecord, Report, RoutineRecord, ShardRecord};
use super::survey::Survey;
use super::unit::UnitReport;
use std::collections::{BTreeMap, BTreeSet};

pub fn empty_report(options: &Options, works_on_host: bool) -> Report {
    let file = match &options.target {
        Target::File(path) => path.canonicalize().ok().map(|path| path.display().to_string()),
        Target::Linked(_) => None,
    };
    let processors = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        processors.lines().find_map(|line| {
            Some(line.split_once(':').filter(|(key, _)| key.trim() == name)?.1.trim())
        })
    };
    let cpu = field("model name").map(|name| {
        format!(
            "{name} (family {}, model {})",
            field("cpu family").unwrap_or("?"),
            field("model").unwrap_or("?")
        )
    });
    Report {
        format: FORMAT,
        incomplete: None,
        shards: options.shard.map(|shard| ShardRecord {
            numbers: [shard.number()].into(),
            count: shard.count(),
            tool_version: env!("CARGO_PKG_VERSION").to_owned(),
            library_digest: file.as_deref().and_then(digest),
            used_waivers: Default::default(),
        }),
        library: LibraryRecord {
            file,
            cpu,
            variables: pass::inherited_variables(works_on_host),
            ..LibraryRecord::default()
        },
        depth: options.effort.depth,
        seed: options.effort.seed,
        max_size: Some(options.effort.max_size).filter(|&size| size != usize::MAX),
        selection: selection(options),
        workload: options.workload.as_ref().map(|workload| workload.record.clone()),
        calls: 0,
        other_calls: 0,
        skipped_calls: 0,
        seconds: 0.0,
        symbols: Default::default(),
        routines: Vec::new(),
        absent: Default::default(),
        unfinished: Default::default(),
        passes: Vec::new(),
        limits: Default::default(),
        findings: Vec::new(),
        stale_waivers: Vec::new(),
    }
}

/// Machines may mount one library at different paths, or have different ones at the same path.
fn digest(path: &str) -> Option<String> {
    let bytes = std::fs::read(path).ok()?;
    Some(format!("{:032x}", twox_hash::XxHash3_128::oneshot(&bytes)))
}

fn selection(options: &Options) -> BTreeMap<String, String> {
    fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
        let words: BTreeSet<_> = items.into_iter().map(|item| item.to_string()).collect();
        Vec::from_iter(words).join(",")
    }
    let sweep = options.sweep.iter().map(|(name, values)| format!("{name}={}", values.join(",")));
    let flags = [
        ("dialect", list(&options.dialects)),
        ("routine", list(&options.routines)),
        ("family", list(&options.families)),
        ("symbol", list(&options.symbol)),
        ("case", list(&options.cases)),
        ("workload", list(options.workload.iter().map(|workload| workload.digest()))),
        ("threads", list(options.threads)),
        ("sweep", list(sweep)),
        ("symbol-prefix", list(&options.prefix)),
        ("symbol-suffix", list(&options.suffix)),
        ("returns", list(options.returns)),
    ];
    let given = flags.into_iter().filter(|(_, value)| !value.is_empty());
    given.map(|(name, value)| (name.to_owned(), value)).collect()
}

pub fn add_pass(report: &mut Report, pass: &Pass, survey: Survey, units: Vec<UnitReport>) {
    let unrunnable = units.iter().find(|unit| unit.lacks_instruction);
    let not_run = unrunnable.map(|unit| {
        format!(
            "this CPU cannot run the library's kernels: {} met an illegal instruction",
            unit.routine
        )
    });
    report.passes.push(PassRecord {
        setting: pass.setting.clone(),
        kernels: survey.kernels,
        not_run: not_run.clone(),
    });
    if not_run.is_some() {
        return;
    }
    if survey.devices == Some(1) {
        report
            .limits
            .insert("there is one device, so bits were not compared across devices".to_owned());
    }
    report.limits.extend(survey.limit);
    for interface in survey.interfaces.iter().filter(|interface| interface.convention.hides_errors)
    {
        report.limits.insert(format!(
            "{} errors do not reach xerbla, so an illegal call was only checked to write nothing",
            interface.dialect
        ));
    }
    report.library.version = report.library.version.take().or(survey.version);
    report.library.interfaces = survey.interfaces;
    report.limits.extend(lacks_of_memory(&units));
    for unit in units {
        if let Some(record) = &mut report.workload {
            record.join(unit.workload);
        }
        if unit.lost_guards {
            report.limits.insert(format!(
                "{}: went on without guard pages after a fatal call",
                unit.routine
            ));
        }
        report.absent.extend(unit.unserved.into_iter().filter(|_| !unit.is_absent));
        if unit.judged == 0 {
            report.absent.extend(unit.is_absent.then_some(unit.routine));
            continue;
        }
        report.calls += unit.computed;
        report.other_calls += unit.judged - unit.computed;
        report.skipped_calls += unit.skipped;
        report.symbols.extend(unit.symbols);
        unit.findings.into_iter().for_each(|finding| finding.add_to(&mut report.findings));
        RoutineRecord {
            name: unit.routine,
            calls: unit.computed,
            seconds: unit.seconds,
            families: unit.families,
        }
        .add_to(&mut report.routines);
    }
}

/// One line for each typed routine, into however many units it was cut.
fn lacks_of_memory(units: &[UnitReport]) -> impl Iterator<Item = String> {
    let mut skipped = BTreeMap::<&str, (usize, usize)>::new();
    for unit in units {
        for &bytes in &unit.too_large {
            let (count, most) = skipped.entry(&unit.routine).or_default();
            (*count, *most) = (*count + 1, bytes.max(*most));
        }
    }
    skipped.into_iter().map(|(routine, (count, most))| {
        let gibibytes = most as f64 / f64::from(1 << 30);
        format!(
            "{routine}: {count} skipped, as the device or the library had no room; \
             the largest needs {gibibytes:.3} GiB"
        )
    })
}
