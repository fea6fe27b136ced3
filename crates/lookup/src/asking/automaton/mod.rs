//! Asking an automaton. The filter becomes an automaton too, so that counts and sums visit no position.

// Each module imports only from those above it.
mod polynomial;

mod tally;

mod allowed;

mod members;

mod reading;

mod export;

pub use allowed::{Allowed, Answer};
pub use members::InOrder;
pub use reading::{Reading, ReadingState};
