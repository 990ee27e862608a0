//! From flags to a case, and back.

use blas_core::workload::{Purpose, Request, Resolved};
use blas_core::{Dialect, Form};
use clap::Parser;
use rstest::rstest;

#[derive(Parser)]
struct Bench {
    #[command(flatten)]
    request: Request,
}

pub fn request(flags: &str) -> Request {
    let words = ["bench"].into_iter().chain(flags.split_whitespace());
    Bench::try_parse_from(words).unwrap_or_else(|error| panic!("{flags}: {error}")).request
}

fn resolve(flags: &str, purpose: Purpose) -> Result<Resolved, String> {
    request(flags).resolve(&blas_tests::routines(), purpose)
}

fn timed(flags: &str) -> Resolved {
    resolve(flags, Purpose::Timing).unwrap_or_else(|why| panic!("{flags}: {why}"))
}

#[rstest]
#[case::default_type("-f gemm", "sgemm")]
#[case::letter("-f gemv -r z", "zgemv")]
#[case::unconjugated("-f dot -r f32_c", "cdotu")]
#[case::real_result("-f nrm2 -r z", "dznrm2")]
#[case::complex_scalar("-f scal -r c", "cscal")]
#[case::real_scalar("-f scal --a_type f32_c --b_type f32_r", "csscal")]
#[case::complex_sine("-f rot --a_type f64_c --b_type f64_r --c_type f64_c", "zrot")]
#[case::real_sine("-f rot --a_type f64_c --b_type f64_r --c_type f64_r", "zdrot")]
#[case::mixed("-f gemv_batched --a_type bf16_r --c_type f32_r --compute_type f32_r", "tssgemv")]
#[case::symbol("-f rocblas_izamax_strided_batched_64", "izamax")]
fn the_types_choose_the_routine(#[case] flags: &str, #[case] name: &str) {
    assert_eq!(timed(flags).function.subject.name(), name);
}

#[rstest]
#[case::unnamed("", "no function is named")]
#[case::unknown("-f gemm_ex3", "there is no spec for `gemm_ex3`")]
#[case::types("-f herk -r d", "herk does not come with a_type f64_r")]
#[case::form("-f gemv -r h --c_type h", "hshgemv has no plain form")]
#[case::width("-f trtri --api 1", "strtri has no 64-bit form")]
#[case::letter("-f trsv --uplo X", "uplo cannot be `X`")]
#[case::narrow("-f asum -n 3000000000", "N needs 64 bits, and so api 1")]
#[case::huge("-f gemm -m 2000000000 -k 2000000000", "a has more than 2^40 elements")]
#[case::scalar("-f axpy -r h --alpha 1e9", "alpha is out of the range of f16")]
fn a_refusal_says_why(#[case] flags: &str, #[case] why: &str) {
    assert_eq!(resolve(flags, Purpose::Timing).err().as_deref(), Some(why));
}

#[rstest]
#[case::gemm(
    "-f gemm -m 200 --transposeB t",
    "transA,transB,M,N,K,alpha,lda,beta,ldb,ldc",
    "N,T,200,128,128,1,200,0,128,200"
)]
#[case::symm(
    "-f symm_batched -r c --alphai -2",
    "side,uplo,M,N,alpha,lda,ldb,beta,ldc,batch_count",
    "L,U,128,128,(1: -2),128,128,(0: 0),128,1"
)]
#[case::ger(
    "-f ger_strided_batched --batch 2 --stride_x 0",
    "M,N,alpha,lda,stride_a,incx,stride_x,incy,stride_y,batch_count",
    "128,128,1,128,16384,1,0,1,16384,2"
)]
#[case::axpy(
    "-f axpy_strided_batched -n 9000 --incy -2",
    "N,alpha,incx,incy,stride_x,stride_y,batch_count",
    "9000,1,1,-2,16384,18000,1"
)]
#[case::dot("-f dot_batched -r z --algo 1", "N,incx,incy,batch_count,algo", "128,1,1,1,1")]
#[case::spmv("-f spmv --lda 7", "uplo,N,alpha,lda,incx,beta,incy", "U,128,1,7,1,0,1")]
#[case::dgmm(
    "-f dgmm_strided_batched",
    "side,M,N,lda,stride_a,incx,ldc,stride_c,batch_count",
    "L,128,128,128,16384,1,128,16384,1"
)]
#[case::rot_ex("-f rot_ex", "N,incx,incy", "128,1,1")]
#[case::trmm(
    "-f trmm --outofplace",
    "side,uplo,transA,diag,M,N,alpha,lda,ldb,ldc,outofplace",
    "L,U,N,N,128,128,1,128,128,128,1"
)]
#[case::labels(
    "-f asum -r d --log_function_name --log_datatype",
    "function,a_type,b_type,c_type,d_type,compute_type,N,incx",
    "asum,f64_r,f64_r,f64_r,f64_r,f64_r,128,1"
)]
fn the_columns_are_those_of_rocblas_bench(
    #[case] flags: &str,
    #[case] names: &str,
    #[case] values: &str,
) {
    let columns: (Vec<_>, Vec<_>) = timed(flags).columns(&request(flags)).into_iter().unzip();
    assert_eq!((columns.0.join(",").as_str(), columns.1.join(",").as_str()), (names, values));
}

#[test]
fn a_short_ld_is_raised_only_for_timing() {
    let flags = "-f gemv -m 300";
    assert_eq!(timed(flags).changes[0].to_string(), "lda is 300 instead of 128");
    let kept = resolve(flags, Purpose::Testing).unwrap();
    assert!(kept.changes.is_empty() && kept.flags().join(" ").contains("--lda 128"));
}

#[test]
fn overlapping_batches_are_moved_apart() {
    let resolved = timed("-f gemm_strided_batched --batch_count 2 --stride_a 7 --stride_c 0");
    let changes: Vec<_> = resolved.changes.iter().map(ToString::to_string).collect();
    assert_eq!(changes, ["stride_a is 16384 instead of 7", "stride_c is 16384 instead of 0"]);
}

#[test]
fn the_flags_of_a_case_give_the_same_case() {
    let routines = blas_tests::routines();
    let mut rng = fastrand::Rng::with_seed(1);
    for subject in routines.iter().flat_map(|routine| routine.subjects()) {
        let dialect =
            if subject.routine.is_sparse() { Dialect::Hipsparse } else { Dialect::Rocblas };
        for form in dialect.forms(subject) {
            let mut any = timed("-f gemm");
            any.function.subject = subject;
            any.function.form = form;
            let mut flags = any.function.flags().join(" ");
            for size in [
                "-m",
                "-n",
                "-k",
                "--kl",
                "--ku",
                "--lda",
                "--ldb",
                "--ldc",
                "--incx",
                "--incy",
                "--batch_count",
                "--alpha",
                "--betai",
            ] {
                flags += &format!(" {size} {}", rng.i64(-2..20));
            }
            for operand in "abcdxy".chars() {
                flags += &format!(" --stride_{operand} {}", rng.i64(0..3) * 150);
            }
            flags += ["", " --transposeA T --side R --uplo L --geam_ex_op 1 --outofplace"]
                [rng.usize(..2)];
            let first = timed(&flags);
            assert_eq!(
                (first.function.subject.name(), first.function.form),
                (subject.name(), form)
            );
            let second = timed(&first.flags().join(" "));
            assert_eq!((&first.case, &second.changes[..]), (&second.case, &[][..]), "{flags}");
            assert_eq!(form == Form::Plain, !first.flags().contains(&"--batch_count".to_owned()));
        }
    }
}
