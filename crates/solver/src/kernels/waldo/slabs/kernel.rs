//! The kernel for one machine, which takes each tier as one column.

use std::ops::Range;

use heapbase_core::game::IllegalMove;

use super::solver::{Column, SlabSolver};
use crate::kernels::kernel::Kernel;
use crate::kernels::waldo::slab::Slab;
use crate::problem::BoxProblem;
use crate::schedule::Unit;
use crate::simd::Word;

pub fn kernel(problem: &BoxProblem) -> Box<dyn Kernel + '_> {
    match problem.bits() {
        8 => Box::new(Waldo::<u8>::new(problem)),
        _ => Box::new(Waldo::<u16>::new(problem)),
    }
}

struct Waldo<'a, T> {
    problem: &'a BoxProblem,
    solver: SlabSolver<'a, T>,
    tier: Column<T>,
}

impl<'a, T: Word> Waldo<'a, T> {
    fn new(problem: &'a BoxProblem) -> Self {
        Self { problem, solver: SlabSolver::new(problem), tier: Column::new(0, 0, 0) }
    }
}

impl<T: Word> Kernel for Waldo<'_, T> {
    fn solve(&mut self, finished: &[u8], stage: Range<u64>, out: &mut [u64]) -> Result<(), Box<IllegalMove>> {
        match stage.start {
            0 => out[0] = self.problem.encoding().terminal(0).into(),
            first => self.solver.solve(&self.tier, finished, stage, first, &[], out),
        }
        Ok(())
    }

    fn prepare(&mut self, finished: &[u8], start: u64) -> bool {
        let slab = Slab::at(&self.problem.index, start);
        if self.tier.piles != slab.piles {
            self.tier = Column::new(slab.piles, 0, 0);
        }
        slab.piles > 0 && self.solver.fold(&mut self.tier, finished, &slab)
    }

    /// A slab's first stages need only the start of the slab before, so they are solved while its end
    /// is being written.
    fn unit(&self, ranks: Range<u64>) -> Unit {
        let ranks = ranks.start..ranks.end.min(self.stage_limit(ranks.start));
        Unit::after(if ranks.start == 0 { 0 } else { self.solver.read_limit(ranks.end - 1) }, ranks)
    }

    fn reads_up_to(&self, start: u64) -> u64 {
        Slab::at(&self.problem.index, start).ranks.start
    }

    fn stage_limit(&self, start: u64) -> u64 {
        Slab::at(&self.problem.index, start).ranks.end
    }
}
