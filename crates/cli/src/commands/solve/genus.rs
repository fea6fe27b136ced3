//! The answer of `heapbase solve --metric genus`.

use std::io::{self, Write};
use std::ops::ControlFlow;

use heapbase_core::game::complete;
use heapbase_engine::{Error, Event, Game, Genus, Metric, Play, Position, Value, genus_with};
use heapbase_lookup::internal::{Identity, position_entries};
use serde::ser::{Serialize, SerializeMap, Serializer};

pub struct Answer {
    game: String,
    position: Position,
    play: Play,
    genus: Genus,
}

impl Answer {
    /// The genus of `position`, with its outcome under `play`.
    pub fn find(
        game: &dyn Game,
        position: &Position,
        play: Play,
        seconds: Option<f64>,
        observer: &mut dyn FnMut(Event) -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        let position = complete(game, position).map_err(heapbase_lookup::Error::from)?;
        if play == Play::Score {
            return Err(Error::invalid("a genus is of normal or misere play, not of a score"));
        }
        let genus = genus_with(game, &position, seconds, observer)?;
        Ok(Self { game: Identity::of(game).label(), position, play, genus })
    }

    pub fn value(&self) -> Value {
        Value::new(self.genus.outcome(self.play), Metric::Outcome, 0)
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let (Self { game, position, play, genus }, verdict) = (self, self.value().verdict(self.play));
        writeln!(
            out,
            "{position} ({game}, {play} play): the player to move {verdict}.\nThe genus is {genus}."
        )
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("game", &self.game)?;
        map.serialize_entry("play", self.play.name())?;
        position_entries(&mut map, "piles", &self.position)?;
        map.serialize_entry("outcome", self.genus.outcome(self.play).name())?;
        map.serialize_entry("genus", &self.genus.to_string())?;
        map.serialize_entry("method", "search")?;
        map.end()
    }
}
