//! The handle calls, which are the same in rocBLAS, hipBLAS and hipSPARSE.

use std::ffi::c_int;

use super::enums::{Choice, PointerMode};
use super::status::Failure::{self, InvalidHandle};
use super::status::Outcome;
use super::{Out, output};
use crate::handle::Handle;
use crate::runtime::Stream;

pub type BorrowedHandle<'a> = Option<&'a mut Handle>;
pub type OwnedHandle = Option<Box<Handle>>;

pub fn create_handle(handle: Out<OwnedHandle>) -> Outcome {
    InvalidHandle.when(handle.is_none())?;
    output(handle, || Handle::new().map(Box::new).map(Some))
}

pub fn destroy_handle(handle: OwnedHandle) -> Outcome {
    handle.map(drop).ok_or(InvalidHandle)
}

pub fn set_stream(handle: BorrowedHandle, stream: Stream) -> Outcome {
    handle.ok_or(InvalidHandle)?.set_stream(stream);
    Ok(())
}

pub fn get_stream(handle: BorrowedHandle, stream: Out<Stream>) -> Outcome {
    let current = handle.ok_or(InvalidHandle)?.stream();
    output(stream, || Ok::<_, Failure>(current))
}

pub fn set_pointer_mode(handle: BorrowedHandle, mode: Choice<PointerMode>) -> Outcome {
    let handle = handle.ok_or(InvalidHandle)?;
    handle.pointer_mode = mode.get()?;
    Ok(())
}

pub fn get_pointer_mode(handle: BorrowedHandle, mode: Out<Choice<PointerMode>>) -> Outcome {
    let current = handle.ok_or(InvalidHandle)?.pointer_mode;
    output(mode, || Ok::<_, Failure>(Choice::of(current as c_int)))
}
