//! Pins what the author of a wrong spec is told. `TRYBUILD=overwrite` rewrites the expected text.

#[test]
fn mistakes_are_reported_at_their_tokens() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
