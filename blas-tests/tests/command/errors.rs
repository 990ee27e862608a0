//! What cannot be tested gives status 2 and its cause.

use crate::support::{Run, Scratch, check, command};
use rstest::rstest;

fn assert_refused(run: &Run, cause: &str) {
    assert!(
        run.status == 2 && run.errors.contains(cause) && !run.errors.contains("panicked"),
        "{}: {}{}",
        run.status,
        run.output,
        run.errors
    );
}

#[test]
fn a_path_that_is_no_library() {
    let scratch = Scratch::new();
    assert_refused(&check(&scratch.path("missing.so"), ""), "No such file");
    assert_refused(&check(&scratch.path(""), ""), "is not a file");
    assert_refused(
        &check(&scratch.file("script.so", "GROUP ( libblas.so.3 libm.so.6 )"), ""),
        "is not a shared library",
    );
    assert_refused(&check(&scratch.file("empty.so", ""), ""), "is not a shared library");
}

#[test]
fn a_library_of_another_architecture() {
    const MACHINE_FIELD: usize = 18;
    const RISC_V: u8 = 243;
    let scratch = Scratch::new();
    let mut bytes = std::fs::read(scratch.tiny("native.so", &[])).unwrap();
    bytes[MACHINE_FIELD] = RISC_V;
    assert_refused(&check(&scratch.file("foreign.so", bytes), ""), "another architecture, Riscv64");
}

#[rstest]
#[case::no_blas(&["NAME(routine)=routine##_is_private"], "", "has no BLAS symbol")]
#[case::dies_on_load(&["ON_LOAD=abort()"], "", "it aborts")]
#[case::exits_on_load(&["ON_LOAD=exit(0)"], "", "ends the process")]
#[case::two_prefixes(&["NAME(routine)=one_##routine##_", "EXTRA=void two_dgemm_(void) {}"], "", "--symbol-prefix")]
#[case::unknown_returns(&["WRONG_DOT"], "", "--returns")]
#[case::no_such_routine(&[], "--routine gemn", "no routine matches `gemn`")]
#[case::absent_routine(&[], "--routine gemm", "nothing was tested")]
#[case::absent_dialect(&[], "--dialect cblas", "no symbol of the dialect cblas")]
#[case::unwritable_report(&[], "--junit /no/such/folder/report.xml", "cannot write /no/such/folder/report.xml")]
#[case::missing_waivers(&[], "--waivers /no/such/file.toml", "cannot read the waivers")]
#[case::case_of_many(&[], "--case n=1", "one typed routine")]
#[case::unknown_setting(&[], "--routine daxpy --case m=1", "has no parameter `m`")]
#[case::vast_case(&[], "--routine daxpy --case n=99999999999", "more than the limit")]
#[case::meaningless_case(&[], "--routine daxpy --case x=null", "gives any meaning to")]
#[case::ld_of_a_vector(&[], "--routine daxpy --case x.ld=3", "has no such setting")]
#[case::inc_past_32_bits(&[], "--routine daxpy --case x.inc=4294967296", "gives any meaning to")]
fn a_run_that_cannot_be_made(
    #[case] definitions: &[&str],
    #[case] arguments: &str,
    #[case] cause: &str,
) {
    assert_refused(
        &check(
            &Scratch::new().tiny("library.so", definitions),
            &format!("--depth quick {arguments}"),
        ),
        cause,
    );
}

#[test]
fn the_flag_that_is_asked_for_settles_it() {
    let scratch = Scratch::new();
    let prefixed = scratch
        .tiny("prefixed.so", &["NAME(routine)=one_##routine##_", "EXTRA=void two_dgemm_(void) {}"]);
    assert_eq!(check(&prefixed, "--depth quick --symbol-prefix one_").status, 0);
    let run = check(&scratch.tiny("wrong.so", &["WRONG_DOT"]), "--depth quick --returns gnu");
    assert!(!run.faults().is_empty() && run.faults().iter().all(|fault| fault.routine == "zdotu"));
}

#[test]
fn a_device_that_does_not_exist() {
    assert_refused(
        &Run::of(command(None, "--depth quick").env("BLAS_DEVICE", "abacus")),
        "BLAS_DEVICE",
    );
}
