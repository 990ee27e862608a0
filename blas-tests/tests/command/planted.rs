//! The faults in `tests/planted`, each behind a wrapper of Netlib's BLAS.

use crate::support::{Run, Scratch, all_pass, check, real_library, succeed, tests_folder};
use blas_core::check::Finding;
use regex_lite::Regex;
use std::path::PathBuf;
use std::process::Command;

const FAULT: &str = r"(?m)^FAULT\((\w+), (\w+), \w+, (\w+),";
const SOUND: &str = r"(?m)^SOUND\((\w+),()()";

struct Plant {
    file: PathBuf,
    name: String,
    routine: String,
    depth: String,
}

fn plants(pattern: &str) -> Vec<Plant> {
    let (pattern, mut plants) = (Regex::new(pattern).unwrap(), Vec::new());
    for file in std::fs::read_dir(tests_folder().join("planted"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let source = std::fs::read_to_string(&file).unwrap();
        let found = pattern
            .captures_iter(&source)
            .filter(|_| file.extension().is_some_and(|extension| extension == "c"));
        plants.extend(
            found
                .map(|found| found.extract().1.map(str::to_owned))
                .map(|[name, routine, depth]| Plant { file: file.clone(), name, routine, depth }),
        );
    }
    plants
}

impl Plant {
    fn build(&self, scratch: &Scratch) -> PathBuf {
        let (netlib, library) = (real_library("netlib"), scratch.path("plant.so"));
        let definitions = [format!("-DPLANT={}", self.name), format!("-DNETLIB_PATH={netlib:?}")];
        succeed(
            Command::new("cc")
                .args(["-shared", "-fPIC", "-O2"])
                .args(definitions)
                .arg(&self.file)
                .arg("-o")
                .arg(&library)
                .arg("-Wl,--as-needed")
                .arg(netlib)
                .arg("-lm"),
        );
        library
    }
}

/// The faults of a wrapper that Netlib itself does not have.
fn new_faults<'a>(wrapper: &'a Run, netlib: &Run) -> Vec<&'a Finding> {
    let is_known = |fault: &Finding| {
        let has_symbol = |known: &Finding| {
            fault.symbols.iter().all(|symbol| known.symbols.iter().any(|own| symbol.ends_with(own)))
        };
        netlib.faults().iter().any(|known| {
            (&known.routine, known.kind) == (&fault.routine, fault.kind) && has_symbol(known)
        })
    };
    wrapper.faults().into_iter().filter(|fault| !is_known(fault)).collect()
}

fn all_are_caught(depth: &str, least: usize) {
    let plants: Vec<_> = plants(FAULT).into_iter().filter(|plant| plant.depth == depth).collect();
    assert!(plants.len() >= least);
    let (netlib, seed) =
        (real_library("netlib"), std::env::var("BLAS_SEED").unwrap_or("0".to_owned()));
    all_pass(&plants, |plant| {
        let scratch = Scratch::new();
        let (library, arguments) = (
            plant.build(&scratch),
            format!(
                "--routine {} --depth {depth} --threads 1 --jobs 1 --seed {seed}",
                plant.routine
            ),
        );
        let run = check(&library, &arguments);
        for fault in run.faults() {
            let reproducer = scratch.reproducer(fault);
            if !reproducer.passes_on(&library) && reproducer.passes_on(&netlib) {
                return Ok(());
            }
        }
        let unproven: Vec<_> = new_faults(&run, &check(&netlib, &arguments))
            .iter()
            .map(|fault| fault.message.clone())
            .collect();
        Err(format!(
            "{}: {}",
            plant.name,
            if unproven.is_empty() {
                "missed".to_owned()
            } else {
                format!("no reproducer shows it\n{}", unproven.join("\n"))
            }
        ))
    });
}

#[test]
#[ignore = "needs the libraries that .ci/libraries unpacks"]
fn normal_depth_catches_its_faults() {
    all_are_caught("normal", 100);
}

#[test]
#[ignore = "needs the libraries that .ci/libraries unpacks"]
fn full_depth_catches_its_faults() {
    all_are_caught("full", 3);
}

#[test]
#[ignore = "needs the libraries that .ci/libraries unpacks"]
fn sound_wrappers_raise_no_alarm() {
    let (plants, netlib) = (plants(SOUND), check(&real_library("netlib"), "--depth quick"));
    assert!(plants.len() >= 3);
    all_pass(&plants, |plant| {
        let run = check(&plant.build(&Scratch::new()), "--depth quick");
        let alarms: Vec<_> =
            new_faults(&run, &netlib).iter().map(|fault| fault.message.clone()).collect();
        if alarms.is_empty() {
            Ok(())
        } else {
            Err(format!("{}:\n{}", plant.name, alarms.join("\n")))
        }
    });
}
