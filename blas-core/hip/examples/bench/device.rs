//! The two libraries, called alike, and device memory.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::process;

use libloading::Library;

/// Every parameter here is an integer or a pointer, and 64-bit Linux lets a caller pass extras.
type Words = [usize; 13];
#[rustfmt::skip]
type Raw = unsafe extern "C" fn(
    usize, usize, usize, usize, usize, usize, usize, usize, usize, usize, usize, usize, usize,
) -> i32;

const COPY_BY_ADDRESS: usize = 4;

/// A C function with its arguments.
pub struct Call {
    name: String,
    function: Raw,
    words: Words,
}

impl Call {
    fn new(name: &str, function: Option<*const c_void>, arguments: &[usize]) -> Self {
        let function = function.unwrap_or_else(|| fail(&format!("there is no function {name}")));
        let mut words = Words::default();
        words[..arguments.len()].copy_from_slice(arguments);
        // SAFETY: see `Words`.
        let function = unsafe { transmute::<*const c_void, Raw>(function) };
        Self { name: name.into(), function, words }
    }

    pub fn ours(name: &str, arguments: &[usize]) -> Self {
        Self::new(name, blas_hip::symbol(name), arguments)
    }

    pub fn run(&self) {
        let [a, b, c, d, e, f, g, h, i, j, k, l, m] = self.words;
        // SAFETY: the benchmark passes each function its documented arguments.
        let status = unsafe { (self.function)(a, b, c, d, e, f, g, h, i, j, k, l, m) };
        if status != 0 {
            fail(&format!("{} returned {status}. {}", self.name, error_message()));
        }
    }
}

fn error_message() -> String {
    let function = blas_hip::symbol("blas_hip_error_message").expect("it is always exported");
    // SAFETY: this is its signature, and it returns null or a C string.
    unsafe {
        let text = transmute::<*const c_void, extern "C" fn() -> *const c_char>(function)();
        let text = text.as_ref().map(|text| CStr::from_ptr(text));
        text.unwrap_or_default().to_string_lossy().into()
    }
}

pub fn fail(message: &str) -> ! {
    eprintln!("error: {message}");
    process::exit(1)
}

/// Runs a call whose first parameter points to the handle or address that it makes.
fn make(call: impl FnOnce(usize) -> Call) -> usize {
    let mut made = 0;
    call(&raw mut made as usize).run();
    made
}

pub fn allocate(bytes: usize) -> usize {
    make(|out| Call::ours("hipMalloc", &[out, bytes]))
}

/// A handle of each library, on one stream.
pub struct Libraries {
    cublas: Library,
    stream: usize,
    handles: [usize; 2],
}

impl Libraries {
    pub fn open() -> Self {
        let stream = make(|out| Call::ours("hipStreamCreateWithFlags", &[out, 1]));
        let names = ["libcublas.so", "libcublas.so.13", "libcublas.so.12"];
        // SAFETY: loading cuBLAS runs nothing but its own initialisers.
        let cublas = names.into_iter().find_map(|name| unsafe { Library::new(name) }.ok());
        let cublas = cublas.unwrap_or_else(|| fail("add cuBLAS's folder to LD_LIBRARY_PATH"));
        let mut both = Self { cublas, stream, handles: [0; 2] };
        both.handles = [
            make(|out| Call::ours("hipblasCreate", &[out])),
            make(|out| both.theirs("cublasCreate_v2", &[out])),
        ];
        both.calls("SetStream", "_v2", |_| vec![stream]).iter().for_each(Call::run);
        both
    }

    fn theirs(&self, name: &str, arguments: &[usize]) -> Call {
        // SAFETY: only the address is taken.
        let function = unsafe { self.cublas.get::<*const c_void>(name.as_bytes()) };
        Call::new(name, function.ok().map(|function| *function), arguments)
    }

    /// The same call in hipBLAS (side 0) and cuBLAS (side 1).
    pub fn calls(
        &self,
        stem: &str,
        cublas_suffix: &str,
        arguments: impl Fn(usize) -> Vec<usize>,
    ) -> [Call; 2] {
        let all = |side: usize| [vec![self.handles[side]], arguments(side)].concat();
        [
            Call::ours(&format!("hipblas{stem}"), &all(0)),
            self.theirs(&format!("cublas{stem}{cublas_suffix}"), &all(1)),
        ]
    }

    pub fn copy(&self, to: usize, from: usize, bytes: usize) -> Call {
        Call::ours("hipMemcpyAsync", &[to, from, bytes, COPY_BY_ADDRESS, self.stream])
    }

    pub fn wait(&self) {
        Call::ours("hipStreamSynchronize", &[self.stream]).run();
    }

    pub fn upload(&self, to: usize, bytes: &[u8]) {
        self.copy(to, bytes.as_ptr() as usize, bytes.len()).run();
        self.wait();
    }

    pub fn download(&self, from: usize, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.copy(bytes.as_mut_ptr() as usize, from, count).run();
        self.wait();
        bytes
    }
}
