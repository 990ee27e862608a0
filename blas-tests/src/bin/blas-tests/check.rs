//! `blas-tests check`: from the flags to the files and the summary.

use crate::arguments::Check;
use crate::waivers::Waivers;
use crate::{files, junit, summary};
use blas_core::check::{Finding, Options, Report, Target, check};
use blas_core::{Effort, Error, Result};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::Path;

/// The summary, and whether there are faults.
pub fn run(arguments: &Check) -> Result<(String, bool)> {
    // Every file is tried first, so that a long run is not lost to a mistyped path.
    let waivers = arguments.waivers.as_deref().map(Waivers::read).transpose()?.unwrap_or_default();
    arguments.write_waivers.as_deref().map(Waivers::read_if_present).transpose()?;
    [&arguments.json, &arguments.junit, &arguments.write_waivers]
        .into_iter()
        .flatten()
        .try_for_each(|path| files::check_writable(path))?;
    arguments.reproducers.as_deref().map(files::create_folder).transpose()?;

    let routines = blas_tests::routines();
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {elapsed} {msg}")
        .expect("the template is valid");
    let bar = ProgressBar::no_length().with_style(style);
    let outcome = check(&routines, &options(arguments)?, |progress| {
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
        bar.set_message(progress.routine.to_owned());
    });
    bar.finish_and_clear();
    let mut report = outcome?;
    waivers.apply(&mut report, &routines);
    write_files(arguments, &report)?;
    let in_full = arguments.verbose || !arguments.case.is_empty();
    Ok((
        summary::summary(&report, &routines, in_full),
        report.findings.iter().any(Finding::fails_the_run),
    ))
}

fn options(arguments: &Check) -> Result<Options> {
    // The dynamic loader would look for a bare name on its search path, and not here.
    let absolute = |path: &Path| {
        std::path::absolute(path)
            .map_err(|error| Error(format!("cannot use the path `{}`: {error}", path.display())))
    };
    let program = std::env::args_os().next().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Options {
        target: arguments
            .library
            .as_deref()
            .map(absolute)
            .transpose()?
            .map_or(Target::Linked(blas_tests::BUNDLED), Target::File),
        dialects: arguments.dialect.clone(),
        routines: arguments.routine.clone(),
        families: arguments.family.clone(),
        symbol: arguments.symbol.clone(),
        cases: arguments.case.clone(),
        effort: Effort {
            depth: arguments.depth,
            max_size: arguments.max_size.map_or(usize::MAX, |size| size as usize),
            seed: arguments.seed,
        },
        jobs: arguments.jobs.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        ),
        threads: arguments.threads.map(usize::from),
        sweep: arguments.sweep.clone(),
        prefix: arguments.symbol_prefix.clone(),
        suffix: arguments.symbol_suffix.clone(),
        returns: arguments.returns,
        program: if program.contains('/') {
            absolute(Path::new(&program))?.display().to_string()
        } else {
            program
        },
    })
}

fn write_files(arguments: &Check, report: &Report) -> Result<()> {
    if let Some(path) = &arguments.json {
        files::replace(
            path,
            &(serde_json::to_string_pretty(report).expect("a report is plain data") + "\n"),
        )?;
    }
    if let Some(path) = &arguments.junit {
        files::replace(path, &junit::junit(report)?)?;
    }
    if let Some(path) = &arguments.write_waivers {
        files::replace(path, &Waivers::read_if_present(path)?.extended(report)?)?;
    }
    for (folder, finding) in arguments
        .reproducers
        .iter()
        .flat_map(|folder| report.findings.iter().map(move |finding| (folder, finding)))
    {
        if let Some(source) = &finding.reproducer {
            files::replace(
                &folder.join(format!(
                    "{}-{}-{}.c",
                    finding.grade,
                    finding.symbol.replace('/', "_").trim_end_matches('_'),
                    finding.kind
                )),
                source,
            )?;
        }
    }
    Ok(())
}
