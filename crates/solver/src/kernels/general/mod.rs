//! Any game, from its moves alone: each child is ranked, read, and added to a [tally](tally).

mod moves;
mod slices;
mod stage;
mod tally;
mod tiles;

use std::sync::OnceLock;

use heapbase_core::Game;

pub use self::moves::try_first_moves;
pub use self::slices::MAX_SLICE;
use self::stage::Stage;
use super::kernel::{Kernel, Recipe, Stages};
use crate::error::Error;
use crate::fold::{Fold, Kind, Least, Mex};
use crate::problem::Problem;
use crate::schedule::{Profile, Wavefront};
use crate::tuning::KernelChoice;

/// The positions worth handing to another thread.
const GRAIN: u64 = 128;

pub fn recipe<'a>(problem: &Problem, game: &'a dyn Game) -> Box<dyn Recipe + 'a> {
    Box::new(General { problem: problem.clone(), game, profile: OnceLock::new() })
}

struct General<'a> {
    problem: Problem,
    game: &'a dyn Game,
    profile: OnceLock<Profile>,
}

impl General<'_> {
    fn profile(&self) -> &Profile {
        self.profile.get_or_init(|| Profile::of_moves(&self.problem, self.game))
    }

    fn kernel(&self, fold: impl Fold<Cell = u32>) -> Result<Box<dyn Kernel + '_>, Error> {
        let (problem, game) = (&self.problem, self.game);
        let (stage, grain) =
            (Stage::new(problem, self.stages().longest)?, problem.tuning.grain.unwrap_or(GRAIN));
        Ok(match problem.index.as_box().zip(Wavefront::of(&problem.index, problem.threads, grain)) {
            Some((index, wavefront)) => {
                Box::new(tiles::Tiles { problem, index, game, fold, wavefront, stage })
            }
            None => Box::new(slices::Slices { problem, game, fold, share: grain, stage, begun: None }),
        })
    }
}

impl Recipe for General<'_> {
    fn name(&self) -> String {
        "each move in turn".to_owned()
    }

    fn choice(&self) -> Option<KernelChoice> {
        Some(KernelChoice::General)
    }

    fn memory(&self) -> u64 {
        let slices = if self.anticipates() { slices::MEMORY.min(self.problem.positions() << 13) } else { 0 };
        4 * self.stages().longest + slices
    }

    fn seconds(&self) -> f64 {
        self.profile().seconds()
    }

    fn share(&self, positions: f64) -> f64 {
        self.profile().share(positions)
    }

    fn is_stateless(&self) -> bool {
        true
    }

    fn anticipates(&self) -> bool {
        self.problem.index.as_box().is_none()
    }

    /// A wavefront needs many lanes.
    fn stages(&self) -> Stages {
        Stages::new(&self.problem, 8 << 20, 32).cautious()
    }

    fn build(&self) -> Result<Box<dyn Kernel + '_>, Error> {
        match Kind::of(self.problem.encoding()) {
            Kind::Least => self.kernel(Least::new(self.problem.encoding())),
            Kind::Mex => self.kernel(Mex::<u32, 1>::new()),
        }
    }
}
