//! Where rocblas-bench's CSV header does not follow from a signature. Scripts count its columns.

use super::function::Function;
use super::request::Request;
use crate::dialect::Form;
use crate::spec::{Param, Routine, Structure, Type};

pub type Column = (&'static str, String);

enum Place {
    After(&'static str),
    Last,
    LastIfPlain,
    Nowhere,
}

/// Routines, a column, and where it stands for them.
const HABITS: [(&[&str], &str, Place); 7] = [
    (&["dot", "dotu", "dotc", "dot_ex", "dotc_ex"], "algo", Place::Last),
    (&["rot_ex"], "stride_x", Place::After("incx")),
    (&["spmv", "hpmv"], "lda", Place::After("alpha")),
    (&["dgmm"], "stride_x", Place::Nowhere),
    (&["syr2k", "syrkx", "gemmt", "geam_ex"], "beta", Place::After("ldb")),
    (&["trmm"], "outofplace", Place::LastIfPlain),
    (&["gemm_ex"], "batch_count", Place::Last),
];

pub fn rearrange(columns: &mut Vec<Column>, function: Function, request: &Request) {
    let routine = function.subject.routine.name;
    for (_, name, place) in HABITS.iter().filter(|habit| habit.0.contains(&routine)) {
        let own = columns.extract_if(.., |column| column.0 == *name).next().map(|column| column.1);
        let position = match place {
            Place::After(other) => columns.iter().position(|it| it.0 == *other).map(|it| it + 1),
            Place::Last => Some(columns.len()),
            Place::LastIfPlain => (function.form == Form::Plain).then_some(columns.len()),
            Place::Nowhere => None,
        };
        if let (Some(position), Some(value)) = (position, own.or_else(|| echo(name, request))) {
            columns.insert(position, (name, value));
        }
    }
}

/// A flag that is printed though the function does not take it.
fn echo(name: &str, request: &Request) -> Option<String> {
    let value = match name {
        "algo" => request.algo,
        "lda" => request.lda.unwrap_or(request.n),
        "outofplace" => request.outofplace.into(),
        "batch_count" => request.batch_count,
        _ => return None,
    };
    Some(value.to_string())
}

/// Whether there is a column of Gflops: not for a search, or for work on single values.
pub fn has_flops(routine: &'static Routine) -> bool {
    routine.params.iter().any(Param::is_array)
        && routine.outputs().all(|(_, output)| output.ty != Type::Index)
}

/// Whether there is a column of GB/s: not for Level 3, a solve, or work on single values.
pub fn has_bytes(routine: &Routine) -> bool {
    routine.params.iter().any(Param::is_array)
        && routine.level() < 3
        && routine.params.iter().all(|param| param.structure() != Structure::Invertible)
}
