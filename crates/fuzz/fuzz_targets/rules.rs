//! Any text as a user's rule file and as a table's, and what its shape is said to show.

#![no_main]

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use heapbase_core::game::{Length, mover};
use heapbase_core::{Game, Order, Rules, Side};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Rules::parse("fuzz", text) {
        Ok(game) => {
            assert_eq!(Rules::stored("fuzz", game.text()).as_ref(), Ok(&game));
            assert_eq!(Rules::parse("fuzz", game.text()).as_ref().map(Rules::text), Ok(game.text()));
            check_game(&game);
        }
        // The reason, the line, the mark under it, and up to three corrected lines.
        Err(error) => assert!(error.to_string().lines().count() <= 6),
    }
    if let Ok(game) = Rules::stored("fuzz", text) {
        check_game(&game);
    }
});

fn check_game(game: &Rules) {
    assert!(!game.explanations().is_empty());
    let values = Vec::from_iter(game.named_numbers().iter().map(|it| (&it.name, !it.value)));
    // A longer line of parameters may pass the limit on a file's size.
    if let Ok(other) = game.with(&values) {
        assert_eq!(Rules::stored("fuzz", other.text()).as_ref(), Ok(&other));
    }
    check_narrow_moves(game);
    for piles in [vec![5, 3, 3], vec![i64::MAX, 1 << 32, 1]] {
        let count = game.max_piles().map_or(piles.len(), |heaps| heaps as usize);
        let mut piles = Vec::from_iter(piles.into_iter().chain(std::iter::repeat(0)).take(count));
        game.order().make_canonical(&mut piles);
        [Side::Left, Side::Right].into_iter().for_each(|turn| check_wide_moves(game, &piles, turn));
    }
}

/// The first moves have no negative pile, take counters if the shape says so, and are among the narrow moves.
fn check_wide_moves(game: &Rules, piles: &[i64], turn: Side) {
    let Ok(state) = game.opening(piles) else { return };
    let total = |piles: &[i64]| piles.iter().map(|&pile| i128::from(pile)).sum::<i128>();
    // A free name on a huge pile may take all the steps that a position has, and give no move.
    if total(piles) > 100
        && game.prepared().iter().any(|it| !it.rule.free.is_empty() && !it.rule.conditions.is_empty())
    {
        return;
    }
    let canonical = |mut piles: Vec<i64>| {
        game.order().make_canonical(&mut piles);
        piles
    };
    let (mut children, mut given, takes) = (BTreeSet::new(), 0, game.facts().length == Length::Total);
    _ = mover(game).expand(piles, &state, turn, &mut |child| {
        assert!(child.piles.iter().all(|&pile| pile >= 0) && child.state.len() == state.len());
        assert!(!takes || total(child.piles) < total(piles));
        children.insert(canonical(child.piles.to_vec()));
        given += 1;
        if given < 1000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    if piles == [5, 3, 3] && game.most_moves(&[5, 3, 3]).is_some_and(|most| most < 10_000) {
        let mut see =
            |child: &[u32]| _ = children.remove(&canonical(child.iter().copied().map(i64::from).collect()));
        assert!(game.try_moves(&[5, 3, 3], &mut see).is_err() || children.is_empty());
    }
}

fn check_narrow_moves(game: &Rules) {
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
