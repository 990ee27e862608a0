//! `--shard`, and `report` on the shards of one run.

use crate::support::{Run, Scratch, WRONG_AXPY, check, command, report, reported};
use blas_core::check::Report;
use rstest::rstest;
use std::path::{Path, PathBuf};

/// One routine is wrong, and one dies so often that calls are skipped.
const FAULTY: [&str; 2] = ["MISCHIEF=abort()", "WRONG_DOT"];
const QUICK: &str = "--depth quick --max-size 70 --returns gnu --routine axpy,swap,dotu";

fn shard(scratch: &Scratch, library: &Path, flags: &str, shard: &str) -> PathBuf {
    let path = scratch.path(&format!("{}.json", shard.replace('/', "-of-")));
    Run::of(command(Some(library), &format!("{flags} --shard {shard} --json")).arg(&path));
    path
}

fn timeless(report: &Report) -> String {
    let mut report = report.clone();
    report.seconds = 0.0;
    report.routines.iter_mut().for_each(|routine| routine.seconds = 0.0);
    serde_json::to_string_pretty(&report).unwrap()
}

#[rstest]
fn together_they_are_the_whole_run(#[values(1, 2, 3)] count: usize) {
    let scratch = Scratch::new();
    let library = scratch.tiny("faulty.so", &FAULTY);
    let flags = format!("{QUICK} --seed {count}");
    let whole = check(&library, &format!("{flags} --jobs 2"));
    assert!(whole.faults().len() >= 2 && whole.report().skipped_calls > 0);
    let in_any_order = (1..=count).rev().map(|number| {
        let flags = format!("{flags} --jobs {}", number * number * 7);
        shard(&scratch, &library, &flags, &format!("{number}/{count}"))
    });
    let merged = reported(&mut report(&Vec::from_iter(in_any_order)));
    assert_eq!(merged.status, 1);
    assert_eq!(timeless(merged.report()), timeless(whole.report()));
}

#[test]
fn one_routine_is_split_evenly() {
    let scratch = Scratch::new();
    let library = scratch.tiny("wrong.so", &[WRONG_AXPY]);
    let flags = "--depth quick --routine daxpy";
    let whole = check(&library, flags);
    let shards = ["1/3", "2/3", "3/3"].map(|name| shard(&scratch, &library, flags, name));
    for path in &shards {
        let calls = reported(&mut report(&[path])).report().calls;
        assert!((2..=4).contains(&(whole.report().calls / calls)), "{calls}");
    }
    let outcome = |run: &Run| {
        let Report { calls, other_calls, findings, .. } = run.report();
        let causes = findings.iter().map(|it| (it.cause(), it.grade, it.families.clone()));
        (*calls, *other_calls, Vec::from_iter(causes))
    };
    assert_eq!(outcome(&reported(&mut report(&shards))), outcome(&whole));
}

#[test]
fn a_missing_or_repeated_one_is_named() {
    let scratch = Scratch::new();
    let library = scratch.tiny("sound.so", &[]);
    let [first, second, third] =
        &["1/3", "2/3", "3/3"].map(|name| shard(&scratch, &library, QUICK, name));
    let (partial, junit) = (&scratch.path("partial.json"), scratch.path("partial.xml"));
    let run =
        Run::of(report(&[first, third]).arg("--json").arg(partial).arg("--junit").arg(&junit));
    assert!(run.status == 2 && run.errors.contains("missing: shard 2/3"), "{}", run.errors);
    assert!(std::fs::read_to_string(junit).unwrap().contains("<error message=\"incomplete"));

    let mended = reported(&mut report(&[partial, second]));
    assert_eq!((mended.status, mended.report().routines.len()), (0, 3));
    assert!(mended.report().incomplete.is_none() && mended.report().shards.is_none());

    let run = Run::of(&mut report(&[first, second, third, partial]));
    assert!(run.status == 2 && run.errors.contains("shard 1/3 is repeated"), "{}", run.errors);
    assert!(run.errors.contains("1-of-3.json and in") && run.errors.contains("partial.json"));
}

#[rstest]
#[case::seed(&[], "--seed 5", "2/2", "differ in --seed")]
#[case::family(&[], "--family values", "2/2", "differ in --family")]
#[case::count(&[], "", "2/3", "differ in the number of shards")]
#[case::rebuilt(&[WRONG_AXPY], "", "2/2", "differ in the library's contents")]
fn those_of_different_runs_are_refused(
    #[case] definitions: &[&str],
    #[case] flags: &str,
    #[case] name: &str,
    #[case] cause: &str,
) {
    let scratch = Scratch::new();
    let first = shard(&scratch, &scratch.tiny("lib.so", &[]), QUICK, "1/2");
    let library = scratch.tiny("lib.so", definitions);
    let second = shard(&scratch, &library, &format!("{QUICK} {flags}"), name);
    let run = Run::of(&mut report(&[first, second]));
    assert!(run.status == 2 && run.errors.contains(cause), "{}", run.errors);
}

#[test]
fn a_waiver_is_stale_only_if_no_shard_uses_it() {
    let scratch = Scratch::new();
    let waiver = |kind| format!("[[waiver]]\nroutine = '*'\nkind = '{kind}'\nreason = 'known'\n");
    let waivers = scratch.file("waivers.toml", waiver("abort") + &waiver("hang"));
    let library = scratch.tiny("faulty.so", &FAULTY[..1]);
    let flags = format!("{QUICK} --waivers {}", waivers.display());
    let shards = ["1/2", "2/2"].map(|name| shard(&scratch, &library, &flags, name));
    let merged = reported(&mut report(&shards));
    assert_eq!((merged.status, &merged.report().stale_waivers[..]), (0, &["* hang".into()][..]));
}

#[rstest]
#[case("0/4", "count from 1 to 4")]
#[case("5/4", "count from 1 to 4")]
#[case("1/0", "from 1 to 4096 shards")]
#[case("1/99999", "from 1 to 4096 shards")]
#[case("2", "write it as 2/8")]
fn one_that_cannot_be(#[case] name: &str, #[case] cause: &str) {
    let run = Run::of(&mut command(None, &format!("--shard {name}")));
    assert!(run.status == 2 && run.errors.contains(cause), "{}", run.errors);
}
