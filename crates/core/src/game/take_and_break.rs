//! Take-and-break games: a move takes from one heap, and leaves none, one or two in its place.

use std::ops::{ControlFlow, RangeInclusive};

use super::amounts::Amounts;
use super::mover::{Child, ChildSink};

/// All the moves of such a game, as data. A game that gives this description has its single heaps
/// solved by the sparse space method, and its periods proved.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TakeAndBreak {
    /// The heaps that may be taken whole.
    pub whole: Amounts,
    /// What may be taken to leave one heap, which is not empty.
    pub part: Amounts,
    /// What may be taken to leave any two heaps, neither empty. Ascending, and may start with 0.
    pub split: Vec<u32>,
    /// Whether those two must differ.
    pub unequal: bool,
}

impl TakeAndBreak {
    /// A subtraction game.
    pub fn subtracting(amounts: Amounts) -> Self {
        Self { whole: amounts.clone(), part: amounts, split: Vec::new(), unequal: false }
    }

    /// The most that a move takes, or `u32::MAX` if there is no most.
    pub fn greatest(&self) -> u32 {
        self.whole.greatest().max(self.part.greatest()).max(self.split.last().copied().unwrap_or(0))
    }

    /// For each take that splits `heap`: the counters left, and the sizes of the smaller part.
    pub fn splits(&self, heap: u32) -> impl Iterator<Item = (u32, RangeInclusive<u32>)> {
        let left = self.split.iter().map_while(move |&take| heap.checked_sub(take));
        left.filter(|&left| left >= 2 + u32::from(self.unequal))
            .map(|left| (left, 1..=(left - u32::from(self.unequal)) / 2))
    }

    /// How many moves one heap has, or a little more.
    pub fn count(&self, heap: u32) -> u64 {
        let splits: u64 = self.splits(heap).map(|(_, smaller)| u64::from(*smaller.end())).sum();
        u64::from(self.whole.contains(heap)) + self.part.count(heap.saturating_sub(1)) + splits
    }

    /// The same moves for wide `heaps`, which are sorted, until `sink` breaks. A heap past the narrow numbers needs bounded takes.
    pub(super) fn wide_moves(&self, heaps: &[i64], sink: &mut ChildSink) -> ControlFlow<()> {
        for (i, &heap) in heaps.iter().enumerate().filter(|&(i, heap)| heaps.get(i + 1) != Some(heap)) {
            let mut child = [heaps, &[0]].concat();
            let mut leave = |larger: i64, smaller: i64| {
                (child[i], child[heaps.len()]) = (larger, smaller);
                sink(Child { piles: &child, state: &[], score: heap - larger - smaller })
            };
            let mut takes = Vec::new();
            self.part.each_run((heap - 1).try_into().unwrap_or(u32::MAX), |run| takes.push(run));
            takes.into_iter().flatten().try_for_each(|take| leave(heap - i64::from(take), 0))?;
            if heap.try_into().is_ok_and(|heap| self.whole.contains(heap)) {
                leave(0, 0)?;
            }
            for left in self.split.iter().map(|&take| heap - i64::from(take)) {
                (1..=(left - i64::from(self.unequal)) / 2).try_for_each(|part| leave(left - part, part))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// As [`Game::moves`](super::Game::moves). The larger part of a split heap keeps its place, and
    /// the smaller follows the other heaps.
    pub fn moves(&self, position: &[u32], sink: &mut dyn FnMut(&[u32])) {
        let (mut child, heaps) = (Vec::with_capacity(position.len() + 1), position.len());
        child.extend(position.iter().chain([&0]));
        // Of equal heaps, the last is enough.
        for (i, &heap) in position.iter().enumerate().filter(|&(i, heap)| position.get(i + 1) != Some(heap)) {
            self.part.each_run(heap.saturating_sub(1), |run| {
                for take in run {
                    child[i] = heap - take;
                    sink(&child[..heaps]);
                }
            });
            if self.whole.contains(heap) {
                child[i] = 0;
                sink(&child[..heaps]);
            }
            for (left, smaller) in self.splits(heap) {
                for part in smaller {
                    (child[i], child[heaps]) = (left - part, part);
                    sink(&child);
                }
            }
            child[i] = heap;
        }
    }
}
