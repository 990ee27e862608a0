//! The C enums, read from `src/abi/enums.rs`.

use std::path::Path;

use crate::Result;
use crate::model::{Library, Type};
use crate::source::{self, join, spell};

pub struct Enum {
    name: String,
    variants: Vec<String>,
    pub spellings: Vec<CEnum>,
}

/// An enum as one library names it.
pub struct CEnum {
    pub name: String,
    pub constants: Vec<(String, String)>,
}

pub fn read() -> Result<Vec<Enum>> {
    let items = source::parse(Path::new("src/abi/enums.rs"))?;
    let enums = items.iter().filter_map(|item| match item {
        syn::Item::Enum(item) => Some(item),
        _ => None,
    });
    enums.map(describe).collect()
}

fn describe(item: &syn::ItemEnum) -> Result<Enum> {
    let mut spellings = Vec::new();
    for (position, name) in aliases(&item.attrs).into_iter().enumerate() {
        let mut constants = Vec::new();
        for variant in &item.variants {
            let alias = aliases(&variant.attrs).into_iter().nth(position);
            let (Some(alias), Some((_, value))) = (alias, &variant.discriminant) else {
                let variant = &variant.ident;
                return Err(format!("`{variant}` needs a value and its name in `{name}`").into());
            };
            constants.push((alias, spell(value)));
        }
        spellings.push(CEnum { name, constants });
    }
    Ok(Enum {
        name: item.ident.to_string(),
        variants: item.variants.iter().map(|v| v.ident.to_string()).collect(),
        spellings,
    })
}

/// The strings in `#[doc(alias("a", "b"))]`.
fn aliases(attributes: &[syn::Attribute]) -> Vec<String> {
    let mut spelled = attributes.iter().map(|attribute| spell(&attribute.meta));
    let list = spelled.find(|text| text.starts_with("doc(alias"));
    let list = list.unwrap_or_default();
    list.split('"').skip(1).step_by(2).map(Into::into).collect()
}

/// The type of a `Choice<name>` parameter in `library`.
pub fn choice(enums: &[Enum], name: &str, library: Library) -> Result<Type> {
    let mut spellings = enums.iter().filter(|e| e.name == name).flat_map(|e| &e.spellings);
    let prefix = library.prefix();
    let spelling = spellings.find(|c| c.name.starts_with(prefix));
    let spelling = spelling.ok_or(format!("src/abi/enums.rs has no {prefix} name for `{name}`"))?;
    Ok(Type::int(&format!("Choice<{name}>"), &spelling.name))
}

pub fn render(enums: &[Enum]) -> String {
    join(enums, "\n", |Enum { name, variants, .. }| {
        let arms = join(variants, " ", |variant| {
            format!("v if v == Self::{variant} as c_int => Some(Self::{variant}),")
        });
        format!(
            "impl Enum for {name} {{ fn from_c(value: c_int) -> Option<Self> \
             {{ match value {{ {arms} _ => None }} }} }}"
        )
    })
}
