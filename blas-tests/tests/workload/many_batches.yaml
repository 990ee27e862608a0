# More batches than a GPU's grid holds in its second or third dimension:
#     BLAS_DEVICE=nvidia blas-tests replay many_batches.yaml
Tests:
- precision:
    - { a_type: f32_r, b_type: f32_r, c_type: f32_r }
    - { a_type: f64_r, b_type: f64_r, c_type: f64_r }
    - { a_type: f32_c, b_type: f32_c, c_type: f32_r }
    - { a_type: f64_c, b_type: f64_c, c_type: f64_r }
  arguments: { M: 3, N: 2, K: 1, KL: 1, KU: 1, incx: 1, incy: 1, alpha: 2, beta: -1, batch_count: 70001 }
  function: [
    asum_batched, asum_strided_batched, axpby_batched, axpby_strided_batched, axpy_batched,
    axpy_strided_batched, copy_batched, copy_strided_batched, dgmm_batched, dgmm_strided_batched,
    dot_batched, dot_strided_batched, dotc_batched, dotc_strided_batched, gbmv_batched,
    gbmv_strided_batched, geam_batched, geam_strided_batched, gemm_batched, gemm_strided_batched,
    gemmt_batched, gemmt_strided_batched, gemv_batched, gemv_strided_batched, ger_batched,
    ger_strided_batched, gerc_batched, gerc_strided_batched, geru_batched, geru_strided_batched,
    hbmv_batched, hbmv_strided_batched, hemm_batched, hemm_strided_batched, hemv_batched,
    hemv_strided_batched, her_batched, her_strided_batched, her2_batched, her2_strided_batched,
    her2k_batched, her2k_strided_batched, herk_batched, herk_strided_batched, herkx_batched,
    herkx_strided_batched, hpmv_batched, hpmv_strided_batched, hpr_batched, hpr_strided_batched,
    hpr2_batched, hpr2_strided_batched, iamax_batched, iamax_strided_batched, iamin_batched,
    iamin_strided_batched, nrm2_batched, nrm2_strided_batched, rot_batched, rot_strided_batched,
    rotg_batched, rotg_strided_batched, rotm_batched, rotm_strided_batched, rotmg_batched,
    rotmg_strided_batched, sbmv_batched, sbmv_strided_batched, scal_batched, scal_strided_batched,
    spmv_batched, spmv_strided_batched, spr_batched, spr_strided_batched, spr2_batched,
    spr2_strided_batched, swap_batched, swap_strided_batched, symm_batched, symm_strided_batched,
    symv_batched, symv_strided_batched, syr_batched, syr_strided_batched, syr2_batched,
    syr2_strided_batched, syr2k_batched, syr2k_strided_batched, syrk_batched, syrk_strided_batched,
    syrkx_batched, syrkx_strided_batched, tbmv_batched, tbmv_strided_batched, tbsv_batched,
    tbsv_strided_batched, tpmv_batched, tpmv_strided_batched, tpsv_batched, tpsv_strided_batched,
    trmm_batched, trmm_strided_batched, trmv_batched, trmv_strided_batched, trsm_batched,
    trsm_strided_batched, trsv_batched, trsv_strided_batched, trtri_batched, trtri_strided_batched
  ]
