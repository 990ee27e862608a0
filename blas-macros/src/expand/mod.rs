//! Turns a checked spec into code. Nothing here can fail.

mod backend;
mod routine;
mod tests;

pub use backend::Backend;

use crate::model::Routine;
use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::quote;

/// `start` is where the spec begins.
pub fn expand(
    checked: &Routine,
    ex_form: Option<&Routine>,
    backend: Option<&Backend>,
    start: Span,
) -> TokenStream {
    let items = |routine| {
        let model = routine::model(routine, &checked.name);
        let comparison = backend.map(|_| tests::comparison());
        quote!(#model #comparison)
    };
    let (own, ex_items) = (items(checked), ex_form.map(items).into_iter());
    let ex_name = Vec::from_iter(ex_form.map(|routine| &routine.name));
    let suites = backend.map(|backend| {
        let own = tests::suites(checked, backend);
        let ex = ex_form.map(|routine| tests::suites(routine, backend)).into_iter();
        let all = quote!(#own #(mod #ex_name { use super::spec::#ex_name as spec; #ex })*);
        placed_at(start, as_macro(all))
    });
    quote! {
        #own
        #(pub mod #ex_name { #ex_items })*
        pub fn routines() -> Vec<&'static ::blas_core::spec::Routine> {
            vec![routine(), #(#ex_name::routine()),*]
        }
        #suites
    }
}

/// rustc compiles all that a macro call gave again when the call's text changes. So the tests are
/// left to a call of `suites!` in another file, and come from a place that edits do not move.
fn as_macro(tests: TokenStream) -> TokenStream {
    quote! {
        #[cfg(test)]
        macro_rules! suites { () => { #tests }; }
        #[cfg(test)]
        pub(crate) use suites;
    }
}

fn placed_at(span: Span, tokens: TokenStream) -> TokenStream {
    let place = |mut token| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), placed_at(span, group.stream())).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(place).collect()
}

/// The errors, and a stand-in for the routine so that they are the only ones.
pub fn errors(errors: syn::Error, has_suites: bool) -> TokenStream {
    let errors = errors.into_compile_error();
    let suites = has_suites.then(|| as_macro(TokenStream::new()));
    quote! {
        #errors
        pub fn routines<T>() -> Vec<T> {
            Vec::new()
        }
        #suites
    }
}
