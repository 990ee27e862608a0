//! The exports that compute nothing: every public function in three files of `src/abi`.

use std::path::Path;

use heck::ToUpperCamelCase;

use crate::Result;
use crate::enums::{self, Enum};
use crate::model::{Function, Library, Parameter, Type, names};
use crate::source::{self, parameters, public_functions, spell, split_generic};

pub fn functions(enums: &[Enum]) -> Result<Vec<Function>> {
    use Library::{Hip, Hipblas, Hipsparse, Rocblas};
    let modules = [
        ("handles", Some(Rocblas)),
        ("handles", Some(Hipblas)),
        ("handles", Some(Hipsparse)),
        ("hip", Some(Hip)),
        ("report", None),
    ];
    let mut functions = Vec::new();
    for (module, library) in modules {
        let items = source::parse(&Path::new("src/abi").join(module).with_extension("rs"))?;
        for item in public_functions(&items) {
            functions.push(describe(module, item, library, enums)?);
        }
    }
    Ok(functions)
}

fn describe(
    module: &str,
    item: &syn::ItemFn,
    library: Option<Library>,
    enums: &[Enum],
) -> Result<Function> {
    let rust_name = item.sig.ident.to_string();
    let name = match library {
        None => format!("blas_hip_{rust_name}"),
        Some(Library::Rocblas) => format!("rocblas_{rust_name}"),
        Some(library) => {
            let words = rust_name.trim_end_matches("_handle").to_upper_camel_case();
            format!("{}{words}", library.prefix())
        }
    };
    let c_type = |ty: &str| c_type(ty, library.unwrap_or(Library::Hip), enums);
    let mut list = Vec::new();
    for (name, ty) in parameters(item) {
        let name = name.trim_start_matches('_').into();
        let ty = c_type(&ty)?;
        list.push(Parameter { name, ty });
    }
    let call = format!("{module}::{rust_name}({})", names(&list, ", "));
    let returns = spell(&item.sig.output);
    Ok(match (library, returns.trim_start_matches("->")) {
        (Some(library), "Outcome") => Function::with_status(
            name,
            library,
            list,
            &format!("status::guard(|| -> Outcome {{ {call} }})"),
        ),
        (_, returns) => Function {
            name,
            library,
            parameters: list,
            returns: c_type(returns)?,
            body: call,
            shared_item: String::new(),
            computes: false,
        },
    })
}

fn c_type(rust: &str, library: Library, enums: &[Enum]) -> Result<Type> {
    Ok(match split_generic(rust) {
        ("c_int", _) => Type::int(rust, "int"),
        ("c_uint", _) => Type::int(rust, "unsigned"),
        ("usize", _) => Type::new(rust, "size_t", "integer(c_size_t)"),
        ("Address", _) => Type::pointer(rust, "void*"),
        ("ConstAddress", _) => Type::pointer(rust, "const void*"),
        ("*constc_char", _) => Type::pointer("*const c_char", "const char*"),
        ("Stream" | "Graph" | "GraphExec", _) => Type::pointer(rust, &format!("hip{rust}_t")),
        ("BorrowedHandle" | "OwnedHandle", _) => Type::pointer(rust, &library.handle()),
        ("Choice", name) => enums::choice(enums, name, library)?,
        ("Out", target) => Type::pointer(rust, &(c_type(target, library, enums)?.c + "*")),
        _ => return Err(format!("build/support.rs knows no C type for `{rust}`").into()),
    })
}
