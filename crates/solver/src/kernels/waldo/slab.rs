//! Where the children of Waldo Nim's positions lie.
//!
//! A move takes j <= c from pile m and all after it, so it leads from slab(n, c) to slab(n, c - j):
//!
//! ```text
//! slab(n, c)[x] = WIN + total - min over j <= c and m < n of slab(n, c - j)[x, less j from pile m on]
//! ```
//!
//! A slab needs only earlier ones, so all of it can be solved at once. Over a block, a move that
//! starts at a fixed pile leads to one run of cells.

use std::ops::Range;

use heapbase_core::domain::{Block, Index};

/// One slab.
pub struct Slab {
    /// n; 0 for the empty position.
    pub piles: usize,
    /// c.
    pub last: u32,
    pub ranks: Range<u64>,
}

impl Slab {
    pub fn new(index: &Index, piles: usize, last: u32) -> Self {
        let height = index.height();
        let start = index.size(piles, height) - index.size(piles, height - last);
        Self { piles, last, ranks: start..start + index.size(piles - 1, height - last) }
    }

    /// The slab of the position at `rank`.
    pub fn at(index: &Index, rank: u64) -> Self {
        let cursor = index.cursor(rank);
        let empty = Self { piles: 0, last: 0, ranks: 0..1 };
        cursor.position().last().map_or(empty, |&last| Self::new(index, cursor.position().len(), last))
    }
}

/// The rank of `position` with `raise` more in every pile; if that is outside the box, the rank of
/// the next position that is inside.
pub fn raised(index: &Index, position: &[u32], raise: u32) -> u64 {
    let at_least = |piles: usize, pile: u32| {
        index.height().checked_sub(pile + raise).map_or(0, |rise| index.size(piles, rise))
    };
    let later: u64 = position.iter().zip(1..).map(|(&pile, piles)| at_least(piles, pile + 1)).sum();
    index.size(position.len(), index.height()) - later - at_least(0, position[0])
}

/// For each fixed pile m of a block, the last first: m, and how far back the children lie that
/// taking `amount` from m on gives, once every pile is raised by `raise`.
#[inline(always)]
pub fn distances<'a>(
    index: &'a Index,
    block: &'a Block,
    piles: usize,
    raise: u32,
    amount: u32,
) -> impl Iterator<Item = (usize, u64)> + 'a {
    (block.free..piles).rev().scan(0, move |distance, m| {
        let pile = block.lead[m - block.free] + raise;
        *distance += index.weight(m, pile) - index.weight(m, pile - amount);
        Some((m, *distance))
    })
}

#[cfg(test)]
mod tests {
    use heapbase_core::domain::{Blocks, mix};

    use super::*;
    use heapbase_core::Bounds;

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
            let changed = |m: usize, change: i64| -> Vec<u32> {
                let piles = first.position().iter().enumerate();
                piles
                    .map(|(j, &pile)| if j >= m { (i64::from(pile) + change) as u32 } else { pile })
                    .collect()
            };
            for amount in 1..=slab.last {
                for (m, distance) in distances(&index, &block, slab.piles, 0, amount) {
                    assert_eq!(block.start - distance, index.rank(&changed(m, -i64::from(amount))));
                    farthest = farthest.max(distance);
                }
                assert_eq!(raised(&index, &changed(0, -i64::from(amount)), amount), block.start);
            }
        }
        assert!(farthest > 1 << 32);
    }
}
