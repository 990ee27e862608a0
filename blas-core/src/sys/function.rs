//! Calls a C function whose signature is known only at run time.
//!
//! On the supported systems, integers and pointers fill one set of registers and then 8-byte stack
//! slots, real numbers fill another set, and the caller removes what it pushed. So one signature
//! with more of each than any routine has serves them all.

use crate::call::Call;
use crate::dialect::Value;
use crate::element::Format;
use std::ffi::c_void;

const WORDS: usize = 32;
const REALS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Function(usize);

#[derive(Default)]
pub(super) struct Registers {
    words: [u64; WORDS],
    reals: [f64; REALS],
}

/// Room for the arguments that are passed by address. Both widths of integer can be read from it.
pub(super) type Cells = [i64; WORDS];

/// Where a session has put the things that arguments point to.
pub(super) struct Addresses<'a> {
    pub handle: usize,
    /// The start of each buffer's image, and of its array of pointers.
    pub images: &'a [usize],
    pub tables: &'a [usize],
}

impl Registers {
    pub fn of(words: &[usize]) -> Self {
        let mut registers = Self::default();
        registers.words.iter_mut().zip(words).for_each(|(register, &word)| *register = word as u64);
        registers
    }

    pub fn set(&mut self, place: usize, word: usize) {
        self.words[place] = word as u64;
    }

    pub fn for_call(call: &Call, addresses: &Addresses, cells: &mut Cells) -> Self {
        let mut registers = Self::default();
        let (mut words, mut reals) = (0, 0);
        assert!(call.arguments.len() <= WORDS, "a call has at most {WORDS} arguments");
        for (argument, cell) in call.arguments.iter().zip(cells) {
            registers.words[words] = match argument.value {
                Value::Real(format, value) => {
                    registers.reals[reals] = if format == Format::F32 {
                        f64::from_bits((value as f32).to_bits().into())
                    } else {
                        value
                    };
                    reals += 1;
                    continue;
                }
                Value::Handle => addresses.handle as u64,
                Value::Null => 0,
                Value::Int(value) => value as u64,
                Value::IntAt(value) => {
                    *cell = value;
                    std::ptr::from_mut(cell).expose_provenance() as u64
                }
                Value::Data(buffer) => {
                    (addresses.images[buffer] + call.buffers[buffer].offset(0)) as u64
                }
                Value::Table(buffer) => addresses.tables[buffer] as u64,
            };
            words += 1;
        }
        registers
    }
}

macro_rules! call_with {
    ($address:expr, $registers:expr, $returns:ty, $($word:literal)*; $($real:literal)*) => {{
        type Signature<R> = unsafe extern "C-unwind" fn($(call_with!(@as $word u64),)* $(call_with!(@as $real f64),)*) -> R;
        std::mem::transmute::<*const c_void, Signature<$returns>>($address)($($registers.words[$word],)* $($registers.reals[$real],)*)
    }};
    (@as $place:literal $type:ty) => { $type };
}

impl Function {
    /// For what is never called.
    pub(super) const NONE: Self = Self(0);
    pub(super) fn at(address: *const c_void) -> Option<Self> {
        (!address.is_null()).then(|| Self(address.expose_provenance()))
    }

    /// Where the file that holds it is loaded.
    pub(super) fn home(self) -> usize {
        // SAFETY: all zeros is a valid `Dl_info`, which `dladdr` fills in.
        unsafe {
            let mut info: libc::Dl_info = std::mem::zeroed();
            libc::dladdr(std::ptr::with_exposed_provenance(self.0), &raw mut info);
            info.dli_fbase.addr()
        }
    }

    /// # Safety
    /// The function must return an `R`, and the registers must hold arguments that it may be given.
    pub(super) unsafe fn call<R>(self, registers: &Registers) -> R {
        // What a library's stack overrun hits depends on where in a page the stack stands. That
        // differs between runs, unless a local aligns it.
        #[repr(align(4096))]
        struct Page {
            _byte: u8,
        }
        let mut page = std::mem::MaybeUninit::<Page>::uninit();
        std::hint::black_box(&mut page);
        let address = std::ptr::with_exposed_provenance::<c_void>(self.0);
        // SAFETY: the function ignores the registers and stack slots past its own arguments.
        unsafe {
            call_with!(address, registers, R,
                0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31;
                0 1 2 3 4 5 6 7)
        }
    }

    /// # Safety
    /// As for [`Self::call`].
    pub(super) unsafe fn call_words<R>(self, words: &[usize]) -> R {
        // SAFETY: passed on to the caller.
        unsafe { self.call(&Registers::of(words)) }
    }
}

/// The address of something that a foreign function will write to.
pub(super) fn out<T: ?Sized>(place: &mut T) -> usize {
    std::ptr::from_mut(place).expose_provenance()
}
