use crate::parts::level3::*;

exports!(gemm_ex [rocblas]: gemm_ex);
exports!(gemm_ex_in_place [hipblas, without(flags)]: gemm_ex);
exports!(gemm_ex_in_place [hipblas]: gemm_ex_with_flags);

/// D = alpha * op(A) * op(B) + beta * C. There is one algorithm, whatever the last three ask for.
pub fn gemm_ex(
    handle: &mut Handle,
    trans_a: Choice<Operation>,
    trans_b: Choice<Operation>,
    m: Int,
    n: Int,
    k: Int,
    alpha: Scalar<Void>,
    a: TypedMatrix,
    b: TypedMatrix,
    beta: Scalar<Void>,
    c: TypedMatrix,
    d: TypedMatrixMut,
    batch_count: BatchCount,
    compute_type: ComputeType,
    _algo: Choice<GemmAlgo>,
    _solution_index: i32,
    _flags: u32,
) -> Outcome {
    let factors = [Block::after(trans_a.get()?, *a, m, k), Block::after(trans_b.get()?, *b, k, n)];
    let call = Untyped::new(alpha, factors, beta, *c, *d);
    if !has_elements(&call.blocks, batch_count)? {
        return Ok(());
    }
    call.check_needed_pointers()?;
    let checked = with_types!([compute_type] as (S) in [(f16), (f32), (f64), (c32), (c64), (i32)]
    => call.check_scaled_pointers::<S>(handle, Refuses::InBothModes));
    if !matches!(checked, Err(NotImplemented)) {
        checked?;
    }
    InvalidSize.when(c.is_same(&d) && c.ld != d.ld)?;
    InvalidValue.when(c.is_same(&d) && c.datatype.get().ok() != d.datatype.get().ok())?;

    NotImplemented.when(a.datatype.get().ok() != b.datatype.get().ok())?;
    NotImplemented.when(c.datatype.get().ok() != d.datatype.get().ok())?;
    with_types!([a.datatype, c.datatype, compute_type] as (In, Out, S) in [
        (f16, f16, f16), (f16, f16, f32), (f16, f32, f32), (bf16, bf16, f32), (bf16, f32, f32),
        (i8, i32, i32), (f32, f32, f32), (f64, f64, f64), (c32, c32, c32), (c64, c64, c64),
    ] => call.launch::<In, Out, S>(handle, Algebra::Linear, batch_count))
}

/// C = alpha * op(A) * op(B) + beta * C
pub fn gemm_ex_in_place(
    handle: &mut Handle,
    trans_a: Choice<Operation>,
    trans_b: Choice<Operation>,
    m: Int,
    n: Int,
    k: Int,
    alpha: Scalar<Void>,
    a: TypedMatrix,
    b: TypedMatrix,
    beta: Scalar<Void>,
    c: TypedMatrixMut,
    batch_count: BatchCount,
    compute_type: ComputeType,
    _algo: Choice<HipblasGemmAlgo>,
    _flags: Choice<GemmFlags>,
) -> Outcome {
    let algo = Choice::of(GemmAlgo::Standard as i32);
    gemm_ex(
        handle,
        trans_a,
        trans_b,
        m,
        n,
        k,
        alpha,
        a,
        b,
        beta,
        c,
        c,
        batch_count,
        compute_type,
        algo,
        0,
        0,
    )
}
