//! The inner bites of [blocks](super::bar), which are alike in all blocks of one shape.

use std::sync::OnceLock;

use super::bar::{Bar, Block};

/// The shapes of the blocks with several free rows, each made when it is first needed.
pub struct Shapes {
    /// By the number of free rows less 2, then by how far the last of them can rise.
    shapes: Vec<Vec<OnceLock<Shape>>>,
}

pub struct Shape {
    /// For each position in turn, the offsets of its parents within the block.
    parents: Vec<u16>,
    /// Where each position's parents begin, and where the last one's end.
    starts: Vec<u32>,
    /// The squares that each position has more than the first.
    pub extra: Vec<u16>,
}

/// The least length of a free row, in each shape of `free` rows, from the greatest down.
fn lows(bar: &Bar, free: usize) -> impl Iterator<Item = u32> {
    (1..=bar.caps()[free - 1]).rev().take_while(move |&low| bar.has_shape(free, low))
}

impl Shapes {
    pub fn new(bar: &Bar) -> Self {
        let shapes = (2..=bar.caps().len()).map(|free| lows(bar, free).map(|_| OnceLock::new()).collect());
        Self { shapes: shapes.collect() }
    }

    /// A bound on the bytes of all shapes. No position has more inner bites than its block's last position.
    pub fn bytes(bar: &Bar) -> u64 {
        let of_shape = |free: usize, low: u32| {
            let bites: u64 = bar.caps()[..free].iter().map(|&cap| u64::from(cap - low)).sum();
            bar.count(free, low) * (2 * bites + 6)
        };
        (2..=bar.caps().len()).flat_map(|free| lows(bar, free).map(move |low| of_shape(free, low))).sum()
    }

    #[inline(always)]
    pub fn of(&self, bar: &Bar, block: &Block) -> &Shape {
        let rise = bar.caps()[block.free - 1] - block.low;
        self.shapes[block.free - 2][rise as usize].get_or_init(|| Shape::new(bar, block))
    }
}

impl Shape {
    fn new(bar: &Bar, block: &Block) -> Self {
        let mut parents = vec![Vec::new(); block.length];
        let mut extra = Vec::with_capacity(block.length);
        let mut rows = vec![block.low; block.free];
        for offset in 0..block.length {
            for column in block.low..rows[0] {
                let mut child = offset;
                for row in (0..rows.partition_point(|&length| length > column)).rev() {
                    child -= (bar.after(row, column) - bar.after(row, rows[row])) as usize;
                    parents[child].push(offset as u16);
                }
            }
            extra.push(rows.iter().map(|&length| (length - block.low) as u16).sum());
            if let Some(row) = rows.iter().zip(bar.caps()).position(|(length, cap)| length < cap) {
                let raised = rows[row] + 1;
                rows[..=row].fill(raised);
            }
        }
        let mut starts = vec![0];
        parents.iter().for_each(|of_one| starts.push(starts[starts.len() - 1] + of_one.len() as u32));
        Self { parents: parents.concat(), starts, extra }
    }

    #[inline(always)]
    pub fn parents(&self, offset: usize) -> impl Iterator<Item = usize> {
        self.parents[self.starts[offset] as usize..self.starts[offset + 1] as usize]
            .iter()
            .map(|&parent| parent.into())
    }
}
