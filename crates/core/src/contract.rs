//! Holds a game to its contract while ranking the children that it gives.

use crate::Order;
use crate::index::{Index, sort_descending};
use crate::words::spaced;

/// A move that no game on this index may have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the move from {} to {} {fault}", spaced(position), spaced(child))]
pub struct Breach {
    pub position: Vec<u32>,
    pub child: Vec<u32>,
    pub fault: &'static str,
}

impl Breach {
    /// What is wrong with the move from `position`, largest pile first, to `child`, if anything.
    pub fn find(order: Order, position: &[u32], child: &[u32]) -> Option<Self> {
        let mut piles = child.to_vec();
        if order == Order::Heaps {
            piles.sort_unstable_by(|a, b| b.cmp(a));
        }
        while piles.pop_if(|pile| *pile == 0).is_some() {}
        let fault = if piles.len() > position.len() || piles.iter().zip(position).any(|(now, was)| now > was)
        {
            "makes a pile grow"
        } else if !piles.is_sorted_by(|a, b| a >= b) {
            "makes the row rise"
        } else if piles == position {
            "takes nothing"
        } else {
            return None;
        };
        Some(Self { position: position.to_vec(), child: child.to_vec(), fault })
    }
}

/// Ranks the children of positions.
#[derive(Debug)]
pub struct ChildRanker<'a> {
    index: &'a Index,
    order: Order,
    sorted: Vec<u32>,
}

impl<'a> ChildRanker<'a> {
    pub fn new(index: &'a Index, order: Order) -> Self {
        Self { index, order, sorted: vec![0; index.piles()] }
    }

    /// The rank of `child`, which is then below `rank`, that of `position`.
    #[inline(always)]
    pub fn rank(&mut self, position: &[u32], rank: u64, child: &[u32]) -> Result<u64, Box<Breach>> {
        if child.len() == position.len() {
            // No early exit, so that this is a vector comparison.
            let grows = child.iter().zip(position).fold(false, |grows, (now, was)| grows | (now > was));
            let piles = match self.order {
                Order::Row => child,
                Order::Heaps => {
                    sort_descending(child, &mut self.sorted);
                    &self.sorted[..child.len()]
                }
            };
            match self.index.locate(piles) {
                Some((lower, _)) if lower < rank && !grows => return Ok(lower),
                _ => {}
            }
        }
        self.rank_rearranged(position, child)
    }

    /// For a child whose piles did not stay in their places, and for every breach.
    #[cold]
    fn rank_rearranged(&self, position: &[u32], child: &[u32]) -> Result<u64, Box<Breach>> {
        if let Some(breach) = Breach::find(self.order, position, child) {
            return Err(Box::new(breach));
        }
        let mut piles: Vec<u32> = child.iter().copied().filter(|&pile| pile > 0).collect();
        piles.sort_unstable_by(|a, b| b.cmp(a));
        Ok(self.index.rank(&piles))
    }
}
