//! Finds whether play from the position that was asked about meets a move that no table can hold.

use std::collections::{HashSet, VecDeque};

use heapbase_core::game::{Contract, IllegalMove};

use super::question::Question;
use super::solution::canonical;

/// The search makes about this many moves at the most.
const MOST_MOVES: u64 = 100_000;

/// The first such move, or failure of the rules, among the positions that are nearest in play.
pub fn nearest_illegal_move(question: &Question) -> Option<Box<IllegalMove>> {
    let (game, order) = (question.game, question.game.order());
    let (contract, mut tidy) = (Contract::new(order, game.splits()), Vec::new());
    let (mut waiting, mut seen, mut moves) =
        (VecDeque::from([canonical(order, question.position)]), HashSet::new(), 0);
    // A game cannot be stopped from giving its moves, so a position that may have too many is not tried.
    let most_moves =
        |position: &[u32]| game.most_moves(position).unwrap_or_else(|| heapbase_core::text::total(position));
    while let Some(position) =
        waiting.pop_front().filter(|it| most_moves(it).saturating_add(moves) <= MOST_MOVES)
    {
        let mut illegal = None;
        let moved = game.try_moves(&position, &mut |child| {
            moves += 1;
            match contract.judge(&position, child, &mut tidy) {
                Some(fault) => _ = illegal.get_or_insert_with(|| IllegalMove::new(&position, child, fault)),
                None if moves <= MOST_MOVES && seen.insert(tidy.clone()) => waiting.push_back(tidy.clone()),
                None => {}
            }
        });
        if let Some(illegal) = illegal.or(moved.err().map(|fault| IllegalMove::failed(&position, fault))) {
            return Some(Box::new(illegal.explained(game, &heapbase_core::Bounds::around(&position).into())));
        }
    }
    None
}
