//! Shows that every sum whose value is not in P has a move to P.
//!
//! A sum has such a move just if the identity is in its Win. The value and the Win of A + B follow from those of A and B:
//! Win(A + B) has the z for which z times the value of B is in Win(A), or z times the value of A is in Win(B). A larger
//! Win only makes larger ones, so it is enough to keep the least Win sets of each value, of which there are finitely many.

use heapbase_core::text::compact;

use super::algebra::{Algebra, Contexts};
use super::refuted;
use crate::error::Error;

struct Sum {
    /// Largest first.
    heaps: Vec<usize>,
    value: usize,
    win: Contexts,
}

/// For every sum of the heaps so far, some sum of the same value whose Win is inside its Win.
pub struct LeastSums<'a> {
    algebra: &'a Algebra<'a>,
    /// `None` where a later sum has made one needless.
    sums: Vec<Option<Sum>>,
    of_value: Vec<Vec<usize>>,
}

impl<'a> LeastSums<'a> {
    pub fn new(algebra: &'a Algebra) -> Self {
        Self { algebra, sums: Vec::new(), of_value: vec![Vec::new(); algebra.order()] }
    }

    /// Adds any number of copies of a `heap` that has a move. `row` has the products of the heap's `value`.
    pub fn add_heap(
        &mut self,
        heap: usize,
        (value, row): (usize, &[u32]),
        win: Contexts,
        go_on: &dyn Fn() -> Result<(), Error>,
    ) -> Result<(), Error> {
        if !self.keep(Sum { heaps: vec![heap], value, win: win.clone() })? {
            return Ok(());
        }
        let (win_beside, mut next) = (self.algebra.divided_by_each(win, go_on)?, 0);
        while let Some(entry) = self.sums.get(next) {
            if let Some(sum) = entry {
                let win = sum.win.divided(row).joined(&win_beside[sum.value]);
                self.keep(Sum {
                    heaps: [&[heap], &sum.heaps[..]].concat(),
                    value: row[sum.value] as usize,
                    win,
                })?;
            }
            next += 1;
            if next.is_multiple_of(256) {
                go_on()?;
            }
        }
        Ok(())
    }

    /// Keeps `sum` unless that is needless, and says whether it did. Fails if the sum lacks a winning move that it needs.
    fn keep(&mut self, sum: Sum) -> Result<bool, Error> {
        if !self.algebra.is_loss(sum.value) && !sum.win.contains(0) {
            let heaps = compact(&sum.heaps);
            return refuted(format!("position {heaps} is stored as a win, but has no move to a stored loss"));
        }
        let others = &mut self.of_value[sum.value];
        if others.iter().flat_map(|&other| &self.sums[other]).any(|other| other.win.lies_in(&sum.win)) {
            return Ok(false);
        }
        others.retain(|&other| self.sums[other].take_if(|other| sum.win.lies_in(&other.win)).is_none());
        others.push(self.sums.len());
        self.sums.push(Some(sum));
        Ok(true)
    }

    /// Whether each element but the identity is the value of some sum.
    pub fn reaches_every_element(&self) -> bool {
        self.of_value[1..].iter().all(|sums| !sums.is_empty())
    }
}
