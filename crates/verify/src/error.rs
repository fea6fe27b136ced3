//! What can go wrong in a check or a proof.

use std::collections::TryReserveError;

use heapbase_core::text::spaced;
use heapbase_lookup::{Outcome, Value};

/// Why a table does not pass.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The table is damaged, or its game's rules are not known.
    #[error(transparent)]
    Lookup(#[from] heapbase_lookup::Error),
    /// A value does not follow from those of the position's children.
    #[error("position {} is stored as \"{stored}\", but its moves give \"{derived}\"", spaced(position))]
    #[non_exhaustive]
    WrongValue {
        /// The first such position of those covered, largest pile first.
        position: Vec<u32>,
        /// What the table says.
        stored: Value,
        /// What the children's values give.
        derived: Value,
    },
    /// The caller asked to stop.
    #[error("the check was interrupted")]
    Interrupted,
    /// The game's description of its moves on one heap, by which single heaps are solved, is not true to its moves.
    #[error("the moves of a heap of {heap} are not those by which the table's single heaps were solved")]
    #[non_exhaustive]
    WrongDescription {
        /// The first such heap of those tried.
        heap: u32,
    },
    /// An outcome is not the one that the game's proved rule gives, such as Bouton's rule for Nim.
    #[error("position {} is stored as a {stored}, against {rule}", spaced(position))]
    #[non_exhaustive]
    AgainstRule {
        /// The first such position of those covered, largest pile first.
        position: Vec<u32>,
        /// What the table says.
        stored: Outcome,
        /// The rule's name.
        rule: &'static str,
    },
    /// A table from a search, an automaton or a quotient is wrong, for this reason.
    #[error("{0}")]
    Refuted(String),
    /// The table may be right, but is past what can be proved here, for this reason.
    #[error("the table cannot be proved here: {0}")]
    OutOfReach(String),
    /// The check needs more memory than there is, or the table has too many positions to derive them all.
    #[error("the table is too large to check whole here; a sample of it can be checked")]
    TooLarge,
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::TooLarge
    }
}
