//! Steps through those of a domain's positions that have a given total, number of piles or shape, in the
//! order of their ranks, without visiting most of the others.

use super::bounds::Bounds;
use super::dictionary::Dictionary;
use super::extent::{Domain, Scheme};
use super::ranking::Ranking;

/// Which positions. The default allows all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub total: Option<u64>,
    /// The number of non-empty piles.
    pub piles: Option<u32>,
    /// Whether those must all differ.
    pub distinct: bool,
    /// The largest pile.
    pub max: Option<u32>,
}

impl Selection {
    /// The largest pile that it allows in a box.
    pub fn height_in(self, bounds: Bounds) -> u32 {
        self.max.map_or(bounds.height(), |max| max.min(bounds.height()))
    }

    /// Whether it allows `position`, which may be in any order.
    pub fn allows(self, position: &[u32]) -> bool {
        let filled = || position.iter().enumerate().filter(|&(_, &pile)| pile > 0);
        self.total.is_none_or(|total| total == crate::text::total(position))
            && self.piles.is_none_or(|piles| piles as usize == filled().count())
            && self.max.is_none_or(|max| position.iter().all(|&pile| pile <= max))
            && !(self.distinct && filled().any(|(i, pile)| position[..i].contains(pile)))
    }
}

/// A pass over the selected positions.
#[derive(Clone, Debug)]
pub struct Selected {
    selection: Selection,
    /// The most that each pile holds, and the most that the first few hold together.
    caps: Vec<u64>,
    most: Vec<u64>,
    limit: u64,
    /// The numbers of non-empty piles still to come, in a box or a staircase.
    counts: std::ops::Range<usize>,
    piles: Vec<u32>,
    total: u32,
    started: bool,
}

impl Selected {
    pub fn new(domain: &Domain, selection: Selection) -> Self {
        let height = selection.height_in(domain.bounds());
        let mut caps: Vec<u64> = domain.caps().into_iter().map(|cap| cap.min(height).into()).collect();
        for j in (1..caps.len()).filter(|_| selection.distinct && domain.scheme() != Scheme::Grid) {
            caps[j] = caps[j].min(caps[j - 1].saturating_sub(1));
        }
        let most =
            (0..=caps.len()).scan(0, |sum, j| Some(std::mem::replace(sum, *sum + caps.get(j).unwrap_or(&0))));
        let (all, limit) = (caps.len() + 1, domain.largest_total());
        let counts = match selection.piles.map(|piles| piles as usize) {
            _ if selection.total > Some(limit) => 0..0,
            Some(piles) => piles..all.min(piles.saturating_add(1)),
            None => 0..all,
        };
        Self {
            selection,
            most: most.collect(),
            caps,
            limit,
            counts,
            piles: Vec::new(),
            total: 0,
            started: false,
        }
    }

    /// The position in hand, as [`Place::position`](super::Place::position) has it.
    #[inline]
    pub fn position(&self) -> &[u32] {
        &self.piles
    }

    /// Ends the pass.
    pub fn stop(&mut self) {
        (self.counts, self.started) = (0..0, false);
        self.piles.clear();
    }

    /// Steps to the next position of the domain's ranking, and gives its rank and total.
    #[inline]
    pub fn advance(&mut self, ranking: &Ranking, rank: u64) -> Option<(u64, u32)> {
        let found = match ranking {
            _ if self.counts.is_empty() && !self.started => false,
            Ranking::Dictionary(index) => self.advance_in_dictionary(index),
            Ranking::Grid(_) => self.advance_in_grid(),
            _ if self.advance_in_row() => return Some((rank + 1, self.total)),
            _ => self.advance_by_piles(),
        };
        if !found {
            self.stop();
        }
        let place = ranking.locate(&self.piles).filter(|_| found)?;
        self.total = place.1;
        Some(place)
    }

    /// Steps to the next position of a box or a staircase, which need not be small enough to rank.
    pub fn advance_by_piles(&mut self) -> bool {
        self.started = true;
        self.raise() || self.add_pile()
    }

    #[inline]
    fn advance_in_row(&mut self) -> bool {
        let open = self.selection.total.is_none() && u64::from(self.total) < self.limit;
        let largest = self.piles.first_mut().filter(|largest| open && u64::from(**largest) < self.caps[0]);
        largest.map(|largest| (*largest, self.total) = (*largest + 1, self.total + 1)).is_some()
    }

    /// Raises the largest pile that can be raised, and starts the larger ones again.
    fn raise(&mut self) -> bool {
        let mut room = self.selection.total.unwrap_or(self.limit) - crate::text::total(&self.piles);
        (0..self.piles.len()).any(|j| {
            room += u64::from(self.piles[j]);
            self.fill(j + 1, u64::from(self.piles[j]) + 1, room)
        })
    }

    /// Starts on the next number of piles that has any position.
    fn add_pile(&mut self) -> bool {
        while let Some(count) = self.counts.next() {
            self.piles.resize(count, 0);
            if self.fill(count, 1, self.selection.total.unwrap_or(self.limit)) {
                return true;
            }
        }
        self.piles.clear();
        false
    }

    /// Sets the `count` largest piles to the first way of being at least `low` and holding at most
    /// `room` together, or just that if a total is selected.
    fn fill(&mut self, count: usize, mut low: u64, room: u64) -> bool {
        let (gap, piles) = (u64::from(self.selection.distinct), count as u64);
        let mut needed = if self.selection.total.is_some() { room } else { 0 };
        if count > 0 && low > self.caps[count - 1]
            || piles * low + gap * piles * piles.saturating_sub(1) / 2 > room
            || needed > self.most[count]
        {
            return false;
        }
        for j in (0..count).rev() {
            let pile = low.max(needed.saturating_sub(self.most[j]));
            self.piles[j] = pile as u32;
            (needed, low) = (needed.saturating_sub(pile), pile + gap);
        }
        true
    }

    fn advance_in_grid(&mut self) -> bool {
        self.piles.resize(self.caps.len(), 0);
        let last = self.piles.len() - 1;
        while !std::mem::replace(&mut self.started, true) || self.step_in_grid(last) {
            if self.selection.allows(&self.piles) {
                return true;
            }
        }
        false
    }

    /// Along the last place, at most one position has the selected total.
    fn step_in_grid(&mut self, last: usize) -> bool {
        if let Some(wanted) = self.selection.total {
            let room =
                (self.caps[last] as u32 - self.piles[last]).min((self.limit - u64::from(self.total)) as u32);
            let short = wanted.checked_sub(u64::from(self.total) + 1);
            let skipped = short.map_or(room, |short| short.min(room.into()) as u32);
            (self.piles[last], self.total) = (self.piles[last] + skipped, self.total + skipped);
        }
        for place in (0..=last).rev() {
            if u64::from(self.piles[place]) < self.caps[place] && u64::from(self.total) < self.limit {
                (self.piles[place], self.total) = (self.piles[place] + 1, self.total + 1);
                return true;
            }
            self.total -= std::mem::take(&mut self.piles[place]);
        }
        false
    }

    fn advance_in_dictionary(&mut self, index: &Dictionary) -> bool {
        while !std::mem::replace(&mut self.started, true) || self.step_in_dictionary(index) {
            if self.selection.allows(&self.piles) {
                return true;
            }
        }
        false
    }

    /// Leaves a block whose large heaps are ruled out, and within one goes straight to the selected total.
    fn step_in_dictionary(&mut self, index: &Dictionary) -> bool {
        let Selection { total, piles, distinct, max } = self.selection;
        let large = &self.piles[..self.piles.partition_point(|&heap| heap > index.small())];
        // The first large heap never falls from one block to the next.
        if max.is_some() && large.first().copied() > max {
            return false;
        }
        let ruled_out = total.is_some_and(|total| total < self.total.into())
            || piles.is_some_and(|piles| large.len() >= piles as usize)
            || (distinct && large.windows(2).any(|pair| pair[0] == pair[1]));
        let next = match total.filter(|&total| total > self.total.into() && index.small() > 0) {
            _ if ruled_out => index.next_block(&mut self.piles),
            Some(total) => {
                let (count, ones) = (large.len(), total - crate::text::total(large));
                self.piles.truncate(count);
                self.piles.resize(count + ones as usize, 1);
                Some(total as u32)
            }
            None => index.advance(&mut self.piles, self.total),
        };
        next.map(|total| self.total = total).is_some()
    }
}
