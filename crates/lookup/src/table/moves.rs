//! Moves with their values, and the line of best play.

use std::ops::ControlFlow;
use std::path::Path;

use heapbase_core::game::Fault;
use heapbase_core::text::total;
use heapbase_core::{Game, Value};

use super::permutation::PilePermutation;
use super::wide_moves::WideMove;
use crate::faults::abridged;
use crate::kinds::Coverage;
use crate::storage::ensure_memory;
use crate::{Error, ErrorKind, Table};

/// The most moves that are listed for one position.
const MAX_MOVES: usize = 2_000_000;
/// The most piles in all those moves together.
const MAX_MOVE_PILES: usize = 32_000_000;

/// The most moves of `position` that are ever listed.
pub(super) fn most_moves<T>(position: &[T]) -> usize {
    MAX_MOVES.min(MAX_MOVE_PILES / position.len().max(1))
}

/// A move, and what it is worth to the player who makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    take: u64,
    to: Vec<u32>,
    value: Value,
}

impl Move {
    /// The counters taken, from all piles together.
    pub fn take(&self) -> u64 {
        self.take
    }

    /// The position left, with the piles in the order given. An emptied heap stays as 0, and an
    /// emptied pile leaves a row. A split heap keeps its largest part, and the others follow the heaps given.
    pub fn to(&self) -> &[u32] {
        &self.to
    }

    /// The outcome for the player who makes the move. A margin counts this move's take if that
    /// player wins, a remoteness counts this move, and a Grundy value is that of the position left.
    pub fn value(&self) -> Value {
        self.value
    }

    /// The move to a position whose value is `left`. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn leaving(take: u64, to: Vec<u32>, left: Value) -> Self {
        Self { take, to, value: left.before_move(take as i64) }
    }

    /// The same move as a `wide` one, if that leaves narrow piles and nothing else. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn narrowed(wide: &WideMove) -> Option<Self> {
        Some(Self { take: wide.take().try_into().ok()?, to: wide.to().plain()?, value: wide.value() })
    }

    /// Sorts the best first: wins, then by the metric, then by the smaller take. Outside the
    /// compatibility promise.
    #[doc(hidden)]
    pub fn merit(&self) -> ((u8, i64), u64, &[u32]) {
        (self.value.demerit(), self.take, &self.to)
    }
}

impl Table {
    /// Every move from `position`, best first; ties go to the smaller take, and then to the
    /// lesser [`Move::to`]. Equal heaps each get their moves.
    ///
    /// Fails with [`ErrorKind::TooManyMoves`] past 2,000,000 moves, or 32,000,000 piles in them.
    pub fn moves(&self, position: &[u32]) -> Result<Vec<Move>, Error> {
        self.probe(position)?;
        if self.kind.coverage() == Coverage::Scope {
            return self.narrowed(self.moves_at(&position.into())?.iter());
        }
        list_permuted(self.game()?, position, &self.permutation(position), self.path(), |child| {
            self.value(child)
        })
    }

    /// The first of [`Table::moves`], without listing the rest; `None` if there is no move.
    pub fn best_move(&self, position: &[u32]) -> Result<Option<Move>, Error> {
        self.probe(position)?;
        match self.kind.coverage() {
            Coverage::Domain => self.best_of_all_moves(self.game()?, position),
            Coverage::SumsOfHeaps => self.sums(position)?.best(self.game()?, position),
            Coverage::Scope => Ok(self.narrowed(self.best_move_at(&position.into())?.iter())?.pop()),
        }
    }

    /// The `wide` moves, unless one of them leaves more than narrow piles.
    fn narrowed<'a>(&self, wide: impl Iterator<Item = &'a WideMove>) -> Result<Vec<Move>, Error> {
        let refusal = |wide: &WideMove| {
            let reason =
                format!("a move leaves {}, which only the calls for a wide Position can give", wide.to());
            Error::new(ErrorKind::Unsupported, reason).at(self.path())
        };
        wide.map(|wide| Move::narrowed(wide).ok_or_else(|| refusal(wide))).collect()
    }

    /// The header's flags govern, whatever today's analysis of the rules finds.
    fn permutation(&self, position: &[u32]) -> PilePermutation {
        let game = &self.info().header.game;
        PilePermutation::new(game.order, game.splits, position)
    }

    fn best_of_all_moves(&self, game: &dyn Game, position: &[u32]) -> Result<Option<Move>, Error> {
        let (permutation, counters) = (self.permutation(position), total(position));
        let mut best: Option<Move> = None;
        each_child(game, &permutation, self.path(), |child| {
            // With no piles yet, the candidate sorts before every move that it ties with.
            let mut candidate =
                Move::leaving(counters.saturating_sub(total(child)), Vec::new(), self.value(child)?);
            if best.as_ref().is_none_or(|best| candidate.merit() <= best.merit()) {
                permutation.to_typed_order(child, &mut candidate.to);
                if best.as_ref().is_none_or(|best| candidate.merit() < best.merit()) {
                    best = Some(candidate);
                }
            }
            Ok(())
        })?;
        Ok(best)
    }

    /// The game from `position` to its end, each player in turn making the best move.
    ///
    /// It has the same limits as [`Table::moves`].
    pub fn best_line(&self, position: &[u32]) -> Result<Vec<Move>, Error> {
        self.best_line_with(position, || ControlFlow::Continue(()))
    }

    /// The same, asking `go_on` before each move. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn best_line_with(
        &self,
        position: &[u32],
        mut go_on: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Vec<Move>, Error> {
        self.check_unchanged()?;
        if self.kind.coverage() == Coverage::Scope {
            return self.narrowed(self.best_line_at_with(&position.into(), go_on)?.iter());
        }
        let mut line: Vec<Move> = Vec::new();
        while let Some(best) = self.best_move(line.last().map_or(position, Move::to))? {
            // Splits make the positions longer.
            let most = most_moves(position).min(most_moves(best.to()));
            if line.len() >= most {
                let reason = format!("the line from {} has more than {most} moves", abridged(position));
                return Err(Error::new(ErrorKind::TooManyMoves, reason));
            }
            add(&mut line, best)?;
            go_on().continue_value().ok_or_else(|| Error::new(ErrorKind::Interrupted, "interrupted"))?;
        }
        Ok(line)
    }

    /// The error for rules that give no moves. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn failed(&self, fault: Fault) -> Error {
        Error::new(ErrorKind::WrongGame, fault.to_string()).at(self.path())
    }
}

/// [`Table::moves`], from any source of values. `path` is that source's file, for errors.
pub fn list_moves(
    game: &dyn Game,
    position: &[u32],
    path: Option<&Path>,
    value_of: impl Fn(&[u32]) -> Result<Value, Error>,
) -> Result<Vec<Move>, Error> {
    list_permuted(
        game,
        position,
        &PilePermutation::new(game.order(), game.splits(), position),
        path,
        value_of,
    )
}

fn list_permuted(
    game: &dyn Game,
    position: &[u32],
    permutation: &PilePermutation,
    path: Option<&Path>,
    value_of: impl Fn(&[u32]) -> Result<Value, Error>,
) -> Result<Vec<Move>, Error> {
    let (most, counters) = (most_moves(position), total(position));
    let too_many =
        || Error::new(ErrorKind::TooManyMoves, format!("{} has more than {most} moves", abridged(position)));
    // A heap past a table may have billions of moves, and a game cannot be stopped from giving them.
    let largest = position.iter().max().copied().unwrap_or(0);
    if largest as usize > most / 2
        && game.take_and_break().is_some_and(|moves| moves.count(largest) > most as u64)
    {
        return Err(too_many());
    }
    let tidy = |moves: &mut Vec<Move>| {
        moves.sort_unstable_by(|a, b| a.merit().cmp(&b.merit()));
        moves.dedup();
        if moves.len() > most { Err(too_many()) } else { Ok(()) }
    };
    // Each distinct child first, with `to` still aligned.
    let mut moves = Vec::with_capacity(64);
    each_child(game, permutation, path, |child| {
        let mut to = Vec::with_capacity(position.len());
        to.extend(child);
        add(&mut moves, Move::leaving(counters.saturating_sub(total(child)), to, value_of(child)?))?;
        if moves.len() > most + most / 4 { tidy(&mut moves) } else { Ok(()) }
    })?;
    tidy(&mut moves)?;

    let mut aligned = Vec::new();
    for i in 0..moves.len() {
        aligned.clone_from(&moves[i].to);
        permutation.to_typed_order(&aligned, &mut moves[i].to);
        while permutation.next_among_equals(&mut aligned) {
            if moves.len() == most {
                return Err(too_many());
            }
            let mut twin = moves[i].clone();
            permutation.to_typed_order(&aligned, &mut twin.to);
            add(&mut moves, twin)?;
        }
    }
    tidy(&mut moves)?;
    Ok(moves)
}

/// Adds a move. Whenever the list must grow, it makes sure of room for the piles of the moves to come too.
fn add(moves: &mut Vec<Move>, made: Move) -> Result<(), Error> {
    if moves.len() == moves.capacity() {
        let bytes = moves.len() as u64 * (4 * made.to.capacity() as u64 + 32);
        if moves.try_reserve(1).is_err() || ensure_memory(bytes).is_err() {
            let reason = format!("there is no memory for a list of more than {} moves", moves.len());
            return Err(Error::new(ErrorKind::TooManyMoves, reason));
        }
    }
    moves.push(made);
    Ok(())
}

/// Calls `visit` with each child, [aligned](PilePermutation::align).
fn each_child(
    game: &dyn Game,
    permutation: &PilePermutation,
    path: Option<&Path>,
    mut visit: impl FnMut(&[u32]) -> Result<(), Error>,
) -> Result<(), Error> {
    let wrong = |reason: String| Error::new(ErrorKind::WrongGame, reason).at(path);
    let (mut result, mut aligned) = (Ok(()), Vec::new());
    let moved = game.try_moves(&permutation.piles, &mut |child| {
        if result.is_ok() {
            let legal = permutation.align(child, &mut aligned).map_err(|illegal| wrong(illegal.to_string()));
            result = legal.and_then(|()| visit(&aligned));
        }
    });
    result.and(moved.map_err(|fault| wrong(fault.to_string())))
}
