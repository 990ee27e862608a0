//! Checks the list of parameters.

use super::kinds::{self, KINDS};
use super::names::Names;
use crate::model::{Access, Class, LETTERS, Param};
use crate::parse::{self, Spec, piece};
use crate::problems::{Problems, look_up};
use proc_macro2::TokenStream;
use syn::parse::Parse;

/// `blas_core::spec::MAX_PARAMS`
const MAX_PARAMS: usize = 16;
const RESERVED: [&str; 12] = [
    "batch_count",
    "batched",
    "complex",
    "data",
    "handle",
    "host_mode",
    "mode",
    "new",
    "repeats",
    "rivals",
    "sampled",
    "seed",
];

pub fn params(spec: &Spec, problems: &mut Problems) -> Vec<Param> {
    let parse = |tokens: &TokenStream| {
        problems.keep(piece(parse::Param::parse, tokens.clone(), "y: inout Vector<T, n>"))
    };
    let mut declared: Vec<_> = spec.params.iter().filter_map(parse).collect();
    if spec.has_type_arguments() && declared.iter().all(|param| param.kind != "ComputeType") {
        declared.push(syn::parse_quote!(compute: ComputeType));
    }
    names_are_free(&declared, problems);
    if let Some(extra) = declared.get(MAX_PARAMS) {
        problems.at(
            &extra.name,
            format!("a routine has at most {MAX_PARAMS} parameters"),
            "leave out incs, lds, strides and the batch count: operands bring them",
        );
    }
    // A length may name a parameter that comes later, so all are classed first.
    let mut params: Vec<_> = declared.iter().map(|param| classed(param, problems)).collect();
    let lowered: Vec<_> = declared
        .iter()
        .zip(&params)
        .map(|(declared, param)| kinds::lower(spec, Names(&params), declared, param))
        .collect();
    for (param, lowered) in params.iter_mut().zip(lowered) {
        (param.kind, param.ty) = problems.keep(lowered).unwrap_or_default();
    }
    params
}

fn classed(declared: &parse::Param, problems: &mut Problems) -> Param {
    let class = problems
        .keep(look_up(&declared.kind, "a kind of parameter", &KINDS))
        .map(|(class, _)| class);
    let marks = [("out", Access::Out), ("inout", Access::InOut)];
    let access = declared
        .access
        .as_ref()
        .map_or(Some(Access::In), |mark| problems.keep(look_up(mark, "a mark of access", &marks)));
    let (class, access) = (
        class.filter(|_| access.is_some()).unwrap_or(Class::Broken),
        access.unwrap_or(Access::InOut),
    );
    match (class, access) {
        (_, Access::Out | Access::InOut) if !class.is_operand() || class == Class::Indices => {
            problems.at(
                &declared.access,
                format!("a `{}` cannot be written", declared.kind),
                "remove the mark",
            );
        }
        (Class::Scalar, Access::InOut) => problems.at(
            &declared.access,
            "a `Scalar` is an input or a result",
            "use `inout Value<T>`",
        ),
        _ => {}
    }
    let is_packed = declared.arguments.last().is_some_and(|last| last.to_string() == "packed");
    let step = match class {
        Class::Vector if declared.kind == "Vector" => Some("inc"),
        Class::Matrix if !is_packed => Some("ld"),
        _ => None,
    };
    Param {
        name: declared.name.clone(),
        class,
        access,
        step,
        kind: TokenStream::new(),
        ty: TokenStream::new(),
    }
}

fn names_are_free(declared: &[parse::Param], problems: &mut Problems) {
    for (place, parse::Param { name, .. }) in declared.iter().enumerate() {
        if RESERVED.iter().chain(&LETTERS).any(|reserved| name == reserved) {
            problems.at(
                name,
                format!("`{name}` is reserved"),
                "the handle and the batch count are implied; anything else needs another name",
            );
        } else if declared[..place].iter().any(|earlier| earlier.name == *name) {
            problems.at(
                name,
                format!("there is a parameter `{name}` already"),
                "rename one of them",
            );
        }
    }
}
