use crate::parts::prelude::*;

exports!(iamax: isamax<f32>, idamax<f64>, icamax<c32>, izamax<c64>);
exports!(iamin: isamin<f32>, idamin<f64>, icamin<c32>, izamin<c64>);

/// The position, from 1, of the first element with the largest abs(re) + abs(im).
pub fn iamax<T: Element>(
    handle: &mut Handle,
    n: Int,
    x: Vector<T>,
    batch_count: BatchCount,
    result: Results<Index>,
) -> Outcome {
    reduce::vector(handle, &kernel::IAMAX, n, x, batch_count, result)
}

/// The position, from 1, of the first element with the smallest abs(re) + abs(im).
pub fn iamin<T: Element>(
    handle: &mut Handle,
    n: Int,
    x: Vector<T>,
    batch_count: BatchCount,
    result: Results<Index>,
) -> Outcome {
    reduce::vector(handle, &kernel::IAMIN, n, x, batch_count, result)
}
