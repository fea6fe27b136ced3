//! The summary of one position's children, which come one at a time.

use crate::fold::Fold;

/// A summary that grows to hold whatever child it is shown.
pub struct Tally<F: Fold> {
    fold: F,
    /// The last part stays `NONE` in a set of values, so that the set has room for its own conclusion.
    summary: Vec<F::Part>,
    has_child: bool,
}

impl<F: Fold<Cell = u32>> Tally<F> {
    pub fn new(fold: F) -> Self {
        Self { fold, summary: vec![F::NONE; 2], has_child: false }
    }

    #[inline(always)]
    pub fn add(&mut self, child: u32) {
        self.join(self.fold.of(child));
    }

    #[inline(always)]
    fn join(&mut self, (place, part): (usize, F::Part)) {
        if place + 1 >= self.summary.len() {
            self.summary.resize(place + 2, F::NONE);
        }
        self.summary[place] = F::join(self.summary[place], part);
        self.has_child = true;
    }

    /// The position's cell, or `None` if the position has no child. The tally is then ready for the next position.
    #[inline]
    pub fn conclude(&mut self, total: u32) -> Option<u32> {
        let cell = self.has_child.then(|| self.fold.conclude(&self.summary, total));
        self.clear();
        cell
    }

    /// Puts the position aside, by adding its summary to `saved`.
    pub fn suspend(&mut self, saved: &mut Vec<F::Part>) {
        saved.extend(&self.summary[..self.summary.len() - 1]);
        self.clear();
    }

    /// Takes up a position that was put aside, and that has a child still to come.
    pub fn resume(&mut self, saved: &[F::Part]) {
        saved.iter().enumerate().for_each(|(place, &part)| self.join((place, part)));
    }

    #[inline(always)]
    fn clear(&mut self) {
        match &mut self.summary[..] {
            [only, _] => *only = F::NONE,
            parts => parts.fill(F::NONE),
        }
        self.has_child = false;
    }
}
