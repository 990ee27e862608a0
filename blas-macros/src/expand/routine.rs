//! Writes the routine's model.

use crate::model::{Access, Class, LETTERS, Netlib, Oracle, Param, Precision, Routine};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

pub fn model(routine: &Routine) -> TokenStream {
    let Routine {
        name,
        summary,
        params,
        precisions,
        rules,
        unread,
        in_place,
        caveats,
        netlib,
        flops,
        boundaries,
        ..
    } = routine;
    let Netlib { absent, also, batched, caveats: netlib_caveats, .. } = netlib;
    let name = name.to_string();
    let (overwrites, accumulate, domain) =
        (optional(&netlib.overwrites), optional(&routine.accumulate), optional(&routine.domain));
    let oracle = match &routine.oracle {
        Oracle::Reference(statements) => reference(params, statements),
        Oracle::Property(claims) => quote!(Oracle::Property(&[#(#claims),*])),
    };
    let (params, precisions) = (params.iter().map(param), precisions.iter().map(precision));
    quote! {
        #[doc = #summary]
        pub fn routine() -> &'static ::blas_core::spec::Routine {
            use ::blas_core::{Element, spec::*};
            static ROUTINE: Routine = Routine {
                name: #name,
                summary: #summary,
                params: &[#(#params),*],
                precisions: &[#(#precisions),*],
                rules: &[#(#rules),*],
                unread: &[#(#unread),*],
                in_place: &[#(#in_place),*],
                caveats: &[#(#caveats),*],
                netlib: Netlib {
                    absent: &[#(#absent),*],
                    also: &[#(#also),*],
                    overwrites: #overwrites,
                    batched: #batched,
                    caveats: &[#(#netlib_caveats),*],
                },
                accumulate: #accumulate,
                flops: #flops,
                domain: #domain,
                boundaries: &[#(#boundaries),*],
                oracle: #oracle,
            };
            &ROUTINE
        }
    }
}

fn optional(value: &Option<TokenStream>) -> TokenStream {
    value.as_ref().map_or(quote!(None), |value| quote!(Some(#value)))
}

fn param(Param { name, access, kind, ty, .. }: &Param) -> TokenStream {
    let (name, access) = (name.to_string(), format_ident!("{access:?}"));
    quote!(Param { name: #name, kind: #kind, access: Access::#access, ty: #ty })
}

fn precision(Precision { name, label, types }: &Precision) -> TokenStream {
    let name = name.to_string();
    quote!(Precision { name: #name, label: #label, types: &[#(#types),*] })
}

/// The author's statements, with every parameter in scope and `new` to collect the outputs.
fn reference(params: &[Param], statements: &TokenStream) -> TokenStream {
    // Out of reach of a parameter that has the same name.
    let frame = Ident::new("frame", Span::mixed_site());
    let bindings =
        params.iter().enumerate().map(|(place, Param { name, class, .. })| match class {
            Class::Size => quote!(let #name = #frame.size(#place);),
            Class::Choice(_) => quote!(let #name = #frame.letter(#place);),
            _ => quote!(let #name = #frame.array(#place);),
        });
    let outputs: Vec<_> =
        params.iter().filter(|param| param.access != Access::In).map(|param| &param.name).collect();
    let letters = LETTERS.map(|letter| format_ident!("{letter}"));
    quote! {
        Oracle::Reference({
            #[allow(unused)]
            fn reference<'a>(#frame: &::blas_core::Frame<'a>) -> Vec<::blas_core::Array<'a>> {
                use ::blas_core::Number;
                #(const #letters: Letter = Letter::#letters;)*
                struct New<'a> {
                    #(#outputs: ::blas_core::Array<'a>,)*
                }
                #(#bindings)*
                let mut new = New { #(#outputs,)* };
                { #statements };
                vec![#(new.#outputs),*]
            }
            reference
        })
    }
}
