//! The kernel for any game and any metric: ask for the moves, rank each child, read its cell.
//!
//! ```text
//! margin(p)     = WIN + total(p) - min over children of cell(c)
//! outcome(p)    = 1 - min over children of cell(c)
//! remoteness(p) = 1 + the least among lost children, or if there is none the greatest
//! grundy(p)     = the least number that no child has
//! ```

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use heapbase_core::internal::{Breach, ChildRanker, read_cell};
use rayon::prelude::*;

use super::{Choice, Kernel};
use crate::plan::Plan;
use crate::wavefront::Wavefront;
use crate::{Error, Game, Metric, Play};

const GRAIN: u64 = 128;

pub struct General<'a> {
    plan: &'a Plan,
    game: &'a dyn Game,
    wavefront: Wavefront<'a>,
    /// The cells of the stage in hand. The wavefront's joins order all use of them.
    stage: Vec<AtomicU32>,
}

impl<'a> General<'a> {
    pub fn new(plan: &'a Plan, game: &'a dyn Game) -> Result<Self, Error> {
        let wavefront = Wavefront::new(&plan.index, plan.threads, plan.tuning.grain.unwrap_or(GRAIN));
        let mut stage = Vec::new();
        let reserved = stage.try_reserve_exact(Choice::General.longest_stage(plan) as usize);
        reserved
            .map_err(|cause| Error::TooLarge { reason: format!("working memory was refused: {cause}") })?;
        Ok(Self { plan, game, wavefront, stage })
    }

    /// Solves `ranks`, within the stage from `start`.
    fn solve_range<const BITS: u32>(
        &self,
        finished: &[u8],
        start: u64,
        ranks: Range<u64>,
        mut rule: impl Rule,
    ) -> Result<(), Box<Breach>> {
        let (index, encoding, stage) = (&self.plan.index, self.plan.header.encoding, &self.stage[..]);
        let mut ranker = ChildRanker::new(index, self.plan.header.game.order);
        let mut cursor = index.cursor(ranks.start);
        let mut breach = None;
        for rank in ranks {
            let position = cursor.position();
            let mut moved = false;
            self.game.moves(position, &mut |child| match ranker.rank(position, rank, child) {
                Ok(child) => {
                    moved = true;
                    rule.see(match child.checked_sub(start) {
                        Some(offset) => stage[offset as usize].load(Relaxed),
                        None => read_cell(finished, BITS, child),
                    });
                }
                Err(found) => _ = breach.get_or_insert(found),
            });
            if let Some(breach) = breach {
                return Err(breach);
            }
            let total = position.iter().sum();
            let cell = if moved { rule.conclude(total) } else { encoding.terminal(total) };
            stage[(rank - start) as usize].store(cell, Relaxed);
            cursor.advance();
        }
        Ok(())
    }

    fn solve_tile<const BITS: u32>(
        &self,
        finished: &[u8],
        start: u64,
        ranks: Range<u64>,
    ) -> Result<(), Box<Breach>> {
        let encoding = self.plan.header.encoding;
        match encoding.metric {
            Metric::Remoteness => {
                let rule = Remoteness { lost: u32::from(encoding.play == Play::Misere), best: u32::MAX };
                self.solve_range::<BITS>(finished, start, ranks, rule)
            }
            Metric::Grundy => self.solve_range::<BITS>(finished, start, ranks, Grundy::default()),
            metric => {
                let rule = Least {
                    win: encoding.win(),
                    counted: (metric == Metric::Margin).into(),
                    least: u32::MAX,
                };
                self.solve_range::<BITS>(finished, start, ranks, rule)
            }
        }
    }

    /// Narrows the stage's cells into `out`.
    fn pack(&self, stage: &Range<u64>, out: &mut [u64]) {
        let bits = self.plan.header.encoding.bits as usize;
        let skipped = if bits == 1 { (stage.start % 64) as usize } else { 0 };
        let cells = &self.stage[..(stage.end - stage.start) as usize];
        let (per_word, end) = (64 / bits, skipped + cells.len());
        out[..end.div_ceil(per_word)].par_iter_mut().enumerate().with_min_len(4096).for_each(|(i, word)| {
            let places = (i * per_word).max(skipped)..end.min((i + 1) * per_word);
            let placed = |place: usize| {
                u64::from(cells[place - skipped].load(Relaxed)) << ((place - i * per_word) * bits)
            };
            *word = places.map(placed).sum();
        });
    }
}

impl Kernel for General<'_> {
    fn solve(&mut self, finished: &[u8], stage: Range<u64>, out: &mut [u64]) -> Result<(), Box<Breach>> {
        self.stage.resize_with(self.stage.len().max((stage.end - stage.start) as usize), AtomicU32::default);
        self.wavefront.run(stage.clone(), |ranks| match self.plan.header.encoding.bits {
            1 => self.solve_tile::<1>(finished, stage.start, ranks),
            8 => self.solve_tile::<8>(finished, stage.start, ranks),
            16 => self.solve_tile::<16>(finished, stage.start, ranks),
            _ => self.solve_tile::<32>(finished, stage.start, ranks),
        })?;
        self.pack(&stage, out);
        Ok(())
    }

    fn reads_up_to(&self, start: u64) -> u64 {
        start
    }
}

/// Derives a cell from those of the children.
trait Rule {
    fn see(&mut self, child: u32);

    /// The cell of a position that has a move. The rule is then ready for the next position.
    fn conclude(&mut self, total: u32) -> u32;
}

/// Margin, and outcome, which is margin with nothing counted.
struct Least {
    win: u32,
    counted: u32,
    least: u32,
}

impl Rule for Least {
    #[inline(always)]
    fn see(&mut self, child: u32) {
        self.least = self.least.min(child);
    }

    fn conclude(&mut self, total: u32) -> u32 {
        self.win + self.counted * total - std::mem::replace(&mut self.least, u32::MAX)
    }
}

struct Remoteness {
    /// The parity of a loss's remoteness.
    lost: u32,
    /// The least key: a lost child's remoteness, or a won child's complement.
    best: u32,
}

impl Rule for Remoteness {
    #[inline(always)]
    fn see(&mut self, child: u32) {
        self.best = self.best.min(child ^ ((child ^ self.lost) & 1).wrapping_neg());
    }

    fn conclude(&mut self, _: u32) -> u32 {
        let best = std::mem::replace(&mut self.best, u32::MAX);
        1 + best.min(!best)
    }
}

#[derive(Default)]
struct Grundy {
    /// For each value, one more than the number of the last position with a child of that value.
    seen: Vec<u32>,
    position: u32,
}

impl Rule for Grundy {
    #[inline(always)]
    fn see(&mut self, child: u32) {
        if child as usize >= self.seen.len() {
            self.seen.resize(2 * child as usize + 64, 0);
        }
        self.seen[child as usize] = self.position + 1;
    }

    fn conclude(&mut self, _: u32) -> u32 {
        self.position += 1;
        self.seen.iter().take_while(|&&seen| seen == self.position).count() as u32
    }
}
