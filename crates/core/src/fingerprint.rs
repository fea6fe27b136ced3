//! A digest of a game's moves, by which an edited game is told from the one in a table.
//!
//! It is stored in headers, so it is part of the file format and never changes.

use crate::Game;
use crate::contract::{Breach, ChildRanker};
use crate::index::Index;

/// The sample has this many of the first positions, and as many from the rest of the box.
const HALF_SAMPLE: u64 = 4096;

/// The SplitMix64 step (Steele, Lea and Flood, 2014): scatters consecutive numbers.
pub fn mix(seed: u64) -> u64 {
    let z = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// The digest of the children of a fixed sample of the box, whatever order they are given in.
pub fn fingerprint(game: &dyn Game, index: &Index) -> Result<u64, Box<Breach>> {
    let mut ranker = ChildRanker::new(index, game.order());
    let mut digest = 0;
    let mut children = Vec::new();
    for rank in sample(index.positions()) {
        let cursor = index.cursor(rank);
        children.clear();
        ranker.start(cursor.position(), rank);
        game.moves(cursor.position(), &mut |child| children.extend(ranker.rank(child)));
        ranker.verdict()?;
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
