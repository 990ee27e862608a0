use crate::parts::prelude::*;

exports!(rot:
    srot<f32, f32>, drot<f64, f64>, crot<c32, c32>, zrot<c64, c64>,
    csrot<c32, f32>, zdrot<c64, f64>,
);

/// x, y = c * x + s * y, c * y - conj(s) * x
pub fn rot<T: Element, S: Element>(
    handle: &mut Handle,
    n: Int,
    x: VectorMut<T>,
    y: VectorMut<T>,
    c: Scalar<T::Real>,
    s: Scalar<S>,
    batch_count: BatchCount,
) -> Outcome {
    if n <= 0 || batch_count <= 0 {
        return Ok(());
    }
    InvalidPointer.when(x.is_null() || y.is_null() || c.is_null() || s.is_null())?;
    let kernel = kernel::ROT.of(&[T::NAME, S::NAME]);
    let grid = handle.limits().for_columns::<T>(n, 1, batch_count);
    let (c, s) = (c.value(handle), s.value(handle));
    handle.launch(kernel, grid, &[&n, &x, &y, &c, &s, &batch_count])
}
