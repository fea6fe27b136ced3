//! What the explorer says of a game, and how it draws the game.

use std::collections::BTreeMap;

use heapbase_core::game::{Form, complete, needs_search, rules_of, steps};
use heapbase_core::text::parse_named_numbers;
use heapbase_core::{BuiltIn, Game, Order, Play, Position};
use heapbase_lookup::Table;
use heapbase_lookup::internal::Identity;
use serde::Serialize;

use crate::answer::Spot;

#[derive(Clone, Serialize)]
pub struct About {
    /// The name with its parameters.
    pub game: String,
    /// The id by which a game that was opened by its name keeps to these rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_id: Option<String>,
    /// Whether the game's name alone does not reach the game.
    pub needs_id: bool,
    pub title: String,
    /// The rules in a sentence or two, if the game has such a description.
    words: String,
    look: &'static str,
    order: &'static str,
    /// The number of heaps, if the rules fix it.
    #[serde(skip_serializing_if = "Option::is_none")]
    piles: Option<u32>,
    play: &'static str,
    state: Vec<String>,
    sides: bool,
    /// Whether a `won:` or a `lost:` condition can end the game.
    ends: bool,
    parameters: BTreeMap<String, i64>,
    built_in: bool,
    pub has_moves: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<String>,
    /// The kind of theorem that is worth looking for.
    #[serde(skip_serializing_if = "Option::is_none")]
    theorem: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Spot>,
}

impl About {
    pub fn of_game(game: &dyn Game) -> Self {
        Self::new(&Identity::of(game), Some(game))
    }

    pub fn of_table(table: &Table) -> Self {
        Self::new(&table.info().header().game, table.game().ok())
    }

    /// A table of a program's game has an `identity`, and no `game`.
    fn new(identity: &Identity, game: Option<&dyn Game>) -> Self {
        let (order, built_in) = (identity.order, identity.built_in.as_ref());
        let features = game.map(Game::features).unwrap_or_default();
        let rules = game.and_then(Game::rule_text).map(String::from);
        let comment = || rules.as_deref().map(opening_comment).unwrap_or_default();
        let parameters = identity.rules.as_ref().and_then(|_| parse_named_numbers(&identity.parameters).ok());
        let has_sums = game.is_some_and(|game| game.heapwise() && !needs_search(game, identity.default_play));
        let has_proof = rules.is_some() && identity.default_play != Play::Score;
        Self {
            game: identity.label(),
            game_id: None,
            needs_id: false,
            title: built_in.map_or_else(|| title(&identity.label()), BuiltIn::title),
            words: built_in.map_or_else(comment, BuiltIn::rules_in_words),
            look: look(order, game),
            order: order.name(),
            piles: game.and_then(Game::max_piles).filter(|_| order == Order::FixedHeaps),
            play: identity.default_play.name(),
            state: features.state.iter().map(|name| name.to_string()).collect(),
            sides: features.sides,
            ends: game.and_then(rules_of).is_some_and(|rules| !rules.ends().is_empty()),
            parameters: parameters.into_iter().flatten().collect(),
            built_in: built_in.is_some(),
            has_moves: game.is_some(),
            rules,
            theorem: if has_sums { Some("quotient") } else { has_proof.then_some("automaton") },
            opening: None,
        }
    }
}

/// Whether the heaps are drawn as rows of pins, which a move may part.
pub fn has_pins(game: &dyn Game) -> bool {
    game.order() == Order::Heaps && game.splits() && game.heapwise() && !adds_counters(game)
}

/// Whether some move of a small heap raises the total.
pub fn adds_counters(game: &dyn Game) -> bool {
    let moves = |heap| steps(game, &complete(game, &Position::new([heap])).ok()?, 10_000).ok()?;
    (1..=12).filter_map(moves).flatten().any(|step| step.take < 0)
}

fn look(order: Order, game: Option<&dyn Game>) -> &'static str {
    match order {
        Order::Row if game.is_some_and(|game| game.facts().form == Form::Bites) => "chocolate",
        Order::Row => "bills",
        Order::Heaps if game.is_some_and(has_pins) => "pins",
        Order::Heaps | Order::FixedHeaps => "matches",
        Order::Line | Order::Ring => order.name(),
        Order::FreeRow => "row",
        _ => "numbers",
    }
}

/// A user's name for a game as a heading: `circular_nim` is "Circular nim".
fn title(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The comment with which a rule file starts, as one line.
fn opening_comment(text: &str) -> String {
    let lines = text.trim_start_matches('\u{feff}').trim_start().lines();
    let comments = lines.map_while(|line| Some(line.trim_start().strip_prefix('#')?.trim_start_matches('#')));
    comments.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_files_words_are_its_opening_comment() {
        let text = "\u{feff}\r\n## Take a square\r\n#  number.\r\na -> a - k^2 # not this\r\n# nor this";
        assert_eq!(opening_comment(text), "Take a square number.");
        assert_eq!(opening_comment("a -> a - k\n# too late"), "");
        assert_eq!(title("école_nim"), "École nim");
    }
}
