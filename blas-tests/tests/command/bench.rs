//! What `bench` prints, and what it refuses to time.

use crate::support::{PROGRAM, Run, Scratch};
use blas_core::bench::Benchmark;
use rstest::rstest;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

fn bench(libraries: &[&Path], arguments: &str) -> (Run, Option<Benchmark>) {
    let (scratch, mut command) = (Scratch::new(), Command::new(PROGRAM));
    let json = scratch.path("bench.json");
    command.arg("bench").args(arguments.split(' ')).arg("--json").arg(&json);
    for (flag, library) in ["--library", "--against"].iter().zip(libraries) {
        command.arg(flag).arg(library);
    }
    let run = Run::of(&mut command);
    (run, std::fs::read(json).ok().map(|bytes| serde_json::from_slice(&bytes).unwrap()))
}

#[test]
fn prints_the_columns_of_rocblas_bench() {
    let (run, _) = bench(&[], "-f geam -r f64_r -m 4 -n 5 --transposeB T --alpha 2 --beta 3 -v 1");
    let [names, values] = run.output.lines().collect::<Vec<_>>()[..] else {
        panic!("{}{}", run.output, run.errors)
    };
    assert_eq!(
        names,
        "transA,transB,M,N,alpha,lda,beta,ldb,ldc,cold_iters,hot_iters,rocblas-Gflops,\
         us,CPU-Gflops,CPU-us,norm_error_1,norm_error_2"
    );
    assert!(values.starts_with("N,T,4,5,2,128,3,128,128,2,10,"), "{values}");
    assert_eq!(values.split(',').count(), names.split(',').count());
}

#[rstest]
#[case::both("-f gemv", "rocblas-Gflops,rocblas-GB/s,us")]
#[case::search("-f iamax", "rocblas-GB/s,us")]
#[case::copy("-f copy", "rocblas-GB/s,us")]
#[case::values("-f rotg_batched", "us")]
#[case::solve("-f trsv", "rocblas-Gflops,us")]
fn a_rate_that_rocblas_bench_omits_is_omitted(#[case] arguments: &str, #[case] rates: &str) {
    let output = bench(&[], arguments).0.output;
    assert!(output.contains(&format!("hot_iters,{rates}\n")), "{output}");
}

#[test]
fn costs_come_from_the_spec() {
    let cost = |arguments: &str| {
        let row = &bench(&[], arguments).1.unwrap().rows[0];
        (row.flops, row.bytes)
    };
    assert_eq!(cost("-f axpy_batched -r f64_r -n 10 --batch_count 3"), (60.0, 3.0 * 30.0 * 8.0));
    // With beta = 0, C is written and not read.
    assert_eq!(cost("-f gemm -r f32_c -m 2 -n 3 -k 4"), (192.0, (8.0 + 12.0 + 6.0) * 8.0));
}

#[test]
fn a_wrong_or_fatal_call_gets_no_figure() {
    let scratch = Scratch::new();
    for mischief in ["AT(y, *n - 1) += 1", "abort()"] {
        let library = scratch.tiny("faulty.so", &[&format!("MISCHIEF={mischief}")]);
        // The second size is judged by sampling.
        for size in [13, 1_000_005] {
            let (run, _) = bench(&[&library], &format!("-f axpy -r f64_r -n {size}"));
            assert!(run.status == 1 && run.output.is_empty(), "{}{}", run.output, run.errors);
        }
        assert_eq!(bench(&[&library], "-f axpy -r f64_r -n 14").0.status, 0);
    }
}

#[test]
fn operands_stay_finite_in_place() {
    let scratch = Scratch::new();
    let library = scratch.tiny("strict.so", &["MISCHIEF=if (__builtin_isinf(*y)) abort()"]);
    let (run, benchmark) = bench(&[&library], "-f axpy -r f64_r -n 13 --alpha 1e306 -i 100000");
    assert_eq!((run.status, benchmark.unwrap().rows.len()), (0, 1), "{}", run.errors);
}

#[test]
fn against_gives_the_ratio_with_its_spread() {
    let scratch = Scratch::new();
    let (first, second) =
        (scratch.tiny("one.so", &[]), scratch.tiny("other.so", &["MISCHIEF=usleep(2000)"]));
    let (run, benchmark) = bench(&[&first, &second], "-f axpy -r f64_r -n 101");
    assert!(run.output.contains(",us,against-us,speedup,speedup-min,speedup-max\n"));
    let [least, median, most] = benchmark.unwrap().rows[0].against.unwrap().speedup;
    assert!(1.0 < median && least <= median && median <= most);
}

#[test]
fn against_names_a_call_that_the_second_library_lacks() {
    let scratch = Scratch::new();
    let tiny = scratch.tiny("tiny.so", &[]);
    let (run, _) = bench(&[], &format!("-f scal -n 9 --against {}", tiny.display()));
    assert!(run.status == 0 && run.errors.contains("tiny.so has no such call"), "{}", run.errors);
}

#[test]
fn an_interrupted_suite_keeps_its_figures() {
    let scratch = Scratch::new();
    // Judging makes one such call in each process, so this happens while n = 1,005 is timed.
    let stop = "MISCHIEF=static int calls; int kill(int, int); if (++calls == 3) kill(getpid(), 2)";
    let library = scratch.tiny("impatient.so", &[stop]);
    let (run, benchmark) = bench(&[&library], "--suite --routine daxpy,dswap --max-size 1005");
    let Benchmark { incomplete, rows, .. } = benchmark.unwrap_or_else(|| panic!("{}", run.errors));
    assert_eq!((run.status, incomplete.as_deref()), (2, Some("interrupted by SIGINT")));
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row.size)), [1000, 1000, 1005]);
    assert!(run.output.contains("daxpy n=1000"), "{}", run.output);
}

#[test]
fn the_suite_times_every_typed_routine() {
    let (run, benchmark) = bench(&[], "--suite --max-size 2");
    let benchmark = benchmark.unwrap_or_else(|| panic!("{}", run.errors));
    assert_eq!((&benchmark.faults, &benchmark.left_out), (&vec![], &vec![]));
    let timed: BTreeSet<_> = benchmark.rows.iter().map(|row| row.typed.as_str()).collect();
    let subjects = blas_tests::routines().into_iter().flat_map(|routine| routine.subjects());
    assert_eq!(timed, subjects.map(|subject| subject.name()).collect());
}
