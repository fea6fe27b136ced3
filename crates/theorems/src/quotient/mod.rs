//! Finds and proves the misère quotient of a game whose move replaces one heap by smaller heaps.
//!
//! A few *active* heaps are solved exactly, on sets of positions (`level`, `sets`, `losses`). The distinct shifts of the set of
//! losses are the elements of the quotient (`reduction`). Every other heap is proved to act like a sum of smaller active
//! heaps, its *stand-in* (`stand_ins`). A heap that has no stand-in becomes active (`finder`).

mod bits;
mod finder;
mod level;
mod losses;
mod meter;
mod options;
mod reduction;
mod sets;
mod stand_ins;

use heapbase_core::budget::Budget;
use heapbase_core::game::needs_search;
use heapbase_core::quotient::Quotient;
use heapbase_core::{Game, Order, Play};

use self::finder::Finder;
pub use self::meter::Stop;

/// The last heap that is tried, unless the goal names another.
pub const USUAL_LAST_HEAP: u32 = 100_000;

/// How far to go, unless a period is proved first.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The last heap to cover.
    pub to_heap: u32,
    /// Whether to go on past the usual caps, at which a quotient looks infinite, until the budget is spent.
    pub persists: bool,
}

/// Why a game has no quotient here.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// Fails if the moves of `game` are not known to act on one heap at a time. This looks at no move.
pub fn check_shape(game: &dyn Game) -> Result<(), Refusal> {
    let features = game.features();
    let reason = if features.sides {
        "its players have different moves"
    } else if !features.state.is_empty() {
        "its positions have state"
    } else if game.order() != Order::Heaps {
        "its positions are not any number of heaps in any order"
    } else if needs_search(game, Play::Misere) {
        "it has moves or endings that belong to no one heap"
    } else if !game.heapwise() {
        "a move may change, or depend on, more than one heap"
    } else {
        return Ok(());
    };
    Err(refusal(game, reason))
}

fn refusal(game: &dyn Game, reason: &str) -> Refusal {
    let name = game.name();
    Refusal(format!(
        "a quotient needs a game whose move replaces one heap by smaller heaps, and {name} is none: {reason}"
    ))
}

/// The quotient as far as it was proved, which is at least to heap 1, and why the work stopped there.
pub fn find(game: &dyn Game, goal: Goal, budget: &mut Budget) -> Result<(Quotient, Stop), Refusal> {
    check_shape(game)?;
    Finder::new(game, budget).run(goal)
}
