//! Chomp's margins, remoteness and Grundy values, a [block](super::bar) at a time.
//!
//! ```text
//! level(r)[first r rows] = level(r - 1)[first r - 1 rows], with the runs of the outer bites of level r
//! cell(p)                = from level(k)[p], once p's inner children have added themselves there
//! ```
//!
//! Each level is an array of [summaries](crate::fold). Nothing outlasts a block, and only the children of the
//! block's own positions are read.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use heapbase_core::game::IllegalMove;

use super::Geometry;
use super::bar::{Block, Extension};
use super::shared::TileCells;
use crate::fold::runs::{aligned, copy, shared};
use crate::fold::{BLOCK, Fold};
use crate::kernels::{Kernel, cells_of};
use crate::simd::Word;

/// The runs that are read side by side.
const PASS: usize = 4;

pub struct ChompCells<'a, F> {
    pub geometry: Geometry<'a>,
    pub fold: F,
}

impl<F: Fold> Kernel for ChompCells<'_, F> {
    fn solve(&mut self, finished: &[u8], stage: Range<u64>, out: &mut [u64]) -> Result<(), Box<IllegalMove>> {
        let (geometry, fold, out) = (&self.geometry, self.fold, cast_slice_mut(out));
        // There is no move from the empty bar, nor from the poisoned square alone.
        for rank in stage.start..stage.end.min(2) {
            out[(rank - stage.start) as usize] =
                F::Cell::cut(geometry.problem.encoding().terminal(rank as u32));
        }
        geometry.each_tile_with(
            stage.start.max(2)..stage.end,
            (cells_of(finished), out, stage.start),
            |ranks, cells| {
                let mut tile = Tile {
                    geometry,
                    fold,
                    cells,
                    words: Vec::new(),
                    levels: Vec::new(),
                    runs: Vec::new(),
                    row: Vec::new(),
                };
                geometry.bar.each_block(ranks, |block| {
                    geometry.problem.vectors.run_on::<F::Cell, _>(
                        #[inline(always)]
                        |_| tile.solve(block),
                    );
                });
            },
        );
        Ok(())
    }

    fn reads_up_to(&self, start: u64) -> u64 {
        start
    }
}

/// One thread's solver of a tile.
struct Tile<'a, F: Fold> {
    geometry: &'a Geometry<'a>,
    fold: F,
    cells: TileCells<'a, F::Cell>,
    /// The memory of the levels' summaries.
    words: Vec<u64>,
    /// The number of each level's first summary.
    levels: Vec<usize>,
    /// Each level's runs of children.
    runs: Vec<Vec<&'a [F::Cell]>>,
    /// The cells of a block of one free row.
    row: Vec<F::Cell>,
}

impl<F: Fold> Tile<'_, F> {
    #[inline(always)]
    fn solve(&mut self, block: &Block) {
        let (Geometry { bar, shapes, .. }, total) = (self.geometry, block.rows.iter().sum::<u32>());
        let shape = (block.free > 1).then(|| shapes.of(bar, block));
        // No Grundy value is above the number of squares.
        let extra = shape.map_or(block.length as u32, |shape| shape.extra[block.length - 1].into());
        let Self { cells, words, levels, runs, row, .. } = self;
        let (fold, out) = (self.fold.up_to(total + extra), cells.of(block));
        let width = fold.width();

        levels.clear();
        levels.push(0);
        (0..=block.free).for_each(|level| levels.push(levels[level] + bar.run_length(block, level)));
        let parts = levels[block.free + 1] * width;
        let summaries: &mut [F::Part] = aligned(words, parts + BLOCK);
        summaries[..parts].fill(F::NONE);

        runs.resize_with(runs.len().max(block.free + 1), Vec::new);
        bar.outer_bites(
            block,
            #[inline(always)]
            |level, start, length| {
                let [old, new] = cells.children(block, start, length);
                if width == 1 && (old.is_empty() || new.is_empty()) {
                    runs[level].push(if old.is_empty() { new } else { old });
                } else {
                    fold.add_each(&mut summaries[levels[level] * width..], old.iter().copied());
                    fold.add_each(&mut summaries[(levels[level] + old.len()) * width..], new.iter().copied());
                }
            },
        );
        for (level, runs) in runs[..=block.free].iter_mut().enumerate() {
            add_runs(fold, &mut summaries[levels[level]..levels[level + 1]], runs);
            runs.clear();
        }

        let Some(shape) = shape else {
            // Level 0 sums up the row's own line.
            let (line, summaries) = summaries.split_at_mut(width);
            row.resize(block.length + BLOCK, F::Cell::ZERO);
            fold.conclude_row(summaries, row, (block.length, total), Some(shared(line)));
            return copy(out, row);
        };
        for level in 0..block.free {
            let (lower, upper) = summaries.split_at_mut(levels[level + 1] * width);
            for Extension { to, from, .. } in bar.extensions(block, level) {
                F::join_each(
                    &mut upper[to * width..],
                    lower[(levels[level] + from) * width..].iter().copied(),
                );
            }
        }
        let summaries = &mut summaries[levels[block.free] * width..];
        for (at, (out, &extra)) in out.iter().zip(&shape.extra).enumerate() {
            let cell = fold.conclude(&summaries[at * width..][..width], total + u32::from(extra));
            let (place, part) = fold.of(cell);
            for parent in shape.parents(at) {
                let into = &mut summaries[parent * width + place];
                *into = F::join(*into, part);
            }
            out.set(cell);
        }
    }
}

/// Adds runs of children to summaries of one part each, several runs to each pass.
#[inline(always)]
fn add_runs<F: Fold>(fold: F, summaries: &mut [F::Part], runs: &[&[F::Cell]]) {
    let length = summaries.len();
    for runs in runs.chunks(PASS) {
        // A child that is added twice does no harm.
        let runs: [_; PASS] = std::array::from_fn(|i| &runs[i.min(runs.len() - 1)][..length]);
        for at in 0..length {
            summaries[at] = runs.iter().fold(summaries[at], |all, run| F::join(all, fold.of(run[at]).1));
        }
    }
}
