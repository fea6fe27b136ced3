//! `heapbase solve`, and what tables of single heaps answer through the command.

use crate::common::Desk;
use serde_json::json;

#[test]
fn its_json_is_that_of_probe_and_it_leaves_no_file() {
    let desk = Desk::new();
    let mut solved = desk.run("solve kayles 9 0 4 4 --play misere --json").ok().json();
    assert_eq!(desk.path("").read_dir().unwrap().count(), 0);
    let fields = solved.as_object_mut().unwrap();
    let [method, winning, all] =
        ["method", "winning", "all_winning"].map(|name| fields.remove(name).unwrap());
    assert_eq!((method, all), (json!("induction"), json!(true)));

    desk.run("generate kayles --total 17 --play misere").ok();
    assert_eq!(solved, desk.run("probe kayles 9 0 4 4 --play misere --json").ok().json());
    let wins = solved["moves"].as_array().unwrap().iter().filter(|made| made["outcome"] == "win");
    assert_eq!(winning, json!(wins.collect::<Vec<_>>()));
    assert_eq!(desk.run("solve kayles 9 0 4 4 --play misere --json").ok().json()["method"], "table");
}

#[test]
fn failures_have_a_code() {
    for (arguments, code) in [
        ("hopscotch 3", "unknown_game"),
        ("waldo 3 5", "rising_row"),
        ("nim 1.5", "bad_position"),
        ("missing.game 3", "io"),
        ("chomp 40x40", "too_large"),
    ] {
        let ran = Desk::new().run(&format!("solve {arguments} --json"));
        assert_eq!((ran.status, &ran.json()["code"]), (Some(1), &json!(code)), "{arguments}");
    }
}

#[test]
fn a_period_is_reported_and_answers_past_the_table_once_it_is_proved() {
    let desk = Desk::new();
    let period = |height: u32| {
        desk.run(&format!("generate kayles --piles 1 --height {height}")).ok();
        let stats =
            desk.run(&format!("stats tablebases/kayles-1x{height}-normal-grundy.hbt --json")).ok().json();
        json!(["period", "preperiod", "period_proved"].map(|name| &stats[name]))
    };
    assert_eq!([period(60), period(150)], [json!([null, null, false]), json!([12, 71, false])]);
    desk.run("probe kayles 1000 37").fails(1, "generate kayles --piles 1 --height 1000");

    assert_eq!(period(168), json!([12, 71, true]));
    let answer = desk.run("probe kayles 1000 37 --json").ok().json();
    assert_eq!((&answer["grundy"], &answer["period"]), (&json!(0), &json!({"start": 71, "length": 12})));
    assert!(desk.run("probe kayles 100 37 --json").ok().json().get("period").is_none());
    assert!(desk.run("check --deep tablebases/kayles-1x168-normal-grundy.hbt").ok().out.contains("all 169"));
}

#[test]
fn the_command_in_an_error_covers_the_position() {
    let desk = Desk::new();
    std::fs::write(desk.path("pins.game"), "a -> b, a - b - k for k in {1, 3} for b in 0..a").unwrap();
    std::fs::write(desk.path("steps.game"), "piles: line\na, b -> a - k, b + k").unwrap();
    for question in [
        "lasker 90 70 3",
        "lasker 9 7 3 --play misere",
        "officers 9 7 --metric remoteness",
        "subtract:2-9 15 25 35 45 55 65 75",
        "chomp 300 3 2 1 1",
        "pins.game 50 40",
        "pins.game 5 4 --play misere",
        "steps.game 4 0 3",
    ] {
        let refusal = desk.run(&format!("probe {question} --json")).json();
        desk.run(refusal["generate"].as_str().unwrap().strip_prefix("heapbase ").unwrap()).ok();
        desk.run(&format!("probe {question}")).ok();
    }
}

#[test]
fn a_rule_file_that_takes_and_breaks_has_the_period_of_its_octal_code() {
    let desk = Desk::new();
    std::fs::write(desk.path("bowling.game"), include_str!("../../../../games/bowling.game")).unwrap();
    let [of_rules, of_code] = ["bowling.game", "0.07"]
        .map(|game| desk.run(&format!("solve {game} 1000000000 7 --json")).ok().json());
    assert_eq!((&of_code["game"], &of_code["period"]["length"]), (&json!("octal:0.07"), &json!(34)));
    assert_eq!((&of_rules["grundy"], &of_rules["period"]), (&of_code["grundy"], &of_code["period"]));
}

#[test]
fn explain_shows_how_a_file_was_read() {
    let desk = Desk::new();
    std::fs::write(desk.path("t.game"), "# Less\n𝑎 → b, 0 ≤ b < a\na, b -> a + b").unwrap();
    let report = desk.run("explain t.game 0 1 2 --json").ok().json();
    let (first, moves) = (&report["rules"][0], report["moves"].as_array().unwrap());
    assert_eq!(
        (&first["line"], &first["rule"]),
        (&json!(2), &json!("a -> b for b in 0..a if 0 <= b and b < a"))
    );
    assert_eq!(
        first["names"][1],
        json!({"name": "b", "pile": false, "range": "each value from 0 to a, both included"})
    );
    let children = Vec::from_iter(moves.iter().map(|made| json!([made["line"], made["to"]])));
    assert_eq!(json!(children), json!([[2, [1]], [2, [1, 1]], [2, [2]], [3, [3]]]));
    let illegal = moves[3]["illegal"].as_str().unwrap();
    assert!(illegal.starts_with("a move merges heaps") && illegal.ends_with("from 2 1 to 3"), "{illegal}");

    let wide = "parameters: s = 1\nstate: x = 2\nleft: a -> a - s then x = 0\nright: pass\nwon: total = x";
    std::fs::write(desk.path("w.game"), wide).unwrap();
    let report = desk.run("explain w.game 10^18 --set s=3 --json").ok().json();
    assert_eq!((&report["game"], &report["state"]), (&json!("w:s=3"), &json!({"x": 2})));
    assert_eq!(report["rules"].as_array().unwrap().len(), 5);
    let (left, right) = (&report["moves"][0], &report["right_moves"][0]);
    assert_eq!((&left["to"], &left["state"]), (&json!([999_999_999_999_999_997u64]), &json!({"x": 0})));
    assert_eq!((&right["line"], &right["words"]), (&json!(4), &json!("pass")));
    assert_eq!(desk.run("explain w.game 5 --state x=5 --json").ok().json()["ended"], "win");
    assert!(
        desk.run("explain w.game --turn right").ok().out.contains("6 with x = 2, Right to move, has 1 move")
    );
    desk.run("explain w.game --set t=1").fails(1, "no parameter `t`");

    assert!(desk.run("explain wythoff").ok().out.contains("take k from a and take k from b"));
    assert!(desk.run("explain kayles").ok().out.contains("split the rest"));
    desk.run("explain nim 1000000000").fails(1, "give a smaller position");
    desk.run("explain wythoff 1 2 3").fails(1, "2");
    std::fs::write(desk.path("t.game"), "a -> a - k for n in 1..3").unwrap();
    desk.run("explain t.game").fails(1, "write: a -> a - k for k in 1..3");
}

fn with_games() -> Desk {
    let desk = Desk::new();
    for name in ["fibonacci-nim", "sides", "ends", "wide-queen", "merge", "put-or-take", "euclid"] {
        let example = format!("{}/../../games/{name}.game", env!("CARGO_MANIFEST_DIR"));
        std::fs::copy(example, desk.path(&format!("{name}.game"))).unwrap();
    }
    desk
}

#[test]
fn its_json_has_the_state_the_side_and_the_score() {
    let desk = with_games();
    let solved = |arguments: &str| desk.run(&format!("solve {arguments} --json")).ok().json();
    let limited = solved("fibonacci-nim.game 10 --state Limit=2");
    assert_eq!((&limited["state"], &limited["method"]), (&json!({"limit": 2}), &json!("search")));
    assert_eq!(
        limited["winning"],
        json!([{"take": 2, "to": [8], "state": {"limit": 4}, "outcome": "win", "grundy": 0}])
    );
    let (either, right) = (solved("sides.game 14"), solved("sides.game 14 --turn right"));
    assert_eq!(
        (&either["class"], &either["turn"], &either["moves"][0]["turn"]),
        (&json!("N"), &json!("left"), &json!("right"))
    );
    assert_eq!((right.get("class"), &right["turn"]), (None, &json!("right")));
    assert_eq!(
        solved("ends.game 1 4 2")["moves"][0],
        json!({"take": 1, "to": [4, 2], "in_place": [0, 4, 2], "score": 1, "outcome": "loss", "lead": -1})
    );
    // With s = t = 1 this is Wythoff's game.
    let queen = solved("wide-queen.game 6 10 --set s=1,t=1");
    assert_eq!((&queen["game"], &queen["outcome"]), (&json!("wide-queen:s=1,t=1"), &json!("loss")));
    assert_eq!(solved("kayles 5 --metric genus")["genus"], "4^146");

    desk.run("solve fibonacci-nim.game 10 --state cap=2").fails(1, "it has limit");
    desk.run("solve ends.game 3 0 9 1").fails(1, "worth nothing");
    desk.run("solve nim 3 --turn right").fails(1, "same moves");
    desk.run("solve wide-queen.game 3").fails(1, "exactly 2 heaps");
    std::fs::write(desk.path("up.game"), "a -> a + 1").unwrap();
    let open = desk.run("solve up.game 1 --seconds 1 --json");
    assert!(open.err.contains("no end to them"), "{}", open.err);
    assert_eq!((open.status, &open.json()["code"]), (Some(1), &json!("unknown")));
}

#[test]
fn its_json_is_small_unless_every_move_is_asked_for() {
    let desk = Desk::new();
    for position in ["waldo 300x300", "waldo 299x300", "nim 1001x3 --play normal --metric grundy"] {
        let answer = desk.run(&format!("solve {position} --json")).ok();
        assert!(answer.out.len() < 1_000_000 && answer.json().get("moves").is_none(), "{position}");
    }
    assert_eq!(
        desk.run("solve waldo 90x90 --json --moves").ok().json()["moves"].as_array().unwrap().len(),
        8100
    );
}

#[test]
fn it_answers_many_positions_from_standard_input() {
    let desk = with_games();
    let ran = desk.feed("solve fibonacci-nim.game", b"13\n14\nfew\n10 limit=1\n");
    let answers = Vec::from_iter(
        ran.json_lines().iter().map(|line| line.get("outcome").unwrap_or(&line["code"]).clone()),
    );
    assert_eq!((ran.status, json!(answers)), (Some(1), json!(["loss", "win", "bad_position", "loss"])));
    let sheet = desk.feed("solve ends.game --format csv", b"a,b,c\n1,4,2\n2,2,0\n").ok();
    assert_eq!(sheet.out, "a,b,c,outcome,lead\n1,4,2,loss,-1\n2,2,0,draw,0\n");
}

#[test]
fn the_command_in_an_error_covers_a_position_that_needs_a_search() {
    let desk = with_games();
    for question in [
        "fibonacci-nim.game 9 6 --state limit=3",
        "sides.game 9 --turn right",
        "merge.game 2 3 4",
        "wide-queen.game 5 9 --set s=3",
        "put-or-take.game 11",
        "euclid.game 832040 514229",
        "put-or-take.game 2 --metric remoteness",
    ] {
        let refusal = desk.run(&format!("probe {question} --json")).json();
        let command = refusal["generate"].as_str().unwrap().strip_prefix("heapbase ").unwrap();
        let made = desk.run(&format!("{command} --json")).ok().json();
        assert!(desk.run(command).ok().out.contains("already there"));
        desk.run(&format!("check --deep {}", made["path"].as_str().unwrap())).ok();
        desk.run(&format!("probe {question}")).ok();
        assert_eq!(desk.run(&format!("solve {question} --json")).ok().json()["method"], "table");
    }
    // A name without parameters means those of the rule file.
    desk.run("probe wide-queen:s=3,t=2 5 9").ok();
    desk.run("probe wide-queen 5 9").fails(1, "unknown game");
    desk.run("generate wide-queen.game --reachable 5,9").ok();
    assert_eq!(desk.run("probe wide-queen 5 9 --json").ok().json()["grundy"], 14);

    assert!(desk.run("probe fibonacci-nim.game 10^15 --json").json().get("generate").is_none());
    desk.run("list wide-queen.game --set s=5").fails(1, "--piles 2 --height 30");
    desk.run("generate sides.game --piles 2 --height 6").ok();
    desk.run("probe sides.game 6 5 --turn right").ok();
    desk.run("generate merge.game --total 9").fails(1, "--reachable");
    desk.run("generate merge.game --total 9 --reachable").ok();
}
