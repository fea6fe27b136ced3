//! Chomp's outcomes, a [block](super::bar) at a time, with one bit for "has a lost child".
//!
//! ```text
//! level(r)[first r rows] = level(r - 1)[first r - 1 rows] or a loss in the run of an outer bite of level r
//! loss(p)                = not level(k)[p], once each inner loss has marked its parents there
//! ```
//!
//! Runs are read a word at a time, from the table or from [lines](super::lines). Losses are rare, so
//! the block is scanned for the next position left unmarked, and only that position does any more work.

use std::ops::Range;

use heapbase_core::Play;
use heapbase_core::game::IllegalMove;

use super::Geometry;
use super::bar::{Block, Extension};
use super::lines::Lines;
use crate::host::Buffer;
use crate::kernels::Kernel;
use crate::kernels::bits::{Flags, Losses, Marks, Wins, losses};
use crate::simd::atomic_words;

pub struct Outcomes<'a> {
    pub geometry: Geometry<'a>,
    /// The lines and their bits, if they are kept.
    pub lines: Option<(Lines, Buffer)>,
}

/// Where the outer bites' losses are found.
#[derive(Clone, Copy)]
enum OuterLosses<'a> {
    /// In the finished cells, and from rank `first` in the stage's.
    Table {
        finished: &'a [u8],
        first: u64,
    },
    Lines(&'a Lines, Flags<'a>),
}

impl Kernel for Outcomes<'_> {
    fn solve(&mut self, finished: &[u8], stage: Range<u64>, out: &mut [u64]) -> Result<(), Box<IllegalMove>> {
        let (geometry, wins) = (&self.geometry, Wins::new(&stage, out));
        if stage.start == 0 && geometry.problem.encoding().play == Play::Normal {
            wins.mark_loss(0);
        }
        let outer = match &mut self.lines {
            Some((lines, bits)) => OuterLosses::Lines(lines, Flags(atomic_words(bits.items()))),
            None => OuterLosses::Table { finished, first: stage.start },
        };
        geometry.each_tile(stage.start.max(1)..stage.end, &|ranks| {
            let scratch = &mut Scratch::default();
            geometry.bar.each_block(ranks, |block| {
                geometry.problem.vectors.run(
                    #[inline(always)]
                    |_| Step { geometry, outer, wins, block, scratch }.solve(),
                );
            });
        });
        Ok(())
    }

    fn reads_up_to(&self, start: u64) -> u64 {
        if self.lines.is_some() { 0 } else { start }
    }

    fn replay_start(&self, solved: u64) -> u64 {
        if self.lines.is_some() { 0 } else { solved }
    }

    fn replay(&mut self, finished: &[u8], stage: Range<u64>) {
        let (geometry, Some((lines, bits))) = (&self.geometry, &mut self.lines) else { return };
        let (lines, flags) = (&*lines, Flags(atomic_words(bits.items())));
        geometry.each_tile(stage.start.max(1)..stage.end, &|ranks| {
            let mut lost = Vec::new();
            geometry.bar.each_block(ranks, |block| {
                lost.clear();
                lost.extend(
                    losses(finished, block.start..block.start + block.length as u64).map(|at| at as usize),
                );
                lines.record(geometry.bar, flags, block, &lost);
            });
        });
    }
}

/// One thread's working memory.
#[derive(Default)]
struct Scratch {
    levels: Vec<Marks>,
    /// The offsets of the block's losses.
    losses: Vec<usize>,
}

/// The solving of one block.
struct Step<'a> {
    geometry: &'a Geometry<'a>,
    outer: OuterLosses<'a>,
    wins: Wins<'a>,
    block: &'a Block<'a>,
    scratch: &'a mut Scratch,
}

impl Step<'_> {
    #[inline(always)]
    fn solve(mut self) {
        self.gather();
        self.scratch.losses.clear();
        // A lost bite of level 0 wins every position.
        if self.scratch.levels[0].word_at(0) == 0 {
            match self.block.free {
                1 => self.scan_row(),
                2 => self.scan_plane(),
                _ => self.scan(),
            }
        }
        self.scratch.losses.iter().for_each(|&at| self.wins.mark_loss(self.block.start + at as u64));
        if let OuterLosses::Lines(lines, flags) = self.outer {
            lines.record(self.geometry.bar, flags, self.block, &self.scratch.losses);
        }
    }

    /// Marks in each level the losses that its own outer bites lead to.
    #[inline(always)]
    fn gather(&mut self) {
        let (bar, block, wins, levels) = (self.geometry.bar, self.block, self.wins, &mut self.scratch.levels);
        levels.resize_with(levels.len().max(block.free + 1), Marks::default);
        (0..=block.free).for_each(|level| levels[level].reset(bar.run_length(block, level)));
        match self.outer {
            OuterLosses::Lines(lines, flags) => lines.outer_bites(
                bar,
                block,
                #[inline(always)]
                |level, start, length| levels[level].merge(0, length, flags, start),
            ),
            OuterLosses::Table { finished, first } => bar.outer_bites(
                block,
                #[inline(always)]
                |level, start, length| {
                    let old = (first.saturating_sub(start) as usize).min(length);
                    if old > 0 {
                        levels[level].merge(0, old, Losses(finished), start);
                    }
                    if old < length {
                        levels[level].merge(old, length - old, wins, start + old as u64);
                    }
                },
            ),
        }
    }

    /// Finds the losses where one row is free. Each position is a child of the next, so there is at most one.
    #[inline(always)]
    fn scan_row(&mut self) {
        // Under misère play the poisoned square alone is a win, though it has no lost child.
        let skipped = self.block.start == 1 && self.geometry.problem.encoding().play == Play::Misere;
        self.scratch.losses.extend(self.scratch.levels[1].next_clear(skipped.into(), self.block.length));
    }

    /// The same where two are. A loss has as parents the rest of its row, the positions with the same
    /// first row, and if its two rows are equal all that follows.
    #[inline(always)]
    fn scan_plane(&mut self) {
        let Scratch { levels, losses } = self.scratch;
        let [_, firsts, both, ..] = &mut levels[..] else { return };
        for Extension { to, from, length } in self.geometry.bar.extensions(self.block, 1) {
            let open = (0..length).step_by(64).find_map(|at| {
                let open = !(both.word_at(to + at) | firsts.word_at(from + at));
                (open != 0).then(|| at + open.trailing_zeros() as usize)
            });
            if let Some(at) = open.filter(|&at| at < length) {
                losses.push(to + at);
                firsts.set(from + at);
                if at == 0 {
                    return;
                }
            }
        }
    }

    /// The same where more are.
    #[inline(always)]
    fn scan(&mut self) {
        let (Geometry { bar, shapes, .. }, block, Scratch { levels, losses }) =
            (self.geometry, self.block, &mut *self.scratch);
        for level in 1..block.free {
            let (lower, upper) = levels.split_at_mut(level + 1);
            for Extension { to, from, length } in bar.extensions(block, level) {
                upper[0].merge(to, length, &lower[level], from as u64);
            }
        }
        let (marks, shape, mut from) = (&mut levels[block.free], shapes.of(bar, block), 0);
        while let Some(loss) = marks.next_clear(from, block.length) {
            shape.parents(loss).for_each(|parent| marks.set(parent));
            losses.push(loss);
            from = loss + 1;
        }
    }
}
