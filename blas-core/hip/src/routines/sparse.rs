//! hipSPARSE's Level 1. Element i of the sparse vector is `x_val[i]`, at `x_ind[i] - base` in y.

use crate::abi::status::Failure;
use crate::kernel::Argument;
use crate::parts::map::Use::{self, Read, Updated, Written};
use crate::parts::prelude::*;

exports!(axpyi: saxpyi<f32>, daxpyi<f64>, caxpyi<c32>, zaxpyi<c64>);
exports!(doti: sdoti<f32>, ddoti<f64>, cdoti<c32>, zdoti<c64>);
exports!(dotci: cdotci<c32>, zdotci<c64>);
exports!(gthr: sgthr<f32>, dgthr<f64>, cgthr<c32>, zgthr<c64>);
exports!(gthrz: sgthrz<f32>, dgthrz<f64>, cgthrz<c32>, zgthrz<c64>);
exports!(sctr: ssctr<f32>, dsctr<f64>, csctr<c32>, zsctr<c64>);
exports!(roti: sroti<f32>, droti<f64>);

/// y = alpha * x + y
pub fn axpyi<T: Element>(
    handle: &mut SparseHandle,
    nnz: Int,
    alpha: Scalar<T>,
    x_val: Array<T>,
    x_ind: Array<i32>,
    y: ArrayMut<T>,
    base: Choice<IndexBase>,
) -> Outcome {
    let x = Sparse::new(nnz, x_val, x_ind, base)?;
    if nnz == 0 || alpha.is_known_zero(handle) {
        return Ok(());
    }
    InvalidPointer.when(alpha.is_null() || x.is_null() || y.is_null())?;
    map::sparse::<T>(handle, kernel::AXPYI.of(&[T::NAME]), nnz, &[&alpha.value(handle), &x, &y])
}

/// The dot product of x and y.
pub fn doti<T: Element>(
    handle: &mut SparseHandle,
    nnz: Int,
    x_val: Array<T>,
    x_ind: Array<i32>,
    y: Array<T>,
    result: Results<T>,
    base: Choice<IndexBase>,
) -> Outcome {
    Sparse::new(nnz, x_val, x_ind, base)?.dot(handle, false, y, result)
}

/// The dot product of conj(x) and y.
pub fn dotci<T: Element>(
    handle: &mut SparseHandle,
    nnz: Int,
    x_val: Array<T>,
    x_ind: Array<i32>,
    y: Array<T>,
    result: Results<T>,
    base: Choice<IndexBase>,
) -> Outcome {
    Sparse::new(nnz, x_val, x_ind, base)?.dot(handle, true, y, result)
}

/// x = y
pub fn gthr<T: Element>(
    handle: &mut SparseHandle,
    nnz: Int,
    y: Array<T>,
    x_val: ArrayMut<T>,
    x_ind: Array<i32>,
    base: Choice<IndexBase>,
) -> Outcome {
    Sparse::new(nnz, x_val, x_ind, base)?.exchange(handle, Written, y, Read)
}

/// x, y = y, 0
pub fn gthrz<T: Element>(
    handle: &mut SparseHandle,
    nnz: Int,
    y: ArrayMut<T>,
    x_val: ArrayMut<T>,
    x_ind: Array<i32>,
    base: Choice<IndexBase>,
) -> Outcome {
    Sparse::new(nnz, x_val, x_ind, base)?.exchange(handle, Written, y, Updated)
}

/// y = x
pub fn sctr<T: Element>(
    handle: &mut SparseHandle,
    nnz: Int,
    x_val: Array<T>,
    x_ind: Array<i32>,
    y: ArrayMut<T>,
    base: Choice<IndexBase>,
) -> Outcome {
    Sparse::new(nnz, x_val, x_ind, base)?.exchange(handle, Read, y, Written)
}

/// x, y = c * x + s * y, c * y - s * x
pub fn roti<T: Element>(
    handle: &mut SparseHandle,
    nnz: Int,
    x_val: ArrayMut<T>,
    x_ind: Array<i32>,
    y: ArrayMut<T>,
    c: Scalar<T>,
    s: Scalar<T>,
    base: Choice<IndexBase>,
) -> Outcome {
    let x = Sparse::new(nnz, x_val, x_ind, base)?;
    InvalidPointer.when(c.is_null() || s.is_null())?;
    if nnz == 0 {
        return Ok(());
    }
    InvalidPointer.when(x.is_null() || y.is_null())?;
    let (c, s) = (c.value(handle), s.value(handle));
    map::sparse::<T>(handle, kernel::ROTI.of(&[T::NAME]), nnz, &[&x, &y, &c, &s])
}

/// `Sparse` in `kernels/parts/operands.h`.
#[repr(C)]
struct Sparse<T> {
    nnz: Int,
    values: Array<T>,
    indices: Array<i32>,
    base: IndexBase,
}

impl<T> Argument for Sparse<T> {}

impl<T: Element> Sparse<T> {
    /// hipSPARSE has one status for every mistake, so the order of these checks does not show.
    fn new(
        nnz: Int,
        values: Array<T>,
        indices: Array<i32>,
        base: Choice<IndexBase>,
    ) -> Result<Self, Failure> {
        InvalidSize.when(nnz < 0)?;
        Ok(Self { nnz, values, indices, base: base.get()? })
    }

    fn is_null(&self) -> bool {
        self.values.is_null() || self.indices.is_null()
    }

    fn exchange(self, handle: &mut Handle, x_use: Use, y: Array<T>, y_use: Use) -> Outcome {
        if self.nnz == 0 {
            return Ok(());
        }
        InvalidPointer.when(self.is_null() || y.is_null())?;
        let kernel = kernel::MOVE_SPARSE.of(&[T::NAME]);
        map::sparse::<T>(handle, kernel, self.nnz, &[&self, &x_use, &y, &y_use])
    }

    fn dot(
        self,
        handle: &mut Handle,
        conjugates: bool,
        y: Array<T>,
        result: Results<T>,
    ) -> Outcome {
        InvalidPointer.when(result.is_null())?;
        if self.nnz == 0 {
            handle.deliver_zeros(&result, 1)?;
        } else {
            InvalidPointer.when(self.is_null() || y.is_null())?;
            let kernel = kernel::DOTI.with(&[T::NAME], &[conjugates.into()]);
            reduce::launch::<T, T>(handle, kernel, self.nnz, 1, &result, &[&self, &y])?;
        }
        handle.wait_unless_capturing()
    }
}
