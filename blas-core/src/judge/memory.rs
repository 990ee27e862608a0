//! Checks that a call wrote nothing but the elements of its outputs.

use super::outputs::hex;
use super::{Failure, Symptom};
use crate::call::{Buffer, Storage};
use crate::spec::{Kind, Param};

/// Takes one batch of an output as it now is, so that it no longer counts as a change.
pub fn excuse(buffer: &mut Buffer, output: &Param, batch: usize) {
    let (start, size) = (buffer.offset(batch), buffer.element.bytes());
    let (before, after) = (&mut buffer.before.bytes_mut()[start..], &buffer.after.bytes()[start..]);
    // Each size gets its own loop, in which a single element is copied without a call.
    fn copy<const SIZE: usize>(storage: Storage, before: &mut [u8], after: &[u8]) {
        let (before, after) = (before.as_chunks_mut::<SIZE>().0, after.as_chunks::<SIZE>().0);
        storage.in_memory_order().for_each_run(
            #[inline(always)]
            |offset, _, _, len| {
                before[offset..offset + len].copy_from_slice(&after[offset..offset + len])
            },
        );
    }
    match size {
        1 => copy::<1>(buffer.storage, before, after),
        2 => copy::<2>(buffer.storage, before, after),
        4 => copy::<4>(buffer.storage, before, after),
        8 => copy::<8>(buffer.storage, before, after),
        _ => copy::<16>(buffer.storage, before, after),
    }
    if matches!(output.kind, Kind::Givens) {
        before[..size].copy_from_slice(&after[..size]);
    }
}

/// Takes the zeros anywhere in one batch of a matrix output as they now are.
pub fn excuse_zeros(buffer: &mut Buffer, batch: usize) {
    let (element, start, size) = (buffer.element, buffer.start(batch), buffer.element.bytes());
    let Storage { line, pitch, .. } = buffer.storage;
    for offset in (0..buffer.storage.line_count()).flat_map(|col| col * pitch..col * pitch + line) {
        let place = start + offset * element.parts();
        if buffer.after.get(element, place) == 0.0.into() {
            let bytes = place * element.part_bytes()..place * element.part_bytes() + size;
            buffer.before.bytes_mut()[bytes.clone()].copy_from_slice(&buffer.after.bytes()[bytes]);
        }
    }
}

/// The first change to a buffer that was not excused.
pub fn stray_write(buffer: &Buffer, name: &str) -> Option<Failure> {
    let (before, after) = (buffer.before.bytes(), buffer.after.bytes());
    if !buffer.in_use || after.is_empty() || before == after {
        return None;
    }
    let element = buffer.element;
    let byte = before.iter().zip(after).position(|(before, after)| before != after)?;
    let first = (0..buffer.batches.count).map(|batch| buffer.start(batch)).min()?;
    let offset = ((byte / element.part_bytes()) as isize - first as isize)
        .div_euclid(element.parts() as isize);
    let last = (0..buffer.batches.count).map(|batch| buffer.start(batch) - first).max()?
        / element.parts()
        + buffer.storage.span();
    let place = first.wrapping_add_signed(offset * element.parts() as isize);
    let mut is_element = false;
    for batch in 0..buffer.batches.count {
        buffer.storage.for_each(|offset, _, _| {
            is_element |= buffer.start(batch) + offset * element.parts() == place
        });
    }
    let headline = match offset {
        ..0 => format!("writes before the start of {name}"),
        _ if offset >= last as isize => format!("writes past the end of {name}"),
        _ if is_element => format!("writes to {name}, which must stay as it is"),
        _ => format!("writes between the elements of {name}"),
    };
    let failure = Failure::new(Symptom::StrayWrite, headline)
        .with("at", format!("element {offset} of {last}, counting the gaps"));
    let part = byte / element.part_bytes();
    let [was, now] = [&buffer.before, &buffer.after].map(|image| {
        let bits = &image.bytes()[part * element.part_bytes()..][..element.part_bytes()];
        format!("{}  ({})", element.real().show(image.get(element.real(), part)), hex(bits))
    });
    Some(failure.with("was", was).with("now", now))
}
