//! Expands a stretch of a diagram into plain cells.

use std::ops::Range;

use heapbase_core::Outcome;
use heapbase_core::domain::{Blocks, Index, mix};

use super::reader::{Diagram, NO_VALUE};
use crate::format::diagram::{Edge, IN, OUT};
use crate::storage::Fault;

/// Wider cells are worked out this many at a time, which keeps them in the cache.
const STRETCH: u64 = 1 << 14;
/// The most positions in a block whose totals are tabulated.
const BLOCK: usize = 1024;
/// Blocks of at most this many positions come over and over, so this many of their patterns are kept.
const SMALL: u64 = 32;
const PATTERNS: usize = 4096;

/// What a node makes of a small block: a bit for each member, and the members' numbers counted from the node's.
#[derive(Clone, Copy, Default)]
struct Pattern {
    /// The node, the piles and the level.
    key: (u32, usize, u32),
    members: u32,
    numbers: [u32; SMALL as usize],
}

impl Diagram {
    /// Puts in `cells` whole words of plain cells that hold `ranks`, and gives the rank of the first.
    pub fn unpack(&self, index: &Index, ranks: Range<u64>, cells: &mut Vec<u8>) -> Result<u64, Fault> {
        let (first, bits) = (ranks.start - ranks.start % 64, u64::from(self.encoding.bits));
        let end = ranks.end.next_multiple_of(64);
        cells.clear();
        cells.resize(((end - first) * bits / 8) as usize, 0);
        let ranks = first..end.min(index.positions());
        match bits {
            1 => self.unpack_bits(index, ranks, cells.as_chunks_mut().0)?,
            8 => self.unpack_cells::<1>(index, ranks, cells.as_chunks_mut().0)?,
            16 => self.unpack_cells::<2>(index, ranks, cells.as_chunks_mut().0)?,
            _ => self.unpack_cells::<4>(index, ranks, cells.as_chunks_mut().0)?,
        }
        Ok(first)
    }

    fn unpack_bits(&self, index: &Index, ranks: Range<u64>, words: &mut [[u8; 8]]) -> Result<(), Fault> {
        let first = ranks.start;
        let mut fill = |part: Range<u64>, with: u64| {
            let (from, to) = (part.start - first, part.end - 1 - first);
            let words = &mut words[(from / 64) as usize..=(to / 64) as usize];
            let put = |word: &mut [u8; 8], mask: u64| {
                *word = (u64::from_le_bytes(*word) & !mask | with & mask).to_le_bytes();
            };
            let (after, before) = (!0 << (from % 64), !0 >> (63 - to % 64));
            if let [head, middle @ .., tail] = words {
                put(head, after);
                middle.fill(with.to_le_bytes());
                put(tail, before);
            } else {
                put(&mut words[0], after & before);
            }
        };
        if !ranks.is_empty() {
            fill(ranks.clone(), !0);
        }
        let paint = |part: Part| {
            fill(part.ranks, 0);
            Ok(())
        };
        Painter { diagram: self, index, ranks, small: 0, paint }.visit(Part::whole(index, self.head.losses))
    }

    fn unpack_cells<const W: usize>(
        &self,
        index: &Index,
        ranks: Range<u64>,
        cells: &mut [[u8; W]],
    ) -> Result<(), Fault> {
        let blocks = Blocks::new(index, BLOCK);
        let totals = self.totals.get_or_init(|| blocks.totals());
        // Each position's number, under a bit that says which root gave it.
        const WON: u64 = 1 << 32;
        const LOST: u64 = 1 << 33;
        let (mut marks, mut patterns) = (Vec::new(), vec![Pattern::default(); PATTERNS]);
        for start in ranks.clone().step_by(STRETCH as usize) {
            let stretch = start..ranks.end.min(start + STRETCH);
            marks.clear();
            marks.resize((stretch.end - start) as usize, 0);
            for (root, mark) in [(self.head.wins, WON), (self.head.losses, LOST)] {
                let paint = |part: Part| {
                    let (edge, ranks) = (part.edge, &part.ranks);
                    let marks = &mut marks[(ranks.start - start) as usize..(ranks.end - start) as usize];
                    if edge.node == IN {
                        marks.fill(mark | u64::from(edge.number));
                        return Ok(());
                    }
                    let Pattern { members, numbers, .. } = self.pattern(index, part, &mut patterns)?;
                    for (i, (old, number)) in marks.iter_mut().zip(numbers).enumerate() {
                        let new = mark | u64::from(number.wrapping_add(edge.number));
                        *old = std::hint::select_unpredictable(members >> i & 1 == 1, new, *old);
                    }
                    Ok(())
                };
                let mut painter =
                    Painter { diagram: self, index, ranks: stretch.clone(), small: SMALL, paint };
                painter.visit(Part::whole(index, root))?;
            }
            let (mut walk, mut sound) = (blocks.walk(stretch, usize::MAX), true);
            while let Some(block) = walk.next_block() {
                let at = block.start + block.part.start as u64;
                let cells = cells[(at - ranks.start) as usize..].iter_mut();
                for ((bytes, &mark), extra) in
                    cells.zip(&marks[(at - start) as usize..]).zip(totals.of(&block))
                {
                    let outcome = if mark < LOST { Outcome::Win } else { Outcome::Loss };
                    let cell = self.cell_of(outcome, mark as u32, block.total + extra);
                    sound &= (mark != 0) & cell.is_some();
                    bytes.copy_from_slice(&cell.unwrap_or(0).to_le_bytes()[..W]);
                }
            }
            if !sound {
                return Err(NO_VALUE);
            }
        }
        Ok(())
    }

    fn pattern<'p>(&self, index: &Index, part: Part, kept: &'p mut [Pattern]) -> Result<&'p Pattern, Fault> {
        let key = (part.edge.node, part.piles, part.level);
        let pattern = &mut kept
            [mix(u64::from(key.0) << 32 ^ (key.1 as u64) << 21 ^ u64::from(key.2)) as usize % PATTERNS];
        if pattern.key != key {
            (pattern.key, pattern.members) = (key, 0);
            let (ranks, first) = (part.ranks.clone(), part.ranks.start);
            let paint = |Part { ranks, edge, .. }| {
                for i in ranks.map(|rank: u64| (rank - first) as usize) {
                    (pattern.members, pattern.numbers[i]) = (pattern.members | 1 << i, edge.number);
                }
                Ok(())
            };
            let part = Part { edge: Edge { number: 0, ..part.edge }, ..part };
            Painter { diagram: self, index, ranks, small: 0, paint }.visit(part)?;
        }
        Ok(pattern)
    }
}

/// A block, and the edge that leads to it.
struct Part {
    edge: Edge,
    piles: usize,
    level: u32,
    ranks: Range<u64>,
}

impl Part {
    fn whole(index: &Index, edge: Edge) -> Self {
        Self { edge, piles: index.piles(), level: 0, ranks: 0..index.positions() }
    }
}

/// Calls `paint` with as much of each block at [`IN`] as lies in `ranks`, and with each other block
/// that lies in them and has at most `small` positions.
struct Painter<'a, F> {
    diagram: &'a Diagram,
    index: &'a Index,
    ranks: Range<u64>,
    small: u64,
    paint: F,
}

impl<F: FnMut(Part) -> Result<(), Fault>> Painter<'_, F> {
    /// The depth of the recursion is at most the number of piles.
    fn visit(&mut self, mut part: Part) -> Result<(), Fault> {
        while part.edge.node > IN && part.ranks.start < self.ranks.end {
            let Part { edge, piles, level, ranks: Range { start, end } } = part;
            if end - start <= self.small && self.ranks.start <= start && end <= self.ranks.end {
                return (self.paint)(part);
            }
            let node = self.diagram.node_of_block(edge.node, piles, level)?;
            let middle = start + self.index.size(piles - 1, self.index.height() - level);
            if middle > self.ranks.start && node.low != OUT {
                let edge = Edge { node: node.low, ..edge };
                self.visit(Part { edge, piles: piles - 1, level, ranks: start..middle })?;
            }
            let edge = Edge { node: node.high, number: edge.number.wrapping_add(node.step) };
            part = Part { edge, piles, level: level + 1, ranks: middle..end };
        }
        let ranks = part.ranks.start.max(self.ranks.start)..part.ranks.end.min(self.ranks.end);
        if part.edge.node == IN && !ranks.is_empty() { (self.paint)(Part { ranks, ..part }) } else { Ok(()) }
    }
}
