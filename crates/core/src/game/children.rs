//! Ranks the children of a box's positions, and holds each to the contract.

use super::illegal_move::IllegalMove;
use crate::domain::{Index, sort_largest_first};
use crate::value::Order;

/// Ranks the children of one position after another.
#[derive(Debug)]
pub struct ChildRanker<'a> {
    index: &'a Index,
    order: Order,
    position: Vec<u32>,
    rank: u64,
    /// For each pile after the largest, its weights up to its size: one bounds check then also
    /// shows that the pile has not grown.
    weights: Vec<&'a [u64]>,
    sorted: Vec<u32>,
    illegal: Option<Box<IllegalMove>>,
}

impl<'a> ChildRanker<'a> {
    pub fn new(index: &'a Index, order: Order) -> Self {
        Self { index, order, position: vec![], rank: 0, weights: vec![], sorted: vec![], illegal: None }
    }

    /// Turns to the position at `rank`, given as its non-empty piles, largest first.
    #[inline]
    pub fn start(&mut self, position: &[u32], rank: u64) {
        // Consecutive positions mostly differ in their largest pile or two.
        if self.position.len() != position.len() {
            self.position = vec![0; position.len()];
            self.weights.resize(position.len().saturating_sub(1), &[]);
        }
        for (j, (was, &pile)) in self.position.iter_mut().zip(position).enumerate() {
            if std::mem::replace(was, pile) != pile && j > 0 {
                self.weights[j - 1] = &self.index.weights_of(j)[..=pile as usize];
            }
        }
        self.rank = rank;
    }

    /// The rank of `child`, which is below the position's; `None` if the move is illegal.
    #[inline(always)]
    pub fn rank(&mut self, child: &[u32]) -> Option<u64> {
        let quick =
            if self.order == Order::Row { self.rank_in_order(child) } else { self.rank_one_lowered(child) };
        quick.filter(|&rank| rank < self.rank).or_else(|| self.rank_rearranged(child))
    }

    /// Fails if a move so far was illegal.
    #[inline]
    pub fn verdict(&mut self) -> Result<(), Box<IllegalMove>> {
        self.illegal.take().map_or(Ok(()), Err)
    }

    #[inline(always)]
    fn rank_in_order(&self, child: &[u32]) -> Option<u64> {
        let (&largest, rest) = child.split_first()?;
        if rest.len() > self.weights.len() || largest > *self.position.first()? {
            return None;
        }
        let (mut rank, mut before) = (u64::from(largest), largest);
        for (&pile, weights) in rest.iter().zip(&self.weights) {
            rank += weights.get(pile as usize).filter(|_| pile <= before)?;
            before = pile;
        }
        Some(rank)
    }

    /// Sorts as it goes, by carrying the least heap so far. That is enough when one heap was lowered.
    #[inline(always)]
    fn rank_one_lowered(&self, child: &[u32]) -> Option<u64> {
        let [first, second, rest @ ..] = child else { return self.rank_in_order(child) };
        let (last_weights, weights) = self.weights.get(..=rest.len())?.split_last()?;
        let (mut before, mut carried) = (*first.max(second), *first.min(second));
        let mut rank = u64::from(before);
        if before > *self.position.first()? {
            return None;
        }
        for (&heap, weights) in rest.iter().zip(weights) {
            let placed = heap.max(carried);
            rank += weights.get(placed as usize).filter(|_| placed <= before)?;
            (before, carried) = (placed, heap.min(carried));
        }
        Some(rank + last_weights.get(carried as usize)?)
    }

    /// For any other child, and for every illegal move.
    #[cold]
    #[inline(never)]
    fn rank_rearranged(&mut self, child: &[u32]) -> Option<u64> {
        self.sorted.clear();
        self.sorted.extend(child);
        if self.order == Order::Heaps {
            sort_largest_first(&mut self.sorted);
        }
        while self.sorted.pop_if(|pile| *pile == 0).is_some() {}
        let rank = if self.sorted.is_empty() { Some(0) } else { self.rank_in_order(&self.sorted) };
        let rank = rank.filter(|&rank| rank < self.rank);
        if rank.is_none() && self.illegal.is_none() {
            self.illegal = IllegalMove::find(self.order, &self.position, child).map(Box::new);
        }
        rank
    }
}
