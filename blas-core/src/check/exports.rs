//! Reads a shared library's file, to say what is wrong with it or what its symbols are called.

use crate::{Error, Result};
use object::{Architecture, Object, ObjectKind, ObjectSymbol, ReadCache};
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

/// The endings of Fortran symbols and then of CBLAS ones, the most usual first.
pub const F77_SUFFIXES: [&str; 5] = ["_", "_64_", "64_", "_64", ""];
pub const CBLAS_SUFFIXES: [&str; 4] = ["", "64_", "_64", "_64_"];

const HOST: Architecture =
    if cfg!(target_arch = "x86_64") { Architecture::X86_64 } else { Architecture::Aarch64 };

/// The names that the file itself exports.
pub fn read(path: &Path) -> Result<Vec<String>> {
    let name = path.display();
    let unreadable = |error| Error(format!("cannot read {name}: {error}"));
    // Opening a pipe or a device could block.
    if !std::fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err(Error(format!(
            "{name} is not a file: give the path of a shared library, such as libopenblas.so"
        )));
    }
    let cache = ReadCache::new(std::fs::File::open(path).map_err(unreadable)?);
    let not_shared = |why: &dyn std::fmt::Display| {
        Error(format!(
            "{name} is not a shared library ({why}): give the .so file, not an archive or a linker script"
        ))
    };
    let file = object::File::parse(&cache).map_err(|error| not_shared(&error))?;
    if file.architecture() != HOST {
        return Err(Error(format!(
            "{name} is built for another architecture, {:?}; this machine is {HOST:?}",
            file.architecture()
        )));
    } else if file.kind() != ObjectKind::Dynamic {
        return Err(not_shared(&"it is a program or an object file"));
    }
    let exported = file.dynamic_symbols().filter(|symbol| !symbol.is_undefined());
    Ok(exported.filter_map(|symbol| Some(symbol.name().ok()?.to_owned())).collect())
}

/// What may stand before the names of a library's BLAS routines: nothing if it has any without.
pub fn prefixes(exports: &[String], typed_routines: &HashSet<&str>) -> BTreeSet<String> {
    let lengths: BTreeSet<_> = typed_routines.iter().map(|name| name.len()).collect();
    let mut found = BTreeSet::new();
    for (symbol, suffix) in
        exports.iter().flat_map(|symbol| F77_SUFFIXES.map(|suffix| (symbol, suffix)))
    {
        let Some(stem) = symbol.strip_suffix(suffix) else { continue };
        let splits = lengths
            .iter()
            .rev()
            .filter_map(|&length| stem.split_at_checked(stem.len().checked_sub(length)?));
        let Some((before, _)) = splits.into_iter().find(|(_, name)| typed_routines.contains(name))
        else {
            continue;
        };
        // Without an underscore at its end, a prefixed name is more likely a library's own interface.
        let fortran = (before.is_empty() || suffix.ends_with('_')).then_some(before);
        found.extend(
            before
                .strip_suffix("cblas_")
                .filter(|prefix| *prefix != "ro")
                .or(fortran)
                .map(str::to_owned),
        );
    }
    if found.contains("") { BTreeSet::from([String::new()]) } else { found }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prefixes_of(symbols: &[&str]) -> Vec<String> {
        let exports: Vec<_> = symbols.iter().map(ToString::to_string).collect();
        prefixes(&exports, &HashSet::from(["dgemm", "sdot", "dsdot"])).into_iter().collect()
    }

    #[test]
    fn standard_names_win_over_internal_ones() {
        assert_eq!(prefixes_of(&["atl_f77wrap_dgemm_", "dgemm_", "bli_dgemm"]), [""]);
    }

    #[test]
    fn a_prefix_is_found_in_both_interfaces() {
        assert_eq!(
            prefixes_of(&["scipy_dgemm_64_", "scipy_cblas_dgemm64_", "scipy_dsdot_64_"]),
            ["scipy_"]
        );
        assert_eq!(prefixes_of(&["one_dgemm_", "two_cblas_sdot"]), ["one_", "two_"]);
    }

    #[test]
    fn other_interfaces_are_not_taken_for_prefixed_ones() {
        assert!(prefixes_of(&["rocblas_dgemm", "rocblas_dgemm_64", "gsl_blas_dgemm"]).is_empty());
    }
}
