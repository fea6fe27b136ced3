//! The sets of positions of one level, each stored once.
//!
//! The active heaps are numbered from 1, smallest first. A set at *level* i holds positions of heaps 1 to i. Its child c
//! is the set, at level i - 1, of what may go with exactly c copies of heap i. The children repeat in the end, so they
//! form a *lasso*: a tail, and then a loop.
//!
//! ```text
//! copies   0   1   2   3   4   5   6 ...        A -> B -> C -> D
//! child    A   B   C   D   C   D   C ...                  ^----'
//! ```
//!
//! A node has a set's first child, and the set of the other children, so that lassos share their ends. Loops are as short
//! as they can be, and no two nodes are alike. So equal sets have equal numbers.

use std::collections::HashMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// A set, by its number within its level.
pub type Set = u32;
/// These two are the same at every level, and level 0 has no others.
pub const EMPTY: Set = 0;
pub const ALL: Set = 1;
const UNKNOWN: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Node {
    /// Child 0.
    pub first: Set,
    /// The set of the same level whose children are the others.
    pub rest: Set,
    /// The length of the tail.
    pub tail: u32,
    /// Where the set's shifts start among those of the level, once any is known.
    shifts: u32,
}

pub struct Level {
    nodes: Vec<Node>,
    /// A hash table of the nodes, by `first` and `rest`.
    slots: Vec<Set>,
    /// The first node of each loop, by the least rotation of the loop's children. The others follow that node.
    loops: FxHashMap<Box<[Set]>, Set>,
    /// For some sets, the shift by each lower heap.
    shifts: Vec<Set>,
}

pub fn map_bytes<K, V, S>(map: &HashMap<K, V, S>) -> usize {
    map.capacity() * (size_of::<(K, V)>() + 1) * 8 / 7
}

impl Level {
    pub fn new() -> Self {
        let (nodes, loops, shifts) = Default::default();
        let mut level = Self { nodes, slots: vec![UNKNOWN; 16], loops, shifts };
        assert_eq!([level.repeat(&mut [EMPTY]), level.repeat(&mut [ALL])], [EMPTY, ALL]);
        level
    }

    #[inline(always)]
    pub fn node(&self, set: Set) -> Node {
        self.nodes[set as usize]
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// Whether the numbers of nodes and shifts will soon pass 32 bits.
    pub fn is_full(&self) -> bool {
        self.nodes.len().max(self.shifts.len()) > 1 << 31
    }

    pub fn bytes(&self) -> usize {
        let words = self.slots.len() + self.shifts.capacity();
        4 * words + size_of::<Node>() * self.nodes.capacity() + map_bytes(&self.loops) + 32 * self.loops.len()
    }

    /// The set whose children are `first`, and then those of `rest`.
    #[inline]
    pub fn prepend(&mut self, first: Set, rest: Set) -> Set {
        match self.slots[self.slot(first, rest)] {
            UNKNOWN => self.add(Node { first, rest, tail: self.node(rest).tail + 1, shifts: UNKNOWN }),
            known => known,
        }
    }

    /// The set whose children are these, over and over. This may reorder `children`.
    pub fn repeat(&mut self, children: &mut [Set]) -> Set {
        let repeats = |&step: &usize| {
            children.len().is_multiple_of(step) && children.iter().zip(&children[step..]).all(|(a, b)| a == b)
        };
        let length = (1..=children.len() / 2).find(repeats).unwrap_or(children.len());
        let children = &mut children[..length];
        let rotated = |start: usize| children[start..].iter().chain(&children[..start]);
        let least = (0..length).min_by(|&a, &b| rotated(a).cmp(rotated(b))).unwrap_or(0);
        children.rotate_left(least);
        let start = self.loops.get(&*children).copied().unwrap_or_else(|| {
            let (start, cycle) = (self.nodes.len() as Set, length as u32);
            for (next, &first) in (1..).zip(&*children) {
                self.add(Node { first, rest: start + next % cycle, tail: 0, shifts: UNKNOWN });
            }
            self.loops.insert((*children).into(), start);
            start
        });
        start + ((length - least) % length) as Set
    }

    /// The slot of the node with these two parts, or else the free slot where that node belongs.
    #[inline]
    fn slot(&self, first: Set, rest: Set) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = FxBuildHasher.hash_one((first, rest)) as usize & mask;
        while self
            .nodes
            .get(self.slots[slot] as usize)
            .is_some_and(|node| (node.first, node.rest) != (first, rest))
        {
            slot = (slot + 1) & mask;
        }
        slot
    }

    fn add(&mut self, node: Node) -> Set {
        let mut unlisted = self.nodes.len();
        self.nodes.push(node);
        if 2 * self.nodes.len() > self.slots.len() {
            (self.slots, unlisted) = (vec![UNKNOWN; 2 * self.slots.len()], 0);
        }
        for set in unlisted..self.nodes.len() {
            let slot = self.slot(self.nodes[set].first, self.nodes[set].rest);
            self.slots[slot] = set as Set;
        }
        self.nodes.len() as Set - 1
    }

    #[inline]
    pub fn known_shift(&self, set: Set, heap: usize) -> Option<Set> {
        let start = Some(self.node(set).shifts).filter(|&start| start != UNKNOWN)?;
        Some(self.shifts[start as usize + heap - 1]).filter(|&shifted| shifted != UNKNOWN)
    }

    /// Notes the shift of `set` by one of the `lower_heaps`.
    #[inline]
    pub fn note_shift(&mut self, set: Set, (heap, lower_heaps): (usize, usize), shifted: Set) {
        let start = &mut self.nodes[set as usize].shifts;
        if *start == UNKNOWN {
            *start = self.shifts.len() as u32;
            self.shifts.resize(self.shifts.len() + lower_heaps, UNKNOWN);
        }
        self.shifts[*start as usize + heap - 1] = shifted;
    }
}
