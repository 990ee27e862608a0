//! `blas-tests bench`: from the flags to the figures.

pub mod tables;

use crate::outputs::without_verdict;
use crate::summary::printable;
use crate::{files, replay};
use blas_core::bench::{self, Job, Setup};
use blas_core::check::{Target, select};
use blas_core::spec::Routine;
use blas_core::workload::{Listed, Purpose, Reading, Request, Workload};
use blas_core::{Error, Result};
use clap::{Args, value_parser};
use indicatif::ProgressBar;
use std::path::PathBuf;

/// What the suite decides for itself.
const OF_ONE_CALL: [&str; 7] =
    ["function", "iters", "cold_iters", "verify", "test", "flush_memory_size", "flush_batch_count"];

#[derive(Args)]
#[command(after_help = "\
Examples:
  blas-tests bench -f gemv -r f64_r -m 4096 -n 4096 --lda 4096
  blas-tests bench -f gemm -m 512 -n 512 -k 512 --library libopenblas.so --against libblis.so
  blas-tests bench --suite --routine 'tr?v' --against /usr/local/cuda/lib64/libcublas.so")]
pub struct Bench {
    /// The shared library to time [default: the bundled backend]
    #[arg(long, value_name = "PATH")]
    library: Option<PathBuf>,
    /// Time this library too, in turns with the first
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,
    /// Time every typed routine over a fixed spread of shapes
    #[arg(long, conflicts_with_all = OF_ONE_CALL, help_heading = "Suite")]
    suite: bool,
    /// Only this routine: `gemm`, `dgemm` or a glob. May be repeated
    #[arg(
        long,
        value_name = "NAME",
        value_delimiter = ',',
        requires = "suite",
        help_heading = "Suite"
    )]
    routine: Vec<String>,
    /// Let no size or batch count go past N
    #[arg(long, value_name = "N", value_parser = value_parser!(i64).range(1..), requires = "suite", help_heading = "Suite")]
    max_size: Option<i64>,
    /// Shrink each shape by up to a quarter, to sizes that nobody has tuned for
    #[arg(long, value_name = "N", requires = "suite", help_heading = "Suite")]
    seed: Option<u64>,
    /// Time each call in rocBLAS's YAML file or log
    #[arg(long, value_name = "FILE", conflicts_with_all = ["suite", "function"])]
    yaml: Option<PathBuf>,
    /// Look here too for the files that `include:` names. May be repeated
    #[arg(short = 'I', long, value_name = "DIR", requires = "yaml")]
    include: Vec<PathBuf>,
    /// Write every figure
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Where scalars and results lie [default: the device for a routine that gives one back, else the host]
    #[arg(long = "pointer_mode", value_name = "SIDE", value_parser = ["host", "device"], conflicts_with = "suite")]
    pointer_mode: Option<String>,
    #[command(flatten)]
    request: Request,
}

/// The figures, and whether a result was wrong.
pub fn run(arguments: &Bench) -> Result<(String, bool)> {
    arguments.json.as_deref().map(files::check_writable).transpose()?;
    let routines = blas_tests::routines();
    let jobs = jobs(arguments, &routines)?;
    let file = |path: &PathBuf| files::absolute(path).map(Target::File);
    let first = arguments.library.as_ref().map_or(Ok(Target::Linked(blas_tests::BUNDLED)), file);
    let setup = Setup {
        targets: [first]
            .into_iter()
            .chain(arguments.against.as_ref().map(file))
            .collect::<Result<_>>()?,
        device: arguments.request.device as usize,
        forbids_atomics: arguments.request.atomics_not_allowed,
        jobs: std::thread::available_parallelism().map_or(1, usize::from),
    };
    let mut bar = ProgressBar::hidden();
    if jobs.len() > 1 {
        blas_core::catch_interrupts();
        bar = ProgressBar::no_length();
    }
    let outcome = bench::bench(&routines, &setup, &jobs, |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    let benchmark = outcome?;
    if let Some(path) = &arguments.json {
        files::replace(
            path,
            &(serde_json::to_string_pretty(&benchmark).expect("it is plain data") + "\n"),
        )?;
    }
    benchmark.faults.iter().for_each(|fault| eprintln!("fault: {}", printable(fault)));
    if benchmark.rows.is_empty() && benchmark.faults.is_empty() {
        return Err(Error(format!(
            "nothing was timed: {}",
            benchmark.left_out.first().map_or("there is no call", String::as_str)
        )));
    }
    let text = if arguments.suite {
        tables::suite(&benchmark)
    } else {
        tables::csv(&benchmark, &routines)
    };
    match benchmark.incomplete {
        Some(why) => without_verdict(&text, format!("incomplete: {why}")),
        None => Ok((text, !benchmark.faults.is_empty())),
    }
}

fn jobs(arguments: &Bench, routines: &[&'static Routine]) -> Result<Vec<Job>> {
    if arguments.suite {
        let (seed, max_size) =
            (arguments.seed.unwrap_or(0), arguments.max_size.unwrap_or(i64::MAX));
        let subjects = select(routines, &arguments.routine)?.into_iter();
        return Ok(subjects.flat_map(|subject| bench::suite(subject, seed, max_size)).collect());
    }
    let device_mode = arguments.pointer_mode.as_ref().map(|mode| mode == "device");
    let Some(file) = &arguments.yaml else {
        if arguments.request.function.is_empty() {
            return Err(Error(
                "say what to time, as in `-f gemm`, `--yaml FILE` or `--suite`".to_owned(),
            ));
        }
        let (job, changes) = Job::of(&arguments.request, routines, device_mode).map_err(Error)?;
        changes.iter().for_each(|change| eprintln!("note: {change}"));
        return Ok(vec![job]);
    };
    let reading = Reading {
        files: vec![file.clone()],
        include_folders: arguments.include.clone(),
        categories: Vec::new(),
        routines: Vec::new(),
        purpose: Purpose::Timing,
    };
    let workload = Workload::read(reading, routines)?;
    replay::remarks(&workload.record, false)
        .iter()
        .for_each(|line| eprintln!("note: {}", printable(line)));
    let job = |listed: &Listed| {
        let Request { log_function_name, log_datatype, .. } = arguments.request;
        let request = Request { log_function_name, log_datatype, ..listed.request.clone() };
        Job::of(&request, routines, device_mode).map(|(job, _)| job).map_err(Error)
    };
    workload.calls.iter().map(job).collect()
}
