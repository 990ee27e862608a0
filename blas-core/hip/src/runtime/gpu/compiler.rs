//! NVRTC and hiprtc, which have one interface under two prefixes.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr;

use libloading::Library;

use super::cache::Binary;
use crate::abi::enums::HipError;
use crate::kernel::Kernel;
use crate::runtime::{Error, Result};

type Program = *mut c_void;
type Text = *const c_char;

pub struct Compiler {
    library: &'static Library,
    vendor: &'static Vendor,
}

struct Vendor {
    prefix: &'static str,
    /// What its functions call the compiled code.
    code: &'static str,
    target_option: &'static str,
    /// Fusing must be left to the source: see `mul_add` in `kernels/parts/device.h`.
    options: &'static [&'static str],
    /// Whether threads can compile at the same time, rather than in turn.
    is_concurrent: bool,
}

/// Calls the vendor's function `$name`, whose parameters have the types given, and checks its status.
macro_rules! call {
    ($compiler:expr, $name:expr, $($argument:expr => $type:ty),*) => {{
        type Function = unsafe extern "C" fn($($type),*) -> c_int;
        let name = format!("{}{}", $compiler.vendor.prefix, $name);
        match $compiler.library.get::<Function>(name.as_bytes()).map(|f| f($($argument),*)) {
            Ok(0) => Ok(()),
            Ok(status) => Err(format!("{name} returned {status}")),
            Err(_) => Err(format!("the library lacks {name}: install a newer one")),
        }
    }};
}

impl Compiler {
    pub fn nvrtc() -> Result<Self> {
        use cudarc::nvrtc::sys;
        // SAFETY: loading NVRTC runs nothing but its own initialisers.
        let library = unsafe { sys::is_culib_present().then(|| sys::culib()) };
        let advice = "NVRTC (libnvrtc.so) was not found: install the CUDA toolkit or \
                      `pip install nvidia-cuda-nvrtc`, and add its folder to LD_LIBRARY_PATH";
        Ok(Self {
            library: library.ok_or(Error::new(HipError::NotInitialized, advice))?,
            vendor: &Vendor {
                prefix: "nvrtc",
                code: "CUBIN",
                target_option: "--gpu-architecture",
                options: &["--std=c++17", "--fmad=false", "-default-device"],
                is_concurrent: true,
            },
        })
    }

    #[cfg(any(test, feature = "amd"))]
    pub fn hiprtc() -> Result<Self> {
        // Before ROCm 5.3 it is part of the runtime.
        let names = [
            "libhiprtc.so",
            "libhiprtc.so.7",
            "libhiprtc.so.6",
            "libhiprtc.so.5",
            "libamdhip64.so",
        ];
        // SAFETY: loading hiprtc runs nothing but its own initialisers.
        let library = names.into_iter().find_map(|name| unsafe { Library::new(name) }.ok());
        let advice =
            "hiprtc (libhiprtc.so) was not found: add ROCm's lib folder to LD_LIBRARY_PATH";
        let library = library.ok_or(Error::new(HipError::NotInitialized, advice))?;
        Ok(Self {
            library: Box::leak(Box::new(library)),
            vendor: &Vendor {
                prefix: "hiprtc",
                code: "Code",
                target_option: "--offload-arch",
                options: &["-std=c++17", "-O3", "-ffp-contract=off"],
                is_concurrent: false,
            },
        })
    }

    pub fn is_concurrent(&self) -> bool {
        self.vendor.is_concurrent
    }

    /// All that decides what `compile` gives.
    pub fn recipe(&self, kernel: &Kernel, target: &str) -> String {
        let (mut major, mut minor) = (0, 0);
        // SAFETY: the types are the documented ones. A library without a version counts as 0.0.
        let _ =
            unsafe { call!(self, "Version", &mut major => *mut c_int, &mut minor => *mut c_int) };
        format!("{:?}", (major, minor, self.options(target), kernel.name, kernel.sources))
    }

    pub fn compile(&self, kernel: &Kernel, target: &str) -> Result<Binary> {
        let (main, headers): (Vec<_>, Vec<_>) =
            kernel.sources.iter().partition(|(name, _)| *name == kernel.file);
        let names = Texts::new(main.iter().chain(&headers).map(|(name, _)| name));
        let texts = Texts::new(main.iter().chain(&headers).map(|(_, text)| text));
        let mut program = ptr::null_mut();
        // SAFETY: the types are the documented ones, the strings outlive the program, and the
        // program is destroyed once, after its last use.
        let built = unsafe {
            let created = call!(self, "CreateProgram",
                &mut program => *mut Program, texts.pointers[0] => Text, names.pointers[0] => Text,
                headers.len() as c_int => c_int,
                texts.pointers[1..].as_ptr() => *const Text, names.pointers[1..].as_ptr() => *const Text);
            created.and_then(|()| {
                let built = self.build(program, kernel, target);
                call!(self, "DestroyProgram", &mut program => *mut Program).and(built)
            })
        };
        built.map_err(|why| {
            let message = format!("cannot compile kernel {} for {target}: {why}", kernel.name);
            Error::new(HipError::InvalidImage, message)
        })
    }

    fn options(&self, target: &str) -> Vec<String> {
        // Only code for exactly this chip may declare more than 48 KiB of shared memory.
        let target = if target == "sm_90" { "sm_90a" } else { target };
        let fixed = self.vendor.options.iter().map(|&option| option.into());
        fixed.chain([format!("{}={target}", self.vendor.target_option)]).collect()
    }

    /// # Safety
    /// The program must be live.
    unsafe fn build(
        &self,
        program: Program,
        kernel: &Kernel,
        target: &str,
    ) -> std::result::Result<Binary, String> {
        let (name, options) = (Texts::new([kernel.name]), Texts::new(self.options(target)));
        let (name, options) = (name.pointers[0], &options.pointers);
        let mut symbol = ptr::null();
        // SAFETY: the types are the documented ones, and the lowered name is copied while the
        // program that owns it lives.
        unsafe {
            call!(self, "AddNameExpression", program => Program, name => Text)?;
            let compiled = call!(self, "CompileProgram",
                program => Program, options.len() as c_int => c_int, options.as_ptr() => *const Text);
            if let Err(why) = compiled {
                let log = self.output(program, "ProgramLog")?;
                return Err(format!("{why}\n{}", String::from_utf8_lossy(&log)));
            }
            call!(self, "GetLoweredName", program => Program, name => Text, &mut symbol => *mut Text)?;
            Ok(Binary {
                symbol: CStr::from_ptr(symbol).into(),
                code: self.output(program, self.vendor.code)?,
            })
        }
    }

    /// # Safety
    /// The program must be live.
    unsafe fn output(&self, program: Program, what: &str) -> std::result::Result<Vec<u8>, String> {
        let mut size = 0;
        // SAFETY: the types are the documented ones, and the buffer has the size asked for.
        unsafe {
            call!(self, format!("Get{what}Size"), program => Program, &mut size => *mut usize)?;
            let mut bytes = vec![0; size];
            call!(self, format!("Get{what}"), program => Program, bytes.as_mut_ptr() => *mut u8)?;
            Ok(bytes)
        }
    }
}

/// An array of C strings.
struct Texts {
    pointers: Vec<Text>,
    _owned: Vec<CString>,
}

impl Texts {
    fn new(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let to_c = |text: &str| CString::new(text).expect("sources and options hold no NUL");
        let owned: Vec<_> = texts.into_iter().map(|text| to_c(text.as_ref())).collect();
        Self { pointers: owned.iter().map(|text| text.as_ptr()).collect(), _owned: owned }
    }
}

/// Declares a test for each target that compiles every kernel for it.
#[cfg(test)]
macro_rules! targets {
    ($reason:literal, $($compiler:ident: $target:ident),*) => {$(
        #[test]
        #[ignore = $reason]
        fn $target() {
            super::tests::compile_every_kernel(super::Compiler::$compiler(), stringify!($target));
        }
    )*};
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel;

    pub fn compile_every_kernel(compiler: Result<Compiler>, target: &str) {
        let compiler = compiler.unwrap();
        for kernel in kernel::all() {
            let compiled = compiler.compile(kernel, target);
            let Binary { symbol, code } = compiled.unwrap_or_else(|e| panic!("{}", e.message));
            let symbol = symbol.as_bytes();
            assert!(code.starts_with(b"\x7fELF"), "{} is no code object", kernel.name);
            assert!(code.windows(symbol.len()).any(|bytes| bytes == symbol), "{}", kernel.name);
        }
    }

    targets!("needs NVRTC or hiprtc; .ci/amd runs it", nvrtc: sm_90, hiprtc: gfx942);
}

/// Older NVIDIA chips take other paths through `kernels/parts/staging.h`.
#[cfg(test)]
mod more_targets {
    targets!("needs NVRTC, and minutes", nvrtc: sm_75, nvrtc: sm_80);
    targets!("needs hiprtc, and minutes", hiprtc: gfx90a, hiprtc: gfx1100);
}
