//! Waldo Nim's outcomes, a [slab](super::waldo_slabs) at a time and 64 cells to a word.
//!
//! ```text
//! win(p) = OR over children c of NOT win(c)
//! ```
//!
//! A run of children is a shifted load, and a selection is `pext` or six masked shifts.

use std::ops::Range;

use heapbase_core::internal::{Block, Breach};
use rayon::prelude::*;

use super::Kernel;
use super::bits::{load, low_bits, word_at};
use super::patterns::{Format, Patterns, Window};
use super::waldo_slabs::{Slab, children, share};
use crate::plan::Plan;
use crate::vectors::{Lanes, ShiftMask, Task};

const BLOCK: usize = 16_384;
const GRAIN: u64 = 262_144;
/// A window is one load, shifted by less than a byte, and lands in one word.
const FORMAT: Format = Format { width: 57, skips: true, alignment: 8, boundary: 64 };

pub fn kernel(plan: &Plan) -> Box<dyn Kernel + '_> {
    let (index, block) = (&plan.index, plan.tuning.block.unwrap_or(BLOCK).min(1 << 20));
    if plan.vectors.extracts_bits() {
        Box::new(WaldoBits::<u64> { plan, patterns: Patterns::new(index, block) })
    } else {
        Box::new(WaldoBits::<ShiftMask> { plan, patterns: Patterns::new(index, block) })
    }
}

/// A window's mask, ready for use.
trait Mask: Send + Sync {
    fn prepare(mask: u64) -> Self;

    /// The marked bits of `word`, at the low end.
    fn extract<L: Lanes>(&self, lanes: L, word: u64) -> u64;
}

impl Mask for u64 {
    fn prepare(mask: u64) -> Self {
        mask
    }

    #[inline(always)]
    fn extract<L: Lanes>(&self, lanes: L, word: u64) -> u64 {
        lanes.extract(word, *self)
    }
}

impl Mask for ShiftMask {
    fn prepare(mask: u64) -> Self {
        Self::new(mask)
    }

    #[inline(always)]
    fn extract<L: Lanes>(&self, _: L, word: u64) -> u64 {
        self.extract(word)
    }
}

/// A [`Window`], with all that does not depend on the block's place worked out.
struct BitWindow<M> {
    step_bytes: u32,
    word: u16,
    shift: u8,
    mask: M,
}

impl<M: Mask> BitWindow<M> {
    fn new(Window { step, to, mask }: Window) -> Self {
        Self { step_bytes: step / 8, word: (to / 64) as u16, shift: (to % 64) as u8, mask: M::prepare(mask) }
    }
}

struct WaldoBits<'a, M> {
    plan: &'a Plan,
    patterns: Patterns<'a, BitWindow<M>>,
}

impl<M: Mask> Kernel for WaldoBits<'_, M> {
    fn solve(&mut self, finished: &[u8], stage: Range<u64>, out: &mut [u64]) -> Result<(), Box<Breach>> {
        let (plan, slab) = (self.plan, &Slab::at(&self.plan.index, stage.start));
        if slab.piles == 0 {
            out[0] = plan.header.encoding.terminal(0).into();
            return Ok(());
        }
        let first = stage.start / 64 * 64;
        let words = share(stage.end - first, plan.threads, plan.tuning.grain.unwrap_or(GRAIN)).div_ceil(64);
        out[..(stage.end - first).div_ceil(64) as usize].par_chunks_mut(words).enumerate().for_each(
            |(i, out)| {
                let first = first + (64 * i * words) as u64;
                let ranks = first.max(stage.start)..stage.end.min(first + 64 * out.len() as u64);
                plan.vectors.run(Share { kernel: self, slab, finished, ranks, out });
            },
        );
        Ok(())
    }

    fn reads_up_to(&self, start: u64) -> u64 {
        Slab::at(&self.plan.index, start).ranks.start
    }

    fn stage_limit(&self, start: u64) -> u64 {
        Slab::at(&self.plan.index, start).ranks.end
    }
}

/// One thread's part of a stage. `out` starts at the word of the first rank.
struct Share<'a, M> {
    kernel: &'a WaldoBits<'a, M>,
    slab: &'a Slab,
    finished: &'a [u8],
    ranks: Range<u64>,
    out: &'a mut [u64],
}

impl<M: Mask> Task for Share<'_, M> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let mut walk = self.kernel.patterns.blocks.walk(self.ranks.clone(), self.slab.piles - 1);
        let (mut wins, mut runs) = (Vec::new(), Vec::new());
        let mut at = self.ranks.start % 64;
        self.out.fill(0);
        while let Some(block) = walk.next_block() {
            self.find_wins(lanes, &block, &mut wins, &mut runs);
            let (mut from, end) = (block.part.start as u64, block.part.end as u64);
            while from < end {
                let count = (64 - at % 64).min(end - from);
                self.out[(at / 64) as usize] |=
                    (word_at(bytemuck::cast_slice(&wins), from) & low_bits(count)) << (at % 64);
                (from, at) = (from + count, at + count);
            }
        }
    }
}

impl<M: Mask> Share<'_, M> {
    #[inline(always)]
    fn find_wins<L: Lanes>(&self, lanes: L, block: &Block, wins: &mut Vec<u64>, runs: &mut Vec<u64>) {
        let index = &self.kernel.plan.index;
        wins.clear();
        let words = block.part.end.div_ceil(64);
        wins.resize(words.next_multiple_of(8), 0);
        runs.clear();
        for amount in 1..=self.slab.last {
            let larger = children(index, block, self.slab.piles, amount, |_, rank| runs.push(rank));
            for windows in self.kernel.patterns.of(block, amount, FORMAT, BitWindow::new) {
                add_selection(lanes, &mut wins[..words], self.finished, larger, windows);
            }
        }
        for &start in runs.iter() {
            add_run(wins, self.finished, start);
        }
    }
}

/// Marks as won each position whose child, in the run from bit `start`, is lost.
#[inline(always)]
fn add_run(wins: &mut [u64], finished: &[u8], start: u64) {
    let (at, shift) = ((start / 8) as usize, start % 8);
    let Some(bytes) = finished.get(at..=at + 8 * wins.len()) else {
        return wins
            .iter_mut()
            .zip((start..).step_by(64))
            .for_each(|(wins, start)| *wins |= !word_at(finished, start));
    };
    // Two loads a byte apart cover the 64 bits, and agree where they overlap.
    let (low, high) = (bytes.as_chunks().0, bytes[1..].as_chunks().0);
    for ((wins, &low), &high) in wins.iter_mut().zip(low).zip(high) {
        *wins |= !(u64::from_le_bytes(low) >> shift | u64::from_le_bytes(high) << (8 - shift));
    }
}

/// The same for the children that `windows` select from bit `start` on.
#[inline(always)]
fn add_selection<L: Lanes, M: Mask>(
    lanes: L,
    wins: &mut [u64],
    finished: &[u8],
    start: u64,
    windows: &[BitWindow<M>],
) {
    let (mut at, shift) = ((start / 8) as usize, start % 8);
    for window in windows {
        let Some(wins) = wins.get_mut(usize::from(window.word)) else { return };
        at += window.step_bytes as usize;
        *wins |= window.mask.extract(lanes, !load(finished, at) >> shift) << window.shift;
    }
}
