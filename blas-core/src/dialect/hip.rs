//! rocBLAS, hipBLAS and hipSPARSE.

use super::arguments::Lister;
use super::{Api, Convention, Dialect, Entry, Form, Returns, Role, Value};
use crate::spec::{Kind, Outcome, Subject};

/// The functions that manage a library's handle.
pub struct HipNames {
    pub create: &'static str,
    pub destroy: &'static str,
    pub set_stream: &'static str,
    pub set_pointer_mode: &'static str,
}

const ROCBLAS_STATUSES: &str = "success invalid_handle not_implemented invalid_pointer invalid_size memory_error \
    internal_error perf_degraded size_query_mismatch size_increased size_unchanged invalid_value continue \
    check_numerics_fail excluded_from_build arch_mismatch";
const HIPBLAS_STATUSES: &str = "SUCCESS NOT_INITIALIZED ALLOC_FAILED INVALID_VALUE MAPPING_ERROR EXECUTION_FAILED \
    INTERNAL_ERROR NOT_SUPPORTED ARCH_MISMATCH HANDLE_IS_NULLPTR INVALID_ENUM UNKNOWN";
const HIPSPARSE_STATUSES: &str = "SUCCESS NOT_INITIALIZED ALLOC_FAILED INVALID_VALUE ARCH_MISMATCH MAPPING_ERROR \
    EXECUTION_FAILED INTERNAL_ERROR MATRIX_TYPE_NOT_SUPPORTED ZERO_PIVOT NOT_SUPPORTED INSUFFICIENT_RESOURCES";

impl Dialect {
    pub fn hip_names(self) -> Option<HipNames> {
        let [create, destroy, set_stream, set_pointer_mode] = match self {
            Self::Rocblas => [
                "rocblas_create_handle",
                "rocblas_destroy_handle",
                "rocblas_set_stream",
                "rocblas_set_pointer_mode",
            ],
            Self::Hipblas => {
                ["hipblasCreate", "hipblasDestroy", "hipblasSetStream", "hipblasSetPointerMode"]
            }
            Self::Hipsparse => [
                "hipsparseCreate",
                "hipsparseDestroy",
                "hipsparseSetStream",
                "hipsparseSetPointerMode",
            ],
            Self::F77 | Self::Cblas => return None,
        };
        Some(HipNames { create, destroy, set_stream, set_pointer_mode })
    }

    /// The status that a HIP library returns for an outcome.
    pub fn status(self, outcome: Outcome) -> i32 {
        match (self, outcome) {
            (_, Outcome::Success | Outcome::Zeroed) => 0,
            (Self::Rocblas | Self::Hipblas, Outcome::InvalidHandle) => 1,
            (Self::Rocblas, Outcome::InvalidSize) => 4,
            (Self::Rocblas, Outcome::InvalidValue) => 11,
            (Self::Hipblas, Outcome::InvalidEnum) => 10,
            _ => 3,
        }
    }

    pub fn status_name(self, status: i32) -> String {
        let names = match self {
            Self::Hipblas => HIPBLAS_STATUSES,
            Self::Hipsparse => HIPSPARSE_STATUSES,
            _ => ROCBLAS_STATUSES,
        };
        let name =
            usize::try_from(status).ok().and_then(|status| names.split_whitespace().nth(status));
        name.map_or_else(|| format!("status {status}"), str::to_owned)
    }
}

impl Api {
    /// Every entry point that a HIP library may have for a typed routine, the main one of each form first.
    pub fn all_hip(subject: Subject) -> impl Iterator<Item = Self> {
        [Dialect::Rocblas, Dialect::Hipblas, Dialect::Hipsparse].into_iter().flat_map(
            move |dialect| {
                let variants =
                    [(false, false), (true, false), (false, true), (true, true)].into_iter();
                let variants =
                    variants.filter(move |&(wide, _)| !wide || dialect != Dialect::Hipsparse);
                variants.flat_map(move |(wide, fortran)| {
                    dialect.forms(subject).iter().map(move |&form| Self {
                        dialect,
                        form,
                        wide,
                        fortran,
                    })
                })
            },
        )
    }

    /// The name of its test, such as `strided_c_64`.
    pub fn label(self) -> String {
        let form = format!("{:?}", self.form).to_lowercase();
        format!(
            "{form}_{}{}",
            if self.fortran { "fortran" } else { "c" },
            if self.wide { "_64" } else { "" }
        )
    }

    pub fn hip_entry(self, subject: Subject) -> Entry {
        let Self { dialect, form, wide, fortran } = self;
        let name = subject.name();
        let mut symbol = if dialect == Dialect::Rocblas {
            format!("rocblas_{name}{}", ["", "_batched", "_strided_batched"][form as usize])
        } else {
            format!(
                "{dialect}{}{}{}",
                name[..1].to_uppercase(),
                &name[1..],
                ["", "Batched", "StridedBatched"][form as usize]
            )
        };
        symbol += if wide { "_64" } else { "" };
        symbol += if fortran { "_fortran" } else { "" };
        let is_secondary = wide || fortran || dialect == Dialect::Hipblas;
        Entry {
            subject,
            dialect,
            form,
            wide,
            symbol,
            convention: Convention::default(),
            is_secondary,
        }
    }
}

impl Lister<'_> {
    pub(super) fn list_hip(&mut self) {
        self.call.returns = Returns::Status;
        self.push(Role::Handle, if self.layout.null_handle { Value::Null } else { Value::Handle });
        let mut batch_count =
            (self.entry.form != Form::Plain).then_some(Value::Int(self.problem.batch_count));
        for (param, declared) in self.entry.subject.routine.params.iter().enumerate() {
            if let Some(count) = batch_count.take_if(|_| matches!(declared.kind, Kind::Result)) {
                self.push(Role::BatchCount, count);
            }
            match declared.kind {
                Kind::Choice(choice) => self
                    .push(Role::Param(param), Value::Int(choice.code(self.problem.letter(param)))),
                Kind::Size => self.push(Role::Param(param), Value::Int(self.problem.int(param))),
                _ => self.push_operand(param, Value::Int),
            }
        }
        if let Some(count) = batch_count {
            self.push(Role::BatchCount, count);
        }
    }
}
