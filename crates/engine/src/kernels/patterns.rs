//! The selections of the [slab kernels](super::waldo_slabs).
//!
//! Take j from varying pile m on, in a block of rise s. The children are, in order, those
//! positions of the block of rise s + j in which pile m - 1 exceeds pile m by at least j (or, for
//! m = 0, in which pile 0 is at least j below the height). That selection depends only on s, j and
//! m, since a block with fewer varying piles is a prefix of one with more.
//!
//! A selection is stored as windows: steps through the larger block, each with a mask. Each is
//! worked out once, by the first thread that needs it.

use std::sync::OnceLock;

use heapbase_core::internal::{Block, Blocks, Index};

/// The cells that `mask` marks, `step` cells after the window before, of which the first is child
/// number `to`. A kernel stores what it needs of this.
///
/// Steps are relative because offsets pass 2^32 from 18x18 on. A gap that long takes several
/// windows with empty masks.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub step: u32,
    pub to: u32,
    pub mask: u64,
}

/// The longest step. It is a whole number of bytes of one-bit cells.
const MAX_STEP: u32 = 1 << 31;

/// The windows that a kernel can use.
#[derive(Clone, Copy)]
pub struct Format {
    /// The most cells that a window looks at.
    pub width: u64,
    /// Whether a mask may have gaps.
    pub skips: bool,
    /// Every window starts at a multiple of this.
    pub alignment: u64,
    /// No window's output crosses a multiple of this.
    pub boundary: u64,
}

/// For each varying pile, the windows of one move.
type Selections<M> = Vec<Vec<M>>;

pub struct Patterns<'a, M> {
    pub blocks: Blocks<'a>,
    /// By rise, then by amount.
    selections: Vec<OnceLock<Selections<M>>>,
}

impl<'a, M> Patterns<'a, M> {
    pub fn new(index: &'a Index, block: usize) -> Self {
        let selections = (0..index.height().pow(2)).map(|_| OnceLock::new()).collect();
        Self { blocks: Blocks::new(index, block), selections }
    }

    /// The selection for each of the block's varying piles. Each may go on past the block's end.
    /// `format` and `prepare` must be the same in every call.
    #[inline(always)]
    pub fn of(&self, block: &Block, amount: u32, format: Format, prepare: fn(Window) -> M) -> &[Vec<M>] {
        let index = self.blocks.index();
        let selections =
            self.selections[(block.rise * index.height() + amount - 1) as usize].get_or_init(|| {
                let free = self.blocks.max_free(block.rise).min(index.piles() - 1);
                let of_pile = |pile| {
                    windows(index, free, block.rise, Move { pile, amount }, format).into_iter().map(prepare)
                };
                (0..free).map(|pile| of_pile(pile).collect()).collect()
            });
        &selections[..block.free]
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
                let (next, to) = (from - from % format.alignment, selected as u32);
                while next - start > MAX_STEP.into() {
                    windows.push(Window { step: MAX_STEP, to, mask: 0 });
                    start += u64::from(MAX_STEP);
                }
                windows.push(Window { step: (next - start) as u32, to, mask: 0 });
                start = next;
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
            let mut start = 0;
            let mut selected = Vec::new();
            for window in windows(&index, free, rise, Move { pile, amount }, format) {
                start += u64::from(window.step);
                selected.extend(crate::kernels::bits::ones(window.mask).map(|bit| start + bit));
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
