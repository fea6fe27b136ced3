//! Numbers for lists of words.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

const VACANT: u32 = u32::MAX;

/// Numbers lists from 0, in the order in which they first come. All the lists lie in one allocation.
pub struct Interner {
    words: Vec<u32>,
    /// Where each list starts, and then where the last ends.
    starts: Vec<usize>,
    /// Open addressing, at most half full.
    slots: Vec<u32>,
}

impl Default for Interner {
    fn default() -> Self {
        Self { words: Vec::new(), starts: vec![0], slots: vec![VACANT; 16] }
    }
}

impl Interner {
    /// How many lists have come.
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn list(&self, number: u32) -> &[u32] {
        &self.words[self.starts[number as usize]..self.starts[number as usize + 1]]
    }

    pub fn find(&self, list: &[u32]) -> Option<u32> {
        Some(self.slots[self.slot(list)]).filter(|&number| number != VACANT)
    }

    #[inline]
    pub fn number(&mut self, list: &[u32]) -> u32 {
        let slot = self.slot(list);
        if self.slots[slot] == VACANT { self.add(list, slot) } else { self.slots[slot] }
    }

    pub fn bytes(&self) -> usize {
        4 * self.words.capacity() + 8 * self.starts.capacity() + 4 * self.slots.len()
    }

    #[inline]
    fn slot(&self, list: &[u32]) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = FxBuildHasher.hash_one(list) as usize & mask;
        while self.slots[slot] != VACANT && self.list(self.slots[slot]) != list {
            slot = (slot + 1) & mask;
        }
        slot
    }

    fn add(&mut self, list: &[u32], slot: usize) -> u32 {
        let number = self.count() as u32;
        self.slots[slot] = number;
        self.words.extend(list);
        self.starts.push(self.words.len());
        if 2 * self.count() > self.slots.len() {
            self.slots = vec![VACANT; 2 * self.slots.len()];
            for known in 0..=number {
                let slot = self.slot(self.list(known));
                self.slots[slot] = known;
            }
        }
        number
    }
}
