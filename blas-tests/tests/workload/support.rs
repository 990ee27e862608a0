//! Reads files that a test writes.

use blas_core::Result;
use blas_core::workload::{Purpose, Reading, Remark, Workload};
use std::collections::BTreeSet;

/// Reads the first of the files.
pub fn read_all(files: &[(&str, &[u8])], categories: &[&str]) -> Result<Workload> {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    let reading = Reading {
        files: vec![folder.path().join(files[0].0)],
        include_folders: Vec::new(),
        categories: categories.iter().map(ToString::to_string).collect(),
        routines: Vec::new(),
        purpose: Purpose::Testing,
    };
    Workload::read(reading, &blas_tests::routines())
}

pub fn read(name: &str, text: &str) -> Workload {
    read_all(&[(name, text.as_bytes())], &[]).unwrap()
}

/// The flags of each call, without the kind of data.
pub fn calls(workload: &Workload) -> Vec<String> {
    let flags = workload.calls.iter().map(|listed| listed.flags().join(" "));
    flags.map(|flags| flags.replace(" --initialization rand_int", "")).collect()
}

/// Each as `FILE:LINE CALLS WHY`, in the order of the lines.
pub fn remarks(remarks: &BTreeSet<Remark>) -> Vec<String> {
    let mut remarks = Vec::from_iter(remarks);
    remarks.sort_by_key(|remark| &remark.origin);
    let show = |Remark { why, origin, calls, .. }: &Remark| {
        format!("{} {calls} {why}", origin.to_string().rsplit('/').next().unwrap())
    };
    remarks.into_iter().map(show).collect()
}

/// Every call that was read is run, or is counted as left out.
pub fn assert_nothing_is_lost(workload: &Workload) {
    let (record, run) = (&workload.record, workload.calls.iter().map(|listed| listed.count));
    assert_eq!(record.listed, run.sum::<u64>() + record.unselected + record.calls_not_run());
}

/// Damages a text in many ways. Each result must be read or refused, and add up.
pub fn survives_damage(name: &str, text: &str) {
    const PIECES: &[&str] = &[
        "",
        "-",
        "\n",
        " ",
        ":",
        ",",
        "[",
        "]",
        "{",
        "}",
        "*",
        "&",
        "!",
        "'",
        "\"",
        "\\",
        "..",
        "%",
        "|",
        "?",
        "\0",
        "\u{85}",
        "é",
        "9223372036854775807",
        "99999",
    ];
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..1500 {
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let start = rng.usize(..bytes.len());
            let end = (start + rng.usize(..3)).min(bytes.len());
            bytes.splice(start..end, PIECES[rng.usize(..PIECES.len())].bytes());
        }
        if let Ok(workload) = read_all(&[(name, &bytes)], &[]) {
            assert_nothing_is_lost(&workload);
        }
    }
}
