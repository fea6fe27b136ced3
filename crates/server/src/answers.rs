//! What the routes answer about positions.

use std::time::{Duration, Instant};

use heapbase_lookup::internal::{Answer, BestLine, Failure, WithPeriod};
use heapbase_lookup::{ErrorKind, Metric, Move, Table};
use serde::Serialize;

use crate::failure::Refusal;
use crate::limits::{LINE_MOVES, LINE_PILES};
use crate::longest;
use crate::reply::{Json, json};
use crate::request::Batch;
use crate::served::Source;

#[derive(Serialize)]
struct Results<'a> {
    results: Vec<Found<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Found<'a> {
    Answer(WithPeriod<Answer<'a>>),
    Failure(Failure),
}

/// The value of a position, without its moves.
pub fn value<'a>(source: &Source<'a>, piles: &'a [u32]) -> Result<WithPeriod<Answer<'a>>, Refusal> {
    let table = source.table_for(piles)?;
    let value = table.probe(piles).map_err(|error| source.refuse(error))?;
    Ok(WithPeriod(Answer { info: table.info(), piles, value, moves: None }, table.period_for(piles)))
}

/// The value is worth having even where the moves cannot be listed.
pub fn probe(source: &Source, piles: &[u32]) -> Result<Json, Refusal> {
    let moves = match source.table_for(piles)?.moves(piles) {
        Ok(moves) => Some(moves),
        Err(error) if error.kind().spares_value() => None,
        Err(error) => return Err(source.refuse(error)),
    };
    let WithPeriod(answer, period) = value(source, piles)?;
    Ok(json(&WithPeriod(Answer { moves: moves.as_deref(), ..answer }, period)))
}

/// A wrong name, or a table that is overwritten, fails the whole batch. Any other error is its position's own.
pub fn batch(source: &Source, batch: &Batch) -> Result<Json, Refusal> {
    source.check_name()?;
    let positions: Vec<_> = batch.positions().collect();
    let results =
        positions.iter().map(|position| match position.as_ref().map(|piles| value(source, piles)) {
            Ok(Ok(answer)) => Ok(Found::Answer(answer)),
            Ok(Err(refusal)) if refusal.is(ErrorKind::Changed) => Err(refusal),
            Ok(Err(Refusal(failure))) => Ok(Found::Failure(failure)),
            Err(Refusal(failure)) => Ok(Found::Failure(failure.clone())),
        });
    Ok(json(&Results { results: results.collect::<Result<_, _>>()? }))
}

/// What the loser leaves in the longest game, or null.
pub fn longest(source: &Source, piles: &[u32], patience: Duration) -> Result<Json, Refusal> {
    let moves = |table: &Table| table.moves(piles).map_err(|error| source.refuse(error));
    if let Some(table) = source.table_of_metric(Metric::Remoteness, piles) {
        return Ok(json(&moves(table)?.first().map(Move::to)));
    }
    let table = source.table_for(piles)?;
    Ok(json(&longest::search(table, &moves(table)?, patience).map(Move::to)))
}

/// [`Table::best_line`] could take hours, as every step weighs every move. This function can give up.
pub fn line(source: &Source, piles: &[u32], patience: Duration) -> Result<Json, Refusal> {
    let table = source.table_for(piles)?;
    let (started, mut line, mut piles_in_line) = (Instant::now(), Vec::<Move>::new(), 0);
    while let Some(best) =
        table.best_move(line.last().map_or(piles, Move::to)).map_err(|error| source.refuse(error))?
    {
        piles_in_line += best.to().len();
        if line.len() == LINE_MOVES || piles_in_line > LINE_PILES || started.elapsed() >= patience {
            let error = format!(
                "the line has more than {LINE_MOVES} moves or {LINE_PILES} piles in them, \
                 or takes more than {patience:?} to find: use heapbase probe --line"
            );
            return Err(Refusal::new(ErrorKind::TooManyMoves.code(), error));
        }
        line.push(best);
    }
    let WithPeriod(answer, period) = value(source, piles)?;
    Ok(json(&WithPeriod(BestLine { answer, line: &line }, period)))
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
        let nim = Subject { game: "nim".to_owned(), game_id: None, play: None, metric: None };
        let refusal = |patience, typed: usize| {
            let mut piles = vec![1, 1, 1];
            piles.resize(typed, 0);
            served.with(&nim, |source| line(source, &piles, patience)).err().map(|refusal| refusal.0.code)
        };
        assert_eq!(refusal(Duration::MAX, 3), None);
        assert_eq!(refusal(Duration::MAX, LINE_PILES / 2), Some("too_many_moves"));
        assert_eq!(refusal(Duration::ZERO, 3), Some("too_many_moves"));
    }
}
