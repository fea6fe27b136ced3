//! Periods in the Grundy values of single heaps, and when they are sure to go on.

use std::fmt;

use super::take_and_break::TakeAndBreak;
use crate::text::grouped;

/// A stretch that is not proved must repeat this many values, and an eighth of all, to be told
/// from chance.
const LEAST_REPEATED: usize = 8;

/// From heap `start`, heap `n + length` has the value of heap `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub start: u32,
    pub length: u32,
    /// Whether it holds for ever, and not just as far as the values go.
    pub proved: bool,
}

impl Period {
    /// The period with which `values`, from heap 0, end. It is the least that they prove for a game
    /// of these `moves`; or else the one that repeats longest, if it has come round twice.
    pub fn find(values: &[u32], moves: Option<&TakeAndBreak>) -> Option<Self> {
        let repeated = repeats(values);
        let period = |length: usize| {
            let start = (values.len() - length - repeated[length] as usize) as u32;
            let period = Self { start, length: length as u32, proved: false };
            let last = moves.and_then(|moves| period.proved_at(moves));
            Self { proved: last.is_some_and(|last| last < values.len() as u64), ..period }
        };
        let shown = || {
            let least = LEAST_REPEATED.max(values.len() / 8);
            let lengths = (1..values.len()).filter(|&length| repeated[length] as usize >= length.max(least));
            lengths.rev().max_by_key(|&length| repeated[length]).map(period)
        };
        (1..values.len()).map(period).find(|period| period.proved).or_else(shown)
    }

    /// The heap up to which this period must hold to hold for ever, if the takes are bounded.
    ///
    /// Past it, each move from heap `n + length` leaves a part that can be shortened by `length`
    /// without changing its value, which gives a move from heap `n`, and the reverse (Guy and Smith,
    /// 1956). An empty heap is no part, so there a start of 0 counts as 1. Where parts must differ,
    /// shortening one may make them equal, and one more period leaves room to shorten the other.
    pub fn proved_at(self, moves: &TakeAndBreak) -> Option<u64> {
        let take = u64::from(Some(moves.greatest()).filter(|&take| take < u32::MAX)?);
        let (start, length) = (u64::from(self.start), u64::from(self.length));
        Some(match moves.split[..] {
            [] if moves.whole == moves.part => start + length + take.max(1) - 1,
            [] => start.max(1) + length + take - 1,
            _ => 2 * (start.max(1) + length) + take + u64::from(moves.unequal) * length,
        })
    }

    /// The least heap that has the value of `heap` by this period.
    pub fn reduce(self, heap: u32) -> u32 {
        heap.checked_sub(self.start).map_or(heap, |past| self.start + past % self.length)
    }

    /// A narrow heap that has the value of a wide `heap`, and moves to the same values: the heap itself, or one of over
    /// two thousand million.
    pub fn stand_in(self, heap: i64) -> u32 {
        let least = 1 << 31;
        u32::try_from(heap).unwrap_or_else(|_| (least + (heap - least).rem_euclid(self.length.into())) as u32)
    }

    /// A split whose smaller part is this or more has the value of one with a lesser part.
    pub fn split_bound(self) -> u32 {
        self.start.max(1) + self.length
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "period of {} from heap {}", grouped(self.length), grouped(self.start))
    }
}

/// For each distance, how many of the last values equal those that far before them. This is the
/// Z-function of the values read backwards.
fn repeats(values: &[u32]) -> Vec<u32> {
    let back = |i: usize| values[values.len() - 1 - i];
    let (mut repeated, mut left, mut right) = (vec![0; values.len()], 0, 0);
    for distance in 1..values.len() {
        let mut count =
            if distance < right { (right - distance).min(repeated[distance - left] as usize) } else { 0 };
        while distance + count < values.len() && back(count) == back(distance + count) {
            count += 1;
        }
        if distance + count > right {
            (left, right) = (distance, distance + count);
        }
        repeated[distance] = count as u32;
    }
    repeated
}
