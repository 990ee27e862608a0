//! Level 3 is built from a tiled product and a triangular solve. This is all that the file of such
//! a routine needs.

mod checks;
mod overwrite;
mod product;
mod rank_k;
mod scale;
mod solve;
mod thin;
mod tiling;
mod untyped;
mod view;

pub use checks::{Refuses, has_elements};
pub use overwrite::Overwrite;
pub use product::{Algebra, Product};
pub use rank_k::RankUpdate;
pub use scale::{Scale, Widens};
pub use solve::Solve;
pub use thin::Thin;
pub use untyped::Untyped;
pub use view::Block;

pub use super::prelude::*;
pub use super::storage::Mirror;
