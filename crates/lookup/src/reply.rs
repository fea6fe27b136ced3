//! The JSON objects that the command and the server both give. Their fields are kept for good.

use heapbase_core::game::Period;
use heapbase_core::{PositionError, Value};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::error::Error;
use crate::format::header::Header;
use crate::table::{Info, Move, Table};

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

/// A list of moves.
#[derive(Debug)]
pub struct Moves<'a>(pub &'a [Move]);

/// An answer, with the proved `period` by which a heap past the table was read, if one was.
#[derive(Debug)]
pub struct WithPeriod<T>(pub T, pub Option<Period>);

#[derive(Debug, serde::Serialize)]
pub struct PeriodFields {
    start: u32,
    length: u32,
}

impl From<Period> for PeriodFields {
    fn from(Period { start, length, .. }: Period) -> Self {
        Self { start, length }
    }
}

impl<T: Serialize> Serialize for WithPeriod<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Both<'a, T> {
            #[serde(flatten)]
            answer: &'a T,
            period: PeriodFields,
        }
        match self {
            Self(answer, Some(period)) => Both { answer, period: (*period).into() }.serialize(serializer),
            Self(answer, None) => answer.serialize(serializer),
        }
    }
}

#[derive(serde::Serialize)]
struct OneMove<'a> {
    take: u64,
    to: &'a [u32],
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remoteness: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u64>,
}

impl Answer<'_> {
    fn entries<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry("game", self.info.game())?;
        map.serialize_entry("play", self.info.play().name())?;
        map.serialize_entry("piles", self.piles)?;
        map.serialize_entry("outcome", self.value.outcome().name())?;
        if let Some(amount) = self.value.amount() {
            map.serialize_entry(self.value.metric().name(), &amount)?;
        }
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
        serializer.collect_seq(self.0.iter().map(|made| {
            let value = made.value();
            OneMove {
                take: made.take(),
                to: made.to(),
                outcome: value.outcome().name(),
                margin: value.margin(),
                remoteness: value.remoteness(),
                grundy: value.grundy(),
            }
        }))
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
        let Header { game, domain, .. } = info.header();
        domain.total().map_or(Ok(()), |total| map.serialize_entry("total", &total))?;
        domain.ceiling().map_or(Ok(()), |ceiling| map.serialize_entry("under", ceiling))?;
        game.rules.as_ref().map_or(Ok(()), |rules| map.serialize_entry("rules", rules))?;
        game.version.as_ref().map_or(Ok(()), |version| map.serialize_entry("game_version", version))?;
        if game.splits {
            map.serialize_entry("splits", &true)?;
        }
        if self.0.answers_sums() {
            map.serialize_entry("sums", &true)?;
        }
        map.serialize_entry("positions", &info.exact_positions())?;
        map.serialize_entry("bytes", &info.bytes())?;
        if info.is_compressed() {
            map.serialize_entry("storage", info.header().storage.name())?;
        }
        map.serialize_entry("format_version", &info.format_version())?;
        map.end()
    }
}
