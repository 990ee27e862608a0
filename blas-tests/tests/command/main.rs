//! Runs the `blas-tests` command as its users do.

mod backend_faults;
mod bench;
mod bundled;
mod errors;
mod examined;
mod findings;
mod known_bugs;
mod page;
mod planted;
mod replay;
mod reports;
mod routines_page;
mod shards;
mod side_by_side;
mod stand_ins;
mod stored;
mod support;
mod workers;
