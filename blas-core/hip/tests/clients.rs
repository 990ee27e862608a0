//! Programs in C and Fortran, built against the generated bindings and `libblas_hip.so`.

use std::path::Path;
use std::process::{Command, Output};
use std::{env, fs};

use tempfile::TempDir;

struct Client(TempDir);

impl Client {
    fn build(compiler: &str, arguments: &[&str], source: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("blas_hip.h"), blas_hip::C_HEADER).unwrap();
        fs::write(folder.path().join("blas_hip.f90"), blas_hip::FORTRAN_MODULE).unwrap();
        let mut command = Command::new(compiler);
        command.current_dir(&folder).args(arguments);
        command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/clients").join(source));
        command.arg(env::current_exe().unwrap().with_file_name("libblas_hip.so"));
        assert_success(&command.args(["-o", "client"]).output().unwrap());
        Self(folder)
    }

    fn in_c(source: &str) -> Self {
        Self::build(
            "cc",
            &["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-pthread", "-I."],
            source,
        )
    }

    /// Runs it with every GPU hidden.
    fn run(&self, device: &str) -> Output {
        let mut command = Command::new(self.0.path().join("client"));
        command.current_dir(&self.0).env("BLAS_DEVICE", device);
        command.envs(["CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES"].map(|name| (name, "-1")));
        command.output().unwrap()
    }
}

#[track_caller]
fn assert_success(output: &Output) {
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}\n{log}", output.status);
}

#[test]
#[cfg_attr(feature = "amd", ignore = "this build exports no HIP calls")]
fn a_c_program_computes_without_a_gpu() {
    assert_success(&Client::in_c("routines.c").run("auto"));
}

#[test]
#[cfg_attr(feature = "amd", ignore = "this build exports no HIP calls")]
fn a_first_call_can_be_captured() {
    assert_success(&Client::in_c("capture.c").run("cpu"));
}

#[test]
#[cfg_attr(feature = "amd", ignore = "this build exports no HIP calls")]
fn threads_do_not_disturb_one_another() {
    assert_success(&Client::in_c("threads.c").run("cpu"));
}

#[test]
#[cfg_attr(feature = "amd", ignore = "this build exports no HIP calls")]
fn only_a_kernels_faults_are_caught_in_parent_and_child() {
    assert_success(&Client::in_c("faults.c").run("cpu"));
}

#[test]
#[cfg_attr(
    any(feature = "amd", not(fortran)),
    ignore = "needs gfortran and the exported HIP calls"
)]
fn a_fortran_program_computes_through_the_module() {
    let compiler = option_env!("FC").unwrap_or("gfortran");
    assert_success(&Client::build(compiler, &["blas_hip.f90"], "norm.f90").run("cpu"));
}

#[test]
fn a_runtime_that_cannot_start_says_what_to_do() {
    let amd = match cfg!(feature = "amd") {
        true => "no AMD GPU was found",
        false => "build with `--features amd`",
    };
    let client = Client::in_c("start.c");
    for (device, phrases) in [
        ("gpu", ["BLAS_DEVICE is `gpu`", "auto, cpu, nvidia or amd"]),
        ("nvidia", ["no NVIDIA GPU was found", "set BLAS_DEVICE=cpu"]),
        ("amd", [amd, "set BLAS_DEVICE=cpu"]),
    ] {
        let output = client.run(device);
        let log = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{device}: {log}");
        assert!(phrases.iter().all(|phrase| log.contains(phrase)), "{device}: {log}");
    }
}

#[test]
fn symbol_serves_exactly_the_listed_exports() {
    let listed = include_str!(concat!(env!("OUT_DIR"), "/exports.txt"));
    for name in listed.lines() {
        assert!(blas_hip::symbol(name).is_some(), "{name}");
        let declared = format!(" {}(", name.trim_end_matches("_fortran"));
        assert!(blas_hip::C_HEADER.contains(&declared), "{name}");
    }
    assert!(blas_hip::symbol("rocblas_nrm2").is_none());
    assert_eq!(blas_hip::symbol("hipblasSrot_fortran").is_some(), cfg!(fortran));
}
