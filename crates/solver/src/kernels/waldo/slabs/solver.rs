//! Solves the slabs of a column: deals out sweeps to the threads, and turns what they find into cells,
//! or into the tail.

use std::ops::Range;

use heapbase_core::domain::{Blocks, Totals};

use super::cells::{lower, with_slack};
use super::patterns::Patterns;
use super::sweep::{Job, Scratch, Sweep};
use super::tail::{self, Tail};
use crate::fold::Least;
use crate::host::Spares;
use crate::kernels::cells_of;
use crate::kernels::waldo::slab::{Slab, raised};
use crate::problem::BoxProblem;
use crate::simd::Word;

/// The most cells in a block of a batch.
const BLOCK: usize = 2048;
/// The most positions whose totals are tabulated together.
const TOTALS: usize = 4096;

/// The bytes of cells in a thread's share of a stage. Batches fill better in a long share, which
/// should still fit the processor's second cache.
const SHARE_BYTES: Range<u64> = 64 << 10..512 << 10;

/// A column. Its own moves are those of the slabs from `base` on in the tier of `piles`, so the column is solved
/// under their ranks.
pub struct Column<T> {
    pub piles: usize,
    pub base: u32,
    /// What a cell's rank exceeds its place among the finished cells by, in wrapping arithmetic.
    origin: u64,
    tail: Option<Tail<T>>,
}

impl<T> Column<T> {
    pub fn new(piles: usize, base: u32, origin: u64) -> Self {
        Self { piles, base, origin, tail: None }
    }
}

/// A run of children in another column.
pub struct Outside<'a> {
    /// Their parents, counted from the first that is being solved.
    pub parents: Range<u64>,
    pub cells: &'a [u8],
    /// The number in `cells` of the first child.
    pub at: u64,
}

pub struct SlabSolver<'a, T> {
    problem: &'a BoxProblem,
    /// Blocks whose `totals` are tabulated.
    blocks: Blocks<'a>,
    totals: Totals<T>,
    regions: Blocks<'a>,
    patterns: Patterns<'a, T>,
    scratch: Spares<Scratch<T>>,
}

impl<'a, T: Word> SlabSolver<'a, T> {
    pub fn new(problem: &'a BoxProblem) -> Self {
        debug_assert_eq!(problem.bits(), 8 * size_of::<T>() as u64);
        let (block, region) =
            problem.tuning.block.map_or((BLOCK, 32 * BLOCK), |block| (block, block.saturating_mul(4)));
        let blocks = Blocks::new(&problem.index, TOTALS);
        let (regions, patterns) = (Blocks::new(&problem.index, region), Patterns::new(&problem.index, block));
        Self {
            problem,
            totals: blocks.totals().map(T::cut),
            blocks,
            regions,
            patterns,
            scratch: Spares::default(),
        }
    }

    fn sweep(&self, column: &Column<T>, finished: &[u8], job: &Job, goal: Goal<T>) {
        let (regions, patterns, origin, finished) =
            (&self.regions, &self.patterns, column.origin, cells_of(finished));
        self.scratch.lend(|scratch| {
            self.problem.vectors.run(
                #[inline(always)]
                |lanes| Sweep { regions, patterns, finished, origin, job, scratch }.run(lanes),
            );
            self.problem.vectors.run(
                #[inline(always)]
                |_| self.harvest(column.tail.as_ref(), scratch, goal),
            );
        });
    }

    /// Does with the best children that a sweep has found what `goal` asks.
    #[inline(always)]
    fn harvest(
        &self,
        tail: Option<&Tail<T>>,
        Scratch { best, parts, copy, .. }: &mut Scratch<T>,
        goal: Goal<T>,
    ) {
        let Goal::Cells { ranks, skipped, placed, outside, mut out } = goal else {
            for (part, tail) in parts.iter().zip(tail.into_iter().cycle()) {
                tail.learn(part.ranks.clone(), best, part.at);
            }
            return;
        };
        debug_assert!(parts[0].ranks.start <= ranks.start && ranks.end <= parts[0].ranks.end);
        let (at, end) = (parts[0].at + ranks.start - parts[0].ranks.start, skipped + ranks.end - ranks.start);
        if let Some(tail) = tail {
            tail.recall(ranks, best, at);
        }
        for run in outside {
            let (from, to) = (run.parents.start.max(skipped), run.parents.end.min(end));
            if from < to {
                let mut starts = [run.at + from - run.parents.start];
                let children = with_slack(cells_of(run.cells), &mut starts, to - from, copy);
                lower(best, at + from - skipped..at + to - skipped, children, starts);
            }
        }
        let (fold, mut best) = (Least::<T>::new(self.problem.encoding()), &best[at as usize..]);
        let mut walk = self.blocks.walk(placed + skipped..placed + end, usize::MAX);
        while let Some(block) = walk.next_block() {
            let (extras, total) = (self.totals.of(&block), T::cut(block.total));
            let cells = out.split_off_mut(..extras.len()).unwrap_or_default().iter_mut();
            for ((cell, &best), &extra) in
                cells.zip(best.split_off(..extras.len()).unwrap_or_default()).zip(extras)
            {
                *cell = fold.parent(best, total.plus(extra));
            }
        }
    }

    /// The region that holds the position at `rank`, once that has `lowered` less in each pile.
    fn region(&self, rank: u64, lowered: u32) -> Range<u64> {
        let index = &self.problem.index;
        let piles: Vec<u32> = index.cursor(rank).position().iter().map(|pile| pile - lowered).collect();
        let rank = index.rank(&piles);
        let mut walk = self.regions.walk(rank..rank + 1, piles.len() - 1);
        walk.next_block().map_or(0..0, |block| block.start..block.start + index.size(block.free, block.rise))
    }

    /// How many of the table's cells a whole tier reads to solve the slab of `rank` up to there.
    pub fn read_limit(&self, rank: u64) -> u64 {
        let (index, slab) = (&self.problem.index, Slab::at(&self.problem.index, rank));
        if tail::holds(self.problem, &slab, 0) {
            return slab.ranks.start;
        }
        let mut after = index.cursor(self.region(rank, slab.last).end - 1).padded()[..slab.piles].to_vec();
        after[0] += 1;
        // A sweep reads its regions whole, and the latest child of a parent has one less in the last pile.
        let mut child = index.cursor(raised(index, &after, slab.last) - 1).position().to_vec();
        child[slab.piles - 1] -= 1;
        raised(index, &after, slab.last - 1).max(index.rank(&child) + 1)
    }

    /// Does a moment's part of any fold that is due before `slab`. Gives false once there is none.
    pub fn fold(&self, column: &mut Column<T>, finished: &[u8], slab: &Slab) -> bool {
        debug_assert!(slab.piles == column.piles && slab.last > column.base);
        if column.tail.is_none() {
            column.tail = Tail::new(self.problem, slab, column.base);
        }
        let jobs =
            column.tail.as_mut().map_or(Vec::new(), |tail| tail.next_jobs(self.problem, &self.regions, slab));
        self.problem.workers().each(jobs.iter(), |job| self.sweep(column, finished, job, Goal::Tail));
        !jobs.is_empty()
    }

    /// Solves `stage`, within one slab for which no fold is due. In the table the stage starts at rank `placed`.
    pub fn solve(
        &self,
        column: &Column<T>,
        finished: &[u8],
        stage: Range<u64>,
        placed: u64,
        outside: &[Outside],
        out: &mut [u64],
    ) {
        let (problem, slab) = (self.problem, Slab::at(&self.problem.index, stage.start));
        debug_assert!(slab.piles == column.piles && stage.end <= slab.ranks.end);
        let sources = slab.last - column.tail.as_ref().map_or(column.base, Tail::folded);
        let length = stage.end - stage.start;
        let bytes = (length * problem.bits() / 8 / (2 * problem.threads as u64))
            .clamp(SHARE_BYTES.start, SHARE_BYTES.end);
        let share =
            length.div_ceil(length.div_ceil(problem.tuning.grain.unwrap_or(8 * bytes / problem.bits())));
        let shares = bytemuck::cast_slice_mut(out)[..length as usize].chunks_mut(share as usize);
        // Shares are taken in order, so that threads read the same children at about the same time.
        problem.workers().each(shares.zip((stage.start..).step_by(share as usize)), |(out, first)| {
            let ranks = first..first + out.len() as u64;
            let regions = self.region(ranks.start, sources).start..self.region(ranks.end - 1, sources).end;
            let job = Job { piles: slab.piles, ranks: regions, sources, end: sources + 1 };
            let skipped = ranks.start - stage.start;
            self.sweep(column, finished, &job, Goal::Cells { ranks, skipped, placed, outside, out });
        });
    }
}

/// What becomes of the best children that a sweep finds.
enum Goal<'a, T> {
    /// A share of a stage, after `skipped` of its cells.
    Cells {
        ranks: Range<u64>,
        skipped: u64,
        placed: u64,
        outside: &'a [Outside<'a>],
        out: &'a mut [T],
    },
    Tail,
}
