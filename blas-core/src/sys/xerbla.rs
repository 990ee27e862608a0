//! The error handlers that CPU libraries call. A program must export them to replace the library's.

use super::Watch;
use std::cell::Cell;
use std::ffi::c_char;

thread_local! {
    static COMPLAINT: Cell<Option<i32>> = const { Cell::new(None) };
}

/// The first position reported on this thread since the last time.
pub fn take_complaint() -> Option<i32> {
    COMPLAINT.take()
}

fn complain(position: i32) {
    COMPLAINT.set(COMPLAINT.get().or(Some(position)));
    Watch::current().note_complaint();
}

/// # Safety
/// `position` points to an integer of either width; the low half comes first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xerbla_(_routine: *const c_char, position: *const i32) {
    // SAFETY: promised by the caller.
    complain(unsafe { position.read_unaligned() });
}

/// # Safety
/// As for [`xerbla_`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xerbla_64_(routine: *const c_char, position: *const i32) {
    // SAFETY: promised by the caller.
    unsafe { xerbla_(routine, position) }
}

/// Libraries expect this to end the program, and some carry on with the illegal arguments if it
/// returns. So it unwinds to the caller. MKL passes the routine's name first, the others the position.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn cblas_xerbla(first: usize, second: usize) {
    const LOWEST_ADDRESS: usize = 4096;
    complain(if first < LOWEST_ADDRESS { first } else { second } as i32);
    std::panic::resume_unwind(Box::new(()));
}
