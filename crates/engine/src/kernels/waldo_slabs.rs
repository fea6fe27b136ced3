//! Where the children of Waldo Nim's positions lie.
//!
//! The positions with n piles whose last is c form a *slab*. A move takes j <= c from pile m
//! and all after it, so it leads to slab(n, c - j), where slab(n, 0) is all that has fewer piles:
//!
//! ```text
//! slab(n, c)[x] = WIN + total - min over j <= c and m < n of slab(n, c - j)[x, less j from pile m on]
//! ```
//!
//! A slab needs only earlier ones, so all of it can be solved at once. Over a block, a move that
//! starts at a fixed pile leads to one run of cells. One that starts at a varying pile leads to a
//! [selection](super::patterns) from a larger block.

use std::ops::Range;

use heapbase_core::internal::{Block, Index};

/// One slab.
pub struct Slab {
    /// n; 0 for the empty position.
    pub piles: usize,
    /// c.
    pub last: u32,
    pub ranks: Range<u64>,
}

impl Slab {
    /// The slab of the position at `rank`.
    pub fn at(index: &Index, rank: u64) -> Self {
        let cursor = index.cursor(rank);
        let Some(&last) = cursor.position().last() else { return Self { piles: 0, last: 0, ranks: 0..1 } };
        let (piles, height) = (cursor.position().len(), index.height());
        let start = index.size(piles, height) - index.size(piles, height - last);
        Self { piles, last, ranks: start..start + index.size(piles - 1, height - last) }
    }
}

/// Calls `run` with m and the first rank of the children that taking `amount` from fixed pile m
/// on gives the block. Gives the first rank of the block that the other moves select from.
#[inline(always)]
pub fn children(
    index: &Index,
    block: &Block,
    piles: usize,
    amount: u32,
    mut run: impl FnMut(usize, u64),
) -> u64 {
    let mut rank = block.start;
    for m in (block.free..piles).rev() {
        let pile = block.lead[m - block.free];
        rank -= index.weight(m, pile) - index.weight(m, pile - amount);
        run(m, rank);
    }
    rank - (index.size(block.free, block.rise + amount) - index.size(block.free, block.rise))
}

/// How many of a stage's `length` positions to give each thread at a time. A block that is cut by
/// the end of a share is solved twice, so a share is many blocks long.
pub fn share(length: u64, threads: usize, grain: u64) -> usize {
    (length / (8 * threads as u64)).max(grain) as usize
}

#[cfg(test)]
mod tests {
    use heapbase_core::internal::{Blocks, mix};

    use super::*;
    use crate::Bounds;

    #[test]
    fn children_are_found_more_than_2_to_the_32_away() {
        let index = Index::new(Bounds::new(20, 20)).unwrap();
        let (blocks, mut farthest) = (Blocks::new(&index, 4096), 0);
        for rank in (0..500).map(|seed| mix(seed) % index.positions()) {
            let slab = Slab::at(&index, rank);
            assert!(slab.ranks.contains(&rank));
            let mut walk = blocks.walk(rank..rank + 1, slab.piles - 1);
            let block = walk.next_block().unwrap();
            let first = index.cursor(block.start);
            for amount in 1..=slab.last {
                let child = |m: usize| {
                    let lowered = |(j, &pile): (usize, &u32)| if j >= m { pile - amount } else { pile };
                    index.rank(&first.position().iter().enumerate().map(lowered).collect::<Vec<_>>())
                };
                let larger =
                    children(&index, &block, slab.piles, amount, |m, rank| assert_eq!(rank, child(m)));
                assert_eq!(larger, child(0));
                farthest = farthest.max(block.start - larger);
            }
        }
        assert!(farthest > 1 << 32);
    }
}
