//! All that a table says of one position.

use heapbase_core::game::{Fault, Period, complete, steps};
use heapbase_lookup::internal::{Answer, MoveList, Storage, WideAnswer, WithPeriod};
use heapbase_lookup::{Error, Game, Move, Outcome, Position, Table, Value, WideMove};

use crate::source::Source;

/// The most moves that a table with no bound lists, unless all are asked for. Past them it gives the winning moves.
const LISTED: usize = 10_000;

/// What goes wrong among the first moves of `position`, such as a pile that passes 2^63 - 1. An automaton knows the
/// value of such a position all the same.
pub fn fault_in_moves(game: &dyn Game, position: &Position) -> Option<Fault> {
    steps(game, &complete(game, position).ok()?, LISTED).err().filter(|fault| !fault.is_limit())
}

/// Which moves are asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    NoMoves,
    /// So many of the best.
    Best(usize),
    /// All, where they are not very many.
    Most,
    All,
}

pub struct Finding<'a> {
    pub table: &'a Table,
    /// With all the game's state, and the side to move.
    pub position: Position,
    pub value: Value,
    pub moves: Option<MoveList>,
    /// The moves that were found, and are left off the end of that list as not wanted.
    pub further_moves: usize,
    pub line: Option<Vec<WideMove>>,
    /// What was asked for and is not there, and why.
    pub withheld: Vec<String>,
}

impl<'a> Finding<'a> {
    pub fn of(table: &'a Table, position: &Position, wanted: Wanted, with_line: bool) -> Result<Self, Error> {
        let position = table.complete(position)?;
        let value = table.probe_at(&position)?;
        let mut finding =
            Self { table, position, value, moves: None, further_moves: 0, line: None, withheld: Vec::new() };
        if with_line {
            finding.line = finding.spared("the line is", table.best_line_at(&finding.position))?;
        }
        match finding.position.plain().filter(|_| table.info().header().scope.is_none()) {
            _ if wanted == Wanted::NoMoves => {}
            Some(piles) => finding.list_plain_moves(&piles, wanted)?,
            None => finding.list_wide_moves(wanted)?,
        }
        Ok(finding)
    }

    /// A table of a domain lists narrow moves in far less memory, and finds the best move however many there are.
    fn list_plain_moves(&mut self, piles: &[u32], wanted: Wanted) -> Result<(), Error> {
        let (moves, all_moves) = match self.spared("the moves are", self.table.moves(piles))? {
            Some(moves) => (moves, true),
            None => {
                let Ok(best) = self.table.best_move(piles) else { return Ok(()) };
                (Vec::from_iter(best), false)
            }
        };
        let kept = if let Wanted::Best(count) = wanted { count.min(moves.len()) } else { moves.len() };
        let wins = moves.partition_point(|made| made.value().outcome() == Outcome::Win);
        self.further_moves = moves.len() - kept;
        let moves = moves[..kept].iter().map(|made| WideMove::widened(&self.position, made)).collect();
        self.moves = Some(MoveList { moves, wins, all_moves, all_winning: all_moves || wins == 0 });
        Ok(())
    }

    fn list_wide_moves(&mut self, wanted: Wanted) -> Result<(), Error> {
        let info = self.table.info();
        let is_searched = info.header().storage == Storage::Reachable;
        let most = if is_searched || wanted == Wanted::All { usize::MAX } else { LISTED };
        self.moves = self.spared("the moves are", self.table.move_list(&self.position, most))?;
        let Some(list) = self.moves.as_ref().filter(|list| !list.all_moves) else { return Ok(()) };
        if matches!(wanted, Wanted::Best(_)) && (list.wins > 0 || list.all_winning) {
            return Ok(());
        }
        if let Some(fault) = self.table.game().ok().and_then(|game| fault_in_moves(game, &self.position)) {
            self.withheld.push(format!("not all moves can be given: {fault}"));
        } else if !matches!(wanted, Wanted::Best(_)) {
            let reason = match most {
                LISTED => "they are very many, and --moves asks for all",
                _ if is_searched => "they are too many, or the search did not need them all",
                _ => "they are too many",
            };
            self.withheld.push(format!("the moves are not listed, but for those that win: {reason}"));
        }
        Ok(())
    }

    /// The value is worth having even where a `list` cannot be given. `subject` starts the sentence that says so.
    fn spared<T>(&mut self, subject: &str, list: Result<T, Error>) -> Result<Option<T>, Error> {
        match list {
            Err(error) if error.kind().spares_value() => {
                self.withheld.push(format!("{subject} not listed: {error}"));
                Ok(None)
            }
            list => list.map(Some),
        }
    }

    /// The proved period by which a heap past the table was read, if one was.
    pub fn period(&self) -> Option<Period> {
        let largest = self.position.piles().iter().max()?;
        self.table.period_for(&[(*largest).max(0).try_into().unwrap_or(u32::MAX)])
    }

    pub fn json(&self) -> impl serde::Serialize {
        let (info, moves, line) = (self.table.info(), self.moves.as_ref(), self.line.as_deref());
        WithPeriod(
            WideAnswer { info, position: &self.position, value: self.value, moves, line },
            self.period(),
        )
    }
}

/// The usual case of a batch, which needs no wide numbers: piles alone, in a table of a domain.
pub struct PlainFinding<'a> {
    table: &'a Table,
    piles: &'a [u32],
    pub value: Value,
    moves: Option<Vec<Move>>,
    pub period: Option<Period>,
}

impl<'a> PlainFinding<'a> {
    /// `None` in any other case, and on any error, which a [`Finding`] then meets too.
    #[inline]
    pub fn of(source: &'a Source, piles: &'a [u32], with_moves: bool) -> Option<Self> {
        let table = source.table_for(piles).ok().filter(|table| table.info().header().scope.is_none())?;
        let (value, moves) =
            (table.probe(piles).ok()?, with_moves.then(|| table.moves(piles)).transpose().ok()?);
        Some(Self { table, piles, value, moves, period: table.period_for(piles) })
    }

    pub fn json(&self) -> impl serde::Serialize {
        let (info, moves) = (self.table.info(), self.moves.as_deref());
        WithPeriod(Answer { info, piles: self.piles, value: self.value, moves }, self.period)
    }
}
