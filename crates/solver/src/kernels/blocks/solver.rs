//! Solves one block: first the moves from its large heaps, then a level at a time the moves from the
//! small heaps. A *level* is the offsets of one total.

use std::ops::Range;

use heapbase_core::domain::Dictionary;
use heapbase_core::value::read_cell;

use super::options::{Options, Patterns};
use crate::fold::runs::shared;
use crate::fold::{Fold, Kind};
use crate::kernels::cells_of;
use crate::problem::Problem;
use crate::simd::Word;

pub struct Block {
    pub large: Vec<u32>,
    /// The total of the large heaps.
    pub used: u32,
    pub start: u64,
    /// The offsets to solve. Those before are solved.
    pub part: Range<usize>,
}

/// The cells that can be read: those of the stage from the block at `first` on, and before that the finished.
#[derive(Clone, Copy)]
pub struct Known<'a, T> {
    pub finished: &'a [u8],
    /// Whether the finished cells are one bit each.
    pub packed: bool,
    pub first: u64,
    pub stage: &'a [T],
}

impl<'a, T: Word> Known<'a, T> {
    /// The first `length` cells of the block at `start`.
    #[inline(always)]
    pub fn cells<'r>(&self, start: u64, length: usize, unpacked: &'r mut Vec<T>) -> &'r [T]
    where
        'a: 'r,
    {
        match start.checked_sub(self.first) {
            _ if length == 0 => &[],
            Some(at) => &self.stage[at as usize..][..length],
            None if !self.packed => &cells_of(self.finished)[start as usize..][..length],
            None => {
                let cell = |rank| T::cut(read_cell(self.finished, 1, rank));
                unpacked.clear();
                unpacked.extend((start..start + length as u64).map(cell));
                unpacked
            }
        }
    }
}

/// One thread's means of solving blocks.
pub struct BlockSolver<'a, F: Fold> {
    problem: &'a Problem<Dictionary>,
    options: &'a Options,
    patterns: &'a Patterns,
    known: Known<'a, F::Cell>,
    summaries: Vec<F::Part>,
    unpacked: Vec<F::Cell>,
    reads: Vec<Read>,
    pool: Vec<F::Part>,
}

impl<'a, F: Fold> BlockSolver<'a, F> {
    pub fn new(
        problem: &'a Problem<Dictionary>,
        options: &'a Options,
        patterns: &'a Patterns,
        known: Known<'a, F::Cell>,
    ) -> Self {
        Self {
            problem,
            options,
            patterns,
            known,
            summaries: vec![],
            unpacked: vec![],
            reads: vec![],
            pool: vec![],
        }
    }

    /// The block's cells, up to the end of its part. No Grundy value so far is above `most`.
    pub fn solve(&mut self, fold: F, most: u32, block: &Block) -> Vec<F::Cell> {
        let mut limit = (most + 1) | 63;
        loop {
            let attempt = self.problem.vectors.run_on::<F::Cell, _>(
                #[inline(always)]
                |_| self.attempt(fold.up_to(limit), limit, block),
            );
            match attempt {
                Some(cells) => return cells,
                None => limit += 64,
            }
        }
    }

    /// Solves a block, unless a Grundy value reaches `limit`.
    #[inline(always)]
    fn attempt(&mut self, fold: F, limit: u32, block: &Block) -> Option<Vec<F::Cell>> {
        let (index, encoding, width) = (&self.problem.index, self.problem.encoding(), fold.width());
        let limit = if Kind::of(encoding) == Kind::Mex { limit.into() } else { u64::MAX };
        let stuck = block.large.iter().all(|&heap| self.options.of(heap).is_empty());
        self.summaries.clear();
        self.summaries.resize(index.block_length(block.used) as usize * width, F::NONE);
        self.large_moves(fold, block);

        let mut cells = Vec::with_capacity(block.part.end);
        cells.extend(self.known.cells(block.start, block.part.start, &mut self.unpacked));
        let mut waiting = Vec::new();
        for small in (0..).skip_while(|&small| index.level(small + 1) <= block.part.start as u64) {
            let total = block.used + small;
            self.small_moves(fold, small, &cells, &mut waiting);
            for at in cells.len()..block.part.end.min(index.level(small + 1) as usize) {
                while let Some((parent, child)) = waiting.pop_if(|(parent, _)| *parent as usize <= at) {
                    fold.add(shared(&mut self.summaries), parent as usize, cells[child as usize]);
                }
                let cell = match stuck && self.patterns.stuck[at] {
                    true => F::Cell::cut(encoding.terminal(total)),
                    false => fold.conclude(&self.summaries[at * width..][..width], total),
                };
                cells.push(Some(cell).filter(|&cell| u64::from(cell.into()) < limit)?);
            }
            if cells.len() == block.part.end {
                break;
            }
        }
        Some(cells)
    }

    #[inline(always)]
    fn large_moves(&mut self, fold: F, block: &Block) {
        let (part, width) = (block.part.clone(), fold.width());
        list_reads(&self.problem.index, self.options, block, &mut self.reads);
        let summaries = &mut self.summaries[part.start * width..part.end * width];
        for reads in self.reads.chunk_by(|a, b| a.0 == b.0) {
            let offsets = reads[0].0.map(|pattern| &self.patterns.maps[pattern][part.clone()]);
            // Blocks that share a pattern are joined as they lie, so that it is applied once.
            let pooled = offsets.filter(|_| reads.len() > 1 && width == 1 && part.start == 0);
            self.pool.clear();
            self.pool.resize(pooled.map_or(0, |_| reads[0].2), F::NONE);
            for &(_, start, length) in reads {
                let children = self.known.cells(start, length, &mut self.unpacked);
                match offsets {
                    None => fold.add_each(summaries, children[part.clone()].iter().copied()),
                    Some(_) if pooled.is_some() => fold.add_each(&mut self.pool, children.iter().copied()),
                    Some(offsets) => {
                        fold.add_each(summaries, offsets.iter().map(|&at| children[at as usize]))
                    }
                }
            }
            if let Some(offsets) = pooled {
                let pool = &self.pool[..];
                F::join_each(summaries, offsets.iter().map(|&at| pool[at as usize]));
            }
        }
    }

    /// The moves from the small heaps of one level. Those that take nothing stay within it, and are put
    /// in `waiting` as the offsets of parent and child, the last parent first.
    #[inline(always)]
    fn small_moves(&mut self, fold: F, total: u32, cells: &[F::Cell], waiting: &mut Vec<(u32, u32)>) {
        let (index, maps) = (&self.problem.index, &self.patterns.maps);
        let summaries = &mut self.summaries[..];
        waiting.clear();
        for heap in 1..=index.small().min(total) {
            let rest = index.level(total - heap) as usize..index.level(total - heap + 1) as usize;
            let parents = &maps[heap as usize - 1][rest.clone()];
            for made in self.options.of(heap) {
                match made.pattern.map(|pattern| &maps[pattern][rest.clone()]) {
                    Some(children) if made.take == 0 => {
                        waiting.extend(parents.iter().copied().zip(children.iter().copied()))
                    }
                    Some(children) => {
                        add_at(fold, summaries, parents, children.iter().map(|&at| cells[at as usize]))
                    }
                    None => add_at(fold, summaries, parents, cells[rest.clone()].iter().copied()),
                }
            }
        }
        last_parent_first(waiting);
    }
}

/// A move from a large heap: its pattern, and the start and length of the cells that it reads.
type Read = (Option<usize>, u64, usize);

/// Puts in `reads` the moves from a block's large heaps, in the order of their patterns.
fn list_reads(index: &Dictionary, options: &Options, block: &Block, reads: &mut Vec<Read>) {
    reads.clear();
    let mut heaps = Vec::new();
    for (i, &heap) in block.large.iter().enumerate().filter(|&(i, heap)| block.large.get(i + 1) != Some(heap))
    {
        for made in options.of(heap) {
            heaps.clone_from(&block.large);
            heaps.remove(i);
            for &heap in &made.large {
                heaps.insert(heaps.partition_point(|&other| other >= heap), heap);
            }
            let (start, used) = index.block_start(&heaps);
            reads.push((made.pattern, start, index.block_length(used + made.take) as usize));
        }
    }
    reads.sort_unstable();
}

fn last_parent_first(waiting: &mut [(u32, u32)]) {
    waiting.sort_by_key(|&(parent, _)| std::cmp::Reverse(parent));
}

/// Adds one child to the summary of each of `parents`.
#[inline(always)]
fn add_at<F: Fold>(
    fold: F,
    summaries: &mut [F::Part],
    parents: &[u32],
    children: impl Iterator<Item = F::Cell>,
) {
    let pairs = parents.iter().map(|&parent| parent as usize).zip(children);
    if fold.width() == 1 {
        for (parent, child) in pairs {
            summaries[parent] = F::join(summaries[parent], fold.of(child).1);
        }
    } else {
        pairs.for_each(|(parent, child)| fold.add(shared(summaries), parent, child));
    }
}
