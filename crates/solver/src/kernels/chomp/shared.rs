//! The cells that a tile reads and writes while other threads solve other tiles.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ops::Range;

use super::Geometry;
use super::bar::Block;
use crate::simd::Shared;

/// The finished cells, and the cells of the stage from rank `first`, as one tile sees them.
pub struct TileCells<'a, T> {
    finished: &'a [T],
    stage: &'a [Cell<T>],
    first: u64,
}

impl Geometry<'_> {
    /// Calls `solve` on the tiles of `ranks`. `out` holds the stage, from rank `first`.
    pub(super) fn each_tile_with<T: Send + Sync>(
        &self,
        ranks: Range<u64>,
        (finished, out, first): (&[T], &mut [T], u64),
        solve: impl Fn(Range<u64>, TileCells<T>) + Sync,
    ) {
        let out = Shared::new(out);
        self.each_tile(ranks, &|ranks| {
            // SAFETY: a tile writes only its own cells, and reads only their children. The wavefront joins the tiles
            // of those children before this tile begins, and joins this tile before the tile of any parent.
            let stage = unsafe { out.view() };
            solve(ranks, TileCells { finished, stage, first });
        });
    }
}

impl<'a, T> TileCells<'a, T> {
    /// The cells of a block of the tile.
    #[inline(always)]
    pub fn of(&self, block: &Block) -> &'a [Cell<T>] {
        &self.stage[(block.start - self.first) as usize..][..block.length]
    }

    /// A run of the children of `block`: the part that is finished, and the part in the stage.
    #[inline(always)]
    pub fn children(&self, block: &Block, start: u64, length: usize) -> [&'a [T]; 2] {
        let old = (self.first.saturating_sub(start) as usize).min(length);
        let new = &self.stage[..(block.start - self.first) as usize]
            [start.saturating_sub(self.first) as usize..][..length - old];
        // SAFETY: these cells come before the block, so they are written already and no longer change. A `Cell<T>` is
        // laid out as a `T`.
        let new = unsafe { std::slice::from_raw_parts(new.as_ptr().cast(), new.len()) };
        [&self.finished[(start as usize).min(self.finished.len())..][..old], new]
    }
}
