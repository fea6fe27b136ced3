//! The JSON objects that the command and the server both give. Their fields are kept for good.

use heapbase_core::{PositionError, Value};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::{Error, Info, Move, Table};

/// What `probe --json` prints.
#[derive(Debug)]
pub struct Answer<'a> {
    pub info: &'a Info,
    pub piles: &'a [u32],
    pub value: Value,
    pub moves: Option<&'a [Move]>,
}

/// An answer with the line of best play in `line`, each step like one of `moves`.
#[derive(Debug)]
pub struct BestLine<'a> {
    pub answer: Answer<'a>,
    pub line: &'a [Move],
}

/// What `info --json` prints.
#[derive(Debug)]
pub struct Summary<'a>(pub &'a Table);

/// An error: a message, a stable name for its cause, and the command that helps, if one does.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Failure {
    pub error: String,
    pub code: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generate: Option<String>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let generate = error.generate_command().map(str::to_owned);
        Self { error: error.to_string(), code: error.kind().code(), generate }
    }
}

impl From<PositionError> for Failure {
    fn from(error: PositionError) -> Self {
        Self { error: error.to_string(), code: error.code(), generate: None }
    }
}

struct Moves<'a>(&'a [Move]);

struct OneMove<'a>(&'a Move);

fn value_entries<M: SerializeMap>(map: &mut M, value: Value) -> Result<(), M::Error> {
    map.serialize_entry("outcome", value.outcome().name())?;
    value.amount().map_or(Ok(()), |amount| map.serialize_entry(value.metric().name(), &amount))
}

impl Answer<'_> {
    fn entries<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry("game", self.info.game())?;
        map.serialize_entry("play", self.info.play().name())?;
        map.serialize_entry("piles", self.piles)?;
        value_entries(map, self.value)?;
        self.moves.map_or(Ok(()), |moves| map.serialize_entry("moves", &Moves(moves)))
    }
}

impl Serialize for Answer<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.entries(&mut map)?;
        map.end()
    }
}

impl Serialize for BestLine<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.answer.entries(&mut map)?;
        map.serialize_entry("line", &Moves(self.line))?;
        map.end()
    }
}

impl Serialize for Moves<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(OneMove))
    }
}

impl Serialize for OneMove<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("take", &self.0.take())?;
        map.serialize_entry("to", self.0.to())?;
        value_entries(&mut map, self.0.value())?;
        map.end()
    }
}

impl Serialize for Summary<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let info = self.0.info();
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("game", info.game())?;
        map.serialize_entry("built_in", &info.built_in().is_some())?;
        map.serialize_entry("order", info.order().name())?;
        map.serialize_entry("play", info.play().name())?;
        map.serialize_entry("metric", info.metric().name())?;
        map.serialize_entry("piles", &info.bounds().piles())?;
        map.serialize_entry("height", &info.bounds().height())?;
        map.serialize_entry("positions", &info.positions())?;
        map.serialize_entry("bytes", &info.bytes())?;
        map.serialize_entry("format_version", &info.format_version())?;
        map.end()
    }
}
