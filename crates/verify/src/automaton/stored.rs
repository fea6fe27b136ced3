//! An automaton's payload, read as `docs/reference/format.md` describes it.

use heapbase_core::{Position, Side};
use heapbase_lookup::{Game, Metric, Order, Play, Rules, Table};

use super::formula::Sum;
use super::machine::Track;
use super::numeration::Numeration;
use crate::error::Error;

/// How numbers are written, and which is on which track: the piles, then the state, the side to move and a Grundy value.
#[derive(Clone, Debug)]
pub struct Layout {
    pub order: Order,
    pub numeration: Numeration,
    pub piles: usize,
    /// For each name of the state, the value that is 0 on its track.
    pub floors: Vec<i64>,
    pub side: Option<Track>,
    pub grundy: Option<Track>,
}

impl Layout {
    pub fn tracks(&self) -> usize {
        self.piles + self.floors.len() + self.side.iter().chain(&self.grundy).count()
    }

    /// The value of the state's name at this `place`.
    pub fn state(&self, place: usize) -> Sum {
        Sum::track(self.piles + place).plus(1, &Sum::number(self.floors[place]))
    }

    /// The position with these numbers on its tracks.
    pub fn position(&self, rules: &Rules, number: impl Fn(Track) -> i128) -> Position {
        let number = |track| i64::try_from(number(track)).unwrap_or(i64::MAX);
        let state = rules.openings().iter().zip(&self.floors).zip(self.piles..);
        let position = state.fold(
            Position::new(Vec::from_iter((0..self.piles).map(number))),
            |position, ((opening, floor), track)| {
                position.with_state(opening.name.clone(), number(track).saturating_add(*floor))
            },
        );
        let turn = self.side.map(|track| if number(track) == 0 { Side::Left } else { Side::Right });
        turn.into_iter().fold(position, Position::with_turn)
    }
}

pub struct Stored {
    pub layout: Layout,
    /// The codes of the measures by which play ends.
    pub measures: Vec<u32>,
    pub accepts: Vec<bool>,
    /// For each state, and then for each letter.
    pub next: Vec<u32>,
}

impl Stored {
    /// Fails unless the payload is well formed, and is of the game that the header and the `rules` describe.
    pub fn read(table: &Table, rules: &Rules) -> Result<Self, Error> {
        let (info, game) = (table.info(), table.game()?);
        let fits = |Self { layout, .. }: &Self| {
            let (features, piles) = (rules.features(), layout.piles as u32);
            let allows = |most| if layout.order == Order::FixedHeaps { piles == most } else { piles <= most };
            (layout.floors.len(), layout.side.is_some()) == (features.state.len(), features.sides)
                && info.metric() == if layout.grundy.is_some() { Metric::Grundy } else { Metric::Outcome }
                && piles == info.bounds().piles()
// The rules of a built-in row that never rises are stated for any row, and proved for any row.
&& (info.order() == layout.order || (info.order(), layout.order) == (Order::Row, Order::FreeRow))
                && game.max_piles().is_none_or(allows)
                && info.play() != Play::Score
        };
        let refusal = || Error::Refuted("its payload is no automaton of its game".to_owned());
        Self::parse(table.payload()?, rules.order()).filter(fits).ok_or_else(refusal)
    }

    fn parse(mut bytes: &[u8], order: Order) -> Option<Self> {
        let words =
            |bytes: &[u8]| Vec::from_iter(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
        let [a, c, piles, names, sides @ 0..=1, grundy @ 0..=1, measures, states @ 1..=u32::MAX] =
            words(bytes.split_off(..32)?)[..]
        else {
            return None;
        };
        let (numeration, piles) = (Numeration::new(a, c)?, piles as usize);
        let floors = bytes
            .split_off(..8 * names as usize)?
            .as_chunks()
            .0
            .iter()
            .map(|&floor| i64::from_le_bytes(floor))
            .collect();
        let (side, value) = (piles + names as usize, piles + (names as usize + sides as usize));
        let layout = Layout {
            order,
            numeration,
            piles,
            floors,
            side: (sides == 1).then_some(side),
            grundy: (grundy == 1).then_some(value),
        };
        let measures = words(bytes.split_off(..4 * measures as usize)?);
        let accepts = bytes
            .split_off(..states as usize)?
            .iter()
            .map(|&byte| (byte <= 1).then_some(byte == 1))
            .collect::<Option<_>>()?;
        let (letters, next) =
            (numeration.radix().checked_pow(layout.tracks().try_into().ok()?)?, words(bytes));
        let is_whole = letters.checked_mul(4 * states as usize) == Some(bytes.len())
            && next.iter().all(|&next| next < states);
        is_whole.then_some(Self { layout, measures, accepts, next })
    }
}
