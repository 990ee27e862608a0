//! What users stored opens whole. The files in `format-1` stay as they were written.

use crate::support::{Scratch, WRONG_AXPY, check, tests_folder};
use blas_core::bench::Benchmark;
use blas_core::check::Report;
use rstest::rstest;
use serde_json::Value;

fn resaved<T: serde::Serialize + serde::de::DeserializeOwned>(stored: Value) -> Value {
    serde_json::to_value(serde_json::from_value::<T>(stored).unwrap()).unwrap()
}

/// Fields may have been added since.
fn assert_keeps(stored: &Value, now: &Value, path: &str) {
    match (stored, now) {
        (Value::Object(fields), Value::Object(_)) => {
            for (name, field) in fields {
                assert_keeps(field, &now[name], &format!("{path}.{name}"));
            }
        }
        (Value::Array(stored), Value::Array(now)) if stored.len() == now.len() => {
            stored.iter().zip(now).for_each(|(stored, now)| assert_keeps(stored, now, path));
        }
        _ => assert_eq!(stored, now, "{path}"),
    }
}

#[rstest]
#[case::check("report.json", resaved::<Report>)]
#[case::shard("shard.json", resaved::<Report>)]
#[case::replay("replay.json", resaved::<Report>)]
#[case::bench("timings.json", resaved::<Benchmark>)]
fn a_report_of_format_1_loses_nothing(#[case] name: &str, #[case] resave: fn(Value) -> Value) {
    let text = std::fs::read(tests_folder().join("command/format-1").join(name)).unwrap();
    let stored: Value = serde_json::from_slice(&text).unwrap();
    assert_keeps(&stored, &resave(stored.clone()), name);
}

#[test]
fn waivers_of_format_1_still_waive() {
    let waivers = tests_folder().join("command/format-1/waivers.toml");
    let run = check(
        &Scratch::new().tiny("faulty.so", &[WRONG_AXPY]),
        &format!("--depth quick --waivers {}", waivers.display()),
    );
    assert_eq!((run.status, run.faults().len()), (0, 1));
}
