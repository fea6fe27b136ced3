//! Iterating over a table's positions, skipping those that a filter rules out.

use std::borrow::Borrow;
use std::fmt;

use heapbase_core::domain::Selection;
use heapbase_core::{Bounds, Outcome, Value};

use super::open::Table;
use crate::error::Error;
use crate::kinds::Walk;
use crate::storage::Fault;

/// Which positions to give. A new filter allows all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    outcome: Option<Outcome>,
    total: Option<u64>,
    piles: Option<u32>,
    distinct: bool,
}

impl Filter {
    /// Allows every position.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only positions with this outcome for the player to move.
    #[must_use]
    pub fn outcome(self, outcome: Outcome) -> Self {
        Self { outcome: Some(outcome), ..self }
    }

    /// Only positions with this many counters.
    #[must_use]
    pub fn total(self, total: u64) -> Self {
        Self { total: Some(total), ..self }
    }

    /// Only positions with exactly this many non-empty piles.
    #[must_use]
    pub fn piles(self, piles: u32) -> Self {
        Self { piles: Some(piles), ..self }
    }

    /// Only positions whose non-empty piles all differ.
    #[must_use]
    pub fn distinct(self) -> Self {
        Self { distinct: true, ..self }
    }

    pub(crate) fn wanted(&self) -> Option<Outcome> {
        self.outcome
    }

    pub(super) fn any_outcome(self) -> Self {
        Self { outcome: None, ..self }
    }

    pub(crate) fn selection(&self) -> Selection {
        Selection { total: self.total, piles: self.piles, distinct: self.distinct }
    }

    /// The smallest box with every position that the filter allows, in a game of at most
    /// `max_piles`; `None` if there is no end to them. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn extent(&self, max_piles: Option<u32>) -> Option<Bounds> {
        if self.piles == Some(0) || self.piles.zip(max_piles).is_some_and(|(piles, most)| piles > most) {
            return Some(Bounds::new(0, 0));
        }
        let total = u128::from(self.total?);
        let least = |piles: u128| if self.distinct { piles * (piles + 1) / 2 } else { piles };
        let (piles, height) = match self.piles.map(u128::from) {
            Some(piles) if least(piles) > total => (0, 0),
            Some(piles) => (piles, total - least(piles - 1)),
            None if self.distinct => (((8 * total + 1).isqrt() - 1) / 2, total),
            None => (total, total),
        };
        let narrow = |number: u128| u32::try_from(number).unwrap_or(u32::MAX);
        Some(Bounds::new(narrow(piles).min(max_piles.unwrap_or(u32::MAX)), narrow(height)))
    }
}

impl Table {
    /// Every position and its value. See [`Table::select`].
    pub fn iter(&self) -> Positions<&Self> {
        self.select(Filter::new())
    }

    /// The positions that `filter` allows, each as its non-empty piles, largest first, or as
    /// all the places of a line or a ring, with its value.
    /// A position comes after all those that can be reached from it.
    ///
    /// Positions that the total or the piles rule out are skipped, not read. In a diagram, so are
    /// those of the other outcome.
    pub fn select(&self, filter: Filter) -> Positions<&Self> {
        Positions::new(self, filter)
    }
}

impl<'a> IntoIterator for &'a Table {
    type Item = Result<(Vec<u32>, Value), Error>;
    type IntoIter = Positions<&'a Table>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// An iterator over a table's positions, in bounded memory. It ends after an error.
///
/// `T` is how it holds the table: `&Table`, or `Arc<Table>` to outlive a borrow.
pub struct Positions<T> {
    table: T,
    walk: Box<dyn Walk>,
    failed: bool,
}

impl<T: Borrow<Table>> Positions<T> {
    /// What [`Table::select`] gives, for any way of holding the table.
    pub fn new(table: T, filter: Filter) -> Self {
        // The table remembers a rewritten file, and the first step reports it.
        _ = table.borrow().check_unchanged();
        let walk = table.borrow().kind.clone().walk(filter.selection(), filter.outcome);
        Self { table, walk, failed: false }
    }

    /// Like `next`, but lends the position in place of allocating it.
    #[inline]
    pub fn next_borrowed(&mut self) -> Option<Result<(&[u32], Value), Error>> {
        if self.failed {
            return None;
        }
        let table = self.table.borrow();
        let step = if table.header_changed() { Err(Fault::Changed) } else { self.walk.next() };
        self.failed = step.is_err();
        step.map_err(|fault| table.error(fault)).transpose()
    }

    /// The share of a ranked table that comes before the position in hand.
    pub(super) fn share(&self) -> f64 {
        self.walk.share()
    }
}

impl<T: fmt::Debug> fmt::Debug for Positions<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Positions").field("table", &self.table).finish_non_exhaustive()
    }
}

impl<T: Borrow<Table>> Iterator for Positions<T> {
    type Item = Result<(Vec<u32>, Value), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_borrowed()?.map(|(position, value)| (position.to_vec(), value)))
    }
}
