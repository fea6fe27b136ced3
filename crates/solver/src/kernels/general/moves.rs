//! The ranks of a position's children in any domain, each move held to the contract.

use heapbase_core::Game;
use heapbase_core::game::{Contract, IllegalMove};
use heapbase_core::value::Recurrence;

use crate::problem::Problem;

/// A table that cannot hold a game's moves nearly always shows that within this many positions.
const FIRST_POSITIONS: u64 = 256;

pub struct Moves<'a> {
    problem: &'a Problem,
    game: &'a dyn Game,
    contract: Contract,
    tidy: Vec<u32>,
}

impl<'a> Moves<'a> {
    pub fn new(problem: &'a Problem, game: &'a dyn Game) -> Self {
        Self {
            problem,
            game,
            contract: Contract::of_ranking(problem.header.game.order, &problem.index),
            tidy: Vec::new(),
        }
    }

    /// Hands `see` the rank of each child of `position`, which holds `total`.
    #[inline]
    pub fn each(
        &mut self,
        position: &[u32],
        total: u32,
        mut see: impl FnMut(u64),
    ) -> Result<(), Box<IllegalMove>> {
        let Self { problem, game, contract, tidy } = self;
        let counted = Recurrence::of(problem.encoding().metric) == Recurrence::LeastCell { counted: true };
        let most = if counted { total } else { u32::MAX };
        let mut illegal = None;
        let moved = game.try_moves(position, &mut |child| {
            let found =
                match contract.judge(position, child, tidy).map_or(Ok(problem.index.locate(tidy)), Err) {
                    Ok(Some((rank, total))) if total <= most => return see(rank),
                    _ if illegal.is_some() => return,
                    Ok(Some(_)) => IllegalMove::without_margin(position, child),
                    Ok(None) => IllegalMove::outside(position, child),
                    Err(fault) => IllegalMove::new(position, child, fault),
                };
            illegal = Some(found);
        });
        let illegal = illegal.or(moved.err().map(|fault| IllegalMove::failed(position, fault)));
        illegal.map_or(Ok(()), |illegal| Err(Box::new(illegal.explained(*game, &problem.header.domain))))
    }
}

/// Finds at once that a table is of the wrong kind for a game's moves, going by its first `positions` at the most.
pub fn try_first_moves(problem: &Problem, game: &dyn Game, positions: u64) -> Result<(), Box<IllegalMove>> {
    let may_leave = (game.splits() || game.order().has_places()) && !problem.header.answers_sums();
    let (mut moves, mut place) = (Moves::new(problem, game), problem.index.cursor(0));
    for _ in 0..if may_leave { FIRST_POSITIONS.min(positions) } else { 0 } {
        moves.each(place.position(), place.total(), drop)?;
        place.advance();
    }
    Ok(())
}
