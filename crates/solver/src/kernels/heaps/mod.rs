//! Normal-play Grundy values of single heaps, where a move touches one heap and ignores the rest.
//!
//! ```text
//! g(n) = the least number that is not g(a) ^ g(b) ^ ... for the parts a, b, ... that a move leaves
//! ```
//!
//! Each heap needs the heap before it, so this runs on one thread.

mod marks;
mod sequence;
mod sparse;
mod splits;
mod timed;
mod unsplit;

use std::ops::Range;

use heapbase_core::Game;
use heapbase_core::game::{IllegalMove, TakeAndBreak};
use heapbase_core::value::read_cell;

pub use self::sequence::Sequence;
pub use self::timed::TimedSequence;
use super::kernel::{Kernel, Offers, Recipe, Stages};
use crate::error::Error;
use crate::problem::{BoxProblem, Problem};

/// An estimate solves the first heaps, for about this long at the most.
const SAMPLE_SECONDS: f64 = 0.2;
const SAMPLE_HEAPS: usize = 1 << 15;

pub fn offer<'a>(problem: &Problem, game: &'a dyn Game, offers: &mut Offers<'a>) {
    offers.extend(recipe(problem, game));
}

fn recipe<'a>(problem: &Problem, game: &'a dyn Game) -> Option<Box<dyn Recipe + 'a>> {
    let problem = problem.header.answers_sums().then(|| problem.as_box())??;
    let moves = game.take_and_break();
    // With no split and no description, the children are in the box, where other kernels do better.
    (moves.is_some() || game.splits()).then(|| Box::new(SingleHeaps { problem, game, moves }) as _)
}

struct SingleHeaps<'a> {
    problem: BoxProblem,
    game: &'a dyn Game,
    moves: Option<TakeAndBreak>,
}

impl SingleHeaps<'_> {
    fn sequence(&self) -> Sequence<'_> {
        Sequence::new(self.game, self.moves.clone(), self.problem.index.height(), self.problem.vectors)
    }
}

impl Recipe for SingleHeaps<'_> {
    fn name(&self) -> String {
        let sparse = self.moves.as_ref().is_some_and(|moves| !moves.split.is_empty());
        format!("single heaps through the xor{}", if sparse { ", by the sparse space method" } else { "" })
    }

    fn memory(&self) -> u64 {
        32 * self.problem.positions()
    }

    /// Nothing but solving shows whether a game has a sparse space or a period, so this solves the
    /// first heaps.
    fn seconds(&self) -> f64 {
        let (mut heaps, count) =
            (TimedSequence::new(self.sequence(), &*self.problem.host), self.problem.positions() as usize);
        while heaps.known() < count.min(SAMPLE_HEAPS)
            && heaps.spent() < SAMPLE_SECONDS
            && heaps.run(count).is_ok()
        {}
        heaps.forecast(count)
    }

    fn share(&self, positions: f64) -> f64 {
        if self.game.splits() { positions * positions } else { positions }
    }

    fn stages(&self) -> Stages {
        Stages::new(&self.problem, 1 << 20, 32).cautious()
    }

    fn build(&self) -> Result<Box<dyn Kernel + '_>, Error> {
        Ok(Box::new(Heaps { sequence: self.sequence(), bits: self.problem.encoding().bits }))
    }
}

struct Heaps<'a> {
    sequence: Sequence<'a>,
    bits: u32,
}

impl Kernel for Heaps<'_> {
    fn solve(&mut self, _: &[u8], stage: Range<u64>, out: &mut [u64]) -> Result<(), Box<IllegalMove>> {
        self.sequence.extend(stage.end as usize)?;
        let (bytes, out) = (self.bits as usize / 8, bytemuck::cast_slice_mut::<_, u8>(out));
        for (cell, value) in out.chunks_mut(bytes).zip(&self.sequence.values()[stage.start as usize..]) {
            cell.copy_from_slice(&value.to_le_bytes()[..bytes]);
        }
        Ok(())
    }

    fn reads_up_to(&self, _: u64) -> u64 {
        0
    }

    fn replay_start(&self, _: u64) -> u64 {
        0
    }

    fn replay(&mut self, finished: &[u8], stage: Range<u64>) {
        stage.for_each(|heap| self.sequence.learn(read_cell(finished, self.bits, heap)));
    }
}
