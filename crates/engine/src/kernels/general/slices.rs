//! Any game in any domain, knowing only that a child has the lower rank.
//!
//! A *slice* is a few thousand positions in a row. The threads share out its moves, which is most of the
//! work. A position with children in the slice itself *waits*: it keeps what its other children came to,
//! and the ranks of those. One thread then concludes the waiting positions in order, at a read a move.

use std::ops::Range;

use heapbase_core::game::Breach;
use rayon::prelude::*;

use super::moves::Moves;
use super::rule::{self, Rule, Work};
use super::stage::Stage;
use crate::Game;
use crate::kernels::{Kernel, MOST_AHEAD};
use crate::plan::Plan;

/// The positions that a thread takes at a time, and how many such shares a slice has for each thread.
const SHARE: u64 = 128;
const SHARES: u64 = 8;
/// The longest slice. At worst each of its positions waits for all those before.
pub const MAX_SLICE: u64 = 4096;
pub const MEMORY: u64 = 2 * MAX_SLICE * MAX_SLICE;

pub struct Slices<'a> {
    plan: &'a Plan,
    game: &'a dyn Game,
    stage: Stage,
    /// The slice that was begun, by its first rank, and its positions in this stage that wait.
    begun: Option<(u64, Vec<Waiting>)>,
}

impl<'a> Slices<'a> {
    pub fn new(plan: &'a Plan, game: &'a dyn Game, stage: Stage) -> Self {
        Self { plan, game, stage, begun: None }
    }

    fn share(&self) -> u64 {
        self.plan.tuning.grain.unwrap_or(SHARE)
    }

    /// Tries the moves of `ranks`, in a slice that starts at rank `first`.
    fn begin(&mut self, finished: &[u8], first: u64, ranks: Range<u64>) -> Result<(), Box<Breach>> {
        debug_assert!(first <= ranks.start && ranks.end - first <= MOST_AHEAD);
        let waiting = rule::run(self.plan.header.encoding, Begin { kernel: self, finished, first, ranks })?;
        self.begun = Some((first, waiting));
        Ok(())
    }

    fn conclude(&mut self, finished: &[u8]) {
        if let Some((first, waiting)) = self.begun.take() {
            rule::run(self.plan.header.encoding, Conclude { stage: &self.stage, finished, first, waiting });
        }
    }
}

impl Kernel for Slices<'_> {
    fn solve(&mut self, finished: &[u8], stage: Range<u64>, out: &mut [u64]) -> Result<(), Box<Breach>> {
        if self.begun.is_some() {
            self.conclude(finished);
        } else {
            let length = MAX_SLICE.min(self.share() * SHARES * self.plan.threads as u64);
            self.stage.begin(&stage);
            for start in stage.clone().step_by(length as usize) {
                self.begin(finished, start, start..stage.end.min(start + length))?;
                self.conclude(finished);
            }
        }
        self.stage.pack(self.plan.header.encoding.bits, out);
        Ok(())
    }

    /// The stage is then the end of a slice that others begin.
    fn anticipate(&mut self, finished: &[u8], solved: u64, stage: Range<u64>) -> Result<(), Box<Breach>> {
        self.stage.begin(&stage);
        self.begin(finished, solved, stage)
    }

    fn reads_up_to(&self, start: u64) -> u64 {
        start
    }
}

/// The positions of one share that wait.
#[derive(Default)]
struct Waiting {
    /// The rank and total of each, and where its cells and its children end.
    positions: Vec<(u64, u32, usize, usize)>,
    cells: Vec<u32>,
    /// Counted from the start of the slice.
    children: Vec<u16>,
}

struct Begin<'a> {
    kernel: &'a Slices<'a>,
    finished: &'a [u8],
    first: u64,
    ranks: Range<u64>,
}

impl Work for Begin<'_> {
    type Output = Result<Vec<Waiting>, Box<Breach>>;

    fn run<const BITS: u32>(self, rule: impl Rule) -> Self::Output {
        let (Range { start, end }, share) = (self.ranks.clone(), self.kernel.share());
        let shares = (0..(end - start).div_ceil(share) as usize).into_par_iter();
        let shares = shares.map(|i| start + i as u64 * share);
        let shares: Vec<_> =
            shares.map(|from| self.share::<BITS>(from..end.min(from + share), rule.clone())).collect();
        // In order, so that the first breach is the one reported.
        shares.into_iter().collect()
    }
}

impl Begin<'_> {
    fn share<const BITS: u32>(&self, ranks: Range<u64>, mut rule: impl Rule) -> Result<Waiting, Box<Breach>> {
        let Slices { plan, game, stage, .. } = self.kernel;
        let (mut moves, mut place) = (Moves::new(plan, *game), plan.index.cursor(ranks.start));
        let mut waiting = Waiting::default();
        for rank in ranks {
            let (total, before) = (place.total(), waiting.children.len());
            moves.each(place.position(), total, |child| match child.checked_sub(self.first) {
                Some(within) => waiting.children.push(within as u16),
                None => rule.see(stage.get::<BITS>(self.finished, child)),
            })?;
            if waiting.children.len() == before {
                stage.set(rank, rule.conclude(total).unwrap_or_else(|| plan.header.encoding.terminal(total)));
            } else {
                rule.suspend(&mut waiting.cells);
                waiting.positions.push((rank, total, waiting.cells.len(), waiting.children.len()));
            }
            place.advance();
        }
        Ok(waiting)
    }
}

struct Conclude<'a> {
    stage: &'a Stage,
    finished: &'a [u8],
    first: u64,
    waiting: Vec<Waiting>,
}

impl Work for Conclude<'_> {
    type Output = ();

    fn run<const BITS: u32>(self, mut rule: impl Rule) {
        for Waiting { positions, cells, children } in self.waiting {
            let mut from = (0, 0);
            for (rank, total, cells_end, children_end) in positions {
                cells[from.0..cells_end].iter().for_each(|&cell| rule.see(cell));
                for &child in &children[from.1..children_end] {
                    rule.see(self.stage.get::<BITS>(self.finished, self.first + u64::from(child)));
                }
                self.stage.set(rank, rule.conclude(total).unwrap_or_default());
                from = (cells_end, children_end);
            }
        }
    }
}
