//! Launches the tiled product of `kernels/product.hip`, or that of `kernels/small_product.hip`.

use std::ops::Range;

use super::scale::Scale;
use super::tiling::{Extent, Tiling};
use super::view::Block;
use crate::grid::{pack, pieces};
use crate::kernel::Argument;
use crate::parts::prelude::*;
use crate::workspace::Workspace;

/// Its namesake in `kernels/parts/rules.h`.
#[derive(Clone, Copy, PartialEq)]
pub enum Algebra {
    Linear,
    MinPlus,
    PlusMin,
}

/// D = alpha * A * B + beta * C, with arithmetic in `T`. A and B may each be general, mirrored or
/// triangular. Only the stored part of D is computed.
#[derive(Clone, Copy)]
pub struct Product<In, Out, T: Element> {
    pub algebra: Algebra,
    pub alpha: Scale<T>,
    pub a: Block<In>,
    pub b: Block<In>,
    pub beta: Scale<T>,
    pub c: Block<Out>,
    pub d: Block<Out>,
}

/// What a caller asks of a product beyond its result.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// A tile reads all that it needs before it writes, so one that spans D's rows can overwrite B.
    pub least_side: Int,
    /// The start of the workspace is in use.
    pub reserved_bytes: usize,
}

/// `Plan` in `kernels/product.hip`.
#[repr(C)]
struct Plan {
    depth: Int,
    batch_count: BatchCount,
    fast_count: Int,
    slow_count: Int,
    slices_log2: i32,
    rows_are_slow: bool,
    slow_descends: bool,
    is_in_place: bool,
}

/// `Sizes` in `kernels/small_product.hip`.
#[repr(C)]
struct Sizes {
    rows: i32,
    columns: i32,
    depth: i32,
    is_in_place: bool,
}

impl Argument for Plan {}
impl Argument for Sizes {}

impl<In: Element, Out: Element, T: Element> Product<In, Out, T> {
    /// C = alpha * A * B + beta * C
    pub fn new(alpha: Scale<T>, [a, b]: [Block<In>; 2], beta: Scale<T>, c: Block<Out>) -> Self {
        Self { algebra: Algebra::Linear, alpha, a, b, beta, c, d: c }
    }

    pub fn launch(self, handle: &mut Handle, batch_count: BatchCount) -> Outcome {
        self.launch_with(Needs::default(), handle, batch_count)
    }

    pub fn launch_with(
        self,
        needs: Needs,
        handle: &mut Handle,
        batch_count: BatchCount,
    ) -> Outcome {
        let product = self.normalized();
        match product.small_side() {
            Some(side) => product.launch_small(side, handle, batch_count),
            None => product.launch_tiles(needs, handle, batch_count),
        }
    }

    /// The side of the least tile that holds each matrix, if `small_product` has one for them.
    fn small_side(&self) -> Option<Int> {
        let Self { a, b, d, .. } = self;
        let longest = d.rows().max(d.columns()).max(a.columns());
        let is_general =
            [a.half(), b.half(), d.half()] == [None; 3] && self.algebra == Algebra::Linear;
        let types = [In::NAME, Out::NAME];
        kernel::SMALL_PRODUCT
            .numbers_after(&types)
            .filter(|&side| is_general && side >= longest)
            .min()
    }

    fn launch_small(&self, side: Int, handle: &mut Handle, batch_count: BatchCount) -> Outcome {
        let Self { alpha, a, b, beta, c, d, .. } = self;
        let [rows, columns, depth] = [d.rows(), d.columns(), a.columns()].map(|size| size as i32);
        let sizes = Sizes { rows, columns, depth, is_in_place: self.is_in_place() };
        let cover = Tiling { side, slices_log2: 0 }.cover([1, 1], batch_count, handle.limits());
        handle.cover(
            kernel::SMALL_PRODUCT.with(&[In::NAME, Out::NAME], &[side]),
            cover,
            &[&sizes, alpha, &a.view, &b.transposed().view, beta, &c.view, &d.view, &batch_count],
        )
    }

    fn launch_tiles(&self, needs: Needs, handle: &mut Handle, batch_count: BatchCount) -> Outcome {
        let Self { algebra, alpha, a, b, beta, c, d } = self;
        let (extent, limits) = (self.extent(batch_count), handle.limits());
        let types = [algebra.name(), In::NAME, Out::NAME];
        let sides = kernel::PRODUCT.numbers_after(&types).filter(|&side| side >= needs.least_side);
        let tiling = Tiling::choose(sides.clone(), &extent, limits);
        let may_cut = [a.nonzero_half(), b.half(), d.half()] == [None; 3] && needs.least_side == 0;
        if may_cut && let Some(cut) = tiling.columns_in_full_waves(sides, &extent, limits) {
            self.in_columns(0..cut).launch_tiles(needs, handle, batch_count)?;
            return self.in_columns(cut..d.columns()).launch_tiles(needs, handle, batch_count);
        }

        let plan = self.plan(tiling, batch_count);
        let cover = tiling.cover([plan.fast_count, plan.slow_count], batch_count, limits);
        let mut workspace = Workspace::NONE;
        if tiling.slices_log2 > 0 {
            let blocks = (plan.fast_count * plan.slow_count * batch_count) << tiling.slices_log2;
            let reserved = needs.reserved_bytes.next_multiple_of(16);
            workspace = handle
                .workspace(reserved + (blocks * tiling.side.pow(2)) as usize * size_of::<T>())?;
            workspace.take(reserved);
        }
        let b = b.transposed();
        let arguments: [&dyn Argument; _] = [
            &plan, alpha, &a.view, &a.storage, &b.view, &b.storage, beta, &c.view, &d.view,
            &d.storage, &workspace,
        ];
        handle.cover(kernel::PRODUCT.with(&types, &[tiling.side]), cover, &arguments)
    }

    fn extent(&self, batch_count: BatchCount) -> Extent {
        Extent {
            rows: self.d.rows(),
            columns: self.d.columns(),
            depth: self.a.columns(),
            batch_count,
            is_triangle: self.d.half().is_some(),
            may_slice: self.algebra == Algebra::Linear,
            is_complex: T::IS_COMPLEX,
            has_aligned_lines: [self.a, self.b]
                .iter()
                .all(|it| it.view.matrix.ld % pack::<In>() == 0),
            input_bytes: size_of::<In>(),
            sum_bytes: size_of::<T>(),
        }
    }

    fn in_columns(&self, columns: Range<Int>) -> Self {
        let [c, d] = [self.c, self.d].map(|block| block.part(0..block.rows(), columns.clone()));
        Self { b: self.b.part(0..self.b.rows(), columns), c, d, ..*self }
    }

    fn plan(&self, Tiling { side, slices_log2 }: Tiling, batch_count: BatchCount) -> Plan {
        let (down, across) = (pieces(self.d.rows(), side), pieces(self.d.columns(), side));
        let (a_half, b_half) = (self.a.nonzero_half(), self.b.transposed().nonzero_half());
        let (fast_count, slow_count) = match (self.d.half(), a_half) {
            (Some(_), _) => (down + 1, pieces(across, 2)),
            (_, Some(_)) => (across, down),
            _ => (down, across),
        };
        Plan {
            depth: self.a.columns(),
            batch_count,
            fast_count,
            slow_count,
            slices_log2,
            rows_are_slow: a_half.is_some(),
            slow_descends: a_half.or(b_half) == Some(Fill::Lower),
            is_in_place: self.is_in_place(),
        }
    }

    fn is_in_place(&self) -> bool {
        self.c.view.matrix.is_same(&self.d.view.matrix)
    }

    /// The kernel writes D as it is stored, and never reads the alpha of an empty sum.
    fn normalized(mut self) -> Self {
        if self.d.view.is_turned {
            (self.a, self.b) = (self.b.transposed(), self.a.transposed());
            (self.c, self.d) = (self.c.transposed(), self.d.transposed());
        }
        if self.a.columns() == 0 {
            (self.algebra, self.alpha) = (Algebra::Linear, Scale::zero());
        }
        self
    }
}

impl Algebra {
    fn name(self) -> &'static str {
        match self {
            Self::Linear => "Linear",
            Self::MinPlus => "MinPlus",
            Self::PlusMin => "PlusMin",
        }
    }
}
