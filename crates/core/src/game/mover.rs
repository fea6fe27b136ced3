//! The moves of any game, on wide numbers: what a search asks of a game.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::facts::Fault;
use crate::value::{Outcome, Side};

/// What a game has beyond piles. The default has nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Features {
    /// The names of the numbers that are no piles.
    pub state: Vec<Arc<str>>,
    /// Whether the two players have different moves.
    pub sides: bool,
    /// Whether a condition can end the game, or a player can pass. A dense table holds neither.
    pub special_moves: bool,
}

/// A position that is one move away.
#[derive(Clone, Copy, Debug)]
pub struct Child<'a> {
    /// Each pile in the place that it had, with 0 for an emptied pile. Further heaps follow the others, and further
    /// piles of a row stand where they belong.
    pub piles: &'a [i64],
    pub state: &'a [i64],
    /// The points that the move scores: the counters that it takes, unless its rule says otherwise.
    pub score: i64,
}

/// Receives children, and breaks when it wants no more.
pub type ChildSink<'a> = dyn FnMut(Child<'_>) -> ControlFlow<()> + 'a;

/// Gives the moves of one position after another, with scratch memory of its own.
pub trait Mover {
    /// Hands `sink` each child of a position, whose piles are [canonical](crate::Order::make_canonical). A child may
    /// be given twice, and of several equal heaps it is enough to try one.
    ///
    /// Where a condition has ended the game, there is no child, and the result is the outcome for the player to move.
    fn expand(
        &mut self,
        piles: &[i64],
        state: &[i64],
        turn: Side,
        sink: &mut ChildSink,
    ) -> Result<Option<Outcome>, Fault>;
}
