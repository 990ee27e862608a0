//! Checks the `caveats` and `netlib` sections.

use super::expr::Context;
use super::names::{Names, all, both, call_of, ident_of};
use super::{each, rules};
use crate::model::{Netlib, Precision};
use crate::parse::{Section, piece};
use crate::problems::{Problems, look_up, mistake, unknown};
use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, Ident, Token};

const GRADES: [(&str, &str); 2] = [("conventional", "Warning"), ("unspecified", "Difference")];
const NETLIB_WORDS: [&str; 5] = ["absent", "also", "batched", "conventional", "unspecified"];

/// `conventional unread(a) if k == 0`, in which the topic and the condition are optional.
pub fn caveat(names: Names, entry: TokenStream) -> syn::Result<TokenStream> {
    let parser = |input: ParseStream| {
        let grade: Ident = input.parse()?;
        let topic: Option<Expr> = input.peek(Ident).then(|| input.parse()).transpose()?;
        let when: Option<Expr> =
            input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
        Ok((grade, topic, when))
    };
    let (grade, topic, when) = piece(parser, entry, "conventional unread(a) if k == 0;")?;
    let topic = topic.map_or(Ok(quote!(Topic::Call)), |topic| self::topic(names, &topic));
    let when = when.map_or(Ok(quote!(None)), |when| {
        names.condition(&when, Context::Arguments).map(|when| quote!(Some(#when)))
    });
    let (grade, (topic, when)) = both(look_up(&grade, "a grade", &GRADES), both(topic, when))?;
    let grade = format_ident!("{grade}");
    Ok(quote!(Caveat { grade: Grade::#grade, topic: #topic, when: #when }))
}

fn topic(names: Names, topic: &Expr) -> syn::Result<TokenStream> {
    match (ident_of(topic), call_of(topic)) {
        (Some(name), _) if name == "nan" => Ok(quote!(Topic::Nan)),
        (Some(name), _) if name == "range" => Ok(quote!(Topic::Range)),
        (_, Some((name, operands))) if name == "unread" => {
            all(operands.into_iter().map(|operand| names.operand(operand)))
                .map(|operands| quote!(Topic::Unread(&[#(#operands),*])))
        }
        _ => Err(mistake(
            topic,
            "this is not a topic",
            "use `nan`, `range` or `unread(a, b)`, or none for the whole call",
        )),
    }
}

pub fn netlib(
    names: Names,
    precisions: &[Precision],
    section: Option<&Section>,
    problems: &mut Problems,
) -> Netlib {
    let mut netlib = Netlib::default();
    let typed: Vec<_> = precisions.iter().map(|precision| precision.name.to_string()).collect();
    each(section, problems, |entry| {
        if matches!(entry.clone().into_iter().nth(1), Some(TokenTree::Punct(punct)) if punct.as_char() == '=')
        {
            netlib.overwrites = Some(rules::alias(names, entry)?);
            return Ok(());
        }
        let (word, rest) = piece(
            |input: ParseStream| Ok((input.parse::<Ident>()?, input.parse::<TokenStream>()?)),
            entry.clone(),
            "absent;",
        )?;
        let list = || {
            piece(
                Punctuated::<Ident, Token![,]>::parse_terminated,
                rest.clone(),
                &format!("{word} name, name;"),
            )
        };
        match word.to_string().as_str() {
            "absent" if rest.is_empty() => netlib.absent.clone_from(&typed),
            "absent" => {
                let known = |name: Ident| {
                    typed
                        .iter()
                        .find(|typed| name == typed)
                        .cloned()
                        .ok_or_else(|| unknown(&name, "a typed routine", &typed))
                };
                netlib.absent.extend(all(list()?.into_iter().map(known))?);
            }
            "also" => netlib.also.extend(list()?.iter().map(Ident::to_string)),
            "batched" => {
                netlib.batched =
                    piece(<syn::parse::Nothing as syn::parse::Parse>::parse, rest, "batched;")
                        .map(|_| true)?
            }
            "conventional" | "unspecified" => netlib.caveats.push(caveat(names, entry)?),
            _ => return Err(unknown(&word, "something that `netlib` can say", &NETLIB_WORDS)),
        }
        Ok(())
    });
    netlib
}
