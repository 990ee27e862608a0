//! A library under test, as a way to look up symbols.

use super::Function;
use super::device::{ERROR_MESSAGE, Runtime};
use crate::dialect::Dialect;
use crate::{Error, Result};
use libloading::os::unix;
use std::ffi::c_void;
use std::path::Path;
use std::sync::OnceLock;

/// The address of a C function, by name.
pub type Lookup = fn(&str) -> Option<*const c_void>;

pub struct Library {
    source: Source,
    runtime: OnceLock<Result<Box<Runtime>>>,
}

#[derive(Clone, Copy)]
enum Source {
    Linked(Lookup),
    /// Never unloaded: BLAS libraries leave threads and exit handlers behind.
    Loaded(&'static unix::Library),
}

impl Library {
    const fn of(source: Source) -> Self {
        Self { source, runtime: OnceLock::new() }
    }

    /// A library that is linked into this program.
    pub const fn linked(lookup: Lookup) -> Self {
        Self::of(Source::Linked(lookup))
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with(path, 0).map_err(|error| {
            let cause = std::error::Error::source(&error)
                .map_or_else(|| error.to_string(), ToString::to_string);
            Error(format!("cannot load {}: {cause}", path.display()))
        })
    }

    /// `None` unless this process has loaded it already.
    pub(super) fn if_loaded(path: &Path) -> Option<Self> {
        Self::open_with(path, libc::RTLD_NOLOAD).ok()
    }

    fn open_with(path: &Path, flags: i32) -> std::result::Result<Self, libloading::Error> {
        // SAFETY: running this library's code, initialisers included, is what the user asked for.
        let library =
            unsafe { unix::Library::open(Some(path), unix::RTLD_LAZY | unix::RTLD_LOCAL | flags) }?;
        Ok(Self::of(Source::Loaded(Box::leak(Box::new(library)))))
    }

    /// Another way to the same symbols.
    pub(super) fn alias(&self) -> Self {
        Self::of(self.source)
    }

    /// The runtime under a device library. Asking starts it, which a later fork does not survive.
    pub(crate) fn runtime(&self) -> Result<&Runtime> {
        self.runtime
            .get_or_init(|| Runtime::under(self).map(Box::new))
            .as_deref()
            .map_err(Clone::clone)
    }

    /// A function of the library itself, or of one that it depends on.
    pub fn function(&self, name: &str) -> Option<Function> {
        // Under a vendor's hipBLAS, the bundled backend's own would fill in for what that lacks.
        let shows_through = |found: Function| {
            let home = |name| self.symbol(name).map(Function::home);
            name.starts_with("hipblas")
                && home(ERROR_MESSAGE) == Some(found.home())
                && !self.is_bundled_itself()
        };
        self.symbol(name)
            .filter(|&found| matches!(self.source, Source::Linked(_)) || !shows_through(found))
    }

    fn symbol(&self, name: &str) -> Option<Function> {
        let address = match self.source {
            Source::Linked(lookup) => lookup(name)?,
            // SAFETY: only the symbol's address is taken.
            Source::Loaded(library) => *unsafe { library.get::<*const c_void>(name) }.ok()?,
        };
        Function::at(address)
    }

    pub fn require(&self, name: &str) -> Result<Function> {
        self.function(name).ok_or_else(|| Error(format!("the library has no `{name}`")))
    }

    /// Whether calls in this dialect go to a hipBLAS that passes them on to cuBLAS.
    pub fn is_over_cublas(&self, dialect: Dialect) -> bool {
        dialect == Dialect::Hipblas && self.function("cublasCreate_v2").is_some()
    }

    /// Whether `blas-hip` does the work.
    pub fn is_bundled(&self) -> bool {
        self.function(ERROR_MESSAGE).is_some()
    }

    /// Whether the hipBLAS functions are those of `blas-hip` too, and not a vendor's on top of it.
    pub fn is_bundled_itself(&self) -> bool {
        let [own, hipblas] =
            [ERROR_MESSAGE, "hipblasCreate"].map(|name| self.symbol(name).map(Function::home));
        own.is_some() && own == hipblas
    }
}
