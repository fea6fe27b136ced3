//! The questions of the explorer, answered from tables. They serve the explorer alone, and may change with it.

mod games;
mod longest;

use std::time::{Duration, Instant};

use heapbase_lookup::internal::{Failure, MoveList, list_wide_moves};
use heapbase_lookup::{Metric, Position, Table, Value};
use heapbase_view::{Answer, Asked, Axes, Longest, LossMap, Spot, Theorem, failure, opening_in};

pub use self::games::{Games, about, table_key};
use crate::failure::Refusal;
use crate::reply::{Json, exact};
use crate::served::Source;
use crate::work::{Patient, narrow, period};

/// The value of a position, and its moves in words.
pub fn position(
    source: &Source,
    table: &Table,
    position: &Position,
    patience: Duration,
) -> Result<Json, Refusal> {
    let (position, value) = source.probe(table, position)?;
    let (info, key) = (table.info(), table_key(table));
    let moves = table.game().ok().map(|game| {
        let (most, patient) = (Asked::most_listed(position.piles().len()), Patient::new(table, patience));
        let list = list_wide_moves(game, (&position, value), most, &patient);
        let list = if patient.has_given_up() { Ok(MoveList::new(Vec::new(), false, false)) } else { list };
        let list = list.map_err(|error| source.refuse(error).0)?;
        let asked = Asked { game, play: info.play(), position: &position, value };
        asked.moves(&list.moves, list.all_moves, &mut |child| value_in(source, table, child))
    });
    Ok(exact(&Answer {
        game: info.game(),
        play: info.play(),
        position: &position,
        value,
        moves: moves.transpose()?,
        period: period(table, &position),
        notes: vec![("table", &key)],
    }))
}

/// The moves that leave the piles `to`.
pub fn typed_move(
    source: &Source,
    position: &Position,
    to: &Position,
    patience: Duration,
) -> Result<Json, Refusal> {
    let table = source.table_for(position)?;
    let (position, value) = source.probe(table, position)?;
    let game = table.game().map_err(|error| source.refuse(error))?;
    let winning = list_wide_moves(game, (&position, value), 0, &Patient::new(table, patience));
    let known = winning.as_ref().map_or(&[][..], |list| &list.moves);
    let asked = Asked { game, play: table.info().play(), position: &position, value };
    Ok(exact(&asked.moves_to(to.piles(), known, &mut |child| value_in(source, table, child))?))
}

/// What the loser leaves in the longest game, if that can be told.
pub fn longest(source: &Source, position: &Position, patience: Duration) -> Result<Json, Refusal> {
    let refuse = |error| source.refuse(error);
    if let Some(table) = source.table_of_metric(Metric::Remoteness, position) {
        let best = table.best_move_at(position).map_err(refuse)?;
        return Ok(exact(&Longest(best.map(|best| best.to().clone()))));
    }
    let table = source.table_for(position)?;
    let moves = narrow(table, position).map(|piles| table.moves(&piles)).transpose().map_err(refuse)?;
    let found = moves.as_ref().and_then(|moves| longest::search(table, moves, patience));
    Ok(exact(&Longest(found.map(|made| made.to().into()))))
}

/// The map of the losses, from all the game's tables of any metric.
pub fn map(source: &Source, position: &Position, axes: Axes, patience: Duration) -> Result<Json, Refusal> {
    let (order, started) = (source.table_for(position)?.info().order(), Instant::now());
    let tables = source.tables_of_any_metric();
    let mut value_of = |cell: &Position| {
        let table = tables.iter().find(|table| started.elapsed() < patience && table.holds_at(cell));
        table.map_or(Ok(None), |table| value_in(source, table, cell))
    };
    Ok(exact(&LossMap::new(order, position, axes, &mut value_of)?))
}

/// An opening in the table whose key is `wanted`, or else in the first table that has an opening.
pub fn opening(source: &Source, wanted: Option<&str>, seed: Option<u64>) -> Result<Json, Refusal> {
    let mut openings = source.tables_by_key(wanted)?.into_iter().map(|table| opening_in(table, seed));
    let first = openings.next().unwrap_or_else(|| Err(failure("no_table", "there is no such table here")));
    Ok(exact(&Spot(first.or_else(|failure| openings.flatten().next().ok_or(failure))?)))
}

/// The theorem in the table whose key is `wanted`, or else in the first table that is a theorem.
pub fn theorem(source: &Source, wanted: Option<&str>) -> Result<Json, Refusal> {
    let theorem = source.tables_by_key(wanted)?.into_iter().find_map(Theorem::of_table);
    Ok(exact(&theorem.ok_or_else(|| failure("no_table", "that table is no automaton and no quotient"))?))
}

/// The value of `position`, if `table` holds it.
fn value_in(source: &Source, table: &Table, position: &Position) -> Result<Option<Value>, Failure> {
    let value = table.holds_at(position).then(|| table.probe_at(position));
    value.transpose().map_err(|error| source.refuse(error).0)
}
