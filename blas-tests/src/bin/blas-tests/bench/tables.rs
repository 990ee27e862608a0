//! A benchmark as it is printed.

use crate::summary::printable;
use blas_core::bench::{Benchmark, Row};
use blas_core::spec::Routine;
use blas_core::workload;
use std::fmt::Write;

/// A header and a row of values for each call, in rocblas-bench's columns.
pub fn csv(benchmark: &Benchmark, routines: &[&'static Routine]) -> String {
    benchmark.left_out.iter().for_each(|why| eprintln!("note: {}", printable(why)));
    let lines = |row: &Row| {
        let routine = routines.iter().find(|it| it.name == row.routine).expect("it was timed");
        let has_flops = row.flops > 0.0 && workload::has_flops(routine);
        let mut columns = row.columns.clone();
        let mut add = |name: &str, value: f64| columns.push((name.to_owned(), significant(value)));
        add("cold_iters", row.cold_calls.into());
        add("hot_iters", row.timed_calls.into());
        if has_flops {
            add("rocblas-Gflops", row.flops / row.seconds / 1e9);
        }
        if workload::has_bytes(routine) {
            add("rocblas-GB/s", row.bytes / row.seconds / 1e9);
        }
        add("us", row.seconds * 1e6);
        if !row.errors.is_empty() {
            if has_flops {
                add("CPU-Gflops", row.flops / row.oracle_seconds / 1e9);
            }
            add("CPU-us", row.oracle_seconds * 1e6);
            ["norm_error_1", "norm_error_2"]
                .iter()
                .zip(&row.errors)
                .for_each(|(name, &error)| add(name, error));
        }
        if let Some(against) = row.against {
            add("against-us", against.seconds * 1e6);
            let [least, median, most] = against.speedup;
            [("speedup", median), ("speedup-min", least), ("speedup-max", most)]
                .into_iter()
                .for_each(|(name, value)| add(name, value));
        }
        let (names, values): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        format!("{}\n{}\n", names.join(","), values.join(","))
    };
    benchmark.rows.iter().map(lines).collect()
}

/// Six digits, as rocblas-bench prints.
fn significant(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    if rounded != 0.0 && rounded.abs() < 1e-4 {
        format!("{rounded:e}")
    } else {
        rounded.to_string()
    }
}

/// Every row, then each routine's means.
pub fn suite(benchmark: &Benchmark) -> String {
    let mut text = printable(&benchmark.libraries.join("\nagainst "));
    let _ = writeln!(text, "\na copy moves {:.0} GB/s\n", benchmark.copy_bytes_per_second / 1e9);
    let _ = writeln!(
        text,
        "{:>10} {:>7} {:>10} {:>7} {:<11}  call",
        "us", "ceiling", "against us", "speedup", "spread"
    );
    for row in &benchmark.rows {
        let against = row.against.map_or(format!("{:30}", ""), |against| {
            let [least, median, most] = against.speedup;
            format!(
                "{:10.1} {median:7.2} {:<11}",
                against.seconds * 1e6,
                format!("{least:.2}-{most:.2}")
            )
        });
        let form = if row.form == "plain" { String::new() } else { format!(" {}", row.form) };
        let _ = writeln!(
            text,
            "{:10.1} {:6.0}% {against}  {}{form} {}",
            row.seconds * 1e6,
            row.share * 100.0,
            row.typed,
            row.arguments
        );
    }
    let _ = writeln!(
        text,
        "\n{:<9} {:>5} {:>12} {:>7} {:>6}",
        "routine", "rows", "best ceiling", "speedup", "worst"
    );
    for rows in benchmark.rows.chunk_by(|one, other| one.routine == other.routine) {
        let best = rows.iter().map(|row| row.share).fold(0.0, f64::max);
        let _ = write!(text, "{:<9} {:>5} {:>11.0}%", rows[0].routine, rows.len(), best * 100.0);
        let speedups: Vec<_> = rows.iter().filter_map(Row::speedup).collect();
        if let Some(mean) = blas_core::bench::geometric_mean(speedups.iter().copied()) {
            let _ = write!(
                text,
                " {mean:7.2} {:6.2}",
                speedups.iter().copied().fold(f64::INFINITY, f64::min)
            );
        }
        text.push('\n');
    }
    if !benchmark.left_out.is_empty() {
        let _ = writeln!(
            text,
            "\n{} calls got no figure, or none for the second library; --json lists them",
            benchmark.left_out.len()
        );
    }
    text
}
