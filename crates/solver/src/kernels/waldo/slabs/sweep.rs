//! A sweep: finds the best children that some slabs have in the sources. Moves are of three kinds:
//!
//! - From a fixed pile of the region: the children are one run, somewhere else in a source.
//! - From a pile that is fixed in splitting the region by Pascal's rule: one run, in the same block.
//! - From a pile that still varies in the small blocks: these go in [batches](super::batch).

use std::ops::Range;

use heapbase_core::domain::{Block, Blocks, Index};

use super::batch::{Batch, Bench};
use super::cells::{LANES, SLACK, lower, reset, with_slack};
use super::patterns::Patterns;
use crate::kernels::waldo::slab::{distances, raised};
use crate::simd::{Lanes, Word};

/// How many runs are read side by side.
const GROUP: usize = 4;

/// Slabs are numbered from the first source.
pub struct Job {
    pub piles: usize,
    /// Whole regions of slab 0.
    pub ranks: Range<u64>,
    /// The slabs before this one hold the children, and those from it up to `end` the parents.
    pub sources: u32,
    pub end: u32,
}

pub struct Part {
    pub ranks: Range<u64>,
    /// Where their best children start in [`Scratch::best`].
    pub at: u64,
}

#[derive(Default)]
pub struct Scratch<T> {
    pub best: Vec<T>,
    pub parts: Vec<Part>,
    /// Where the next block starts in each slab: a place in `finished` for a source, and else in `best`.
    next: Vec<u64>,
    /// For each shape of small block, the starts of those that wait for a batch to fill.
    waiting: Vec<Vec<u64>>,
    /// Where the runs in hand start in `finished`.
    runs: Vec<u64>,
    pub copy: Vec<T>,
    bench: Bench<T>,
}

pub struct Sweep<'a, T> {
    pub regions: &'a Blocks<'a>,
    pub patterns: &'a Patterns<'a, T>,
    pub finished: &'a [T],
    /// What a cell's rank exceeds its place in `finished` by, in wrapping arithmetic.
    pub origin: u64,
    pub job: &'a Job,
    pub scratch: &'a mut Scratch<T>,
}

impl<'a, T: Word> Sweep<'a, T> {
    #[inline(always)]
    pub fn run(mut self, lanes: Lanes) {
        debug_assert!(self.job.sources < self.job.end);
        self.lay_out();
        let mut regions = self.regions.walk(self.job.ranks.clone(), self.job.piles - 1);
        let mut blocks = Vec::new();
        while let Some(region) = regions.next_block() {
            debug_assert_eq!(
                region.part.len() as u64,
                self.index().size(region.free, region.rise),
                "a cut region"
            );
            self.far_runs(&region);
            blocks.push((region.free, region.rise));
            while let Some((mut free, rise)) = blocks.pop() {
                if rise >= self.job.sources {
                    while rise > self.patterns.blocks.max_rise(free) {
                        blocks.push((free, rise - 1));
                        free -= 1;
                        self.near_runs(free, rise);
                    }
                    if self.wait(free, rise) == LANES {
                        self.batch(lanes, free, rise);
                    }
                }
                for (next, rise) in self.scratch.next.iter_mut().zip((0..=rise).rev()) {
                    *next += self.regions.index().size(free, rise);
                }
            }
        }
        for free in 1..self.job.piles {
            for rise in self.job.sources..=self.patterns.blocks.max_rise(free) {
                self.batch(lanes, free, rise);
            }
        }
        let Scratch { parts, next, waiting, .. } = self.scratch;
        let ends = parts.iter().map(|part| part.at + part.ranks.end - part.ranks.start);
        debug_assert!(
            ends.eq(next[self.job.sources as usize..].iter().copied()),
            "the blocks fill each part"
        );
        debug_assert!(waiting.iter().all(Vec::is_empty), "no block is left waiting");
    }

    fn index(&self) -> &'a Index {
        self.regions.index()
    }

    fn shape(&self, free: usize, rise: u32) -> usize {
        free * (self.index().height() as usize + 1) + rise as usize
    }

    /// The slab after the last that a block of this rise reaches.
    fn end(&self, rise: u32) -> u32 {
        self.job.end.min(rise + 1)
    }

    fn lay_out(&mut self) {
        let (index, job, shapes) = (self.index(), self.job, self.shape(self.job.piles, 0));
        let Scratch { best, parts, next, waiting, .. } = &mut *self.scratch;
        let position = |rank| index.cursor(rank).padded()[..job.piles].to_vec();
        let (first, mut after) = (position(job.ranks.start), position(job.ranks.end - 1));
        after[0] += 1;
        next.clear();
        next.extend((0..job.sources).map(|slab| raised(index, &first, slab).wrapping_sub(self.origin)));
        parts.clear();
        let mut length = 0;
        for slab in job.sources..job.end {
            let (ranks, at) = (raised(index, &first, slab)..raised(index, &after, slab), SLACK + length);
            length += ranks.end - ranks.start;
            next.push(at);
            parts.push(Part { ranks, at });
        }
        reset(best, length);
        waiting.resize(waiting.len().max(shapes), Vec::new());
    }

    /// The moves from the region's fixed piles.
    #[inline(always)]
    fn far_runs(&mut self, region: &Block) {
        let (index, job) = (self.index(), self.job);
        for slab in job.sources..self.end(region.rise) {
            let Scratch { parts, next, runs, .. } = &mut *self.scratch;
            let (at, part) = (next[slab as usize], &parts[(slab - job.sources) as usize]);
            for source in 0..job.sources {
                for (_, distance) in distances(index, region, job.piles, slab, slab - source) {
                    runs.push((part.ranks.start + at - part.at - distance).wrapping_sub(self.origin));
                }
            }
            self.take_in_runs(at..at + index.size(region.free, region.rise - slab));
        }
    }

    /// The moves from the pile that was just fixed. Their children end the block in each source.
    #[inline(always)]
    fn near_runs(&mut self, free: usize, rise: u32) {
        let (index, job) = (self.index(), self.job);
        for slab in job.sources..self.end(rise) {
            let Scratch { next, runs, .. } = &mut *self.scratch;
            let (at, length) = (next[slab as usize], index.size(free, rise - slab));
            for (source, start) in (0..job.sources).zip(next.iter()) {
                runs.push(start + index.size(free, rise - source) - length);
            }
            self.take_in_runs(at..at + length);
        }
    }

    #[inline(always)]
    fn take_in_runs(&mut self, range: Range<u64>) {
        let Scratch { best, runs, copy, .. } = &mut *self.scratch;
        for group in runs.chunks_mut(GROUP) {
            let cells = with_slack(self.finished, group, range.end - range.start, copy);
            match *group {
                [] => {}
                [a] => lower(best, range.clone(), cells, [a]),
                [a, b] => lower(best, range.clone(), cells, [a, b]),
                [a, b, c] => lower(best, range.clone(), cells, [a, b, c]),
                [a, b, c, d, ..] => lower(best, range.clone(), cells, [a, b, c, d]),
            }
        }
        runs.clear();
    }

    /// Adds the next block to the batch of its shape, if any pile varies in it. Gives the batch's size.
    #[inline(always)]
    fn wait(&mut self, free: usize, rise: u32) -> usize {
        let (shape, slabs) = (self.shape(free, rise), self.end(rise) as usize);
        let waiting = &mut self.scratch.waiting[shape];
        if free > 0 {
            waiting.extend_from_slice(&self.scratch.next[..slabs]);
        }
        waiting.len() / slabs
    }

    /// Solves the blocks of this shape that wait.
    #[inline(always)]
    fn batch(&mut self, lanes: Lanes, free: usize, rise: u32) {
        let (shape, end) = (self.shape(free, rise), self.end(rise));
        let Scratch { best, waiting, bench, .. } = &mut *self.scratch;
        let starts = &mut waiting[shape];
        if !starts.is_empty() {
            let batch = Batch { free, rise, sources: self.job.sources, end, starts };
            bench.solve(lanes, self.patterns, batch, self.finished, best);
            starts.clear();
        }
    }
}
