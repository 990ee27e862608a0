//! Collects a spec's mistakes, so that all are reported at once.

use quote::ToTokens;
use std::fmt::Display;
use syn::Ident;

#[derive(Default)]
pub struct Problems(Option<syn::Error>);

impl Problems {
    pub fn at(&mut self, tokens: impl ToTokens, what: impl Display, hint: impl Display) {
        self.push(mistake(tokens, what, hint));
    }

    pub fn push(&mut self, error: syn::Error) {
        match &mut self.0 {
            Some(first) => first.combine(error),
            none => *none = Some(error),
        }
    }

    pub fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    pub fn into_result<T>(self, checked: T) -> syn::Result<T> {
        self.0.map_or(Ok(checked), Err)
    }
}

pub fn mistake(tokens: impl ToTokens, what: impl Display, hint: impl Display) -> syn::Error {
    syn::Error::new_spanned(tokens, format!("{what}\nhint: {hint}"))
}

/// The error for a name that is none of `known`.
pub fn unknown(name: &Ident, what: &str, known: &[impl AsRef<str>]) -> syn::Error {
    let written = name.to_string().to_lowercase();
    let likeness =
        |known: &&str| strsim::normalized_damerau_levenshtein(&written, &known.to_lowercase());
    let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    let nearest = known
        .iter()
        .copied()
        .filter(|known| likeness(known) > 0.5)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = match nearest {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "this routine has none".to_owned(),
        None => format!("use one of `{}`", known.join("`, `")),
    };
    mistake(name, format!("`{name}` is not {what}"), hint)
}

/// What `table` has for `name`.
pub fn look_up<T: Copy>(name: &Ident, what: &str, table: &[(&str, T)]) -> syn::Result<T> {
    let found = table.iter().find(|(key, _)| name == key).map(|&(_, value)| value);
    found.ok_or_else(|| unknown(name, what, &table.iter().map(|(key, _)| key).collect::<Vec<_>>()))
}
