//! Holds copies of a call's operands, so that it can be made again and again with nothing between.

use super::Function;
use super::device::{DeviceSession, Ready};
use super::function::{Addresses, Cells, Registers};
use crate::call::{Call, Image};
use crate::spec::MAX_PARAMS;
use crate::{Error, Result};
use std::ops::Range;
use std::time::{Duration, Instant};

/// What an allocation of its own would give each operand.
const ALIGNMENT: usize = 256;
/// How much of each output is looked at for numbers that have left the range.
const INSPECTED_BYTES: usize = 64 << 10;

/// Copies of some operands, side by side. The first copy is never used, but restores the others.
#[derive(Default)]
struct Region {
    /// Empty on a device.
    host: Vec<u8>,
    base: usize,
    footprint: usize,
}

pub struct Rig<'a, 'b> {
    session: Option<&'a mut DeviceSession<'b>>,
    function: Function,
    call: &'a Call,
    /// On the host, then on the device.
    regions: [Region; 2],
    /// Each operand's region, and its image's bytes in one copy.
    places: Vec<Option<(usize, Range<usize>)>>,
    copies: Vec<Ready<'b>>,
    cells: Vec<Cells>,
    /// The calls made since the operands were last restored.
    pub age: usize,
}

impl<'a, 'b> Rig<'a, 'b> {
    /// Without a session, the library works on the host.
    pub fn new(
        session: Option<&'a mut DeviceSession<'b>>,
        function: Function,
        symbol: &str,
        call: &'a Call,
        copies: usize,
    ) -> Result<Self> {
        let cells = vec![Cells::default(); copies];
        let mut rig = Self {
            session,
            function,
            call,
            regions: Default::default(),
            places: Vec::new(),
            copies: Vec::new(),
            cells,
            age: 0,
        };
        let mut table_offsets = [0; MAX_PARAMS];
        for (param, buffer) in call.buffers.iter().enumerate() {
            let region = usize::from(rig.session.is_some() && !buffer.on_host);
            let mut take = |bytes: usize| {
                let start = rig.regions[region].footprint;
                rig.regions[region].footprint += bytes.max(1).next_multiple_of(ALIGNMENT);
                start..start + bytes
            };
            rig.places.push(buffer.in_use.then(|| (region, take(buffer.extent()))));
            if call.tabled().any(|tabled| tabled == param) {
                table_offsets[param] = take(call.batch_count * size_of::<usize>()).start;
            }
        }
        let [host, device] = &mut rig.regions;
        let bytes = host.footprint * (copies + 1) + ALIGNMENT;
        host.host
            .try_reserve_exact(bytes)
            .map_err(|_| Error(format!("the host has no room for {bytes} bytes")))?;
        host.host.resize(bytes, 0);
        host.base = host.host.as_mut_ptr().expose_provenance().next_multiple_of(ALIGNMENT);
        if let Some(session) = &mut rig.session {
            device.base =
                session.start_timing(call.device_mode, device.footprint * (copies + 1))?;
        }
        for (buffer, (region, place)) in call
            .buffers
            .iter()
            .zip(rig.places.clone())
            .filter_map(|(buffer, place)| Some((buffer, place?)))
        {
            for (piece, offset) in buffer.pieces() {
                rig.write(
                    region,
                    rig.regions[region].base + place.start + offset,
                    &buffer.before.bytes()[piece],
                )?;
            }
        }
        rig.fill(|_| true, copies)?;
        for copy in 0..copies {
            let (mut images, mut tables) = ([0; MAX_PARAMS], [0; MAX_PARAMS]);
            for (param, place) in rig.places.iter().enumerate() {
                let Some((region, place)) = place else { continue };
                let start = rig.regions[*region].base + (copy + 1) * rig.regions[*region].footprint;
                (images[param], tables[param]) =
                    (start + place.start, start + table_offsets[param]);
            }
            for (param, pointers) in call.tables(&images) {
                let region = rig.places[param].as_ref().map_or(0, |place| place.0);
                rig.write(region, tables[param], bytemuck::cast_slice(&pointers))?;
            }
            let addresses = Addresses { handle: 0, images: &images, tables: &tables };
            rig.copies.push(match &mut rig.session {
                Some(session) => session.ready(symbol, call, &images, &tables)?,
                None => Ready::of(Registers::for_call(call, &addresses, &mut rig.cells[copy])),
            });
        }
        Ok(rig)
    }

    /// # Safety
    /// Both ranges must lie in the region, or in live host memory.
    unsafe fn copy(&self, region: usize, [to, from, bytes]: [usize; 3], waits: bool) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe {
            match self.session.as_ref().filter(|_| region == 1) {
                Some(session) => session.copy([to, from, bytes], waits)?,
                None => std::ptr::copy(
                    std::ptr::with_exposed_provenance::<u8>(from),
                    std::ptr::with_exposed_provenance_mut(to),
                    bytes,
                ),
            }
        }
        Ok(())
    }

    fn write(&self, region: usize, to: usize, bytes: &[u8]) -> Result<()> {
        // SAFETY: `new` has made room for these bytes at `to`, and the copy is waited for.
        unsafe { self.copy(region, [to, bytes.as_ptr().expose_provenance(), bytes.len()], true) }
    }

    /// Gives the chosen operands of the first so many copies their first values.
    fn fill(&self, is_chosen: impl Fn(usize) -> bool, copies: usize) -> Result<()> {
        for (param, place) in self.places.iter().enumerate() {
            let Some((region, place)) = place.as_ref().filter(|_| is_chosen(param)) else {
                continue;
            };
            let Region { base, footprint, .. } = self.regions[*region];
            for copy in 1..=copies {
                // SAFETY: both lie in the region.
                unsafe {
                    self.copy(
                        *region,
                        [base + copy * footprint + place.start, base + place.start, place.len()],
                        false,
                    )
                }?;
            }
        }
        self.wait()
    }

    fn wait(&self) -> Result<()> {
        self.session.as_ref().map_or(Ok(()), |session| session.wait())
    }

    pub fn copies(&self) -> usize {
        self.copies.len()
    }

    pub fn restore(&mut self) -> Result<()> {
        let used = std::mem::take(&mut self.age).min(self.copies());
        self.fill(|param| self.call.buffers[param].writable, used)
    }

    /// The time from before the first of so many calls until the last has finished.
    pub fn time(&mut self, calls: usize) -> Result<Duration> {
        let mut status = 0;
        let turns = self.copies.iter().cycle().skip(self.age % self.copies.len()).take(calls);
        let started = Instant::now();
        for ready in turns {
            // SAFETY: the dialect listed the arguments for this symbol, and every pointer among
            // them leads to a whole operand or to a cell. What a CPU library returns is not used.
            status |= unsafe { ready.call(self.function) };
        }
        self.wait()?;
        let elapsed = started.elapsed();
        self.age += calls;
        if self.session.is_some() && status != 0 {
            return Err(Error(format!("a timed call failed with status {status}")));
        }
        Ok(elapsed)
    }

    /// Whether the outputs that have been used most hold only zeros and normal numbers.
    pub fn is_in_range(&self) -> Result<bool> {
        for (buffer, place) in self.call.buffers.iter().zip(&self.places) {
            let Some((region, place)) = place.as_ref().filter(|_| buffer.writable) else {
                continue;
            };
            let (Region { base, footprint, .. }, mut image) =
                (&self.regions[*region], Image::default());
            image.resize(
                buffer.pieces().next().map_or(0, |piece| piece.0.len()).min(INSPECTED_BYTES),
            );
            let to = image.bytes_mut().as_mut_ptr().expose_provenance();
            // SAFETY: the image is no longer than the operand, and the copy is waited for.
            unsafe {
                self.copy(*region, [to, base + footprint + place.start, image.bytes().len()], true)
            }?;
            let real = buffer.element.real();
            let is_tame = |image: &Image, part| {
                let size = image.get(real, part).re.abs();
                size == 0.0 || (real.format().min_normal()..f64::INFINITY).contains(&size)
            };
            if (0..image.bytes().len() / real.bytes())
                .any(|part| is_tame(&buffer.before, part) && !is_tame(&image, part))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The bytes that a copy reads and writes in a second, on the session's device or on the host.
pub fn copy_rate(session: Option<&mut DeviceSession>, bytes: usize) -> Result<f64> {
    let call = Call::default();
    let mut rig = Rig {
        session,
        function: Function::NONE,
        call: &call,
        regions: Default::default(),
        places: Vec::new(),
        copies: Vec::new(),
        cells: Vec::new(),
        age: 0,
    };
    let (region, base) = match &mut rig.session {
        Some(session) => (1, session.start_timing(false, 2 * bytes)?),
        None => {
            rig.regions[0].host = vec![1; 2 * bytes];
            (0, rig.regions[0].host.as_mut_ptr().expose_provenance())
        }
    };
    const COPIES: usize = 4;
    let mut least = Duration::MAX;
    for _ in 0..3 {
        let started = Instant::now();
        for _ in 0..COPIES {
            // SAFETY: the two halves of the memory just taken.
            unsafe { rig.copy(region, [base + bytes, base, bytes], false) }?;
        }
        rig.wait()?;
        least = least.min(started.elapsed());
    }
    Ok((2 * COPIES * bytes) as f64 / least.as_secs_f64())
}
