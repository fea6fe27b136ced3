//! The index: a gapless numbering of a box's positions in which every move lowers the number.
//!
//! Positions are padded with zeros, sorted ascending and ranked in lexicographic order. With
//! S(k, h) = C(k + h, k) and the piles d[0] >= d[1] >= ... largest first, that rank is a sum:
//!
//! ```text
//! rank(d) = sum over j of weight(j, d[j]),   weight(j, p) = S(j + 1, H - 1) - S(j + 1, H - 1 - p)
//! ```
//!
//! where S(k, -1) is 0. An empty pile weighs nothing, and the largest weighs its own size.

use super::bounds::{Bounds, MAX_HEIGHT, MAX_PILES};
use super::ragged::{MAX_POSITIONS, greatest};

/// Ranks and unranks the positions of one box.
#[derive(Clone, Debug)]
pub struct Index {
    bounds: Bounds,
    positions: u64,
    /// A row of `height + 1` weights for each pile after the largest.
    weights: Vec<u64>,
    /// S(k, H) for each k.
    full_sizes: Vec<u64>,
}

impl Index {
    /// The number of positions, or `None` if the box is empty or past the limits. Allocates nothing.
    pub fn count(bounds: Bounds) -> Option<u64> {
        let allowed =
            (1..=MAX_PILES).contains(&bounds.piles()) && (1..=MAX_HEIGHT).contains(&bounds.height());
        bounds.positions().filter(|&positions| allowed && positions < MAX_POSITIONS)
    }

    /// The index of a box that [`Index::count`] allows.
    pub fn new(bounds: Bounds) -> Option<Self> {
        let positions = Self::count(bounds)?;
        let (piles, height) = (bounds.piles() as usize, bounds.height() as usize);
        let weights = Vec::with_capacity((piles - 1) * (height + 1));
        let mut index = Self { bounds, positions, weights, full_sizes: vec![1, height as u64 + 1] };
        for j in 1..piles {
            let mut weight = 0;
            index.weights.push(0);
            for pile in 1..=height {
                // Raising pile j by one skips the ways to place the j larger piles at or above it.
                weight += index.size(j, (height - pile) as u32);
                index.weights.push(weight);
            }
            index.full_sizes.push(index.full_sizes[j] + weight);
        }
        Some(index)
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    #[inline]
    pub fn piles(&self) -> usize {
        self.bounds.piles() as usize
    }

    #[inline]
    pub fn height(&self) -> u32 {
        self.bounds.height()
    }

    #[inline]
    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// What `pile` adds to the rank when it is the `j`th largest, counting from 0.
    #[inline(always)]
    pub fn weight(&self, j: usize, pile: u32) -> u64 {
        match j {
            0 => pile.into(),
            _ => self.weights[(j - 1) * (self.height() as usize + 1) + pile as usize],
        }
    }

    /// The weights of the `j`th largest pile, for `j` from 1.
    #[inline]
    pub fn weights_of(&self, j: usize) -> &[u64] {
        let stride = self.height() as usize + 1;
        &self.weights[(j - 1) * stride..][..stride]
    }

    /// S(k, h): the positions in a box of `k` piles and height `h`, which must fit within this one.
    #[inline]
    pub fn size(&self, k: usize, h: u32) -> u64 {
        let height = self.height();
        match k {
            0 => 1,
            _ if h < height => self.weight(k - 1, height) - self.weight(k - 1, height - 1 - h),
            _ => self.full_sizes[k],
        }
    }

    /// The rank of a position in the box, given largest pile first.
    #[inline]
    pub fn rank(&self, descending: &[u32]) -> u64 {
        descending.iter().enumerate().map(|(j, &pile)| self.weight(j, pile)).sum()
    }

    /// The rank and total of `piles`; `None` if they rise, or are too many or too high.
    #[inline(always)]
    pub fn locate(&self, piles: &[u32]) -> Option<(u64, u32)> {
        let Some((&largest, rest)) = piles.split_first() else { return Some((0, 0)) };
        if piles.len() > self.piles() || largest > self.height() {
            return None;
        }
        let stride = self.height() as usize + 1;
        let (mut rank, mut total, mut before, mut row) = (u64::from(largest), largest, largest, 0);
        for &pile in rest {
            if pile > before {
                return None;
            }
            rank += self.weights[row + pile as usize];
            total += pile;
            before = pile;
            row += stride;
        }
        Some((rank, total))
    }

    /// The position of rank `rank`, which must be in the box.
    pub fn cursor(&self, mut rank: u64) -> Cursor {
        let height = self.height();
        let mut piles = vec![0; self.piles()];
        let mut low = 0;
        for j in (0..piles.len()).rev() {
            // `rank` counts from the first way to place piles 0..=j at or above `low`.
            let all = self.size(j + 1, height - low);
            let before = |pile: u32| all - self.size(j + 1, height - pile);
            let pile = greatest(low, height, |pile| before(pile) <= rank);
            if pile > low {
                rank -= before(pile);
            }
            (piles[j], low) = (pile, pile);
        }
        let filled = piles.partition_point(|&pile| pile > 0);
        Cursor { piles, filled, height }
    }
}

/// A position that can step through the box in the order of the index.
#[derive(Clone, Debug)]
pub struct Cursor {
    piles: Vec<u32>,
    filled: usize,
    height: u32,
}

impl Cursor {
    /// The non-empty piles, largest first.
    #[inline]
    pub fn position(&self) -> &[u32] {
        &self.piles[..self.filled]
    }

    /// All the box's piles, largest first, zeros included.
    pub fn padded(&self) -> &[u32] {
        &self.piles
    }

    /// Steps to the next rank. At the last it stays, and returns false.
    #[inline]
    pub fn advance(&mut self) -> bool {
        let changed = Self::step(&mut self.piles, self.height);
        self.filled = self.filled.max(changed.unwrap_or(0));
        changed.is_some()
    }

    /// Steps padded `piles` to the next position of their box, and gives how many changed.
    #[inline]
    pub(super) fn step(piles: &mut [u32], height: u32) -> Option<usize> {
        let j = piles.iter().position(|&pile| pile < height)?;
        let raised = piles[j] + 1;
        piles[..=j].fill(raised);
        Some(j + 1)
    }
}
