//! The command on GPUs that are not there: see `tests/stand_ins`.

use crate::support::{Run, Scratch, command, reported, succeed};
use blas_core::Symptom;
use blas_core::check::Finding;
use blas_core::spec::Grade;
use rstest::rstest;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

/// The stand-ins give rocBLAS's answers to illegal and empty calls, not NVIDIA's.
const COMPUTING: &str = "values,batched,strided,in_place,special,repeatability";

fn stand_in(name: &str) -> PathBuf {
    let folder = std::env::var_os("BLAS_STAND_INS").expect("run this under .ci/stand-ins");
    PathBuf::from(folder).join(name)
}

/// A run in which the stand-ins saw no call misused, and what they logged.
fn check(library: Option<&str>, arguments: &str, settings: &[(&str, &str)]) -> (Run, String) {
    assert!(stand_in("libdevice.so").exists());
    let scratch = Scratch::new();
    let log = scratch.file("log", "");
    let mut command = command(library.map(stand_in).as_deref(), arguments);
    command.args(["--depth", "quick"]).env("STAND_IN_LOG", &log).envs(settings.iter().copied());
    let run = reported(&mut command);
    let log = std::fs::read_to_string(log).unwrap();
    let mistakes: BTreeSet<_> = log.lines().filter(|line| line.starts_with("mistake")).collect();
    assert!(mistakes.is_empty(), "{mistakes:#?}\n{}{}", run.output, run.errors);
    (run, log)
}

fn planted(arguments: &str, settings: &[(&str, &str)]) -> Run {
    check(Some("libplanted.so"), arguments, settings).0
}

#[track_caller]
fn assert_clean(run: &Run) {
    // No contract says which index the backend's iamin gives when it meets a NaN.
    let is_open = |finding: &Finding| finding.kind == Symptom::SpecialValue;
    let is_clean = run.status == 0 && run.report().findings.iter().all(is_open);
    assert!(is_clean, "{}{}", run.output, run.errors);
}

#[track_caller]
fn only_fault<'a>(run: &'a Run, routine: &str, kind: Symptom) -> &'a Finding {
    let found: Vec<_> = run.faults().iter().map(|fault| (&*fault.routine, fault.kind)).collect();
    assert_eq!((run.status, found), (1, vec![(routine, kind)]), "{}{}", run.output, run.errors);
    run.faults()[0]
}

fn has_limit(run: &Run, words: &str) -> bool {
    run.report().limits.iter().any(|limit| limit.contains(words))
}

fn calls(run: &Run, name: &str) -> u64 {
    let mut routines = run.report().routines.iter();
    routines.find(|routine| routine.name == name).map_or(0, |routine| routine.calls)
}

#[test]
#[ignore = "needs the stand-ins; .ci/amd runs it"]
fn the_stand_in_refuses_and_logs_mistakes() {
    let logged = succeed(Command::new(stand_in("misuse")).env_remove("STAND_IN_LOG")).stderr;
    assert!(String::from_utf8(logged).unwrap().contains("mistake in hipFree"));
}

#[test]
#[ignore = "needs the stand-ins; .ci/amd runs it"]
fn the_amd_runtime_can_start_inside_a_capture() {
    succeed(&mut Command::new(stand_in("first_capture")));
}

#[test]
#[ignore = "needs the stand-ins; .ci/amd runs it"]
fn cublas_is_called_as_its_header_declares() {
    let arguments = format!("--dialect cublas --max-size 4 --family {COMPUTING}");
    let (run, _) = check(Some("libcublas.so"), &arguments, &[]);
    assert_clean(&run);
    let definitions = std::fs::read_to_string(stand_in("cublas_routines.inc")).unwrap();
    let names = definitions.lines().map(|line| line.split([' ', '(']).nth(1).unwrap().to_owned());
    let declared: BTreeSet<_> = names.collect();
    assert!(declared.len() > 400, "only {} functions of the header were matched", declared.len());
    let uncalled: Vec<_> = declared.difference(&run.report().symbols).collect();
    assert!(uncalled.is_empty(), "{uncalled:?}");
}

#[test]
#[ignore = "needs the stand-ins; .ci/amd runs it"]
fn cusparse_is_called_as_its_header_declares() {
    let arguments = format!("--dialect cusparse --max-size 9 --family {COMPUTING}");
    let (run, _) = check(Some("libcusparse.so"), &arguments, &[]);
    assert_clean(&run);
    let generic = ["Axpby", "Gather", "Rot", "Scatter", "SpVV"];
    assert_eq!(run.report().symbols, generic.map(|name| format!("cusparse{name}")).into());
    // No generic call zeroes what it gathers.
    let sparse = blas_core::check::select(&blas_tests::routines(), &[]).unwrap().into_iter();
    for subject in sparse.filter(|subject| subject.routine.is_sparse()) {
        let is_served = subject.routine.name != "gthrz";
        assert_eq!(calls(&run, subject.name()) > 0, is_served, "{}", subject.name());
    }
}

#[test]
#[ignore = "needs the stand-ins; .ci/amd runs it"]
fn hipblas_3_is_called_over_cublas() {
    let (run, _) =
        check(Some("libhipblas.so"), &format!("--routine dot_ex* --family {COMPUTING}"), &[]);
    assert_clean(&run);
    assert_eq!(run.report().symbols, ["hipblasDotEx_64".to_owned()].into());
    assert!(run.report().absent.contains("hipblasDotBatchedEx_64"), "{}", run.output);
}

#[rstest]
#[case::refused("sdgmm", Symptom::WrongError, Grade::Difference)]
#[case::accepted("ddgmm", Symptom::Accepted, Grade::Fault)]
#[ignore = "needs the stand-ins; .ci/amd runs it"]
fn over_cublas_both_sides_must_be_refused_but_with_any_status(
    #[case] routine: &str,
    #[case] kind: Symptom,
    #[case] grade: Grade,
) {
    let (run, _) =
        check(Some("libhipblas.so"), &format!("--routine {routine} --family bad_arg"), &[]);
    let found = run.report().findings.iter().filter(|finding| finding.arguments.contains("side=B"));
    let found: Vec<_> = found.map(|finding| (finding.kind, finding.grade)).collect();
    assert_eq!(found, [(kind, grade)], "{}", run.output);
}

#[rstest]
#[case::long_vectors("sscal", "n=4097 ")]
#[case::long_vectors_under_a_64_bit_name("dcopy", "n=4097 ")]
#[case::wide_steps_under_a_64_bit_name("dscal", "x.inc=4294967296")]
#[ignore = "needs the stand-ins; .ci/amd runs it"]
fn a_function_without_a_main_twin_gets(#[case] routine: &str, #[case] shrunk: &str) {
    let (run, _) =
        check(Some("libhipblas.so"), &format!("--routine {routine} --family values"), &[]);
    let fault = only_fault(&run, routine, Symptom::WrongResult);
    assert!(fault.arguments.contains(shrunk), "{}", fault.message);
}

/// The command's own backend calls HIP for the engine; the shared library leaves that to HIP.
#[test]
#[ignore = "needs the stand-ins; .ci/amd runs it"]
fn the_amd_build_has_guard_pages_if_hip_can_map_them() {
    let arguments = "--routine snrm2 --dialect rocblas --max-size 9";
    for library in [None, Some("../debug/deps/libblas_hip.so")] {
        for (paging, is_limited) in [("1", false), ("0", true)] {
            let (run, log) = check(library, arguments, &[("STAND_IN_PAGING", paging)]);
            assert_clean(&run);
            assert!(log.contains("device 0 loads"), "{log}");
            assert_eq!(has_limit(&run, "goes unseen"), is_limited, "{library:?}");
        }
    }
    let (run, log) = check(None, arguments, &[("BLAS_DEVICE", "cpu")]);
    assert_clean(&run);
    assert!(log.is_empty() && !has_limit(&run, "goes unseen"), "{log}");
}

#[test]
#[ignore = "needs the stand-ins; .ci/amd runs it"]
fn only_guard_pages_show_a_read_of_one_element_too_many() {
    let arguments = "--routine scopy --family values --max-size 9";
    let run = planted(arguments, &[]);
    let fault = only_fault(&run, "scopy", Symptom::StrayRead);
    assert!(fault.arguments.contains("n=1 "), "{}", fault.message);

    let unguarded = planted(arguments, &[("STAND_IN_PAGING", "0")]);
    assert_clean(&unguarded);
    assert!(has_limit(&unguarded, "a read just outside an operand goes unseen"));
}

#[test]
#[ignore = "needs the stand-ins; .ci/amd runs it"]
fn a_lost_device_costs_the_other_routines_no_call() {
    let others = "--max-size 9 --jobs 2 --routine dcopy,dswap";
    let sound = planted(others, &[]);
    assert_clean(&sound);
    for (aborts, kind) in [("0", Symptom::StrayRead), ("1", Symptom::Abort)] {
        let run = planted(&format!("{others},scopy"), &[("STAND_IN_ABORTS", aborts)]);
        only_fault(&run, "scopy", kind);
        assert!(calls(&run, "scopy") > 0);
        for name in ["dcopy", "dswap"] {
            assert!(calls(&run, name) > 0 && calls(&run, name) == calls(&sound, name), "{name}");
        }
    }
}

#[test]
#[ignore = "needs the stand-ins, and sleeps for a minute; .ci/amd runs it"]
fn a_hung_kernel_is_a_finding() {
    let run = planted("--routine ?swap --family values --max-size 2 --jobs 1", &[]);
    let fault = only_fault(&run, "sswap", Symptom::Hang);
    assert!(fault.arguments.contains("n=1 ") && calls(&run, "dswap") > 0, "{}", fault.message);
}

#[test]
#[ignore = "needs the stand-ins; .ci/amd runs it"]
fn a_case_too_large_for_the_device_is_listed_with_its_size() {
    let arguments = "--routine dcopy --case n=4194304 --case n=3";
    for paging in ["0", "1"] {
        let settings = [("STAND_IN_MEMORY", "50000000"), ("STAND_IN_PAGING", paging)];
        let run = planted(arguments, &settings);
        assert_clean(&run);
        assert_eq!(run.report().calls, 1);
        assert!(has_limit(&run, "dcopy: 1 skipped"), "{}", run.output);
        assert!(has_limit(&run, "needs 0.063 GiB"), "{}", run.output);
    }
}

#[test]
#[ignore = "needs the stand-ins; .ci/amd runs it"]
fn jobs_spread_over_the_devices() {
    let devices = |jobs: usize| {
        let arguments = format!("--routine gemv --family values --max-size 9 --jobs {jobs}");
        let (run, log) = check(None, &arguments, &[("STAND_IN_DEVICES", "3")]);
        assert_clean(&run);
        (0..3).filter(|device| log.contains(&format!("device {device} loads"))).count()
    };
    assert_eq!([devices(1), devices(3)], [1, 3]);
}

#[test]
#[ignore = "needs the stand-ins; .ci/amd runs it"]
fn repeatability_crosses_the_devices() {
    let arguments = "--routine sasum --family repeatability --jobs 1";
    let run = planted(arguments, &[]);
    let [finding] = &run.report().findings[..] else { panic!("{}", run.output) };
    assert_eq!(finding.kind, Symptom::Unrepeatable);
    assert!(finding.summary.ends_with("of device 1"), "{}", finding.summary);

    let alone = planted(arguments, &[("STAND_IN_DEVICES", "1")]);
    assert_clean(&alone);
    assert!(has_limit(&alone, "there is one device"));
}
