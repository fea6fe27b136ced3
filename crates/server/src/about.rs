//! What the explorer says of each game, and how it draws it.

use std::collections::BTreeMap;

use heapbase_core::game::{Form, catalogue};
use heapbase_core::{BuiltIn, Game, Order};
use heapbase_lookup::{Query, Table};
use serde::Serialize;

use crate::served::Snapshot;

#[derive(Clone, Serialize)]
pub struct About {
    title: String,
    /// The rules in a sentence or two, if there is one.
    words: String,
    look: &'static str,
    has_moves: bool,
    /// The id by which a game that was opened by its name keeps to these rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    game_id: Option<String>,
    /// Whether the game's name alone does not reach the game.
    needs_id: bool,
}

#[derive(Serialize)]
pub struct Games {
    /// Each built-in game's example, and each game that has a table and answers to its name.
    by_name: BTreeMap<String, About>,
    by_id: BTreeMap<String, About>,
}

pub fn games(snapshot: &Snapshot) -> Games {
    let examples = catalogue()
        .filter_map(|entry| Some((entry.example.to_owned(), About::built_in(&entry.example.parse().ok()?))));
    let mut games = Games { by_name: examples.collect(), by_id: BTreeMap::new() };
    for (table, id) in snapshot.tables() {
        let info = table.info();
        let query = Query::new(info.game()).play(info.play());
        let needs_id = !snapshot.folder.matching(&query).any(|found| std::ptr::eq(found, table));
        let about = info
            .built_in()
            .map_or_else(|| About::users(table, id.unwrap_or_default(), needs_id), About::built_in);
        games.by_id.extend(id.map(|id| (id.to_owned(), about.clone())));
        if !needs_id {
            games.by_name.insert(info.game().to_owned(), about);
        }
    }
    games
}

impl About {
    fn built_in(game: &BuiltIn) -> Self {
        let (look, words) = (look(game.order(), Some(game)), game.rules_in_words());
        Self { title: game.title(), words, look, has_moves: true, game_id: None, needs_id: false }
    }

    fn users(table: &Table, id: &str, needs_id: bool) -> Self {
        let (info, game) = (table.info(), table.game().ok());
        let name = title(info.game());
        Self {
            title: if needs_id { format!("{name} #{id:.4}") } else { name },
            words: game.and_then(Game::rule_text).map(|text| opening_comment(&text)).unwrap_or_default(),
            look: look(info.order(), game),
            has_moves: game.is_some(),
            // The id of a program's table would shut out the program's other tables.
            game_id: (game.is_some() || needs_id).then(|| id.to_owned()),
            needs_id,
        }
    }
}

fn look(order: Order, game: Option<&dyn Game>) -> &'static str {
    match order {
        Order::Row if game.is_some_and(|game| game.facts().form == Form::Bites) => "chocolate",
        Order::Row => "bills",
        Order::Heaps if game.is_some_and(|game| game.splits() && game.heapwise()) => "pins",
        Order::Heaps => "matches",
        places => places.name(),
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
