//! A diagram that is solved for use at once, with no file.

use heapbase_core::game::Form;
use heapbase_core::{Bounds, Game, Metric, Play};
use heapbase_lookup::Table;
use heapbase_lookup::internal::{Header, Identity, seal};

use super::induction::solve;
use crate::error::Error;
use crate::host::Host;

/// Whether a box of this game and metric can be solved as a diagram.
pub fn is_solvable(game: &dyn Game, metric: Metric) -> bool {
    let identity = Identity::of(game);
    (game.facts().form, metric) == (Form::SameFromLastPiles, Metric::Outcome) && identity.built_in.is_some()
}

/// The outcomes of a box within the limits.
pub fn solve_in_memory(host: &dyn Host, game: &dyn Game, bounds: Bounds, play: Play) -> Result<Table, Error> {
    if !is_solvable(game, Metric::Outcome) {
        return Err(Error::Invalid(format!("{} cannot be solved as a diagram", game.name())));
    }
    let payload = solve(host, bounds, play, |_| Ok(()))?;
    let header = Header::of_diagram(Identity::of(game), bounds, play, payload.len() as u64);
    Ok(Table::from_bytes(seal(&header, &payload))?)
}
