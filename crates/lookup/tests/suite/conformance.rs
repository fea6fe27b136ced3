//! The cases that every interface answers alike.

use std::path::Path;

use heapbase_lookup::{Error, Folder, Move, Play, Position, Query, Table, Value, WideMove};
use serde_json::{Value as Json, json};

fn with_value(mut object: Json, value: Value) -> Json {
    object["outcome"] = value.outcome().name().into();
    if let Some(amount) = value.number() {
        object[value.metric().name()] = amount.into();
    }
    object
}

fn listed(moves: Vec<Move>) -> Json {
    moves.iter().map(|made| with_value(json!({"take": made.take(), "to": made.to()}), made.value())).collect()
}

fn with_position(mut object: Json, key: &str, position: &Position) -> Json {
    object[key] = position.piles().into();
    position.state().for_each(|(name, value)| object["state"][name] = value.into());
    position.turn().into_iter().for_each(|turn| object["turn"] = turn.name().into());
    object
}

fn listed_wide(moves: Vec<WideMove>, play: Play) -> Json {
    let as_json = |made: &WideMove| {
        let mut object = with_position(json!({"take": made.take()}), "to", made.to());
        if made.added() > 0 {
            object["add"] = json!(made.added());
        }
        if let Some(piles) = &made.step().in_place {
            object["in_place"] = json!(piles);
        }
        if play == Play::Score {
            object["score"] = made.score().into();
        }
        with_value(object, made.value())
    };
    moves.iter().map(as_json).collect()
}

/// The file that a case names, if it names one, and else the query for the folder.
fn source(folder: &Folder, case: &Json) -> Result<(Option<Table>, Query), Error> {
    let opened = case["file"].as_str().map(|file| Table::open(folder.path().join(file))).transpose()?;
    let mut query = Query::new(case["game"].as_str().unwrap_or_default());
    if let Some(play) = case["play"].as_str() {
        query = query.play(play.parse().unwrap());
    }
    if let Some(metric) = case["metric"].as_str() {
        query = query.metric(metric.parse().unwrap());
    }
    Ok((opened, query))
}

fn run_wide(folder: &Folder, case: &Json) -> Result<(), Error> {
    let (name, (opened, query)) = (&case["name"], source(folder, case)?);
    let mut position = Position::new(serde_json::from_value::<Vec<i64>>(case["piles"].clone()).unwrap());
    for (name, value) in case["state"].as_object().into_iter().flatten() {
        position = position.with_state(&**name, value.as_i64().unwrap());
    }
    if let Some(turn) = case["turn"].as_str() {
        position = position.with_turn(turn.parse().unwrap());
    }
    let table = opened.as_ref().map_or_else(|| folder.find_at(&query, &position), Ok)?;
    let (value, play) = (table.probe_at(&position)?, table.info().play());
    let mut answer = json!({"game": table.info().game(), "play": play.name()});
    if let Some(period) = case["answer"].get("period") {
        answer["period"] = period.clone();
    }
    assert_eq!(
        with_value(with_position(answer, "piles", &table.complete(&position)?), value),
        case["answer"],
        "{name}"
    );
    type Lister = fn(&Table, &Position) -> Result<Vec<WideMove>, Error>;
    let listers: [(&str, Lister); 3] =
        [("moves", Table::moves_at), ("line", Table::best_line_at), ("winning", Table::winning_at)];
    for (list, lister) in listers.into_iter().filter(|(list, _)| case[list].is_array()) {
        assert_eq!(listed_wide(lister(table, &position)?, play), case[list], "{list} of {name}");
    }
    Ok(())
}

fn run_narrow(folder: &Folder, case: &Json) -> Result<(), Error> {
    let piles: Vec<u32> = serde_json::from_value(case["piles"].clone()).unwrap();
    let (opened, query) = source(folder, case)?;
    let table = opened.as_ref().map_or_else(|| folder.find(&query, &piles), Ok)?;
    let mut answer = json!({"game": table.info().game(), "play": table.info().play().name(), "piles": piles});
    if let Some(period) = table.period_for(&piles) {
        answer["period"] = json!({"start": period.start, "length": period.length});
    }
    assert_eq!(with_value(answer, table.probe(&piles)?), case["answer"], "{}", case["name"]);
    if case["moves"].is_array() {
        assert_eq!(listed(table.moves(&piles)?), case["moves"], "{}", case["name"]);
        assert_eq!(listed(table.best_line(&piles)?), case["line"], "{}", case["name"]);
    }
    if let Some(code) = case["moves_error"].as_str() {
        assert_eq!(table.moves(&piles).unwrap_err().kind().code(), code);
    }
    Ok(())
}

#[test]
fn the_narrow_calls() {
    every_case("tests/conformance", run_narrow);
}

#[test]
fn the_wide_calls() {
    every_case("tests/conformance", run_wide);
    every_case("tests/conformance/wide", run_wide);
}

fn every_case(folder: &str, run: fn(&Folder, &Json) -> Result<(), Error>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let cases: Vec<Json> = serde_json::from_slice(&std::fs::read(path.join("cases.json")).unwrap()).unwrap();
    let folder = Folder::open(path).unwrap();
    assert!(cases.len() > 10);
    for case in &cases {
        let error = run(&folder, case).err();
        assert_eq!(
            error.as_ref().map(|error| error.kind().code()),
            case["error"].as_str(),
            "{}",
            case["name"]
        );
        if let Some(start) = case["generate"].as_str() {
            assert!(error.unwrap().generate_command().unwrap().starts_with(start), "{}", case["name"]);
        }
    }
}
