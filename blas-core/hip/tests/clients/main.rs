//! Programs in C and Fortran, built against the generated bindings and `libblas_hip.so`.

mod client;
#[cfg(not(feature = "amd"))]
mod vendors;

use std::collections::BTreeSet;

use client::{Client, assert_success, library};

const EXPORTS: &str = include_str!(concat!(env!("OUT_DIR"), "/exports.txt"));
const ROUTINES: &str = include_str!(concat!(env!("OUT_DIR"), "/routines.txt"));

/// The word before the first parenthesis of a C declaration.
fn function_name(declaration: &str) -> Option<&str> {
    let (before, _) = declaration.split_once('(')?;
    before.trim_end().rsplit([' ', '*']).next()
}

#[test]
#[cfg_attr(feature = "amd", ignore = "this build exports no HIP calls")]
fn a_c_program_computes_without_a_gpu() {
    assert_success(&Client::in_c("routines.c").run("auto"));
}

#[test]
#[ignore = "needs a GPU with 20 GB"]
fn a_vector_may_pass_two_to_the_31_elements() {
    let client = Client::in_c("vast.c");
    let mut command = client.command("auto");
    command.env_remove("CUDA_VISIBLE_DEVICES").env_remove("HIP_VISIBLE_DEVICES");
    assert_success(&command.output().unwrap());
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn choosing_a_device_enters_its_context() {
    let client = Client::in_c("context.c");
    assert_success(&client.command("nvidia").env_remove("CUDA_VISIBLE_DEVICES").output().unwrap());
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
#[cfg_attr(feature = "amd", ignore = "this build exports no HIP calls")]
fn handles_keep_their_settings() {
    assert_success(&Client::in_c("handles.c").run("cpu"));
}

#[test]
#[cfg_attr(feature = "amd", ignore = "this build exports no HIP calls")]
fn vectors_and_matrices_are_copied_around_their_gaps() {
    assert_success(&Client::in_c("copies.c").run("cpu"));
}

/// The dynamic loader binds a function at its first call, and can say so.
#[test]
#[cfg_attr(feature = "amd", ignore = "this build exports no HIP calls")]
fn every_export_that_is_no_routine_is_called_by_a_client() {
    let routines: BTreeSet<_> = ROUTINES.lines().collect();
    let mut uncalled: Vec<_> = EXPORTS.lines().filter(|name| !routines.contains(name)).collect();
    assert!(uncalled.contains(&"rocblas_create_handle"));
    for source in ["routines.c", "capture.c", "threads.c", "faults.c", "handles.c", "copies.c"] {
        let client = Client::in_c(source);
        let mut command = client.command("cpu");
        let output =
            command.env("LD_DEBUG", "bindings").env_remove("LD_BIND_NOW").output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        let own = log.lines().filter(|line| line.contains("/client [0] to "));
        let called: BTreeSet<_> = own.filter_map(|line| line.split(['`', '\'']).nth(1)).collect();
        uncalled.retain(|name| !called.contains(name));
    }
    assert!(uncalled.is_empty(), "no client calls {uncalled:?}");
}

#[test]
#[cfg_attr(
    any(feature = "amd", not(fortran)),
    ignore = "needs gfortran and the exported HIP calls"
)]
fn a_fortran_program_computes_through_the_module() {
    let compiler = option_env!("FC").unwrap_or("gfortran");
    let client = Client::build(compiler, &["blas_hip.f90"], "solve.f90", &[library()]);
    assert_success(&client.run("cpu"));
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
    let declared: BTreeSet<_> = blas_hip::C_HEADER.lines().filter_map(function_name).collect();
    for name in EXPORTS.lines() {
        assert!(blas_hip::symbol(name).is_some(), "{name}");
        assert!(declared.contains(name.trim_end_matches("_fortran")), "{name}");
    }
    assert!(blas_hip::symbol("rocblas_nrm2").is_none());
    assert_eq!(blas_hip::symbol("hipblasSrot_fortran").is_some(), cfg!(fortran));
}
