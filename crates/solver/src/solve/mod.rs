//! One position's answer, with no table to plan and no file left.

// Each module imports only from those above it.
mod question;

mod budget;

mod solution;

mod illegal;

mod cells;

mod induction;

mod theorem;

mod nearest;

mod sums;

mod choice;

pub(crate) use cells::solve_cells;
pub(crate) use question::Observer;
pub use question::{Question, Report};
pub use solution::{Solution, Way};
