//! Any game in a box: the tiles of a wavefront go to the threads.

use std::ops::Range;

use heapbase_core::Game;
use heapbase_core::domain::Index;
use heapbase_core::game::{ChildRanker, IllegalMove};

use super::stage::Stage;
use super::tally::Tally;
use crate::fold::Fold;
use crate::kernels::Kernel;
use crate::problem::Problem;
use crate::schedule::Wavefront;

pub struct Tiles<'a, F> {
    pub problem: &'a Problem,
    pub index: &'a Index,
    pub game: &'a dyn Game,
    pub fold: F,
    pub wavefront: Wavefront,
    pub stage: Stage,
}

impl<F: Fold<Cell = u32>> Kernel for Tiles<'_, F> {
    fn solve(&mut self, finished: &[u8], stage: Range<u64>, out: &mut [u64]) -> Result<(), Box<IllegalMove>> {
        self.stage.begin(&stage);
        let solved =
            self.wavefront.run(self.problem.workers(), stage, &|ranks| self.solve_tile(finished, ranks));
        solved.map_err(|illegal| illegal.explained(self.game, &self.problem.header.domain))?;
        self.stage.pack(self.problem.workers(), out);
        Ok(())
    }

    fn reads_up_to(&self, start: u64) -> u64 {
        start
    }
}

impl<F: Fold<Cell = u32>> Tiles<'_, F> {
    fn solve_tile(&self, finished: &[u8], ranks: Range<u64>) -> Result<(), Box<IllegalMove>> {
        let (mut ranker, mut tally) =
            (ChildRanker::new(self.index, self.game.order()), Tally::new(self.fold));
        let mut cursor = self.index.cursor(ranks.start);
        for rank in ranks {
            let position = cursor.position();
            ranker.start(position, rank);
            let moved = self.game.try_moves(position, &mut |child| {
                if let Some(rank) = ranker.rank(child) {
                    tally.add(self.stage.get(finished, rank));
                }
            });
            moved.map_err(|fault| IllegalMove::failed(position, fault))?;
            ranker.verdict()?;
            let total = position.iter().sum();
            self.stage.set(rank, total, tally.conclude(total));
            cursor.advance();
        }
        Ok(())
    }
}
