//! Any text as a position, as a file's line, cell or column name, and as a game's name.

#![no_main]

use heapbase_core::text::{MAX_TYPED_PILES, parse_cell, parse_saved, pile_columns, spaced};
use heapbase_core::{BuiltIn, parse_position};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(piles) = parse_position(text) {
        assert!(piles.len() <= MAX_TYPED_PILES && !text.contains(['-', '.']));
        if (1..1000).contains(&piles.len()) {
            assert_eq!(parse_position(&spaced(&piles)), Ok(piles));
        }
    }
    let mut saved = Vec::new();
    if parse_saved(text, &mut saved).is_ok() {
        assert!(parse_position(text).ok().is_none_or(|typed| typed == saved));
    }
    _ = (parse_cell(text, &mut Vec::<i64>::new()), pile_columns(&[text]));
    if let Ok(game) = text.parse::<BuiltIn>() {
        assert_eq!(game.to_string().parse(), Ok(game));
    }
});
