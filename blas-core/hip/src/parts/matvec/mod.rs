//! Matrix-vector products over any storage: `kernels/matvec.hip`.

mod plan;
mod tiled;

use plan::{Lines, Shape};

use super::prelude::*;
use super::stored::Stored;
use crate::workspace::Workspace;

/// y = alpha * op(A) * x + beta * y, from the checks on the incs onwards. `S` is the type that
/// `T` is computed in.
#[allow(clippy::too_many_arguments)]
pub fn multiply_add<T: Element, S: Element, Y: Element>(
    handle: &mut Handle,
    operation: Operation,
    alpha: Scalar<S>,
    a: Stored<T>,
    x: Vector<T>,
    beta: Scalar<S>,
    y: VectorMut<Y>,
    batch_count: BatchCount,
) -> Outcome {
    if !a.has_work(&[x.inc, y.inc], batch_count)? {
        return Ok(());
    }
    InvalidPointer.when(alpha.is_null() || beta.is_null())?;
    if alpha.is_known_zero(handle) && beta.is_known_one(handle) {
        return Ok(());
    }
    InvalidPointer.when(handle.pointer_mode == PointerMode::Host && y.is_null())?;
    InvalidPointer.when(alpha.is_known_nonzero(handle) && (a.array.is_null() || x.is_null()))?;

    let (alpha, beta) = (alpha.value(handle), beta.value(handle));
    let product = Product { operation, alpha, a, x, beta, y, batch_count };
    if tiled::pays(&product, handle.limits()) {
        return tiled::launch(handle, product);
    }
    product.launch(handle, product.lines().best_shape(handle.limits()))
}

/// x = op(A) * x, from the check on the inc onwards.
pub fn multiply_in_place<T: Element>(
    handle: &mut Handle,
    operation: Operation,
    a: Stored<T>,
    x: VectorMut<T>,
    batch_count: BatchCount,
) -> Outcome {
    if !a.has_work(&[x.inc], batch_count)? {
        return Ok(());
    }
    InvalidPointer.when(a.array.is_null() || x.is_null())?;

    let (alpha, beta) = (T::ONE.into(), T::default().into());
    let product = Product { operation, alpha, a, x, beta, y: x, batch_count };
    if tiled::pays(&product, handle.limits()) {
        return tiled::launch(handle, product);
    }
    if let Some(shape) = product.lines().in_place(handle.limits()) {
        return product.launch(handle, shape);
    }
    let (n, shape) = (a.storage.rows, product.lines().best_shape(handle.limits()));
    let copy_bytes = bytes_of::<T>(n.saturating_mul(batch_count));
    let mut workspace =
        handle.workspace(copy_bytes.saturating_add(shape.workspace_bytes::<T>()))?;
    let copy = Vector::new(Array::strided(workspace.take(copy_bytes), n), 1);
    crate::routines::copy::copy(handle, n, x, copy, batch_count)?;
    Product { x: copy, ..product }.launch_with(handle, shape, workspace)
}

#[derive(Clone, Copy)]
struct Product<T, S, Y> {
    operation: Operation,
    alpha: ScalarValue<S>,
    a: Stored<T>,
    x: Vector<T>,
    beta: ScalarValue<S>,
    y: VectorMut<Y>,
    batch_count: BatchCount,
}

impl<T: Element, S: Element, Y: Element> Product<T, S, Y> {
    fn lines(&self) -> Lines {
        Lines::of::<T>(&self.a.storage, self.operation, self.batch_count)
    }

    fn launch(&self, handle: &mut Handle, shape: Shape) -> Outcome {
        let workspace = match shape.workspace_bytes::<S>() {
            0 => Workspace::NONE,
            bytes => handle.workspace(bytes)?,
        };
        self.launch_with(handle, shape, workspace)
    }

    fn launch_with(&self, handle: &mut Handle, shape: Shape, workspace: Workspace) -> Outcome {
        let Self { operation, alpha, a, x, beta, y, batch_count } = self;
        let (Stored { array, storage }, plan) = (a, &shape.plan());
        handle.cover(
            kernel::MATVEC.with(&[T::NAME, Y::NAME], &[shape.depth(), storage.is_full().into()]),
            shape.cover(handle.limits()),
            &[operation, storage, plan, alpha, array, x, beta, y, batch_count, &workspace],
        )
    }
}

fn bytes_of<T>(count: i64) -> usize {
    (count as usize).saturating_mul(size_of::<T>())
}
