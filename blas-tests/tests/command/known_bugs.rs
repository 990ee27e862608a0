//! Bugs in released libraries. Each must be found, with a reproducer that a sound library passes.

use crate::support::{Scratch, command, real_library, reported};
use blas_core::Symptom::{self, *};
use rstest::rstest;

const HASWELL: &str = "OPENBLAS_CORETYPE=Haswell";

fn is_found(library: &str, setting: &str, arguments: &str, kind: Symptom, sound: &str) {
    let mut command = command(Some(&real_library(library)), &format!("--routine {arguments}"));
    let run = reported(
        command
            .env_remove("OPENBLAS_L2_SIZE")
            .env_remove("OPENBLAS_CORETYPE")
            .envs(setting.split_once('=')),
    );
    assert_eq!(run.status, 1, "{}{}", run.output, run.errors);
    let faults = run.faults();
    let fault = faults
        .iter()
        .find(|fault| fault.kind == kind)
        .unwrap_or_else(|| panic!("no {kind} in {}", run.output));
    let scratch = Scratch::new();
    let reproducer = scratch.reproducer(fault);
    assert!(!reproducer.passes_on(&real_library(library)), "{}", fault.message);
    assert!(reproducer.passes_on(&real_library(sound)), "{}", fault.message);
}

#[rstest]
#[case::openblas_zgemv("openblas-0.3.21", HASWELL, "zgemv", StrayRead, "netlib")]
#[case::openblas_drotg("openblas-0.3.21", HASWELL, "drotg", Range, "netlib")]
#[case::blis_sgemm("blis-0.9.0", "BLIS_ARCH_TYPE=3", "sgemm", StrayRead, "netlib")]
#[case::blis_zherk("blis-0.9.0", "BLIS_ARCH_TYPE=3", "zherk", NanLeak, "netlib")]
#[case::netlib_zgemv("netlib", "", "zgemv", Hang, "atlas")]
#[case::netlib_zherk("netlib", "", "zherk", Accepted, "openblas-0.3.21")]
#[case::atlas_dspmv("atlas", "", "dspmv", NanLeak, "netlib")]
#[case::atlas_dgemm("atlas", "", "dgemm --depth full --max-size 9", Crash, "netlib")]
#[ignore = "needs the libraries that .ci/libraries unpacks"]
fn in_debian(
    #[case] library: &str,
    #[case] setting: &str,
    #[case] arguments: &str,
    #[case] kind: Symptom,
    #[case] sound: &str,
) {
    is_found(library, setting, arguments, kind, sound);
}

#[rstest]
#[case::dgemmt("openblas-0.3.28", HASWELL, "dgemmt", WrongResult, "blis-2")]
#[case::zhemv("openblas-0.3.34", HASWELL, "zhemv", StrayRead, "netlib")]
#[case::drotmg("openblas-0.3.34", HASWELL, "drotmg", Hang, "netlib")]
#[case::dtbmv("openblas-0.3.34", HASWELL, "dtbmv --depth full --threads 1", Crash, "netlib")]
#[ignore = "needs the libraries that `.ci/libraries DIR all` unpacks"]
fn in_conda_forge(
    #[case] library: &str,
    #[case] setting: &str,
    #[case] arguments: &str,
    #[case] kind: Symptom,
    #[case] sound: &str,
) {
    is_found(library, setting, arguments, kind, sound);
}

/// `tests/planted` has the same two faults for other CPUs.
#[rstest]
#[case::large_dgemm(HASWELL, Crash)]
#[case::zero_alpha("OPENBLAS_CORETYPE=SkylakeX", NanLeak)]
#[ignore = "needs `.ci/libraries DIR all`, and an AMD Zen 4 or 5"]
fn on_zen(#[case] setting: &str, #[case] kind: Symptom) {
    is_found("openblas-0.3.34", setting, "dgemm --symbol dgemm_", kind, "netlib");
}

#[test]
#[ignore = "needs the libraries that .ci/libraries unpacks"]
fn a_sweep_in_debian_sets_apart_what_the_cpu_cannot_run() {
    // Only AMD's Bulldozer family has FMA4.
    let run = crate::support::check(
        &real_library("openblas-0.3.21"),
        "--routine zgemv --depth quick --sweep OPENBLAS_CORETYPE=Bulldozer,Haswell",
    );
    let passes: Vec<_> = run
        .report()
        .passes
        .iter()
        .map(|pass| (pass.kernels.as_deref(), pass.not_run.is_some()))
        .collect();
    assert_eq!(passes, [(Some("Bulldozer"), true), (Some("Haswell"), false)]);
    assert!(
        !run.faults().is_empty()
            && run.faults().iter().all(|fault| fault.settings.iter().eq([HASWELL]))
    );
}

#[test]
#[ignore = "needs the libraries that .ci/libraries unpacks"]
fn wide_integers_in_debian_are_recognised_under_the_usual_names() {
    for (library, wide) in [("netlib", false), ("netlib64", true)] {
        let run =
            crate::support::check(&real_library(library), "--routine idamax,dgemv --depth quick");
        assert_eq!(run.status, 0, "{}", run.output);
        assert!(
            run.report()
                .library
                .interfaces
                .iter()
                .all(|interface| interface.convention.wide == wide)
        );
    }
}
