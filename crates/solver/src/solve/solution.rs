//! An answer, and its moves.

use std::fmt;

use heapbase_core::game::Period;
use heapbase_core::{Outcome, Play, Position, Value};
use heapbase_lookup::internal::MoveList;
use heapbase_lookup::{Move, WideMove};

use super::source::{Method, Way};
use crate::error::Error;

/// Who wins a game whose players have different moves, whoever starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// Left wins.
    L,
    /// Right wins.
    R,
    /// The next player wins: whoever starts.
    N,
    /// The previous player wins: whoever does not start.
    P,
}

impl Class {
    /// From the outcomes for Left and for Right, each moving first; `None` if either is a draw.
    pub(super) fn of(left: Outcome, right: Outcome) -> Option<Self> {
        match (left, right) {
            (Outcome::Win, Outcome::Loss) => Some(Self::L),
            (Outcome::Loss, Outcome::Win) => Some(Self::R),
            (Outcome::Win, Outcome::Win) => Some(Self::N),
            (Outcome::Loss, Outcome::Loss) => Some(Self::P),
            _ => None,
        }
    }

    /// `L`, `R`, `N` or `P`.
    pub fn name(self) -> &'static str {
        match self {
            Self::L => "L",
            Self::R => "R",
            Self::N => "N",
            Self::P => "P",
        }
    }

    /// The class in words. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn meaning(self) -> &'static str {
        match self {
            Self::L => "Left wins, whoever starts",
            Self::R => "Right wins, whoever starts",
            Self::N => "whoever starts wins",
            Self::P => "whoever starts loses",
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The answer to a question about one position. `M` is [`Move`], or [`WideMove`] for a [`Position`].
#[derive(Clone, Debug)]
pub struct Solution<M = Move> {
    pub(super) position: Position,
    pub(super) value: Value,
    pub(super) play: Play,
    pub(super) class: Option<Class>,
    pub(super) method: Method,
    pub(super) moves: MoveList<M>,
}

impl<M> Solution<M> {
    /// The position that was solved, with all its state and its side to move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The position's value, for the player to move.
    pub fn value(&self) -> Value {
        self.value
    }

    /// The play that the answer is for.
    pub fn play(&self) -> Play {
        self.play
    }

    /// Who wins whoever starts, if the game has sides, the question named no side to move, and neither start is a draw.
    pub fn class(&self) -> Option<Class> {
        self.class
    }

    /// How the answer was found.
    pub fn method(&self) -> Way {
        self.method.way
    }

    /// The same in a sentence.
    pub fn how(&self) -> &str {
        &self.method.how
    }

    /// Every move, as [`Table::moves`](heapbase_lookup::Table::moves) gives them; `None` if they are past its limits,
    /// or if a search found the answer without the value of every move.
    pub fn moves(&self) -> Option<&[M]> {
        self.moves.whole()
    }

    /// The winning moves, best first. Where the moves are too many to list, at most the best 1,000.
    pub fn winning(&self) -> &[M] {
        self.moves.winning()
    }

    /// Whether [`Solution::winning`] lists every winning move.
    pub fn all_winning(&self) -> bool {
        self.moves.all_winning
    }

    /// The moves whose values are known, best first. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn known_moves(&self) -> &[M] {
        &self.moves.moves
    }

    /// The proved period that the answer rests on. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn period(&self) -> Option<Period> {
        self.method.period
    }
}

impl Solution<WideMove> {
    /// The same answer, unless a move leaves more than narrow piles. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn narrowed(self) -> Result<Solution, Error> {
        let Self {
            position,
            value,
            play,
            class,
            method,
            moves: MoveList { moves, wins, all_moves, all_winning },
        } = self;
        let refusal = |wide: &WideMove| {
            Error::Invalid(format!("a move leaves {}, so ask with Question::at", wide.to()))
        };
        let moves = moves
            .iter()
            .map(|wide| Move::narrowed(wide).ok_or_else(|| refusal(wide)))
            .collect::<Result<_, _>>()?;
        Ok(Solution {
            position,
            value,
            play,
            class,
            method,
            moves: MoveList { moves, wins, all_moves, all_winning },
        })
    }
}
