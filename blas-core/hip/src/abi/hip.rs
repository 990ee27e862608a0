//! The HIP calls that a program needs around its BLAS calls, on whichever runtime is in use.

use std::ffi::{c_char, c_int, c_uint};

use super::enums::{CaptureMode, Choice, CopyKind, HipError, StreamFlags};
use super::status::Outcome;
use super::{ConstAddress, Out, output};
use crate::runtime::{self, Address, Error, Graph, GraphExec, Stream};
use crate::workspace;

pub fn get_device_count(mut count: Out<c_int>) -> Outcome {
    if let Some(count) = &mut count {
        count.write(0);
    }
    output(count, || runtime::get().map(|runtime| runtime.device_count() as c_int))
}

pub fn get_device(device: Out<c_int>) -> Outcome {
    output(device, || runtime::get()?.device().map(|index| index as c_int))
}

pub fn set_device(device: c_int) -> Outcome {
    let runtime = runtime::get()?;
    let count = runtime.device_count();
    let index = usize::try_from(device).ok().filter(|&index| index < count);
    let missing = || format!("there is no device {device}: choose from 0 to {}", count - 1);
    let index = index.ok_or_else(|| Error::new(HipError::InvalidDevice, missing()))?;
    Ok(runtime.set_device(index)?)
}

pub fn malloc(pointer: Out<Address>, bytes: usize) -> Outcome {
    output(pointer, || match bytes {
        0 => Ok(Address::NULL),
        _ => runtime::get()?.allocate(bytes),
    })
}

pub fn free(pointer: Address) -> Outcome {
    let runtime = runtime::get()?;
    if !pointer.is_null() {
        runtime.free(pointer)?;
    }
    Ok(())
}

pub fn memcpy(to: Address, from: ConstAddress, bytes: usize, kind: Choice<CopyKind>) -> Outcome {
    memcpy_async(to, from, bytes, kind, Stream::DEFAULT)?;
    stream_synchronize(Stream::DEFAULT)
}

pub fn memcpy_async(
    to: Address,
    from: ConstAddress,
    bytes: usize,
    kind: Choice<CopyKind>,
    stream: Stream,
) -> Outcome {
    let unknown = |_| Error::new(HipError::InvalidMemcpyDirection, "that is no hipMemcpyKind");
    let kind = kind.get().map_err(unknown)?;
    if bytes > 0 {
        super::Failure::InvalidPointer.when(to.is_null() || from.is_null())?;
        runtime::get()?.copy(to, from, bytes, kind, stream)?;
    }
    Ok(())
}

pub fn device_synchronize() -> Outcome {
    Ok(runtime::get()?.wait_for_device()?)
}

pub fn stream_create(stream: Out<Stream>) -> Outcome {
    stream_create_with_flags(stream, StreamFlags::Default as c_uint)
}

pub fn stream_create_with_flags(stream: Out<Stream>, flags: c_uint) -> Outcome {
    let flags = Choice::of(flags as c_int).get()?;
    output(stream, || runtime::get()?.create_stream(flags))
}

pub fn stream_destroy(stream: Stream) -> Outcome {
    let runtime = runtime::get()?;
    if stream == Stream::DEFAULT {
        return Err(Error::new(HipError::InvalidHandle, "the null stream stays").into());
    }
    // A stream that has faulted can still be destroyed.
    let _ = runtime.wait(stream);
    workspace::forget_stream(stream);
    Ok(runtime.destroy_stream(stream)?)
}

pub fn stream_synchronize(stream: Stream) -> Outcome {
    Ok(runtime::get()?.wait(stream)?)
}

pub fn stream_begin_capture(stream: Stream, mode: Choice<CaptureMode>) -> Outcome {
    Ok(runtime::get()?.begin_capture(stream, mode.get()?)?)
}

pub fn stream_end_capture(stream: Stream, graph: Out<Graph>) -> Outcome {
    output(graph, || runtime::get()?.end_capture(stream))
}

pub fn graph_instantiate(
    executable: Out<GraphExec>,
    graph: Graph,
    _error_node: Address,
    _log: Address,
    _log_bytes: usize,
) -> Outcome {
    output(executable, || runtime::get()?.instantiate(graph))
}

pub fn graph_launch(executable: GraphExec, stream: Stream) -> Outcome {
    Ok(runtime::get()?.launch_graph(executable, stream)?)
}

pub fn graph_exec_destroy(executable: GraphExec) -> Outcome {
    Ok(runtime::get()?.destroy_executable(executable)?)
}

pub fn graph_destroy(graph: Graph) -> Outcome {
    Ok(runtime::get()?.destroy_graph(graph)?)
}

pub fn get_error_string(error: Choice<HipError>) -> *const c_char {
    let text = match error.get().unwrap_or(HipError::Unknown) {
        HipError::Success => c"no error",
        HipError::InvalidValue => c"invalid argument",
        HipError::OutOfMemory => c"out of memory",
        HipError::NotInitialized => c"the runtime could not start",
        HipError::InvalidConfiguration => c"invalid launch configuration",
        HipError::InvalidMemcpyDirection => c"invalid copy direction",
        HipError::NoDevice => c"no device was found",
        HipError::InvalidDevice => c"no such device",
        HipError::InvalidImage => c"a kernel could not be compiled or loaded",
        HipError::InvalidHandle => c"invalid resource handle",
        HipError::IllegalState => c"not allowed in the present state",
        HipError::IllegalAddress => c"a kernel made an illegal memory access",
        HipError::LaunchTimeOut => c"a kernel did not end",
        HipError::LaunchFailure => c"a kernel failed",
        HipError::StreamCaptureUnsupported => c"not allowed while the stream is being captured",
        HipError::StreamCaptureInvalidated => c"an earlier error spoiled the capture",
        HipError::Unknown => c"unknown error",
    };
    text.as_ptr()
}
