//! Writes files so that a reader sees the old contents or the new, never a part.

use blas_core::{Error, Result};
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use tempfile::NamedTempFile;

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error(format!("cannot write {}: {}", path.display(), error.kind()))
}

/// A pipe or a device, such as `/dev/stdout`, is written to and not replaced.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
        || path.starts_with("/dev")
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let permissions = fs::metadata(path)
        .map_or(fs::Permissions::from_mode(0o666), |metadata| metadata.permissions());
    tempfile::Builder::new().permissions(permissions).tempfile_in(path.parent().unwrap_or(path))
}

pub fn check_writable(path: &Path) -> Result<()> {
    if is_stream(path) { Ok(()) } else { draft_beside(path).map(drop).map_err(cannot_write(path)) }
}

pub fn replace(path: &Path, text: &str) -> Result<()> {
    if is_stream(path) {
        return fs::write(path, text).map_err(cannot_write(path));
    }
    // A link stays a link.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let write = || {
        let mut draft = draft_beside(&target)?;
        draft.write_all(text.as_bytes())?;
        draft.persist(&target).map(drop).map_err(io::Error::from)
    };
    write().map_err(cannot_write(path))
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(cannot_write(path))
}
