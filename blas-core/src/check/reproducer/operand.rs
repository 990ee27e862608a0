//! One operand's memory, before and after the call, as C declarations.

use super::numbers::{Part, initialiser};
use crate::call::{Buffer, givens};
use crate::case::Edge;
use crate::element::Element;
use crate::oracle::Expected;
use crate::spec::{Kind, Param};

/// What a call may do to one batch of a buffer.
pub enum Change<'a> {
    To(&'a Expected),
    /// Any value may be written to the output's elements.
    Any(&'a Param),
}

pub fn declaration<'a>(
    name: &str,
    slot: usize,
    buffer: &Buffer,
    changes: impl Iterator<Item = (usize, Change<'a>)>,
) -> String {
    let (part, size) = (buffer.element.real(), buffer.element.part_bytes());
    let poison = &buffer.poison.to_ne_bytes()[..size];
    let stored = |(place, bytes): (usize, &[u8])| {
        (bytes != poison).then(|| buffer.before.get(part, place).re)
    };
    let before: Vec<Part> = buffer.before.bytes().chunks(size).enumerate().map(stored).collect();
    let mut text = format!("    static const double {name}_before[] = {};\n", initialiser(&before));
    let mut fields = format!("{name}_before");
    if buffer.writable {
        let (after, bounds) = afterwards(buffer, before.len(), changes);
        text += &format!("    static const double {name}_after[] = {};\n", initialiser(&after));
        fields += &format!(", {name}_after");
        if bounds.iter().any(|&bound| bound != Some(0.0)) {
            text +=
                &format!("    static const double {name}_bound[] = {};\n", initialiser(&bounds));
            fields += &format!(", {name}_bound");
        }
    }
    if let Some((second, _)) = buffer.pieces().nth(1) {
        let (storage, parts) = (buffer.storage, buffer.element.parts());
        let (cut, line, lines, stretch) = (
            second.start / size,
            storage.pitch * parts,
            storage.line_count(),
            storage.stretch * parts,
        );
        fields +=
            &format!(", .cut = {cut}, .line = {line}, .lines = {lines}, .stretch = {stretch}");
    }
    let kind = match part {
        Element::F32 => 'f',
        Element::I32 => 'i',
        Element::I64 => 'l',
        _ => 'd',
    };
    let flags = ["0", "INPUT", "AT_END", "INPUT | AT_END"]
        [usize::from(!buffer.writable) + 2 * usize::from(buffer.edge == Edge::End)];
    text + &format!(
        "    static struct operand {name}_ = {{\"{name}\", '{kind}', {slot}, {flags}, {}, {:#x}, {fields}}};\n",
        before.len(),
        buffer.poison
    )
}

fn afterwards<'a>(
    buffer: &Buffer,
    len: usize,
    changes: impl Iterator<Item = (usize, Change<'a>)>,
) -> (Vec<Part>, Vec<Part>) {
    let (mut after, mut bounds) = (vec![None; len], vec![Some(0.0); len]);
    let mut allow = |place: usize, value: f64, bound: f64| {
        (after[place], bounds[place]) = (Some(value), Some(bound))
    };
    for (batch, change) in changes {
        let (start, parts) = (buffer.start(batch), buffer.element.parts());
        match change {
            Change::Any(Param { kind: Kind::Givens, .. }) => {
                (0..givens::LENGTH).for_each(|part| allow(start + part, 0.0, f64::INFINITY))
            }
            Change::Any(_) => buffer.storage.for_each(|offset, _, _| {
                (0..parts).for_each(|part| allow(start + offset * parts + part, 0.0, f64::INFINITY))
            }),
            Change::To(expected) => buffer.storage.for_each(|offset, row, col| {
                let (value, bound) = expected.at(row, col);
                let both = [(value.re, bound.re), (value.im, bound.im)]
                    .into_iter()
                    .take(parts)
                    .enumerate();
                both.for_each(|(part, (value, bound))| {
                    allow(start + offset * parts + part, value, bound)
                });
            }),
        }
    }
    (after, bounds)
}
