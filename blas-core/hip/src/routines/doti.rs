use crate::parts::prelude::*;

exports!(doti: sdoti<f32>, ddoti<f64>, cdoti<c32>, zdoti<c64>);

/// The sum of `x_val[i] * y[x_ind[i] - base]`.
pub fn doti<T: Element>(
    handle: &mut SparseHandle,
    nnz: Int,
    x_val: Array<T>,
    x_ind: Array<i32>,
    y: Array<T>,
    result: Results<T>,
    base: Choice<IndexBase>,
) -> Outcome {
    let base = base.get()?;
    InvalidSize.when(nnz < 0)?;
    InvalidPointer.when(result.is_null())?;
    if nnz == 0 {
        handle.deliver_zeros(&result, 1)?;
    } else {
        InvalidPointer.when(x_val.is_null() || x_ind.is_null() || y.is_null())?;
        let (kernel, packs) = (kernel::DOTI.of(&[T::NAME]), grid::pieces(nnz, grid::pack::<T>()));
        reduce::launch(handle, kernel, packs, 1, &result, &[&nnz, &x_val, &x_ind, &y, &base])?;
    }
    handle.wait_unless_capturing()
}
