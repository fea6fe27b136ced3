//! What is the same for every metric: where stages end, and when lines start afresh.

use std::ops::Range;

use heapbase_core::game::IllegalMove;

use super::order::{SolveOrder, Tier};
use crate::host::{Buffer, Workers};
use crate::kernels::Kernel;

/// A stage, and the cells around it.
pub struct StageCells<'a> {
    pub finished: &'a [u8],
    pub ranks: Range<u64>,
    /// Where the stage is solved into. With `None`, the stage is finished and is replayed.
    pub out: Option<&'a mut [u64]>,
}

/// What differs between lines of one bit and lines of summaries.
pub trait Lines: Send + Sync {
    /// Makes new memory into lines that hold nothing.
    fn clear(&self, workers: Workers, lines: &mut [u64]);

    /// Starts each line of `tier` from the finished cell of its key.
    fn seed(&self, workers: Workers, lines: &mut [u64], finished: &[u8], tier: &Tier);

    fn run(&self, order: &SolveOrder, lines: &mut [u64], stage: StageCells);
}

pub struct Stairs<'a> {
    pub order: SolveOrder<'a>,
    pub kind: Box<dyn Lines>,
    pub lines: Buffer,
    /// The cell of the empty position.
    pub terminal: u32,
}

impl Stairs<'_> {
    fn run(&mut self, finished: &[u8], ranks: Range<u64>, out: Option<&mut [u64]>) {
        let starts_lines = |tier: &&Tier| tier.by_lines && tier.ranks.start == ranks.start;
        if let Some(tier) = self.order.tier(ranks.start).filter(starts_lines) {
            self.kind.seed(self.order.workers, self.lines.items(), finished, tier);
        }
        self.kind.run(&self.order, self.lines.items(), StageCells { finished, ranks, out });
    }

    /// The cells around rank `start` that follow from the cells before them alone.
    fn span(&self, start: u64) -> Range<u64> {
        match self.order.tier(start) {
            Some(tier) if tier.by_lines => tier.ranks.clone(),
            Some(tier) => self.order.slab(tier, start).1,
            None => 0..if start == 0 { 1 } else { u64::MAX },
        }
    }
}

impl Kernel for Stairs<'_> {
    fn solve(&mut self, finished: &[u8], stage: Range<u64>, out: &mut [u64]) -> Result<(), Box<IllegalMove>> {
        if stage.start == 0 {
            out[0] = self.terminal.into();
            self.run(bytemuck::cast_slice(&out[..1]), stage, None);
        } else {
            self.run(finished, stage, Some(out));
        }
        Ok(())
    }

    fn reads_up_to(&self, start: u64) -> u64 {
        self.span(start).start
    }

    fn stage_limit(&self, start: u64) -> u64 {
        self.span(start).end
    }

    fn replay_start(&self, solved: u64) -> u64 {
        match self.order.tier(solved) {
            Some(tier) if tier.by_lines => tier.ranks.start,
            _ if self.order.has_tiers() => solved,
            _ => 0,
        }
    }

    fn replay(&mut self, finished: &[u8], stage: Range<u64>) {
        self.run(finished, stage, None);
    }
}
