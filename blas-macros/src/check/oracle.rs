//! Checks the `reference`, `property` and `boundaries` sections.

use super::expr::{self, Context};
use super::names::{Names, both, ident_of, new_field};
use crate::model::{Access, Class, LETTERS, Oracle};
use crate::parse::{Section, piece};
use crate::problems::{Problems, unknown};
use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::visit::{self, Visit};
use syn::{Block, Expr, Ident, Stmt, Token};

pub fn reference(names: Names, section: Option<&Section>, problems: &mut Problems) -> Oracle {
    let Some(section) = section else { return Oracle::Reference(TokenStream::new()) };
    if let Some(statements) =
        problems.keep(piece(Block::parse_within, section.body.stream(), "new.y = alpha * x + y;"))
    {
        let mut reader = Reader { names, locals: Vec::new(), assigned: Vec::new(), problems };
        statements.iter().for_each(|statement| reader.visit_stmt(statement));
        let unset = names.0.iter().filter(|param| {
            param.access != Access::In
                && param.class.is_operand()
                && !reader.assigned.contains(&param.name)
        });
        for output in unset.map(|param| &param.name).collect::<Vec<_>>() {
            problems.at(
                &section.name,
                format!("the reference never sets `{output}`"),
                format!("add `new.{output} = ...;`"),
            );
        }
    }
    Oracle::Reference(section.body.stream())
}

/// Follows the names that a reference uses. The compiler checks the rest of it.
struct Reader<'a> {
    names: Names<'a>,
    locals: Vec<Ident>,
    assigned: Vec<Ident>,
    problems: &'a mut Problems,
}

impl Reader<'_> {
    fn param(&self, name: &Ident) -> Option<&crate::model::Param> {
        self.names.0.iter().find(|param| param.name == *name && !self.locals.contains(name))
    }

    fn read(&mut self, name: &Ident) {
        match self.param(name).map(|param| (param.access, param.class)) {
            Some((_, Class::Broken)) => {}
            Some((Access::Out, _)) => self.problems.at(
                name,
                format!("`{name}` is `out`, so it has no value to read"),
                "mark it `inout` if the routine reads it",
            ),
            Some((_, Class::Indices)) => self.problems.at(
                name,
                format!("`{name}` has no value here"),
                "an `Indexed` vector already holds just the indexed elements",
            ),
            Some(_) => {}
            None if self.locals.contains(name) || LETTERS.iter().any(|letter| name == letter) => {}
            None => self.problems.push(unknown(
                name,
                "a parameter",
                &self.names.0.iter().map(|param| param.name.to_string()).collect::<Vec<_>>(),
            )),
        }
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.locals.push(pattern.ident.clone());
    }

    fn visit_local(&mut self, local: &syn::Local) {
        // `let a = a.op(trans)` reads the parameter before it hides it.
        local.init.iter().for_each(|init| self.visit_local_init(init));
        self.visit_pat(&local.pat);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Assign(assign) => {
                if let Some(output) = new_field(&assign.left) {
                    self.problems.keep(self.names.output(output));
                    self.assigned.push(output.clone());
                } else if let Some(name) =
                    ident_of(&assign.left).filter(|name| self.param(name).is_some())
                {
                    self.problems.at(
                        name,
                        format!("`{name}` is its value before the call"),
                        format!("set `new.{name}`"),
                    );
                    self.assigned.push(name.clone());
                }
                self.visit_expr(&assign.right);
            }
            // `c.with(...)` takes only the size of `c`.
            Expr::MethodCall(call)
                if call.method == "with"
                    && ident_of(&call.receiver).is_some_and(|name| self.param(name).is_some()) =>
            {
                call.args.iter().for_each(|argument| self.visit_expr(argument));
            }
            Expr::Call(call) => call.args.iter().for_each(|argument| self.visit_expr(argument)),
            _ if new_field(expr).is_some() => self.problems.at(
                expr,
                "an output can only be set",
                "keep its value in a `let` to use it again",
            ),
            _ => match ident_of(expr) {
                Some(name) => self.read(name),
                None => visit::visit_expr(self, expr),
            },
        }
    }
}

pub fn property(names: Names, section: &Section, problems: &mut Problems) -> Oracle {
    for output in names.0.iter().filter(|param| {
        param.access != Access::In
            && !matches!(param.class, Class::Value | Class::Givens | Class::Broken)
    }) {
        problems.at(
            &output.name,
            "a `property` judges only `Value` and `Givens` outputs",
            "write a `reference`",
        );
    }
    let statements = problems.keep(piece(
        Block::parse_within,
        section.body.stream(),
        "new.c * a + new.s * b == new.a;",
    ));
    if statements.as_ref().is_some_and(Vec::is_empty) {
        problems.at(
            &section.name,
            "the property claims nothing",
            "add a comparison, such as `new.c * a + new.s * b == new.a;`",
        );
    }
    let mut claims = Vec::new();
    collect_claims(names, &statements.unwrap_or_default(), None, &mut claims, problems);
    Oracle::Property(claims)
}

fn collect_claims(
    names: Names,
    statements: &[Stmt],
    when: Option<&TokenStream>,
    claims: &mut Vec<TokenStream>,
    problems: &mut Problems,
) {
    for statement in statements {
        match statement {
            Stmt::Expr(Expr::If(group), _) if group.else_branch.is_none() => {
                let own = problems.keep(names.condition(&group.cond, Context::Inputs)).unwrap_or_default();
                let when = when.cloned().into_iter().chain([own]).reduce(expr::both);
                collect_claims(names, &group.then_branch.stmts, when.as_ref(), claims, problems);
            }
            Stmt::Expr(claim @ Expr::Binary(syn::ExprBinary { op: syn::BinOp::Eq(_) | syn::BinOp::Le(_) | syn::BinOp::Ge(_), .. }), _) => {
                let when = when.map_or(quote!(None), |when| quote!(Some(#when)));
                claims.extend(problems.keep(names.condition(claim, Context::Outputs)).map(|holds| quote!(Claim { holds: #holds, when: #when })));
            }
            other => problems.at(other, "this is not a claim", "compare two numbers with `==`, `<=` or `>=`, or group claims under an `if` without `else`"),
        }
    }
}

/// `d2 = -d1 * x1 * x1 / (y1 * y1)`
pub fn boundary(names: Names, entry: TokenStream) -> syn::Result<TokenStream> {
    let parser = |input: ParseStream| {
        Ok((input.parse::<Ident>()?, input.parse::<Token![=]>()?, input.parse::<Expr>()?))
    };
    let (operand, _, value) = piece(parser, entry, "b = -a;")?;
    let operand = names.find(&operand, "a `Value` input", |param| {
        param.class == Class::Value && param.access != Access::Out
    });
    both(operand, names.number(&value, Context::Inputs))
        .map(|(operand, value)| quote!((#operand, #value)))
}
