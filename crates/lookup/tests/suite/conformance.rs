//! The cases that every interface answers alike.

use std::path::Path;

use heapbase_lookup::{Error, Folder, Move, Query, Table, Value};
use serde_json::{Value as Json, json};

fn with_value(mut object: Json, value: Value) -> Json {
    object["outcome"] = value.outcome().name().into();
    if let Some(amount) = value.amount() {
        object[value.metric().name()] = amount.into();
    }
    object
}

fn listed(moves: Vec<Move>) -> Json {
    moves.iter().map(|made| with_value(json!({"take": made.take(), "to": made.to()}), made.value())).collect()
}

fn run(folder: &Folder, case: &Json) -> Result<(), Error> {
    let piles: Vec<u32> = serde_json::from_value(case["piles"].clone()).unwrap();
    let opened = case["file"].as_str().map(|file| Table::open(folder.path().join(file))).transpose()?;
    let mut query = Query::new(case["game"].as_str().unwrap_or_default());
    if let Some(play) = case["play"].as_str() {
        query = query.play(play.parse().unwrap());
    }
    if let Some(metric) = case["metric"].as_str() {
        query = query.metric(metric.parse().unwrap());
    }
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
fn every_case() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance");
    let cases: Vec<Json> = serde_json::from_slice(&std::fs::read(path.join("cases.json")).unwrap()).unwrap();
    let folder = Folder::open(path).unwrap();
    assert!(cases.len() > 20);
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
