//! Resolves the names of parameters.

use crate::model::{Access, Class, Param};
use crate::problems::{mistake, unknown};
use syn::{Expr, Ident};

#[derive(Clone, Copy)]
pub struct Names<'a>(pub &'a [Param]);

impl Names<'_> {
    /// The place of a parameter that passes `test`, which `what` describes.
    pub fn find(
        self,
        name: &Ident,
        what: &str,
        test: impl Fn(&Param) -> bool,
    ) -> syn::Result<usize> {
        let found = self
            .0
            .iter()
            .position(|param| param.name == *name && (param.class == Class::Broken || test(param)));
        found.ok_or_else(|| {
            let fitting: Vec<_> = self
                .0
                .iter()
                .filter(|param| test(param))
                .map(|param| param.name.to_string())
                .collect();
            unknown(name, what, &fitting)
        })
    }

    /// The same for an expression that must be a bare name.
    pub fn find_expr(
        self,
        expr: &Expr,
        what: &str,
        test: impl Fn(&Param) -> bool,
    ) -> syn::Result<usize> {
        let name = ident_of(expr).ok_or_else(|| {
            mistake(expr, format!("this is not {what}"), "give a parameter's name")
        })?;
        self.find(name, what, test)
    }

    pub fn operand(self, expr: &Expr) -> syn::Result<usize> {
        self.find_expr(expr, "an operand", |param| param.class.is_operand())
    }

    pub fn output(self, name: &Ident) -> syn::Result<usize> {
        self.find(name, "an output", |param| param.access != Access::In)
    }
}

pub fn ident_of(expr: &Expr) -> Option<&Ident> {
    match expr {
        Expr::Path(path) => path.path.get_ident(),
        _ => None,
    }
}

/// `x` in `new.x`.
pub fn new_field(expr: &Expr) -> Option<&Ident> {
    match expr {
        Expr::Field(syn::ExprField { base, member: syn::Member::Named(field), .. })
            if ident_of(base).is_some_and(|base| base == "new") =>
        {
            Some(field)
        }
        _ => None,
    }
}

/// The name and the arguments of `name(arguments)`.
pub fn call_of(expr: &Expr) -> Option<(&Ident, Vec<&Expr>)> {
    match expr {
        Expr::Call(call) => Some((ident_of(&call.func)?, call.args.iter().collect())),
        _ => None,
    }
}

/// Both results, or the mistakes of both.
pub fn both<A, B>(first: syn::Result<A>, second: syn::Result<B>) -> syn::Result<(A, B)> {
    match (first, second) {
        (Ok(first), Ok(second)) => Ok((first, second)),
        (Err(mut first), Err(second)) => {
            first.combine(second);
            Err(first)
        }
        (Err(error), _) | (_, Err(error)) => Err(error),
    }
}

/// All results, or all of their mistakes.
pub fn all<T>(results: impl IntoIterator<Item = syn::Result<T>>) -> syn::Result<Vec<T>> {
    let mut so_far = Ok(Vec::new());
    for result in results {
        so_far = both(so_far, result).map(|(mut values, value)| {
            values.push(value);
            values
        });
    }
    so_far
}
