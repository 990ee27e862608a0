//! The command line.

use blas_core::check::Shard;
use blas_core::{Depth, Dialect, Family, ReturnStyle};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, value_parser};
use std::path::PathBuf;
use std::str::FromStr;
use strum::VariantArray;

const MOST_JOBS: i64 = 1024;

/// Tests any BLAS from one short spec per routine.
#[derive(Parser)]
#[command(
    name = "blas-tests",
    version,
    after_help = "\
Examples:
  blas-tests check --depth quick                    test the bundled backend
  blas-tests check --library libopenblas.so --html report.html
  blas-tests report old.json new.json               what is new, fixed and different
  blas-tests explain gemm"
)]
pub enum Command {
    /// Test a library. Exits with 0 if there is no fault, 1 if there are faults, 2 if it could not run
    Check(Box<Check>),
    /// Test a library on the calls in rocBLAS's logs or YAML files. Exits as `check` does
    Replay(Box<crate::replay::Replay>),
    /// Time a library, with the flags of rocblas-bench. Exits with 1 if a result is wrong
    Bench(Box<crate::bench::Bench>),
    /// Merge the shards of a run, or set runs side by side. Exits as `check` would for the last run
    Report(Box<Report>),
    /// List the routines that have a spec
    List,
    /// Show a routine's signatures, rules and tests
    Explain {
        /// A name such as `gemm` or `dgemm`
        routine: String,
    },
    /// Print a script that makes a shell complete these commands and flags
    #[command(after_help = "\
Examples:
  blas-tests completions bash >~/.local/share/bash-completion/completions/blas-tests
  blas-tests completions fish >~/.config/fish/completions/blas-tests.fish")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  blas-tests check --library libopenblas.so --reproducers bugs
  blas-tests check --library libopenblas.so --routine '?gemv' --sweep OPENBLAS_CORETYPE=Haswell,SkylakeX
  blas-tests check --library libopenblas.so --depth full --shard 2/8 --json shard-2.json")]
pub struct Check {
    /// The shared library to test [default: the bundled backend]
    #[arg(long, value_name = "PATH")]
    pub library: Option<PathBuf>,
    /// Test only this dialect [default: each that the library has]
    #[arg(long, value_name = "NAME", value_parser = one_of::<Dialect>(), ignore_case = true, value_delimiter = ',')]
    pub dialect: Vec<Dialect>,
    /// Test only this routine: `gemm`, `dgemm` or a glob. May be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub routine: Vec<String>,
    /// Run only this family of tests. May be repeated
    #[arg(long, value_name = "NAME", value_parser = one_of::<Family>(), ignore_case = true, value_delimiter = ',')]
    pub family: Vec<Family>,
    /// How hard to try
    #[arg(long, default_value = "normal", value_parser = one_of::<Depth>(), ignore_case = true)]
    pub depth: Depth,
    /// Let no size or batch count go past N
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub max_size: Option<u64>,
    /// Draw other cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Workers [default: one for each CPU]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MOST_JOBS))]
    pub jobs: Option<u16>,
    /// Run only the Ith of N even shares, counted from 1; `report` merges them
    #[arg(long, value_name = "I/N", conflicts_with = "case")]
    pub shard: Option<Shard>,
    /// Threads in a CPU library [default: 1, and at full depth 4 as well]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MOST_JOBS))]
    pub threads: Option<u16>,
    /// Repeat the run for each value of an environment variable
    #[arg(long, value_name = "NAME=VALUE,...", value_parser = sweep)]
    pub sweep: Option<(String, Vec<String>)>,

    #[command(flatten)]
    pub outputs: Outputs,

    /// What stands before the library's symbols, such as `scipy_`
    #[arg(long, value_name = "TEXT", help_heading = "When the library is ambiguous")]
    pub symbol_prefix: Option<String>,
    /// What stands after them, such as `64_`
    #[arg(long, value_name = "TEXT", help_heading = "When the library is ambiguous")]
    pub symbol_suffix: Option<String>,
    /// How its Fortran functions return values
    #[arg(long, value_name = "STYLE", value_parser = one_of::<ReturnStyle>(), ignore_case = true, help_heading = "When the library is ambiguous")]
    pub returns: Option<ReturnStyle>,

    /// Call only this symbol
    #[arg(long, value_name = "NAME", help_heading = "Rerunning a finding")]
    pub symbol: Option<String>,
    /// Make only this call, written as a finding shows it. May be repeated
    #[arg(long, value_name = "WORDS", help_heading = "Rerunning a finding")]
    pub case: Vec<String>,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  blas-tests report shard-*.json --json whole.json --junit whole.xml
  blas-tests report old.json new.json --html changes.html
  blas-tests report timings.json --html speed.html      plot what `bench --json` wrote")]
pub struct Report {
    /// What `--json` wrote: the shards of a run in any order, or several runs with the oldest first
    #[arg(value_name = "FILE.json", required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Args)]
#[command(next_help_heading = "Reports")]
pub struct Outputs {
    /// Known faults, which do not fail the run
    #[arg(long, value_name = "FILE")]
    pub waivers: Option<PathBuf>,
    /// Add a waiver for each new fault to this file
    #[arg(long, value_name = "FILE")]
    pub write_waivers: Option<PathBuf>,
    /// Write the whole report
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write a test case for each typed routine
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write one page that shows it all, and needs no other file
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write a C program for each finding in this folder
    #[arg(long, value_name = "DIR")]
    pub reproducers: Option<PathBuf>,
    /// Print every finding in full
    #[arg(short, long)]
    pub verbose: bool,
}

fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Copy + Into<&'static str> + FromStr<Err = strum::ParseError> + Send + Sync,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(|&variant| variant.into()))
        .try_map(|name| name.parse::<T>())
}

fn sweep(text: &str) -> Result<(String, Vec<String>), &'static str> {
    const FORM: &str = "write it as OPENBLAS_CORETYPE=Haswell,SkylakeX";
    let (name, values) = text.split_once('=').ok_or(FORM)?;
    let values: Vec<_> = values
        .split(',')
        .map(str::trim)
        .filter(|value| !value.is_empty())
        .map(str::to_owned)
        .collect();
    let is_name = !name.is_empty()
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_name && !values.is_empty() { Ok((name.to_owned(), values)) } else { Err(FORM) }
}
