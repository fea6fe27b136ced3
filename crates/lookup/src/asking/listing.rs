//! Steps through the positions that a filter allows: each candidate, in each ordering, if the sieve keeps it.

use num_bigint::BigUint;

use super::candidates::{Candidates, Step};
use super::orderings::{count_orderings, step_ordering};
use super::sieve::{Entry, Sieve};
use crate::error::Error;
use crate::table::Table;

pub struct Listing {
    pub sieve: Sieve,
    pub candidates: Candidates,
    /// The position in hand.
    pub entry: Entry,
    /// Orderings of heaps that agree in so many of the first heaps are given once, and have a [weight](Self::weight).
    pub leading: usize,
    /// Whether the heaps in hand may have further orderings.
    reordering: bool,
}

impl Listing {
    pub fn new(candidates: Candidates, sieve: Sieve) -> Self {
        Self { sieve, candidates, entry: Entry::blank(), leading: usize::MAX, reordering: false }
    }

    /// Looks at one more position.
    #[inline]
    pub fn step(&mut self, table: &Table) -> Result<Step, Error> {
        let moving = if self.reordering { self.sieve.moving_piles(&self.entry.piles) } else { 0 };
        self.reordering = self.reordering && step_ordering(&mut self.entry.piles[..moving], self.leading);
        if !self.reordering {
            let step = self.candidates.step(table, &self.sieve, &mut self.entry)?;
            if step != Step::Found {
                return Ok(step);
            }
            self.reordering = self.sieve.reorders && !matches!(self.candidates, Candidates::Members(_));
        }
        Ok(if self.sieve.keeps(table, &self.entry)? { Step::Found } else { Step::Passed })
    }

    /// Steps to the next position that is allowed; false after the last.
    #[inline]
    pub fn advance(&mut self, table: &Table) -> Result<bool, Error> {
        loop {
            match self.step(table)? {
                Step::Passed => {}
                step => return Ok(step == Step::Found),
            }
        }
    }

    /// How many orderings the position in hand stands for, if that may be more than one.
    #[inline]
    pub fn weight(&self) -> Option<BigUint> {
        let piles = Some(&self.entry.piles).filter(|_| self.reordering)?;
        let rest = piles.get(self.leading..self.sieve.moving_piles(piles))?;
        (rest.len() > 1).then(|| count_orderings(rest))
    }
}
