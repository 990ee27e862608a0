//! Prints the tables in `docs/benchmarks.md`, from reports of `bench --suite --against`.

use blas_core::bench::{Benchmark, Row, geometric_mean};
use std::collections::BTreeMap;
use std::error::Error;

const REDUCTIONS: [&str; 7] = ["asum", "dot", "dotc", "dotu", "iamax", "iamin", "nrm2"];
const NARROW_PRODUCTS: [&str; 4] = ["hgemm", "gemm_ex_f16", "gemm_ex_bf16", "gemm_ex_i8"];
const LARGE_BYTES: f64 = 128e6;

/// The speedups of each routine that has some.
fn by_routine<'a>(rows: &[&'a Row]) -> BTreeMap<&'a str, Vec<f64>> {
    let mut routines = BTreeMap::<_, Vec<_>>::new();
    for (row, speedup) in rows.iter().filter_map(|row| Some((row, row.speedup()?))) {
        routines.entry(row.routine.as_str()).or_default().push(speedup);
    }
    routines
}

/// Of the routines' own means, so that each counts once.
fn mean(rows: &[&Row]) -> Option<String> {
    let means = by_routine(rows).into_values().filter_map(|all| geometric_mean(all.into_iter()));
    Some(format!("{:.2}x", geometric_mean(means)?))
}

/// Each routine's mean and worst row, the slowest first.
fn listed(rows: &[&Row]) -> String {
    let figures = |(name, all): (_, Vec<f64>)| {
        let worst = all.iter().copied().fold(f64::INFINITY, f64::min);
        Some((geometric_mean(all.into_iter())?, name, worst))
    };
    let mut all: Vec<_> = by_routine(rows).into_iter().filter_map(figures).collect();
    all.sort_by(|one, other| one.0.total_cmp(&other.0));
    let words = all.iter().map(|(mean, name, worst)| format!("{name} {mean:.2} ({worst:.2})"));
    Vec::from_iter(words).join(", ")
}

fn least(rows: &[&Row], of: fn(&Row) -> Option<f64>, target: f64) -> Option<String> {
    let figures: Vec<_> = rows.iter().filter_map(|row| Some((of(row)?, row))).collect();
    let (figure, row) = figures.iter().min_by(|one, other| one.0.total_cmp(&other.0))?;
    let short = figures.iter().filter(|(figure, _)| *figure < target).count();
    let (typed, size, all) = (&row.typed, row.size, figures.len());
    Some(format!("{figure:.2} at worst ({typed}, {size}); {short} of {all} rows fall short"))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut all = Vec::new();
    for path in std::env::args_os().skip(1) {
        all.extend(serde_json::from_slice::<Benchmark>(&std::fs::read(path)?)?.rows);
    }
    let (all, mut narrow): (Vec<_>, Vec<_>) = all.into_iter().partition(|row| {
        row.typed.starts_with(['s', 'd', 'c', 'z', 'i']) && !row.typed.contains("_ex")
    });
    narrow.retain(|row| NARROW_PRODUCTS.iter().any(|start| row.typed.starts_with(start)));
    narrow.iter_mut().for_each(|row| row.routine.clone_from(&row.typed));
    let rows = |keep: &dyn Fn(&Row) -> bool| Vec::from_iter(all.iter().filter(|row| keep(row)));
    let is_any = |row: &Row, names: &[&str]| names.contains(&row.routine.as_str());
    let is_plain = |row: &Row| row.form == "plain";
    let is_solve = |row: &Row| row.routine.ends_with("sv") || is_any(row, &["trsm", "trtri"]);
    let low = rows(&|row| row.level < 3);
    let reductions = rows(&|row| is_any(row, &REDUCTIONS) && row.size <= 1 << 20);
    let triangular = rows(&|row| {
        let is_shaped = row.routine.starts_with('t') || row.routine[1..].starts_with('p');
        row.level == 2 && is_shaped && row.size >= 256
    });
    let batched = rows(&|row| is_any(row, &["gemm", "gemv", "trsm"]) && !is_plain(row));
    let streaming = rows(&|row| {
        let is_bound = row.level < 3 || is_any(row, &["geam", "dgmm"]);
        is_bound && is_plain(row) && row.is_dense && row.bytes >= LARGE_BYTES && !is_solve(row)
    });
    let gemm = rows(&|row| row.routine == "gemm" && row.size >= 2048);
    let others = rows(&|row| row.level == 3 && row.routine != "gemm" && is_plain(row));

    println!("| Work | Target | Measured |\n|---|---|---|");
    for (work, target, measured) in [
        ("Level 1 and 2", "2x", mean(&low)),
        ("Reductions up to 2^20 elements", "2x", mean(&reductions)),
        ("Triangular and packed Level 2 from n = 256", "3x", mean(&triangular)),
        ("Batched gemm, gemv and trsm, n up to 32", "2x", mean(&batched)),
        (
            "Large memory-bound calls but solves, over a copy's bandwidth",
            "0.9",
            least(&streaming, |row| Some(row.share), 0.9),
        ),
        ("gemm from 2,048", "0.85x", least(&gemm, Row::speedup, 0.85)),
        ("Other Level 3", "1x", mean(&others)),
        ("Each row of Level 1 and 2", "0.9x", least(&low, Row::speedup, 0.9)),
    ] {
        println!("| {work} | {target} | {} |", measured.as_deref().unwrap_or("Not measured"));
    }
    println!("\n| Level | Each routine's mean, and its worst row |\n|---|---|");
    for level in 1..=3 {
        println!("| {level} | {} |", listed(&rows(&|row| row.level == level)));
    }
    println!("| Narrow types | {} |", listed(&Vec::from_iter(&narrow)));
    Ok(())
}
