//! The `routine!` macro: parse, check, expand. `docs/writing-a-spec.md` describes the language.

mod check;
mod expand;
mod model;
mod parse;
mod problems;

use proc_macro::TokenStream;

/// Turns a spec into `pub fn routine() -> &'static blas_core::spec::Routine`, and `routines()`,
/// which adds its `_ex` form.
///
/// If the crate's build script names a list of the backend's exports in `BLAS_TESTS_EXPORTS`,
/// there is also a macro `suites!`, which gives the routine's tests. They need this module in scope
/// as `spec`, and call `crate::bench()`.
#[proc_macro]
pub fn routine(input: TokenStream) -> TokenStream {
    let first = input.clone().into_iter().next();
    let start = first.map_or_else(proc_macro::Span::call_site, |token| token.span().start());
    let backend = expand::Backend::of_this_crate();
    let has_suites = !matches!(backend, Ok(None));
    let expanded = backend.and_then(|backend| {
        let file = backend.as_ref().and_then(|_| proc_macro::Span::call_site().local_file());
        let (routine, ex_form) = check::check(syn::parse(input)?, file.as_deref())?;
        Ok(expand::expand(&routine, ex_form.as_ref(), backend.as_ref(), start.into()))
    });
    expanded.unwrap_or_else(|errors| expand::errors(errors, has_suites)).into()
}
