//! The cells of the stage in hand, 32 bits each until the stage is done.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use heapbase_core::value::{Encoding, read_cell};

use crate::error::Error;
use crate::host::Workers;
use crate::problem::Problem;

/// The words of output that a thread packs at a time.
const SHARE_WORDS: usize = 1 << 13;

/// Threads write different cells, and joins order all use of each cell.
pub struct Stage {
    encoding: Encoding,
    start: u64,
    cells: Vec<AtomicU32>,
}

impl Stage {
    pub fn new(problem: &Problem, longest: u64) -> Result<Self, Error> {
        let mut cells = Vec::new();
        let reserved = cells.try_reserve_exact(longest as usize);
        reserved.map_err(|cause| Error::TooLarge(format!("working memory was refused: {cause}")))?;
        Ok(Self { encoding: problem.encoding(), start: 0, cells })
    }

    pub fn begin(&mut self, ranks: &Range<u64>) {
        self.start = ranks.start;
        self.cells.resize_with((ranks.end - ranks.start) as usize, AtomicU32::default);
    }

    /// The cell at `rank`, in this stage or among the `finished` cells.
    #[inline(always)]
    pub fn get(&self, finished: &[u8], rank: u64) -> u32 {
        match self.cells.get(rank.wrapping_sub(self.start) as usize) {
            Some(cell) => cell.load(Relaxed),
            None => read_cell(finished, self.encoding.bits, rank),
        }
    }

    /// Stores the cell of a position with `total` counters, which is `None` if the position has no move.
    #[inline(always)]
    pub fn set(&self, rank: u64, total: u32, cell: Option<u32>) {
        let cell = cell.unwrap_or_else(|| self.encoding.terminal(total));
        self.cells[(rank - self.start) as usize].store(cell, Relaxed);
    }

    /// Narrows the cells into `out`, as [a kernel](crate::kernels::Kernel::solve) leaves them.
    pub fn pack(&self, workers: Workers, out: &mut [u64]) {
        let (bits, cells) = (self.encoding.bits as usize, &self.cells);
        let skipped = if bits == 1 { (self.start % 64) as usize } else { 0 };
        let (per_word, end) = (64 / bits, skipped + cells.len());
        workers.each(out[..end.div_ceil(per_word)].chunks_mut(SHARE_WORDS).enumerate(), |(share, words)| {
            for (word, first) in words.iter_mut().zip((share * SHARE_WORDS * per_word..).step_by(per_word)) {
                let placed = |place: usize| {
                    u64::from(cells[place - skipped].load(Relaxed)) << ((place - first) * bits)
                };
                *word = (first.max(skipped)..end.min(first + per_word)).map(placed).sum();
            }
        });
    }
}
