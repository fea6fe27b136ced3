//! A box, a staircase or a grid, seen in one way.
//!
//! A position is a list of *digits*, the fastest first: its heaps from the largest down, or its places
//! from the last back. Only digit 0, called x, changes along a *row*, and only digits 0 and 1 within
//! a *sheet*. Both are contiguous. A position that fits under another has no higher digit.
//!
//! ```text
//! digits    2 2 1   3 2 1   4 2 1 | 3 3 1   4 3 1 | 4 4 1 || 2 2 2 ...
//!           ------- a row -------
//!           --------------------- a sheet ---------------
//! ```

use std::cell::RefCell;
use std::ops::Range;

use heapbase_core::domain::Ranking;

pub struct Lattice {
    ranking: Ranking,
    /// Whether the digits are heaps, each at most the one before.
    pub sorted: bool,
    pub caps: Vec<u32>,
    total: Option<u32>,
    /// What each value of each digit adds to the rank, if there were no limit on the total.
    weights: Vec<Vec<u64>>,
    /// For each number of digits, how many values they have together without that limit.
    pub sizes: Vec<u64>,
}

impl Lattice {
    /// `total` is the domain's limit, if it has one.
    pub fn new(ranking: &Ranking, total: Option<u32>) -> Option<Self> {
        let (sorted, caps) = match ranking {
            Ranking::Box(index) => (true, vec![index.height(); index.piles()]),
            Ranking::Staircase(index) => (true, index.caps().to_vec()),
            Ranking::Grid(index) => (false, index.caps().iter().rev().copied().collect()),
            Ranking::Dictionary(_) => return None,
        };
        let (mut weights, mut sizes) = (Vec::new(), vec![1u64]);
        // For each value of the digit before: how many lists of digits precede the first list with that value.
        let mut before: Vec<u64> = Vec::new();
        for &cap in &caps {
            let skipped = |value: usize| before.get(value).filter(|_| sorted).map_or(0, |&skipped| skipped);
            let mut starts = vec![0u64];
            for value in 0..=cap as usize {
                starts.push(starts[value].saturating_add(sizes[weights.len()] - skipped(value)));
            }
            weights
                .push((0..=cap as usize).map(|value| starts[value].saturating_sub(skipped(value))).collect());
            sizes.push(starts[cap as usize + 1]);
            before = starts;
        }
        (!caps.is_empty()).then(|| Self { ranking: ranking.clone(), sorted, caps, total, weights, sizes })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.caps.len()
    }

    pub fn height(&self) -> u32 {
        self.caps.iter().copied().max().unwrap_or(0)
    }

    pub fn largest_total(&self) -> u32 {
        self.caps.iter().sum::<u32>().min(self.total.unwrap_or(u32::MAX))
    }

    pub fn holds(&self, digits: &[u32]) -> bool {
        digits.iter().zip(&self.caps).all(|(digit, cap)| digit <= cap)
            && self.total.is_none_or(|total| digits.iter().sum::<u32>() <= total)
    }

    /// The place in a position of a digit, or the digit of a place.
    #[inline(always)]
    pub fn place(&self, digit: usize) -> usize {
        if self.sorted { digit } else { self.len() - 1 - digit }
    }

    /// Puts in `piles` the position that has `digits`; or the other way round.
    pub fn arrange(&self, digits: &[u32], piles: &mut Vec<u32>) {
        piles.clear();
        piles.extend(digits);
        if !self.sorted {
            piles.reverse();
        }
    }

    pub fn digits(&self, rank: u64) -> Vec<u32> {
        let mut digits = Vec::new();
        self.arrange(self.ranking.cursor(rank).padded(), &mut digits);
        digits
    }

    #[inline(always)]
    pub fn weight(&self, digit: usize, value: u32) -> u64 {
        self.weights[digit][value as usize]
    }

    #[inline(always)]
    pub fn rank(&self, digits: &[u32]) -> u64 {
        if self.total.is_some() {
            return self.rank_within_total(digits);
        }
        self.weights.iter().zip(digits).fold(0, |rank, (weights, &value)| rank + weights[value as usize])
    }

    #[inline(never)]
    fn rank_within_total(&self, digits: &[u32]) -> u64 {
        let Ranking::Grid(grid) = &self.ranking else { return self.ranking.rank(digits) };
        let add = |(rank, used), (place, &pile)| (rank + grid.weight(place, pile, used), used + pile);
        digits.iter().rev().enumerate().fold((0, 0), add).0
    }

    /// The values that digit `j` takes beside the digits after it.
    #[inline(always)]
    pub fn values(&self, digits: &[u32], j: usize) -> Range<u32> {
        let low = if self.sorted { digits.get(j + 1).copied().unwrap_or(0) } else { 0 };
        let share = |total: u32| {
            (total - digits[j + 1..].iter().sum::<u32>()) / if self.sorted { j as u32 + 1 } else { 1 }
        };
        low..self.total.map_or(self.caps[j], |total| self.caps[j].min(share(total))) + 1
    }

    /// Goes to the first position that has `value` for digit `j`, and the same digits after it.
    #[inline(always)]
    pub fn set(&self, digits: &mut [u32], j: usize, value: u32) {
        digits[..j].iter_mut().for_each(|digit| *digit = if self.sorted { value } else { 0 });
        digits[j] = value;
    }

    /// Goes to the next position in which a digit from `first` on differs, if there is one.
    #[inline(always)]
    pub fn advance(&self, digits: &mut [u32], first: usize) -> bool {
        let raised = (first..self.len()).find(|&j| digits[j] + 1 < self.values(digits, j).end);
        raised.map(|j| self.set(digits, j, digits[j] + 1)).is_some()
    }

    /// How many positions from this one on keep their spacing when a move changes only digits from
    /// 2 on: the rest of the sheet, or under a limit on the total the rest of the row.
    #[inline(always)]
    pub fn sheet_left(&self, digits: &[u32]) -> u64 {
        let row = u64::from(self.values(digits, 0).end - digits[0]);
        if self.total.is_some() || self.len() == 1 {
            return row;
        }
        row + self.weight(1, self.caps[1]) - self.weight(1, digits[1])
    }

    /// Restores the order of heaps after the digit `j` was lowered; those after it are in order.
    #[inline(always)]
    pub fn settle(&self, digits: &mut [u32], j: usize) {
        if let (true, Some((last, most))) = (self.sorted, digits[j..].split_last_mut()) {
            let mut carried = *most.first().unwrap_or(last);
            for at in 0..most.len() {
                let next = *most.get(at + 1).unwrap_or(last);
                (most[at], carried) = (carried.max(next), carried.min(next));
            }
            *last = carried;
        }
    }

    /// The rank of the position `digits`, whose own is `rank`, once its digit `j` is lowered to `value`.
    #[inline(always)]
    pub fn lowered(&self, rank: u64, digits: &[u32], mut j: usize, value: u32) -> u64 {
        if self.total.is_some() {
            return self.lowered_within_total(digits, j, value);
        }
        let mut rank = rank - self.weight(j, digits[j]);
        while let Some(&next) = digits.get(j + 1).filter(|&&next| next > value && self.sorted) {
            rank = rank + self.weight(j, next) - self.weight(j + 1, next);
            j += 1;
        }
        rank + self.weight(j, value)
    }

    #[inline(never)]
    fn lowered_within_total(&self, digits: &[u32], j: usize, value: u32) -> u64 {
        thread_local!(static CHILD: RefCell<Vec<u32>> = RefCell::default());
        CHILD.with_borrow_mut(|child| {
            digits.clone_into(child);
            child[j] = value;
            self.settle(child, j);
            self.rank(child)
        })
    }
}
