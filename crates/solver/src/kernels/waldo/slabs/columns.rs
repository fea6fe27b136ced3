//! Deals a tier, and all before it, to several owners by columns.
//!
//! A move from a column's largest fixed pile, or from a varying one, stays in the column. Only a move
//! from a smaller pile leaves it, and leads from a range of a chunk to one run of cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use heapbase_core::domain::{Block, Index};

use crate::kernels::waldo::slab::{Slab, distances};
use crate::problem::BoxProblem;
use crate::schedule::Unit;

/// A column has at most one part in so many of an owner's share. Smaller ones even out the shares,
/// and send more moves between them.
const PARTS: u64 = 6;
/// A column of this many positions is not worth cutting.
const LEAST_POSITIONS: u64 = 1 << 16;

/// Cells that lie together in one owner's store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holding {
    pub ranks: Range<u64>,
    pub owner: usize,
    /// The number in the store of the first cell.
    pub at: u64,
}

/// A column, by its block in slab 0.
pub(super) struct Shape {
    pub free: usize,
    pub rise: u32,
    lead: Vec<u32>,
    owner: usize,
    /// Where the column starts in its owner's store. Its chunks follow each other there.
    pub at: u64,
}

/// The columns of one tier. The same problem and number of owners give the same on any machine.
pub struct Columns<'a> {
    index: &'a Index,
    piles: usize,
    pub(super) shapes: Vec<Shape>,
    /// The first rank of each chunk, slab by slab, and then the tier's end.
    starts: Vec<u64>,
    /// The cells in each owner's store.
    stores: Vec<u64>,
}

impl<'a> Columns<'a> {
    pub(super) fn new(problem: &'a BoxProblem, piles: usize, owners: usize) -> Self {
        let (index, height) = (&problem.index, problem.index.height());
        let size = |free: usize, rise: u32| index.size(free + 1, rise);
        let least = problem.tuning.grain.unwrap_or(LEAST_POSITIONS);
        let limit = least.max(index.size(piles, height) / (PARTS * owners as u64));

        // Pascal's rule: fix one more pile at the least that it may hold, or raise that least.
        let (mut shapes, mut uncut) = (Vec::new(), vec![(vec![0], piles - 1, height)]);
        while let Some((lead, free, rise)) = uncut.pop() {
            if owners == 1 || free == 0 || size(free, rise) <= limit {
                shapes.push(Shape { free, rise, lead, owner: 0, at: 0 });
            } else {
                let longer = [&[height - rise], &lead[..]].concat();
                uncut.extend([(lead, free, rise - 1), (longer, free - 1, rise)]);
            }
        }

        let mut stores = vec![0; owners];
        let mut emptiest: BinaryHeap<_> = (0..owners).map(|owner| Reverse((0, owner))).collect();
        let mut largest_first: Vec<&mut Shape> = shapes.iter_mut().collect();
        largest_first.sort_by_key(|shape| Reverse(size(shape.free, shape.rise)));
        for shape in largest_first {
            Reverse((shape.at, shape.owner)) = emptiest.pop().unwrap_or_default();
            stores[shape.owner] += size(shape.free, shape.rise);
            emptiest.push(Reverse((stores[shape.owner], shape.owner)));
        }

        let (mut starts, mut rank) = (vec![0], 0);
        for slab in 0..=height {
            for shape in &shapes {
                rank += shape.rise.checked_sub(slab).map_or(0, |rise| index.size(shape.free, rise));
                starts.push(rank);
            }
        }
        debug_assert_eq!(rank, index.size(piles, height));
        Self { index, piles, shapes, starts, stores }
    }

    /// The cells in each owner's store.
    pub fn stores(&self) -> &[u64] {
        &self.stores
    }

    /// How many runs of children the tier's chunks have outside their columns.
    pub(super) fn runs(&self) -> u64 {
        let of_shape = |&Shape { free, rise, .. }: &Shape| {
            (self.piles - 1 - free) as u64 * u64::from(rise * (rise + 1) / 2)
        };
        self.shapes.iter().map(of_shape).sum()
    }

    /// The rank after the tier's last.
    pub fn end(&self) -> u64 {
        self.index.size(self.piles, self.index.height())
    }

    /// The ranks of the tier's slabs, in order. Each needs only the cells before it.
    pub fn slabs(&self) -> impl Iterator<Item = Range<u64>> {
        (1..=self.index.height()).map(|last| Slab::new(self.index, self.piles, last).ranks)
    }

    /// The slab and the column of the cell at `rank`, and how far into their chunk it is.
    pub(super) fn locate(&self, rank: u64) -> (u32, usize, u64) {
        let chunk = self.starts.partition_point(|&start| start <= rank) - 1;
        ((chunk / self.shapes.len()) as u32, chunk % self.shapes.len(), rank - self.starts[chunk])
    }

    /// Where the cells of `ranks` are held, in order. Each holding is within one chunk.
    pub fn holdings(&self, mut ranks: Range<u64>) -> impl Iterator<Item = Holding> {
        std::iter::from_fn(move || {
            let (slab, column, offset) = (!ranks.is_empty()).then(|| self.locate(ranks.start))?;
            let &Shape { free, rise, owner, at, .. } = &self.shapes[column];
            let before = self.index.size(free + 1, rise) - self.index.size(free + 1, rise - slab);
            let end = ranks.end.min(ranks.start - offset + self.index.size(free, rise - slab));
            Some(Holding {
                ranks: std::mem::replace(&mut ranks.start, end)..end,
                owner,
                at: at + before + offset,
            })
        })
    }

    /// The unit for `ranks`, which lie in one chunk. It reads their children in other columns, as runs
    /// that are each as long as `ranks`.
    pub fn unit(&self, ranks: Range<u64>) -> Unit {
        let (slab, column, _) = self.locate(ranks.start);
        let &Shape { free, rise, ref lead, .. } = &self.shapes[column];
        let block =
            Block { start: 0, part: 0..0, free, low: self.index.height() - rise, rise, lead, total: 0 };
        let moves = (1..=slab).flat_map(|amount| distances(self.index, &block, self.piles, slab, amount));
        let reads = moves.filter(|&(m, _)| m > free).map(|(_, back)| ranks.start - back..ranks.end - back);
        Unit { reads: reads.collect(), ranks }
    }
}
