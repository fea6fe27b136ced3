//! The flags that complete a game and a position: `--set`, `--state` and `--turn`.

use std::path::Path;
use std::sync::Arc;

use heapbase_core::text::parse_named_numbers;
use heapbase_core::{Game, Position, PositionError, Rules, Side};
use heapbase_engine::Error;
use heapbase_engine::internal::{game_named, rule_file};

#[derive(Clone, Debug, Default, clap::Args)]
pub struct GameArgs {
    /// Other values for a rule file's parameters, such as s=3,t=1
    #[arg(long, value_name = "NAME=NUMBER,...")]
    set: Vec<String>,
}

impl GameArgs {
    /// The parameters that were given.
    pub fn settings(&self) -> Result<Vec<(String, i64)>, Error> {
        parse_named_numbers(&self.set.join(",")).map_err(|error| Error::invalid(format!("--set: {error}")))
    }

    /// The game for a GAME argument, with those parameters.
    pub fn game(&self, argument: impl AsRef<Path>) -> Result<Arc<dyn Game>, Error> {
        let game = game_named(&argument)?;
        if self.set.is_empty() {
            return Ok(game);
        }
        let refusal = || Error::invalid(format!("--set is for rule files, and {} is built in", game.name()));
        Ok(Arc::new(self.apply(rule_file(&argument)?.ok_or_else(refusal)?)?))
    }

    /// `rules`, with those parameters.
    pub fn apply(&self, rules: Rules) -> Result<Rules, Error> {
        match &self.settings()?[..] {
            [] => Ok(rules),
            settings => rules.with(settings).map_err(|mistake| Error::invalid(mistake.to_string())),
        }
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct PositionArgs {
    /// The state, such as limit=4 [default: that of the opening]
    #[arg(long, value_name = "NAME=NUMBER,...")]
    state: Vec<String>,

    /// left or right: who moves, where the players' moves differ [default: left]
    #[arg(long, value_name = "SIDE")]
    turn: Option<Side>,
}

impl PositionArgs {
    /// The position whose piles were typed as these `words`.
    pub fn position(&self, words: &[String]) -> Result<Position, PositionError> {
        self.fill(words.join(" ").parse()?)
    }

    /// `position`, with the state and the side of these flags wherever it has none of its own.
    pub fn fill(&self, mut position: Position) -> Result<Position, PositionError> {
        for (name, value) in parse_named_numbers(&self.state.join(","))? {
            if position.state().all(|(own, _)| !own.eq_ignore_ascii_case(&name)) {
                position = position.with_state(name, value);
            }
        }
        Ok(position.turn().or(self.turn).into_iter().fold(position, Position::with_turn))
    }

    /// Whether neither flag was given.
    pub fn is_empty(&self) -> bool {
        self.state.is_empty() && self.turn.is_none()
    }
}
