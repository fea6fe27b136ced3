//! Why a search ended without its answer.

use heapbase_core::budget::Spent;
use heapbase_core::{Fault, Position};

#[derive(Clone, Debug)]
pub enum Stop {
    Spent(Spent),
    /// The search has done the work that it was allowed.
    Effort,
    /// The search is forecast to take this much work, which is far more than it is allowed.
    Hopeless(f64),
    /// The rules gave no moves for some position.
    Fault(Fault),
    /// Play can come back to this position.
    Repeats(Position),
    /// Play has gone on for long, and has got no nearer to an end.
    Wanders,
    /// A move from this position raises the total.
    Raises(Position),
    /// A move leaves a part that is no smaller than its heap.
    PartGrows,
    /// This position has more moves than a search takes.
    TooManyMoves(Position),
    /// A margin or a lead does not fit 64 bits.
    Overflow,
}

impl From<Spent> for Stop {
    fn from(spent: Spent) -> Self {
        Self::Spent(spent)
    }
}

/// Makes room for `more` items, unless the allocator refuses.
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
    items.try_reserve(more).map_err(|_| Stop::Spent(Spent::Memory))
}
