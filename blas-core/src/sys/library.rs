//! A library under test, as a way to look up symbols.

use super::Function;
use crate::{Error, Result};
use libloading::os::unix;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::path::Path;

/// The address of a C function, by name.
pub type Lookup = fn(&str) -> Option<*const c_void>;

pub struct Library(Source);

enum Source {
    Linked(Lookup),
    /// Never unloaded: BLAS libraries leave threads and exit handlers behind.
    Loaded(ManuallyDrop<unix::Library>),
}

impl Library {
    /// A library that is linked into this program.
    pub fn linked(lookup: Lookup) -> Self {
        Self(Source::Linked(lookup))
    }

    pub fn open(path: &Path) -> Result<Self> {
        // SAFETY: running this library's code, initialisers included, is what the user asked for.
        let library =
            unsafe { unix::Library::open(Some(path), unix::RTLD_LAZY | unix::RTLD_LOCAL) };
        library.map(|library| Self(Source::Loaded(ManuallyDrop::new(library)))).map_err(|error| {
            let cause = std::error::Error::source(&error)
                .map_or_else(|| error.to_string(), ToString::to_string);
            Error(format!("cannot load {}: {cause}", path.display()))
        })
    }

    /// A function of the library itself, or of one that it depends on.
    pub fn function(&self, name: &str) -> Option<Function> {
        let address = match &self.0 {
            Source::Linked(lookup) => lookup(name)?,
            // SAFETY: only the symbol's address is taken.
            Source::Loaded(library) => *unsafe { library.get::<*const c_void>(name) }.ok()?,
        };
        Function::at(address)
    }

    pub fn require(&self, name: &str) -> Result<Function> {
        self.function(name).ok_or_else(|| Error(format!("the library has no `{name}`")))
    }

    /// Whether this is `blas-hip`, which promises the conventions too.
    pub fn is_bundled(&self) -> bool {
        self.function(super::hip::ERROR_MESSAGE).is_some()
    }
}
