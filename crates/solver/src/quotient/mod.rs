//! Misère quotients, as tables in memory, and the genus of a position.

mod genus;

use std::ops::ControlFlow;

use heapbase_core::Game;
use heapbase_core::budget::Budget;
use heapbase_core::game::Origin;
use heapbase_lookup::Table;
use heapbase_lookup::internal::kinds::quotient::QuotientTable;
use heapbase_lookup::internal::{Identity, quotient as format};
use heapbase_theorems::quotient::{self as theorems, Goal, Refusal};
pub use heapbase_theorems::quotient::{Stop, USUAL_LAST_HEAP};

pub use self::genus::{Genus, genus};
use crate::{Error, Report, Resources};

/// The time for a quotient or a genus, unless the request gives another.
pub const USUAL_SECONDS: f64 = 60.0;

/// A quotient as far as it was proved.
#[derive(Debug)]
pub struct Found {
    pub table: Table,
    pub stop: Stop,
}

impl Found {
    /// The table's figures and text.
    pub fn quotient(&self) -> &QuotientTable {
        self.table.kind().expect("the table was made from a quotient")
    }
}

/// Whether each move of `game` replaces one heap, as a quotient needs. This looks at no move, so [`find`] may yet refuse
/// a game in which a heap can grow.
pub fn has_shape(game: &dyn Game) -> bool {
    theorems::check_shape(game).is_ok()
}

/// The misère quotient of `game`, as soon as it covers `to_heap` or has a proved period.
///
/// If the budget ends or `observer` breaks, the result is the quotient so far. The work also ends where the quotient looks
/// infinite, unless both `to_heap` and `seconds` are given.
pub fn find(
    game: &dyn Game,
    to_heap: Option<u32>,
    seconds: Option<f64>,
    resources: &Resources,
    observer: &mut dyn FnMut(Report<'_>) -> ControlFlow<()>,
) -> Result<Found, Error> {
    let goal = Goal {
        to_heap: to_heap.unwrap_or(USUAL_LAST_HEAP),
        persists: to_heap.is_some() && seconds.is_some(),
    };
    pursue(game, goal, seconds, resources, observer)
}

/// The same for a caller that has other ways to an answer: the work always ends where the quotient looks infinite.
pub fn attempt(
    game: &dyn Game,
    to_heap: u32,
    seconds: f64,
    resources: &Resources,
    observer: &mut dyn FnMut(Report<'_>) -> ControlFlow<()>,
) -> Result<Found, Error> {
    pursue(game, Goal { to_heap: to_heap.max(1), persists: false }, Some(seconds), resources, observer)
}

fn pursue(
    game: &dyn Game,
    goal: Goal,
    seconds: Option<f64>,
    resources: &Resources,
    observer: &mut dyn FnMut(Report<'_>) -> ControlFlow<()>,
) -> Result<Found, Error> {
    let mut identity = Identity::of(game);
    if let Some(fault) = identity.fault() {
        return Err(Error::Invalid(fault));
    } else if goal.to_heap == 0 {
        return Err(Error::Invalid("the last heap of a quotient is 1 or more".to_owned()));
    }
    let found = under_budget(seconds, resources, observer, |budget| theorems::find(game, goal, budget))?;
    let (quotient, stop) = found.map_err(|Refusal(reason)| Error::Invalid(reason))?;
    if identity.origin() == Origin::Program {
        let undeclared = || {
            Error::Invalid(format!(
                "a move of {} splits a heap, so the game must say that it splits",
                game.name()
            ))
        };
        identity.fingerprint = format::fingerprint(game, &quotient).ok_or_else(undeclared)?;
    }
    Ok(Found { table: Table::from_bytes(format::file(identity, &quotient))?, stop })
}

fn under_budget<T>(
    seconds: Option<f64>,
    resources: &Resources,
    observer: &mut dyn FnMut(Report<'_>) -> ControlFlow<()>,
    work: impl FnOnce(&mut Budget) -> T,
) -> Result<T, Error> {
    let seconds = seconds.unwrap_or(USUAL_SECONDS);
    if seconds.is_nan() || seconds < 0.0 {
        return Err(Error::Invalid(format!("the seconds must be 0 or more, not {seconds}")));
    }
    Ok(resources.under_budget(seconds, observer, work))
}
