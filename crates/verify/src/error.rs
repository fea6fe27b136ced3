//! What can go wrong in a proof.

use std::collections::TryReserveError;

use heapbase_core::game::Game;
use heapbase_core::text::spaced;
use heapbase_lookup::{Outcome, Value};

/// Why a table is not proved.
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
    #[error("the proof was interrupted")]
    Interrupted,
    /// An outcome in a Nim table is not the one that Bouton's rule gives.
    #[error("position {} is stored as a {stored}, against Bouton's rule", spaced(position))]
    #[non_exhaustive]
    AgainstBouton {
        /// The first such position of those covered, largest heap first.
        position: Vec<u32>,
        /// What the table says.
        stored: Outcome,
    },
    /// An outcome in another game's table is not the one that its proved rule gives.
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
    /// The proof needs more memory than there is, or the table has too many positions to derive them all.
    #[error("the table is too large to prove whole here; a sample of it can be proved")]
    TooLarge,
}

impl Error {
    /// The error for an outcome that is not the one of the game's theorem.
    pub(crate) fn against(game: &dyn Game, position: Vec<u32>, stored: Outcome) -> Self {
        let facts = game.facts();
        match facts.theorem.filter(|_| game.name() != "nim") {
            Some(theorem) => Self::AgainstRule { position, stored, rule: theorem.name },
            None => Self::AgainstBouton { position, stored },
        }
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::TooLarge
    }
}
