//! The game that a question is about: a built-in game, a game of the gallery, or a rule text.

use std::sync::Arc;

use heapbase_core::game::catalogue;
use heapbase_core::text::parse_named_numbers;
use heapbase_core::{BuiltIn, Game, Play, Rules};
use heapbase_view::{About, Fields, Spot, bad_request, failure, named, opening_of};

use crate::trouble::Trouble;

/// The name and the text of each rule file in `games/`.
const GALLERY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/gallery.rs"));
/// The name of a rule text that is given none.
const UNNAMED: &str = "game";

#[derive(Clone)]
pub struct Subject {
    pub game: Arc<dyn Game>,
    pub play: Play,
    /// The name with its parameters.
    pub label: String,
    /// The label and the rule text, which say what the moves are.
    pub key: (String, Option<String>),
}

impl Subject {
    /// From the fields `game`, `rules`, `set` and `play`.
    pub fn of(fields: &Fields) -> Result<Self, Trouble> {
        let (set, text) = (fields.text("set").unwrap_or_default(), fields.text("rules"));
        let label =
            if text.is_some() { fields.text("game").unwrap_or(UNNAMED) } else { fields.needed("game")? };
        let (name, parameters) = label.split_once(':').unwrap_or((label, ""));
        let listed = GALLERY.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim())).copied();
        let game: Arc<dyn Game> = match (text, label.parse::<BuiltIn>(), listed) {
            (Some(text), ..) => Arc::new(rules((name.trim(), text), [parameters, set])?),
            (None, Ok(game), _) if set.trim().is_empty() => Arc::new(game),
            (None, Ok(game), _) => return Err(bad_request(format!("{game} has no parameters to set")).into()),
            (None, _, Some(listed)) => Arc::new(rules(listed, [parameters, set])?),
            (None, Err(unknown), None) => return Err(failure("unknown_game", unknown).into()),
        };
        let (play, label) =
            (named(fields.text("play"))?.unwrap_or(game.default_play()), About::of_game(&game).game);
        Ok(Self { key: (label.clone(), text.map(String::from)), game, play, label })
    }
}

/// The rules of this name and text, with the parameters that each of the `settings` gives.
fn rules((name, text): (&str, &str), settings: [&str; 2]) -> Result<Rules, Trouble> {
    let mut rules = Rules::parse(name, text)?;
    for setting in settings.into_iter().filter(|setting| !setting.trim().is_empty()) {
        rules = rules.with(&parse_named_numbers(setting).map_err(bad_request)?).map_err(bad_request)?;
    }
    Ok(rules)
}

/// An example of each built-in game, and then the games of the gallery.
pub fn all() -> Vec<About> {
    let about = |game: &dyn Game| {
        let mut about = About::of_game(game);
        about.opening = opening_of(game, None, &mut |_| true).ok().map(Spot);
        about
    };
    let built_in =
        catalogue().filter_map(|entry| entry.example.parse::<BuiltIn>().ok()).map(|game| about(&game));
    built_in
        .chain(GALLERY.iter().filter_map(|(name, text)| Some(about(&Rules::parse(name, text).ok()?))))
        .collect()
}
