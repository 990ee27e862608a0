//! What is known at build time about the library that the tests run against.

use proc_macro2::Span;
use std::collections::HashSet;

const EXPORTS_VARIABLE: &str = "BLAS_TESTS_EXPORTS";

pub struct Backend {
    /// In lower case and without underscores, so that every library spells a routine alike.
    exports: HashSet<String>,
}

impl Backend {
    pub fn of_this_crate() -> syn::Result<Option<Self>> {
        let Some(path) = std::env::var_os(EXPORTS_VARIABLE) else { return Ok(None) };
        let list = std::fs::read_to_string(&path).map_err(|error| {
            syn::Error::new(
                Span::call_site(),
                format!("cannot read {}, which {EXPORTS_VARIABLE} names: {error}", path.display()),
            )
        })?;

        Ok(Some(Self { exports: list.split_whitespace().map(plain).collect() }))
    }

    /// Whether the library has the routine in any form.
    pub fn has(&self, library: &str, routine: &str) -> bool {
        let (stem, ex) = routine.strip_suffix("_ex").map_or((routine, ""), |stem| (stem, "ex"));
        let has =
            |form: &&str| self.exports.contains(&plain(&format!("{library}{stem}{form}{ex}")));
        ["", "batched", "stridedbatched"].iter().any(has)
    }
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace('_', "")
}
