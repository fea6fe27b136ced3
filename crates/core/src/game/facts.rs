//! What holds of a game's moves. Others ask for this, and never for a game's name.

use crate::value::{Outcome, Play};

/// What is known of a game beyond its moves. The default knows nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Facts {
    pub origin: Origin,
    pub form: Form,
    pub length: Length,
    /// Whether a move may raise the total of a line or a ring, so that there is no margin.
    pub raises_total: bool,
    pub theorem: Option<Theorem>,
}

/// Where a game's rules come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// A user's program, without which a table has no moves.
    #[default]
    Program,
    /// heapbase itself, which finds them by their name.
    BuiltIn,
    /// A rule file, whose text a table stores.
    RuleFile,
}

/// A form of moves for which there is a kernel, and which the language of rule files cannot state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Other,
    /// The same number from each of the last few piles of a row.
    SameFromLastPiles,
    /// One pile of a row and all after it are cut down to one size, but the first is never emptied.
    Bites,
}

/// How many moves a game can last, which bounds its values. It matters only where a child need not
/// fit under its parent: elsewhere each move takes a counter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Length {
    /// Each move takes a counter.
    Total,
    /// Each move takes a counter or splits a heap.
    TwiceTotal,
    /// No position comes twice, and that is all that is known.
    #[default]
    Unbounded,
}

type Candidates<'a> = dyn FnMut(&[i64]) + 'a;

/// A proved rule for the outcome.
#[derive(Clone, Copy, Debug)]
pub struct Theorem {
    /// Such as "Bouton's rule".
    pub name: &'static str,
    /// The outcome of a position, largest pile first, under normal or misère play.
    pub outcome: fn(&[i64], Play) -> Outcome,
    /// Its Grundy value, if the rule gives that too.
    pub grundy: Option<fn(&[i64], Play) -> i64>,
    /// Hands on a few children, among which are all the losses under either play. The position has no
    /// empty pile. Its heaps may be in any order, and keep their places.
    pub candidates: fn(&[i64], &mut Candidates),
}

/// Why the rules could not say what a position's moves are, such as a division by zero.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Fault {
    reason: String,
    is_limit: bool,
}

impl Fault {
    /// A fault with this reason, which errors repeat.
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), is_limit: false }
    }

    /// The rules are sound, but the position is too large for them to give its moves.
    pub(super) fn limit(reason: String) -> Self {
        Self { reason, is_limit: true }
    }

    /// Whether the position is too large, and the rules are not at fault. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn is_limit(&self) -> bool {
        self.is_limit
    }
}
