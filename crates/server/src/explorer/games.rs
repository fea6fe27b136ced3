//! The games and the tables that the explorer offers.

use std::path::Path;

use heapbase_core::BuiltIn;
use heapbase_core::game::catalogue;
use heapbase_lookup::internal::Summary;
use heapbase_lookup::{Query, Table};
use heapbase_view::{About, Spot, opening_in};
use serde::Serialize;

use crate::failure::Refusal;
use crate::reply::{Json, exact};
use crate::served::{Snapshot, Source, digest};

#[derive(Serialize)]
pub struct Games<'a> {
    /// Each built-in game's example, and each game that has a table.
    games: Vec<About>,
    tables: Vec<Listed<'a>>,
}

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    game_id: Option<&'a str>,
    file: String,
    extent: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<Spot>,
}

impl<'a> Games<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let examples = catalogue().filter_map(|entry| entry.example.parse::<BuiltIn>().ok());
        let mut games = Vec::from_iter(examples.map(|game| About::of_game(&game)));
        for about in snapshot.tables().map(|(table, id)| of_table(snapshot, table, id)) {
            if !games.iter().any(|known| (&known.game, &known.game_id) == (&about.game, &about.game_id)) {
                games.push(about);
            }
        }
        let tables = snapshot.tables().map(|(table, game_id)| Listed {
            summary: Summary(table),
            game_id,
            file: table_key(table),
            extent: table.info().extent(),
            opening: opening_in(table, None).ok().map(Spot),
        });
        Self { games, tables: tables.collect() }
    }
}

/// The description of the game that a request means.
pub fn about(source: &Source) -> Result<Json, Refusal> {
    if let Some(game) = source.built_in() {
        return Ok(exact(&About::of_game(game)));
    }
    let (snapshot, table) = (source.snapshot(), source.table_of_any_play()?);
    let id = snapshot.tables().find(|&(known, _)| std::ptr::eq(known, table)).and_then(|(_, id)| id);
    Ok(exact(&of_table(snapshot, table, id)))
}

/// What tells a table from the others in its folder, and names no file.
pub fn table_key(table: &Table) -> String {
    digest(table.path().and_then(Path::file_name).unwrap_or_default().as_encoded_bytes())
}

fn of_table(snapshot: &Snapshot, table: &Table, id: Option<&str>) -> About {
    let (mut about, info) = (About::of_table(table), table.info());
    if let Some(id) = id {
        let query = Query::new(info.game()).play(info.play());
        about.needs_id = !snapshot.folder.matching(&query).any(|found| std::ptr::eq(found, table));
        // The id of a program's table would shut out the program's other tables.
        about.game_id = (about.has_moves || about.needs_id).then(|| id.to_owned());
        if about.needs_id {
            about.title += &format!(" #{id:.4}");
        }
    }
    about
}
