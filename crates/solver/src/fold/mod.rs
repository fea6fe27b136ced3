//! The recurrence: how a cell follows from its children's cells, taken in any order and any grouping.
//!
//! A *summary* is what must be known of some children. Each metric has one of two folds:
//!
//! | Metric | Fold | Summary | The parent's cell |
//! |---|---|---|---|
//! | margin | [`Least`] | The least cell | `WIN + total - least` |
//! | outcome | [`Least`] | The least cell | `1 - least` |
//! | remoteness | [`Least`] | The quickest loss, or else the slowest win | One more than that child's |
//! | Grundy | [`Mex`] | The set of values | The least number that is not in the set |
//!
//! A child that is added twice does no harm. Kernels of one-bit cells work on whole words instead, by the rule
//! that a position is a loss if no child is.

mod least;
mod mex;
pub mod runs;

use std::cell::Cell;

use heapbase_core::value::{Encoding, Recurrence};

pub use self::least::{BLOCK, Least};
pub use self::mex::Mex;
use self::runs::{Item, merge, shared};
use crate::simd::Word;

/// Which fold a metric has. Kernels ask this, and never for a metric's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Least,
    Mex,
}

impl Kind {
    pub fn of(encoding: Encoding) -> Self {
        match Recurrence::of(encoding.metric) {
            Recurrence::LeastCell { .. } | Recurrence::QuickestWin => Self::Least,
            Recurrence::Mex => Self::Mex,
            Recurrence::GreatestLead => unreachable!("no `Problem` has the lead"),
        }
    }
}

/// A metric, on arrays of summaries. Each summary is [`width`](Fold::width) parts in a row.
pub trait Fold: Copy + Send + Sync + 'static {
    type Cell: Word;
    type Part: bytemuck::Pod + Send + Sync;

    /// Each part of the summary of no children.
    const NONE: Self::Part;

    /// The same fold, for summaries of Grundy values up to `most`.
    fn up_to(self, _most: u32) -> Self {
        self
    }

    #[inline(always)]
    fn width(self) -> usize {
        1
    }

    /// The summary of one child: the number of the only part that is not `NONE`, and that part.
    fn of(self, child: Self::Cell) -> (usize, Self::Part);

    fn join(a: Self::Part, b: Self::Part) -> Self::Part;

    /// The cell of a position that has `total` counters and a move.
    fn conclude(self, summary: &[Self::Part], total: u32) -> Self::Cell;

    /// Adds a child to the summary numbered `at`.
    #[inline(always)]
    fn add(self, summaries: &[Cell<Self::Part>], at: usize, child: Self::Cell) {
        let (place, part) = self.of(child);
        let into = &summaries[at * self.width() + place];
        into.set(Self::join(into.get(), part));
    }

    /// Adds one child to each summary, from the first.
    #[inline(always)]
    fn add_each(self, summaries: &mut [Self::Part], children: impl Iterator<Item = Self::Cell>) {
        match self.width() {
            1 => Self::join_each(summaries, children.map(|child| self.of(child).1)),
            _ => children.enumerate().for_each(|(at, child)| self.add(shared(summaries), at, child)),
        }
    }

    /// Joins `others` into `summaries`, part by part.
    #[inline(always)]
    fn join_each(summaries: &mut [Self::Part], others: impl Iterator<Item = Self::Part>) {
        summaries.iter_mut().zip(others).for_each(|(into, other)| *into = Self::join(*into, other));
    }

    /// Like [`add_each`](Fold::add_each), where either side may be shared with other threads.
    #[inline(always)]
    fn add_run(self, summaries: &[Cell<Self::Part>], children: &[impl Item<Self::Cell>]) {
        children.iter().enumerate().for_each(|(at, child)| self.add(summaries, at, child.item()));
    }

    /// Like [`join_each`](Fold::join_each), where either side may be shared with other threads.
    #[inline(always)]
    fn join_run(summaries: &[Cell<Self::Part>], others: &[impl Item<Self::Part>]) {
        merge(summaries, others, Self::join);
    }

    /// Joins two vectors of summaries that have one part each.
    #[inline(always)]
    fn join_lanes<const N: usize>(mut a: [Self::Part; N], b: [Self::Part; N]) -> [Self::Part; N] {
        for lane in 0..N {
            a[lane] = Self::join(a[lane], b[lane]);
        }
        a
    }

    /// The cells of a vector of such summaries, for positions of one total; and the summary of each of those cells.
    #[inline(always)]
    fn conclude_lanes<const N: usize>(
        self,
        summaries: [Self::Part; N],
        total: u32,
    ) -> ([Self::Cell; N], [Self::Part; N]) {
        let (mut cells, mut own) = ([Self::Cell::ZERO; N], summaries);
        for lane in 0..N {
            cells[lane] = self.conclude(&[summaries[lane]], total);
            own[lane] = self.of(cells[lane]).1;
        }
        (cells, own)
    }

    /// Concludes a row of positions that have a move, and whose totals rise by one from `total`. If the row lies on
    /// a `line`, each position has the positions before it as children too, and the line's summary takes them in.
    ///
    /// `summaries` and `cells` have room for [`BLOCK`] more positions than `length`, and that room is spoilt.
    #[inline(always)]
    fn conclude_row(
        self,
        summaries: &mut [Self::Part],
        cells: &mut [Self::Cell],
        (length, total): (usize, u32),
        line: Option<&[Cell<Self::Part>]>,
    ) {
        let summaries = summaries.chunks_exact_mut(self.width());
        for ((cell, summary), total) in cells[..length].iter_mut().zip(summaries).zip(total..) {
            line.into_iter().for_each(|line| Self::join_each(summary, line.iter().map(Cell::get)));
            *cell = self.conclude(summary, total);
            line.into_iter().for_each(|line| self.add(line, 0, *cell));
        }
    }
}

/// The bytes of one summary, where no Grundy value is above `most` and sets come in parts of `words` words.
pub fn summary_bytes(encoding: Encoding, most: u32, words: usize) -> u64 {
    match Kind::of(encoding) {
        Kind::Least => encoding.bits.div_ceil(8).into(),
        Kind::Mex => (u64::from(most) / 8 + 1).next_multiple_of(8 * words as u64),
    }
}

/// Makes something from any fold.
pub trait Build {
    type Output;

    fn build<F: Fold>(self, fold: F) -> Self::Output;
}

/// Builds with the fold of a table, whose one-bit cells count as bytes. A set of Grundy values comes in parts of
/// `WORDS` words: 1 to save memory, or 4 to fill a vector.
pub fn build<const WORDS: usize, B: Build>(encoding: Encoding, builder: B) -> B::Output
where
    [u64; WORDS]: bytemuck::Pod,
{
    match (Kind::of(encoding), encoding.bits) {
        (Kind::Least, ..=8) => builder.build(Least::<u8>::new(encoding)),
        (Kind::Least, 16) => builder.build(Least::<u16>::new(encoding)),
        (Kind::Least, _) => builder.build(Least::<u32>::new(encoding)),
        (Kind::Mex, 8) => builder.build(Mex::<u8, WORDS>::new()),
        (Kind::Mex, 16) => builder.build(Mex::<u16, WORDS>::new()),
        (Kind::Mex, _) => builder.build(Mex::<u32, WORDS>::new()),
    }
}
