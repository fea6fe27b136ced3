//! What a short look at the positions near one position shows.

use std::collections::{HashSet, VecDeque};

use super::contract::Contract;
use super::definition::Game;
use crate::domain::sort_largest_first;
use crate::text::total;
use crate::value::Order;

/// About this many moves are made at the most.
const MOST_MOVES: u64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nearby {
    /// Play soon meets a move that no dense table can hold.
    BreaksContract,
    /// Play reaches few positions in all.
    Few,
    Many,
}

/// Looks at the positions that are nearest to `position` in play.
pub fn look_nearby(game: &dyn Game, position: &[u32]) -> Nearby {
    let mut start =
        Vec::from_iter(position.iter().copied().filter(|&pile| pile > 0 || game.order().has_places()));
    if game.order() == Order::Heaps {
        sort_largest_first(&mut start);
    }
    let (contract, mut tidy) = (Contract::new(game.order(), game.splits()), Vec::new());
    let (mut waiting, mut seen, mut moves, mut broken) = (VecDeque::from([start]), HashSet::new(), 0, false);
    // A game cannot be stopped from giving its moves, so a position that may have too many is not tried.
    let most_moves = |position: &[u32]| game.most_moves(position).unwrap_or_else(|| total(position));
    while let Some(position) = waiting.pop_front().filter(|_| !broken) {
        if most_moves(&position).saturating_add(moves) > MOST_MOVES {
            return Nearby::Many;
        }
        _ = game.try_moves(&position, &mut |child| {
            moves += 1;
            broken |= contract.judge(&position, child, &mut tidy).is_some();
            if seen.insert(tidy.clone()) {
                waiting.push_back(tidy.clone());
            }
        });
    }
    if broken { Nearby::BreaksContract } else { Nearby::Few }
}
