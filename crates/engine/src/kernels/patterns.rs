//! The selections of the [slab kernels](super::waldo_slabs).
//!
//! Take j from varying pile m on, in a block of rise s. The children are, in order, those
//! positions of the block of rise s + j in which pile m - 1 exceeds pile m by at least j (or, for
//! m = 0, in which pile 0 is at least j below the height). That selection depends only on s, j and
//! m, since a block with fewer varying piles is a prefix of one with more.
//!
//! A selection is stored as windows on the larger block, each with a mask. Each selection is
//! worked out once, by the first thread that needs it.

use std::ops::Range;
use std::sync::OnceLock;

use heapbase_core::internal::{Block, Blocks, Index};

use crate::vectors::{Format, Selection, Selector, Window};

/// No block is larger, so that a window's output fits 16 bits.
const MAX_BLOCK: usize = 1 << 16;

pub struct Patterns<'a, T, S: Selector<T>> {
    blocks: Blocks<'a>,
    /// The varying piles whose selections these are.
    piles: Range<usize>,
    /// By rise, then by amount, then by pile.
    selections: Vec<OnceLock<Vec<Selection<T, S>>>>,
}

impl<'a, T: Copy + Default, S: Selector<T>> Patterns<'a, T, S> {
    pub fn new(index: &'a Index, block: usize, piles: Range<usize>) -> Self {
        let selections = (0..index.height().pow(2)).map(|_| OnceLock::new()).collect();
        Self { blocks: Blocks::new(index, block.min(MAX_BLOCK)), piles, selections }
    }

    pub fn blocks(&self) -> &Blocks<'a> {
        &self.blocks
    }

    /// The selection for each of the block's varying piles, with the prefix that fits the block.
    #[inline(always)]
    pub fn of(&self, block: &Block, amount: u32) -> impl Iterator<Item = (&Selection<T, S>, usize)> {
        let slot = &self.selections[(block.rise * self.blocks.index().height() + amount - 1) as usize];
        slot.get_or_init(|| self.work_out(block.rise, amount))
            .iter()
            .zip((0..block.free.saturating_sub(self.piles.start)).rev())
    }

    fn work_out(&self, rise: u32, amount: u32) -> Vec<Selection<T, S>> {
        let index = self.blocks.index();
        let most = self.blocks.max_free(rise).min(index.piles() - 1);
        let of_pile = |pile| {
            let lengths = (pile + 1..=most).map(|free| index.size(free, rise));
            Selection::new(&windows(index, most, rise, Move { pile, amount }, S::FORMAT), lengths)
        };
        (self.piles.start..most.min(self.piles.end)).map(of_pile).collect()
    }
}

#[derive(Clone, Copy)]
struct Move {
    pile: usize,
    amount: u32,
}

fn windows(index: &Index, free: usize, rise: u32, made: Move, format: Format) -> Vec<Window> {
    let mut windows: Vec<Window> = Vec::new();
    // Where the last window starts, where the last run ended, and how many cells are selected.
    let (mut start, mut end, mut selected) = (0, 0, 0);
    runs(index, free, rise, made, 0, &mut |mut from, mut length| {
        while length > 0 {
            let fits = from < start + format.width && (format.skips || from == end);
            if !fits || selected % format.boundary == 0 {
                start = from - from % format.alignment;
                windows.push(Window { from: start, to: selected as u32, mask: 0 });
            }
            let count =
                length.min(start + format.width - from).min(format.boundary - selected % format.boundary);
            if let Some(window) = windows.last_mut() {
                window.mask |= ((1 << count) - 1) << (from - start);
            }
            (from, length, selected) = (from + count, length - count, selected + count);
            end = from;
        }
    });
    windows
}

/// Calls `run` with the offset and length of each run of children, the larger block being at `from`.
fn runs(index: &Index, free: usize, rise: u32, made: Move, mut from: u64, run: &mut dyn FnMut(u64, u64)) {
    if free == made.pile || rise == 0 {
        let length = index.size(made.pile, rise);
        return run(from + index.size(made.pile, rise + made.amount) - length, length);
    }
    for rise in (0..=rise).rev() {
        runs(index, free - 1, rise, made, from, run);
        from += index.size(free - 1, rise + made.amount);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Bounds;

    #[test]
    fn selections_reach_children_more_than_2_to_the_32_apart() {
        let (free, rise, amount) = (19, 2, 18);
        let index = Index::new(Bounds::new(20, 20)).unwrap();
        let block = Index::new(Bounds::new(free as u32, rise)).unwrap();
        for pile in 0..free {
            let format = Format { width: 56, skips: true, alignment: 8, boundary: 64 };
            let mut selected = Vec::new();
            for window in windows(&index, free, rise, Move { pile, amount }, format) {
                selected.extend(crate::kernels::bits::ones(window.mask).map(|bit| window.from + bit));
            }
            // With the block's piles from 18 to 20, the larger block is the start of the table.
            let child = |rank| {
                let raised = |(j, &above): (usize, &u32)| if j < pile { above + amount } else { above };
                index.rank(&block.cursor(rank).padded().iter().enumerate().map(raised).collect::<Vec<_>>())
            };
            assert_eq!(selected, (0..block.positions()).map(child).collect::<Vec<_>>());
            assert!(selected.last().unwrap() > &(1 << 32));
        }
    }
}
