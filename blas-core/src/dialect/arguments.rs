//! The argument list of a call, in a form that can be both passed and printed.

use super::Entry;
use crate::call::Call;
use crate::case::{Layout, Outline, Problem};
use crate::element::{Element, Format};
use crate::spec::{Generic, Param};

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub role: Role,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Handle,
    /// Row or column major.
    Order,
    Param(usize),
    /// An operand's inc or ld.
    Step(usize),
    Stride(usize),
    /// The argument that names an operand's type.
    Type(usize),
    Generic(Generic),
    GroupCount,
    BatchCount,
    /// The length that Fortran passes unseen for an option letter.
    Length(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Handle,
    Null,
    Int(i64),
    Real(Format, f64),
    /// A pointer to an integer, or to a letter.
    IntAt(i64),
    /// A pointer to the first batch in a buffer.
    Data(usize),
    /// A pointer to an array of pointers, one to each batch in a buffer.
    Table(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Returns {
    #[default]
    Nothing,
    Status,
    /// The value of an output, passed back as this type.
    Output(usize, Element),
}

impl Role {
    pub fn name(self, params: &[Param]) -> String {
        match self {
            Self::Handle => "handle".to_owned(),
            Self::Order => "order".to_owned(),
            Self::Param(param) => params[param].name.to_owned(),
            Self::Step(param) => {
                format!("{}{}", params[param].step_name().unwrap_or_default(), params[param].name)
            }
            Self::Stride(param) => format!("stride_{}", params[param].name),
            Self::Type(param) => format!("{}_type", params[param].name),
            Self::Generic(generic) => generic.to_string(),
            Self::GroupCount => "group_count".to_owned(),
            Self::BatchCount => "batch_count".to_owned(),
            Self::Length(param) => format!("{}_len", params[param].name),
        }
    }
}

/// What every dialect needs to list a call's arguments.
pub(super) struct Lister<'a> {
    pub entry: &'a Entry,
    pub problem: &'a Problem,
    pub layout: &'a Layout,
    outlines: &'a [Outline],
    pub call: &'a mut Call,
}

impl Entry {
    /// Fills in the arguments of a call whose buffers are laid out.
    pub(crate) fn list_arguments(
        &self,
        problem: &Problem,
        layout: &Layout,
        outlines: &[Outline],
        call: &mut Call,
    ) {
        call.arguments.clear();
        call.descriptors = None;
        let mut lister = Lister { entry: self, problem, layout, outlines, call };
        if self.dialect.is_netlib() { lister.list_netlib() } else { lister.list_device() }
    }
}

impl Lister<'_> {
    pub fn push(&mut self, role: Role, value: Value) {
        self.call.arguments.push(Argument { role, value });
    }

    pub fn push_type(&mut self, role: Role, param: usize) {
        let retyped = self.layout.retyped.filter(|&(retyped, _)| retyped == param);
        let element = retyped.map_or(self.entry.subject.element(param), |(_, element)| element);
        let code = self.entry.type_code(param, element).expect("a spec's types have codes");
        self.push(role, Value::Int(code));
    }

    /// A `Fixed` parameter, unless the form or the dialect leaves it out.
    pub fn push_fixed(&mut self, param: usize, value: i64, is_stride: bool, int: fn(i64) -> Value) {
        let own = self.entry.departures().fixed.iter().find(|(fixed, _)| *fixed == param);
        let is_taken = !is_stride || self.entry.form == super::Form::Strided;
        if let Some(value) = own.map_or(Some(value), |&(_, value)| value).filter(|_| is_taken) {
            self.push(Role::Param(param), int(value));
        }
    }

    /// An operand's pointer, then its type, its inc or ld and its stride if it has them.
    pub fn push_operand(&mut self, param: usize, int: fn(i64) -> Value) {
        let (declared, place) =
            (&self.entry.subject.routine.params[param], self.layout.places[param]);
        let home = self.layout.home_of(param);
        let is_there = self.call.buffers[home].in_use;
        let pointer = match self.entry.form {
            _ if !is_there => Value::Null,
            super::Form::Batched if declared.is_batched() => Value::Table(home),
            _ => Value::Data(home),
        };
        self.push(Role::Param(param), pointer);
        if self.entry.subject.routine.typed.contains(&param) {
            self.push_type(Role::Type(param), param);
        }
        match declared.step_name() {
            Some("ld") => self.push(
                Role::Step(param),
                int(self.outlines[param].ld(place.pad, self.layout.row_major)),
            ),
            Some(_) => self.push(
                Role::Step(param),
                int(if self.problem.constant.contains(param) { 0 } else { place.inc }),
            ),
            None => {}
        }
        if self.entry.form == super::Form::Strided && declared.is_batched() {
            let stride =
                if is_there { self.call.buffers[home].stride(self.problem.batches()) } else { 0 };
            self.push(Role::Stride(param), int(stride as i64));
        }
    }
}
