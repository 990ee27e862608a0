//! Writes the tests of the main C functions: `routine::family::precision::case_N_form_c_library`.
//!
//! Those of the other APIs, seven times as many, are listed at run time by `blas_core::suite`.
//! Compiling them all again whenever a spec is saved would take most of a minute.

use super::Backend;
use crate::model::{Lack, Precision, Routine};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

const FORMS: [Lack; 3] = [Lack::Plain, Lack::Batched, Lack::Strided];

struct Suites<'a> {
    routine: &'a Routine,
    backend: &'a Backend,
    library: &'static str,
}

/// Compares a text with its snapshot. It stands in the spec's file, which insta names as the source.
pub fn comparison() -> TokenStream {
    quote! {
        #[cfg(test)]
        pub fn compare(name: &str, text: &str) {
            let mut settings = ::insta::Settings::clone_current();
            settings.set_snapshot_path(crate::snapshot_folder());
            settings.set_prepend_module_to_snapshot(false);
            settings.set_omit_expression(true);
            settings.bind(|| ::insta::assert_snapshot!(name, text));
        }
    }
}

/// For a module in which `spec` is the routine's own.
pub fn suites(routine: &Routine, backend: &Backend) -> TokenStream {
    let library = if routine.is_sparse() { "hipsparse" } else { "rocblas" };
    let suites = Suites { routine, backend, library };
    let all_if = |applies: bool| if applies { &FORMS[..] } else { &[] };
    let families: [(&str, &str, &[Lack]); 8] = [
        ("bad_arg", "BadArg", &FORMS),
        ("quick_return", "QuickReturn", all_if(routine.has_quick_return)),
        ("values", "Values", &[Lack::Plain]),
        ("batched", "Batched", &[Lack::Batched]),
        ("strided", "Strided", &[Lack::Strided]),
        ("in_place", "InPlace", all_if(!routine.in_place.is_empty())),
        ("special", "Special", &FORMS),
        ("repeatability", "Repeatability", &FORMS),
    ];
    let families = families.iter().map(|(module, family, forms)| {
        let (module, family) = (format_ident!("{module}"), format_ident!("{family}"));
        let precisions = routine.precisions.iter().enumerate();
        let precisions = precisions.filter_map(|(place, precision)| {
            let forms: Vec<_> =
                forms.iter().filter(|form| !precision.lacks.contains(form)).collect();
            (!forms.is_empty()).then(|| suites.of_precision(place, precision, &forms))
        });
        quote! {
            #[allow(unused)]
            mod #module {
                use ::blas_core::{Family, Form, suite};
                fn run(precision: usize, form: Form) {
                    suite::run_main(crate::bench(), super::spec::routine().subject(precision), Family::#family, form);
                }
                #(#precisions)*
            }
        }
    });
    let golden = suites.golden();
    quote!(#(#families)* #golden)
}

impl Suites<'_> {
    /// An `ignore` attribute if the backend lacks the routine.
    fn unless_present(&self, precision: &Precision) -> Option<TokenStream> {
        let routine = &self.routine.name;
        let typed =
            if self.routine.has_type_arguments() { routine } else { &precision.name }.to_string();
        let reason = format!(
            "the backend lacks {typed}: add `{routine}` to blas-hip as docs/adding-a-routine.md describes"
        );
        (!self.backend.has(self.library, &typed)).then(|| quote!(#[ignore = #reason]))
    }

    fn of_precision(&self, place: usize, precision: &Precision, forms: &[&Lack]) -> TokenStream {
        let (name, ignore) = (format_ident!("{}", precision.label), self.unless_present(precision));
        let cases = forms.iter().map(|form| {
            let form = format_ident!("{form:?}");
            let case = format_ident!("{}_c_{}", form.to_string().to_lowercase(), self.library);
            quote!(#[case::#case(Form::#form)])
        });
        quote! {
            #[::rstest::rstest]
            #(#cases)*
            #ignore
            fn #name(#[case] form: Form) {
                run(#place, form);
            }
        }
    }

    fn golden(&self) -> TokenStream {
        let precisions = &self.routine.precisions;
        let test = |name: &str, precision: &Precision, text: TokenStream| {
            let (test, snapshot, ignore) = (
                format_ident!("{name}"),
                format!("{}.{name}", self.routine.name),
                self.unless_present(precision),
            );
            quote! {
                #[test]
                #ignore
                fn #test() -> suite::TestResult {
                    #text.map(|text| super::spec::compare(#snapshot, &text))
                }
            }
        };
        let contract = test(
            "contract",
            &precisions[precisions.len() - 1],
            quote!(suite::contract_snapshot(crate::bench(), super::spec::routine())),
        );
        let worked = precisions.iter().enumerate().map(|(place, precision)| {
            test(
                &precision.label,
                precision,
                quote!(suite::worked_snapshot(crate::bench(), super::spec::routine().subject(#place))),
            )
        });
        quote! {
            mod golden {
                use ::blas_core::suite;
                #contract
                #(#worked)*
            }
        }
    }
}
