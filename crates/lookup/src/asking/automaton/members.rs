//! The positions of an automaton, by their largest pile and then in dictionary order.

use heapbase_automata::game::Tracks;
use heapbase_automata::{Automaton, Builder, Members, Sum, Track};
use heapbase_core::Side;
use heapbase_core::budget::Spent;

use super::allowed::Allowed;
use crate::asking::sieve::Entry;
use crate::error::Error;
use crate::storage::Progress;

/// The largest number that a position can hold.
const WIDEST: u64 = i64::MAX as u64;

pub struct InOrder {
    /// Each member starts with its largest pile, and ends with the numbers of a position.
    members: Members,
    tracks: Tracks,
    height: u64,
    /// Whether there is no end to the positions.
    pub is_endless: bool,
    /// Whether some positions are left out, since they have a number that no position can hold.
    pub is_cut: bool,
}

impl InOrder {
    pub fn new(allowed: &Allowed, progress: Progress) -> Result<Self, Error> {
        let tracks = allowed.tracks().clone();
        let height = allowed.height().map_or(WIDEST, |height| height.min(WIDEST.into()) as u64);
        let (members, is_cut) = allowed.needed(progress, |allowed, builder| {
            let mut set = allowed.set.clone();
            if !allowed.is_falling() {
                let largest = builder.largest(&Vec::from_iter(1..=tracks.piles as Track))?;
                let is_first = builder
                    .where_term(&largest, |builder, largest| builder.equal(largest, &Sum::track(0)))?;
                let shifted = builder.renamed(&set, |track| track + 1)?;
                set = builder.and(&shifted, &is_first)?;
            }
            // The height does not bound the state, or the side to move.
            let members =
                builder.members(&set, if tracks.floors.is_empty() { height.max(1) } else { WIDEST })?;
            Ok((members, has_too_wide(builder, &set, allowed)?))
        })?;
        Ok(Self { members, tracks, height, is_endless: allowed.is_endless(), is_cut })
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

/// Whether a member of `set`, whose first track is its largest pile, is within the height that is `allowed` and has a
/// pile or state above [`WIDEST`].
fn has_too_wide(builder: &mut Builder, set: &Automaton, allowed: &Allowed) -> Result<bool, Spent> {
    let (tracks, height) = (allowed.tracks(), allowed.height());
    let first_state = tracks.piles + usize::from(!allowed.is_falling());
    let largest = height.is_none_or(|height| height > WIDEST.into()).then_some(0);
    for track in largest
        .into_iter()
        .chain((first_state..first_state + tracks.floors.len()).map(|track| track as Track))
    {
        let shadow = builder.exists(set, |other| other != 0 && other != track)?;
        let mut parts = vec![shadow, builder.less(&Sum::number(WIDEST), &Sum::track(track))?];
        if let Some(height) = height {
            parts.push(builder.at_most(&Sum::track(0), &Sum::number(height as i128))?);
        }
        if !builder.all(&parts)?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}
