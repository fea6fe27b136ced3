//! The JSON objects that the command and the server both give. Their fields are kept for good.

use heapbase_core::game::Period;
use heapbase_core::{Game, Play, Position, PositionError, Value};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::error::Error;
use crate::format::header::{Header, NO_BOUND, Storage};
use crate::table::{Info, Move, MoveList, Table, WideMove};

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

/// `outcome`, and the metric's number if it has one.
pub fn value_entries<M: SerializeMap>(map: &mut M, value: Value) -> Result<(), M::Error> {
    map.serialize_entry("outcome", value.outcome().name())?;
    value.number().map_or(Ok(()), |number| map.serialize_entry(value.metric().name(), &number))
}

/// The piles under this `key`, and `state` and `turn` if the position has them.
pub fn position_entries<M: SerializeMap>(
    map: &mut M,
    key: &str,
    position: &Position,
) -> Result<(), M::Error> {
    struct State<'a>(&'a Position);
    impl Serialize for State<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map(self.0.state())
        }
    }
    map.serialize_entry(key, position.piles())?;
    if position.state().len() > 0 {
        map.serialize_entry("state", &State(position))?;
    }
    position.turn().map_or(Ok(()), |turn| map.serialize_entry("turn", turn.name()))
}

/// An [`Answer`] for a complete wide position. Where the moves are not all listed, it has `winning` and `all_winning`
/// in place of `moves`.
#[derive(Debug)]
pub struct WideAnswer<'a> {
    pub info: &'a Info,
    pub position: &'a Position,
    pub value: Value,
    pub moves: Option<&'a MoveList>,
    pub line: Option<&'a [WideMove]>,
}

impl Serialize for WideAnswer<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut map, play) = (serializer.serialize_map(None)?, self.info.play());
        map.serialize_entry("game", self.info.game())?;
        map.serialize_entry("play", play.name())?;
        position_entries(&mut map, "piles", self.position)?;
        value_entries(&mut map, self.value)?;
        match self.moves {
            Some(list) if list.all_moves => map.serialize_entry("moves", &WideMoves(&list.moves, play))?,
            Some(list) => {
                map.serialize_entry("winning", &WideMoves(list.winning(), play))?;
                map.serialize_entry("all_winning", &list.all_winning)?;
            }
            None => {}
        }
        self.line.map_or(Ok(()), |line| map.serialize_entry("line", &WideMoves(line, play)))?;
        map.end()
    }
}

/// A list of wide moves under this play. A move of plain piles has just the fields of [`Moves`].
#[derive(Debug)]
pub struct WideMoves<'a>(pub &'a [WideMove], pub Play);

impl Serialize for WideMoves<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct One<'a>(&'a WideMove, Play);
        impl Serialize for One<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let (mut map, &Self(made, play)) = (serializer.serialize_map(None)?, self);
                map.serialize_entry("take", &made.take())?;
                if made.added() > 0 {
                    map.serialize_entry("add", &made.added())?;
                }
                position_entries(&mut map, "to", made.to())?;
                made.step()
                    .in_place
                    .as_ref()
                    .map_or(Ok(()), |piles| map.serialize_entry("in_place", piles))?;
                if play == Play::Score {
                    map.serialize_entry("score", &made.score())?;
                }
                value_entries(&mut map, made.value())?;
                map.end()
            }
        }
        serializer.collect_seq(self.0.iter().map(|made| One(made, self.1)))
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
        let bound = |bound: u32| Some(bound).filter(|&bound| bound != NO_BOUND);
        map.serialize_entry("piles", &bound(info.bounds().piles()))?;
        map.serialize_entry("height", &bound(info.bounds().height()))?;
        let Header { game, domain, scope, storage, .. } = info.header();
        scope.as_ref().map_or(Ok(()), |scope| map.serialize_entry("scope", scope))?;
        let features = self.0.game().map(Game::features).unwrap_or_default();
        if !features.state.is_empty() {
            map.serialize_entry("state", &Vec::from_iter(features.state.iter().map(|name| &**name)))?;
        }
        if features.sides {
            map.serialize_entry("sides", &true)?;
        }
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
        map.serialize_entry("positions", &(!info.is_unbounded()).then(|| info.exact_positions()))?;
        map.serialize_entry("bytes", &info.bytes())?;
        if *storage != Storage::Plain {
            map.serialize_entry("storage", storage.name())?;
        }
        map.serialize_entry("format_version", &info.format_version())?;
        map.end()
    }
}
