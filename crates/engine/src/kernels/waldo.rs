//! Waldo Nim's margins, a [slab](super::waldo_slabs) at a time: vector minima over runs of
//! children, and over selections once they are gathered into runs.

use std::ops::Range;

use heapbase_core::internal::{Block, Breach, Totals};
use rayon::prelude::*;

use super::minima::conclude_into;
use super::patterns::Patterns;
use super::waldo_slabs::{Slab, children, share};
use super::{Kernel, cells_of};
use crate::plan::Plan;
use crate::vectors::{Runs, Selection, Selector, Task, Word, prefetch};

/// The most cells in a block. Larger blocks have more selections, and smaller ones shorter runs.
const BLOCK: usize = 4096;
const GRAIN: u64 = 32_768;
/// Runs are padded to a multiple of this, so that no loop has a remainder.
const STRIDE: usize = 32;
/// From this pile on, a selection's runs are long enough to be copied faster than shuffled.
const SHORT_PILES: usize = 2;
/// How many runs are read side by side.
const GROUP: usize = 4;

pub fn kernel<'a, T: Word, S: Cells<T> + 'a, L: Cells<T> + 'a>(
    plan: &'a Plan,
    short: S,
    long: L,
) -> Box<dyn Kernel + 'a> {
    let (index, block) = (&plan.index, plan.tuning.block.unwrap_or(BLOCK));
    let short = (short, Patterns::new(index, block, 0..SHORT_PILES));
    let long = (long, Patterns::new(index, block, SHORT_PILES..usize::MAX));
    Box::new(Waldo { plan, totals: short.1.blocks().totals().map(T::cut), short, long })
}

/// Only 16-bit cells have vector selectors: a box with 8-bit cells is solved in milliseconds, and
/// one with 32-bit cells is tall.
pub fn kernel_16(plan: &Plan) -> Box<dyn Kernel + '_> {
    #[cfg(target_arch = "x86_64")]
    {
        use crate::vectors::{Vectors, x86};
        match (plan.vectors, x86::Avx2::detect(), x86::Avx512::detect()) {
            (Vectors::Avx512, _, Some(wide)) => return kernel(plan, wide, wide),
            (Vectors::Avx2, Some(shuffles), _) => return kernel(plan, shuffles, Runs),
            _ => {}
        }
    }
    kernel::<u16, _, _>(plan, Runs, Runs)
}

/// A selector of margin cells.
pub trait Cells<T>: Selector<T, Context = ()> {}

impl<T, S: Selector<T, Context = ()>> Cells<T> for S {}

struct Waldo<'a, T: Word, S: Cells<T>, L: Cells<T>> {
    plan: &'a Plan,
    /// For the largest piles, whose children lie in short runs, and for the others.
    short: (S, Patterns<'a, T, S>),
    long: (L, Patterns<'a, T, L>),
    totals: Totals<T>,
}

impl<T: Word, S: Cells<T>, L: Cells<T>> Kernel for Waldo<'_, T, S, L> {
    fn solve(&mut self, finished: &[u8], stage: Range<u64>, out: &mut [u64]) -> Result<(), Box<Breach>> {
        let out: &mut [T] = &mut bytemuck::cast_slice_mut(out)[..(stage.end - stage.start) as usize];
        let (plan, slab) = (self.plan, &Slab::at(&self.plan.index, stage.start));
        if slab.piles == 0 {
            out[0] = T::cut(plan.header.encoding.terminal(0));
            return Ok(());
        }
        let share = share(out.len() as u64, plan.threads, plan.tuning.grain.unwrap_or(GRAIN));
        out.par_chunks_mut(share).enumerate().for_each(|(i, out)| {
            let start = stage.start + (i * share) as u64;
            plan.vectors.run(Share { kernel: self, slab, finished: cells_of(finished), start, out });
        });
        Ok(())
    }

    fn reads_up_to(&self, start: u64) -> u64 {
        Slab::at(&self.plan.index, start).ranks.start
    }

    fn stage_limit(&self, start: u64) -> u64 {
        Slab::at(&self.plan.index, start).ranks.end
    }
}

/// One thread's part of a stage.
struct Share<'a, T: Word, S: Cells<T>, L: Cells<T>> {
    kernel: &'a Waldo<'a, T, S, L>,
    slab: &'a Slab,
    finished: &'a [T],
    start: u64,
    out: &'a mut [T],
}

impl<T: Word, S: Cells<T>, L: Cells<T>> Task for Share<'_, T, S, L> {
    type Output = ();

    #[inline(always)]
    fn run(self) {
        let blocks = self.kernel.short.1.blocks();
        let (mut room, mut starts) = (Vec::new(), Starts::default());
        let mut walk = blocks.walk(self.start..self.start + self.out.len() as u64, self.slab.piles - 1);
        let mut done = 0;
        while let Some(block) = walk.next_block() {
            // Three aligned runs, with room for the last window of each.
            let length = blocks.index().size(block.free, block.rise) as usize;
            let span = length.next_multiple_of(STRIDE) + STRIDE;
            room.resize(room.len().max(3 * span + STRIDE * 2), T::MAX);
            let aligned = room.as_ptr().align_offset(64).min(STRIDE * 2);
            let (best, gathered) = room[aligned..][..3 * span].split_at_mut(span);

            self.find_best_children(&block, length, &mut starts, best, gathered);
            let out = &mut self.out[done..][..block.part.len()];
            conclude_into(out, &best[block.part.clone()], block.total, self.kernel.totals.of(&block));
            done += out.len();
        }
    }
}

/// The ranks at which a block's children start.
#[derive(Default)]
struct Starts {
    runs: Vec<usize>,
    /// For each amount, the block that children are selected from.
    larger: Vec<usize>,
}

impl<T: Word, S: Cells<T>, L: Cells<T>> Share<'_, T, S, L> {
    #[inline(always)]
    fn find_best_children(
        &self,
        block: &Block,
        length: usize,
        starts: &mut Starts,
        best: &mut [T],
        gathered: &mut [T],
    ) {
        let Waldo { plan, short, long, .. } = self.kernel;
        let (Starts { runs, larger }, finished) = (starts, self.finished);
        runs.clear();
        larger.clear();
        for amount in 1..=self.slab.last {
            let start =
                children(&plan.index, block, self.slab.piles, amount, |_, rank| runs.push(rank as usize));
            larger.push(start as usize);
        }

        let padded = length.next_multiple_of(STRIDE);
        let mut minima = Minima::new(&mut best[..padded], gathered);
        let mut coming = runs.iter().cycle().map(|&start| &finished[start..]);
        for (amount, &start) in (1..).zip(larger.iter()) {
            for selection in long.1.of(block, amount) {
                minima.select(long.0, selection, &finished[start..], coming.next());
            }
            for selection in short.1.of(block, amount) {
                minima.select(short.0, selection, &finished[start..], coming.next());
            }
        }
        let (best, spare) = minima.finish();

        // The very last children have no padding after them.
        for start in runs.extract_if(.., |start| *start + padded > finished.len()) {
            spare[..length].copy_from_slice(&finished[start..][..length]);
            lower(best, [spare]);
        }
        for group in runs.chunks(GROUP) {
            lower::<T, GROUP>(best, std::array::from_fn(|i| &finished[group[i.min(group.len() - 1)]..]));
        }
    }
}

/// The best children so far. Selections are gathered into runs, and taken in two at a time.
struct Minima<'a, T> {
    best: &'a mut [T],
    vacant: &'a mut [T],
    gathered: &'a mut [T],
    /// Whether `gathered` is still to be taken in.
    waiting: bool,
}

impl<'a, T: Word> Minima<'a, T> {
    #[inline(always)]
    fn new(best: &'a mut [T], room: &'a mut [T]) -> Self {
        best.fill(T::MAX);
        let (vacant, gathered) = room.split_at_mut(room.len() / 2);
        Self { best, vacant, gathered, waiting: false }
    }

    /// Selects from `larger`, and meanwhile fetches a run that is `coming`: on their own, the runs
    /// are too short for the processor to see them coming, and it would wait on memory.
    #[inline(always)]
    fn select<S: Cells<T>>(
        &mut self,
        selector: S,
        (selection, cut): (&Selection<T, S>, usize),
        larger: &[T],
        coming: Option<&[T]>,
    ) {
        let mut ahead = coming.unwrap_or(larger).as_ptr();
        selection.apply(selector, cut, larger, (), self.vacant, || {
            prefetch(ahead);
            // About the cells that a window gives.
            ahead = ahead.wrapping_add(S::SPAN * 3 / 4);
        });
        if self.waiting {
            lower(self.best, [self.vacant, self.gathered]);
        }
        std::mem::swap(&mut self.vacant, &mut self.gathered);
        self.waiting = !self.waiting;
    }

    /// The minima, and room for one run.
    #[inline(always)]
    fn finish(self) -> (&'a mut [T], &'a mut [T]) {
        if self.waiting {
            lower(self.best, [self.gathered]);
        }
        (self.best, self.vacant)
    }
}

/// Lowers each of `best` to the least of the cells beside it.
#[inline(always)]
fn lower<T: Word, const N: usize>(best: &mut [T], runs: [&[T]; N]) {
    let best = best.as_chunks_mut::<STRIDE>().0;
    let runs: [&[[T; STRIDE]]; N] = std::array::from_fn(|n| &runs[n].as_chunks().0[..best.len()]);
    for (i, best) in best.iter_mut().enumerate() {
        let mut least = *best;
        for run in runs {
            let cells = &run[i];
            for lane in 0..STRIDE {
                least[lane] = least[lane].min(cells[lane]);
            }
        }
        *best = least;
    }
}
