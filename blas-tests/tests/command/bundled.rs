//! The commands that need no library.

use crate::support::{PROGRAM, Run, command, reported};
use std::process::Command;

#[test]
fn check_passes_on_the_bundled_backend() {
    let run = reported(&mut command(None, "--depth quick --routine snrm2 --routine ?doti"));
    assert!(run.status == 0 && run.faults().is_empty(), "{}{}", run.output, run.errors);
    let report = run.report();
    assert_eq!(
        report.routines.iter().map(|routine| routine.name.as_str()).collect::<Vec<_>>(),
        ["sdoti", "ddoti", "cdoti", "zdoti", "snrm2"]
    );
    assert!(
        ["rocblas_snrm2_batched_64", "hipblasSnrm2StridedBatched", "hipsparseZdoti"]
            .iter()
            .all(|&symbol| report.symbols.contains(symbol))
    );
}

#[test]
fn list_has_a_line_for_each_spec() {
    let run = Run::of(Command::new(PROGRAM).arg("list"));
    for routine in blas_tests::routines() {
        assert!(
            run.output
                .lines()
                .any(|line| line.starts_with(routine.name) && line.ends_with(routine.summary)),
            "{}",
            routine.name
        );
    }
}

#[test]
fn explain_shows_signatures_rules_and_tests() {
    let run = Run::of(Command::new(PROGRAM).args(["explain", "DGEAM"]));
    for expected in [
        "rocblas_sgeam_batched(handle, trans_a, trans_b, m, n, alpha, a, lda, beta, b, ldb, c, ldc, batch_count)",
        "invalid_size    if same(c, a) && (a.ld != c.ld || trans_a != N)",
        "in_place         96",
        "all             581",
    ] {
        assert!(run.output.contains(expected), "{}", run.output);
    }
    assert_eq!(Run::of(Command::new(PROGRAM).args(["explain", "gemn"])).status, 2);
}
