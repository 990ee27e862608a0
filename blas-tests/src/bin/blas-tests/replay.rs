//! `blas-tests replay`: `check`, on the calls in a log or a YAML file.

use crate::arguments::Check;
use crate::check;
use blas_core::Result;
use blas_core::workload::{Purpose, Reading, Record, Remark, Workload};
use clap::Args;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// The reasons of each kind that a summary has room for.
const ROOM: usize = 8;

#[derive(Args)]
#[command(
    mut_arg("case", |arg| arg.hide(true).conflicts_with("files")),
    mut_arg("depth", |arg| arg.hide(true)),
    mut_arg("symbol", |arg| arg.hide(true)),
    mut_arg("dialect", |arg| arg.help("Call this dialect [default: the first that the library has]")),
    mut_arg("max_size", |arg| arg.help("Leave out calls with a size or batch count past N")),
    mut_arg("seed", |arg| arg.help("Draw other data")),
    after_help = "\
Examples:
  ROCBLAS_LAYER=2 ./train 2>train.log; blas-tests replay train.log --library librocblas.so
  blas-tests replay clients/gtest/rocblas_gtest.yaml -I clients/include --category quick"
)]
pub struct Replay {
    /// What ROCBLAS_LAYER=2 or 4 logged, or rocBLAS's test data in a file named *.yaml
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Look here too for the files that `include:` names. May be repeated
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Run only test data of this category, such as `quick`. May be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    category: Vec<String>,
    /// Print the distinct calls as rocblas-bench's flags, and make none
    #[arg(long, conflicts_with_all = ["library", "Outputs"])]
    list: bool,
    #[command(flatten)]
    check: Check,
}

/// The summary, and whether there are faults.
pub fn run(arguments: &Replay) -> Result<(String, bool)> {
    let reading = Reading {
        files: arguments.files.clone(),
        include_folders: arguments.include.clone(),
        categories: arguments.category.clone(),
        routines: arguments.check.routine.clone(),
        purpose: Purpose::Testing,
    };
    let workload = Workload::read(reading, &blas_tests::routines())?;
    if !arguments.list {
        return check::run_on(&arguments.check, Some(workload));
    }
    let calls = workload.calls.iter().map(|listed| listed.flags().join(" "));
    let remarks = remarks(&workload.record, true).into_iter().map(|line| format!("# {line}"));
    let remarks = remarks.map(|line| line.replace(char::is_control, "?"));
    Ok((calls.chain(remarks).map(|line| line + "\n").collect(), false))
}

/// What became of a workload's calls.
pub fn remarks(record: &Record, in_full: bool) -> Vec<String> {
    let Record { listed, distinct, unselected, other_lines, .. } = *record;
    let counts = [(unselected, "not selected"), (record.calls_not_run(), "not run")];
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    let mut heading = format!("calls: {listed} read");
    heading.extend(counts.map(|(count, what)| format!(", {count} {what}")));
    heading += &format!("; {distinct} distinct");
    heading.extend((other_lines > 0).then(|| format!("; other lines: {other_lines}")));
    let lists =
        [("not run", &record.not_run), ("changed", &record.changed), ("sampled", &record.sampled)];
    let lines = lists.into_iter().flat_map(|(title, remarks)| by_reason(title, remarks, in_full));
    [heading].into_iter().chain(lines).collect()
}

/// A line for each reason, the commonest first.
fn by_reason(title: &str, remarks: &BTreeSet<Remark>, in_full: bool) -> Vec<String> {
    let remarks = Vec::from_iter(remarks);
    let calls = |alike: &[&Remark]| alike.iter().fold(0, |sum, it| it.calls.saturating_add(sum));
    let mut reasons: Vec<_> = remarks.chunk_by(|one, other| one.why == other.why).collect();
    reasons.sort_by_cached_key(|alike| std::cmp::Reverse(calls(alike)));
    let (shown, rest) =
        reasons.split_at(if in_full { reasons.len() } else { reasons.len().min(ROOM) });
    let line = |alike: &&[&Remark]| {
        let mut origins: Vec<_> = alike.iter().map(|remark| &remark.origin).collect();
        origins.dedup();
        let mut places = origins[0].to_string();
        if in_full {
            places.extend(origins.windows(2).map(|pair| match pair[0].file == pair[1].file {
                true => format!(", {}", pair[1].line),
                false => format!("; {}", pair[1]),
            }));
        } else if origins.len() > 1 {
            places += &format!(" and {} more", origins.len() - 1);
        }
        format!("{title} ({}): {}: {places}", calls(alike), alike[0].why)
    };
    let more = (!rest.is_empty()).then(|| {
        let (calls, count) = (calls(&rest.concat()), rest.len());
        format!("{title} ({calls}): for {count} more reasons, which --verbose gives")
    });
    shown.iter().map(line).chain(more).collect()
}
