//! Turns a checked spec into code. Nothing here can fail.

mod backend;
mod routine;
mod tests;

pub use backend::Backend;

use crate::model::Routine;
use proc_macro2::TokenStream;
use quote::quote;

pub fn expand(checked: &Routine, backend: Option<&Backend>) -> TokenStream {
    let model = routine::model(checked);
    let tests = backend.map(|backend| tests::suites(checked, backend));
    quote!(#model #tests)
}

/// The errors, and a stand-in for the routine so that they are the only ones.
pub fn errors(errors: syn::Error) -> TokenStream {
    let errors = errors.into_compile_error();
    quote! {
        #errors
        pub fn routine<T>() -> T {
            unreachable!()
        }
    }
}
