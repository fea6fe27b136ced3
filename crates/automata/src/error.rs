//! Why no automaton was made.

use heapbase_core::budget::Spent;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Spent(#[from] Spent),
    /// No automaton of this numeration states the formula, or the rules, for this reason.
    #[error("{0}")]
    OutOfReach(String),
}
