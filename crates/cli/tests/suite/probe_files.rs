//! `heapbase probe` on files as people and programs save them.

use std::io::{BufRead, BufReader, Write};

use crate::common::{Desk, Ran};
use serde_json::{Value, json};

fn nim() -> Desk {
    Desk::with(&["nim --piles 3 --height 30"])
}

/// The piles of each answer, or the line of each error.
fn read(ran: &Ran) -> Value {
    ran.json_lines().iter().map(|answer| answer.get("piles").unwrap_or(&answer["line"]).clone()).collect()
}

#[test]
fn every_form_gives_the_same_positions() {
    let desk = nim();
    let forms = [
        "id,pile1,pile2,pile3\n7,12,11,7\n8,2,1,\n",
        "ID,a,b,c,Outcome,MARGIN\n7,12,11,7,loss,3\n8,2,1,,win,2\n",
        "score;Heap 2;Heap 1;Heap 3\n1,5;11;12;7\n2,5;1;2\n",
        ",a,b,c\n0,12,11,7\n1,2,1,\n",
        ",0,1,2\n0,12,11,7.0\n1,2,1,\n",
        "Unnamed: 0,a,b,c\n0,12.0,11.0,7.0\n1,2.0,1.0,\n",
        "\"\",\"a\",\"b\",\"c\"\n\"1\",12,11,7\n\"2\",2,1,\n",
        "#,a,b,c\n1,12,11,7\n2,2,1\n",
        "# id,pile1,pile2,pile3\n1.0e+00,1.2e+01,1.1e+01,7.0e+00\n2,2,1\n",
        "who,when,a,b,c\n\"Smith, #1\",2024-03-01,12,11,7\n\"two\nlines \"\"x\"\"\",1/3/2024,2,1,\n",
        "a,b,c,notes\n12,11,7,\n2,1,,a win\n",
        "ann,12,11,7\nbob,2,1\n",
        "ann 12 11 7\nbob 2 1\n",
        "id pile1 pile2 pile3\n7  12 11 7\n8 2 1\n",
        "Nim game positions\n12 11 7\n2 1\n",
        "Positions,,\n12,11,7\n2,1,\n",
        "2024 results,,,\nExported,2024,,\n,,,\nid,a,b,c\n7,12,11,7\n8,2,1,\n",
        "sep=;\r\nTitle\r\nid;a;b;c\r\n7;12,0;11,00;7\r\n8;2;1;\r\n",
        "id|a|b|c\n7|12|11|7\n8|2|1|\n",
        "id,a,b,c\n7,12,11,7\n\u{feff}id,a,b,c\n8,2,1,\n",
        "12 11 7\nid,pile1,pile2\n8,2,1\n",
        "name,position,score\nx,\"[12, 11, 7]\",3\ny,2 1,4\n",
        "position\n\"12,11,7\"\n2,1\n",
        "12.0,11.0,7.0\n2.0 1.0 # floats\n",
        "1. 12 11 7\n2. 2 1\n",
        "Try these:\n 9) 12, 11, 7\n10) [2, 1]\n",
        "1.\t12\t11\t7\n2.\t2\t1\n",
        "[[12. 11.  7.]\n [ 2.  1.]]\n",
        "id,a,b,c\n#1,12,11,7\n# 5,5,5\n#note, with a comma\n\"#2\",2,1,\n",
        "#14 11 5\n12 11 7 #1\n#TODO check\n2 1\n",
        "```csv\nid,a,b,c\n1,１２,11,7\n2,2,1\n```\n",
        "Nim, misere play\n12 11 7\n2 1\n",
        "c,a,b\n7,12,11\n,2,1\n",
        "No. Pile 1 Pile 2 Pile 3\n1 12 11 7\n2 2 1\n",
        "n_piles,1st heap,2nd heap,3rd heap\n3,12,11,7\n2,2,1\n",
        "# rank,pile1,pile2,pile3\n1,12,11,7\n2,2,1,\n",
        "# heaps a b c\n12 11 7\n2 1\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n1,12,11,7\n2,2,1,\n",
        "| id | a | b | c |\n|---|--:|--:|--:|\n| 1 | 12 | 11 | 7 |\n| 2 | 2 | 1 | |\n",
        "    0   1  2\n0  12  11  7\n1   2   1\n",
        "A frame\n      0   1  2\nwho\nann  12  11  7\n   0  1\n5  2  1\n",
        "a,b,c\n12,11,7,#note\n2,1,# a win\n",
        "a b c\n12 11 7 #note\n2 1 # a win\n",
        "12 11 7\t#note\n2,1 #note\n",
        "a (cm),b (cm),c (cm)\n12,11,7\n2,1\n",
        "game,play,a,b,c\nNIM,Misère,12,11,7\nfinal,3,2,1\n",
        "[[12, 11, 7], [2, 1]]",
        "[\n\t[\n\t\t12,\n\t\t11,\n\t\t7\n\t],\n\t[\n\t\t2,\n\t\t1\n\t]\n]\n",
        "[\n  12,\n  11,\n  7\n]\n[2,\n 1]\n",
        "[[12 11  7]\n [ 2  1]]\n",
        "[(12, 11, 7), (2, 1)]",
        "[\"12 11 7\", \"2 1\"]",
        "{\"positions\": [[12, 11, 7], [2, 1]]}",
        "[{\"id\": 7, \"y\": 11, \"x\": 12, \"z\": 7.0, \"who\": \"a}\\\"\"},\n {\"id\": 8, \"z\": null, \"y\": 1, \"x\": 2}]",
        "{\n\"piles\": [12, 11, 7], \"rank\": 3\n}\n{\"piles\": [2, 1], \"moves\": []}\n",
    ];
    for text in forms {
        let ran = desk.feed("probe nim", text.as_bytes());
        assert_eq!((read(&ran), ran.status), (json!([[12, 11, 7], [2, 1]]), Some(0)), "{text:?}: {ran:?}");
    }
    let noted = desk.feed("probe nim", b",id,a,who\n0,7,12,ann\n1,8,2,bob\n").err;
    assert_eq!(noted.lines().count(), 1);
    assert!(noted.contains("the unnamed column 1, \"id\", \"who\""), "{noted}");
}

#[test]
fn what_is_ambiguous_names_its_cause_and_takes_no_other_row() {
    let desk = nim();
    let faults = [
        ("12\t\t7\n1\t2\n", 1, "empty"),
        ("a\tb\tc\n12\t\t7\n1\t2\n", 2, "empty"),
        ("1\u{a0}200\n1 2\n", 1, "no-break space"),
        ("size\n\"1,200\"\n1 2\n", 2, "thousands"),
        ("heap\n1,200\n1 2\n", 2, "thousands"),
        ("a,b\n1.000,2\n1,2\n", 2, "thousands"),
        ("a,b\n3,x\n1,2\n", 2, "not a number"),
        ("a,b\n3,NaN\n1,2\n", 2, "not a number"),
        ("a,b\nten,six\n1,2\n", 2, "not a number"),
        ("a,b\n#NV,5\n1,2\n", 2, "not a number"),
        ("a,b\n#WERT!,#WERT!\n1,2\n", 2, "not a number"),
        ("a,b\n###,5\n1,2\n", 2, "not a number"),
        ("a,b,c\n3,4,#Error\n1,2\n", 2, "not a number"),
        ("a;b;c\n3;4;#Num!\n1;2\n", 2, "not a number"),
        ("a\tb\tc\n3\t4\t#n/a\n1\t2\n", 2, "not a number"),
        ("a, b, c\n3, 4, #Fehler\n1, 2\n", 2, "not a number"),
        ("a,b\n#Fehler,#Fehler\n1,2\n", 2, "not a number"),
        ("a,b\n,#Fehler\n1,2\n", 2, "empty"),
        ("heap\n#Error\n1 2\n", 2, "not a number"),
        ("3,4,#Fehler\n1,2\n", 1, "not a number"),
        ("1,14 11 5\n1 2\n", 1, "several numbers in one cell"),
        ("14 11, 5\n1 2\n", 1, "several numbers in one cell"),
        ("{\"game\":\"kayles\",\"piles\":[1,1]}\n[1, 2]", 1, "game is kayles"),
        ("{\"play\":\"normal\",\"positions\":[[1,1]]}\n[1, 2]", 1, "play is normal"),
        ("Game,Play,a,b\nnim,normal,1,1\nnim,misere,1,2\n", 2, "play is normal"),
        ("a,b\n3,#4\n1,2\n", 2, "not a number"),
        ("#Н/Д\n1 2\n", 1, "not a number"),
        ("1. 14 11 win\n2. 1 2\n", 1, "not a number"),
        ("3,#4,5\n1,2\n", 1, "not a number"),
        ("1. 14. 11.\n1 2\n", 1, "not a whole number"),
        ("{\"count\":2,\"data\":[{\"a\":1,\"b\":3}]}\n[1, 2]", 1, "--columns"),
        ("{\"n\":2,\"data\":[{\"a\":1,\"b\":3}]}\n[1, 2]", 1, "--columns"),
        ("{\"b\":0,\"c\":1}\n[1, 2]", 1, "--columns"),
        ("{\"a\":[3,4,5]}\n[1, 2]", 1, "not a number"),
        ("{\"positions\":[3,4]}\n[1, 2]", 1, "array of its own"),
        ("3,#REF!,5\n1,2\n", 1, "not a number"),
        ("who,a,b\nTotal,3,4\nann,1,2\n", 2, "adds up"),
        ("3,four\n1,2\n", 1, "not a number"),
        ("a,b\n0,3,4\n1,2\n", 2, "3 cells for 2 columns"),
        ("name,a,b\n\"open,3,4\nx,1,2\n", 2, "no piles"),
        ("{\"piles\": [3, 4\n{\"piles\": [1, 2]}\n", 1, "not closed"),
        ("[\n[3, -4],\n[1, 2]]", 2, "negative"),
        ("{\"error\": \"no\", \"line\": 3}\n[1, 2]", 1, "is an error"),
    ];
    for (text, line, cause) in faults {
        let ran = desk.feed("probe nim", text.as_bytes()).fails(1, "1 line could not");
        assert!(read(&ran) == json!([line, [1, 2]]) && ran.out.contains(cause), "{text:?}: {ran:?}");
    }
    assert_eq!(read(&desk.feed("probe nim", b"[[1, 2],\n").fails(1, "1 line")), json!([[1, 2], 1]));
}

#[test]
fn columns_that_are_not_plainly_piles_get_no_answer() {
    let desk = nim();
    let files = [
        (
            "No.,a,b\n1,14,11\n",
            "\"No.\" holds numbers, and may or may not be a pile; name them, as in --columns a,b",
        ),
        ("a,b,total\n4,5,9\n", "--columns a,b"),
        ("a,b,c (total)\n4,5,9\n", "--columns a,b"),
        ("pile1,pile2,pile3 (total)\n4,5,9\n", "--columns pile1,pile2"),
        ("piles,height\n3,5\n", "choose among piles, height with --columns"),
        ("a b total\n4 5 9\n", "--columns a,b"),
        ("# a,b,total\n4,5,9\n", "--columns a,b"),
        ("a,b,\n4,5,9\n", "the unnamed column 3"),
        ("No.,1,2\n1,14,11\n", "--columns"),
        ("round;red;blue\n1;14;11\n", "choose among round, red, blue with --columns"),
        ("round red blue\n1 14 11\n2 3\n", "--columns, or start a title with #"),
        ("heap,count\n1,14\n", "--columns"),
        ("pile1,pile3\n1,14\n", "--columns"),
        ("pile1,pile2,c\n1,14,11\n", "--columns"),
        ("No. Position\n1 14 11\n", "--columns"),
        ("id\n1\n2\n", "--columns"),
        ("#1 14 11 5\n#2 3 4\n", "every line is a comment"),
        ("[[\"id\", \"a\"], [1, 14]]", "names the columns"),
        ("Game 1 14 11\nGame 2 3 4\n", "2 lines could not"),
    ];
    for (text, cause) in files {
        let ran = desk.feed("probe nim", text.as_bytes()).fails(1, cause);
        assert!(!ran.out.contains("outcome"), "{text:?}: {ran:?}");
    }
    let joined = desk.feed("probe nim", b"a,b,c\n1,2,3\nNo.,a,b\n1,14,11\n").fails(1, "--columns a,b");
    assert_eq!(read(&joined), json!([[1, 2, 3]]));
    assert_eq!(read(&desk.feed("probe nim --columns a,b", b"No.,a,b\n1,14,11\n").ok()), json!([[14, 11]]));
}

#[test]
fn a_row_that_counts_is_a_position_unless_it_heads_a_frame_or_columns_names_it() {
    let (desk, file) = (nim(), b"0,1,2\n14,11,5\n");
    let noted = desk.feed("probe nim", file).fails(0, "pandas' header");
    assert_eq!(read(&noted), json!([[0, 1, 2], [14, 11, 5]]));
    assert_eq!(read(&desk.feed("probe nim --columns 0,1,2", file).ok()), json!([[14, 11, 5]]));
    for text in ["  0 1\n  3 4 5\n", "# a b\n  0 1\n  [3, 4, 5]\n"] {
        assert_eq!(
            read(&desk.feed("probe nim", text.as_bytes()).ok()),
            json!([[0, 1], [3, 4, 5]]),
            "{text:?}"
        );
    }
}

#[test]
fn a_row_of_another_game_is_answered_only_with_columns() {
    let (desk, row) = (nim(), br#"{"game":"t","play":"misere","piles":[1,1]}"#);
    std::fs::write(desk.path("t.game"), "a -> a - 1").unwrap();
    desk.run("generate t.game --piles 1 --height 3").ok();
    assert!(desk.feed("probe nim", row).fails(1, "1 line").out.contains("game is t, and not nim"));
    assert_eq!(read(&desk.feed("probe nim --columns piles", row).ok()), json!([[1, 1]]));
}

#[test]
fn names_give_the_order_of_a_line() {
    let desk = Desk::new();
    std::fs::write(desk.path("ends.game"), "piles: line\na -> a - k if index != 2").unwrap();
    desk.run("generate ends.game --piles 3 --height 1").ok();
    let ran = desk.feed("probe ends.game", b"{\"a\":1,\"b\":0,\"c\":0}\n{\"b\":0,\"a\":1,\"c\":0}\n").ok();
    assert_eq!(read(&ran), json!([[1, 0, 0], [1, 0, 0]]));
}

#[test]
fn columns_decides_outright() {
    let desk = nim();
    let file = b"A title\nid,Left,right,pile1\n7,12,11,3\n";
    for (columns, piles) in
        [("right,left", json!([[11, 12]])), ("id,4", json!([[7, 3]])), ("2", json!([[12]]))]
    {
        let ran = desk.feed(&format!("probe nim --columns {columns}"), file).ok();
        assert!(read(&ran) == piles && !ran.err.contains("left out"), "{ran:?}");
    }
    assert_eq!(read(&desk.feed("probe nim --columns 2,3", b"1,2,3\n4,5,6\n")), json!([[2, 3], [5, 6]]));
    desk.feed("probe nim --columns left,middle", file).fails(1, "no column \"middle\" among id, Left");
    desk.feed("probe nim --columns a", b"1,2\n").fails(1, "no header");
}

#[test]
fn our_own_output_is_input() {
    let desk = nim();
    let listed = desk.run("list nim --total 9 --format json").out;
    for format in ["text", "csv", "json"] {
        let list = desk.run(&format!("list nim --total 9 --format {format}")).out;
        assert_eq!(desk.feed("probe nim", list.as_bytes()).ok().out, listed, "{format}");
        let sheet = desk.feed("probe nim --format csv", list.as_bytes()).ok().out;
        assert_eq!(desk.feed("probe nim", sheet.as_bytes()).ok().out, listed, "{sheet}");
    }
    // Longer than any line may be.
    let array = format!("[{}[1]]", "[14,11,5],".repeat(8000));
    assert_eq!(desk.feed("probe nim", array.as_bytes()).ok().out.lines().count(), 8001);
}

#[test]
fn csv_gives_each_row_back_and_text_stays_text() {
    let desk = nim();
    let file = "name;a;b;c;Outcome;=d\n=1+1;14;11;5;?\n\"x,\"\"y\"\"\";2;1\n@z\x1b;-1;2;3;\n";
    assert_eq!(
        desk.feed("probe nim --format csv", file.as_bytes()).fails(1, "line 4: \"-1\" is negative").out,
        "name,a,b,c,given_Outcome,'=d,outcome,margin\n'=1+1,14,11,5,?,,loss,6\n\"x,\"\"y\"\"\",2,1,,,,win,2\n\
         '@z\\u001b,-1,2,3,,,,\n"
    );
    // A spreadsheet that parts cells at semicolons or tabs ignores the quotes within its cells.
    let file = "id,a,name\n-1,2,x;=2+2\n7,2,\"y\t@z; \"\"+1\n-w\"\n";
    assert_eq!(
        desk.feed("probe nim --format csv", file.as_bytes()).ok().out,
        "id,a,name,outcome,margin\n'-1,2,\"x;'=2+2\",win,1\n7,2,\"y\t'@z;' \"\"+1\n'-w\",win,1\n"
    );
    assert_eq!(desk.run("probe nim 2 1 --format csv").ok().out, "position,outcome,margin\n2 1,win,2\n");
    desk.run("probe nim 2 1 --format csv --moves").fails(2, "values alone");
}

#[test]
fn tables_and_arrays_are_answered_as_they_arrive() {
    let desk = nim();
    for steps in [
        [("who,a,b\nann,1,\n", "loss"), ("bob,2,1\n", "win"), ("3,2,1\n", "both text and numbers")],
        [("[\n[1],\n", "loss"), ("[2,\n1]", "win"), (",[3,3]]\n", "loss")],
    ] {
        let mut child = desk.spawn("probe nim");
        let mut input = child.stdin.take().unwrap();
        let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
        for (typed, reply) in steps {
            input.write_all(typed.as_bytes()).unwrap();
            assert!(replies.next().unwrap().unwrap().contains(reply), "{typed}");
        }
        drop(input);
        child.wait().unwrap();
    }
}

#[test]
fn no_jumble_of_these_forms_crashes_or_hangs() {
    let desk = nim();
    let pieces = [
        "1",
        "20",
        ",",
        ";",
        "\t",
        " ",
        "\n",
        "\n",
        "\r",
        "\"",
        "[",
        "]",
        "{",
        "}",
        ":",
        "#",
        "id",
        "pile1",
        "é",
        "sep=",
        "(",
        "\u{a0}",
        "\u{feff}",
        ".0",
        "\\",
        "|",
        "\nid,pile1\n",
        "\"a\":",
    ];
    let mut state = 1u64;
    for round in 0..300 {
        let mut piece = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            pieces[(state >> 33) as usize % pieces.len()]
        };
        let text: String = (0..round % 60).map(|_| piece()).collect();
        let flags = ["", "--format csv", "--columns 2,1", "--columns id"][round % 4];
        let ran = desk.feed(&format!("probe nim {flags}"), text.as_bytes());
        assert!(matches!(ran.status, Some(0 | 1)), "{text:?} {flags}: {ran:?}");
    }
}
