//! The names and arguments of the libraries that work on a device.

use super::arguments::Lister;
use super::{Api, Convention, Dialect, Entry, Form, Returns, Role, Value};
use crate::spec::{Choice, Kind, Lack, Letter, Subject};
use heck::ToUpperCamelCase;

impl Api {
    /// Every entry point that a HIP library may have for a typed routine, the main one of each form first.
    pub fn all_hip(subject: Subject) -> impl Iterator<Item = Self> {
        let dialects = [Dialect::Rocblas, Dialect::Hipblas, Dialect::Hipsparse];
        dialects.into_iter().flat_map(move |dialect| Self::all(dialect, subject))
    }

    /// The same for one device dialect.
    pub fn all(dialect: Dialect, subject: Subject) -> impl Iterator<Item = Self> {
        [(false, false), (true, false), (false, true), (true, true)]
            .into_iter()
            .filter(move |&(wide, _)| !wide || !subject.precision.lacks.contains(&Lack::Wide))
            .flat_map(move |(wide, fortran)| {
                dialect.forms(subject).into_iter().map(move |form| Self {
                    dialect,
                    form,
                    wide,
                    fortran,
                })
            })
    }

    /// The name of its test, such as `strided_c_64_rocblas`.
    pub fn label(self) -> String {
        let form = format!("{:?}", self.form).to_lowercase();
        format!(
            "{form}_{}{}_{}",
            if self.fortran { "fortran" } else { "c" },
            if self.wide { "_64" } else { "" },
            self.dialect
        )
    }

    /// Whether it shares its kernels with a main one, which gets the full sweep.
    pub fn is_secondary(self) -> bool {
        self.wide || self.fortran || self.dialect == Dialect::Hipblas
    }

    /// Its function under the name that every version of the library has.
    pub fn hip_entry(self, subject: Subject) -> Entry {
        self.spelled(subject, false, false)
    }

    /// That, and the twins that hipBLAS 2 adds: `_v2` for its newer complex and type arguments,
    /// and one for an optional parameter.
    pub fn hip_entries(self, subject: Subject) -> Vec<Entry> {
        let routine = subject.routine;
        let has_v2 = self.dialect == Dialect::Hipblas
            && (routine.compute_type().is_some() || subject.is_complex());
        let has_optional = self.dialect.departures(routine).optional.is_some();
        [(false, false), (true, false), (false, true), (true, true)]
            .into_iter()
            .filter(|&(v2, optional)| (has_v2 || !v2) && (has_optional || !optional))
            .map(|(v2, optional)| self.spelled(subject, v2, optional))
            .collect()
    }

    /// The names that one of NVIDIA's functions may have. The first that the library has is the
    /// one: cuBLAS keeps functions without a handle under the names without `_v2`.
    pub fn nvidia_entries(self, subject: Subject) -> Vec<Entry> {
        let (routine, plain) = (subject.routine, self.spelled(subject, false, false));
        // As in `cublasHSHgemvBatched`.
        let prefix = subject.name().strip_suffix(routine.name).unwrap_or_default();
        let shouting =
            plain.symbol.replacen(&prefix.to_upper_camel_case(), &prefix.to_uppercase(), 1);
        let names = match routine.cusparse.generic {
            Some((name, _)) if self.dialect == Dialect::Cusparse => vec![format!("cusparse{name}")],
            _ => vec![self.spelled(subject, true, false).symbol, plain.symbol.clone(), shouting],
        };
        names
            .into_iter()
            .map(|symbol| Entry {
                symbol,
                has_runtime_types: true,
                is_nvidia: true,
                ..plain.clone()
            })
            .collect()
    }

    fn spelled(self, subject: Subject, v2: bool, has_optional: bool) -> Entry {
        let (Self { dialect, form, wide, fortran }, routine) = (self, subject.routine);
        let batched = ["", "_batched", "_strided_batched"][form as usize];
        let mut name = match routine.compute_type().and(routine.name.strip_suffix("_ex")) {
            Some(stem) => format!("{stem}{batched}_ex"),
            None => format!("{}{batched}", subject.name()),
        };
        if let Some(optional) = dialect.departures(routine).optional.filter(|_| has_optional) {
            name += &format!("_with_{}", routine.params[optional].name);
        }
        let mut symbol = match dialect {
            Dialect::Rocblas => format!("rocblas_{name}"),
            _ => format!("{dialect}{}", name.to_upper_camel_case()),
        };
        for (applies, suffix) in [(v2, "_v2"), (wide, "_64"), (fortran, "_fortran")] {
            symbol += if applies { suffix } else { "" };
        }
        Entry {
            subject,
            dialect,
            form,
            wide,
            symbol,
            convention: Convention::default(),
            has_runtime_types: v2,
            is_nvidia: false,
            has_optional,
            is_secondary: self.is_secondary(),
        }
    }
}

impl Lister<'_> {
    fn code(&self, choice: Choice, letter: Letter) -> i64 {
        let from_zero = choice.code(letter) - choice.code(choice.letters()[0]);
        match (self.entry.dialect, choice, letter) {
            (Dialect::Cublas, Choice::Uplo, Letter::U | Letter::L) => 1 - from_zero,
            (Dialect::Cublas, ..) => from_zero,
            _ => choice.code(letter),
        }
    }

    pub(super) fn list_device(&mut self) {
        let (entry, departures) = (self.entry, self.entry.departures());
        self.call.returns = Returns::Status;
        self.push(Role::Handle, if self.layout.null_handle { Value::Null } else { Value::Handle });
        if let Some((_, arguments)) = departures.generic {
            return self.list_generic(arguments);
        }
        let mut batch_count =
            (entry.form != Form::Plain).then_some(Value::Int(self.problem.batch_count));
        for (param, declared) in entry.subject.routine.params.iter().enumerate() {
            let follows_the_data =
                matches!(declared.kind, Kind::Result | Kind::ComputeType | Kind::Fixed { .. });
            if let Some(count) = batch_count.take_if(|_| follows_the_data) {
                self.push(Role::BatchCount, count);
            }
            let role = Role::Param(param);
            match declared.kind {
                _ if entry.forced_alias().is_some_and(|alias| alias.output == param) => {}
                _ if departures.optional == Some(param) && !entry.has_optional => {}
                Kind::Choice(choice) => {
                    self.push(role, Value::Int(self.code(choice, self.problem.letter(param))))
                }
                Kind::Size => self.push(role, Value::Int(self.problem.int(param))),
                Kind::ComputeType => self.push_type(role, param),
                Kind::Fixed { value, is_stride } => {
                    self.push_fixed(param, value, is_stride, Value::Int)
                }
                _ => self.push_operand(param, Value::Int),
            }
        }
        if let Some(count) = batch_count {
            self.push(Role::BatchCount, count);
        }
    }
}
