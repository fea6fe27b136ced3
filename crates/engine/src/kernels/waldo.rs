//! Waldo Nim's margins, a [slab](super::waldo_slabs) at a time: vector minima over runs of
//! children, and over selections once they are gathered into runs.

use std::ops::Range;

use heapbase_core::internal::{Block, Breach, Totals};
use rayon::prelude::*;

use super::minima::conclude;
use super::patterns::{Format, Patterns, Window};
use super::waldo_slabs::{Slab, children, share};
use super::{Kernel, cells_of};
use crate::plan::Plan;
use crate::vectors::{Lanes, MAX_WINDOW, Task, Word};

/// The most cells in a block. Its minima and gathered runs then fit the first-level cache.
const BLOCK: usize = 4096;
const GRAIN: u64 = 32_768;
/// Runs are padded to a multiple of this, so that no loop has a remainder.
const STRIDE: usize = 32;
/// How many runs are read side by side.
const GROUP: usize = 4;

/// What this kernel needs of a [`Window`].
struct CellWindow {
    step: u32,
    mask: u32,
}

impl CellWindow {
    fn new(window: Window) -> Self {
        Self { step: window.step, mask: window.mask as u32 }
    }
}

pub struct Waldo<'a, T> {
    plan: &'a Plan,
    patterns: Patterns<'a, CellWindow>,
    totals: Totals<T>,
}

impl<'a, T: Word> Waldo<'a, T> {
    pub fn new(plan: &'a Plan) -> Self {
        let patterns = Patterns::new(&plan.index, plan.tuning.block.unwrap_or(BLOCK));
        Self { plan, totals: patterns.blocks.totals().map(T::cut), patterns }
    }
}

impl<T: Word> Kernel for Waldo<'_, T> {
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
struct Share<'a, T> {
    kernel: &'a Waldo<'a, T>,
    slab: &'a Slab,
    finished: &'a [T],
    start: u64,
    out: &'a mut [T],
}

impl<T: Word> Task for Share<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let blocks = &self.kernel.patterns.blocks;
        let mut scratch = Scratch::default();
        let mut walk = blocks.walk(self.start..self.start + self.out.len() as u64, self.slab.piles - 1);
        let mut done = 0;
        while let Some(block) = walk.next_block() {
            self.find_best_children(lanes, &block, &mut scratch);
            let best = &mut scratch.best[block.part.clone()];
            conclude(best, block.total, self.kernel.totals.of(&block), T::MAX);
            self.out[done..][..best.len()].copy_from_slice(best);
            done += best.len();
        }
    }
}

struct Scratch<T> {
    /// The best child of each position of the block.
    best: Vec<T>,
    /// The ranks at which runs of children start.
    runs: Vec<usize>,
    /// The ranks of the blocks that children are selected from.
    larger: Vec<usize>,
    gathered: [Vec<T>; 2],
}

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        Self { best: Vec::new(), runs: Vec::new(), larger: Vec::new(), gathered: Default::default() }
    }
}

impl<T: Word> Share<'_, T> {
    #[inline(always)]
    fn find_best_children<L: Lanes>(&self, lanes: L, block: &Block, scratch: &mut Scratch<T>) {
        let Scratch { best, runs, larger, gathered } = scratch;
        let (index, finished) = (&self.kernel.plan.index, self.finished);
        let (length, padded) = (block.part.end, block.part.end.next_multiple_of(STRIDE));
        best.clear();
        best.resize(padded, T::MAX);
        for room in gathered.iter_mut().filter(|room| room.len() < padded + MAX_WINDOW) {
            room.resize(padded + MAX_WINDOW, T::MAX);
        }
        let [first, second] = gathered;

        runs.clear();
        larger.clear();
        for amount in 1..=self.slab.last {
            larger
                .push(children(index, block, self.slab.piles, amount, |_, rank| runs.push(rank as usize))
                    as usize);
        }

        // Selecting keeps the processor busy and the runs keep memory busy, so each selection
        // fetches a run, and the cells that the next block will select from.
        let format =
            Format { width: L::window::<T>() as u64, skips: L::SKIPS, alignment: 1, boundary: u64::MAX };
        let mut coming = runs.iter().cycle().map(|&start| finished.as_ptr().wrapping_add(start));
        for (amount, &start) in (1..).zip(larger.iter()) {
            let next = index.size(block.free, block.rise + amount) as usize;
            let larger = &finished[start..];
            for pair in self.kernel.patterns.of(block, amount, format, CellWindow::new).chunks(2) {
                let mut ahead = || (coming.next().unwrap_or(finished.as_ptr()), next);
                gather(lanes, larger, &pair[0], length, first, ahead());
                if let Some(windows) = pair.get(1) {
                    gather(lanes, larger, windows, length, second, ahead());
                    lower(best, [first, second]);
                } else {
                    lower(best, [first]);
                }
            }
        }

        // The very last children have no padding after them.
        for start in runs.extract_if(.., |start| *start + padded > finished.len()) {
            first[..length].copy_from_slice(&finished[start..][..length]);
            lower(best, [first]);
        }
        for group in runs.chunks(GROUP) {
            lower::<T, GROUP>(best, std::array::from_fn(|i| &finished[group[i.min(group.len() - 1)]..]));
        }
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

/// Puts the first `length` cells that `windows` select from `larger` at the start of `run`.
#[inline(always)]
fn gather<L: Lanes, T: Word>(
    lanes: L,
    larger: &[T],
    windows: &[CellWindow],
    length: usize,
    run: &mut [T],
    (coming, next): (*const T, usize),
) {
    let width = L::window::<T>();
    let run = &mut run[..length + width];
    let (mut from, mut to) = (0, 0);
    for window in windows {
        from += window.step as usize;
        let Some(room) = run.get_mut(to..to + width).filter(|_| to < length) else { return };
        lanes.prefetch(coming.wrapping_add(to));
        lanes.prefetch(larger.as_ptr().wrapping_add(from + next));
        match larger.get(from..from + width) {
            Some(cells) => lanes.select(cells, window.mask, room),
            None => select_at_end(&larger[from..], window.mask, room),
        }
        to += window.mask.count_ones() as usize;
    }
}

/// [`Lanes::select`] for a window that overhangs the finished cells.
#[cold]
fn select_at_end<T: Word>(cells: &[T], mask: u32, room: &mut [T]) {
    let selected = cells.iter().enumerate().filter(|(lane, _)| mask >> lane & 1 == 1);
    room.iter_mut().zip(selected).for_each(|(room, (_, &cell))| *room = cell);
}
