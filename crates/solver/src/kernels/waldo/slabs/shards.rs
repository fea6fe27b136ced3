//! The kernel for margins on several machines, each of which holds only its own columns.

use std::collections::HashMap;
use std::ops::Range;

use super::columns::Columns;
use super::solver::{Column, Outside, SlabSolver};
use super::{budget, tail};
use crate::kernels::waldo::slab::Slab;
use crate::problem::BoxProblem;
use crate::simd::Word;

/// Every owner spends about as long on each run that leaves a column as on a thousand moves. Shares gain
/// nothing with fewer moves than this for each run, unless all the runs take only a moment.
const RUN_MOVES: u64 = 4000;
const FEW_RUNS: u64 = 1 << 20;

/// A table that can be solved in shares.
pub struct Shards(pub(in crate::kernels::waldo) BoxProblem);

/// Solves the units of one owner's columns, slab by slab.
pub trait ShardKernel: Send {
    /// Forgets the tier before.
    fn start_tier(&mut self);

    /// Does what must come before any unit of the chunk that starts at rank `start`.
    fn prepare(&mut self, columns: &Columns, store: &[u8], start: u64);

    /// Solves `ranks`, within one chunk, into `out`. `store` holds the owner's columns up to their
    /// slab, and `outside` all that [their unit](Columns::unit) reads.
    fn solve(
        &mut self,
        columns: &Columns,
        store: &[u8],
        ranks: Range<u64>,
        outside: &[Outside],
        out: &mut [u64],
    );
}

impl Shards {
    /// The tiers, in order, as they are dealt to this many owners. The first follows the cell of rank 0.
    pub fn tiers(&self, owners: usize) -> impl DoubleEndedIterator<Item = Columns<'_>> {
        (1..=self.0.index.piles()).map(move |piles| Columns::new(&self.0, piles, owners))
    }

    /// Whether the table is large enough to be dealt to this many owners. A table that is not has one column,
    /// or has very many piles, and so columns of a few cells.
    pub fn suits(&self, owners: usize) -> bool {
        let (index, last) = (&self.0.index, Columns::new(&self.0, self.0.index.piles(), owners));
        let (piles, runs) = (index.piles() as u64, last.runs());
        let moves = (last.end() - index.size(index.piles() - 1, index.height())).saturating_mul(piles);
        last.shapes.len() > 1 && (runs * piles < FEW_RUNS || moves / runs >= RUN_MOVES)
    }

    /// The first rank of the slab from which a run with so many finished cells carries on.
    pub fn slab_start(&self, solved: u64) -> u64 {
        if solved < self.0.positions() { Slab::at(&self.0.index, solved.max(1)).ranks.start } else { solved }
    }

    /// The kernel's working memory, beside a store of this many cells.
    pub fn memory(&self, store: u64) -> u64 {
        budget::fixed(&self.0) + store / tail::LEAST_PARTS * self.0.bits() / 8
    }

    pub fn kernel(&self) -> Box<dyn ShardKernel + '_> {
        match self.0.bits() {
            8 => Box::new(Owner::<u8>::new(&self.0)),
            _ => Box::new(Owner::<u16>::new(&self.0)),
        }
    }
}

struct Owner<'a, T> {
    problem: &'a BoxProblem,
    solver: SlabSolver<'a, T>,
    /// The columns that are begun, by their number in the tier.
    columns: HashMap<usize, Column<T>>,
}

impl<'a, T: Word> Owner<'a, T> {
    fn new(problem: &'a BoxProblem) -> Self {
        Self { problem, solver: SlabSolver::new(problem), columns: HashMap::new() }
    }
}

impl<T: Word> ShardKernel for Owner<'_, T> {
    fn start_tier(&mut self) {
        self.columns.clear();
    }

    fn prepare(&mut self, columns: &Columns, store: &[u8], start: u64) {
        let (index, (raise, number, _)) = (&self.problem.index, columns.locate(start));
        let shape = &columns.shapes[number];
        let (piles, base) = (shape.free + 1, index.height() - shape.rise);
        let origin = Slab::new(index, piles, base).ranks.start.wrapping_sub(shape.at);
        let column = self.columns.entry(number).or_insert_with(|| Column::new(piles, base, origin));
        while self.solver.fold(column, store, &Slab::new(index, piles, base + raise)) {}
    }

    fn solve(
        &mut self,
        columns: &Columns,
        store: &[u8],
        ranks: Range<u64>,
        outside: &[Outside],
        out: &mut [u64],
    ) {
        let (raise, number, offset) = columns.locate(ranks.start);
        let column = &self.columns[&number];
        let start = Slab::new(&self.problem.index, column.piles, column.base + raise).ranks.start + offset;
        self.solver.solve(column, store, start..start + ranks.end - ranks.start, ranks.start, outside, out);
    }
}
