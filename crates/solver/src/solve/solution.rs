//! An answer, and its moves.

use std::cmp::Reverse;
use std::fmt;

use heapbase_core::domain::sort_largest_first;
use heapbase_core::game::Period;
use heapbase_core::text::{printable, total};
use heapbase_core::{Metric, Order, Outcome, Play, Sink, Value};
use heapbase_lookup::internal::{Sums, list_moves};
use heapbase_lookup::{Error, ErrorKind};
use heapbase_lookup::{Move, Table};

use super::question::Question;

/// The most winning moves that are given where the moves are too many to list.
const MOST_WINNING: usize = 1000;

/// How an answer was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Way {
    /// In a table of the folder, if need be by the period that it proves.
    Table,
    /// By backward induction, in memory.
    Induction,
    /// By a proved rule, or a proved period.
    Theorem,
}

impl Way {
    /// `table`, `induction` or `theorem`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Induction => "induction",
            Self::Theorem => "theorem",
        }
    }
}

impl fmt::Display for Way {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The answer to a question about one position.
#[derive(Clone, Debug)]
pub struct Solution {
    value: Value,
    play: Play,
    method: Way,
    how: String,
    period: Option<Period>,
    /// Best first: every move, or else only winning ones.
    moves: Vec<Move>,
    listed: bool,
    all_winning: bool,
}

impl Solution {
    /// The position's value, for the player to move.
    pub fn value(&self) -> Value {
        self.value
    }

    /// The play that the answer is for.
    pub fn play(&self) -> Play {
        self.play
    }

    /// How the answer was found.
    pub fn method(&self) -> Way {
        self.method
    }

    /// The same in a sentence.
    pub fn how(&self) -> &str {
        &self.how
    }

    /// Every move, as [`Table::moves`] gives them; `None` if they are past its limits.
    pub fn moves(&self) -> Option<&[Move]> {
        self.listed.then_some(&self.moves)
    }

    /// The winning moves, best first. Where the moves are too many to list, at most the best 1,000.
    pub fn winning(&self) -> &[Move] {
        &self.moves[..self.moves.partition_point(|made| made.value().outcome() == Outcome::Win)]
    }

    /// Whether [`Solution::winning`] lists every winning move.
    pub fn all_winning(&self) -> bool {
        self.all_winning
    }

    /// The proved period that the answer rests on. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// From the values of the position and its children. `winning` is asked only where the moves are
    /// too many to list.
    pub(super) fn new(
        question: &Question,
        method: Way,
        how: String,
        value_of: impl Fn(&[u32]) -> Result<Value, Error>,
        winning: impl FnOnce() -> Result<(Vec<Move>, bool), Error>,
    ) -> Result<Self, Error> {
        let &Question { game, position, play, most_listed, .. } = question;
        let value = value_of(position)?;
        let worth_trying = game.most_moves(position).is_none_or(|most| most <= most_listed);
        let (listed, (moves, all_winning)) =
            match worth_trying.then(|| list_moves(game, position, None, value_of)) {
                Some(Ok(moves)) => (true, (moves, true)),
                Some(Err(error)) if error.kind() != ErrorKind::TooManyMoves => return Err(error),
                _ if value.outcome() == Outcome::Loss => (false, (Vec::new(), true)),
                _ => (false, winning()?),
            };
        Ok(Self { value, play, method, how, period: None, moves, listed, all_winning })
    }

    pub(super) fn of_sum(
        question: &Question,
        metric: Metric,
        method: Way,
        how: String,
        sums: &Sums<impl Fn(u32) -> Result<u32, Error>>,
    ) -> Result<Self, Error> {
        let value_of = |position: &[u32]| Ok(narrowed(sums.value(position)?, metric));
        let winning = || {
            let (moves, all) = sums.winning(question.game, question.position, MOST_WINNING)?;
            let left = Value::new(Outcome::Loss, metric, 0);
            Ok((moves.iter().map(|made| Move::leaving(made.take(), made.to().to_vec(), left)).collect(), all))
        };
        Ok(Self { period: sums.period, ..Self::new(question, method, how, value_of, winning)? })
    }

    pub(super) fn from_table(question: &Question, table: &Table) -> Result<Self, Error> {
        let metric = question.metric.unwrap_or(table.info().metric());
        let path = printable(table.path().unwrap_or("".as_ref()).display());
        let how = match table.period_for(question.position) {
            Some(period) => format!("From {path}, by its proved {period}."),
            None => format!("From {path}."),
        };
        if table.answers_sums() {
            return Self::of_sum(question, metric, Way::Table, how, &table.sums(question.position)?);
        }
        let value_of = |position: &[u32]| Ok(narrowed(table.probe(position)?, metric));
        Self::new(question, Way::Table, how, value_of, || winning_of_all(question, value_of))
    }
}

/// `value`, with only its outcome if that is the metric.
fn narrowed(value: Value, metric: Metric) -> Value {
    if metric == Metric::Outcome { Value::new(value.outcome(), metric, 0) } else { value }
}

/// A position as a game's rules and a domain's ranking take it.
pub fn canonical(order: Order, position: &[u32]) -> Vec<u32> {
    let mut piles: Vec<u32> =
        position.iter().copied().filter(|&pile| pile > 0 || order.has_places()).collect();
    if order == Order::Heaps {
        sort_largest_first(&mut piles);
    }
    piles
}

/// Where each pile that the rules see was typed.
pub fn seats(question: &Question) -> Vec<usize> {
    let places = question.game.order().has_places();
    (0..question.position.len()).filter(|&seat| places || question.position[seat] > 0).collect()
}

/// The best winning moves, by trying every move. Of equal heaps, a game may try only one.
pub fn winning_of_all(
    question: &Question,
    value_of: impl Fn(&[u32]) -> Result<Value, Error>,
) -> Result<(Vec<Move>, bool), Error> {
    let (game, position, mut seats) = (question.game, question.position, seats(question));
    let heaps = game.order() == Order::Heaps;
    if heaps {
        seats.sort_by_key(|&seat| Reverse(position[seat]));
    }
    let equal_heaps = heaps && seats.windows(2).any(|pair| position[pair[0]] == position[pair[1]]);
    let (moves, all) = best_winning(question, &seats, value_of, |piles, sink| game.moves(piles, sink))?;
    Ok((moves, all && !equal_heaps))
}

/// The best winning moves among the `children` of the piles in `seats`, and whether there are no more.
pub fn best_winning(
    question: &Question,
    seats: &[usize],
    value_of: impl Fn(&[u32]) -> Result<Value, Error>,
    children: impl FnOnce(&[u32], &mut Sink),
) -> Result<(Vec<Move>, bool), Error> {
    let (position, counters) = (question.position, question.total());
    let keep_best = |moves: &mut Vec<Move>| {
        moves.sort_unstable_by(|a, b| a.merit().cmp(&b.merit()));
        moves.dedup();
        moves.truncate(MOST_WINNING + 1);
    };
    let (mut moves, mut failure) = (Vec::new(), Ok(()));
    let piles: Vec<u32> = seats.iter().map(|&seat| position[seat]).collect();
    children(&piles, &mut |child| match value_of(child) {
        Ok(left) if left.outcome() == Outcome::Loss => {
            let mut to = vec![0; position.len()];
            seats.iter().zip(child).for_each(|(&seat, &pile)| to[seat] = pile);
            add_parts(position, &mut to, child.get(seats.len()..).unwrap_or_default());
            while to.pop_if(|pile| *pile == 0 && question.game.order() == Order::Row).is_some() {}
            moves.push(Move::leaving(counters.saturating_sub(total(child)), to, left));
            if moves.len() > 2 * MOST_WINNING {
                keep_best(&mut moves);
            }
        }
        Ok(_) => {}
        Err(error) => failure = Err(error),
    });
    keep_best(&mut moves);
    let all = moves.len() <= MOST_WINNING;
    moves.truncate(MOST_WINNING);
    failure.map(|()| (moves, all))
}

/// Puts the `further` parts of a split after the piles, as [`Move::to`] has them.
fn add_parts(from: &[u32], to: &mut Vec<u32>, further: &[u32]) {
    let mut changed = (0..from.len()).filter(|&seat| from[seat] != to[seat]);
    let split = changed.next().filter(|_| changed.next().is_none());
    let mut parts: Vec<u32> = split.iter().map(|&seat| to[seat]).chain(further.iter().copied()).collect();
    sort_largest_first(&mut parts);
    split.into_iter().for_each(|seat| to[seat] = parts.remove(0));
    to.extend(parts.into_iter().filter(|&part| part > 0));
}
