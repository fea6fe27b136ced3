//! A digest of a game's moves, by which an edited game is told from the one in a table.
//!
//! It is stored in headers, so it is part of the file format and never changes.

use super::children::ChildRanker;
use super::definition::Game;
use super::illegal_move::IllegalMove;
use crate::domain::{Index, Ranking, mix};
use crate::value::Order;

/// The sample has this many of the first positions, and as many from the rest of the table.
const HALF_SAMPLE: u64 = 4096;

/// The digest of the children of a fixed sample of the positions, whatever order they are given in.
pub fn fingerprint(game: &dyn Game, ranking: &Ranking) -> Result<u64, Box<IllegalMove>> {
    match ranking.as_box().filter(|_| !game.splits()) {
        Some(index) => digest_of_ranks(game, index),
        None => digest_of_piles(game, ranking),
    }
}

/// In a box of a game that does not split, a child is known by its rank.
fn digest_of_ranks(game: &dyn Game, index: &Index) -> Result<u64, Box<IllegalMove>> {
    let mut ranker = ChildRanker::new(index, game.order());
    let mut digest = 0;
    let mut children = Vec::new();
    for rank in sample(index.positions()) {
        let cursor = index.cursor(rank);
        children.clear();
        ranker.start(cursor.position(), rank);
        let moved = game.try_moves(cursor.position(), &mut |child| children.extend(ranker.rank(child)));
        moved.map_err(|fault| IllegalMove::failed(cursor.position(), fault))?;
        ranker.verdict()?;
        children.sort_unstable();
        children.dedup();
        digest = children.iter().chain([&rank]).fold(digest, |digest, rank| mix(digest ^ rank));
    }
    Ok(digest)
}

/// Elsewhere a child is known by its piles, since it need have no rank.
fn digest_of_piles(game: &dyn Game, ranking: &Ranking) -> Result<u64, Box<IllegalMove>> {
    let (mut digest, mut children, order) = (0, Vec::new(), game.order());
    let name = |(place, &pile): (u64, &u32)| match pile {
        0 => 0,
        _ => mix(u64::from(pile) | if order == Order::Heaps { 0 } else { place << 32 }),
    };
    // A single heap has as many moves as counters, so a large one would take too long.
    let sampled = ranking.as_box().map_or(u64::MAX, |_| HALF_SAMPLE);
    for rank in sample(ranking.positions().min(sampled)) {
        let place = ranking.cursor(rank);
        children.clear();
        let mut see = |child: &[u32]| children.push((0..).zip(child).map(name).fold(0, u64::wrapping_add));
        game.try_moves(place.position(), &mut see)
            .map_err(|fault| IllegalMove::failed(place.position(), fault))?;
        children.sort_unstable();
        children.dedup();
        digest = children.iter().chain([&rank]).fold(digest, |digest, rank| mix(digest ^ rank));
    }
    Ok(digest)
}

fn sample(positions: u64) -> Vec<u64> {
    if positions <= 2 * HALF_SAMPLE {
        return (0..positions).collect();
    }
    let scattered = (1..HALF_SAMPLE).map(|i| HALF_SAMPLE + mix(i) % (positions - HALF_SAMPLE));
    (0..HALF_SAMPLE).chain(scattered).chain([positions - 1]).collect()
}
