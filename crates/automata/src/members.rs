//! The members of a set, in dictionary order.

use heapbase_core::budget::Spent;

use crate::automaton::Automaton;
use crate::builder::Builder;
use crate::numeration::digits;

impl Automaton {
    /// The least number, at least `from` and with no more digits than there are `places`, that the last track can have
    /// beside these numbers on the `others`.
    pub fn least_on_last_track(&self, others: &[u64], from: u64, places: &[u128]) -> Option<u128> {
        let radix = self.numeration.radix();
        let mut search = Completion {
            set: self,
            word: self.word(others, places),
            floor: digits(from.into(), places).collect(),
            places,
            stride: self.letters / radix,
            failed: vec![0; (places.len() * self.states()).div_ceil(64)],
        };
        search.least(0, 0, true)
    }
}

/// A search for the digits of the last track.
struct Completion<'a> {
    set: &'a Automaton,
    word: Vec<usize>,
    /// The digits of the least number that is wanted.
    floor: Vec<usize>,
    places: &'a [u128],
    stride: usize,
    /// A bit for each column and state that has been left with no result.
    failed: Vec<u64>,
}

impl Completion<'_> {
    /// What the columns from `column` on are worth at least. The columns before may be `level` with the floor.
    fn least(&mut self, column: usize, state: u32, level: bool) -> Option<u128> {
        let Some(&letter) = self.word.get(column) else { return self.set.accepts(state).then_some(0) };
        let mark = column * self.set.states() + state as usize;
        if self.failed[mark / 64] >> (mark % 64) & 1 == 1 {
            return None;
        }
        let first = if level { self.floor[column] } else { 0 };
        let found = (first..self.set.numeration.radix()).find_map(|digit| {
            let next = self.set.next(state, letter + digit * self.stride);
            Some(self.least(column + 1, next, level && digit == first)? + digit as u128 * self.places[column])
        });
        self.failed[mark / 64] |= u64::from(!level) << (mark % 64);
        found
    }
}

/// The members of a set in the dictionary order of its tracks, as far as no number is above a limit.
pub struct Members {
    /// The set on its first track, on its first two tracks, and so on.
    shadows: Vec<Automaton>,
    most: u64,
    places: Vec<u128>,
    /// The numbers on the first tracks.
    chosen: Vec<u64>,
    /// Where the number on the next track starts; `None` at the end.
    from: Option<u64>,
}

impl Builder<'_, '_> {
    /// The members of a `set` of one track or more whose numbers are at most `most`, which is below 2^63.
    pub fn members(&mut self, set: &Automaton, most: u64) -> Result<Members, Spent> {
        let mut shadows = vec![set.clone()];
        for &hidden in set.tracks.iter().skip(1).rev() {
            shadows.insert(0, self.exists(&shadows[0], |track| track == hidden)?);
        }
        let (places, from) = (self.numeration.places_for(most.into()), (!set.tracks.is_empty()).then_some(0));
        Ok(Members { shadows, most, places, chosen: Vec::new(), from })
    }
}

impl Members {
    /// The next member, with its numbers in the order of the tracks.
    pub fn next_borrowed(&mut self) -> Option<&[u64]> {
        loop {
            if self.chosen.len() == self.shadows.len() {
                self.from = self.chosen.pop().map(|last| last + 1);
            }
            let from = self.from?;
            let shadow = &self.shadows[self.chosen.len()];
            let least =
                (from <= self.most).then(|| shadow.least_on_last_track(&self.chosen, from, &self.places));
            match least.flatten().filter(|&least| least <= self.most.into()) {
                Some(least) => {
                    self.chosen.push(least as u64);
                    self.from = Some(0);
                    if self.chosen.len() == self.shadows.len() {
                        return Some(&self.chosen);
                    }
                }
                None => self.from = self.chosen.pop().map(|last| last + 1),
            }
        }
    }
}

impl Iterator for Members {
    type Item = Vec<u64>;

    fn next(&mut self) -> Option<Vec<u64>> {
        self.next_borrowed().map(<[u64]>::to_vec)
    }
}
