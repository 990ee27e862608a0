//! Instantiates the kernels of each `kernels/NAME.hip`, for the Rust table and the CPU runtime.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{self, Path, PathBuf};

use heck::ToShoutySnakeCase;

use crate::Result;
use crate::instances::{self, Instance, Template};
use crate::native::Unit;
use crate::source::{self, join, write_output};

pub const CPU_PRELUDE: &str = "src/runtime/cpu/prelude.h";
const KERNELS: &str = "kernels";
const PARTS: &str = "kernels/parts";

/// The path and text of a source and all that it includes, by the name that includes them.
type Sources = BTreeMap<String, (PathBuf, String)>;

/// Returns the Rust table of kernels, and what the CPU runtime needs compiled.
pub fn generate() -> Result<(String, Vec<Unit>)> {
    let compiler = cpu_compiler()?;
    let prelude = source::read(Path::new(CPU_PRELUDE))?;
    let (mut table, mut units) = (Table::default(), Vec::new());
    for main in kernel_files()? {
        let mut sources = Sources::new();
        gather(&main, Path::new(KERNELS), &mut sources)?;
        let (path, text) = &sources[&main];
        let templates = instances::read(text).map_err(|e| format!("{KERNELS}/{main}: {e}"))?;
        table.add_file(&main, &sources, &templates);
        let mut cpp = format!("#include {:?}\n#include {path:?}\n", path::absolute(CPU_PRELUDE)?);
        for instance in templates.iter().flat_map(|template| &template.instances) {
            cpp += &format!("CPU_ENTRY({}, {})\n", cpu_entry(instance), instance.expression());
        }
        units.push(Unit {
            source: write_output(&format!("{main}.cpp"), &cpp)?,
            inputs: join(sources.values(), "", |(_, text)| text.clone()) + &prelude + &cpp,
            command: compiler.to_command(),
        });
    }
    Ok((table.finish(), units))
}

/// The text of the module `kernel::table`.
#[derive(Default)]
struct Table {
    text: String,
    statics: Vec<String>,
    kernels: usize,
}

impl Table {
    fn add_file(&mut self, main: &str, sources: &Sources, templates: &[Template]) {
        let embedded = format!("SOURCES_OF_{}", main.to_shouty_snake_case());
        let texts = join(sources, ", ", |(name, (path, text))| match name == main {
            true => format!("({name:?}, {:?})", with_joins(text)),
            false => format!("({name:?}, include_str!({path:?}))"),
        });
        self.text += &format!("static {embedded}: &[(&str, &str)] = &[{texts}];\n");
        for Template { name, instances } in templates {
            let mut kernels = String::new();
            for instance in instances {
                let (index, entry) = (self.kernels, cpu_entry(instance));
                let (name, arguments) = (instance.expression(), &instance.arguments);
                let numbers: Vec<i64> = arguments.iter().flat_map(|text| text.parse()).collect();
                let types = &arguments[..arguments.len() - numbers.len()];
                self.text += &format!("unsafe extern \"C\" {{ safe static {entry}: CpuEntry; }}\n");
                kernels += &format!(
                    "Kernel {{ index: {index}, name: {name:?}, types: &{types:?}, \
                     numbers: &{numbers:?}, file: {main:?}, sources: {embedded}, cpu: &{entry} }},\n"
                );
                self.kernels += 1;
            }
            let name = name.to_shouty_snake_case();
            self.text += &format!("pub static {name}: Template = Template(&[\n{kernels}]);\n");
            self.statics.push(format!("&{name}"));
        }
    }

    fn finish(self) -> String {
        let statics = self.statics.join(", ");
        self.text + &format!("pub(super) static TEMPLATES: &[&Template] = &[{statics}];\n")
    }
}

/// Starts each kernel with `join_stream()`, so that no author can forget it.
fn with_joins(text: &str) -> String {
    let pieces = text.split("__global__ ").enumerate().map(|(place, piece)| match place {
        0 => piece.to_owned(),
        _ => piece.replacen('{', "{ join_stream();", 1),
    });
    Vec::from_iter(pieces).join("__global__ ")
}

fn cpu_entry(Instance { name, arguments }: &Instance) -> String {
    let arguments = arguments.join("_").replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    format!("blas_hip_cpu_{name}_{arguments}")
}

fn kernel_files() -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for entry in fs::read_dir(KERNELS)? {
        names.extend(entry?.file_name().into_string().ok().filter(|name| name.ends_with(".hip")));
    }
    Ok(names)
}

fn gather(name: &str, folder: &Path, sources: &mut Sources) -> Result<()> {
    if sources.contains_key(name) {
        return Ok(());
    }
    let path = path::absolute(folder.join(name))?;
    let text = source::read(&path)?;
    sources.insert(name.into(), (path, text.clone()));
    let included = text.lines().filter_map(|line| line.strip_prefix("#include \""));
    let mut names = included.filter_map(|rest| rest.split('"').next());
    names.try_for_each(|name| gather(name, Path::new(PARTS), sources))
}

fn cpu_compiler() -> Result<cc::Tool> {
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").opt_level(2).debug(false);
    build.include(path::absolute(PARTS)?);
    // No C++ runtime library, no fused operations that the source does not ask for, and wide
    // accesses that may alias the elements under them.
    let flags = "-fno-exceptions -fno-rtti -fno-math-errno -ffp-contract=off -fno-strict-aliasing";
    build.flags(flags.split(' ')).flag("-Wno-unknown-pragmas");
    let runs = |tool: &cc::Tool| tool.to_command().arg("--version").output().is_ok();
    let advice = "blas-hip compiles its kernels with a C++17 compiler, and found none that runs. \
                  Install one (Debian, Ubuntu: `apt install g++`; Fedora: `dnf install gcc-c++`) \
                  or name it in CXX.";
    Ok(build.try_get_compiler().ok().filter(runs).ok_or(advice)?)
}
