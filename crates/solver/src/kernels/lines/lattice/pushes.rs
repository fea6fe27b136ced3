//! Outcomes by pushing from losses: each loss marks its parents as won, and no win looks at a child.
//!
//! A step that takes from several heaps often changes their order, so that its children are scattered
//! and each costs a rank. Where there are many such steps, losses are rare, and only they pay that cost.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use heapbase_core::domain::sort_largest_first;
use heapbase_core::game::rules::Takes;

use super::digits::Lattice;
use crate::simd::Word;

/// With fewer steps than this, losses are too common.
pub const FEWEST_STEPS: usize = 8;

/// One rule's steps, each of which takes from all its heaps, and the digits that its names may have.
pub struct Pushes {
    steps: Vec<Takes>,
    choices: Vec<Vec<usize>>,
    /// The least positions that have one of these moves, largest heap first.
    least: Vec<Takes>,
}

impl Pushes {
    pub fn new(steps: Vec<Takes>, choices: Vec<Vec<usize>>) -> Self {
        let mut sorted = steps.clone();
        sorted.iter_mut().for_each(|takes| sort_largest_first(takes));
        sorted.sort_unstable();
        let mut least: Vec<Takes> = Vec::new();
        for takes in sorted {
            if !least.iter().any(|less| less.iter().zip(&takes).all(|(less, take)| less <= take)) {
                least.push(takes);
            }
        }
        Self { steps, choices, least }
    }

    /// The most parents of one position.
    pub fn parents(&self) -> usize {
        self.steps.len() * self.choices.len()
    }

    /// Lowers `best`, the least children of a row from `digits` on, to a win where a position has such a move.
    pub fn note_moves<K: Word>(&self, digits: &[u32], best: &mut [K]) {
        let allowed = |takes: &&Takes| takes[1..].iter().zip(&digits[1..]).all(|(take, heap)| take <= heap);
        if let Some(takes) = self.least.iter().find(allowed) {
            let moving = best.iter_mut().skip(takes[0].saturating_sub(digits[0]) as usize);
            moving.for_each(|best| *best = K::ONE.min(*best));
        }
    }

    /// Marks the parents of the position `digits`. No parent is in the position's row.
    pub fn push(&self, lattice: &Lattice, digits: &[u32], parent: &mut Vec<u32>, marks: &[AtomicU64]) {
        let repeats = |choice: &Vec<usize>, j: usize| {
            digits.get(j + 1) == Some(&digits[j]) && !choice.contains(&(j + 1))
        };
        for choice in self.choices.iter().filter(|choice| !choice.iter().any(|&j| repeats(choice, j))) {
            let within = |takes: &&Takes| {
                choice.iter().zip(*takes).all(|(&j, take)| digits[j] + take <= lattice.caps[0])
            };
            for takes in self.steps.iter().filter(within) {
                parent.clear();
                parent.extend(digits);
                choice.iter().zip(takes).for_each(|(&j, take)| parent[j] += take);
                sort_largest_first(parent);
                if lattice.holds(parent) {
                    let rank = lattice.rank(parent);
                    let (word, bit) = (&marks[(rank / 64) as usize], 1 << (rank % 64));
                    if word.load(Relaxed) & bit == 0 {
                        word.fetch_or(bit, Relaxed);
                    }
                }
            }
        }
    }
}

/// Lowers `best`, the least children of the positions `ranks`, to a loss where they are marked.
pub fn note_marks<K: Word>(marks: &[AtomicU64], ranks: Range<u64>, best: &mut [K]) {
    for (best, rank) in best.iter_mut().zip(ranks) {
        let marked = marks[(rank / 64) as usize].load(Relaxed) >> (rank % 64) & 1 == 1;
        *best = if marked { K::ZERO } else { *best };
    }
}
