//! The order in which a staircase is solved, and which parts of the staircase can be solved at once.
//!
//! Heaps go by a wavefront, whose tiles share no line. In a row, the positions with n piles form a *tier*, and those
//! of a tier with the same last pile a *slab*, within which no move leads.

use std::ops::Range;

use heapbase_core::domain::greatest;

use super::patterns::Patterns;
use super::visit::Visit;
use super::walk::{Moves, Walk, WalkTables};
use crate::host::{Spares, Workers};
use crate::schedule::Wavefront;

/// Where a position's children are found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// In lines, which are kept up to date.
    Lines,
    /// In the finished cells. Each amount takes a walk, and the last walk concludes.
    Table { last: bool },
    /// Nowhere: the cells are finished, and only the lines are brought up to date.
    Replay,
}

/// A visitor that solves a few thousand positions at a time.
pub trait Solve: Visit {
    /// The most positions at a time.
    fn capacity(&self) -> u64;

    /// Starts on `ranks`. Gives the rank from which the walk is to count their places.
    fn begin(&mut self, ranks: &Range<u64>) -> u64;

    fn read(&mut self, reading: Reading);

    /// Gives out the cells of `ranks`.
    fn end(&mut self, ranks: &Range<u64>);
}

pub struct Tier {
    pub piles: usize,
    pub ranks: Range<u64>,
    /// Whether the tier keeps a set of lines for each pile, with a line for each earlier position.
    pub by_lines: bool,
}

impl Tier {
    /// The lines in a set, which is a whole number of words even at a bit each.
    pub fn stride(&self) -> u64 {
        if self.by_lines { self.ranks.start.next_multiple_of(64) } else { 0 }
    }

    pub fn lines(&self) -> u64 {
        self.stride().saturating_mul(self.piles as u64)
    }
}

pub enum Schedule<'a> {
    Wavefront(Wavefront),
    Slabs { tiers: &'a [Tier], grain: u64 },
}

/// One thread's part of a stage.
pub struct Share {
    ranks: Range<u64>,
    moves: Moves,
}

pub struct SolveOrder<'a> {
    pub workers: Workers<'a>,
    tables: WalkTables<'a>,
    schedule: Schedule<'a>,
    patterns: Spares<Patterns>,
}

impl<'a> SolveOrder<'a> {
    pub fn new(workers: Workers<'a>, tables: WalkTables<'a>, schedule: Schedule<'a>) -> Self {
        Self { workers, tables, schedule, patterns: Spares::default() }
    }

    pub fn has_tiers(&self) -> bool {
        matches!(self.schedule, Schedule::Slabs { .. })
    }

    /// The tier of the position at `rank`, if the game has tiers and the position has a pile.
    pub fn tier(&self, rank: u64) -> Option<&'a Tier> {
        let Schedule::Slabs { tiers, .. } = self.schedule else { return None };
        tiers.iter().find(|tier| tier.ranks.contains(&rank))
    }

    /// The last pile and the ranks of the slab of the position at `rank`.
    pub fn slab(&self, tier: &Tier, rank: u64) -> (u32, Range<u64>) {
        let start = |last: u32| tier.ranks.end - self.tables.stairs.ways(tier.piles, last, 0);
        let last = greatest(1, self.tables.stairs.caps()[tier.piles - 1], |last| start(last) <= rank);
        (last, start(last)..start(last + 1))
    }

    /// What is left of `stage` without the positions that begin a tier and end in two piles of 1.
    pub fn past_double_ones(&self, stage: Range<u64>) -> Range<u64> {
        let tier = self.tier(stage.start).filter(|tier| tier.piles > 1);
        let end = tier.map_or(0, |tier| tier.ranks.start + self.tables.stairs.ways(tier.piles - 2, 1, 2));
        end.clamp(stage.start, stage.end)..stage.end
    }

    /// Calls `solve` on the shares of `stage`, which lies within one tier. The shares in hand at once have no line
    /// in common.
    pub fn each_share(&self, mut stage: Range<u64>, solve: &(dyn Fn(Share) + Sync)) {
        let grain = match &self.schedule {
            Schedule::Wavefront(tiles) => {
                return tiles
                    .for_each(self.workers, stage, &|ranks| solve(Share { ranks, moves: Moves::OneHeap }));
            }
            Schedule::Slabs { grain, .. } => *grain,
        };
        let Some(tier) = self.tier(stage.start) else { return };
        while !stage.is_empty() {
            let (last, slab) = self.slab(tier, stage.start);
            let moves = Moves::LastPiles { piles: tier.piles, last, amount: last, stride: tier.stride() };
            let (start, end) = (stage.start, stage.end.min(slab.end));
            let length = grain.max((end - start) / (8 * self.workers.count() as u64));
            let starts = (start..end).step_by(length as usize);
            self.workers.each(starts, |from| solve(Share { ranks: from..end.min(from + length), moves }));
            stage.start = end;
        }
    }

    /// Walks a share with `solver`, to solve the share or to replay it.
    pub fn walk(&self, Share { ranks, moves }: Share, replay: bool, solver: &mut dyn Solve) {
        self.patterns.lend(|patterns| {
            let mut walk = Walk::new(&self.tables, Some(patterns));
            for start in ranks.clone().step_by(solver.capacity() as usize) {
                let ranks = start..ranks.end.min(start + solver.capacity());
                let origin = solver.begin(&ranks);
                let mut pass = |reading: Reading, moves: Moves| {
                    solver.read(reading);
                    walk.run(moves, ranks.clone(), origin, solver);
                };
                match moves {
                    Moves::LastPiles { piles, last, stride: 0, .. } => (1..=last).for_each(|amount| {
                        let moves = Moves::LastPiles { piles, last, amount, stride: 0 };
                        pass(Reading::Table { last: amount == last }, moves);
                    }),
                    _ => pass(if replay { Reading::Replay } else { Reading::Lines }, moves),
                }
                solver.end(&ranks);
            }
        });
    }
}
