//! Gives each thread its view of the lines and of the stage's cells.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ops::Range;

use super::children::Failed;
use super::pipeline::{Pipeline, Tiles};
use crate::simd::Shared;

impl Pipeline<'_> {
    /// Solves `stage`. Each thread calls `solve` once, with its tiles, all the `lines` and all the `cells` of the
    /// stage. A tile touches only the cells and lines of its own positions, and reads the cells that fit under those.
    pub(super) fn run_with<L: Send, C: Send>(
        &self,
        stage: Range<u64>,
        (lines, cells): (&mut [L], &mut [C]),
        solve: impl Fn(Tiles, &[Cell<L>], &[Cell<C>]) -> Result<(), Failed> + Sync,
    ) -> Result<(), Failed> {
        let (lines, cells) = (Shared::new(lines), Shared::new(cells));
        // SAFETY: of two positions on one line, one fits under the other. The pipeline hands out a tile only after
        // acquiring all that was written for the positions that fit under the tile's.
        self.run(stage, &|tiles| unsafe { solve(tiles, lines.view(), cells.view()) })
    }
}
