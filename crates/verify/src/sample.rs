//! Which positions a sampled check covers.

use heapbase_core::domain::mix;
use heapbase_lookup::Table;

/// So many positions of a table.
pub struct Sample<'a> {
    pub table: &'a Table,
    pub count: u64,
    pub seed: u64,
}

impl Sample<'_> {
    pub fn position(&self, number: u64) -> Vec<u32> {
        match self.table.ranking() {
            Some(ranking) => ranking.cursor(self.rank(number)).position().to_vec(),
            None => self.drawn(number),
        }
    }

    /// One rank from each of equal stretches, the first and the last among them.
    pub fn rank(&self, number: u64) -> u64 {
        let positions = u128::from(self.table.info().positions());
        let edge = |number: u64| (u128::from(number) * positions / u128::from(self.count)) as u64;
        let (start, end) = (edge(number), edge(number + 1));
        match number {
            _ if number + 1 == self.count => end - 1,
            0 => 0,
            _ => start + mix(mix(self.seed) ^ number) % (end - start),
        }
    }

    /// In a box that has no ranks: its first or last position, or else any with equal chances.
    fn drawn(&self, number: u64) -> Vec<u32> {
        let bounds = self.table.info().bounds();
        let (piles, height) = (bounds.piles(), bounds.height());
        if number == 0 || number + 1 == self.count {
            return vec![height; if number + 1 == self.count { piles as usize } else { 0 }];
        }
        // A position is a choice of which steps, of those that place a pile or raise the level, place one.
        let (mut steps, mut state) = (Vec::new(), mix(self.seed) ^ number);
        while steps.len() < piles as usize {
            state = mix(state);
            let step = (state % u64::from(piles + height)) as u32;
            if let Err(at) = steps.binary_search(&step) {
                steps.insert(at, step);
            }
        }
        (0..piles).rev().map(|placed| steps[placed as usize] - placed).take_while(|&pile| pile > 0).collect()
    }
}
