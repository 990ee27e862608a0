//! Runs the `blas-tests` command as its users do.

mod backend_faults;
mod bundled;
mod errors;
mod examined;
mod findings;
mod known_bugs;
mod planted;
mod reports;
mod support;
mod workers;
