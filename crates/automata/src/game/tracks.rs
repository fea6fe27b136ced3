//! Which track holds which number of a position, and what a proof consists of.

use std::sync::Arc;

use heapbase_core::{Position, Side};

use crate::automaton::{Automaton, Track};
use crate::linear::Sum;

/// The piles, then each number of the state, then perhaps the side to move, and then perhaps a Grundy value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tracks {
    pub piles: usize,
    /// For each number of the state, the least value, which is 0 on its track.
    pub floors: Vec<i64>,
    pub sides: bool,
    pub grundy: bool,
}

impl Tracks {
    pub fn count(&self) -> usize {
        self.piles + self.floors.len() + usize::from(self.sides) + usize::from(self.grundy)
    }

    /// The track of the state's number at `place`.
    pub fn state(&self, place: usize) -> Track {
        (self.piles + place) as Track
    }

    /// The value of that number.
    pub fn state_value(&self, place: usize) -> Sum {
        Sum { constant: self.floors[place].into(), ..Sum::track(self.state(place)) }
    }

    /// The track that has 0 if Left is to move, and 1 if Right is.
    pub fn side(&self) -> Option<Track> {
        self.sides.then(|| self.state(self.floors.len()))
    }

    /// The track of the Grundy value.
    pub fn value(&self) -> Option<Track> {
        self.grundy.then(|| self.count() as Track - 1)
    }

    /// The numbers on the tracks, but for the Grundy value. `None` if the piles are too many or a number is too low.
    pub fn numbers(&self, piles: &[i64], state: &[i64], turn: Side) -> Option<Vec<u64>> {
        let mut numbers: Vec<u64> = piles.iter().map(|&pile| pile.try_into().ok()).collect::<Option<_>>()?;
        if piles.len() > self.piles || state.len() != self.floors.len() {
            return None;
        }
        numbers.resize(self.piles, 0);
        for (&value, &floor) in state.iter().zip(&self.floors) {
            numbers.push((value >= floor).then(|| value.abs_diff(floor))?);
        }
        numbers.extend(self.sides.then_some(turn as u64));
        Some(numbers)
    }

    /// The position with these `numbers` on its tracks, whose state has these `names`; `None` if it passes 64 bits.
    pub fn position(&self, numbers: &[u128], names: &[Arc<str>]) -> Option<Position> {
        let narrow =
            |number: u128, floor: i64| i64::try_from(i128::try_from(number).ok()? + i128::from(floor)).ok();
        let piles: Option<Vec<i64>> = numbers[..self.piles].iter().map(|&pile| narrow(pile, 0)).collect();
        let mut position = Position::new(piles?);
        for ((name, &floor), &number) in names.iter().zip(&self.floors).zip(&numbers[self.piles..]) {
            position = position.with_state(name.clone(), narrow(number, floor)?);
        }
        let turn = self.side().map(|side| if numbers[side as usize] == 0 { Side::Left } else { Side::Right });
        Some(turn.into_iter().fold(position, Position::with_turn))
    }
}

/// Something about a position that cannot fall for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Total,
    /// The piles that are not empty.
    Count,
    /// The heaps, largest first, in dictionary order. A move is known to lower this if the largest heap that its rule
    /// matches is above every result.
    Heaps,
    /// 1 if this side is to move, and else 0.
    Turn(Side),
    /// A pile, or a number of the state.
    Track(Track),
}

/// What has been proved of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    pub tracks: Tracks,
    /// Each move keeps the first few of these measures, and lowers the next.
    pub measures: Vec<Measure>,
    /// On all the tracks: the losses, or each position with its Grundy value.
    pub automaton: Automaton,
}
