//! Where the children of Chomp's positions lie.
//!
//! A *block* fixes all rows but the k longest, which are free to be any length from `low` up. Its
//! positions are consecutive. A *bite* (r, c) cuts row r and all after it down to c squares:
//!
//! ```text
//!              low
//!               v
//!    free   o o o i i i i      i: an inner bite, which stays in the block
//!    rows   o o o i i          o: an outer bite, which leaves it
//!    fixed  o o o
//!    rows   o
//! ```
//!
//! What an outer bite leaves depends only on the free rows before r, whose number is its *level*.
//! So over the block its children are one run of cells, with one cell for each way to fill those rows.

use std::ops::Range;

use heapbase_core::domain::Staircase;

/// No free row of a block rises further than this, unless it is the only one.
const MAX_RISE: u32 = 90;
/// The most free rows.
const MAX_FREE: usize = 64;

/// The positions that fit under one bar, in the order of the table.
pub struct Bar {
    caps: Vec<u32>,
    /// For each k, and each length: the ways to fill the first k rows with none shorter.
    counts: Vec<Vec<u64>>,
    /// The most positions in a block.
    limit: u64,
    /// The same for a *plane*, in which two rows are free, if that is more.
    plane: u64,
}

/// A block; or, if one row is free, a part of a block.
pub struct Block<'a> {
    pub start: u64,
    pub length: usize,
    pub free: usize,
    pub low: u32,
    /// The first position, with its empty rows.
    pub rows: &'a [u32],
}

/// The fillings `from..from + length` of some rows are the beginnings of the fillings `to..to + length` of one row more.
pub struct Extension {
    pub to: usize,
    pub from: usize,
    pub length: usize,
}

impl Bar {
    /// `stairs` has no total.
    pub fn new(stairs: &Staircase, limit: u64, plane: u64) -> Self {
        let caps = stairs.caps().to_vec();
        let counts =
            |k: usize| (0..caps[k.saturating_sub(1)] + 2).map(|low| stairs.ways(k, low, 0)).collect();
        Self { counts: (0..=caps.len()).map(counts).collect(), caps, limit, plane }
    }

    pub fn caps(&self) -> &[u32] {
        &self.caps
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn bytes(&self) -> u64 {
        self.counts.iter().map(|count| 8 * count.len() as u64).sum()
    }

    /// The ways to fill the first `k` rows with none shorter than `low`.
    #[inline(always)]
    pub fn count(&self, k: usize, low: u32) -> u64 {
        self.counts[k][low as usize]
    }

    /// The ranks that `length` squares in `row` put after a position. Over all rows, these add up
    /// to all that are after it.
    #[inline(always)]
    pub fn after(&self, row: usize, length: u32) -> u64 {
        self.count(row + 1, length + 1)
    }

    pub fn positions(&self) -> u64 {
        self.count(self.caps.len(), 0)
    }

    /// Whether the block of several free rows is small enough to have its [shape](super::shapes) kept.
    #[inline(always)]
    pub fn has_shape(&self, free: usize, low: u32) -> bool {
        free <= MAX_FREE && self.caps[0] - low <= MAX_RISE && self.count(free, low) <= self.limit
    }

    /// Whether a block is solved whole.
    #[inline(always)]
    fn is_whole(&self, free: usize, low: u32) -> bool {
        (free == 2 && self.count(free, low) <= self.plane) || self.has_shape(free, low)
    }

    /// About how many free rows and positions the block has that holds a position.
    pub fn block_around(&self, rows: &[u32]) -> (usize, u64) {
        let free =
            (2..=rows.len()).take_while(|&free| self.is_whole(free, rows[free - 1])).last().unwrap_or(1);
        (free, self.count(free, rows[free - 1]).min(self.limit.max(self.plane)))
    }

    /// Calls `solve` on blocks that make up `ranks`, in order.
    pub fn each_block(&self, ranks: Range<u64>, mut solve: impl FnMut(&Block)) {
        let mut rows = vec![0; self.caps.len()];
        self.split(self.caps.len(), 0, self.positions(), &mut rows, &ranks, &mut solve);
    }

    /// The same within the block that ends at `end`, by Pascal's rule.
    fn split(
        &self,
        free: usize,
        low: u32,
        end: u64,
        rows: &mut [u32],
        ranks: &Range<u64>,
        solve: &mut dyn FnMut(&Block),
    ) {
        if free == 1 {
            let first = end - self.count(1, low);
            let (mut start, end) = (first.max(ranks.start), end.min(ranks.end));
            while start < end {
                let length = self.limit.max(self.plane).min(end - start);
                rows[0] = low + (start - first) as u32;
                solve(&Block { start, length: length as usize, free, low: rows[0], rows });
                start += length;
            }
            return;
        }
        for low in low..=self.caps[free - 1] {
            let start = end - self.count(free, low);
            if start >= ranks.end {
                return;
            }
            if ranks.start <= start && end <= ranks.end && self.is_whole(free, low) {
                rows[..free].fill(low);
                return solve(&Block { start, length: (end - start) as usize, free, low, rows });
            }
            let middle = end - self.count(free, low + 1);
            if middle > ranks.start {
                rows[free - 1] = low;
                self.split(free - 1, low, middle, rows, ranks, solve);
            }
        }
    }

    /// The length of a run of the block's children, at a level.
    #[inline(always)]
    pub fn run_length(&self, block: &Block, level: usize) -> usize {
        if level == block.free { block.length } else { self.count(level, block.low) as usize }
    }

    /// Calls `visit` with the level, first rank and length of the run of each outer bite.
    #[inline(always)]
    pub fn outer_bites(&self, block: &Block, mut visit: impl FnMut(usize, u64, usize)) {
        let (free, whole) = (block.free, self.count(block.free, block.low));
        let mut longer = block.rows.len();
        for column in 0..block.low {
            while block.rows[longer - 1] <= column {
                longer -= 1;
            }
            let mut start = block.start;
            for row in (free..longer).rev() {
                start -= self.after(row, column) - self.after(row, block.rows[row]);
                visit(free, start, block.length);
            }
            let mut end = start + whole;
            // The poisoned corner is never taken.
            for row in (usize::from(column == 0)..free).rev() {
                end -= self.after(row, column);
                let length = self.count(row, block.low);
                visit(row, end - length, length as usize);
            }
        }
    }

    /// How the ways to fill `level` rows extend by one more, for each length of that row.
    #[inline(always)]
    pub fn extensions(&self, block: &Block, level: usize) -> impl Iterator<Item = Extension> {
        let lengths = &self.counts[level][block.low as usize..=self.caps[level] as usize];
        lengths.iter().scan(0, |to, &length| {
            *to += length as usize;
            let [from, length] = [lengths[0] - length, length].map(|count| count as usize);
            Some(Extension { to: *to - length, from, length })
        })
    }
}
