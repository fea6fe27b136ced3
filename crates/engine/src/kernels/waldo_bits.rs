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
use super::bits::{low_bits, word_at};
use super::patterns::Patterns;
use super::waldo_slabs::{Slab, children, share};
use crate::plan::Plan;
use crate::vectors::{Bits, Extract, Shifts, Task};

const BLOCK: usize = 4096;
const GRAIN: u64 = 262_144;

pub fn kernel(plan: &Plan) -> Box<dyn Kernel + '_> {
    #[cfg(target_arch = "x86_64")]
    if plan.vectors != crate::vectors::Vectors::Portable
        && let Some(pext) = crate::vectors::x86::Avx2::detect().and_then(|avx2| avx2.pext())
    {
        return Box::new(WaldoBits::new(plan, pext));
    }
    Box::new(WaldoBits::new(plan, Shifts))
}

struct WaldoBits<'a, E: Extract> {
    plan: &'a Plan,
    selector: Bits<E>,
    patterns: Patterns<'a, u8, Bits<E>>,
}

impl<'a, E: Extract> WaldoBits<'a, E> {
    fn new(plan: &'a Plan, extract: E) -> Self {
        Self {
            plan,
            selector: Bits(extract),
            patterns: Patterns::new(&plan.index, plan.tuning.block.unwrap_or(BLOCK), 0..usize::MAX),
        }
    }
}

impl<E: Extract> Kernel for WaldoBits<'_, E> {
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
struct Share<'a, E: Extract> {
    kernel: &'a WaldoBits<'a, E>,
    slab: &'a Slab,
    finished: &'a [u8],
    ranks: Range<u64>,
    out: &'a mut [u64],
}

impl<E: Extract> Task for Share<'_, E> {
    type Output = ();

    #[inline(always)]
    fn run(self) {
        let mut walk = self.kernel.patterns.blocks().walk(self.ranks.clone(), self.slab.piles - 1);
        let (mut wins, mut runs) = (Vec::new(), Vec::new());
        let mut at = self.ranks.start % 64;
        self.out.fill(0);
        while let Some(block) = walk.next_block() {
            self.find_wins(&block, &mut wins, &mut runs);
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

impl<E: Extract> Share<'_, E> {
    #[inline(always)]
    fn find_wins(&self, block: &Block, wins: &mut Vec<u64>, runs: &mut Vec<u64>) {
        let index = &self.kernel.plan.index;
        wins.clear();
        let words = index.size(block.free, block.rise).div_ceil(64) as usize;
        wins.resize((words + 1).next_multiple_of(8), 0);
        runs.clear();
        for amount in 1..=self.slab.last {
            let larger = children(index, block, self.slab.piles, amount, |_, rank| runs.push(rank));
            let from = &self.finished[(larger / 8) as usize..];
            for (selection, cut) in self.kernel.patterns.of(block, amount) {
                selection.apply(
                    self.kernel.selector,
                    cut,
                    from,
                    larger % 8,
                    bytemuck::cast_slice_mut(wins),
                    || {},
                );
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
