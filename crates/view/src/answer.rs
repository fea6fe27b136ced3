//! A position with its value and its moves.

use heapbase_core::game::Period;
use heapbase_core::{Play, Position, Value};
use heapbase_lookup::internal::{PeriodFields, position_entries, value_entries};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::moves::Shown;

/// A position alone: `piles`, and perhaps `state` and `turn`.
#[derive(Clone, Debug)]
pub struct Spot(pub Position);

/// What the loser leaves in the longest game, as `to`; an empty object if that is not known.
pub struct Longest(pub Option<Position>);

pub struct Answer<'a> {
    /// The name with its parameters.
    pub game: &'a str,
    pub play: Play,
    pub position: &'a Position,
    pub value: Value,
    /// The moves, and whether the position has no other; `None` where the rules are not known.
    pub moves: Option<(Vec<Shown>, bool)>,
    pub period: Option<Period>,
    /// Further fields, which say where the answer came from.
    pub notes: Vec<(&'static str, &'a str)>,
}

impl Serialize for Spot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        position_entries(&mut map, "piles", &self.0)?;
        map.end()
    }
}

impl Serialize for Longest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.0.as_ref().map_or(Ok(()), |position| position_entries(&mut map, "to", position))?;
        map.end()
    }
}

impl Serialize for Answer<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("game", self.game)?;
        map.serialize_entry("play", self.play.name())?;
        map.serialize_entry("metric", self.value.metric().name())?;
        position_entries(&mut map, "piles", self.position)?;
        value_entries(&mut map, self.value)?;
        self.moves.as_ref().map_or(Ok(()), |(moves, _)| map.serialize_entry("moves", moves))?;
        map.serialize_entry("all_moves", &self.moves.as_ref().is_some_and(|&(_, all)| all))?;
        self.period.map_or(Ok(()), |period| map.serialize_entry("period", &PeriodFields::from(period)))?;
        self.notes.iter().try_for_each(|(name, text)| map.serialize_entry(name, text))?;
        map.end()
    }
}
