//! The cases that every interface shares.

use std::rc::Rc;
use std::time::Duration;

use crate::common::{CONFORMANCE, Running};
use serde_json::{Value, json};

/// Each case that names no file, with the server of its folder, its query string and its batch of one.
fn cases() -> impl Iterator<Item = (Rc<Running>, Value, String, String)> {
    [CONFORMANCE.to_owned(), format!("{CONFORMANCE}/wide")].into_iter().flat_map(|folder| cases_in(&folder))
}

fn cases_in(folder: &str) -> Vec<(Rc<Running>, Value, String, String)> {
    let server = Rc::new(Running::with(folder, Duration::from_secs(600)));
    let text = std::fs::read_to_string(format!("{folder}/cases.json")).unwrap();
    let mut cases: Vec<Value> = serde_json::from_str(&text).unwrap();
    cases.retain(|case| case.get("file").is_none());
    assert!(cases.len() > 10);
    let asked = |case: Value| {
        let mut query = format!("piles={}", case["piles"].to_string().trim_matches(['[', ']']));
        let mut batch = json!({"positions": [case["piles"]]});
        for field in ["game", "play", "metric", "turn"] {
            if let Some(name) = case[field].as_str() {
                query += &format!("&{field}={name}");
                batch[field] = name.into();
            }
        }
        if let Some(state) = case.get("state") {
            query += &format!("&state={}", state.to_string().replace(['{', '}', '"'], ""));
            batch["state"] = state.clone();
        }
        (server.clone(), case, query, batch.to_string())
    };
    cases.into_iter().map(asked).collect()
}

/// Holds a reply to its case. `list` is the field that the route adds to the answer.
fn compare(case: &Value, mut reply: Value, list: &str) {
    let name = &case["name"];
    if let Some(code) = case.get("error") {
        assert_eq!(&reply["code"], code, "{name}");
        let command = case["generate"].as_str();
        assert_eq!(reply.get("generate").is_some(), command.is_some(), "{name}");
        assert!(command.is_none_or(|start| reply["generate"].as_str().unwrap().starts_with(start)), "{name}");
        return;
    }
    let [listed, winning, _] =
        [list, "winning", "all_winning"].map(|field| reply.as_object_mut().unwrap().remove(field));
    if list == "moves" && case.get("winning").is_some() {
        assert_eq!(winning.as_ref(), case.get("winning"), "{name}");
    }
    assert_eq!(reply, case["answer"], "{name}");
    if case.get(list).is_some() || case.get("moves_error").is_some() {
        assert_eq!(listed.as_ref(), case.get(list), "{name}");
    }
}

#[test]
fn single_probes() {
    for (server, case, query, _) in cases() {
        let (status, reply) = server.get(&format!("/v1/probe?{query}"));
        assert_eq!(status == 200, case.get("error").is_none(), "{query}");
        compare(&case, reply, "moves");
    }
}

#[test]
fn lines() {
    // A line from a huge position is past the limits.
    for (server, mut case, query, _) in cases().filter(|(_, case, ..)| case.get("winning").is_none()) {
        match case["moves_error"].as_str() {
            Some("rules_unknown") => case["error"] = "rules_unknown".into(),
            // A line needs no list of all the moves.
            _ => _ = case.as_object_mut().unwrap().remove("moves_error"),
        }
        compare(&case, server.get(&format!("/v1/line?{query}")).1, "line");
    }
}

#[test]
fn batches() {
    for (server, case, _, batch) in cases() {
        let (status, reply) = server.ask("POST", "/v1/probe", &batch);
        assert_eq!(status, if case["error"] == "unknown_game" { 404 } else { 200 }, "{batch}");
        compare(&case, if status == 200 { reply["results"][0].clone() } else { reply }, "");
    }
}

#[test]
fn a_bad_position_spoils_no_other_in_its_batch() {
    let batch = r#"{"game": "nim", "positions":
        [[2, 1, 1], [-1], [1.5], [9223372036854775808], 3, null, [[1]], [1e999], [true], [""], "two", {"a": 1}, [16], []]}"#;
    let (status, reply) = Running::start().ask("POST", "/v1/probe", batch);
    let results = reply["results"].as_array().unwrap();
    assert_eq!((status, results.len()), (200, 14));
    assert_eq!(results[0]["margin"], 2);
    assert!(results[1..12].iter().all(|result| result["code"] == "bad_position"), "{reply}");
    assert_eq!(results[12]["code"], "outside_table");
    assert_eq!(results[13]["outcome"], "win");
}

#[test]
fn a_position_is_read_as_the_command_reads_a_file() {
    let server = Running::start();
    let ask = |position: &str| {
        server.ask(
            "POST",
            "/v1/probe",
            &format!("\u{feff}{{\"game\": \"nim\", \"positions\": [{position}]}}"),
        )
    };
    let plain = ask("[10, 10, 2]");
    assert_eq!(plain.1["results"][0]["piles"], json!([10, 10, 2]));
    for saved in
        ["[10.0, 10.00, 2]", "[1e1, 1.0E+1, 2.0]", "[10,10,\r\n\t2]", r#"["10", 10, "2.0"]"#, r#""2x10 2""#]
    {
        assert_eq!(ask(saved), plain, "{saved}");
    }
}
