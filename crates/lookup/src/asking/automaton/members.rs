//! The positions of an automaton, by their largest pile and then in dictionary order.

use heapbase_automata::game::Tracks;
use heapbase_automata::{Members, Sum, Track};
use heapbase_core::Side;

use super::allowed::Allowed;
use crate::asking::sieve::Entry;
use crate::error::Error;
use crate::storage::Progress;

pub struct InOrder {
    /// Each member starts with its largest pile, and ends with the numbers of a position.
    members: Members,
    tracks: Tracks,
    height: u64,
    /// Whether there is no end to the positions.
    pub is_endless: bool,
}

impl InOrder {
    pub fn new(allowed: &Allowed, progress: Progress) -> Result<Self, Error> {
        let (tracks, widest) = (allowed.tracks().clone(), i64::MAX as u64);
        let height = allowed.height().map_or(widest, |height| height.min(widest.into()) as u64);
        let members = allowed.needed(progress, |allowed, builder| {
            let mut set = allowed.set.clone();
            if !allowed.is_falling() {
                let largest = builder.largest(&Vec::from_iter(1..=tracks.piles as Track))?;
                let is_first = builder
                    .where_term(&largest, |builder, largest| builder.equal(largest, &Sum::track(0)))?;
                let shifted = builder.renamed(&set, |track| track + 1)?;
                set = builder.and(&shifted, &is_first)?;
            }
            // The height does not bound the state, or the side to move.
            Ok(builder.members(&set, if tracks.floors.is_empty() { height.max(1) } else { widest })?)
        })?;
        Ok(Self { members, tracks, height, is_endless: allowed.is_endless() })
    }

    /// Puts the next position in `entry`, with every empty pile; false after the last.
    pub fn next(&mut self, entry: &mut Entry) -> bool {
        let Some(numbers) = self.members.next_borrowed().filter(|numbers| numbers[0] <= self.height) else {
            return false;
        };
        let own = self.tracks.piles + self.tracks.floors.len() + usize::from(self.tracks.sides);
        let (piles, rest) = numbers[numbers.len() - own..].split_at(self.tracks.piles);
        entry.piles.extend(piles.iter().map(|&pile| pile as i64));
        entry.state.clear();
        entry
            .state
            .extend(rest.iter().zip(&self.tracks.floors).map(|(&number, floor)| number as i64 + floor));
        entry.turn =
            rest.get(self.tracks.floors.len()).map(|&side| if side == 0 { Side::Left } else { Side::Right });
        true
    }
}
