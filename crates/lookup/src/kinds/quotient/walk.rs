//! Steps through sums of heaps by growing total, and within a total in dictionary order, so that each position follows
//! those that its moves reach.

use std::ops::RangeInclusive;
use std::sync::Arc;

use heapbase_core::domain::Selection;
use heapbase_core::{Outcome, Value};

use super::QuotientTable;
use crate::kinds::{Kind, Walk};
use crate::storage::Fault;

/// The most heaps of a position in a walk.
const MOST_HEAPS: u64 = 1 << 24;

pub struct Sums {
    table: Arc<QuotientTable>,
    selection: Selection,
    outcome: Option<Outcome>,
    last_heap: u64,
    /// The totals still to start.
    totals: RangeInclusive<u64>,
    /// Largest first.
    heaps: Vec<u32>,
}

impl Sums {
    pub fn new(table: Arc<QuotientTable>, selection: Selection, outcome: Option<Outcome>) -> Self {
        let last_heap = u64::from(table.quotient.last_heap().unwrap_or(u32::MAX));
        let most_heaps = selection.piles.map(u64::from).or(selection.distinct.then_some(last_heap));
        let totals =
            selection.total.map_or(0..=most_heaps.map_or(u64::MAX, |most| most * last_heap), |one| one..=one);
        Self { table, selection, outcome, last_heap, totals, heaps: Vec::new() }
    }

    /// The sizes that the next heap may have, if `left` counters remain for that heap and those after it.
    fn sizes(&self, left: u64) -> RangeInclusive<u64> {
        let gap = u64::from(self.selection.distinct);
        let greatest = self.heaps.last().map_or(self.last_heap, |&heap| u64::from(heap) - gap).min(left);
        match self.selection.piles.map(|piles| u64::from(piles) - self.heaps.len() as u64) {
            Some(0) => RangeInclusive::new(1, 0),
            Some(count) => {
                let steps = gap * count * (count - 1) / 2;
                let others = steps.max(count - 1);
                left.saturating_add(steps).div_ceil(count).max(1)..=greatest.min(left.saturating_sub(others))
            }
            // The least n for which 1 + 2 + ... + n is enough.
            None if gap > 0 => (8 * u128::from(left.max(1)) - 7).isqrt().div_ceil(2) as u64..=greatest,
            None => 1..=greatest,
        }
    }

    /// Adds the least heaps that hold `left` counters, if there are any such.
    fn fill(&mut self, mut left: u64) -> Result<bool, Fault> {
        while let Some(heap) = self.sizes(left).next() {
            if left / heap > MOST_HEAPS {
                return Err(Fault::Memory((left / heap).saturating_mul(4)));
            }
            self.heaps.push(heap as u32);
            left -= heap;
        }
        Ok(left == 0 && self.selection.piles.is_none_or(|piles| piles as usize == self.heaps.len()))
    }

    fn advance(&mut self) -> Result<bool, Fault> {
        let mut left = 0;
        while let Some(heap) = self.heaps.pop().map(u64::from) {
            left += heap;
            if heap < *self.sizes(left).end() {
                self.heaps.push(heap as u32 + 1);
                return self.fill(left - heap - 1);
            }
        }
        while let Some(total) = self.totals.next() {
            if self.fill(total)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Walk for Sums {
    fn next(&mut self) -> Result<Option<(&[u32], Value)>, Fault> {
        while self.advance()? {
            let value = self.table.value(&self.heaps)?;
            if self.outcome.is_none_or(|wanted| wanted == value.outcome()) {
                return Ok(Some((&self.heaps, value)));
            }
        }
        Ok(None)
    }
}
