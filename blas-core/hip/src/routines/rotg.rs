//! In host pointer mode every operand is on the host, pointer arrays too, and so is the work.
#![allow(unsafe_code)]

use std::iter;

use crate::kernel::{Argument, Kernel};
use crate::parts::prelude::*;
use crate::runtime::Address;

exports!(rotg: srotg<f32>, drotg<f64>, crotg<c32>, zrotg<c64>);
exports!(rotmg: srotmg<f32>, drotmg<f64>);

type HostFunction = unsafe extern "C" fn(operands: *const Address);

// In kernels/rotg.hip.
unsafe extern "C" {
    fn blas_hip_host_rotg_f32(operands: *const Address);
    fn blas_hip_host_rotg_f64(operands: *const Address);
    fn blas_hip_host_rotg_c32(operands: *const Address);
    fn blas_hip_host_rotg_c64(operands: *const Address);
    fn blas_hip_host_rotmg_f32(operands: *const Address);
    fn blas_hip_host_rotmg_f64(operands: *const Address);
}

/// Finds the rotation (c, s) that turns (a, b) into (r, 0).
#[inline(always)]
pub fn rotg<T: Element>(
    handle: &mut Handle,
    a: ArrayMut<T>,
    b: ArrayMut<T>,
    c: ArrayMut<T::Real>,
    s: ArrayMut<T>,
    batch_count: BatchCount,
) -> Outcome {
    let on_host = match T::DATATYPE {
        Datatype::F32 => blas_hip_host_rotg_f32,
        Datatype::F64 => blas_hip_host_rotg_f64,
        Datatype::ComplexF32 => blas_hip_host_rotg_c32,
        _ => blas_hip_host_rotg_c64,
    };
    let operands = [Operand::new(a), Operand::new(b), Operand::new(c), Operand::new(s)];
    run(handle, || kernel::ROTG.of(&[T::NAME]), on_host, operands, batch_count)
}

/// Finds the modified rotation that zeroes y1 in (sqrt(d1) * x1, sqrt(d2) * y1).
#[inline(always)]
pub fn rotmg<T: Element>(
    handle: &mut Handle,
    d1: ArrayMut<T>,
    d2: ArrayMut<T>,
    x1: ArrayMut<T>,
    y1: Array<T>,
    param: ArrayMut<T>,
    batch_count: BatchCount,
) -> Outcome {
    let on_host = match T::DATATYPE {
        Datatype::F32 => blas_hip_host_rotmg_f32,
        _ => blas_hip_host_rotmg_f64,
    };
    let operands = [d1, d2, x1, y1, param].map(Operand::new);
    run(handle, || kernel::ROTMG.of(&[T::NAME]), on_host, operands, batch_count)
}

#[derive(Clone, Copy)]
struct Operand {
    array: Array<Void>,
    element_bytes: isize,
}

impl Operand {
    fn new<T>(array: Array<T>) -> Self {
        Self { array: array.cast(), element_bytes: size_of::<T>() as isize }
    }

    fn on_host(self, batch: BatchCount) -> Address {
        let Array { address, stride, is_pointer_array, .. } = self.array;
        if is_pointer_array {
            // SAFETY: in host mode the C caller promises a pointer for each batch, on the host.
            return unsafe { address.pointer::<Address>().offset(batch as isize).read() };
        }
        Address(address.0.wrapping_add_signed((batch * stride) as isize * self.element_bytes))
    }
}

#[inline(always)]
fn run<const COUNT: usize>(
    handle: &mut Handle,
    kernel: fn() -> &'static Kernel,
    on_host: HostFunction,
    operands: [Operand; COUNT],
    batch_count: BatchCount,
) -> Outcome {
    if batch_count <= 0 {
        return Ok(());
    }
    InvalidPointer.when(operands.iter().any(|operand| operand.array.is_null()))?;
    if handle.pointer_mode == PointerMode::Device {
        return launch(handle, kernel(), &operands.map(|operand| operand.array), batch_count);
    }
    for batch in 0..batch_count {
        let addresses = operands.map(|operand| operand.on_host(batch));
        // SAFETY: the function is the one for these operands, which the C caller says are on the
        // host.
        unsafe { on_host(addresses.as_ptr()) };
    }
    Ok(())
}

fn launch(
    handle: &mut Handle,
    kernel: &'static Kernel,
    arrays: &[Array<Void>],
    batch_count: BatchCount,
) -> Outcome {
    let arrays = arrays.iter().map(|array| array as &dyn Argument);
    let arguments: Vec<_> = iter::once(&batch_count as &dyn Argument).chain(arrays).collect();
    map::items(handle, kernel, batch_count, &arguments)
}
