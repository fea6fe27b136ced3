//! The report of a move that breaks [the contract](Contract), or of rules that failed to give their moves.

use super::contract::Contract;
use super::facts::Fault;
use crate::text::spaced;
use crate::value::Order;

/// A move that a table cannot take, or rules that failed to give one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct IllegalMove {
    pub position: Vec<u32>,
    pub child: Vec<u32>,
    pub reason: String,
    pub cause: Cause,
}

/// What is at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The move, which no table can take.
    Move,
    /// The request: another table takes the move.
    Request,
    /// The rules, which gave no move.
    Rules,
}

impl Contract {
    /// The report on the move from `position` to `child`, if that move is illegal.
    pub fn illegal_move(self, position: &[u32], child: &[u32]) -> Option<IllegalMove> {
        let mut tidy = Vec::new();
        let fault = self.judge(position, child, &mut tidy)?;
        // An emptied heap is gone, so the words leave it out.
        let of_heaps = matches!(self, Self::Shrink(Order::Heaps) | Self::Reshape(Order::Heaps));
        let in_words = IllegalMove::new(position, if of_heaps { &tidy } else { child }, fault);
        Some(IllegalMove { child: child.to_vec(), ..in_words })
    }
}

impl IllegalMove {
    /// The `fault` comes first in the words, since the move is an example that nobody may have asked about.
    pub fn new(position: &[u32], child: &[u32], fault: &str) -> Self {
        let reason =
            format!("a move {fault}; one such move is from {} to {}", spaced(position), spaced(child));
        Self { position: position.to_vec(), child: child.to_vec(), reason, cause: Cause::Move }
    }

    /// A child that the domain lacks.
    pub fn outside(position: &[u32], child: &[u32]) -> Self {
        Self::new(position, child, "leaves the table")
    }

    /// A move that would take less than nothing, in a table of margins.
    pub fn without_margin(position: &[u32], child: &[u32]) -> Self {
        Self::new(position, child, "raises the total, so the game has no margin")
            .mended_by("choose another metric")
    }

    /// The same move as a fault of the request, with the `advice` that mends the request.
    pub(super) fn mended_by(self, advice: &str) -> Self {
        Self { reason: format!("{}; {advice}", self.reason), cause: Cause::Request, ..self }
    }

    pub fn failed(position: &[u32], fault: Fault) -> Self {
        Self {
            position: position.to_vec(),
            child: Vec::new(),
            reason: fault.to_string(),
            cause: Cause::Rules,
        }
    }

    /// What is wrong with a move whose child must fit under `position`, if anything.
    pub fn find(order: Order, position: &[u32], child: &[u32]) -> Option<Self> {
        Contract::new(order, false).illegal_move(position, child)
    }
}
