//! Sets of positions as diagrams, in which equal sets of one block are one node. This is the check's own
//! arithmetic: the engine has none of it.

use heapbase_lookup::Outcome;
use heapbase_lookup::internal::diagram::{IN, OUT};
use rustc_hash::FxHashMap;

use crate::error::Error;

pub type Set = u32;

/// Is told how many piles a walk has dealt with, and may stop it.
pub type Step<'a> = &'a dyn Fn(u32) -> Result<(), Error>;

/// A position that is wrong, and what the table says of it.
pub struct Witness {
    pub position: Vec<u32>,
    pub stored: Outcome,
}

impl Witness {
    /// From its piles, smallest first, and the leaf that the table has for it.
    pub fn new(mut piles: Vec<u32>, leaf: Set) -> Self {
        piles.reverse();
        Self { position: piles, stored: if leaf == IN { Outcome::Loss } else { Outcome::Win } }
    }
}

pub struct Sets {
    /// Each set's low and high branch, and the most high branches on a path from it. A leaf is its own.
    nodes: Vec<(Set, Set, u32)>,
    names: FxHashMap<(Set, Set), Set>,
    unions: FxHashMap<(Set, Set), Set>,
    parents: FxHashMap<(Set, u32, u32), Set>,
}

impl Sets {
    pub fn new() -> Self {
        let (names, unions, parents) = Default::default();
        Self { nodes: vec![(OUT, OUT, 0), (IN, IN, 0)], names, unions, parents }
    }

    pub fn low(&self, set: Set) -> Set {
        self.nodes[set as usize].0
    }

    pub fn high(&self, set: Set) -> Set {
        self.nodes[set as usize].1
    }

    pub fn node(&mut self, low: Set, high: Set) -> Result<Set, Error> {
        if low == high && low <= IN {
            return Ok(low);
        }
        self.names.try_reserve(1).and(self.nodes.try_reserve(1))?;
        Ok(*self.names.entry((low, high)).or_insert_with(|| {
            let highs = self.nodes[low as usize].2.max(self.nodes[high as usize].2 + 1);
            self.nodes.push((low, high, highs));
            self.nodes.len() as Set - 1
        }))
    }

    pub fn union(&mut self, a: Set, b: Set) -> Result<Set, Error> {
        let (a, b) = (a.min(b), a.max(b));
        if a <= IN || a == b {
            return Ok(if a == IN { IN } else { b });
        }
        if let Some(&known) = self.unions.get(&(a, b)) {
            return Ok(known);
        }
        let (low, high) = (self.union(self.low(a), self.low(b))?, self.union(self.high(a), self.high(b))?);
        let union = self.node(low, high)?;
        self.unions.try_reserve(1)?;
        self.unions.insert((a, b), union);
        Ok(union)
    }

    /// The positions of a block with this headroom from which `more` counters in one gap lead into `set`.
    pub fn parents(&mut self, set: Set, more: u32, headroom: u32) -> Result<Set, Error> {
        // No path of the set is long enough to tell greater numbers apart.
        let highs = self.nodes[set as usize].2;
        let key = (set, more.min(highs), headroom.min(highs));
        let in_this_gap = (0..key.1).fold(set, |set, _| self.high(set));
        if set <= IN || in_this_gap == IN {
            return Ok(in_this_gap);
        }
        if let Some(&known) = self.parents.get(&key) {
            return Ok(known);
        }
        let mut later = self.parents(self.low(set), more, headroom)?;
        if headroom > 0 {
            let high = self.parents(self.high(set), more, headroom - 1)?;
            later = self.node(later, high)?;
        }
        let parents = self.union(in_this_gap, later)?;
        self.parents.try_reserve(1)?;
        self.parents.insert(key, parents);
        Ok(parents)
    }

    /// Drops what is only remembered.
    pub fn forget(&mut self) {
        (self.unions, self.parents) = Default::default();
    }
}
