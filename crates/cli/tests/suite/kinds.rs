//! `probe`, `info`, `stats`, `check` and `compress` on tables from a search, automata and quotients.

use serde_json::{Value, json};

use crate::common::Desk;

/// Take from one heap, at most twice what was just taken. Right may take only one or two.
const RICH: &str = "parameters: times = 2\nstate: limit = 3\nleft: a -> a - k if k <= limit then limit = times * k\n\
                    right: a -> a - k if k <= min(2, limit) then limit = times * k";

/// A folder with `text` as `t.game`, after each of these commands.
fn desk(text: &str, commands: &[&str]) -> Desk {
    let desk = Desk::new();
    std::fs::write(desk.path("t.game"), text).unwrap();
    commands.iter().for_each(|command| _ = desk.run(command).ok());
    desk
}

#[track_caller]
fn says(desk: &Desk, command: &str, phrases: &[&str]) {
    let text = desk.run(command).ok().out;
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{phrases:?}: {text}");
}

#[test]
fn each_row_may_give_its_state_and_its_side() {
    let desk = desk(RICH, &["generate t.game --reachable 9,5"]);
    let single = |flags: &str| {
        let mut answer = desk.run(&format!("probe t.game {flags} --json")).ok().json();
        answer.as_object_mut().unwrap().remove("moves");
        answer
    };
    let clean = [single("7 5 --state limit=4 --turn right"), single("9 5")];
    assert_eq!(
        (&clean[0]["state"], &clean[0]["turn"], &clean[1]["state"]),
        (&json!({"limit": 4}), &json!("right"), &json!({"limit": 3}))
    );
    let echoed = clean.iter().map(|answer| format!("{answer}\n")).collect::<String>();
    for input in [
        &echoed,
        "7 5 limit=4 right\n9 5\n",
        "7 5 with limit = 4, Right to move\n9 5 with limit = 3, Left to move\n",
        "7,5,limit=4,R\n9,5,limit=3,L\n",
        "[7, 5] turn: right; LIMIT: 4 # a comment\n[9, 5]\n",
        "a,b,limit,turn\n7,5,4,right\n9,5,,\n",
        "To move;State.Limit;Heap 1;Heap 2\r\nR;4,0;7;5\r\nL;3;9;5\r\n",
        "pile1 pile2 limit side\n7 5 4 right\n9 5 3 left\n",
        "position,state,player\n7 5,\"{'limit': 4}\",Right\n9 5,3,Left\n",
        "Ann,7,5,limit=4,right\nBob,9,5,limit=3,left\n",
        "[{\"a\": 7, \"b\": 5, \"limit\": 4, \"turn\": \"right\"}, {\"a\": 9, \"b\": 5, \"limit\": null}]",
    ] {
        assert_eq!(desk.feed("probe t.game", input.as_bytes()).ok().json_lines(), clean, "{input}");
    }
    let flagged = desk.feed("probe t.game --state limit=4 --turn right", b"7 5\n9 5 limit=3 left\n");
    assert_eq!(flagged.ok().json_lines(), clean);
    let sheet = desk.feed("probe t.game --format csv", b"7 5 limit=4 right\n9 5\n").ok().out;
    assert_eq!(desk.feed("probe t.game", sheet.as_bytes()).ok().json_lines(), clean, "{sheet}");

    for (row, cause) in [
        ("7 5 limit=4 limit=5", "two values"),
        ("7 5 left right", "both sides"),
        ("7 5 limit=x", "not a number"),
        ("7 5 limit=4 limt=4", "no state named"),
        ("a,b,turn\n7,5,3", "unknown side"),
        ("a,b,limit\n7,5,#REF!", "not a number"),
        ("{\"piles\": [7, 5], \"state\": {\"limt\": 4}}", "no state named"),
        ("{\"positions\": [[7, 5]], \"turn\": \"right\"}", "with each position"),
        ("7 5 limit=100", "--reachable 7,5 --state limit=100"),
    ] {
        let ran = desk.feed("probe t.game", row.as_bytes()).fails(1, "1 line");
        assert!(ran.out.contains(cause), "{row}: {ran:?}");
    }
}

#[test]
fn set_chooses_the_table() {
    let desk = desk(RICH, &["generate t.game --reachable 9 --set times=3 --output tablebases/three.hbt"]);
    desk.run("probe t.game 9").fails(1, "heapbase generate");
    says(
        &desk,
        "probe t.game 9 --set times=3 --moves --line",
        &["leaving 7 with limit = 6", "\n  Right  take"],
    );
    says(&desk, "check t.game --set times=3 --deep", &["checked against the rules"]);
    says(
        &desk,
        "info tablebases/three.hbt --set times=3",
        &["state      limit", "scope      reachable from 9"],
    );
    desk.run("info tablebases/three.hbt --set times=2").fails(1, "--set cannot change");
    desk.run("probe nim 1 --set times=2").fails(1, "--set goes with a rule file");
}

#[test]
fn draws_leads_and_odd_moves_are_told_truly() {
    let swing = desk("a -> 3 - a if a < 3", &["generate t.game --reachable 1"]);
    says(
        &swing,
        "probe t.game 1 --line",
        &["draws", "The move that draws", "add 1 to the heap of 1", "has come before"],
    );
    says(&swing, "stats t.game", &["draws      2 (100.00%)"]);

    let ends = desk(
        "piles: row\nplay: score\na -> 0 if index = 1 or index = length",
        &["generate t.game --reachable 1,4,2"],
    );
    says(&ends, "probe t.game 1 4 2", &["loses, with a lead of -1", "scoring 2, leaving 1 4"]);
    assert_eq!(
        ends.feed("probe t.game --format csv", b"1 4 2\n4 2\n").ok().out,
        "position,outcome,lead\n1 4 2,loss,-1\n4 2,win,2\n"
    );
    let stats = ends.run("stats t.game --json").ok().json();
    assert_eq!((&stats["wins"], &stats["losses"], &stats["draws"]), (&json!(5), &json!(1), &json!(1)));
    assert_eq!(stats["extremes"]["all"]["least"], json!({"value": -1, "piles": [1, 4, 2]}));
    says(&ends, "stats t.game", &["The least lead is -1, at 1 4 2"]);
    says(&ends, "check t.game --deep", &["all 7 positions checked"]);

    let merge = desk(
        "state: passes = 1\na, b -> a + b\npass if passes > 0 then passes = 0",
        &["generate t.game --reachable 2,3"],
    );
    says(
        &merge,
        "probe t.game 2 3 --moves",
        &["merge the heap of 2 and the heap of 3", "pass, leaving 2 3 with passes = 0"],
    );
}

#[test]
fn tables_with_no_bound_answer_and_end() {
    let desk = desk(
        "",
        &["prove nim --piles 3 --numeration base:2 --output nim.hbt", "quotient kayles --output kayles.hbt"],
    );
    says(&desk, "probe nim.hbt 10^18 10^18 5", &["wins", "take 5 from the heap of 5"]);
    says(&desk, "probe nim.hbt 10^18 10^18", &["loses", "No move wins."]);
    let answer =
        desk.run("probe nim.hbt 9223372036854775807 7 --json").fails(0, "the moves are not listed").json();
    assert_eq!(
        (&answer["winning"][0]["to"], &answer["all_winning"], &answer["moves"]),
        (&json!([7, 7]), &json!(true), &Value::Null)
    );
    let sheet =
        desk.feed("probe nim.hbt --format csv", b"a,b\n10^18,1000000000000000000\n1.23457E+17,1\n3,2\n");
    assert!(sheet.fails(1, "may have been rounded").out.ends_with("000,loss\n1.23457E+17,1,\n3,2,win\n"));
    says(&desk, "probe nim.hbt 9 5 2 --line", &["Best play:", "leaving nothing"]);
    desk.run("probe nim.hbt 10^18 10^18 --line").fails(0, "has more than 30 moves");
    desk.run("probe nim.hbt 1 2 3 4").fails(1, "outside this table");

    assert_eq!(
        desk.run("info nim.hbt --json").ok().json()["automaton"],
        json!({"numeration": "base:2", "states": 5})
    );
    assert_eq!(desk.run("info kayles.hbt --json").ok().json()["quotient"]["order"], 40);
    // Three heaps up to 10 are 286 positions.
    assert_eq!(desk.run("stats nim.hbt --json").ok().json()["counts"][0]["positions"], 286);
    assert_eq!(
        desk.run("stats kayles.hbt --json").ok().json()["counts"][1],
        json!({"total": 1, "positions": 1, "losses": 1})
    );
    for file in ["nim.hbt", "kayles.hbt"] {
        says(&desk, &format!("info {file}"), &["positions  without end"]);
        says(&desk, &format!("stats {file}"), &["without end", "losses"]);
        says(&desk, &format!("check {file} --sample 5"), &["proved again from the rules"]);
        says(&desk, &format!("compress {file} --output copy.hbt --force"), &["has no cells to compress"]);
        assert_eq!(desk.read("copy.hbt"), desk.read(file));
    }
}

#[test]
fn a_proof_names_a_constant_that_is_too_large() {
    let desk = desk("a -> a - k if k <= 2 and a < 10^19", &[]);
    let refused = desk.run("prove t.game --piles 1");
    assert!(refused.out.contains("the constant 10^19 is too large"), "{refused:?}");
    let refuted = desk.run("prove nim --piles 1 --play normal --losses (a=0)or(a=10^30)");
    assert!(refuted.out.contains("the constant 10^30 is too large"), "{refuted:?}");
}

#[test]
fn a_move_past_the_largest_pile_is_blamed_on_that() {
    let desk = desk("a, b -> a + b", &["prove t.game --piles 2"]);
    says(&desk, "solve t.game 2x9000000000000000000", &["wins", "does not fit 64 bits"]);
    for flags in ["", "--json"] {
        desk.run(&format!("probe t.game 2x9000000000000000000 {flags}")).fails(0, "does not fit 64 bits");
    }
}

#[test]
fn a_refusal_points_to_the_quotient() {
    let desk = desk("a -> a - k if k < 3 or a = 300", &["quotient t.game --to-heap 200"]);
    desk.run("probe t.game 300 --play misere").fails(1, "--to-heap 300");
    desk.run("probe t.game 150 77").fails(1, "there is a table under --play misere");
    desk.run("probe t.game 10^12").fails(1, "there is a table under --play misere");
}
