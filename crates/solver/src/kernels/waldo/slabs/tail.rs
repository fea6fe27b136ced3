//! The *tail*: a column's last slabs, which share one pass over the column.
//!
//! These slabs are small, but each has children all over the slabs before it, so solving even a tiny
//! slab reads most of the column. A fold serves the whole tail in one pass:
//!
//! ```text
//! known(p) = least of known(p) and the children of p in the slabs being folded
//! ```

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use heapbase_core::domain::Blocks;

use super::budget;
use super::cells::{SLACK, lower, reset};
use super::sweep::Job;
use crate::kernels::waldo::slab::Slab;
use crate::problem::BoxProblem;
use crate::simd::Word;

/// A tail takes at most this much memory, and at most one part in so many of its column.
const MOST_BYTES: u64 = 288 << 20;
pub const LEAST_PARTS: u64 = 8;
/// A column smaller than this stays in the processor's cache, and needs no tail.
const CACHE_BYTES: u64 = 4 << 20;
/// After the first, a fold is due whenever this many more slabs are finished.
const FOLD_SLABS: u32 = 2;
/// The bytes of cells under one lock, and those that one job reads and finds children for.
const PAGE_BYTES: u64 = 64 << 10;
const JOB_BYTES: u64 = 3 << 20;
/// The jobs for each thread between two reports of progress.
const JOBS: usize = 32;

pub struct Tail<T> {
    /// The column's first slab, and the first that is not folded.
    base: u32,
    folded: u32,
    /// How far the fold in hand has got in the first slab that is not.
    dealt: u64,
    /// The best children known, from rank `first` on. A page is empty until it is used.
    first: u64,
    page: u64,
    pages: Vec<Mutex<Vec<T>>>,
}

/// The most memory that a tail of this table takes.
pub fn memory(problem: &BoxProblem) -> u64 {
    most_positions(problem, problem.index.piles(), 0) * problem.bits() / 8
}

/// Whether `slab` is in the tail of a column that starts at slab `base`.
pub fn holds(problem: &BoxProblem, slab: &Slab, base: u32) -> bool {
    problem.index.size(slab.piles, problem.index.height() - slab.last)
        <= most_positions(problem, slab.piles, base)
}

fn most_positions(problem: &BoxProblem, piles: usize, base: u32) -> u64 {
    let (table, bits) = (problem.index.size(piles, problem.index.height() - base), problem.bits());
    let usual = if table * bits < 8 * CACHE_BYTES {
        0
    } else {
        (table / LEAST_PARTS).min(8 * MOST_BYTES.min(budget::spare(problem)) / bits)
    };
    problem.tuning.tail.unwrap_or(usual).min(table)
}

impl<T: Word> Tail<T> {
    /// The tail from `slab` on, if that is short enough.
    pub fn new(problem: &BoxProblem, slab: &Slab, base: u32) -> Option<Self> {
        let length = problem.index.size(slab.piles, problem.index.height()) - slab.ranks.start;
        holds(problem, slab, base).then(|| {
            let page = problem.tuning.grain.unwrap_or(8 * PAGE_BYTES / problem.bits());
            let pages = (0..length.div_ceil(page)).map(|_| Mutex::default()).collect();
            Self { base, folded: base, dealt: 0, first: slab.ranks.start, page, pages }
        })
    }

    /// The first slab that is not folded, between folds.
    pub fn folded(&self) -> u32 {
        debug_assert_eq!(self.dealt, 0);
        self.folded
    }

    /// The next part of any fold that is due before `slab`. That part counts as done.
    pub fn next_jobs(&mut self, problem: &BoxProblem, regions: &Blocks, slab: &Slab) -> Vec<Job> {
        let (index, sources) = (&problem.index, slab.last - self.folded);
        if self.folded > self.base && sources < FOLD_SLABS {
            return Vec::new();
        }
        let share = problem.tuning.grain.unwrap_or(8 * JOB_BYTES / problem.bits());
        let (ranks, end) =
            (Slab::new(index, slab.piles, self.folded).ranks, index.height() - self.folded + 1);
        let (mut start, mut cells, mut jobs) = (ranks.start + self.dealt, 0, Vec::new());
        let mut walk = regions.walk(start..ranks.end, slab.piles - 1);
        while jobs.len() < JOBS * problem.threads
            && let Some(region) = walk.next_block()
        {
            // The region, and what it is raised to in all later slabs.
            cells += index.size(region.free + 1, region.rise);
            let reached = region.start + region.part.end as u64;
            if cells >= share || reached == ranks.end {
                jobs.push(Job { piles: slab.piles, ranks: start..reached, sources, end });
                (start, cells) = (reached, 0);
            }
        }
        self.dealt = start - ranks.start;
        if start == ranks.end {
            (self.folded, self.dealt) = (slab.last, 0);
        }
        jobs
    }

    /// Takes in the best children of `ranks`, which start at `at` in `best`.
    #[inline(always)]
    pub fn learn(&self, ranks: Range<u64>, best: &[T], mut at: u64) {
        for (mut page, range) in self.pages(ranks) {
            lower(&mut page, range.clone(), best, [at]);
            at += range.end - range.start;
        }
    }

    /// Lowers `best`, from `at` on, to what is known of `ranks`.
    #[inline(always)]
    pub fn recall(&self, ranks: Range<u64>, best: &mut [T], mut at: u64) {
        for (page, range) in self.pages(ranks) {
            let end = at + range.end - range.start;
            lower(best, at..end, &page, [range.start]);
            at = end;
        }
    }

    /// Locks the pages of `ranks` in turn, and gives the part of each that holds them.
    fn pages(&self, ranks: Range<u64>) -> impl Iterator<Item = (MutexGuard<'_, Vec<T>>, Range<u64>)> {
        debug_assert!(
            self.first <= ranks.start && ranks.end <= self.first + self.page * self.pages.len() as u64
        );
        let (mut from, end) = (ranks.start - self.first, ranks.end - self.first);
        std::iter::from_fn(move || {
            let page = self.pages.get((from / self.page) as usize).filter(|_| from < end)?;
            let mut page = page.lock().unwrap_or_else(PoisonError::into_inner);
            if page.is_empty() {
                reset(&mut page, self.page);
            }
            let (start, length) = (SLACK + from % self.page, (end - from).min(self.page - from % self.page));
            from += length;
            Some((page, start..start + length))
        })
    }
}
