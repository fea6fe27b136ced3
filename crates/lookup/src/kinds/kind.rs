//! What every kind of table can do.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use heapbase_core::domain::{Ranking, Selection};
use heapbase_core::game::{Period, Step};
use heapbase_core::{Game, Outcome, Position, Value};

use super::plain::Plain;
use crate::count::Count;
use crate::storage::{Fault, Payload, Progress};

/// Which positions a table answers for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Those of the header's domain.
    Domain,
    /// Any number of the domain's single heaps, and heaps of any size once a period is proved.
    SumsOfHeaps,
    /// Those that the header's scope names. The kind takes them as wide positions.
    Scope,
}

/// Some winning moves, and whether there are no others.
pub type Winning = (Vec<Step>, bool);

/// A kind of table. Positions come as the caller typed them.
///
/// A kind gives values. [`Table`](crate::Table) words the faults, watches the file, and derives the moves.
pub trait Kind: Any + Send + Sync {
    /// How the values are stored, such as "in 8-bit cells".
    fn in_words(&self) -> String;

    fn payload(&self) -> &Payload;

    fn coverage(&self) -> Coverage {
        Coverage::Domain
    }

    /// Whether [`Kind::value`] gives anything but [`Fault::Outside`].
    fn holds(&self, position: &[u32]) -> bool;

    fn value(&self, position: &[u32]) -> Result<Value, Fault>;

    /// The same for a [complete](heapbase_core::game::complete) position of any game.
    fn value_at(&self, position: &Position) -> Result<Value, Fault> {
        self.value(&position.plain().ok_or(Fault::Outside)?)
    }

    /// At most `most` winning moves of a complete position, if the kind finds them without trying every move.
    fn winning(&self, _game: &dyn Game, _: &Position, _most: usize) -> Option<Result<Winning, Fault>> {
        None
    }

    /// The plain cells that hold the domain's values, if there are any. A table reads those without calling the
    /// kind, since the call would add half to the time of a probe.
    fn plain(self: Arc<Self>) -> Option<Arc<Plain>> {
        None
    }

    /// Steps through the selected positions of the domain, each after all that can be reached from it; `None` for a
    /// kind with a scope.
    fn walk(self: Arc<Self>, _: Selection, _: Option<Outcome>) -> Option<Box<dyn Walk>> {
        None
    }

    /// The cells in the order of their ranks, if the positions are ranked.
    fn cells(&self) -> Option<&dyn RankedCells>;

    /// Checks that the payload is well formed, once all its checksums have passed.
    fn check(&self, progress: Progress) -> Result<(), Fault>;

    /// How many positions a walk would give, if the kind can count them without visiting them.
    fn count(&self, _: Selection, _: Option<Outcome>, _: Progress) -> Option<Result<Count, Fault>> {
        None
    }

    /// Likewise the losses with each total, from 0 to the greatest in the domain.
    fn losses_by_total(&self, _: Progress) -> Option<Result<Vec<Count>, Fault>> {
        None
    }

    /// The period that the values of single heaps show, if the kind answers by one.
    fn period(&self) -> Option<Result<Option<Period>, Fault>> {
        None
    }
}

/// A cell for each rank.
pub trait RankedCells: Send + Sync {
    fn ranking(&self) -> &Ranking;

    /// Whole words of plain cells that hold `ranks`, and the rank of the first cell. They may be put in `buffer`.
    fn words<'a>(&'a self, ranks: Range<u64>, buffer: &'a mut Vec<u8>) -> Result<(&'a [u8], u64), Fault>;

    /// All the plain cells, of which those of `ranks` have passed their checksums; `None` if they are compressed.
    fn in_place(&self, _ranks: Range<u64>) -> Option<Result<&[u8], Fault>> {
        None
    }
}

/// A walk through some of a table's positions.
pub trait Walk: Send + Sync {
    /// The next position, with its value. The walk must not be continued after a fault.
    fn next(&mut self) -> Result<Option<(&[u32], Value)>, Fault>;

    /// The share of the walk that is done, from 0 to 1, or 0 if that is unknown.
    fn share(&self) -> f64 {
        0.0
    }
}
