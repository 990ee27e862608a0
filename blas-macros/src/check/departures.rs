//! Checks the sections that say where a dialect differs from rocBLAS.

use super::caveats::caveat;
use super::names::{Names, all, call_of, ident_of};
use super::{each, precisions, rules};
use crate::model::{Class, Departures, Precision};
use crate::parse::{Section, piece};
use crate::problems::{Problems, mistake, unknown};
use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::parse::{Nothing, Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Expr, Ident, LitInt, Token};

const WORDS: [&str; 10] = [
    "absent",
    "also",
    "batched",
    "omit",
    "optional",
    "compute_mode",
    "call",
    "promised",
    "conventional",
    "unspecified",
];

pub fn departures(
    names: Names,
    precisions: &[Precision],
    section: Option<&Section>,
    problems: &mut Problems,
) -> Departures {
    let mut departures = Departures::default();
    each(section, problems, |entry| departures.read(names, precisions, entry));
    departures
}

impl Departures {
    fn read(
        &mut self,
        names: Names,
        precisions: &[Precision],
        entry: TokenStream,
    ) -> syn::Result<()> {
        let parser =
            |input: ParseStream| Ok((input.parse::<Ident>()?, input.parse::<TokenStream>()?));
        let (word, rest) = piece(parser, entry.clone(), "absent;")?;
        let list = || {
            let form = format!("{word} name, name;");
            piece(Punctuated::<Ident, Token![,]>::parse_terminated, rest.clone(), &form)
        };
        let alone = || piece(Nothing::parse, rest.clone(), &format!("{word};")).map(|_| true);
        let fixed = |name: &Ident| {
            names.find(name, "a `Fixed` parameter", |param| param.class == Class::Fixed)
        };
        match (word.to_string().as_str(), &Vec::from_iter(rest.clone())[..]) {
            (_, [TokenTree::Punct(sign), value @ .., TokenTree::Literal(digits)])
                if sign.as_char() == '=' =>
            {
                let param = fixed(&word)?;
                let value = piece(LitInt::parse, quote!(#(#value)* #digits), "algo = 160;")?;
                self.fixed.push(quote!((#param, Some(#value))));
            }
            (_, [TokenTree::Punct(_), ..]) => self.overwrites = Some(rules::alias(names, entry)?),
            ("absent", []) => {
                self.absent = precisions.iter().map(|typed| typed.name.to_string()).collect()
            }
            ("absent", _) => {
                let known =
                    |name: Ident| precisions::find(precisions, &name).map(|_| name.to_string());
                self.absent.extend(all(list()?.into_iter().map(known))?);
            }
            ("also", _) => self.also.extend(list()?.iter().map(Ident::to_string)),
            ("batched", _) => self.batched = alone()?,
            ("compute_mode", _) => self.compute_mode = alone()?,
            ("omit", _) => {
                let params = all(list()?.iter().map(fixed))?;
                self.fixed.extend(params.iter().map(|param| quote!((#param, None))));
            }
            ("optional", _) => {
                let param = fixed(&piece(Ident::parse, rest, "optional flags;")?)?;
                self.optional = Some(quote!(#param));
            }
            ("call", _) => self.generic = Some(generic(names, rest)?),
            ("promised" | "conventional" | "unspecified", _) => {
                self.caveats.push(caveat(names, entry)?)
            }
            _ => return Err(unknown(&word, "something that a dialect's section can say", &WORDS)),
        }
        Ok(())
    }
}

/// `SpVV(0, sparse, dense, result, compute, buffer)`
fn generic(names: Names, tokens: TokenStream) -> syn::Result<TokenStream> {
    const MADE: [&str; 5] = ["sparse", "dense", "one", "compute", "buffer"];
    let call = piece(Expr::parse, tokens, "call Gather(dense, sparse);")?;
    let is_sparse = names.0.iter().any(|param| param.class == Class::Indices);
    let (name, arguments) = call_of(&call).filter(|_| is_sparse).ok_or_else(|| {
        mistake(
            &call,
            "this is not a generic call of a sparse routine",
            "write it as `call Gather(dense, sparse);`",
        )
    })?;
    let argument = |argument: &Expr| match (argument, ident_of(argument).map(Ident::to_string)) {
        (Expr::Lit(value), _) => Ok(quote!(Generic::Int(#value))),
        (_, Some(word)) if MADE.contains(&word.as_str()) => {
            let variant = format_ident!("{}{}", word[..1].to_uppercase(), word[1..]);
            Ok(quote!(Generic::#variant))
        }
        _ => {
            let param = names.find_expr(argument, "a scalar or a result", |param| {
                param.class == Class::Scalar
            })?;
            Ok(quote!(Generic::Param(#param)))
        }
    };
    let (name, arguments) = (name.to_string(), all(arguments.into_iter().map(argument))?);
    Ok(quote!((#name, &[#(#arguments),*])))
}
