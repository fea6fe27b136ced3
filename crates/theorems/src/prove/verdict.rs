//! What comes of an attempt at a proof.

use heapbase_automata::Numeration;
use heapbase_core::budget::Spent;
use heapbase_core::{Outcome, Position};

/// Why a step gave no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The request makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// The method does not apply to these rules, or the rules fail at some position.
    #[error("{0}")]
    Rules(String),
    #[error(transparent)]
    Spent(#[from] Spent),
}

impl From<heapbase_automata::Error> for Error {
    fn from(error: heapbase_automata::Error) -> Self {
        match error {
            heapbase_automata::Error::Spent(spent) => Self::Spent(spent),
            heapbase_automata::Error::OutOfReach(reason) => Self::Rules(reason),
        }
    }
}

/// The kind of a [`Failure`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// No automaton states the rules, or play is not known to end.
    OutOfReach,
    /// No table suggested an automaton that is right.
    NoAutomaton,
    /// A proof was under way when its time or memory ran out.
    OutOfRoom,
    /// The conjecture is wrong about this position, which has this outcome.
    Refuted(Position, Outcome),
    /// The conjecture could not be proved, and holds for piles up to this height.
    Tested(u32),
}

impl Cause {
    /// The name used in JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::OutOfReach => "out_of_reach",
            Self::NoAutomaton => "no_automaton",
            Self::OutOfRoom => "out_of_room",
            Self::Refuted(..) => "refuted",
            Self::Tested(_) => "tested",
        }
    }
}

/// Why there is no proof.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Failure {
    pub cause: Cause,
    /// The cause in words.
    pub reason: String,
    /// Each numeration that was tried, with the greatest height that it was tried to.
    pub tried: Vec<(Numeration, u32)>,
}

impl Failure {
    pub(super) fn new(cause: Cause, reason: impl Into<String>) -> Self {
        Self { cause, reason: reason.into(), tried: Vec::new() }
    }
}
