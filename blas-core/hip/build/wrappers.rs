//! The `extern "C"` functions and the table behind `symbol()`.

use crate::model::{Function, Library, rust_signature};
use crate::source::join;

pub fn sorted_names<'a>(functions: &'a [Function], shims: &'a [String]) -> Vec<&'a str> {
    let names = functions.iter().map(|function| &function.name).chain(shims);
    let mut names: Vec<_> = names.map(String::as_str).collect();
    names.sort_unstable();
    names
}

pub fn render(functions: &[Function], shims: &[String]) -> String {
    let wrappers = join(functions, "\n", wrapper);
    // Only a shim's address is taken, so its parameters need no declaration.
    let declarations = join(shims, "\n", |name| format!("fn {name}();"));
    let table = join(sorted_names(functions, shims), "\n", |name| {
        format!("({name:?}, Symbol({name} as *const c_void)),")
    });
    format!(
        "{wrappers}\nunsafe extern \"C\" {{\n{declarations}\n}}\n\
         static SYMBOLS: &[(&str, Symbol)] = &[\n{table}\n];\n"
    )
}

fn wrapper(function: &Function) -> String {
    let Function { name, body, shared_item, .. } = function;
    let export = match function.library {
        Some(Library::Hip) => r#"#[cfg_attr(not(feature = "amd"), unsafe(no_mangle))]"#,
        _ => "#[unsafe(no_mangle)]",
    };
    let (signature, returns) = (rust_signature(&function.parameters), &function.returns.rust);
    format!("{shared_item}\n{export} extern \"C\" fn {name}({signature}) -> {returns} {{ {body} }}")
}
