//! The moves of a wide position with their values, from any source of values.

use std::ops::ControlFlow;

use heapbase_core::game::{Fault, Step, each_step, steps};
use heapbase_core::text::compact;
use heapbase_core::{Game, Metric, Outcome, Play, Position, Value};

use super::moves::{Move, list_moves, most_moves};
use crate::error::{Error, ErrorKind};
use crate::faults::unsteady;
use crate::kinds::Winning;

/// The most winning moves that are given where the moves are too many to list.
const MOST_WINNING: usize = 1000;
/// The most moves that are tried in a search for the winning ones.
const MOST_TRIED: u64 = 20_000_000;

/// A move from a [`Position`], and what it is worth to the player who makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WideMove {
    step: Step,
    value: Value,
}

impl WideMove {
    /// The counters taken, from all piles together; 0 if the move adds counters.
    pub fn take(&self) -> u128 {
        self.step.take.max(0).unsigned_abs()
    }

    /// The counters that the move adds to the total; 0 if it takes counters.
    pub fn added(&self) -> u128 {
        self.step.take.min(0).unsigned_abs()
    }

    /// The position left, with its state and its side to move. The piles stand as in [`Move::to`].
    pub fn to(&self) -> &Position {
        &self.step.to
    }

    /// The points that the move scores, if play is for a score.
    pub fn score(&self) -> i64 {
        self.step.score
    }

    /// As [`Move::value`]. A lead counts this move's points.
    pub fn value(&self) -> Value {
        self.value
    }

    /// What the move does to the piles of `from`, such as "merge the heap of 3 and the heap of 5".
    pub fn words(&self, game: &dyn Game, from: &Position) -> String {
        self.step.words(game, from)
    }
}

/// Outside the compatibility promise.
#[doc(hidden)]
impl WideMove {
    /// The move to a position whose value is `left`.
    pub fn leaving(step: Step, left: Value) -> Self {
        let gain =
            if left.metric() == Metric::Lead { step.score } else { step.take.try_into().unwrap_or(i64::MAX) };
        Self { value: left.before_move(gain), step }
    }

    /// The same move as a `narrow` one from `from`.
    pub fn widened(from: &Position, narrow: &Move) -> Self {
        Self { step: Step::between(from, narrow.to().into()), value: narrow.value() }
    }

    /// "take 3 from the heap of 9, scoring 3, leaving 6 4 with limit = 6".
    pub fn sentence(&self, game: &dyn Game, play: Play, from: &Position) -> String {
        let (action, to) = (self.words(game, from), self.to());
        let points = if play == Play::Score { format!(", scoring {}", self.score()) } else { String::new() };
        let is_emptied = !game.order().keeps_zeros() && to.piles().iter().all(|&pile| pile == 0);
        let left = if is_emptied { "nothing".to_owned() } else { compact(to.piles()) };
        format!("{action}{points}, leaving {left}{}", to.state_in_words())
    }

    pub fn step(&self) -> &Step {
        &self.step
    }

    /// The same move, with only its outcome if that is the `metric`.
    #[must_use]
    pub fn narrowed_to(self, metric: Metric) -> Self {
        Self { value: self.value.narrowed_to(metric), ..self }
    }
}

/// Moves, best first: all of a position's moves, or else those that win.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct MoveList<M = WideMove> {
    pub moves: Vec<M>,
    /// How many of the moves win.
    pub wins: usize,
    /// Whether the position has no other move.
    pub all_moves: bool,
    /// Whether the position has no other winning move.
    pub all_winning: bool,
}

impl<M> MoveList<M> {
    /// The moves that win.
    pub fn winning(&self) -> &[M] {
        &self.moves[..self.wins]
    }

    /// Every move, if the list has them all.
    pub fn whole(&self) -> Option<&[M]> {
        self.all_moves.then_some(&self.moves)
    }
}

impl MoveList {
    /// Puts `moves` in order.
    pub fn new(mut moves: Vec<WideMove>, all_moves: bool, all_winning: bool) -> Self {
        sort(&mut moves);
        let wins = moves.partition_point(|made| made.value.outcome() == Outcome::Win);
        Self { moves, wins, all_moves, all_winning }
    }
}

fn sort(moves: &mut Vec<WideMove>) {
    moves.sort_unstable_by(|a, b| (a.value.demerit(), &a.step).cmp(&(b.value.demerit(), &b.step)));
    moves.dedup();
}

/// What knows the values of a game's positions, or of some of them.
pub trait Values {
    /// The value of a complete position, if it is known.
    fn value_of(&self, position: &Position) -> Result<Option<Value>, Error>;

    /// Whether the game's moves are known to suit a dense table, which has a quicker way to list them.
    fn has_dense_moves(&self) -> bool {
        true
    }

    /// That quicker way.
    fn dense_moves(&self, game: &dyn Game, piles: &[u32]) -> Result<Vec<Move>, Error> {
        list_moves(game, piles, None, |child| {
            self.value_of(&child.into())?.ok_or_else(|| unsteady(game, child))
        })
    }

    /// At most `most` winning moves, if they can be found without trying every move.
    fn winning(&self, _: &dyn Game, _: &Position, _most: usize) -> Option<Result<Winning, Error>> {
        None
    }
}

/// The moves of a complete position whose value is `value`. Past `most` moves, or past the limits of
/// [`Table::moves`](crate::Table::moves), the list has only winning moves. A move whose value is not known is left out.
pub fn list_wide_moves(
    game: &dyn Game,
    (position, value): (&Position, Value),
    most: usize,
    values: &dyn Values,
) -> Result<MoveList, Error> {
    let valued = |steps: Vec<Step>| -> Result<(Vec<WideMove>, bool), Error> {
        let (count, mut moves) = (steps.len(), Vec::with_capacity(steps.len()));
        for step in steps {
            moves.extend(values.value_of(&step.to)?.map(|left| WideMove::leaving(step, left)));
        }
        let all = moves.len() == count;
        Ok((moves, all))
    };
    let (most, narrow) = (most.min(most_moves(position.piles())), position.plain());
    // The game's bound may be several times the number of moves.
    let bound = narrow.as_ref().and_then(|piles| game.most_moves(piles)).unwrap_or(0);
    let is_hopeless = bound / 4 > most as u64;
    let listed = match narrow
        .filter(|_| !is_hopeless && values.has_dense_moves())
        .map(|piles| values.dense_moves(game, &piles))
    {
        Some(Ok(moves)) if moves.len() <= most => {
            return Ok(MoveList::new(
                moves.iter().map(|made| WideMove::widened(position, made)).collect(),
                true,
                true,
            ));
        }
        Some(Err(error)) if error.kind() != ErrorKind::TooManyMoves => return Err(error),
        None if !is_hopeless => steps(game, position, most),
        _ => Ok(None),
    };
    // Rules that give up on a position with a vast number of moves may still have winning moves that are known.
    if let Ok(Some(steps)) = listed {
        let (moves, all) = valued(steps)?;
        return Ok(MoveList::new(moves, all, all || value.outcome() != Outcome::Win));
    } else if value.outcome() != Outcome::Win {
        return Ok(MoveList::new(Vec::new(), false, true));
    }
    match values.winning(game, position, MOST_WINNING).transpose()? {
        Some((steps, all)) => Ok(MoveList::new(valued(steps)?.0, false, all)),
        None => listed.map_err(failed).and_then(|_| winning_by_trial(game, position, values)),
    }
}

/// The best winning moves, by trying one move after another.
fn winning_by_trial(game: &dyn Game, position: &Position, values: &dyn Values) -> Result<MoveList, Error> {
    let (mut moves, mut tried, mut all, mut failure) = (Vec::new(), 0, true, Ok(()));
    let keep_best = |moves: &mut Vec<WideMove>| {
        sort(moves);
        let all = moves.len() <= MOST_WINNING;
        moves.truncate(MOST_WINNING);
        all
    };
    let ended = each_step(game, position, &mut |step| {
        match values.value_of(&step.to) {
            Ok(Some(left)) => moves.extend(
                Some(WideMove::leaving(step, left)).filter(|made| made.value.outcome() == Outcome::Win),
            ),
            Ok(None) => all = false,
            Err(error) => failure = Err(error),
        }
        if moves.len() > 2 * MOST_WINNING {
            all &= keep_best(&mut moves);
        }
        tried += 1;
        all &= tried < MOST_TRIED;
        if failure.is_ok() && tried < MOST_TRIED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    failure.and(ended.map_err(failed))?;
    all &= keep_best(&mut moves);
    Ok(MoveList::new(moves, false, all))
}

/// The error for rules that give no moves.
pub fn failed(fault: Fault) -> Error {
    Error::new(
        if fault.is_limit() { ErrorKind::TooManyMoves } else { ErrorKind::WrongGame },
        fault.to_string(),
    )
}
