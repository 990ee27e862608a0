//! Declares a module for each file in `specs/`, and tells `routine!` what the backend exports.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The error handlers that replace those of a CPU library under test.
const HANDLERS: [&str; 3] = ["xerbla_", "xerbla_64_", "cblas_xerbla"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let specs = Path::new("specs").canonicalize()?;
    println!("cargo::rerun-if-changed={}", specs.display());
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("specs.rs"), modules(&specs)?)?;
    println!("cargo::rustc-env=BLAS_TESTS_EXPORTS={}", env::var("DEP_BLAS_HIP_EXPORTS")?);
    println!("cargo::rustc-env=BLAS_TESTS_ROUTINES={}", env::var("DEP_BLAS_HIP_ROUTINES")?);
    for handler in HANDLERS {
        println!(
            "cargo::rustc-link-arg-bins=-Wl,--undefined={handler},--export-dynamic-symbol={handler}"
        );
    }
    Ok(())
}

fn modules(specs: &Path) -> Result<String, Box<dyn std::error::Error>> {
    let mut files =
        fs::read_dir(specs)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.sort();
    let [mut modules, mut suites, mut routines] = [const { String::new() }; 3];
    for file in
        files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "rs"))
    {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        // Editors leave lock and backup files such as `.#geam.rs`.
        if name.starts_with('.') {
            continue;
        } else if name.starts_with(|first: char| first.is_ascii_digit())
            || !name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        {
            println!(
                "cargo::error=specs/{name}.rs is not named after a routine: use letters, digits and underscores"
            );
            continue;
        }
        writeln!(modules, "#[path = {file:?}]\npub mod r#{name};")?;
        writeln!(
            suites,
            "#[cfg(test)] mod r#{name} {{ use crate::specs::r#{name} as spec; spec::suites!(); }}"
        )?;
        write!(routines, "specs::r#{name}::routines(), ")?;
    }
    Ok(format!(
        "mod specs {{\n{modules}}}\n{suites}/// Every spec, by name.\npub fn routines() -> Vec<&'static blas_core::spec::Routine> {{ [{routines}].concat() }}\n"
    ))
}
