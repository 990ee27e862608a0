//! What becomes of a report: the waivers, the files asked for, and the verdict.

use crate::arguments::Outputs;
use crate::waivers::Waivers;
use crate::{files, junit};
use blas_core::check::{Finding, Report};
use blas_core::{Error, Result};
use serde::Serialize;
use std::io::Write;

impl Outputs {
    /// Tries every file, so that a long run is not lost to a mistyped path.
    pub fn prepare(&self) -> Result<Waivers> {
        let waivers = self.waivers.as_deref().map(Waivers::read).transpose()?;
        self.write_waivers.as_deref().map(Waivers::read_if_present).transpose()?;
        [&self.json, &self.junit, &self.html, &self.write_waivers]
            .into_iter()
            .flatten()
            .try_for_each(|path| files::check_writable(path))?;
        self.reproducers.as_deref().map(files::create_folder).transpose()?;
        Ok(waivers.unwrap_or_default())
    }

    /// `json` is the report, or something that adds fields to it.
    pub fn write(
        &self,
        report: &Report,
        json: &impl Serialize,
        page: impl FnOnce() -> String,
    ) -> Result<()> {
        if let Some(path) = &self.json {
            let text = serde_json::to_string_pretty(json).expect("a report is plain data");
            files::replace(path, &(text + "\n"))?;
        }
        if let Some(path) = &self.junit {
            files::replace(path, &junit::junit(report)?)?;
        }
        if let Some(path) = &self.html {
            files::replace(path, &page())?;
        }
        if let Some(path) = &self.write_waivers {
            files::update(path, || Waivers::read_if_present(path)?.extended(report))?;
        }
        for finding in &report.findings {
            if let (Some(folder), Some(source)) = (&self.reproducers, &finding.reproducer) {
                files::replace(&folder.join(finding.reproducer_name()), source)?;
            }
        }
        Ok(())
    }
}

/// The summary, and whether the last run has faults. A run that is not whole gives no verdict.
pub fn conclude(summary: String, runs: &[Report]) -> Result<(String, bool)> {
    let flaw = |run: &Report| match &run.incomplete {
        Some(why) => Some(format!("incomplete: {why}")),
        None => (!run.has_calls()).then(|| "nothing was tested".to_owned()),
    };
    let flaws: Vec<_> = runs.iter().filter_map(flaw).collect();
    if flaws.is_empty() {
        let mut findings = runs.last().into_iter().flat_map(|run| &run.findings);
        return Ok((summary, findings.any(Finding::fails_the_run)));
    }
    without_verdict(&summary, flaws.join("\n"))
}

/// Prints what there is, and then fails.
pub fn without_verdict(summary: &str, why: String) -> Result<(String, bool)> {
    let _ = std::io::stdout().write_all(summary.as_bytes());
    Err(Error(why))
}
