//! Iterating over a table's positions, skipping those that a filter rules out.

use std::borrow::Borrow;
use std::fmt;

use heapbase_core::text::narrowed;
use heapbase_core::{Position, Value};

use super::candidates::Candidates;
use super::filter::Filter;
use super::listing::Listing;
use super::sieve::{Entry, Sieve};
use crate::error::Error;
use crate::storage::Fault;
use crate::table::Table;

impl Table {
    /// Every position and its value. See [`Table::select`].
    pub fn iter(&self) -> Positions<&Self> {
        self.select(Filter::new())
    }

    /// The positions that `filter` allows, each as its non-empty piles, largest first, or as
    /// all the places of a line or a ring, with its value.
    /// Within a table's domain, a position comes after all those that can be reached from it.
    ///
    /// Positions that the total, the piles or the largest pile rule out are skipped, not read. In a diagram, so are
    /// those of the other outcome, and in an automaton all that are not allowed.
    ///
    /// Positions with huge piles, or with other state or another side to move than an opening has, are left out:
    /// [`Table::select_at`] gives those too.
    pub fn select(&self, filter: Filter) -> Positions<&Self> {
        Positions::new(self, filter)
    }

    /// Like [`Table::select`], for positions with huge piles, state or a side to move. These are the positions that
    /// [`Table::count`] counts.
    ///
    /// A table that answers any number of heaps gives their sums, by total. A table with no bound goes on for ever
    /// unless the filter has a bound.
    pub fn select_at(&self, filter: Filter) -> WidePositions<&Self> {
        WidePositions::new(self, filter)
    }
}

impl<'a> IntoIterator for &'a Table {
    type Item = Result<(Vec<u32>, Value), Error>;
    type IntoIter = Positions<&'a Table>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// An iterator over a table's positions with their state and side to move, in bounded memory. It ends after an error.
///
/// `T` is how it holds the table: `&Table`, or `Arc<Table>` to outlive a borrow.
pub struct WidePositions<T> {
    table: T,
    /// In place of a listing, the error that is still to be reported, if there is one.
    listing: Result<Box<Listing>, Option<Error>>,
}

impl<T: Borrow<Table>> WidePositions<T> {
    /// What [`Table::select_at`] gives, for any way of holding the table.
    pub fn new(table: T, filter: Filter) -> Self {
        let start = |table: &Table| {
            table.check_unchanged()?;
            let sieve = Sieve::new(table, filter)?;
            Ok(Box::new(Listing::new(Candidates::new(table, &sieve)?, sieve)))
        };
        Self { listing: start(table.borrow()).map_err(Some), table }
    }

    /// Whether there is no end to the positions that are tried. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn is_endless(&self) -> bool {
        self.listing.as_ref().is_ok_and(|listing| listing.candidates.is_endless())
    }

    /// Like `next`, but lends the position in place of allocating it. Outside the compatibility promise.
    #[doc(hidden)]
    #[inline]
    pub fn next_entry(&mut self) -> Option<Result<&Entry, Error>> {
        if let Ok(listing) = &mut self.listing {
            match listing.advance(self.table.borrow()) {
                Ok(true) => {}
                ended => self.listing = Err(ended.err()),
            }
        }
        match &mut self.listing {
            Ok(listing) => Some(Ok(&listing.entry)),
            Err(error) => error.take().map(Err),
        }
    }
}

impl<T: Borrow<Table>> Iterator for WidePositions<T> {
    type Item = Result<(Position, Value), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Err(error) = self.next_entry()? {
            return Some(Err(error));
        }
        let Listing { entry, sieve, .. } = &**self.listing.as_ref().ok()?;
        Some(Ok((entry.position(&sieve.features.state), entry.value)))
    }
}

impl<T: fmt::Debug> fmt::Debug for WidePositions<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WidePositions").field("table", &self.table).finish_non_exhaustive()
    }
}

/// An iterator over a table's positions, in bounded memory. It ends after an error.
///
/// `T` is how it holds the table: `&Table`, or `Arc<Table>` to outlive a borrow.
pub struct Positions<T> {
    wide: WidePositions<T>,
    /// Whether the table's own walk gives just what is asked for.
    is_plain: bool,
    failed: bool,
    piles: Vec<u32>,
}

impl<T: Borrow<Table>> Positions<T> {
    /// What [`Table::select`] gives, for any way of holding the table.
    pub fn new(table: T, filter: Filter) -> Self {
        let narrow = filter.max.unwrap_or(u64::MAX).min(u32::MAX.into());
        let filter = if table.borrow().info().is_unbounded() { filter.max(narrow) } else { filter };
        let wide = WidePositions::new(table, filter);
        let is_own_walk = |listing: &Listing| matches!(listing.candidates, Candidates::Domain(_));
        let is_plain =
            wide.listing.as_ref().is_ok_and(|listing| is_own_walk(listing) && listing.sieve.is_plain());
        Self { wide, is_plain, failed: false, piles: Vec::new() }
    }

    /// Like `next`, but lends the position in place of allocating it.
    #[inline]
    pub fn next_borrowed(&mut self) -> Option<Result<(&[u32], Value), Error>> {
        if !self.is_plain {
            return self.next_opening();
        } else if self.failed {
            return None;
        }
        let table = self.wide.table.borrow();
        let Candidates::Domain(walk) = &mut self.wide.listing.as_mut().ok()?.candidates else { return None };
        let step = if table.header_changed() { Err(Fault::Changed) } else { walk.next() };
        self.failed = step.is_err();
        step.map_err(|fault| table.error(fault)).transpose()
    }

    fn next_opening(&mut self) -> Option<Result<(&[u32], Value), Error>> {
        loop {
            let (position, value) = match self.wide.next()? {
                Ok(found) => found,
                Err(error) => return Some(Err(error)),
            };
            let opening = || self.wide.table.borrow().complete(&Position::new(position.piles()));
            let is_opening = position.is_piles_alone() || opening().is_ok_and(|opening| opening == position);
            if let Some(piles) = narrowed(position.piles()).filter(|_| is_opening) {
                self.piles = piles;
                return Some(Ok((&self.piles, value)));
            }
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for Positions<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Positions").field("table", &self.wide.table).finish_non_exhaustive()
    }
}

impl<T: Borrow<Table>> Iterator for Positions<T> {
    type Item = Result<(Vec<u32>, Value), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_borrowed()?.map(|(position, value)| (position.to_vec(), value)))
    }
}
