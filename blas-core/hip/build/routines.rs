//! Reads each routine's Rust signature and `exports!` list, and derives its C functions.

use std::path::{self, Path, PathBuf};

use syn::parse::{Parse, ParseStream};
use syn::{Token, Type as RustType};

use crate::Result;
use crate::enums::Enum;
use crate::forms::{Form, Variant};
use crate::lowering::Lowering;
use crate::model::{Function, Group, Library, Parameter};
use crate::source::{self, join, parameters, public_functions, spell, split_generic};

/// A file in `src/routines`.
pub struct RoutineFile {
    module: String,
    path: PathBuf,
    items: Vec<syn::Item>,
}

/// The body of one `exports!`.
struct Exports {
    function: syn::Ident,
    options: Vec<String>,
    entries: Vec<String>,
}

/// One entry of such a list, such as `csrot<c32, f32>`.
struct Typed<'a> {
    name: &'a str,
    types: Vec<&'a str>,
    item: &'a syn::ItemFn,
    options: &'a [String],
}

pub fn read() -> Result<Vec<RoutineFile>> {
    let read_file = |path: PathBuf| {
        let module = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(RoutineFile { module, items: source::parse(&path)?, path })
    };
    source::rust_files(Path::new("src/routines"))?.into_iter().map(read_file).collect()
}

pub fn modules(files: &[RoutineFile]) -> Result<String> {
    let mut text = String::new();
    for RoutineFile { module, path, .. } in files {
        text += &format!("#[path = {:?}]\npub mod {module};\n", path::absolute(path)?);
    }
    Ok(text)
}

impl Parse for Exports {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let function = input.parse()?;
        let mut options = Vec::new();
        if input.peek(syn::token::Bracket) {
            let list;
            syn::bracketed!(list in input);
            options.extend(list.parse_terminated(syn::Meta::parse, Token![,])?.iter().map(spell));
        }
        input.parse::<Token![:]>()?;
        let entries = input.parse_terminated(RustType::parse, Token![,])?;
        Ok(Self { function, options, entries: entries.iter().map(spell).collect() })
    }
}

impl RoutineFile {
    pub fn group(&self, enums: &[Enum]) -> Result<Group> {
        self.try_group(enums).map_err(|e| format!("{}: {e}", self.path.display()).into())
    }

    fn try_group(&self, enums: &[Enum]) -> Result<Group> {
        let (mut functions, mut shared) = (Vec::new(), String::new());
        let macros = self.items.iter().filter_map(|item| match item {
            syn::Item::Macro(item) if item.mac.path.is_ident("exports") => Some(&item.mac),
            _ => None,
        });
        for body in macros {
            let Exports { function, options, entries } = body.parse_body()?;
            let item = public_functions(&self.items).find(|item| item.sig.ident == function);
            let item =
                item.ok_or(format!("`exports!` names `{function}`, which is no `pub fn`"))?;
            for entry in &entries {
                let (name, types) = split_generic(entry);
                let types = types.split_terminator(',').collect();
                let typed = Typed { name, types, item, options: &options };
                let lowering = typed.lower()?;
                shared += &typed.shared_function(&self.module, &lowering);
                for variant in typed.variants(&lowering)? {
                    functions.push(typed.function(variant, &lowering, enums)?);
                }
            }
        }
        if functions.is_empty() {
            return Err("add a line such as `exports!(scal: sscal<f32>, dscal<f64>);`".into());
        }
        Ok(Group { name: self.module.clone(), functions, shared, shims: Vec::new() })
    }
}

impl Typed<'_> {
    fn lower(&self) -> Result<Lowering> {
        let mut lowering = Lowering::default();
        for (name, ty) in parameters(self.item) {
            lowering.add(name.trim_start_matches('_'), &ty, |spelled| self.element(spelled))?;
        }
        Ok(lowering)
    }

    /// The concrete type behind `T` or `T::Real`.
    fn element(&self, spelled: &str) -> String {
        let generic = spelled.trim_end_matches("::Real");
        let mut bound = self.item.sig.generics.type_params().zip(&self.types);
        let bound = bound.find(|(parameter, _)| parameter.ident == generic);
        match bound.map_or(generic, |(_, ty)| ty) {
            "c32" if generic != spelled => "f32",
            "c64" if generic != spelled => "f64",
            concrete => concrete,
        }
        .into()
    }

    fn variants(&self, lowering: &Lowering) -> Result<Vec<Variant>> {
        let takes = |wanted| parameters(self.item).iter().any(|(_, ty)| ty == wanted);
        let (is_sparse, has_batches) = (takes("&mutSparseHandle"), takes("BatchCount"));
        let has_v2 = lowering.has_datatypes() || self.types.iter().any(|ty| ty.starts_with('c'));
        let mut variants = Vec::new();
        for variant in Variant::all() {
            let mut exists = is_sparse == (variant.library == Library::Hipsparse)
                && (has_batches || variant.form == Form::Plain)
                && (has_v2 || !variant.is_v2);
            for option in self.options {
                exists &= variant.is_allowed_by(option)?;
            }
            variants.extend(exists.then_some(variant));
        }
        Ok(variants)
    }

    fn shared_name(&self) -> String {
        format!("{}_as_{}", self.item.sig.ident, self.name)
    }

    /// The one function that all of its C functions call.
    fn shared_function(&self, module: &str, lowering: &Lowering) -> String {
        let Lowering { slots, arguments, checks, .. } = lowering;
        let signature = join(slots, ", ", |slot| format!("{}: {}", slot.name, slot.rust_type()));
        let checks = if checks.is_empty() { "true".into() } else { checks.join(" && ") };
        let (function, types) = (&self.item.sig.ident, self.types.join(", "));
        format!(
            "#[inline(never)] fn {}(entry: Entry, {signature}) -> c_int {{ entry.run(handle, \
             {checks}, |handle| routines::{module}::{function}::<{types}>({})) }}\n",
            self.shared_name(),
            arguments.join(", "),
        )
    }

    fn function(&self, variant: Variant, lowering: &Lowering, enums: &[Enum]) -> Result<Function> {
        let (mut parameters, mut arguments) = (Vec::new(), vec![variant.entry()]);
        for slot in &lowering.slots {
            let is_left_out = self.options.contains(&format!("without({})", slot.name));
            let ty = slot.c_type(variant, enums)?.filter(|_| !is_left_out);
            let parameter = ty.map(|ty| Parameter { name: slot.name.clone(), ty });
            arguments.push(parameter.as_ref().map_or(slot.implied().into(), Parameter::widened));
            parameters.extend(parameter);
        }
        Ok(Function {
            name: variant.c_name(self.name),
            library: Some(variant.library),
            parameters,
            returns: Some(variant.library.status()),
            body: format!("{}({})", self.shared_name(), arguments.join(", ")),
        })
    }
}
