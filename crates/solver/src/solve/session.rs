//! Questions about one game, which share the work that is done for each.

use std::ops::ControlFlow;
use std::sync::Arc;

use heapbase_core::game::{complete, steps};
use heapbase_core::{Game, Position, Side, Value};
use heapbase_lookup::internal::{Identity, MoveList, Values, list_wide_moves, rising};
use heapbase_lookup::{Table, WideMove};

use super::choice::Knowledge;
use super::question::Terms;
use super::solution::{Class, Solution};
use super::source::Source;
use super::tables::FromTable;
use crate::error::Error;
use crate::host::Resources;
use crate::report::{Observer, Report};
use crate::search::check_metric;

/// Once a search has a position's value, it solves the position's children if they are at most this many.
const MOST_CHILDREN: usize = 200_000;

/// The caller's observer, who may stop the work.
type Listener<'a> = &'a mut dyn FnMut(Report<'_>) -> ControlFlow<()>;

/// Answers one position after another, each by the cheapest method. An answer that would take too long, or too much
/// memory, fails soon with its cost.
pub struct Session<'a> {
    game: Arc<dyn Game + 'a>,
    identity: Identity,
    knowledge: Knowledge,
}

impl<'a> Session<'a> {
    pub fn new(game: Arc<dyn Game + 'a>, terms: Terms, resources: Resources) -> Self {
        Self { identity: Identity::of(&*game), game, knowledge: Knowledge::new(terms, resources) }
    }

    /// The value of `position`, without its moves.
    pub fn value(&mut self, position: &Position, observer: Listener) -> Result<Value, Error> {
        let position = self.complete(position)?;
        Ok(self.knowledge.source_for(&*self.game, &position, &mut Observer(observer))?.1)
    }

    /// The answer with its moves: from `table`, if the caller has one that holds the position.
    pub fn solve(
        &mut self,
        position: &Position,
        table: Option<&Table>,
        observer: Listener,
    ) -> Result<Solution<WideMove>, Error> {
        self.answer(position, table, true, observer)
    }

    /// The same, with no moves at all.
    pub fn decide(
        &mut self,
        position: &Position,
        table: Option<&Table>,
        observer: Listener,
    ) -> Result<Solution<WideMove>, Error> {
        self.answer(position, table, false, observer)
    }

    fn answer(
        &mut self,
        position: &Position,
        table: Option<&Table>,
        with_moves: bool,
        observer: Listener,
    ) -> Result<Solution<WideMove>, Error> {
        let (asked, position, terms) = (position, self.complete(position)?, self.knowledge.terms);
        let table =
            table.map(|table| FromTable { table, metric: terms.metric.unwrap_or(table.info().metric()) });
        let from_table = table.as_ref().and_then(|table| match table.value_of(&position).transpose()? {
            Ok(value) => Some(solution(&*self.game, terms, (&position, value), table, with_moves)),
            Err(error) => Some(Err(error.into())),
        });
        let mut solution = match from_table {
            Some(Ok(solution)) => solution,
            Some(Err(error)) => {
                Observer(observer).tell(Report::Notice(&format!("passing over a table: {error}")))?;
                self.work_out(&position, with_moves, observer)?
            }
            None => self.work_out(&position, with_moves, observer)?,
        };
        if asked.turn().is_none() && position.turn().is_some() {
            let other = position.with_turn(Side::Right);
            let right = match table.and_then(|table| table.value_of(&other).ok()?) {
                Some(value) => value,
                None => self.value(&other, observer)?,
            };
            solution.class = Class::of(solution.value.outcome(), right.outcome());
        }
        Ok(solution)
    }

    /// `position` with all its state and its side to move, if it is one of the game's and the terms make sense.
    fn complete(&self, position: &Position) -> Result<Position, Error> {
        let Terms { play, metric, seconds, .. } = self.knowledge.terms;
        if seconds.is_some_and(|seconds| seconds.is_nan() || seconds <= 0.0) {
            return Err(Error::Invalid("the seconds must be more than 0".to_owned()));
        }
        check_metric(&*self.game, play, metric.unwrap_or(heapbase_core::Metric::Outcome))?;
        rising(&self.identity, position.piles()).map_or(Ok(()), Err)?;
        Ok(complete(&*self.game, position).map_err(heapbase_lookup::Error::from)?)
    }

    fn work_out(
        &mut self,
        position: &Position,
        with_moves: bool,
        observer: Listener,
    ) -> Result<Solution<WideMove>, Error> {
        let (game, terms, observer) = (&*self.game, self.knowledge.terms, &mut Observer(observer));
        if with_moves && !self.knowledge.source_for(game, position, observer)?.0.has_dense_moves() {
            let steps = steps(game, position, MOST_CHILDREN).ok().flatten().unwrap_or_default();
            self.knowledge.search_on(
                game,
                position,
                steps.into_iter().map(|step| step.to).collect(),
                observer,
            )?;
        }
        let (source, value) = self.knowledge.source_for(game, position, observer)?;
        solution(game, terms, (position, value), source, with_moves)
    }
}

fn solution(
    game: &dyn Game,
    terms: Terms,
    (position, value): (&Position, Value),
    source: &dyn Source,
    with_moves: bool,
) -> Result<Solution<WideMove>, Error> {
    let moves = match with_moves {
        true => list_wide_moves(game, (position, value), terms.most_listed, source)?,
        false => MoveList::new(Vec::new(), false, false),
    };
    Ok(Solution {
        position: position.clone(),
        value,
        play: terms.play,
        class: None,
        method: source.method(position),
        moves,
    })
}
