//! A plain table of outcomes, by solving the box as a diagram and expanding that.

use std::ops::Range;

use heapbase_core::Game;
use heapbase_core::game::IllegalMove;
use heapbase_lookup::Table;

use crate::diagram::{Cost, is_solvable, solve_in_memory};
use crate::error::Error;
use crate::host::Workers;
use crate::kernels::kernel::{Kernel, Recipe, Stages};
use crate::problem::{BoxProblem, Problem};

const STAGE_BYTES: u64 = 2 << 20;
/// The words that a thread expands at a time.
const SHARE_WORDS: usize = 1 << 13;

pub fn offer<'a>(problem: &Problem, game: &'a dyn Game) -> Option<Box<dyn Recipe + 'a>> {
    let problem = is_solvable(game, problem.encoding().metric).then(|| problem.as_box())??;
    Some(Box::new(Expansion(problem, game)))
}

struct Expansion<'a>(BoxProblem, &'a dyn Game);

impl Recipe for Expansion<'_> {
    fn name(&self) -> String {
        "a diagram, expanded".to_owned()
    }

    fn memory(&self) -> u64 {
        Cost::of(self.0.index.bounds()).memory
    }

    fn seconds(&self) -> f64 {
        Cost::of(self.0.index.bounds()).seconds + 0.03e-9 * self.0.positions() as f64
    }

    fn stages(&self) -> Stages {
        Stages::new(&self.0, STAGE_BYTES, 1)
    }

    fn build(&self) -> Result<Box<dyn Kernel + '_>, Error> {
        Ok(Box::new(Expander(
            solve_in_memory(&*self.0.host, self.1, self.0.index.bounds(), self.0.encoding().play)?,
            self.0.workers(),
        )))
    }
}

struct Expander<'a>(Table, Workers<'a>);

impl Kernel for Expander<'_> {
    fn solve(
        &mut self,
        _finished: &[u8],
        stage: Range<u64>,
        out: &mut [u64],
    ) -> Result<(), Box<IllegalMove>> {
        let first = stage.start - stage.start % 64;
        let shares = out[..(stage.end - first).div_ceil(64) as usize].chunks_mut(SHARE_WORDS);
        self.1.each_with(shares.enumerate(), Vec::new, |buffer, (share, words)| {
            let start = first + 64 * (share * SHARE_WORDS) as u64;
            let ranks = start..stage.end.min(start + 64 * words.len() as u64);
            let (cells, _) = self.0.cells(ranks, buffer).expect("the solver's diagram is well formed");
            bytemuck::cast_slice_mut(words).copy_from_slice(cells);
        });
        Ok(())
    }

    fn reads_up_to(&self, _start: u64) -> u64 {
        0
    }
}
