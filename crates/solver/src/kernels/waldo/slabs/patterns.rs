//! Where the children of a small block lie, for the moves that start at a varying pile.
//!
//! Take j from varying pile m on, in a block of rise s. The child is in a block of rise s + j, at
//! an offset that depends only on s, j, m and the parent's own offset, since a block with fewer
//! varying piles is a prefix of one with more. Each pattern of offsets is worked out once, by the
//! first thread that needs it.

use std::marker::PhantomData;
use std::sync::OnceLock;

use heapbase_core::Bounds;
use heapbase_core::domain::{Blocks, Index};

use super::cells::Row;
use crate::simd::Word;

/// How many parents are taken at a time.
pub const PARENTS: usize = 4;

/// For each [`PARENTS`] parents, and within those for each of `piles`, the first word of each
/// child's row.
pub struct Pattern {
    pub piles: usize,
    pub children: Vec<[u16; PARENTS]>,
}

pub struct Patterns<'a, T> {
    /// The blocks that hold the children.
    pub blocks: Blocks<'a>,
    /// By rise, then by amount.
    patterns: Vec<OnceLock<Pattern>>,
    cells: PhantomData<T>,
}

impl<'a, T: Word> Patterns<'a, T> {
    pub fn new(index: &'a Index, block: usize) -> Self {
        let patterns = (0..index.height().pow(2)).map(|_| OnceLock::new()).collect();
        let addressable = 8 * (1 << u16::BITS) / size_of::<Row<T>>();
        Self { blocks: Blocks::new(index, block.min(addressable)), patterns, cells: PhantomData }
    }

    #[inline(always)]
    pub fn get(&self, rise: u32, amount: u32) -> &Pattern {
        debug_assert!(amount > 0 && rise + amount <= self.blocks.index().height());
        let slot = &self.patterns[(rise * self.blocks.index().height() + amount - 1) as usize];
        slot.get_or_init(|| self.work_out(rise, amount))
    }

    fn work_out(&self, rise: u32, amount: u32) -> Pattern {
        let piles = self.blocks.max_free(rise + amount);
        let block = Index::new(Bounds::new(piles as u32, rise + amount)).expect("a box within the table's");
        let count = block.size(piles, rise) as usize;
        let mut children = vec![[0; PARENTS]; count.div_ceil(PARENTS) * piles];
        // Piles are counted from the least that the block allows, so those before m gain the amount.
        let mut parent = vec![0; piles];
        for offset in 0..count {
            let mut child = block.rank(&parent);
            for (m, &pile) in parent.iter().enumerate() {
                let word = child as usize * size_of::<Row<T>>() / 8;
                debug_assert!(word <= u16::MAX.into(), "blocks are cut to be addressable");
                children[offset / PARENTS * piles + m][offset % PARENTS] = word as u16;
                child += block.weight(m, pile + amount) - block.weight(m, pile);
            }
            if let Some(j) = parent.iter().position(|&pile| pile < rise) {
                let pile = parent[j] + 1;
                parent[..=j].fill(pile);
            }
        }
        Pattern { piles, children }
    }
}
