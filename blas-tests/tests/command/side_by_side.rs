//! `report` on different runs, and on files that are no reports.

use crate::support::{Run, Scratch, WRONG_AXPY, command, report, tests_folder};
use rstest::rstest;
use serde_json::Value;
use std::path::PathBuf;

fn run(scratch: &Scratch, name: &str, definitions: &[&str], flags: &str) -> PathBuf {
    let (library, json) = (scratch.tiny("lib.so", definitions), scratch.path(name));
    let flags = format!("--depth quick --max-size 30 --returns gnu {flags} --json");
    Run::of(command(Some(&library), &flags).arg(&json));
    json
}

#[rstest]
#[case::same(&[WRONG_AXPY], "", 1, &[])]
#[case::other_names(&[WRONG_AXPY, "NAME(routine)=my_##routine##_64_"], "", 1, &[])]
#[case::fixed(&[], "", 0, &["fixed daxpy"])]
#[case::fixed_under_other_names(&["NAME(routine)=my_##routine##_64_"], "", 0, &["fixed daxpy"])]
#[case::traded(&["WRONG_DOT"], "", 1, &["new zdotu", "fixed daxpy"])]
#[case::moved(&["MISCHIEF=y[0] += *n > 13"], "", 1, &["different daxpy"])]
#[case::other_routine(&[WRONG_AXPY], "--routine dswap", 0, &["untested daxpy"])]
#[case::other_family(&[WRONG_AXPY], "--family quick_return", 0, &["untested daxpy"])]
fn after_a_wrong_daxpy(
    #[case] definitions: &[&str],
    #[case] flags: &str,
    #[case] status: i32,
    #[case] expected: &[&str],
) {
    let scratch = Scratch::new();
    let old = run(&scratch, "old.json", &[WRONG_AXPY], "");
    let (new, both) = (run(&scratch, "new.json", definitions, flags), scratch.path("both.json"));
    let run = Run::of(report(&[old, new]).arg("--json").arg(&both));
    let json: Value = serde_json::from_slice(&std::fs::read(both).unwrap()).unwrap();
    let changes = json["changes"].as_array().unwrap().iter();
    let changes: Vec<_> = changes
        .filter(|change| change["kind"] == "wrong_result")
        .map(|change| ["change", "routine"].map(|key| change[key].as_str().unwrap()).join(" "))
        .collect();
    assert_eq!(changes, expected, "{}", run.output);
    assert_eq!(run.status, status);
    for (change, routine) in expected.iter().filter_map(|words| words.split_once(' ')) {
        assert!(run.output.lines().any(|line| line.starts_with(change) && line.contains(routine)));
    }
}

#[rstest]
#[case::as_stored("", "", 1, "")]
#[case::from_windows("{", "\u{feff}{\r\n", 1, "")]
#[case::later_format("\"format\": 1", "\"format\": 2", 2, "it has format 2")]
#[case::cut_short("\"stale_waivers\": []\n}", "", 2, "is not what `--json` writes")]
#[case::other_json("\"findings\"", "\"results\"", 2, "missing field `findings`")]
#[case::negative_time("0.062515827", "-1", 2, "took -1e0 seconds")]
fn a_stored_report(#[case] from: &str, #[case] to: &str, #[case] status: i32, #[case] cause: &str) {
    let scratch = Scratch::new();
    let text =
        std::fs::read_to_string(tests_folder().join("command/format-1/report.json")).unwrap();
    let (file, kept) =
        (scratch.file("in.json", text.replacen(from, to, 1)), scratch.file("out", "kept"));
    let run = Run::of(report(&[file]).arg("--junit").arg(&kept));
    assert!(run.status == status && run.errors.contains(cause), "{}{}", run.output, run.errors);
    assert_eq!(std::fs::read_to_string(kept).unwrap() == "kept", status == 2);
}
