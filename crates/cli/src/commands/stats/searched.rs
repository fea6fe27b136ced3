//! The figures of a table from a search.

use std::io::{self, Write};

use heapbase_lookup::internal::Summary;
use heapbase_lookup::{Position, Table};
use heapbase_stats::{Census, Outcomes};
use serde_json::{Map, Value, json};

use super::bars::{with_share, write_counts};
use crate::output;

#[derive(serde::Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    table: Summary<'a>,
    wins: u64,
    losses: u64,
    draws: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    distribution: Vec<OneValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extremes: Option<Value>,
}

#[derive(serde::Serialize)]
struct OneValue {
    value: i64,
    wins: u64,
    losses: u64,
    draws: u64,
}

pub fn write_json(out: &mut impl Write, table: &Table, census: &Census) -> io::Result<()> {
    let one = |(&value, &Outcomes { wins, losses, draws })| OneValue { value, wins, losses, draws };
    let extreme = |(value, position): &(i64, Position)| {
        let mut object = json!({"value": value, "piles": position.piles()});
        if position.state().len() > 0 {
            object["state"] =
                Map::from_iter(position.state().map(|(name, value)| (name.to_owned(), value.into()))).into();
        }
        position.turn().into_iter().for_each(|turn| object["turn"] = turn.name().into());
        object
    };
    let extremes = census
        .extremes
        .as_ref()
        .map(|[least, greatest]| json!({"all": {"least": extreme(least), "greatest": extreme(greatest)}}));
    let (Outcomes { wins, losses, draws }, distribution) =
        (census.all, census.by_number.iter().map(one).collect());
    output::json_line(out, &Report { table: Summary(table), wins, losses, draws, distribution, extremes })
}

pub fn write_text(out: &mut impl Write, table: &Table, census: &Census) -> io::Result<()> {
    let (info, Outcomes { wins, losses, draws }) = (table.info(), census.all);
    let (positions, metric) = (info.exact_positions(), info.metric().in_words(info.play()));
    let features = table.game().map(|game| game.features()).unwrap_or_default();
    let apart = match (features.state.is_empty(), features.sides) {
        (true, false) => "",
        (true, true) => ", counting each side to move",
        (false, false) => ", counting each state",
        (false, true) => ", counting each state and each side to move",
    };
    writeln!(out, "{info}\n\npositions  {}{apart}", positions.grouped())?;
    for (name, count) in
        [("wins", wins), ("losses", losses)].into_iter().chain((draws > 0).then_some(("draws", draws)))
    {
        writeln!(out, "{name:10} {}", with_share(&count.into(), &positions))?;
    }
    let Some([(least, least_at), (greatest, greatest_at)]) = &census.extremes else { return Ok(()) };
    writeln!(
        out,
        "\nThe least {metric} is {least}, at {least_at}.\nThe greatest is {greatest}, at {greatest_at}."
    )?;
    writeln!(out, "\nPositions by {metric}:")?;
    write_counts(
        out,
        *least..=*greatest,
        census.by_number.iter().map(|(&number, counts)| (number, counts.positions().into())),
    )
}
