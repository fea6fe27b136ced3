//! The answer of `heapbase solve --metric genus`.

use std::io::Write;
use std::ops::ControlFlow;

use heapbase_core::game::complete;
use heapbase_engine::{Event, Game, Genus, Metric, Play, Position, Value, genus_with};
use heapbase_lookup::internal::{Identity, position_entries};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::output::{self, Status};
use crate::progress::StatusLine;

/// Finds the genus of `position`, and prints it with the outcome under `play`.
pub fn answer(
    game: &dyn Game,
    position: &Position,
    play: Option<Play>,
    seconds: Option<f64>,
    json: bool,
) -> Status {
    let (play, position) = (play.unwrap_or(game.default_play()), complete(game, position)?);
    if play == Play::Score {
        return Err(
            heapbase_engine::Error::invalid("a genus is of normal or misere play, not of a score").into()
        );
    }
    let mut status = StatusLine::new();
    let genus = genus_with(game, &position, seconds, |event| {
        if let Event::Status { text, .. } = event {
            status.show(text);
        }
        ControlFlow::Continue(())
    })?;
    drop(status);

    let (answer, mut out) =
        (Answer { game: Identity::of(game).label(), position, play, genus }, output::stdout());
    if json {
        output::json_line(&mut out, &answer)?;
    } else {
        let Answer { game, position, genus, .. } = &answer;
        let verdict = Value::new(genus.outcome(play), Metric::Outcome, 0).verdict(play);
        writeln!(
            out,
            "{position} ({game}, {play} play): the player to move {verdict}.\nThe genus is {genus}."
        )?;
    }
    output::finish(out, true)
}

struct Answer {
    game: String,
    position: Position,
    play: Play,
    genus: Genus,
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
