//! Steps through the selected positions of one outcome, in the box's order, and enters no block that
//! is all of the other.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use heapbase_core::domain::Selection;
use heapbase_core::{Outcome, Value};

use super::reader::Diagram;
use crate::format::diagram::{IN, OUT};
use crate::storage::Fault;

/// The most blocks that are remembered to hold nothing.
const MAX_BARREN: usize = 3 << 20;

/// The piles still to place, and the node that stands for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Block {
    node: u32,
    piles: u32,
    /// The size of the pile placed last.
    level: u32,
    /// What they must hold together, if a total is selected; else 0.
    counters: u32,
}

/// A block whose smallest pile is being chosen.
#[derive(Debug)]
struct Choice {
    entered: Block,
    /// The same, raised to the size in hand.
    raised: Block,
    sizes: RangeInclusive<u32>,
    found_before: u64,
}

#[derive(Debug)]
pub struct Search {
    selection: Selection,
    root: u32,
    unwanted: u32,
    /// The numbers of non-empty piles still to come.
    counts: Range<u32>,
    choices: Vec<Choice>,
    piles: Vec<u32>,
    found: u64,
    /// A block can hold both outcomes and the total, but not together. Few blocks differ, so this
    /// keeps the search from meeting one such block over and over.
    barren: HashSet<Block>,
}

impl Search {
    pub fn new(diagram: &Diagram, selection: Selection, outcome: Option<Outcome>) -> Self {
        let (most, losses) = (diagram.bounds.piles(), diagram.head.losses.node);
        let (root, unwanted) = match outcome {
            Some(Outcome::Loss) => (losses, OUT),
            // A diagram holds only wins and losses.
            Some(other) if other != Outcome::Win => (OUT, OUT),
            Some(_) => (losses, IN),
            None => (IN, OUT),
        };
        let counts = match selection.piles {
            _ if selection.total > Some(u32::MAX.into()) => 0..0,
            Some(piles) => piles..piles.min(most) + 1,
            None => 0..most + 1,
        };
        let (choices, piles, barren) = Default::default();
        Self { selection, root, unwanted, counts, choices, piles, found: 0, barren }
    }

    /// The next position's non-empty piles, largest first, and its value.
    pub fn next(&mut self, diagram: &Diagram) -> Result<Option<(&[u32], Value)>, Fault> {
        if !self.advance(diagram)? {
            return Ok(None);
        }
        let total = self.piles.iter().sum();
        Ok(Some((&self.piles, diagram.encoding.decode(diagram.cell(&self.piles, total)?, total))))
    }

    /// Steps to the next position; false after the last.
    fn advance(&mut self, diagram: &Diagram) -> Result<bool, Fault> {
        loop {
            let block = if !self.choices.is_empty() {
                let Some(block) = self.place_next(diagram)? else { continue };
                block
            } else if let Some(piles) = self.counts.next() {
                self.start(diagram, piles)?
            } else {
                return Ok(false);
            };
            diagram.node_of_block(block.node, block.piles as usize, block.level)?;
            if block.node == self.unwanted || (block.node > IN && self.barren.contains(&block)) {
                continue;
            }
            if block.piles > 0 {
                let sizes = self.sizes(block, self.selection.height_in(diagram.bounds));
                self.choices.push(Choice { entered: block, raised: block, sizes, found_before: self.found });
            } else if block.counters == 0 {
                self.found += 1;
                return Ok(true);
            }
        }
    }

    /// The block left by placing all but `piles` piles at 0.
    fn start(&mut self, diagram: &Diagram, piles: u32) -> Result<Block, Fault> {
        self.piles.resize(piles as usize, 0);
        let node =
            (piles..diagram.bounds.piles()).try_fold(self.root, |node, _| Ok(diagram.node(node)?.low))?;
        Ok(Block { node, piles, level: 0, counters: self.selection.total.unwrap_or(0) as u32 })
    }

    /// The sizes of a block's smallest pile that leave the others a way to meet the selection.
    fn sizes(&self, block: Block, height: u32) -> RangeInclusive<u32> {
        let (gap, others) = (i64::from(self.selection.distinct), i64::from(block.piles) - 1);
        let (mut least, mut most) = ((i64::from(block.level) + gap).max(1), i64::from(height) - gap * others);
        if self.selection.total.is_some() {
            let (counters, spread) = (i64::from(block.counters), gap * others * (others - 1) / 2);
            least = least.max(counters - others * i64::from(height) + spread);
            most = most.min((counters - spread - gap * others).div_euclid(others + 1));
        }
        least as u32..=most.max(0) as u32
    }

    /// Gives the pile being chosen its next size, and the block that this leaves; or gives the choice up.
    fn place_next(&mut self, diagram: &Diagram) -> Result<Option<Block>, Fault> {
        let Some(Choice { entered, raised, sizes, found_before }) = self.choices.last_mut() else {
            return Ok(None);
        };
        let Some(size) = sizes.next().filter(|_| raised.node != self.unwanted) else {
            if *found_before == self.found {
                if self.barren.len() == MAX_BARREN || self.barren.try_reserve(1).is_err() {
                    self.barren.clear();
                }
                self.barren.insert(*entered);
            }
            self.choices.pop();
            return Ok(None);
        };
        let piles = raised.piles as usize;
        while raised.level < size && raised.node > IN {
            (raised.node, raised.level) = (diagram.node(raised.node)?.high, raised.level + 1);
        }
        self.piles[piles - 1] = size;
        let node = diagram.node_of_block(raised.node, piles, size)?.low;
        Ok(Some(Block {
            node,
            piles: raised.piles - 1,
            level: size,
            counters: raised.counters.saturating_sub(size),
        }))
    }
}
