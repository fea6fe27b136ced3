//! One table, and the questions that it answers.

mod cells;
mod game;
mod info;
mod moves;
mod open;
mod permutation;
mod plane;
mod probing;
mod sequence;
mod sum_moves;
mod watching;
mod wide;
mod wide_moves;

pub use info::Info;
pub use moves::{Move, list_moves};
pub use open::Table;
pub use sum_moves::Sums;
pub use wide_moves::{MoveList, Values, WideMove, list_wide_moves};
