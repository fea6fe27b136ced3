//! The unit of work: a range of cells, from finished cells that it names.

use std::ops::Range;

/// Cells that one call of a kernel solves, on this machine's threads or on another's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    pub ranks: Range<u64>,
    /// The finished cells that the kernel must be given, beyond what it remembers.
    pub reads: Vec<Range<u64>>,
}

impl Unit {
    /// `ranks`, from the table's first `finished` cells.
    pub fn after(finished: u64, ranks: Range<u64>) -> Self {
        debug_assert!(finished <= ranks.start && !ranks.is_empty());
        Self { ranks, reads: std::iter::once(0..finished).collect() }
    }

    /// How many of the table's first cells hold all that the unit reads.
    pub fn read_limit(&self) -> u64 {
        self.reads.iter().map(|read| read.end).max().unwrap_or(0)
    }
}
