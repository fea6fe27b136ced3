//! Backward induction on diagrams. Their nouns are defined with their [format](heapbase_lookup::internal::diagram).

mod in_memory;
mod induction;
mod slots;

pub use in_memory::{is_solvable, solve_in_memory};
pub use induction::{Cost, solve};
pub use slots::{Unique, hash};
