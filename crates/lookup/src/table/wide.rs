//! The questions about a wide position, which every kind of table answers.

use std::collections::HashSet;
use std::ops::ControlFlow;

use heapbase_core::game::{check_piles, complete, steps};
use heapbase_core::text::wide_total;
use heapbase_core::{Game, Position, Value};

use super::moves::{Move, most_moves};
use super::open::Table;
use super::wide_moves::{MoveList, Values, WideMove, failed, list_wide_moves};
use crate::error::{Error, ErrorKind};
use crate::faults::rising;
use crate::kinds::{Coverage, Winning};
use crate::storage::Fault;

/// Past this many moves, the best move is looked for among the winning moves alone.
const MOST_FOR_BEST: usize = 100_000;
/// The same, for a position that a theorem answers.
const MOST_BY_THEOREM: usize = 2000;
/// From a theorem, a line's moves times the counters at its start are at most this. Each move is chosen from about as
/// many as there are counters, and a loser who takes one counter at a time from 10^18 is never done.
const LINE_WORK: i128 = 5_000_000;
/// Such a line may have this many moves, however large the piles.
const SHORT_LINE: usize = 30;

impl Table {
    /// Like [`Table::holds`], for a position with huge piles, state or a side to move.
    pub fn holds_at(&self, position: &Position) -> bool {
        self.complete(position).is_ok_and(|position| !matches!(self.value_of(&position), Ok(None)))
    }

    /// Like [`Table::probe`], for a position with huge piles, state or a side to move.
    pub fn probe_at(&self, position: &Position) -> Result<Value, Error> {
        let position = self.complete(position)?;
        self.value_of(&position)?.ok_or_else(|| self.outside(&position))
    }

    /// Like [`Table::moves`], for a position with huge piles, state or a side to move.
    ///
    /// Fails with [`ErrorKind::OutsideTable`] if a search found the position's value without that of every move.
    pub fn moves_at(&self, position: &Position) -> Result<Vec<WideMove>, Error> {
        if let Some(piles) = self.complete(position)?.plain().filter(|_| self.has_dense_moves()) {
            return Ok(self.moves(&piles)?.iter().map(|made| WideMove::widened(position, made)).collect());
        }
        let list = self.move_list(position, usize::MAX)?;
        if list.all_moves {
            return Ok(list.moves);
        }
        let (position, most) = (self.complete(position)?, most_moves(position.piles()));
        let may_be_missing = !self.info().is_unbounded() && self.kind.coverage() == Coverage::Scope;
        let all = may_be_missing.then(|| steps(self.game().ok()?, &position, most).ok()?).flatten();
        Err(match all.iter().flatten().find(|step| !self.holds_at(&step.to)) {
            Some(step) => self.outside(&step.to),
            None => Error::new(ErrorKind::TooManyMoves, format!("{position} has more than {most} moves")),
        })
    }

    /// The best winning moves, at most 1,000 of them where the position's moves are too many to list. A table with no
    /// bound finds them without trying each move.
    pub fn winning_at(&self, position: &Position) -> Result<Vec<WideMove>, Error> {
        let mut list = self.move_list(position, self.most_for_best(position))?;
        list.moves.truncate(list.wins);
        Ok(list.moves)
    }

    /// Like [`Table::best_move`], for a position with huge piles, state or a side to move. Where there are too many
    /// moves to try and all of them lose, it gives any move.
    pub fn best_move_at(&self, position: &Position) -> Result<Option<WideMove>, Error> {
        let position = self.complete(position)?;
        if let Some(piles) = position.plain().filter(|_| self.kind.coverage() != Coverage::Scope) {
            return Ok(self.best_move(&piles)?.map(|best| WideMove::widened(&position, &best)));
        }
        let list = self.move_list(&position, self.most_for_best(&position))?;
        if list.all_moves || !list.moves.is_empty() {
            return Ok(list.moves.into_iter().next());
        }
        let mut first = None;
        let mut keep = |step| {
            first = Some(step);
            ControlFlow::Break(())
        };
        heapbase_core::game::each_step(self.game()?, &position, &mut keep).map_err(failed)?;
        first.map(|step| Ok(WideMove::leaving(step.clone(), self.probe_at(&step.to)?))).transpose()
    }

    /// Like [`Table::best_line`], for a position with huge piles, state or a side to move. The line of a game that goes
    /// on for ever ends with the first position that comes twice. From a theorem, a line has at most 30
    /// moves, or five million divided by the total if that is more.
    pub fn best_line_at(&self, position: &Position) -> Result<Vec<WideMove>, Error> {
        self.best_line_at_with(position, || ControlFlow::Continue(()))
    }
}

/// Outside the compatibility promise.
#[doc(hidden)]
impl Table {
    /// `position` with all the state and the side to move that the table's game has.
    pub fn complete(&self, position: &Position) -> Result<Position, Error> {
        let stored = &self.info().header.game;
        rising(stored, position.piles()).map_or(Ok(()), Err)?;
        Ok(match self.game.as_deref() {
            Some(game) => complete(game, position)?,
            None if position.is_piles_alone() => {
                check_piles(&stored.label(), stored.order, None, position.piles())
                    .map(|()| position.clone())?
            }
            None => {
                return Err(Error::new(
                    ErrorKind::BadPosition,
                    format!("{} has no state and no sides", stored.label()),
                ));
            }
        })
    }

    /// All the moves if they are at most `most`, and else the winning moves.
    pub fn move_list(&self, position: &Position, most: usize) -> Result<MoveList, Error> {
        let (position, value) = (self.complete(position)?, self.probe_at(position)?);
        list_wide_moves(self.game()?, (&position, value), most, self)
    }

    /// [`Table::best_line_at`], asking `go_on` before each move.
    pub fn best_line_at_with(
        &self,
        position: &Position,
        mut go_on: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Vec<WideMove>, Error> {
        self.check_unchanged()?;
        let (start, mut line, mut seen) = (self.complete(position)?, Vec::<WideMove>::new(), HashSet::new());
        let longest = match self.needs_theorem(&start) {
            true => SHORT_LINE.max((LINE_WORK / wide_total(start.piles()).max(1)) as usize),
            false => usize::MAX,
        };
        let may_repeat = self.kind.coverage() == Coverage::Scope;
        loop {
            let here = line.last().map_or(&start, WideMove::to);
            let most = most_moves(start.piles()).min(most_moves(here.piles())).min(longest);
            let mut piles = here.piles().to_vec();
            self.info().order().make_canonical(&mut piles);
            if may_repeat && !seen.insert(here.with_piles(piles)) {
                return Ok(line);
            }
            match self.best_move_at(here)? {
                None => return Ok(line),
                Some(_) if line.len() >= most => {
                    let reason = format!("the line from {start} has more than {most} moves");
                    return Err(Error::new(ErrorKind::TooManyMoves, reason));
                }
                Some(best) => line.push(best),
            }
            go_on().continue_value().ok_or_else(|| self.error(Fault::Interrupted))?;
        }
    }

    /// Whether a value of `position` would come from an automaton or a quotient, or for a wide heap from a period.
    fn needs_theorem(&self, position: &Position) -> bool {
        self.info().is_unbounded() || self.answers_sums() && position.plain().is_none()
    }

    fn most_for_best(&self, position: &Position) -> usize {
        if self.needs_theorem(position) { MOST_BY_THEOREM } else { MOST_FOR_BEST }
    }

    /// The error for a complete position that the table lacks.
    pub fn outside(&self, position: &Position) -> Error {
        match position.plain() {
            Some(piles) => self.error_at(Fault::Outside, &piles),
            None => self.outside_in_words(&position.to_string()),
        }
    }
}

impl Values for Table {
    fn value_of(&self, position: &Position) -> Result<Option<Value>, Error> {
        match if self.header_changed() { Err(Fault::Changed) } else { self.kind.value_at(position) } {
            Err(Fault::Outside) => Ok(None),
            value => value.map(Some).map_err(|fault| self.error(fault)),
        }
    }

    fn has_dense_moves(&self) -> bool {
        self.kind.coverage() != Coverage::Scope
    }

    fn dense_moves(&self, _: &dyn Game, piles: &[u32]) -> Result<Vec<Move>, Error> {
        self.moves(piles)
    }

    fn winning(&self, game: &dyn Game, position: &Position, most: usize) -> Option<Result<Winning, Error>> {
        if self.answers_sums() {
            let largest =
                position.piles().iter().max().map_or(0, |&heap| heap.try_into().unwrap_or(u32::MAX));
            return Some(self.sums(&[largest]).and_then(|sums| sums.winning_at(game, position, most)));
        }
        Some(self.kind.winning(game, position, most)?.map_err(|fault| self.error(fault)))
    }
}
