//! The survey alone, for commands that make their own calls.

use super::isolate::{self, isolate};
use super::pass::Pass;
use super::survey::Survey;
use super::{Interface, Options, Target, prefix, select, survey};
use crate::dialect::Entry;
use crate::generate::{Depth, Effort};
use crate::spec::{Routine, Subject};
use crate::sys::{Library, Watch};
use crate::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A library's dialects and version. The calling process must have no other threads.
pub(crate) fn inspect(
    routines: &[&'static Routine],
    target: &Target,
) -> Result<(Vec<Interface>, Option<String>)> {
    let options = Options::new(target.clone(), Effort::at(Depth::Quick));
    let (survey, ()) = first_survey(routines, &options, |_, _, _| Ok(()))?;
    Ok((survey.interfaces, survey.version))
}

/// Answers a question in a worker that has loaded the library, and can look up entry points.
pub(crate) fn ask<T: Serialize + DeserializeOwned>(
    routines: &[&'static Routine],
    options: &Options,
    question: impl FnOnce(&Library, &dyn Fn(Subject) -> Vec<Entry>) -> Result<T>,
) -> Result<T> {
    let in_worker = |pass: &Pass, library: &Library, survey: &Survey| {
        let entries_of = |subject| {
            let callees = survey.interfaces.iter().flat_map(|it| it.callees(library, subject));
            callees.map(|callee| callee.entry).collect()
        };
        let body = |reporter: &mut isolate::Reporter| {
            question(library, &entries_of).map(|answer| reporter.report(answer))
        };
        let (mut answer, patience) = (None, pass.patience(options, survey.devices.is_some()));
        let death = isolate(patience, body, |found: T| answer = Some(found))?;
        let how = death.map(|death| death.explain()).unwrap_or_default();
        answer.ok_or_else(|| Error(format!("{} {how}", options.target.name())))
    };
    Ok(first_survey(routines, options, in_worker)?.1)
}

/// Surveys every routine, in the first pass's environment.
fn first_survey<T: Serialize + DeserializeOwned>(
    routines: &[&'static Routine],
    options: &Options,
    then: impl FnOnce(&Pass, &Library, &Survey) -> Result<T>,
) -> Result<(Survey, T)> {
    let (all, pass) = (select(routines, &[])?, &Pass::all(options, false)[0]);
    Watch::share()?;
    let prefix = prefix(options, &super::exported(options)?, &all)?;
    survey(options, pass, &all, &prefix, |library, survey| then(pass, library, survey))
}
