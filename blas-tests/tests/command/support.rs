//! Builds libraries, runs the command and reads what it wrote.

use blas_core::check::{Finding, Report};
use blas_core::spec::Grade;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Mutex;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_blas-tests");
/// Makes the axpy of `tiny.c` miss by one.
pub const WRONG_AXPY: &str = "MISCHIEF=y[0] += 1";

pub fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

/// One of the real libraries that `.ci/libraries` unpacks.
pub fn real_library(name: &str) -> PathBuf {
    let folder = std::env::var_os("BLAS_LIBRARIES")
        .expect("set BLAS_LIBRARIES to the folder that .ci/libraries filled");
    std::path::absolute(folder).unwrap().join(format!("{name}.so"))
}

pub fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

/// A folder for one test's files.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    /// `tiny.c`, built with these definitions.
    pub fn tiny(&self, name: &str, definitions: &[&str]) -> PathBuf {
        let source = tests_folder().join("command/tiny.c");
        succeed(
            Command::new("cc")
                .args(["-shared", "-fPIC", "-O1"])
                .args(definitions.iter().map(|definition| format!("-D{definition}")))
                .arg(source)
                .arg("-o")
                .arg(self.path(name))
                .arg("-lm"),
        );
        self.path(name)
    }

    pub fn reproducer(&self, finding: &Finding) -> Reproducer {
        let source = self.file(
            "repro.c",
            finding.reproducer.as_ref().expect("a finding in a CPU library has a reproducer"),
        );
        succeed(
            Command::new("cc")
                .arg("-rdynamic")
                .arg(source)
                .arg("-o")
                .arg(self.path("repro"))
                .args(["-ldl", "-lm"]),
        );
        Reproducer(self.path("repro"))
    }
}

pub struct Reproducer(PathBuf);

impl Reproducer {
    pub fn passes_on(&self, library: &Path) -> bool {
        Command::new(&self.0).arg(library).output().unwrap().status.success()
    }
}

/// A finished run of the command.
pub struct Run {
    pub status: i32,
    pub output: String,
    pub errors: String,
    report: Option<Report>,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let [output, errors] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            status: status.code().expect("the command exits by itself"),
            output,
            errors,
            report: None,
        }
    }

    pub fn report(&self) -> &Report {
        self.report.as_ref().unwrap_or_else(|| panic!("no report: {}", self.errors))
    }

    pub fn faults(&self) -> Vec<&Finding> {
        self.report().findings.iter().filter(|finding| finding.grade == Grade::Fault).collect()
    }
}

/// `blas-tests check` with arguments that hold no spaces.
pub fn command(library: Option<&Path>, arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command
        .arg("check")
        .args(library.into_iter().flat_map(|path| [OsStr::new("--library"), path.as_os_str()]))
        .args(arguments.split_whitespace());
    command
}

/// `blas-tests report` on these files.
pub fn report(files: &[impl AsRef<OsStr>]) -> Command {
    let mut command = Command::new(PROGRAM);
    command.arg("report").args(files);
    command
}

pub fn reported(command: &mut Command) -> Run {
    let scratch = Scratch::new();
    let run = Run::of(command.arg("--json").arg(scratch.path("report.json")));
    let report = std::fs::read(scratch.path("report.json"))
        .ok()
        .map(|json| serde_json::from_slice(&json).unwrap());
    Run { report, ..run }
}

pub fn check(library: &Path, arguments: &str) -> Run {
    reported(&mut command(Some(library), arguments))
}

/// Tries every item, on all CPUs, and fails with the complaints of those that did not pass.
pub fn all_pass<T: Sync>(items: &[T], test: impl Fn(&T) -> Result<(), String> + Sync) {
    let (queue, complaints) = (Mutex::new(items.iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                std::iter::from_fn(next)
                    .filter_map(|item| test(item).err())
                    .for_each(|complaint| complaints.lock().unwrap().push(complaint))
            });
        }
    });
    let complaints = complaints.into_inner().unwrap();
    assert!(
        complaints.is_empty(),
        "{} of {} failed:\n{}",
        complaints.len(),
        items.len(),
        complaints.join("\n")
    );
}
