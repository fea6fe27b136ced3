//! The explorer's questions.

use crate::common::Running;
use serde_json::{Value, json};

fn ask(server: &Running, question: &str, query: &str) -> Value {
    server.get(&format!("/explorer/{question}.json?{}", query.replace('^', "%5E"))).1
}

/// The fields that ask about an opening.
fn fields_of(opening: &Value) -> String {
    let plain = |value: &Value| value.to_string().replace(['"', '{', '}', '[', ']'], "");
    let fields = opening.as_object().unwrap().iter().map(|(name, value)| format!("{name}={}", plain(value)));
    Vec::from_iter(fields).join("&")
}

#[test]
fn every_tables_openings_are_in_it_and_have_a_move() {
    for server in [Running::start(), Running::wide()] {
        for table in ask(&server, "games", "")["tables"].as_array().unwrap() {
            let text = |name: &str| table[name].as_str().unwrap();
            let subject = format!("game={}&play={}&metric={}", text("game"), text("play"), text("metric"));
            let about = ask(&server, "about", &subject);
            assert_eq!(about["game"], table["game"]);
            let seeded = (0..8).map(|seed| {
                ask(&server, "opening", &format!("{subject}&seed={seed}&table={}", text("file")))
            });
            // One table of the conformance folder is damaged.
            for opening in seeded.chain([table["opening"].clone()]).filter(|_| text("game") != "chomp") {
                let answer = ask(&server, "position", &format!("{subject}&{}", fields_of(&opening)));
                assert_eq!(answer["table"], table["file"], "{subject}: {answer}");
                assert_eq!(
                    answer["moves"][0]["words"].is_string(),
                    about["has_moves"],
                    "{subject}: {answer}"
                );
            }
        }
    }
}

#[test]
fn huge_numbers_are_exact_and_a_typed_move_is_checked() {
    let (server, position) = (Running::wide(), "game=nim&play=normal&piles=10^18,5,3");
    let answer = ask(&server, "position", position);
    assert_eq!(
        (&answer["piles"], &answer["all_moves"]),
        (&json!(["1000000000000000000", 5, 3]), &json!(false))
    );
    let [best, other] = [0, 1].map(|at| &answer["moves"][at]);
    assert_eq!((&best["take"], &other["outcome"]), (&json!("999999999999999994"), &json!("loss")));
    let typed = |to| ask(&server, "move", &format!("{position}&to={to}"));
    assert_eq!(typed("6,5,3"), json!({"moves": [best], "certain": true}));
    assert_eq!(typed("10^18,6,3"), json!({"moves": [], "certain": true}));
    assert_eq!(typed("7,4,3"), json!({"moves": [], "certain": false}));
    assert_eq!(ask(&server, "position", "game=kayles&play=misere&piles=2001x1")["code"], "too_large");
    for (subject, kind) in [("game=nim&play=normal", "automaton"), ("game=kayles&play=misere", "quotient")] {
        let theorem = ask(&server, "theorem", subject);
        assert_eq!((&theorem["kind"], theorem["text"].is_string()), (&json!(kind), true));
    }
}

#[test]
fn a_map_marks_what_no_table_holds() {
    let server = Running::start();
    let rows = |query| ask(&server, "map", query)["rows"].take();
    assert_eq!(rows("game=nim&play=normal&piles=0,0,1&size=3"), json!(["WLW", "LWW", "WWW"]));
    assert_eq!(rows("game=nim&play=normal&piles=1&size=10"), json!(["LWWWWWWW??"]));
    assert_eq!(rows("game=waldo&piles=2,1&size=2"), json!(["WL", " W"]));
    for wrong in ["x=2", "x=1&y=1", "size=129", "size=0", "size=many"] {
        assert_eq!(ask(&server, "map", &format!("game=nim&piles=2,1&{wrong}"))["code"], "bad_request");
    }
    assert_eq!(ask(&server, "longest", "game=nim&play=normal&piles=5,5"), json!({"to": [4, 5]}));
}
