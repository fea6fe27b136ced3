//! How a position as the rules see it corresponds to the one that was typed.

use std::cmp::Reverse;

use heapbase_core::Order;
use heapbase_core::domain::{next_among_equals, sort_largest_first};
use heapbase_core::game::{Contract, IllegalMove, keep_largest_part};

use crate::kinds::without_trailing_zeros;

/// A typed position, and the order in which the rules see its piles.
pub struct PilePermutation {
    order: Order,
    contract: Contract,
    /// The non-empty piles, largest first; equal ones in the order typed. Or every place.
    pub piles: Vec<u32>,
    /// Where each of those piles stands in the typed position.
    typed_places: Vec<usize>,
    typed_piles: usize,
}

impl PilePermutation {
    pub fn new(order: Order, splits: bool, position: &[u32]) -> Self {
        let mut typed_places: Vec<usize> = (0..position.len()).collect();
        if !order.has_places() {
            typed_places.retain(|&place| position[place] > 0);
            typed_places.sort_by_key(|&place| Reverse(position[place]));
        }
        Self {
            order,
            contract: Contract::new(order, splits),
            piles: typed_places.iter().map(|&place| position[place]).collect(),
            typed_places,
            typed_piles: position.len(),
        }
    }

    /// Puts in `aligned` what is left of each pile, and then any new ones. What is left of equal heaps is sorted
    /// ascending, so that all the ways of making one move on them give the same list.
    pub fn align(&self, child: &[u32], aligned: &mut Vec<u32>) -> Result<(), IllegalMove> {
        let in_place =
            child.len() == self.piles.len() && child.iter().zip(&self.piles).all(|(now, was)| now <= was);
        let plainly_legal = in_place
            && child != self.piles
            && (self.order != Order::Row || child.is_sorted_by(|a, b| a >= b));
        if !plainly_legal && let Some(illegal) = self.contract.illegal_move(&self.piles, child) {
            return Err(illegal);
        }
        aligned.clear();
        aligned.extend(child);
        match self.contract {
            Contract::Shrink(Order::Heaps) if !in_place => *aligned = self.match_up(child),
            _ => aligned.resize(self.piles.len().max(without_trailing_zeros(child).len()), 0),
        }
        if self.order != Order::Heaps {
            return Ok(());
        } else if aligned.len() > self.piles.len() {
            self.order_parts(aligned);
        }
        let mut rest = &mut aligned[..];
        for equal in self.piles.chunk_by(u32::eq) {
            let (group, after) = rest.split_at_mut(equal.len());
            group.sort_unstable();
            rest = after;
        }
        Ok(())
    }

    /// Sorts the new heaps. If just one was changed, it keeps the largest of its parts.
    fn order_parts(&self, aligned: &mut Vec<u32>) {
        keep_largest_part(&self.piles, aligned);
        sort_largest_first(&mut aligned[self.piles.len()..]);
        while aligned.len() > self.piles.len() && aligned.pop_if(|heap| *heap == 0).is_some() {}
    }

    /// For rules that rearrange the heaps: those that still occur are taken to be untouched.
    fn match_up(&self, child: &[u32]) -> Vec<u32> {
        let mut unmatched = child.to_vec();
        unmatched.sort_unstable();
        let mut keep = |pile: &u32| unmatched.binary_search(pile).ok().map(|at| unmatched.remove(at));
        let kept: Vec<Option<u32>> = self.piles.iter().map(&mut keep).collect();
        kept.into_iter().map(|pile| pile.or_else(|| unmatched.pop()).unwrap_or(0)).collect()
    }

    /// Puts in `to` an aligned child in the order typed.
    pub fn to_typed_order(&self, aligned: &[u32], to: &mut Vec<u32>) {
        to.clear();
        if self.order == Order::Row {
            return to.extend(without_trailing_zeros(aligned));
        }
        to.resize(self.typed_piles, 0);
        self.typed_places.iter().zip(aligned).for_each(|(&place, &pile)| to[place] = pile);
        to.extend(&aligned[self.typed_places.len()..]);
    }

    /// Steps to the next way of making the same move on equal heaps; false after the last.
    pub fn next_among_equals(&self, aligned: &mut [u32]) -> bool {
        self.order == Order::Heaps && next_among_equals(&self.piles, aligned)
    }
}
