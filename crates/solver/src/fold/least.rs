//! The fold of margins, outcomes and remoteness: each child has a *key*, and the least key is the best move.
//!
//! A margin's or an outcome's key is its cell. A remoteness is *halved*, since its parity only repeats who wins.
//! The losses then count up from 0, and the wins down from `MAX - 1`. `MAX` stands for no child at all.
//!
//! ```text
//! remoteness   0    2    4   ...    5    3    1   none      (normal play, 8 bits)
//! key          0    1    2   ...  252  253  254   255
//! ```

use std::cell::Cell;
use std::hint::select_unpredictable as select;

use heapbase_core::Play;
use heapbase_core::value::{Encoding, Recurrence};

use super::Fold;
use super::runs::{Item, merge};
use crate::simd::Word;

/// The positions of a row that are concluded at once.
pub const BLOCK: usize = 32;

/// The fold, on cells and keys of the type `T`, which may be wider than the table's cells.
#[derive(Clone, Copy)]
pub struct Least<T> {
    /// The parity of a loss's remoteness, if the keys are halved.
    halved: Option<T>,
    /// Unless the keys are halved, a parent's cell is this less the least key.
    parent: Affine<T>,
    /// The cell of a position with no move.
    terminal: Affine<T>,
}

/// A number, plus the position's total if that is counted.
#[derive(Clone, Copy)]
struct Affine<T> {
    base: T,
    /// All ones or none.
    counted: T,
}

impl<T: Word> Affine<T> {
    fn new(base: u32, counted: bool) -> Self {
        Self { base: T::cut(base), counted: if counted { T::MAX } else { T::ZERO } }
    }

    #[inline(always)]
    fn at(self, total: T) -> T {
        self.base.plus(total & self.counted)
    }
}

impl<T: Word> Least<T> {
    pub fn new(encoding: Encoding) -> Self {
        let (halved, counted) = match Recurrence::of(encoding.metric) {
            Recurrence::LeastCell { counted } => (None, counted),
            Recurrence::QuickestWin => (Some(T::cut((encoding.play == Play::Misere).into())), false),
            Recurrence::Mex | Recurrence::GreatestLead => unreachable!("the metric has another fold"),
        };
        let terminal = Affine::new(encoding.terminal(0), encoding.terminal(1) > encoding.terminal(0));
        Self { halved, parent: Affine::new(encoding.win(), counted), terminal }
    }

    /// Whether each cell is its own key.
    #[inline(always)]
    pub fn keys_are_cells(self) -> bool {
        self.halved.is_none()
    }

    /// The same fold, if each cell is its own key. The compiler can then leave out the tests for that.
    #[inline(always)]
    pub fn unhalved(self) -> Option<Self> {
        self.keys_are_cells().then_some(Self { halved: None, ..self })
    }

    #[inline(always)]
    pub fn key(self, cell: T) -> T {
        let Some(lost) = self.halved else { return cell };
        select(cell & T::ONE == lost, cell >> 1, Self::mirrored(cell >> 1))
    }

    #[inline(always)]
    fn mirrored(half: T) -> T {
        T::MAX.minus(T::ONE).minus(half)
    }

    /// The cell of a position that has `total` counters, and whose best child has the key `least`.
    #[inline(always)]
    pub fn parent(self, least: T, total: T) -> T {
        let Some(lost) = self.halved else { return self.parent.at(total).minus(least) };
        let is_lost = least <= (T::MAX >> 1).minus(lost);
        let (half, parity) = select(is_lost, (least, lost), (Self::mirrored(least), lost ^ T::ONE));
        half.plus(half).plus(parity).plus(T::ONE)
    }

    /// The same for a position that may have no child. Each move must take a counter: the margin of a win that
    /// picks up the table's largest total may have the key `MAX`.
    #[inline(always)]
    pub fn parent_or_terminal(self, least: T, total: T) -> T {
        select(least == T::MAX, self.terminal.at(total), self.parent(least, total))
    }

    /// Kept apart, so that the loops of the other metrics stay small.
    #[inline(never)]
    fn add_halved_run(self, keys: &[Cell<T>], children: &[impl Item<T>]) {
        merge(keys, children, |least, child| least.min(self.key(child)));
    }

    /// The cells of a block of a row that have the children `best`, and also a child with the key `least`. Also the
    /// least key of those cells.
    #[inline(always)]
    fn conclude_block(self, best: &[T], least: T, total: T) -> ([T; BLOCK], T) {
        let (best, mut cells, mut lowest) = (&best[..BLOCK], [T::ZERO; BLOCK], T::MAX);
        for at in 0..BLOCK {
            cells[at] = self.parent_or_terminal(best[at].min(least), total.plus(T::cut(at as u32)));
            lowest = lowest.min(self.key(cells[at]));
        }
        (cells, lowest)
    }
}

impl<T: Word> Fold for Least<T> {
    type Cell = T;
    type Part = T;

    const NONE: T = T::MAX;

    #[inline(always)]
    fn of(self, child: T) -> (usize, T) {
        (0, self.key(child))
    }

    #[inline(always)]
    fn join(a: T, b: T) -> T {
        a.min(b)
    }

    #[inline(always)]
    fn conclude(self, summary: &[T], total: u32) -> T {
        self.parent(summary[0], T::cut(total))
    }

    #[inline(always)]
    fn add_run(self, keys: &[Cell<T>], children: &[impl Item<T>]) {
        let keys = &keys[..children.len()];
        if self.keys_are_cells() {
            merge(keys, children, T::min)
        } else {
            self.add_halved_run(keys, children)
        }
    }

    /// The positions need not have a move. A line's least key seldom changes, so a block is concluded as if the key
    /// did not, and is kept up to the first cell that changes the key.
    #[inline(always)]
    fn conclude_row(
        self,
        best: &mut [T],
        cells: &mut [T],
        (length, total): (usize, u32),
        line: Option<&[Cell<T>]>,
    ) {
        let (mut least, mut at) = (line.map_or(T::MAX, |line| line[0].get()), 0);
        while at < length {
            let total = T::cut(total + at as u32);
            // With the test outside, each of the two loops is compiled for its own metrics.
            let (block, lowest) = match self.halved {
                None => Self { halved: None, ..self }.conclude_block(&best[at..], least, total),
                Some(lost) => Self { halved: Some(lost), ..self }.conclude_block(&best[at..], least, total),
            };
            cells[at..][..BLOCK].copy_from_slice(&block);
            let lowers = |&cell: &T| self.key(cell) < least;
            match (line.is_some() && lowest < least)
                .then(|| cells[at..length].iter().position(lowers))
                .flatten()
            {
                Some(first) => (least, at) = (self.key(cells[at + first]), at + first + 1),
                None => at += BLOCK,
            }
        }
        line.into_iter().for_each(|line| line[0].set(least));
    }
}

#[cfg(test)]
mod tests {
    use heapbase_core::Metric;
    use heapbase_core::value::derive;

    use super::*;

    /// Every pair of children that 8 bits can hold, against the plain definition.
    #[test]
    fn the_least_key_is_the_best_move() {
        for play in [Play::Normal, Play::Misere] {
            let encoding = Encoding { metric: Metric::Remoteness, play, bits: 8 };
            let fold = Least::<u8>::new(encoding);
            for (a, b) in (0..u8::MAX).flat_map(|a| (0..=a).map(move |b| (a, b))) {
                let moves = [a, b].map(|cell| (1, encoding.decode(cell.into(), 0)));
                let cell = fold.parent_or_terminal(fold.key(a).min(fold.key(b)), 0);
                assert_eq!(
                    encoding.decode(cell.into(), 0),
                    derive(encoding.metric, play, &moves, &mut Vec::new())
                );
            }
        }
    }
}
