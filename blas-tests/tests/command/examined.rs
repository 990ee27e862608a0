//! Real libraries give no fault that `docs/bugs-found.md` lacks.

use crate::support::{command, real_library, reported};
use rstest::rstest;
use std::collections::BTreeSet;

/// The kinds and routines in the rows of the manual's tables that name `library`.
fn documented(library: &str) -> BTreeSet<(String, String)> {
    let manual = include_str!("../../../docs/bugs-found.md");
    let rows = manual.lines().map(|line| line.split('|').map(str::trim).collect::<Vec<_>>());
    let mut faults = BTreeSet::new();
    for row in rows {
        if let ["", libraries, routines, kinds, _, ""] = row[..]
            && libraries.split(", ").any(|name| name == library)
        {
            let pairs = routines
                .split(' ')
                .flat_map(|routine| kinds.split(", ").map(move |kind| (routine, kind)));
            faults
                .extend(pairs.map(|(routine, kind)| {
                    (routine.to_owned(), kind.trim_matches('`').to_owned())
                }));
        }
    }
    faults
}

fn found(library: &str, depth: &str) -> BTreeSet<(String, String)> {
    let mut command = command(Some(&real_library(library)), &format!("--depth {depth}"));
    let run = reported(
        command
            .env("OPENBLAS_CORETYPE", "Haswell")
            .env("OPENBLAS_L2_SIZE", "512")
            .env("BLIS_ARCH_TYPE", "3"),
    );
    run.faults().iter().map(|fault| (fault.routine.clone(), fault.kind.to_string())).collect()
}

fn assert_all_examined(library: &str, found: &BTreeSet<(String, String)>) {
    let unexamined: Vec<_> = found.difference(&documented(library)).cloned().collect();
    assert!(!found.is_empty() && unexamined.is_empty(), "{unexamined:?}");
}

#[rstest]
#[ignore = "needs the libraries that .ci/libraries unpacks"]
fn in_debian(#[values("netlib", "openblas-0.3.21", "blis-0.9.0", "atlas", "gsl")] library: &str) {
    assert_all_examined(library, &found(library, "quick"));
}

#[rstest]
#[ignore = "needs the libraries that `.ci/libraries DIR all` unpacks"]
fn at_normal_depth(
    #[values(
        "netlib",
        "openblas-0.3.21",
        "openblas-0.3.28",
        "openblas-0.3.34",
        "blis-0.9.0",
        "blis-2",
        "atlas",
        "gsl",
        "mkl"
    )]
    library: &str,
) {
    assert_all_examined(library, &found(library, "normal"));
}
