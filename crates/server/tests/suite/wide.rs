//! Huge piles, state, sides and parameters, and the tables of searches and proofs.

use std::time::Duration;

use crate::common::Running;
use serde_json::{Value, json};

/// Asks for a position's value by each of the three routes, which must agree, and gives the probe and the line.
fn ask(server: &Running, fields: Value) -> (Value, Value) {
    let pairs =
        fields.as_object().unwrap().iter().map(|(name, text)| format!("{name}={}", text.as_str().unwrap()));
    let query = Vec::from_iter(pairs).join("&").replace('^', "%5E");
    let mut batch = fields.clone();
    batch["positions"] = json!([batch.as_object_mut().unwrap().remove("piles")]);
    let value = server.ask("POST", "/v1/probe", &batch.to_string()).1["results"][0].take();
    let [probe, line] = ["probe", "line"].map(|route| server.get(&format!("/v1/{route}?{query}")).1);
    assert!(value.get("outcome").is_some(), "{query}: {value}");
    for (name, field) in value.as_object().unwrap() {
        assert_eq!([&probe[name], &line[name]], [field; 2], "{query}: {name}");
    }
    (probe, line["line"].clone())
}

#[test]
fn every_route_answers_from_a_search() {
    let server = Running::wide();
    let (probe, line) = ask(&server, json!({"game": "fibonacci-nim", "piles": "20"}));
    assert_eq!((&probe["outcome"], &probe["state"]), (&json!("win"), &json!({"limit": 19})));
    assert_eq!((&line[0]["to"], &line[0]["state"]), (&json!([18]), &json!({"limit": 4})));
    let (probe, _) = ask(&server, json!({"game": "fibonacci-nim", "piles": "13", "state": "limit=8"}));
    assert_eq!((&probe["outcome"], probe["moves"].as_array().unwrap().len()), (&json!("loss"), 8));

    let (probe, line) = ask(&server, json!({"game": "sides", "piles": "13", "turn": "right"}));
    assert_eq!([&probe["turn"], &line[0]["turn"], &line[1]["turn"]], ["right", "left", "right"]);

    let (probe, line) = ask(&server, json!({"game": "ends", "piles": "3,9,1,2"}));
    assert_eq!(probe["lead"], 7);
    let best = json!({"take": 2, "to": [3, 9, 1], "in_place": [3, 9, 1, 0], "score": 2, "outcome": "win", "lead": 7});
    assert_eq!(line[0], best);

    let (probe, line) = ask(&server, json!({"game": "put-or-take", "piles": "2"}));
    assert_eq!(probe["outcome"], "draw");
    assert_eq!([&line[0]["add"], &line[1]["to"], &line[2]], [&json!(1), &json!([2]), &Value::Null]);

    assert_eq!(ask(&server, json!({"game": "divide", "piles": "10^18"})).0["grundy"], 3);
}

#[test]
fn every_route_answers_from_a_proof() {
    let server = Running::wide();
    let (probe, line) =
        ask(&server, json!({"game": "nim", "play": "normal", "piles": "9223372036854775807,5,3"}));
    let winning = json!([{"take": i64::MAX - 6, "to": [6, 5, 3], "outcome": "win"}]);
    assert_eq!(
        (&probe["winning"], &probe["all_winning"], probe.get("moves")),
        (&winning, &json!(true), None)
    );
    assert_eq!(line[0], winning[0]);

    let (probe, line) = ask(&server, json!({"game": "kayles", "play": "misere", "piles": "1,1,1"}));
    assert_eq!((&probe["outcome"], line.as_array().unwrap().len()), (&json!("loss"), 3));
    // A line of so many moves is given up, and does not hold a turn for ever.
    let hurried =
        Running::with(server.folder.as_ref().unwrap().path().to_str().unwrap(), Duration::from_secs(1));
    assert_eq!(hurried.get("/v1/line?game=kayles&play=misere&piles=210000").1["code"], "too_many_moves");
}

#[test]
fn parameters_choose_among_tables_and_are_never_guessed() {
    let server = Running::wide();
    let game = |query: &str| {
        let (_, reply) = server.get(&format!("/v1/probe?piles=3,3&game={query}"));
        reply.get("game").unwrap_or(&reply["code"]).as_str().unwrap().to_owned()
    };
    for (query, expected) in [
        ("any-set", "any-set:x=1,y=2"),
        ("wide-queen", "ambiguous_game"),
        ("wide-queen&set=s=1", "wide-queen:s=1,t=1"),
        ("Wide-Queen&set=T=2;s=2", "wide-queen:s=2,t=2"),
        ("wide-queen:t=2,s=2", "wide-queen:s=2,t=2"),
        ("wide-queen:s=2,t=2&set=s=1,t=1", "wide-queen:s=1,t=1"),
        ("wide-queen&set=s=1,t=2", "no_table"),
        ("wide-queen&set=s", "bad_request"),
        ("nim&play=normal&set=s=1", "no_table"),
        ("nim&play=normal&state=limit=1", "bad_position"),
        ("nim&play=normal&turn=left", "bad_position"),
        ("any-set&turn=up", "bad_request"),
    ] {
        assert_eq!(game(query), expected, "{query}");
    }
}

#[test]
fn a_position_of_a_batch_may_have_its_own_state() {
    let positions = json!([[18], {"piles": [13], "state": "limit=8"}, {"piles": [18], "state": {"limits": 4}}, {"pile": [1]}]);
    let batch = json!({"game": "fibonacci-nim", "state": {"limit": 4}, "positions": positions});
    let (_, reply) = Running::wide().ask("POST", "/v1/probe", &batch.to_string());
    let results = reply["results"].as_array().unwrap();
    assert_eq!([&results[0]["state"]["limit"], &results[1]["state"]["limit"]], [4, 8]);
    assert_eq!([&results[2]["code"], &results[3]["code"]], ["bad_position"; 2]);
}
