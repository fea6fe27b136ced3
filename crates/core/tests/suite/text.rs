//! Positions, names and moves as people write them.

use heapbase_core::game::describe_move;
use heapbase_core::text::{Content, PileColumns, is_label, parse_cell, pile_columns};
use heapbase_core::{BuiltIn, Metric, Outcome, Play, parse_position};

#[test]
fn every_spelling_gives_the_same_position() {
    let spellings = [
        "14 11 5",
        "14,11,5",
        "[14, 11, 5]",
        "(14;11;5)",
        " 14\t11\t5 ",
        "14 , 11 ,5,,",
        "\"14\",\"11\",\"5\",\"\"",
        "\"[14, 11, 5]\"",
        "\"14,11,5\",,",
        "['14', '11', '5']",
        "[14, 11, 5],",
        "14\u{a0}11\u{a0}5",
        "1x14 11 +5",
        "\"14\"\t\"11\"\t\"5\"",
        "\" 14 \";\" 11 \";\" 5 \"",
        "14,\t11,\t5",
    ];
    for text in spellings {
        assert_eq!(parse_position(text), Ok(vec![14, 11, 5]), "{text:?}");
    }
    assert_eq!(parse_position("10X10"), Ok(vec![10; 10]));
    assert_eq!(parse_position("2×7, 0"), Ok(vec![7, 7, 0]));
    assert_eq!(parse_position("[]"), Ok(vec![]));
}

#[test]
fn anything_else_names_its_cause() {
    let faults = [
        ("3 -1", "negative"),
        ("2.5", "not a whole number"),
        ("3.0", "not a whole number"),
        ("1e3", "not a whole number"),
        ("1,5;2", "not a whole number"),
        ("\"1,000\",2", "not a number"),
        ("1,000", "thousands"),
        ("1 500;2", "not a whole number"),
        ("4294967296", "too large"),
        ("0x10", "not a number"),
        ("3 four", "not a number"),
        ("3,,4", "empty"),
        ("3\t\t4", "empty"),
        ("\t3\t4", "empty"),
        ("1\u{a0}200", "no-break space"),
        ("\"1,200\"", "thousands"),
        ("\"1 200\",3", "not one number"),
        ("[3, 4", "not closed"),
        ("", "no piles"),
        ("4000000000x1", "at most 10000 piles"),
    ];
    for (text, cause) in faults {
        let error = parse_position(text).unwrap_err();
        assert!(error.to_string().contains(cause) && error.code() == "bad_position", "{text:?}: {error}");
    }
    assert_eq!(parse_position(&"1".repeat(70_000)).unwrap_err().code(), "line_too_long");
}

#[test]
fn a_saved_number_may_have_a_fraction_of_zeros_and_is_never_guessed() {
    let cell = |text: &str| {
        let mut piles = Vec::new();
        parse_cell::<u32>(text, &mut piles).map(|()| piles).map_err(|error| error.to_string())
    };
    for text in
        ["1200", " '1200", "1200.0", "1200,00", "1200.000", "1.200000e+03", "12E2", "1\u{a0}200", "1'200"]
    {
        assert_eq!(cell(text), Ok(vec![1200]), "{text:?}");
    }
    for (text, cause) in
        [("1.200", "point"), ("1,200", "comma"), ("1 200", "space"), ("1.25E+01", "whole"), ("0.5", "whole")]
    {
        assert!(cell(text).is_err_and(|error| error.contains(cause)), "{text:?}");
    }
}

#[test]
fn names_tell_piles_from_labels() {
    let names = ["Heap 2", "piles", "pile count", "HEAP_3", "heap1 (left)", "heaped", "id"];
    assert_eq!(pile_columns(&names), [4, 0, 3]);
    assert_eq!(pile_columns(&["pile_b", "pileA", "heap"]), [1, 0]);
    for metric in Metric::ALL {
        assert_eq!(Metric::from_code(metric.code()), Some(metric));
        assert!(is_label(&metric.name().to_uppercase()));
    }
}

#[test]
fn columns_are_piles_only_where_that_is_plain() {
    let piles = |header: &str, row: &str| {
        let names: Vec<String> = header.split(';').map(String::from).collect();
        let contents: Vec<_> = row.split(';').map(|cell| Content::of([cell].into_iter())).collect();
        PileColumns::choose(&names, &contents).ok().map(|columns| columns.piles)
    };
    for (header, row, expected) in [
        ("who;y;x;id", "ann;1;2;3", vec![2, 1]),
        ("m;n", "1;2", vec![0, 1]),
        ("h_0;h_1", "1;2", vec![0, 1]),
        ("Row 2;Row 1", "1;2", vec![1, 0]),
        ("n;pile1;score", "1;2;3", vec![1]),
        ("a;b;position", "1;2;3 4", vec![2]),
        ("position;outcome;margin", "5;win;4", vec![0]),
        ("column1;column2;column3", "ann;1;2", vec![1, 2]),
    ] {
        assert_eq!(piles(header, row), Some(expected), "{header}");
    }
    let unclear =
        ["n;a;b", "a;b;d", "a;b;a", "b;c;d", "a;x;y", "position;a;b", "score1;score2;id", "pile1;heap1;id"];
    for header in unclear {
        assert_eq!(piles(header, "1;2;3"), None, "{header}");
    }
    assert_eq!(piles("piles;position", "[1];[2]"), None);
}

#[test]
fn names_ignore_case_and_parameters_are_canonical() {
    assert_eq!("Subtract:4, 1,3,1".parse::<BuiltIn>().unwrap().to_string(), "subtract:1,3,4");
    assert_eq!("MISÈRE".parse(), Ok(Play::Misere));
    assert_eq!(
        ["P", "n", "P-positions"].map(str::parse),
        [Outcome::Loss, Outcome::Win, Outcome::Loss].map(Ok)
    );
    for name in ["moore", "moore:0", "subtract:", "subtract:1,-2", "nim:3", "hopscotch"] {
        assert!(name.parse::<BuiltIn>().is_err(), "{name}");
    }
}

#[test]
fn moves_are_told_in_the_games_own_words() {
    let words =
        |game: &str, from: &[u32], to: &[u32]| describe_move(&game.parse::<BuiltIn>().unwrap(), from, to);
    assert_eq!(words("nim", &[0, 11, 5], &[0, 5, 5]), "take 6 from the heap of 11");
    assert_eq!(words("nim", &[4, 1, 4], &[4, 1, 3]), "take 1 from the 2nd heap of 4");
    assert_eq!(words("waldo", &[5, 2, 2], &[5]), "take 2 from each of the last 2 piles");
    assert_eq!(words("chomp", &[3, 3, 3], &[3, 1, 1]), "bite at row 2, column 2");
    assert_eq!(words("wythoff", &[3, 4], &[1, 2]), "take 2 from both heaps");
    assert_eq!(words("moore:2", &[3, 4], &[2, 0]), "take 1 from the heap of 3 and 4 from the heap of 4");
}
