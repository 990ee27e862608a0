use crate::parts::prelude::*;

exports!(nrm2: snrm2<f32>, dnrm2<f64>, scnrm2<c32>, dznrm2<c64>);

/// The Euclidean norm of x.
pub fn nrm2<T: Element>(
    handle: &mut Handle,
    n: Int,
    x: Vector<T>,
    batch_count: BatchCount,
    result: Results<T::Real>,
) -> Outcome {
    reduce::vector(handle, &kernel::NRM2, n, x, batch_count, result)
}
