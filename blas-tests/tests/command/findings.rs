//! What is found in a small library, and how each finding can be seen again.

use crate::support::{Run, Scratch, WRONG_AXPY, check};
use blas_core::Symptom::{self, *};
use blas_core::{Convention, ReturnStyle};
use rstest::rstest;
use std::process::Command;

#[test]
fn a_crash_that_depends_on_the_stack_shows_each_time() {
    let scratch = Scratch::new();
    let in_half = |half| {
        let mischief = format!(
            "MISCHIEF=if (((uintptr_t)__builtin_frame_address(0) >> 11 & 1) == {half}) abort()"
        );
        let library = scratch.tiny(&format!("half-{half}.so"), &[&mischief]);
        let run = check(&library, "--depth quick --routine daxpy --max-size 20");
        run.faults().first().map(|&fault| (library, fault.clone()))
    };
    let (library, fault) = in_half(0).or_else(|| in_half(1)).unwrap();
    let reproducer = scratch.reproducer(&fault);
    for _ in 0..12 {
        assert_eq!(Run::of(Command::new("sh").arg("-c").arg(&fault.rerun)).status, 1);
        assert!(!reproducer.passes_on(&library));
    }
}

#[rstest]
#[case::wrong_tail("AT(y, *n - 1) += 1", WrongResult)]
#[case::over_read("*(volatile double *)&x[*n * abs(*incx)]", StrayRead)]
#[case::under_read("*(volatile double *)&x[-1]", StrayRead)]
#[case::scaled_gap("if (*incy > 1) y[1] *= *alpha", StrayWrite)]
#[case::input_rewritten("*(volatile double *)x = *x", StrayWrite)]
#[case::crash("*(volatile int *)8 = 1", Crash)]
#[case::trap("__builtin_trap()", Crash)]
#[case::abort("abort()", Abort)]
#[case::clean_exit("exit(0)", Exit)]
#[case::busy("for (;;) __asm__(\"\")", Hang)]
#[case::asleep("pause()", Hang)]
#[case::flood("for (;;) puts(\"flood\")", Flood)]
#[case::rounding_mode("int fesetround(int); fesetround(0x400) && fesetround(0x400000)", FpMode)]
fn one_bug_is_one_small_finding(#[case] mischief: &str, #[case] kind: Symptom) {
    let scratch = Scratch::new();
    let library = scratch.tiny("faulty.so", &[&format!("MISCHIEF={mischief}")]);
    let run = check(&library, "--depth quick");
    let [fault] = run.faults()[..] else { panic!("{}", run.output) };
    assert_eq!(
        (run.status, fault.routine.as_str(), fault.kind),
        (1, "daxpy", kind),
        "{}",
        fault.message
    );
    assert!(fault.arguments.starts_with("n=13 "), "{}", fault.message);
    // The run went on, in this routine and in the others.
    assert!(
        run.report().routines.len() == 3
            && run.report().routines.iter().all(|routine| routine.calls > 1000)
    );

    let rerun = Run::of(Command::new("sh").arg("-c").arg(&fault.rerun));
    assert!(
        rerun.status == 1 && rerun.output.contains(&fault.summary),
        "{}{}",
        rerun.output,
        rerun.errors
    );
    let reproducer = scratch.reproducer(fault);
    assert!(reproducer.passes_on(&scratch.tiny("sound.so", &[])));
    // A reproducer waits eight seconds for a hang; the planted faults cover that.
    assert!(kind == Hang || !reproducer.passes_on(&library));
}

#[rstest]
#[case::usual(&[], "", "_", false, ReturnStyle::Gnu)]
#[case::wide(&["INT=int64_t"], "", "_", true, ReturnStyle::Gnu)]
#[case::result_first(&["RESULT_FIRST"], "", "_", false, ReturnStyle::Intel)]
#[case::wheel(&["INT=int64_t", "NAME(routine)=scipy_##routine##_64_"], "scipy_", "_64_", true, ReturnStyle::Gnu)]
#[case::no_underscore(&["NAME(routine)=routine"], "", "", false, ReturnStyle::Gnu)]
fn conventions_are_worked_out(
    #[case] definitions: &[&str],
    #[case] prefix: &str,
    #[case] suffix: &str,
    #[case] wide: bool,
    #[case] returns: ReturnStyle,
) {
    let run = check(&Scratch::new().tiny("sound.so", definitions), "--depth quick");
    assert!(run.status == 0 && run.report().findings.is_empty(), "{}{}", run.output, run.errors);
    let expected = Convention {
        prefix: prefix.to_owned(),
        suffix: suffix.to_owned(),
        wide,
        returns,
        hides_errors: true,
    };
    assert_eq!(
        run.report()
            .library
            .interfaces
            .iter()
            .map(|interface| &interface.convention)
            .collect::<Vec<_>>(),
        [&expected]
    );
    assert!(
        run.report().symbols.contains(&format!("{prefix}zdotu{suffix}"))
            && run.report().absent.contains("dgemm")
    );
}

#[test]
fn the_same_seed_gives_the_same_run_on_any_number_of_workers() {
    let scratch = Scratch::new();
    let library = scratch.tiny("faulty.so", &[WRONG_AXPY]);
    let outcome = |arguments| {
        let run = check(&library, &format!("--depth quick {arguments}"));
        (run.report().calls, run.faults()[0].rerun.clone())
    };
    assert_eq!(outcome("--seed 5 --jobs 1"), outcome("--seed 5 --jobs 3"));
    assert_ne!(outcome("--seed 5"), outcome("--seed 6"));
}

#[test]
fn max_size_keeps_every_call_small() {
    let scratch = Scratch::new();
    let library = scratch.tiny("faulty.so", &["MISCHIEF=abort()"]);
    assert_eq!(
        [12, 13].map(|size| check(&library, &format!("--depth quick --max-size {size}")).status),
        [0, 1]
    );
}

#[test]
fn a_sweep_says_under_which_values_a_fault_shows() {
    let scratch = Scratch::new();
    let library = scratch.tiny(
        "faulty.so",
        &[r#"MISCHIEF=if (getenv("CORE") && getenv("CORE")[0] == 'b') y[0] += 1"#],
    );
    let run = check(&library, "--depth quick --routine daxpy --sweep CORE=a,b1,b2");
    let [fault] = run.faults()[..] else { panic!("{}", run.output) };
    assert!(fault.settings.iter().eq(["CORE=b1", "CORE=b2"]));
    assert_eq!(Run::of(Command::new("sh").arg("-c").arg(&fault.rerun)).status, 1);
    assert!(!scratch.reproducer(fault).passes_on(&library));
}

#[cfg(target_arch = "x86_64")]
#[test]
fn an_instruction_that_the_cpu_lacks_is_no_fault() {
    let scratch = Scratch::new();
    // `femms` belongs to 3DNow!, which no current CPU has.
    let run = check(
        &scratch.tiny("old.so", &[r#"MISCHIEF=__asm__(".byte 0x0f, 0x0e")"#]),
        "--depth quick",
    );
    assert!(
        run.status == 2 && run.errors.contains("this CPU cannot run"),
        "{}{}",
        run.output,
        run.errors
    );
}
