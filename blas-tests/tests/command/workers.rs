//! No process outlives the command, and an interrupted one writes what it has.

use crate::support::{Scratch, command, succeed};
use blas_core::check::Report;
use rstest::rstest;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

/// Waits up to half a minute.
fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| condition() || (std::thread::sleep(Duration::from_millis(10)), false).1)
}

/// The numbers of those whose command names the library.
fn processes(library: &Path) -> Vec<u32> {
    let number = |entry: std::io::Result<std::fs::DirEntry>| {
        let folder = entry.ok()?.path();
        let line = std::fs::read(folder.join("cmdline")).ok()?;
        let number = folder.file_name()?.to_str()?.parse().ok()?;
        String::from_utf8_lossy(&line).contains(library.to_str()?).then_some(number)
    };
    std::fs::read_dir("/proc").unwrap().filter_map(number).collect()
}

#[rstest]
#[case::interrupted("-INT")]
#[case::killed("-KILL")]
fn when_it_is(#[case] signal: &str) {
    let scratch = Scratch::new();
    let marker = scratch.path("inside");
    let stubborn = format!(
        "MISCHIEF=void (*signal(int, void (*)(int)))(int); signal(2, (void (*)(int))1); fopen({marker:?}, \"w\"); for (;;) pause()"
    );
    let library = scratch.tiny("stubborn.so", &[&stubborn]);
    let mut parent = command(Some(&library), "--threads 2")
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    assert!(eventually(|| marker.exists()) && processes(&library).len() >= 3);
    succeed(Command::new("sh").arg("-c").arg(format!("kill {signal} {}", parent.id())));
    assert!(!parent.wait().unwrap().success());
    assert!(eventually(|| processes(&library).is_empty()));
}

#[rstest]
#[case::from_a_scheduler("TERM", "")]
#[case::from_a_terminal("INT", "-")]
fn what_was_done_is_written(#[case] signal: &str, #[case] whole_group: &str) {
    let scratch = Scratch::new();
    let (marker, json) = (scratch.path("inside"), scratch.file("report.json", "old"));
    let stuck = format!("MISCHIEF=fopen({marker:?}, \"w\"); for (;;) pause()");
    let library = scratch.tiny("stuck.so", &[&stuck, "WRONG_DOT"]);
    // Complex routines go first, and several threads make the wait for a hang a long one.
    let flags =
        "--returns gnu --max-size 20 --threads 2 --jobs 1 --routine zdotu,daxpy,sasum --json";
    let mut command = command(Some(&library), flags);
    command.arg(&json).process_group(0).stdout(Stdio::null()).stderr(Stdio::piped());
    let (parent, mut old) = (command.spawn().unwrap(), std::fs::File::open(&json).unwrap());
    assert!(eventually(|| marker.exists()));
    let kill = format!("kill -{signal} {whole_group}{}", parent.id());
    succeed(Command::new("sh").arg("-c").arg(kill));
    assert_eq!(parent.wait_with_output().unwrap().status.code(), Some(2));

    let report: Report = serde_json::from_slice(&std::fs::read(&json).unwrap()).unwrap();
    assert_eq!(report.incomplete, Some(format!("interrupted by SIG{signal}")));
    assert_eq!(report.findings[0].routine, "zdotu");
    assert_eq!(Vec::from_iter(report.unfinished), ["daxpy"]);
    // The file was replaced, not written over.
    assert_eq!(std::io::read_to_string(&mut old).unwrap(), "old");
}

#[test]
fn a_scheduler_may_signal_the_workers_first() {
    let scratch = Scratch::new();
    let (marker, json) = (scratch.path("inside"), scratch.path("report.json"));
    let stuck = format!("MISCHIEF=fopen({marker:?}, \"w\"); for (;;) pause()");
    let library = scratch.tiny("stuck.so", &[&stuck]);
    let mut command = command(Some(&library), "--threads 2 --jobs 1 --routine daxpy --json");
    let mut parent =
        command.arg(&json).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| marker.exists()));
    let workers: Vec<_> = processes(&library).into_iter().filter(|&id| id != parent.id()).collect();
    assert!(workers.len() >= 2);
    for id in workers.into_iter().rev().chain([parent.id()]) {
        succeed(Command::new("sh").arg("-c").arg(format!("kill -TERM {id} && sleep 0.1")));
    }
    assert_eq!(parent.wait().unwrap().code(), Some(2));
    let report: Report = serde_json::from_slice(&std::fs::read(&json).unwrap()).unwrap();
    assert_eq!(report.incomplete.as_deref(), Some("interrupted by SIGTERM"));
    assert!(report.findings.is_empty());
}
