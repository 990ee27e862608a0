//! Writes `blas_hip.h` and `blas_hip.f90` into the folder given, or the current one.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).unwrap_or(".".into()));
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("blas_hip.h"), blas_hip::C_HEADER)?;
    fs::write(folder.join("blas_hip.f90"), blas_hip::FORTRAN_MODULE)
}
