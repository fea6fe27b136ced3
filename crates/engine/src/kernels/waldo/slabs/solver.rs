//! Solves the slabs of a column: deals out sweeps to the threads, and turns what they find into cells,
//! or into the tail.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use heapbase_core::domain::Blocks;
use rayon::prelude::*;

use super::cells::{Cells, with_slack};
use super::patterns::Patterns;
use super::sweep::{Job, Room, Sweep};
use super::tail::{self, Tail};
use crate::kernels::waldo::slab::{Slab, raised};
use crate::plan::BoxPlan;
use crate::simd::{Lanes, Task};

/// The bytes of cells in a thread's share of a stage. Batches fill better in a long one, which
/// should still fit the processor's second cache.
const SHARE_BYTES: Range<u64> = 64 << 10..512 << 10;

/// A column. Its own moves are those of the slabs from `base` on in the tier of `piles`, so it is solved
/// under their ranks.
pub struct Column<C> {
    pub piles: usize,
    pub base: u32,
    /// What a cell's rank exceeds its place among the finished cells by, in wrapping arithmetic.
    origin: u64,
    tail: Option<Tail<C>>,
}

impl<C> Column<C> {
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

pub struct Solver<'a, C> {
    plan: &'a BoxPlan,
    cells: C,
    regions: Blocks<'a>,
    patterns: Patterns<'a, C>,
    /// One for each thread.
    rooms: Vec<Mutex<Room>>,
}

impl<'a, C: Cells> Solver<'a, C> {
    pub fn new(plan: &'a BoxPlan) -> Self {
        debug_assert_eq!(plan.bits(), C::BITS);
        let (block, region) = plan.tuning.block.map_or((C::BLOCK, 32 * C::BLOCK), |block| (block, 4 * block));
        Self {
            plan,
            cells: C::new(plan),
            regions: Blocks::new(&plan.index, region),
            patterns: Patterns::new(&plan.index, block),
            rooms: (0..plan.threads).map(|_| Mutex::default()).collect(),
        }
    }

    fn sweep(&self, column: &Column<C>, finished: &[u8], job: &Job, goal: Goal) {
        let room = &self.rooms[rayon::current_thread_index().unwrap_or(0)];
        let room = &mut *room.lock().unwrap_or_else(PoisonError::into_inner);
        let (regions, patterns, origin) = (&self.regions, &self.patterns, column.origin);
        self.plan.vectors.run(Sweep { regions, patterns, finished, origin, job, room });
        self.plan.vectors.run(Harvest { solver: self, tail: column.tail.as_ref(), room, goal });
    }

    /// The region that holds the position at `rank`, once that has `lowered` less in each pile.
    fn region(&self, rank: u64, lowered: u32) -> Range<u64> {
        let index = &self.plan.index;
        let piles: Vec<u32> = index.cursor(rank).position().iter().map(|pile| pile - lowered).collect();
        let rank = index.rank(&piles);
        let mut walk = self.regions.walk(rank..rank + 1, piles.len() - 1);
        walk.next_block().map_or(0..0, |block| block.start..block.start + index.size(block.free, block.rise))
    }

    /// How many of the table's cells a whole tier reads to solve the slab of `rank` up to there.
    pub fn reach(&self, rank: u64) -> u64 {
        let (index, slab) = (&self.plan.index, Slab::at(&self.plan.index, rank));
        if tail::holds(self.plan, &slab, 0) {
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
    pub fn fold(&self, column: &mut Column<C>, finished: &[u8], slab: &Slab) -> bool {
        debug_assert!(slab.piles == column.piles && slab.last > column.base);
        if column.tail.is_none() {
            column.tail = Tail::new(self.plan, slab, column.base);
        }
        let jobs =
            column.tail.as_mut().map_or(Vec::new(), |tail| tail.next_jobs(self.plan, &self.regions, slab));
        jobs.iter().par_bridge().for_each(|job| self.sweep(column, finished, job, Goal::Tail));
        !jobs.is_empty()
    }

    /// Solves `stage`, within one slab for which no fold is due. In the table it starts at rank `placed`.
    pub fn solve(
        &self,
        column: &Column<C>,
        finished: &[u8],
        stage: Range<u64>,
        placed: u64,
        outside: &[Outside],
        out: &mut [u64],
    ) {
        let (plan, slab) = (self.plan, Slab::at(&self.plan.index, stage.start));
        debug_assert!(slab.piles == column.piles && stage.end <= slab.ranks.end);
        let sources = slab.last - column.tail.as_ref().map_or(column.base, Tail::folded);
        let (length, per_word) = (stage.end - stage.start, 64 / C::BITS);
        let bytes =
            (length * C::BITS / 8 / (2 * plan.threads as u64)).clamp(SHARE_BYTES.start, SHARE_BYTES.end);
        let shares = length.div_ceil(plan.tuning.grain.unwrap_or(8 * bytes / C::BITS));
        let out = &mut out[..length.div_ceil(per_word) as usize];
        let words = out.len().div_ceil(shares as usize);
        // Shares are taken in order, so that threads read the same children at about the same time.
        out.chunks_mut(words).enumerate().par_bridge().for_each(|(i, out)| {
            let first = stage.start + (i * words) as u64 * per_word;
            let ranks = first..stage.end.min(first + out.len() as u64 * per_word);
            let regions = self.region(ranks.start, sources).start..self.region(ranks.end - 1, sources).end;
            let job = Job { piles: slab.piles, ranks: regions, sources, end: sources + 1 };
            let skipped = ranks.start - stage.start;
            self.sweep(column, finished, &job, Goal::Cells { ranks, skipped, placed, outside, out });
        });
    }
}

/// What becomes of the best children that a sweep finds.
enum Goal<'a> {
    /// A share of a stage, after `skipped` of its cells.
    Cells {
        ranks: Range<u64>,
        skipped: u64,
        placed: u64,
        outside: &'a [Outside<'a>],
        out: &'a mut [u64],
    },
    Tail,
}

struct Harvest<'a, 'g, C> {
    solver: &'a Solver<'a, C>,
    tail: Option<&'a Tail<C>>,
    room: &'a mut Room,
    goal: Goal<'g>,
}

impl<C: Cells> Task for Harvest<'_, '_, C> {
    type Output = ();

    #[inline(always)]
    fn run(self, lanes: impl Lanes) {
        let (Room { best, parts, copy, .. }, Solver { plan, cells, .. }) = (self.room, self.solver);
        match (self.goal, self.tail) {
            (Goal::Cells { ranks, skipped, placed, outside, out }, tail) => {
                debug_assert!(parts[0].ranks.start <= ranks.start && ranks.end <= parts[0].ranks.end);
                let (at, end) =
                    (parts[0].at + ranks.start - parts[0].ranks.start, skipped + ranks.end - ranks.start);
                if let Some(tail) = tail {
                    tail.recall(lanes, ranks, best, at);
                }
                for run in outside {
                    let (from, to) = (run.parents.start.max(skipped), run.parents.end.min(end));
                    if from < to {
                        let mut starts = [run.at + from - run.parents.start];
                        let children = with_slack::<C>(run.cells, &mut starts, to - from, copy);
                        C::lower(lanes, best, at + from - skipped..at + to - skipped, children, starts);
                    }
                }
                cells.conclude(plan, best, at, placed + skipped..placed + end, out);
            }
            (Goal::Tail, Some(tail)) => {
                for part in parts {
                    tail.learn(lanes, part.ranks.clone(), best, part.at);
                }
            }
            (Goal::Tail, None) => {}
        }
    }
}
