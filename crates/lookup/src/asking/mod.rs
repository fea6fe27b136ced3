//! Asking a table about many positions at once: listing, counting and summing those that a filter allows.

// Each module imports only from those above it.
mod filter;

mod exact;

mod limits;

mod orderings;

mod partitions;

mod sieve;

mod fit;

mod automaton;

mod candidates;

mod listing;

mod positions;

mod counting;

pub use automaton::{Reading, ReadingState};
pub use counting::Sum;
pub use filter::Filter;
pub use fit::{Fit, Holding};
pub use positions::{Positions, WidePositions};
pub use sieve::{Entry, Sieve};
