//! Finds every mistake in a spec, each at the author's own token.

mod caveats;
mod departures;
mod ex_form;
mod expr;
mod kinds;
mod names;
mod oracle;
mod precisions;
mod rules;
mod signature;

use crate::model::{Access, Oracle, Param, Routine};
use crate::parse::{Section, Spec, piece, split_statements};
use crate::problems::{Problems, unknown};
use expr::Context;
use names::Names;
use proc_macro2::TokenStream;
use std::path::Path;
use syn::parse::Parse;

const SECTIONS: [&str; 18] = [
    "precisions",
    "checks",
    "unread",
    "in_place",
    "caveats",
    "netlib",
    "hipblas",
    "cublas",
    "cusparse",
    "lacks",
    "typed",
    "cleared",
    "ex",
    "flops",
    "domain",
    "boundaries",
    "reference",
    "property",
];

/// `file` is the spec's file, if that must be named after the routine.
pub fn check(spec: Spec, file: Option<&Path>) -> syn::Result<(Routine, Option<Routine>)> {
    // The `_ex` form would repeat the routine's mistakes, so it waits until there are none.
    let checked = routine(&spec, file)?;
    let ex_form = spec.section("ex").map(|ex| routine(&ex_form::derive(&spec, ex)?, None));
    Ok((checked, ex_form.transpose()?))
}

fn routine(spec: &Spec, file: Option<&Path>) -> syn::Result<Routine> {
    let mut problems = Problems::default();
    let p = &mut problems;
    is_named_like_its_file(spec, file, p);
    sections_are_known_and_single(spec, p);
    let params = signature::params(spec, p);
    if params.iter().all(|param| param.access == Access::In) {
        p.at(
            &spec.name,
            format!("`{}` has no output", spec.name),
            "mark an operand `out` or `inout`, as in `y: inout Vector<T, n>`",
        );
    }
    let names = Names(&params);
    let mut precisions = precisions::precisions(
        spec,
        spec.required("precisions", "precisions { sname: f32, dname: f64 }", p),
        p,
    );
    precisions::lacks(&mut precisions, names, spec.section("lacks"), p);
    let typed = rules::operands(
        names,
        spec.section("typed"),
        "an operand",
        |param| param.class.is_operand(),
        p,
    );
    if let Some(section) = spec.section("typed").filter(|_| !spec.has_type_arguments()) {
        p.at(
            &section.name,
            "only a routine whose name ends in `_ex` has type arguments",
            "move this into an `ex` section",
        );
    }
    let is_out_matrix = |param: &Param| param.access == Access::Out && param.step == Some("ld");
    let cleared =
        rules::operands(names, spec.section("cleared"), "an `out` matrix", is_out_matrix, p);
    let checks =
        spec.required("checks", "checks { success if n <= 0; invalid_pointer if null(x); }", p);
    let (rules, has_quick_return) =
        checks.map(|checks| rules::checks(names, &typed, checks, p)).unwrap_or_default();
    let unread = each(spec.section("unread"), p, |entry| rules::unread(names, entry)).concat();
    let in_place = each(spec.section("in_place"), p, |entry| rules::alias(names, entry));
    let caveats = each(spec.section("caveats"), p, |entry| caveats::caveat(names, entry));
    let [netlib, hipblas, cublas, cusparse] = ["netlib", "hipblas", "cublas", "cusparse"]
        .map(|dialect| departures::departures(names, &precisions, spec.section(dialect), p));
    let flops = spec.required("flops", "flops { 2 * n }", p);
    let flops = flops.and_then(|section| {
        let parsed = piece(syn::Expr::parse, section.body.stream(), "2 * n");
        p.keep(parsed.and_then(|flops| names.number(&flops, Context::Length)))
    });
    let domain = each(spec.section("domain"), p, |entry| {
        names.condition(&piece(syn::Expr::parse, entry, "d > 0")?, Context::Inputs)
    });
    let domain = domain.into_iter().reduce(expr::both);
    let boundaries = each(spec.section("boundaries"), p, |entry| oracle::boundary(names, entry));
    let oracle = match (spec.section("reference"), spec.section("property")) {
        (Some(_), Some(property)) => {
            p.at(
                &property.name,
                "a spec has a `reference` or a `property`, not both",
                "keep `property` only where several answers are right",
            );
            Oracle::Property(Vec::new())
        }
        (None, Some(property)) => oracle::property(names, property, p),
        _ => oracle::reference(
            names,
            spec.required("reference", "reference { new.y = alpha * x + y; }", p),
            p,
        ),
    };
    let (name, summary) = (spec.name.clone(), summary(spec));
    let flops = flops.unwrap_or_else(|| expr::number(0.0));
    problems.into_result(Routine {
        name,
        summary,
        params,
        precisions,
        rules,
        has_quick_return,
        unread,
        in_place,
        caveats,
        typed,
        cleared,
        netlib,
        hipblas,
        cublas,
        cusparse,
        flops,
        domain,
        boundaries,
        oracle,
    })
}

impl Spec {
    fn has_type_arguments(&self) -> bool {
        self.name.to_string().ends_with("_ex")
    }
    fn section(&self, name: &str) -> Option<&Section> {
        self.sections.iter().find(|section| section.name == name)
    }

    fn required(&self, name: &str, example: &str, problems: &mut Problems) -> Option<&Section> {
        let section = self.section(name);
        if section.is_none() {
            problems.at(
                &self.name,
                format!("`{}` has no `{name}` section", self.name),
                format!("add one, such as `{example}`"),
            );
        }
        section
    }
}

/// Checks each of a section's entries.
fn each<T>(
    section: Option<&Section>,
    problems: &mut Problems,
    mut check: impl FnMut(TokenStream) -> syn::Result<T>,
) -> Vec<T> {
    let entries =
        section.map(|section| split_statements(section.body.stream())).unwrap_or_default();
    entries.into_iter().filter_map(|entry| problems.keep(check(entry))).collect()
}

fn is_named_like_its_file(spec: &Spec, file: Option<&Path>, problems: &mut Problems) {
    if let Some(stem) = file
        .and_then(Path::file_stem)
        .map(|stem| stem.to_string_lossy())
        .filter(|stem| spec.name != stem)
    {
        problems.at(
            &spec.name,
            format!("`{}` is specified in `{stem}.rs`", spec.name),
            "name the routine and its file alike",
        );
    }
}

fn sections_are_known_and_single(spec: &Spec, problems: &mut Problems) {
    for (place, Section { name, .. }) in spec.sections.iter().enumerate() {
        if !SECTIONS.iter().any(|known| name == known) {
            problems.push(unknown(name, "a section", &SECTIONS));
        } else if spec.sections[..place].iter().any(|earlier| earlier.name == *name) {
            problems.at(name, format!("there is a `{name}` section already"), "merge the two");
        }
    }
}

fn summary(spec: &Spec) -> String {
    let lines = spec.attributes.iter().filter_map(|attribute| {
        match &attribute.meta.require_name_value().ok()?.value {
            syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(line), .. }) => {
                Some(line.value().trim().to_owned())
            }
            _ => None,
        }
    });
    lines.collect::<Vec<_>>().join(" ")
}
