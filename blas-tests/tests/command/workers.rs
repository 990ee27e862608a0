//! No process outlives the command.

use crate::support::{Scratch, command, succeed};
use rstest::rstest;
use std::process::{Command, Stdio};
use std::time::Duration;

/// Waits up to half a minute.
fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| condition() || (std::thread::sleep(Duration::from_millis(10)), false).1)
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
    let mut parent = command(Some(&library), "--threads 2").stdout(Stdio::null()).spawn().unwrap();
    let processes = || {
        let lines = std::fs::read_dir("/proc")
            .unwrap()
            .filter_map(|entry| std::fs::read(entry.ok()?.path().join("cmdline")).ok());
        lines
            .filter(|line| String::from_utf8_lossy(line).contains(library.to_str().unwrap()))
            .count()
    };
    assert!(eventually(|| marker.exists()) && processes() >= 3);
    succeed(Command::new("sh").arg("-c").arg(format!("kill {signal} {}", parent.id())));
    assert!(!parent.wait().unwrap().success());
    assert!(eventually(|| processes() == 0));
}
