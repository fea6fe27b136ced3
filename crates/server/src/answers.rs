//! What the routes answer about positions.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use heapbase_lookup::internal::{Answer, BestLine, Failure, WideAnswer, WithPeriod, list_wide_moves};
use heapbase_lookup::{Error, ErrorKind, Move, Position, Table, Value};
use serde::{Serialize, Serializer};

use crate::failure::Refusal;
use crate::limits::{LINE_MOVES, LINE_PILES, WIDE_MOVES};
use crate::reply::{Json, json};
use crate::request::Batch;
use crate::served::Source;
use crate::work::{Patient, narrow, period};

#[derive(Serialize)]
struct Results<'a> {
    results: Vec<Found<'a>>,
}

enum Found<'a> {
    Value(&'a Table, Position, Value),
    Failure(Failure),
}

impl Serialize for Found<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Value(table, position, value) => {
                without_moves(table, position, *value).serialize(serializer)
            }
            Self::Failure(failure) => failure.serialize(serializer),
        }
    }
}

fn without_moves<'a>(table: &'a Table, position: &'a Position, value: Value) -> WithPeriod<WideAnswer<'a>> {
    WithPeriod(
        WideAnswer { info: table.info(), position, value, moves: None, line: None },
        period(table, position),
    )
}

/// The value and the moves of a position that `table` holds.
pub fn probe(
    source: &Source,
    table: &Table,
    position: &Position,
    patience: Duration,
) -> Result<Json, Refusal> {
    /// The value is worth having even where the moves cannot be listed.
    fn if_listed<T>(source: &Source, moves: Result<T, Error>) -> Result<Option<T>, Refusal> {
        moves
            .map(Some)
            .or_else(|error| if error.kind().spares_value() { Ok(None) } else { Err(source.refuse(error)) })
    }
    if let Some(piles) = &narrow(table, position) {
        let moves = if_listed(source, table.moves(piles))?;
        let value = table.probe(piles).map_err(|error| source.refuse(error))?;
        let answer = Answer { info: table.info(), piles, value, moves: moves.as_deref() };
        return Ok(json(&WithPeriod(answer, table.period_for(piles))));
    }
    let (position, value) = source.probe(table, position)?;
    let patient = Patient::new(table, patience);
    let moves = table.game().and_then(|game| list_wide_moves(game, (&position, value), WIDE_MOVES, &patient));
    let moves = if patient.has_given_up() { None } else { if_listed(source, moves)? };
    let WithPeriod(answer, period) = without_moves(table, &position, value);
    Ok(json(&WithPeriod(WideAnswer { moves: moves.as_ref(), ..answer }, period)))
}

/// A wrong name, or a table that is overwritten, fails the whole batch. Any other error is its position's own.
pub fn batch(source: &Source, batch: &Batch) -> Result<Json, Refusal> {
    source.check_name()?;
    let value = |position: Position| {
        let table = source.table_for(&position)?;
        source.probe(table, &position).map(|(position, value)| Found::Value(table, position, value))
    };
    let results = batch.positions().map(|position| match position.and_then(value) {
        Err(refusal) if refusal.is(ErrorKind::Changed) => Err(refusal),
        found => Ok(found.unwrap_or_else(|Refusal(failure)| Found::Failure(failure))),
    });
    Ok(json(&Results { results: results.collect::<Result<_, _>>()? }))
}

/// [`Table::best_line`] could take hours, as every step weighs every move. This function can give up.
pub fn line(source: &Source, position: &Position, patience: Duration) -> Result<Json, Refusal> {
    let table = source.table_for(position)?;
    let ((position, value), started) = (source.probe(table, position)?, Instant::now());
    let is_too_long =
        |moves, piles| moves > LINE_MOVES || piles > LINE_PILES || started.elapsed() >= patience;
    let too_long = || {
        let error = format!(
            "the line has more than {LINE_MOVES} moves or {LINE_PILES} piles in them, \
             or takes more than {patience:?} to find: use heapbase probe --line"
        );
        Refusal::new(ErrorKind::TooManyMoves.code(), error)
    };
    let WithPeriod(answer, period) = without_moves(table, &position, value);
    if let Some(piles) = &narrow(table, &position) {
        let (mut line, mut piles_in_line) = (Vec::<Move>::new(), 0);
        while let Some(best) =
            table.best_move(line.last().map_or(piles, Move::to)).map_err(|error| source.refuse(error))?
        {
            piles_in_line += best.to().len();
            line.push(best);
            if is_too_long(line.len(), piles_in_line) {
                return Err(too_long());
            }
        }
        let answer = Answer { info: table.info(), piles, value, moves: None };
        return Ok(json(&WithPeriod(BestLine { answer, line: &line }, period)));
    }
    let mut moves = 0;
    let line = table.best_line_at_with(&position, || {
        moves += 1;
        if is_too_long(moves, moves * position.piles().len()) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    match line {
        Err(error) if error.kind() != ErrorKind::Interrupted => Err(source.refuse(error)),
        Ok(line) if line.iter().map(|made| made.to().piles().len()).sum::<usize>() <= LINE_PILES => {
            Ok(json(&WithPeriod(WideAnswer { line: Some(&line), ..answer }, period)))
        }
        _ => Err(too_long()),
    }
}

#[cfg(test)]
mod tests {
    use heapbase_lookup::Folder;

    use super::*;
    use crate::failure::Paths;
    use crate::request::Subject;
    use crate::served::Served;

    #[test]
    fn a_line_is_given_up_when_it_is_too_long_or_too_slow() {
        let folder = Folder::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../lookup/tests/conformance"));
        let served = Served::new(folder.unwrap(), Paths::Shown);
        let nim =
            Subject { game: "nim".to_owned(), game_id: None, set: Vec::new(), play: None, metric: None };
        let refusal = |patience, typed: usize| {
            let mut piles = vec![1, 1, 1];
            piles.resize(typed, 0);
            let position = Position::new(piles);
            served.with(&nim, |source| line(source, &position, patience)).err().map(|refusal| refusal.0.code)
        };
        assert_eq!(refusal(Duration::MAX, 3), None);
        assert_eq!(refusal(Duration::MAX, LINE_PILES / 2), Some("too_many_moves"));
        assert_eq!(refusal(Duration::ZERO, 3), Some("too_many_moves"));
    }
}
