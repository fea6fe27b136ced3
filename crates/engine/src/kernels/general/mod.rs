//! Any game, from its moves alone.

mod moves;
mod rule;
mod slices;
mod stage;
mod wavefront;

use std::sync::OnceLock;

pub use self::moves::try_first_moves;
pub use self::slices::MAX_SLICE;
use self::stage::Stage;
use super::kernel::{Kernel, Recipe, Stages};
use crate::plan::{BoxPlan, Plan};
use crate::schedule::Profile;
use crate::{Error, Game};

pub fn recipe<'a>(plan: &Plan, game: &'a dyn Game) -> Box<dyn Recipe + 'a> {
    Box::new(General {
        plan: plan.with_index(plan.index.clone()),
        boxed: plan.as_box(),
        game,
        profile: OnceLock::new(),
    })
}

struct General<'a> {
    plan: Plan,
    boxed: Option<BoxPlan>,
    game: &'a dyn Game,
    profile: OnceLock<Profile>,
}

impl General<'_> {
    fn profile(&self) -> &Profile {
        self.profile.get_or_init(|| Profile::of_moves(&self.plan.index, self.game))
    }
}

impl Recipe for General<'_> {
    fn name(&self) -> String {
        "each move in turn".to_owned()
    }

    fn memory(&self) -> u64 {
        4 * self.stages().longest
            + if self.boxed.is_some() { 0 } else { slices::MEMORY.min(self.plan.positions() << 13) }
    }

    fn seconds(&self) -> f64 {
        self.profile().seconds()
    }

    fn share(&self, positions: f64) -> f64 {
        self.profile().share(positions)
    }

    fn forgetful(&self) -> bool {
        true
    }

    fn anticipates(&self) -> bool {
        self.boxed.is_none()
    }

    /// A wavefront needs many lanes.
    fn stages(&self) -> Stages {
        Stages::new(&self.plan, 8 << 20, 32).cautious()
    }

    fn build(&self) -> Result<Box<dyn Kernel + '_>, Error> {
        let (game, stage) = (self.game, Stage::new(self.stages().longest)?);
        Ok(match &self.boxed {
            Some(plan) => Box::new(wavefront::Tiles::new(plan, game, stage)),
            None => Box::new(slices::Slices::new(&self.plan, game, stage)),
        })
    }
}
