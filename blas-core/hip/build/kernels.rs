//! Instantiates every kernel template in `kernels/NAME.hip` with each list of types that
//! `src/routines/NAME.rs` exports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{self, Path, PathBuf};

use heck::ToShoutySnakeCase;

use crate::Result;
use crate::native::Unit;
use crate::routines::RoutineFile;
use crate::source::{self, join, write_output};

pub const CPU_PRELUDE: &str = "src/runtime/cpu/prelude.h";
const PARTS: &str = "kernels/parts";

/// The path and text of a source and all that it includes, by the name that includes them.
type Sources = BTreeMap<String, (PathBuf, String)>;

/// Returns the Rust table of kernels, and what the CPU runtime needs compiled.
pub fn generate(files: &[RoutineFile]) -> Result<(String, Vec<Unit>)> {
    let compiler = cpu_compiler()?;
    let prelude = source::read(Path::new(CPU_PRELUDE))?;
    let (mut table, mut units, mut statics) = (String::new(), Vec::new(), Vec::new());
    let mut count = 0;
    for file in files {
        let main = format!("{}.hip", file.module);
        let mut sources = Sources::new();
        gather(&main, Path::new("kernels"), &mut sources)?;
        let (path, text) = &sources[&main];
        let embedded =
            join(&sources, ", ", |(name, (path, _))| format!("({name:?}, include_str!({path:?}))"));
        let mut cpp = format!("#include {:?}\n#include {path:?}\n", path::absolute(CPU_PRELUDE)?);
        for (name, arity) in templates(text) {
            let lists = file.typed.iter().filter_map(|typed| typed.types.get(..arity));
            let mut instances = String::new();
            for types in lists.collect::<BTreeSet<_>>() {
                let instance = format!("{name}<{}>", types.join(", "));
                let entry = format!("blas_hip_cpu_{name}_{}", types.join("_"));
                cpp += &format!("CPU_ENTRY({entry}, {instance})\n");
                table += &format!("unsafe extern \"C\" {{ safe static {entry}: CpuEntry; }}\n");
                instances += &format!(
                    "Kernel {{ index: {count}, name: {instance:?}, types: &{types:?}, \
                     file: {main:?}, sources: &[{embedded}], cpu: &{entry} }},\n"
                );
                count += 1;
            }
            let name = name.to_shouty_snake_case();
            table += &format!("pub static {name}: Template = Template(&[\n{instances}]);\n");
            statics.push(format!("&{name}"));
        }
        units.push(Unit {
            source: write_output(&format!("{}.cpp", file.module), &cpp)?,
            inputs: join(sources.values(), "", |(_, text)| text.clone()) + &prelude + &cpp,
            command: compiler.to_command(),
        });
    }
    table += &format!("pub(super) static TEMPLATES: &[&Template] = &[{}];\n", statics.join(", "));
    Ok((table, units))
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

/// The name and number of type parameters of each `template <...> __global__ void name(`.
fn templates(text: &str) -> impl Iterator<Item = (&str, usize)> {
    text.match_indices("__global__ void ").filter_map(|(at, keyword)| {
        let (_, parameters) = text[..at].rsplit_once("template")?;
        let (name, _) = text[at + keyword.len()..].split_once('(')?;
        Some((name, parameters.matches("typename").count()))
    })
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
