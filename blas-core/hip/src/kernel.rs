//! The kernels that the build script found, and how arguments reach them.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use crate::abi::enums::Operation;
use crate::operands::{Array, Matrix, ScalarValue, Vector};

/// One instance of a kernel template.
pub struct Kernel {
    /// Its position in [`all`].
    pub index: usize,
    /// The C++ expression that names it, such as `rot<c32, f32>`.
    pub name: &'static str,
    /// Its template arguments. A `bool` is 0 or 1.
    pub types: &'static [&'static str],
    pub numbers: &'static [i64],
    pub file: &'static str,
    /// The name and text of `file` and all that it includes.
    pub sources: &'static [(&'static str, &'static str)],
    pub cpu: &'static CpuEntry,
}

/// A kernel as the host compiler built it: `Entry` in the CPU runtime's prelude.
#[repr(C)]
pub struct CpuEntry {
    pub run: unsafe extern "C" fn(context: *const c_void, arguments: *const Slot),
    /// A hash of the sizes of its parameters.
    pub layout: usize,
}

/// Room for any one argument.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Slot(pub MaybeUninit<[u8; 64]>);

pub struct Template(&'static [Kernel]);

impl Template {
    /// The instance whose arguments are spelled so.
    pub fn of(&self, types: &[&str]) -> &'static Kernel {
        self.with(types, &[])
    }

    /// The first number of each instance that has these `types`.
    pub fn numbers_after(&self, types: &[&str]) -> impl Iterator<Item = i64> + Clone {
        let has_them = move |kernel: &&Kernel| kernel.types == types;
        self.0.iter().filter(has_them).map(|kernel| kernel.numbers[0])
    }

    /// The instance whose arguments are `types` and then `numbers`.
    pub fn with(&self, types: &[&str], numbers: &[i64]) -> &'static Kernel {
        let is_wanted =
            |kernel: &&Kernel| kernel.numbers.iter().eq(numbers) && kernel.types == types;
        self.0.iter().find(is_wanted).unwrap_or_else(|| {
            let Kernel { file, name, .. } = self.0[0];
            panic!("{file} lists {name}, but no such instance for {types:?} and {numbers:?}")
        })
    }
}

/// Plain data that a kernel has a parameter type for.
pub trait Argument {}

impl Argument for i64 {}
impl Argument for Operation {}
impl<T> Argument for Array<T> {}
impl<T> Argument for Matrix<T> {}
impl<T> Argument for ScalarValue<T> {}
impl<T> Argument for Vector<T> {}

pub fn all() -> impl Iterator<Item = &'static Kernel> {
    TEMPLATES.iter().flat_map(|template| template.0)
}

pub use table::*;

/// A `Template` for each `__global__` function, under its name in capitals.
#[allow(unsafe_code)]
mod table {
    use super::{CpuEntry, Kernel, Template};

    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}
