//! The memory of one operand: its elements, and poison everywhere else.

use super::storage::{SHORTENED_GAP, Storage};
use crate::case::Edge;
use crate::element::{Element, Part, with_part};
use crate::oracle::{Planes, Shape};
use num_complex::Complex64;
use std::ops::Range;

/// The poisoned bytes on each side of an operand that is not next to an inaccessible page.
const MARGIN: usize = 64;

/// Bytes that are aligned for any part.
#[derive(Clone, Default)]
pub struct Image {
    words: Vec<u64>,
    len: usize,
}

impl Image {
    fn fill(&mut self, len: usize, word: u64) {
        self.words.clear();
        self.resize_with(len, word);
    }

    fn resize_with(&mut self, len: usize, word: u64) {
        let count = len.div_ceil(8);
        if count > self.words.capacity() {
            self.words.reserve(count - self.words.len());
            crate::sys::prefer_huge_pages(self.words.spare_capacity_mut());
        }
        self.words.resize(count, word);
        self.len = len;
    }

    /// One element that is 1.
    pub fn of_one(element: Element) -> Self {
        let mut image = Self::default();
        image.fill(element.bytes(), 0);
        image.set_part(element, 0, 1.0);
        image
    }

    pub fn resize(&mut self, len: usize) {
        self.resize_with(len, 0);
    }

    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.len]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.len]
    }

    pub fn parts<P: Part>(&self) -> &[P] {
        bytemuck::cast_slice(self.bytes())
    }

    pub fn parts_mut<P: Part>(&mut self) -> &mut [P] {
        bytemuck::cast_slice_mut(self.bytes_mut())
    }

    /// The element whose real part is part number `place`.
    pub fn get(&self, element: Element, place: usize) -> Complex64 {
        with_part!(element, P => {
            let parts = self.parts::<P>();
            Complex64::new(parts[place].to_f64(), if element.is_complex() { parts[place + 1].to_f64() } else { 0.0 })
        })
    }

    pub fn set_part(&mut self, element: Element, place: usize, value: f64) {
        with_part!(element, P => self.parts_mut::<P>()[place] = P::from_f64(value));
    }
}

/// How the batches of an operand are arranged.
#[derive(Clone, Copy, Debug, Default)]
pub struct Batches {
    /// The distinct batches in memory.
    pub count: usize,
    pub gap: usize,
    /// Whether their order in memory differs from their order in the call.
    pub scattered: bool,
}

#[derive(Clone, Default)]
pub struct Buffer {
    /// False for what is passed by value, as null, or at another operand's address.
    pub in_use: bool,
    pub element: Element,
    pub storage: Storage,
    pub batches: Batches,
    pub edge: Edge,
    pub writable: bool,
    /// Whether it stays in host memory even when the library works on a device.
    pub on_host: bool,
    pub before: Image,
    /// Left empty where the memory is known not to have changed.
    pub after: Image,
    /// The bit pattern of the poison, repeated to fill a word.
    pub poison: u64,
    /// The parts of the margin in front.
    lead: usize,
    span: usize,
}

impl Buffer {
    /// Sizes the image and fills it with poison. The NaN is signalling and differs between
    /// operands, so that it changes when it is computed with or copied over.
    pub fn poison(&mut self, param: usize, finite: bool) {
        let (part_bytes, mark) = (self.element.part_bytes(), param as u64);
        let large = 1e9 + 1024.0 * param as f64;
        let part: u64 = match (self.element.real(), part_bytes, finite) {
            (_, 1, _) => 0x60 | mark,
            (Element::F16, _, false) => 0x7d50 | mark,
            (Element::F16, _, true) => 0x7750 | mark,
            (_, 2, false) => 0x7fa0 | mark,
            (_, 2, true) => 0x4e60 | mark,
            (_, 4, false) => 0x7fab_1a50 | mark,
            (_, 4, true) => (large as f32).to_bits().into(),
            (.., false) => 0x7ff4_b1a5_b1a5_b1a0 | mark,
            (.., true) => large.to_bits(),
        };
        let one_in_each_part = u64::MAX / (u64::MAX >> (64 - 8 * part_bytes));
        self.poison = part * one_in_each_part;
        self.span = self.storage.span();
        let (front, back) = match self.edge {
            Edge::End => (MARGIN, 0),
            Edge::Start => (0, MARGIN),
            Edge::Inside(offset) => (MARGIN + usize::from(offset) * part_bytes, MARGIN),
        };
        self.lead = front / part_bytes;
        self.before.fill(front + self.elements() * self.element.bytes() + back, self.poison);
        self.after.resize(0);
    }

    /// The distance between batches in elements; 0 if they share their data.
    pub fn stride(&self, batch_count: usize) -> usize {
        if self.batches.count < batch_count { 0 } else { self.span + self.batches.gap }
    }

    fn elements(&self) -> usize {
        (self.batches.count - 1) * (self.span + self.batches.gap) + self.span
    }

    /// The part at which a batch starts.
    #[inline]
    pub fn start(&self, batch: usize) -> usize {
        let Batches { count, gap, scattered } = self.batches;
        let rank = match batch {
            _ if count == 1 => 0,
            _ if !scattered => batch,
            _ if batch.is_multiple_of(2) => count - 1 - batch / 2,
            _ => batch / 2,
        };
        self.lead + rank * (self.span + gap) * self.element.parts()
    }

    /// The byte at which a batch starts.
    pub fn offset(&self, batch: usize) -> usize {
        self.start(batch) * self.element.part_bytes()
    }

    pub fn store(&mut self, batch: usize, shape: Shape, planes: &Planes) {
        let start = self.start(batch);
        with_part!(self.element, P => {
            let parts = &mut self.before.parts_mut::<P>()[start..];
            if self.element.is_complex() {
                let (elements, _) = parts.as_chunks_mut::<2>();
                self.storage.for_each_run_in(shape, #[inline(always)] |offset, index, len| {
                    let values = planes.re[index..index + len].iter().zip(&planes.im[index..index + len]);
                    elements[offset..offset + len].iter_mut().zip(values).for_each(|(element, (&re, &im))| *element = [re, im].map(P::from_f64));
                });
            } else {
                self.storage.for_each_run_in(shape, #[inline(always)] |offset, index, len| {
                    parts[offset..offset + len].iter_mut().zip(&planes.re[index..index + len]).for_each(|(part, &value)| *part = P::from_f64(value));
                });
            }
        });
    }

    /// Puts the poison back in the imaginary parts of the diagonal.
    pub fn poison_imaginary_diagonal(&mut self, batch: usize) {
        let (size, poison) = (self.element.part_bytes(), self.poison.to_ne_bytes());
        self.on_the_diagonal(batch, |image, place| {
            image.bytes_mut()[(place + 1) * size..][..size].copy_from_slice(&poison[..size]);
        });
    }

    pub fn set_real_diagonal(&mut self, batch: usize, value: f64) {
        let element = self.element;
        self.on_the_diagonal(batch, |image, place| image.set_part(element, place, value));
    }

    fn on_the_diagonal(&mut self, batch: usize, mut change: impl FnMut(&mut Image, usize)) {
        let (start, parts) = (self.start(batch), self.element.parts());
        self.storage.in_memory_order().for_each_run(|offset, row, col, len| {
            if (row..row + len).contains(&col) {
                change(&mut self.before, start + parts * (offset + col - row));
            }
        });
    }

    fn stretch_bytes(&self) -> usize {
        self.storage.stretch * self.element.bytes()
    }

    /// The bytes that the image covers in the library's memory.
    pub fn extent(&self) -> usize {
        self.before.bytes().len()
            + self.storage.line_count().saturating_sub(1) * self.stretch_bytes()
    }

    /// The bytes of that extent between the margins.
    pub fn body(&self) -> Range<usize> {
        let start = self.lead * self.element.part_bytes();
        start
            ..start + self.elements() * self.element.bytes() + self.extent()
                - self.before.bytes().len()
    }

    /// The parts of the image that are contiguous in the library's memory, each with its offset there.
    pub fn pieces(&self) -> impl Iterator<Item = (Range<usize>, usize)> + use<> {
        let (stretch, len, size) =
            (self.stretch_bytes(), self.before.bytes().len(), self.element.bytes());
        let count = if stretch == 0 { 1 } else { self.storage.line_count().max(1) };
        let (first, pitch) = (self.lead * self.element.part_bytes(), self.storage.pitch);
        let cut = move |piece: usize| match piece {
            0 => 0,
            _ if piece == count => len,
            _ => first + (piece * pitch - SHORTENED_GAP / 2) * size,
        };
        (0..count).map(move |piece| (cut(piece)..cut(piece + 1), cut(piece) + piece * stretch))
    }

    /// Where the image goes in a stretch of memory that has an inaccessible page on each side.
    pub fn offset_in(&self, capacity: usize) -> usize {
        if self.edge == Edge::End { capacity - self.extent() } else { 0 }
    }
}
