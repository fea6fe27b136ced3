//! What clients ask, read from a query string or a body.

use axum::extract::{self, FromRequestParts};
use axum::http::request::Parts;
use heapbase_core::text::{parse_cell, parse_named_numbers, parse_saved};
use heapbase_lookup::{Metric, Play, Position, Query};
use heapbase_view::{Fields, named};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::failure::Refusal;
use crate::limits::{BATCH_POSITIONS, GAME_BYTES};

/// The game that a request is about, and the kind of table that it wants.
pub struct Subject {
    pub game: String,
    /// Chooses among games that have the same name.
    pub game_id: Option<String>,
    /// The values of a rule file's parameters.
    pub set: Vec<(String, i64)>,
    pub play: Option<Play>,
    pub metric: Option<Metric>,
}

/// One position, from the query string.
pub struct Question {
    pub subject: Subject,
    pub position: Position,
}

/// The query string of one of the explorer's questions.
pub struct Explored(pub Fields);

/// Many positions, each still unread so that a bad position spoils no other.
pub struct Batch<'a> {
    pub subject: Subject,
    /// The state and the side to move of each position that does not give its own.
    usual: Position,
    positions: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct QuestionFields {
    game: String,
    game_id: Option<String>,
    set: Option<String>,
    piles: String,
    state: Option<String>,
    turn: Option<String>,
    play: Option<String>,
    metric: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `game` and `positions`")]
struct BatchFields<'a> {
    game: String,
    game_id: Option<String>,
    set: Option<&'a RawValue>,
    #[serde(borrow)]
    positions: Vec<&'a RawValue>,
    state: Option<&'a RawValue>,
    turn: Option<String>,
    play: Option<String>,
    metric: Option<String>,
}

/// A position of a batch that has more than piles.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PositionFields<'a> {
    #[serde(borrow)]
    piles: &'a RawValue,
    state: Option<&'a RawValue>,
    turn: Option<String>,
}

impl<S: Sync> FromRequestParts<S> for Question {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let extract::Query(QuestionFields { game, game_id, set, piles, state, turn, play, metric }) =
            extract::Query::try_from_uri(&parts.uri).map_err(Refusal::bad_request)?;
        Ok(Self {
            subject: Subject::new(game, game_id, set.as_deref(), play.as_deref(), metric.as_deref())?,
            position: heapbase_view::position(piles.parse()?, state.as_deref(), turn.as_deref())?,
        })
    }
}

impl<S: Sync> FromRequestParts<S> for Explored {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        Ok(Self(extract::Query::try_from_uri(&parts.uri).map_err(Refusal::bad_request)?.0))
    }
}

impl<'a> Batch<'a> {
    pub fn parse(body: &'a [u8]) -> Result<Self, Refusal> {
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        let BatchFields { game, game_id, set, positions, state, turn, play, metric } =
            serde_json::from_slice(body)
                .map_err(|error| Refusal::bad_request(format!("the body is not a batch: {error}")))?;
        if positions.len() > BATCH_POSITIONS {
            let error = format!("a batch has at most {BATCH_POSITIONS} positions, not {}", positions.len());
            return Err(Refusal::new("too_large", error));
        }
        let (set, state) = (set.map(named_numbers), state.map(named_numbers));
        Ok(Self {
            subject: Subject::new(game, game_id, set.as_deref(), play.as_deref(), metric.as_deref())?,
            usual: heapbase_view::position(Position::default(), state.as_deref(), turn.as_deref())?,
            positions,
        })
    }

    pub fn positions(&self) -> impl Iterator<Item = Result<Position, Refusal>> {
        self.positions.iter().map(|json| {
            if !json.get().starts_with('{') {
                return Ok(self.usual.with_piles(piles(json)?));
            }
            let PositionFields { piles: typed, state, turn } = serde_json::from_str(json.get())
                .map_err(|error| Refusal::new("bad_position", format!("this is not a position: {error}")))?;
            let (position, state) = (self.usual.with_piles(piles(typed)?), state.map(named_numbers));
            Ok(heapbase_view::position(position, state.as_deref(), turn.as_deref())?)
        })
    }
}

/// The object `{"limit": 4}` or the string `"limit=4"`, as the text that `--state` takes.
fn named_numbers(json: &RawValue) -> String {
    serde_json::from_str(json.get()).unwrap_or_else(|_| json.get().replace(['{', '}', '"'], " "))
}

/// Reads an array of piles, or piles in a string, with the reader that the command has for saved positions.
fn piles(json: &RawValue) -> Result<Vec<i64>, Refusal> {
    let mut piles = Vec::new();
    if let Ok(cells) = serde_json::from_str::<Vec<&RawValue>>(json.get()) {
        cells.iter().try_for_each(|cell| parse_cell(cell.get(), &mut piles))?;
    } else if let Ok(text) = serde_json::from_str::<String>(json.get()) {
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
    pub fn of(fields: &Fields) -> Result<Self, Refusal> {
        let (game, game_id) = (fields.needed("game")?.to_owned(), fields.text("game_id").map(String::from));
        Self::new(game, game_id, fields.text("set"), fields.text("play"), fields.text("metric"))
    }

    fn new(
        game: String,
        game_id: Option<String>,
        set: Option<&str>,
        play: Option<&str>,
        metric: Option<&str>,
    ) -> Result<Self, Refusal> {
        if game.len().max(set.map_or(0, str::len)) > GAME_BYTES {
            return Err(Refusal::bad_request(format!(
                "`game` and `set` have at most {GAME_BYTES} bytes each"
            )));
        }
        let set = parse_named_numbers(set.unwrap_or_default()).map_err(Refusal::bad_request)?;
        Ok(Self { game, game_id, set, play: named(play)?, metric: named(metric)? })
    }

    /// `query`, limited to the play and the metric that the request names.
    pub fn narrow(&self, query: Query) -> Query {
        let query = self.play.into_iter().fold(query, Query::play);
        self.metric.into_iter().fold(query, Query::metric)
    }
}
