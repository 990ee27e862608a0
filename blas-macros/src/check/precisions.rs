//! Checks the list of typed routines.

use super::names::all;
use crate::model::Precision;
use crate::parse::{Section, Spec, piece, split_list};
use crate::problems::{Problems, look_up, mistake};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Ident, Token};

const ELEMENTS: [(&str, &str); 4] =
    [("f32", "F32"), ("f64", "F64"), ("c32", "C32"), ("c64", "C64")];

pub fn element(name: &Ident) -> syn::Result<TokenStream> {
    let variant = format_ident!("{}", look_up(name, "a number type", &ELEMENTS)?);
    Ok(quote!(Element::#variant))
}

pub fn precisions(
    spec: &Spec,
    section: Option<&Section>,
    problems: &mut Problems,
) -> Vec<Precision> {
    let Some(section) = section else { return Vec::new() };
    let entries = split_list(section.body.stream());
    if entries.is_empty() {
        problems.at(
            &section.name,
            "no precision is listed",
            format!("name each typed routine, as in `s{}: f32`", spec.name),
        );
    }
    let precisions: Vec<_> =
        entries.into_iter().filter_map(|entry| problems.keep(precision(spec, entry))).collect();
    for (place, Precision { name, label, .. }) in precisions.iter().enumerate() {
        if let Some(twin) = precisions[..place]
            .iter()
            .find(|earlier| earlier.name == *name || earlier.label == *label)
        {
            problems.at(
                name,
                format!("`{name}` repeats the name or the types of `{}`", twin.name),
                "list each typed routine once",
            );
        }
    }
    precisions
}

fn precision(spec: &Spec, entry: TokenStream) -> syn::Result<Precision> {
    let parser = |input: ParseStream| {
        let name: Ident = input.parse()?;
        input.parse::<Token![:]>()?;
        if !input.peek(syn::token::Paren) {
            return Ok((name, vec![input.parse()?]));
        }
        let types;
        syn::parenthesized!(types in input);
        Ok((name, types.parse_terminated(Ident::parse, Token![,])?.into_iter().collect()))
    };
    let (name, types) = piece(parser, entry, "sname: f32` or `csname: (c32, f32)")?;
    if types.len() != spec.generics.len() {
        let what = format!(
            "the number of types for `{name}` is {}, not {}",
            types.len(),
            spec.generics.len()
        );
        return Err(mistake(
            &name,
            what,
            format!("give one type for each name in `fn {}<...>`", spec.name),
        ));
    }
    let mut words: Vec<_> = types.iter().map(Ident::to_string).collect();
    words.dedup();
    Ok(Precision { name, label: words.join("_"), types: all(types.iter().map(element))? })
}
