//! Shares a stage's blocks among the threads.
//!
//! A move from a large heap lowers the large heaps' total, or else keeps it and adds a large heap. So
//! blocks that agree in both need nothing from each other.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use heapbase_core::domain::Dictionary;
use heapbase_core::game::IllegalMove;

use super::options::{Options, Patterns};
use super::solver::{Block, BlockSolver, Known};
use crate::fold::{Fold, Kind};
use crate::kernels::{Kernel, cells_of};
use crate::problem::Problem;
use crate::simd::Word;

pub struct Blocks<'a, F: Fold> {
    problem: &'a Problem<Dictionary>,
    options: &'a Options,
    patterns: Patterns,
    fold: F,
    /// The greatest Grundy value so far; 0 for another metric.
    most: u32,
    /// The cells of the stage in hand, from the start of its first block.
    stage: Vec<F::Cell>,
}

impl<'a, F: Fold> Blocks<'a, F> {
    pub fn new(problem: &'a Problem<Dictionary>, options: &'a Options, fold: F) -> Self {
        Self {
            problem,
            options,
            patterns: options.patterns(&problem.index, problem.workers()),
            fold,
            most: 0,
            stage: Vec::new(),
        }
    }

    fn greatest(&self, cells: &[F::Cell]) -> u32 {
        let values = if Kind::of(self.problem.encoding()) == Kind::Mex { cells } else { &[] };
        values.iter().copied().max().map_or(0, Into::into).max(self.most)
    }
}

/// The blocks that meet `stage`, in lists that need only the lists before. `keep_total` is whether some move takes
/// nothing.
fn levels(index: &Dictionary, stage: &Range<u64>, keep_total: bool) -> Vec<Vec<Block>> {
    let (mut large, mut levels) = (Vec::new(), BTreeMap::<_, Vec<Block>>::new());
    index.unrank(stage.start, &mut large);
    large.retain(|&heap| heap > index.small());
    let (mut start, mut used) = index.block_start(&large);
    while start < stage.end {
        let end = start + index.block_length(used);
        let part = stage.start.saturating_sub(start) as usize..(end.min(stage.end) - start) as usize;
        let level = (used, Reverse(if keep_total { large.len() } else { 0 }));
        levels.entry(level).or_default().push(Block { large: large.clone(), used, start, part });
        (start, used) = (end, index.next_block(&mut large).unwrap_or(0));
    }
    levels.into_values().collect()
}

impl<F: Fold> Kernel for Blocks<'_, F> {
    fn solve(&mut self, finished: &[u8], stage: Range<u64>, out: &mut [u64]) -> Result<(), Box<IllegalMove>> {
        let (levels, packed) =
            (levels(&self.problem.index, &stage, self.options.keep_total()), self.problem.bits() == 1);
        let first = levels.iter().flatten().map(|block| block.start).min().unwrap_or(stage.start);
        let skipped = (stage.start - first) as usize;
        let before = Known { finished, packed, first: u64::MAX, stage: &[] };
        self.stage = before.cells(first, skipped, &mut Vec::new()).to_vec();
        self.stage.resize((stage.end - first) as usize, F::Cell::default());

        for blocks in &levels {
            let &mut Self { problem, options, fold, most, ref patterns, ref stage } = self;
            let known = Known { finished, packed, first, stage };
            let solver = || BlockSolver::new(problem, options, patterns, known);
            let solved: Vec<_> =
                problem.workers().map_with(blocks, solver, |solver, block| solver.solve(fold, most, block));
            for (block, cells) in blocks.iter().zip(solved) {
                self.most = self.greatest(&cells);
                self.stage[(block.start - first) as usize..][..cells.len()].copy_from_slice(&cells);
            }
        }

        let cells = &self.stage[skipped..];
        if packed {
            out[..(stage.start % 64 + cells.len() as u64).div_ceil(64) as usize].fill(0);
            for (&cell, bit) in cells.iter().zip((stage.start % 64) as usize..) {
                out[bit / 64] |= u64::from(cell == F::Cell::ONE) << (bit % 64);
            }
        } else {
            bytemuck::cast_slice_mut(out)[..cells.len()].copy_from_slice(cells);
        }
        Ok(())
    }

    fn reads_up_to(&self, start: u64) -> u64 {
        start
    }

    fn replay_start(&self, solved: u64) -> u64 {
        if Kind::of(self.problem.encoding()) == Kind::Mex { 0 } else { solved }
    }

    fn replay(&mut self, finished: &[u8], stage: Range<u64>) {
        self.most = self.greatest(&cells_of(finished)[stage.start as usize..stage.end as usize]);
    }
}
