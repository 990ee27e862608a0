//! The Fortran 77 interface and CBLAS.

use super::arguments::Lister;
use super::{Dialect, Entry, Form, Returns, Role, Value};
use crate::element::Element;
use crate::spec::{Kind, Letter, Subject};
use serde::{Deserialize, Serialize};

const ROW_MAJOR: i64 = 101;
const COLUMN_MAJOR: i64 = 102;
const UNKNOWN_ORDER: i64 = 104;

/// What differs between CPU libraries of one dialect.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Convention {
    pub prefix: String,
    pub suffix: String,
    /// Whether integers are 64 bits wide.
    pub wide: bool,
    pub returns: ReturnStyle,
    /// Whether the library's error reports cannot be intercepted.
    pub hides_errors: bool,
}

/// How a Fortran function passes back its value.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum ReturnStyle {
    /// As C does.
    #[default]
    Gnu,
    /// A complex value through a first argument.
    Intel,
    /// Likewise, and a `real` as a `double`.
    F2c,
}

impl Convention {
    /// The entry point that a library with this convention would have under one of the routine's names.
    pub fn entry(&self, subject: Subject, dialect: Dialect, form: Form, name: &str) -> Entry {
        let typed = subject.name().replacen(subject.routine.name, name, 1);
        let has_complex_result = |(param, declared): (usize, &crate::spec::Param)| {
            matches!(declared.kind, Kind::Result) && subject.element(param).is_complex()
        };
        let (interface, sub) = match dialect {
            Dialect::Cblas if subject.routine.outputs().any(has_complex_result) => {
                ("cblas_", "_sub")
            }
            Dialect::Cblas => ("cblas_", ""),
            _ => ("", ""),
        };
        let batch = ["", "_batch", "_batch_strided"][form as usize];
        let symbol = format!("{}{interface}{typed}{sub}{batch}{}", self.prefix, self.suffix);
        Entry {
            subject,
            dialect,
            form,
            wide: self.wide,
            symbol,
            convention: self.clone(),
            has_runtime_types: false,
            is_nvidia: false,
            has_optional: false,
            is_secondary: false,
        }
    }
}

impl Lister<'_> {
    pub(super) fn list_netlib(&mut self) {
        let Entry { subject, dialect, form, .. } = *self.entry;
        let is_fortran = dialect == Dialect::F77;
        // The batched form takes an array of each argument, with an entry for each group of batches.
        let int = if is_fortran || form == Form::Batched { Value::IntAt } else { Value::Int };
        self.call.returns = Returns::Nothing;
        if self.entry.has_order() {
            let order = if self.layout.row_major { ROW_MAJOR } else { COLUMN_MAJOR };
            self.push(
                Role::Order,
                Value::Int(if self.layout.unknown_order { UNKNOWN_ORDER } else { order }),
            );
        }
        for (param, declared) in subject.routine.params.iter().enumerate() {
            let is_real_input = !declared.is_written() && !subject.element(param).is_complex();
            match declared.kind {
                _ if self.entry.forced_alias().is_some_and(|alias| alias.output == param) => {}
                Kind::Choice(_) if is_fortran => {
                    self.push(Role::Param(param), int(self.fortran_letter(param).into()))
                }
                Kind::Choice(choice) => {
                    self.push(Role::Param(param), int(choice.code(self.problem.letter(param))))
                }
                Kind::Size => self.push(Role::Param(param), int(self.problem.int(param))),
                Kind::Scalar | Kind::Value
                    if is_real_input && !is_fortran && form != Form::Batched =>
                {
                    self.push_by_value(param)
                }
                Kind::Result => self.push_result(param),
                Kind::Fixed { value, is_stride } => self.push_fixed(param, value, is_stride, int),
                _ => self.push_operand(param, int),
            }
        }
        if form == Form::Batched {
            self.push(Role::GroupCount, if is_fortran { Value::IntAt(1) } else { Value::Int(1) });
        }
        if form != Form::Plain {
            self.push(Role::BatchCount, int(self.problem.batch_count));
        }
        for (param, _) in subject
            .routine
            .params_where(|param| is_fortran && matches!(param.kind, Kind::Choice(_)))
        {
            self.push(Role::Length(param), Value::Int(1));
        }
    }

    fn fortran_letter(&self, param: usize) -> u8 {
        match self.problem.letter(param) {
            Letter::OVER => b'X',
            Letter::UNDER => b'/',
            Letter(letter) if self.layout.lower_case => letter.to_ascii_lowercase(),
            Letter(letter) => letter,
        }
    }

    fn push_by_value(&mut self, param: usize) {
        let buffer = &mut self.call.buffers[param];
        buffer.in_use = false;
        let value = Value::Real(
            buffer.element.format(),
            buffer.before.get(buffer.element, buffer.start(0)).re,
        );
        self.push(Role::Param(param), value);
    }

    fn push_result(&mut self, param: usize) {
        let (element, convention) = (self.call.buffers[param].element, &self.entry.convention);
        let pointer = super::Argument { role: Role::Param(param), value: Value::Data(param) };
        match (self.entry.dialect, element) {
            (Dialect::Cblas, Element::C32 | Element::C64) => self.call.arguments.push(pointer),
            (Dialect::F77, Element::C32 | Element::C64)
                if convention.returns != ReturnStyle::Gnu =>
            {
                self.call.arguments.insert(0, pointer)
            }
            (Dialect::F77, Element::F32) if convention.returns == ReturnStyle::F2c => {
                self.call.returns = Returns::Output(param, Element::F64)
            }
            _ => self.call.returns = Returns::Output(param, element),
        }
    }
}
