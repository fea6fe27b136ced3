//! What clients ask, read from a query string or a body.

use axum::extract::{self, FromRequestParts};
use axum::http::request::Parts;
use heapbase_core::text::{parse_cell, parse_saved};
use heapbase_lookup::{Metric, Play, Query, parse_position};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::failure::Refusal;
use crate::limits::{BATCH_POSITIONS, GAME_BYTES};

/// The game that a request is about, and the kind of table that it wants.
pub struct Subject {
    pub game: String,
    /// Chooses among games that have the same name.
    pub game_id: Option<String>,
    pub play: Option<Play>,
    pub metric: Option<Metric>,
}

/// One position, from the query string.
pub struct Question {
    pub subject: Subject,
    pub piles: Vec<u32>,
}

/// Many positions, each still unread so that a bad position spoils no other.
pub struct Batch<'a> {
    pub subject: Subject,
    positions: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct QuestionFields {
    game: String,
    game_id: Option<String>,
    piles: String,
    play: Option<String>,
    metric: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `game` and `positions`")]
struct BatchFields<'a> {
    game: String,
    game_id: Option<String>,
    #[serde(borrow)]
    positions: Vec<&'a RawValue>,
    play: Option<String>,
    metric: Option<String>,
}

impl<S: Sync> FromRequestParts<S> for Question {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let extract::Query(QuestionFields { game, game_id, piles, play, metric }) =
            extract::Query::try_from_uri(&parts.uri).map_err(Refusal::bad_request)?;
        Ok(Self { subject: Subject::new(game, game_id, play, metric)?, piles: parse_position(&piles)? })
    }
}

impl<'a> Batch<'a> {
    pub fn parse(body: &'a [u8]) -> Result<Self, Refusal> {
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        let BatchFields { game, game_id, positions, play, metric } = serde_json::from_slice(body)
            .map_err(|error| Refusal::bad_request(format!("the body is not a batch: {error}")))?;
        if positions.len() > BATCH_POSITIONS {
            let error = format!("a batch has at most {BATCH_POSITIONS} positions, not {}", positions.len());
            return Err(Refusal::new("too_large", error));
        }
        Ok(Self { subject: Subject::new(game, game_id, play, metric)?, positions })
    }

    pub fn positions(&self) -> impl Iterator<Item = Result<Vec<u32>, Refusal>> {
        self.positions.iter().map(|json| position(json.get()))
    }
}

/// Reads an array of piles, or a position as a string, with the reader that the command has for saved positions.
fn position(json: &str) -> Result<Vec<u32>, Refusal> {
    let mut piles = Vec::new();
    if let Ok(cells) = serde_json::from_str::<Vec<&RawValue>>(json) {
        cells.iter().try_for_each(|cell| parse_cell(cell.get(), &mut piles))?;
    } else if let Ok(text) = serde_json::from_str::<String>(json) {
        parse_saved(&text, &mut piles)?;
    } else {
        // A bare number is more likely a pile of a position whose brackets were forgotten.
        return Err(Refusal::new(
            "bad_position",
            "each of `positions` is an array of piles, as in [[14, 11, 5]]",
        ));
    }
    Ok(piles)
}

impl Subject {
    fn new(
        game: String,
        game_id: Option<String>,
        play: Option<String>,
        metric: Option<String>,
    ) -> Result<Self, Refusal> {
        if game.len() > GAME_BYTES {
            return Err(Refusal::bad_request(format!("a game's name has at most {GAME_BYTES} bytes")));
        }
        let play = play.map(|play| play.parse()).transpose().map_err(Refusal::bad_request)?;
        let metric = metric.map(|metric| metric.parse()).transpose().map_err(Refusal::bad_request)?;
        Ok(Self { game, game_id, play, metric })
    }

    /// `query`, limited to the play and the metric that the request names.
    pub fn narrow(&self, query: Query) -> Query {
        let query = self.play.into_iter().fold(query, Query::play);
        self.metric.into_iter().fold(query, Query::metric)
    }
}
