use crate::parts::level3::*;

exports!(geam_ex [no_64]: geam_ex);

/// D = alpha * op(A) * op(B) + beta * C with a minimum in place of each sum, whose terms are then
/// sums, or in place of each product. Alpha scales both A and B.
pub fn geam_ex(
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
    compute_type: Choice<Datatype>,
    operation: Choice<GeamOperation>,
) -> Outcome {
    with_types!([compute_type] as (T) in [(f16), (f32), (f64)] => {
        let (trans_a, trans_b) = (trans_a.get()?, trans_b.get()?);
        InvalidValue.when([trans_a, trans_b].contains(&Operation::ConjugateTranspose))?;
        let factors = [Block::after(trans_a, *a, m, k), Block::after(trans_b, *b, k, n)];
        let call = Untyped::new(alpha, factors, beta, *c, *d);
        InvalidSize.when(c.is_same(&d) && c.ld != d.ld)?;
        if !has_elements(&call.blocks, 1)? {
            return Ok(());
        }
        call.check_needed_pointers()?;
        call.check_scaled_pointers::<T>(handle, Refuses::InHostMode)?;
        let differs = |matrix: &TypedMatrix| matrix.datatype.get().ok() != Some(T::DATATYPE);
        NotImplemented.when([a, b, c, d].iter().any(differs))?;
        let algebra = match operation.get()? {
            GeamOperation::MinPlus => Algebra::MinPlus,
            GeamOperation::PlusMin => Algebra::PlusMin,
        };
        call.launch::<T, T, T>(handle, algebra, 1)
    })
}
