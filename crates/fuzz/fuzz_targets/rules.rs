//! Any text as a user's rule file and as a table's, and what its shape is said to show.

#![no_main]

use heapbase_core::{Game, Order, Rules};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Rules::parse("fuzz", text) {
        Ok(game) => {
            assert_eq!(Rules::stored("fuzz", game.text()).as_ref(), Ok(&game));
            assert_eq!(Rules::parse("fuzz", game.text()).as_ref().map(Rules::text), Ok(game.text()));
            check_moves(&game);
        }
        // The reason, the line, the mark under it, and up to three corrected lines.
        Err(error) => assert!(error.to_string().lines().count() <= 6),
    }
    if let Ok(game) = Rules::stored("fuzz", text) {
        check_moves(&game);
    }
});

fn check_moves(game: &Rules) {
    for position in [&[][..], &[1], &[5, 3, 3]] {
        let Some(most) = game.most_moves(position).filter(|&most| most < 10_000) else { continue };
        let mut moves = 0;
        game.moves(position, &mut |child| {
            let mut child = child.to_vec();
            if game.order() == Order::Heaps {
                child.sort_unstable_by(|a, b| b.cmp(a));
            }
            let was = position.iter().chain(std::iter::repeat(&0));
            assert!(game.splits() || child.iter().zip(was).all(|(now, was)| now <= was));
            moves += 1;
        });
        assert!(moves <= most);
    }
}
