//! For long rows, where a position has far more bites than rows: one run for each row of a
//! [block](super::bar), in place of one for each outer bite.
//!
//! Remove t rows of one length from a position: what remains names a *line* of set t, numbered by
//! its own rank. A line's positions come in order of that length, and each leaves a bit for the next.
//! With `lost(p, r)` for "some bite in row r of p leads to a loss":
//!
//! ```text
//! lost(p, r)                    = line(t, p less t rows from r), if row r is the tth last of its length
//! line(t, p less t rows from r) = loss(p) or lost(p, r), for each t, if row r is the first of its length
//! ```

use std::ops::RangeInclusive;

use super::bar::{Bar, Block};
use crate::kernels::bits::Flags;

pub struct Lines {
    /// The first bit of each set, and the end of the last.
    sets: Vec<u64>,
}

impl Lines {
    pub fn new(bar: &Bar) -> Self {
        let (rows, mut sets) = (bar.caps().len(), vec![0]);
        for t in 1..=rows {
            // The positions of at most `rows - t` rows.
            sets.push(bar.count(rows - t, 0).saturating_add(sets[t - 1]));
        }
        Self { sets }
    }

    pub fn bytes(&self) -> u64 {
        self.sets[self.sets.len() - 1].div_ceil(64) * 8 + 8
    }

    /// The first line of the run that removing `t` rows from `row` gives, where the free rows before
    /// `row` are `low` or longer, and the others as in the block's first position.
    #[inline(always)]
    fn locate(&self, bar: &Bar, block: &Block, row: usize, t: usize, low: u32) -> u64 {
        let (level, left) = (row.min(block.free), block.rows.len() - t);
        let length = |j: usize| block.rows[if j < row { j } else { j + t }];
        let after: u64 = (level..left).map(|j| bar.after(j, length(j))).sum();
        self.sets[t] - after - bar.count(level, low)
    }

    /// Calls `visit` with the level, first line and length of the run of each row.
    #[inline(always)]
    pub fn outer_bites(&self, bar: &Bar, block: &Block, mut visit: impl FnMut(usize, u64, usize)) {
        let (mut t, mut below) = (0, 0);
        for (row, &length) in block.rows.iter().enumerate().rev().skip_while(|(_, length)| **length == 0) {
            (t, below) = (if length == below { t + 1 } else { 1 }, length);
            let level = row.min(block.free);
            visit(level, self.locate(bar, block, row, t, block.low), bar.run_length(block, level));
        }
    }

    /// Brings up to date the lines that go on past the block, given the offsets of its losses.
    #[inline(always)]
    pub fn record(&self, bar: &Bar, lines: Flags, block: &Block, losses: &[usize]) {
        let (free, low) = (block.free, block.low);
        // The positions in which `row` is the first of its length are `length` from offset `at`.
        let record = |row: usize, sets: RangeInclusive<usize>, low: u32, at: usize, length: usize| {
            if length == 0 || (sets.start() == sets.end() && losses.is_empty()) {
                return;
            }
            let whole = self.locate(bar, block, row, *sets.end(), low);
            let here = losses.iter().filter(|&&loss| (at..at + length).contains(&loss));
            here.for_each(|&loss| lines.set(whole + (loss - at) as u64));
            for t in *sets.start()..*sets.end() {
                lines.copy(whole, self.locate(bar, block, row, t, low), length as u64);
            }
        };
        let mut row = free;
        for equal in block.rows[free..].chunk_by(|a, b| a == b) {
            if equal[0] < low {
                record(row, 1..=equal.len(), low, 0, block.length);
            } else {
                for level in 0..=free {
                    let at = (bar.count(level, low) - bar.count(level, low + 1)) as usize;
                    let sets = free - level + 1..=free - level + equal.len();
                    record(level, sets, low + 1, at, bar.run_length(block, level) - at);
                }
            }
            row += equal.len();
        }
        if (block.length as u64) < bar.count(free, low) {
            // The rest of this row comes later, and needs to know whether the first row has a lost bite.
            let tied = block.rows.iter().take_while(|&&length| length == low).count();
            let lost = !losses.is_empty() || lines.get(self.locate(bar, block, 0, tied, low));
            let own = self.locate(bar, block, 0, 1, low);
            if lost { lines.set(own) } else { lines.clear(own) }
        }
    }
}
