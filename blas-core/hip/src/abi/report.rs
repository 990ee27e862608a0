//! What a status cannot say about the calling thread's last failure.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::ptr;

use super::ConstAddress;
use crate::runtime::{Address, Error};

thread_local! {
    static LAST: RefCell<Option<(Cow<'static, CStr>, Address)>> = const { RefCell::new(None) };
}

/// Null if nothing has failed. The text lives until this thread's next failure.
pub fn error_message() -> *const c_char {
    let text = LAST.try_with(|last| last.borrow().as_ref().map(|(text, _)| text.as_ptr()));
    text.ok().flatten().unwrap_or(ptr::null())
}

/// The address at which a kernel faulted, or null.
pub fn fault_address() -> ConstAddress {
    let address = LAST.try_with(|last| last.borrow().as_ref().map(|&(_, address)| address));
    address.ok().flatten().unwrap_or(Address::NULL)
}

pub(super) fn refusal(reason: &'static CStr) {
    remember(reason.into(), Address::NULL);
}

pub(super) fn error(error: &Error) {
    let text = CString::new(error.message.replace('\0', " ")).unwrap_or_default();
    remember(text.into(), error.address);
}

fn remember(text: Cow<'static, CStr>, address: Address) {
    // A thread that is already exiting has nowhere to keep it.
    let _ = LAST.try_with(|last| last.replace(Some((text, address))));
}
