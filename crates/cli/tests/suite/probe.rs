//! `heapbase probe`.

use std::io::{BufRead, BufReader, Write};

use crate::common::{self, Desk, NIM, Ran};
use serde_json::Value;

fn nim() -> Desk {
    Desk::with(&["nim --piles 3 --height 30"])
}

#[test]
fn conformance() {
    conform(common::conformance());
    conform(common::conformance().join("wide"));
}

fn conform(folder: std::path::PathBuf) {
    let desk = Desk::new();
    let cases: Vec<Value> =
        serde_json::from_slice(&std::fs::read(folder.join("cases.json")).unwrap()).unwrap();
    for case in cases {
        let mut command =
            desk.command(if case["line"].is_array() { "probe --json --line" } else { "probe --json" });
        match case["file"].as_str() {
            Some(file) => command.arg(folder.join(file)),
            None => command.arg(case["game"].as_str().unwrap()).env("HEAPBASE_DIR", &folder),
        };
        command.args(
            ["play", "metric", "turn"]
                .iter()
                .filter_map(|flag| Some(format!("--{flag}={}", case[flag].as_str()?))),
        );
        command.args(
            case["state"]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(name, value)| format!("--state={name}={value}")),
        );
        let ran = Ran::from(command.arg(case["piles"].to_string()).output().unwrap());
        let mut reply = ran.json();
        if let Some(code) = case["error"].as_str() {
            assert_eq!(reply["code"], code, "{}", case["name"]);
            ran.fails(1, case["generate"].as_str().unwrap_or("error: "));
            continue;
        }
        for list in ["moves", "line"] {
            let given = reply.as_object_mut().unwrap().remove(list).unwrap_or_default();
            assert!(
                given == case[list] || (case[list].is_null() && case["moves_error"].is_null()),
                "{}",
                case["name"]
            );
        }
        assert!(case["winning"].is_null() || reply["winning"] == case["winning"], "{}", case["name"]);
        reply.as_object_mut().unwrap().retain(|name, _| !name.ends_with("winning"));
        assert_eq!(reply, case["answer"]);
        let is_withheld = case["moves_error"].is_string() || case["winning"].is_array();
        assert_eq!(ran.ok().err.contains("the moves are not listed"), is_withheld, "{}", case["name"]);
    }
}

#[test]
fn the_answer_reads_as_one() {
    let desk = Desk::with(&["nim --from 14,11,5", "waldo --from 10x10"]);
    let text = desk.run("probe NIM 0 11 5").ok().out;
    assert!(
        text.contains("the player to move wins")
            && text.contains("take 6 from the heap of 11, leaving 0 5 5"),
        "{text}"
    );
    let text = desk.run("probe waldo 10x10 --moves --line").ok().out;
    assert!(
        text.contains("loses, by a margin of 0") && text.contains("take 2 from each of the last 9 piles"),
        "{text}"
    );
    assert_eq!(desk.run("probe nim 14,11,5").out, desk.run("probe nim [14, 11, 5]").out);
    desk.run("probe waldo 3 4").fails(1, "the row rises from 3 to 4");
    desk.run("probe nim 3 -4").fails(1, "negative");
    desk.run("probe nim 3 --play sideways").fails(2, "misere, normal");
    desk.run("probe tablebases/nim-3x14-misere-margin.hbt 3 --play normal").fails(1, "misere play");
}

#[cfg(unix)]
#[test]
fn the_command_in_an_error_covers_the_position() {
    let desk = nim();
    for probe in
        ["nim 31 2", "nim 2 1 --play normal --metric grundy", "subtract:3,1 9 --dir \"it's 表\"", "chomp 0"]
    {
        let error = desk.shell(&format!("heapbase probe {probe}")).fails(1, "run: heapbase generate").err;
        desk.shell(error.split("run: ").last().unwrap()).ok();
        desk.shell(&format!("heapbase probe {probe}")).ok();
    }
}

#[test]
fn batch_input_as_people_save_it_gives_the_clean_answers() {
    let desk = nim();
    let clean = desk.feed("probe nim --json", b"14 11 5\n2 1 1\n0\n").ok();
    assert_eq!(
        clean.json_lines().iter().map(|line| &line["outcome"]).collect::<Vec<_>>(),
        ["loss", "win", "win"]
    );
    assert!(!clean.out.contains("moves") && desk.feed("probe nim --moves", b"1").out.contains("moves"));
    let saved = [
        "\u{feff}14,11,5\r\n2,1,1\r\n0,,\r\n",
        "# saved\n\nFirst;Second;Third\n14;11;5;\n;;\n2;1;1\n0",
        "\"a\"\t\"b\"\t\"c\"\r\"14\"\t\"11\"\t\"5\"\r(2, 1, 1) # a win\r[0]\r",
    ];
    for text in saved {
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &utf16] {
            assert_eq!(desk.feed("probe nim --json", bytes).ok().out, clean.out, "{text:?}");
        }
    }
}

#[test]
fn a_bad_line_gets_an_error_and_the_rest_go_on() {
    let long = "1 ".repeat(200_000);
    let input = [b"1\r\n\r\n-1\n1.5\n99999999999999999999\n31\n\xff\n", long.as_bytes(), b"\n2"].concat();
    let lines = nim().feed(&format!("probe {NIM} --json"), &input).fails(1, "6 lines").json_lines();
    let codes: Vec<&str> = lines.iter().map(|line| line["code"].as_str().unwrap_or("ok")).collect();
    let bad = "bad_position";
    assert_eq!(codes, ["ok", bad, bad, bad, "outside_table", bad, "line_too_long", "ok"]);
    for (line, number) in lines[1..7].iter().zip(3..) {
        assert!(
            line["line"] == number
                && line["error"].as_str().unwrap().starts_with(&format!("line {number}: "))
        );
    }
}

#[test]
fn each_line_is_answered_as_it_arrives() {
    let desk = nim();
    let mut child = desk.spawn("probe nim --json");
    let (mut input, mut replies) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (typed, outcome) in [("1\n", "loss"), ("2\n3", "win"), (" 3\r", "loss")] {
        input.write_all(typed.as_bytes()).unwrap();
        assert!(replies.next().unwrap().unwrap().contains(outcome));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_bad_file_in_the_folder_is_reported_and_hides_nothing() {
    let desk = nim();
    std::fs::write(desk.path("tablebases/a.hbt"), "text").unwrap();
    assert!(desk.run("probe nim 1").ok().err.contains("a.hbt: this is not a heapbase table"));
}

#[test]
fn moves_past_the_limit_do_not_take_the_value_with_them() {
    let desk = Desk::with(&["nim --piles 1 --height 5000"]);
    let position = "5000 9999x0";
    for ran in [
        desk.run(&format!("probe nim {position} --moves --json")),
        desk.feed("probe nim --moves", position.as_bytes()),
    ] {
        let answer = ran.fails(0, "the moves are not listed").json();
        assert!(answer["outcome"] == "win" && answer["moves"].is_null());
    }
}

#[cfg(unix)]
#[test]
fn a_batch_stops_when_its_table_is_overwritten() {
    for (source, overwrite) in [(NIM, "cp other.hbt"), ("nim", "truncate -s 0")] {
        let desk = Desk::with(&[
            "nim --piles 3 --height 30",
            "nim --from 30,30,30 --play normal --output other.hbt",
        ]);
        let mut child = desk.spawn(&format!("probe {source}"));
        let (mut input, mut replies) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        input.write_all(b"1\n").unwrap();
        assert!(replies.next().unwrap().unwrap().contains("loss"));
        desk.shell(&format!("chmod u+w {NIM}; {overwrite} {NIM}")).ok();
        input.write_all(b"1\n").unwrap();
        drop(input);
        Ran::from(child.wait_with_output().unwrap()).fails(1, "cut or written over");
        assert!(replies.next().is_none());
    }
}
