//! Waivers, and the files that a run writes.

use crate::support::{Run, Scratch, WRONG_AXPY, command, reported};
use rstest::rstest;
use std::process::Command;

const WAIVER: &str =
    "[[waiver]]\nroutine = \"daxpy\"\nkind = \"wrong_result\"\nreason = \"known\"\n";

#[test]
fn written_waivers_pass_the_known_and_not_the_new() {
    let scratch = Scratch::new();
    let (faulty, waivers) =
        (scratch.tiny("faulty.so", &[WRONG_AXPY]), scratch.file("waivers.toml", "# ours\n"));
    let with = |library, flag| {
        reported(command(Some(library), &format!("--depth quick --{flag}")).arg(&waivers))
    };
    assert_eq!(with(&faulty, "write-waivers").status, 1);
    let written = std::fs::read_to_string(&waivers).unwrap();
    assert!(written.starts_with("# ours\n"));
    with(&faulty, "write-waivers");
    assert_eq!(std::fs::read_to_string(&waivers).unwrap(), written);

    let known = with(&faulty, "waivers");
    assert!(
        known.status == 0
            && known.output.contains("1 waived")
            && known.report().stale_waivers.is_empty()
    );
    let worse = scratch.tiny("worse.so", &["MISCHIEF=abort()"]);
    assert_eq!(with(&worse, "waivers").status, 1);
    let sound = scratch.tiny("sound.so", &[]);
    let fixed = with(&sound, "waivers");
    assert!(
        fixed.status == 0 && fixed.output.contains("no longer match (1): daxpy wrong_result"),
        "{}",
        fixed.output
    );
    assert!(
        reported(command(Some(&sound), "--depth quick --routine dswap --waivers").arg(&waivers))
            .report()
            .stale_waivers
            .is_empty()
    );
}

#[rstest]
#[case::plain(WAIVER.to_owned(), 0)]
#[case::windows(format!("\u{feff}\r\n{}", WAIVER.replace('\n', "\r\n")), 0)]
#[case::upper_case(WAIVER.replace("daxpy", "DAXPY").replace("wrong_result", "Wrong_Result"), 0)]
#[case::glob(WAIVER.replace("daxpy", "?axpy"), 0)]
#[case::other_symbol(format!("{WAIVER}symbols = [\"cblas_daxpy\"]"), 1)]
#[case::no_reason(WAIVER.replace("known", " "), 2)]
#[case::unknown_kind(WAIVER.replace("wrong_result", "wrong"), 2)]
#[case::unknown_key(WAIVER.replace("[[waiver]]", "[[waivers]]"), 2)]
#[case::later_format(format!("format = 2\n{WAIVER}"), 2)]
fn waivers_as_people_write_them(#[case] text: String, #[case] status: i32) {
    let scratch = Scratch::new();
    let run = Run::of(
        command(
            Some(&scratch.tiny("faulty.so", &[WRONG_AXPY])),
            "--depth quick --max-size 13 --routine daxpy --waivers",
        )
        .arg(scratch.file("waivers.toml", text)),
    );
    assert_eq!(run.status, status, "{}{}", run.output, run.errors);
}

#[test]
fn outside_text_stays_text() {
    const TEXT: &str = "<b>&'\" $(exit 9) */";
    let scratch = Scratch::new();
    let library = scratch.tiny(
        &format!("{}.so", TEXT.replace('/', "")),
        &[r#"MISCHIEF=fputs("]]><x> \033[2J", stderr), exit(3)"#],
    );
    let mut command = command(Some(&library), "--depth quick --routine daxpy,dswap,dgemm --junit");
    let run = reported(
        command
            .arg(scratch.path("report.xml"))
            .arg("--reproducers")
            .arg(scratch.path("bugs"))
            .env("OPENBLAS_CORETYPE", TEXT),
    );
    assert!(!run.output.contains('\u{1b}'));

    let xml = std::fs::read_to_string(scratch.path("report.xml")).unwrap();
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let outcomes: Vec<_> = cases
        .map(|case| {
            (
                case.attribute("name").unwrap(),
                case.first_element_child().map(|outcome| outcome.tag_name().name()),
            )
        })
        .collect();
    assert_eq!(outcomes, [("daxpy", Some("failure")), ("dswap", None), ("dgemm", Some("skipped"))]);
    assert!(
        document.descendants().any(|node| node.text().is_some_and(|text| text.contains("]]><x>")))
    );

    let fault = run.faults()[0];
    assert_eq!(run.report().library.variables["OPENBLAS_CORETYPE"], TEXT);
    assert_eq!(Run::of(Command::new("sh").arg("-c").arg(&fault.rerun)).status, 1);
    assert_eq!(
        std::fs::read_to_string(scratch.path("bugs/fault-daxpy-exit.c")).ok(),
        fault.reproducer
    );
    assert!(!scratch.reproducer(fault).passes_on(&library));
}

#[rstest]
#[case::version("--version", concat!("blas-tests ", env!("CARGO_PKG_VERSION")))]
#[case::examples("--help", "Examples:")]
#[case::bash("completions bash", "--shard")]
#[case::zsh("completions zsh", "quick normal full")]
fn the_command_describes_itself(#[case] arguments: &str, #[case] text: &str) {
    let run = Run::of(Command::new(crate::support::PROGRAM).args(arguments.split(' ')));
    assert!(run.status == 0 && run.output.contains(text), "{}", run.output);
}
