//! How a team shares a table.

use heapbase_core::game::Game;
use heapbase_solver::KernelChoice;
use heapbase_solver::kernels::{Recipe, choose, waldo};

use super::team::Team;
use super::{divided, sharded};
use crate::error::Error;
use crate::event::Observer;
use crate::plan::Plan;
use crate::store::{Checksums, Partial};

/// What a team has to work with.
#[derive(Clone, Copy, Debug)]
pub struct TeamResources {
    pub members: usize,
    /// The threads of all members together.
    pub threads: usize,
    /// The memory of the member that has the least.
    pub memory: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distribution {
    /// Each member [holds a share](sharded) of the table.
    Sharded,
    /// Each member holds the whole table, and [solves a part](divided) of each stage.
    Divided,
}

/// The usual reason for member 0 to solve a table alone.
pub const ONE_MACHINE: &str = "since its best method works on one machine";

const DISTRIBUTIONS: [Distribution; 2] = [Distribution::Sharded, Distribution::Divided];

impl Distribution {
    /// How to share the table. If member 0 does better alone, the error says why.
    pub fn choose(plan: &Plan, game: &dyn Game, resources: TeamResources) -> Result<Self, &'static str> {
        if let Some(shards) = waldo::shards(plan, game) {
            let suits =
                resources.members == 1 || plan.tuning.grain.is_some() || shards.suits(resources.members);
            return if suits { Ok(Self::Sharded) } else { Err("since the table is too small to share") };
        } else if plan.header.bounds().piles() == 1 {
            return Err("since each position needs the one before");
        } else if resources.members == 1 {
            return Err("since there is no other");
        }
        let best = on_one_thread(plan, game, plan.tuning.kernel);
        let together = || Self::Divided.recipe(plan, game).seconds() / Self::Divided.speedup(plan, resources);
        if !divided::serves(plan, &*best) && together() >= best.seconds() / plan.threads as f64 {
            Err(ONE_MACHINE)
        } else if Self::Divided.memory(plan, game, resources) > resources.memory {
            Err("since each rank would need the whole table in memory")
        } else {
            Ok(Self::Divided)
        }
    }

    /// The distribution as a number that can be sent.
    pub fn code(self) -> u64 {
        self as u64
    }

    pub fn from_code(code: u64) -> Option<Self> {
        DISTRIBUTIONS.into_iter().find(|distribution| distribution.code() == code)
    }

    pub fn name(self) -> &'static str {
        if self == Self::Sharded {
            "each rank holding its share"
        } else {
            "each stage divided among the ranks"
        }
    }

    /// About how many times faster than one thread the members are.
    pub fn speedup(self, plan: &Plan, resources: TeamResources) -> f64 {
        match self {
            Self::Sharded => resources.threads as f64 / sharded::OVERHEAD,
            Self::Divided => divided::speedup(plan, resources.threads),
        }
    }

    /// The recipe for one thread. The best kernel depends on a machine's speed and free memory, so each
    /// member sees for itself whether its best kernel can be divided.
    pub fn recipe<'a>(self, plan: &Plan, game: &'a dyn Game) -> Box<dyn Recipe + 'a> {
        match self {
            Self::Sharded => on_one_thread(plan, game, Some(KernelChoice::Slabs)),
            Self::Divided => Some(on_one_thread(plan, game, plan.tuning.kernel))
                .filter(|best| divided::serves(plan, &**best))
                .unwrap_or_else(|| on_one_thread(plan, game, Some(KernelChoice::General))),
        }
    }

    /// The most memory that a member with the plan's threads takes.
    pub fn memory(self, plan: &Plan, game: &dyn Game, resources: TeamResources) -> u64 {
        match waldo::shards(plan, game).filter(|_| self == Self::Sharded) {
            Some(shards) => sharded::memory(plan, &shards, resources.members),
            None => divided::memory(plan, &*self.recipe(plan, game), resources.threads),
        }
    }

    /// Solves the table from its first `solved` cells on. Only member 0 has the `output`, and gets the
    /// checksums back. Collective.
    pub fn solve(
        self,
        team: &Team,
        plan: &Plan,
        game: &dyn Game,
        solved: u64,
        mut output: Option<(&Partial, Checksums)>,
        observer: &mut Observer,
    ) -> Result<Option<Checksums>, Error> {
        if let Some(shards) = waldo::shards(plan, game).filter(|_| self == Self::Sharded) {
            let lent = output.as_mut().map(|(partial, checksums)| (*partial, checksums));
            sharded::solve(team, plan, &shards, solved, lent, observer)?;
            return Ok(output.map(|(_, checksums)| checksums));
        }
        divided::solve(team, plan, &*self.recipe(plan, game), solved, output, observer)
    }
}

fn on_one_thread<'a>(plan: &Plan, game: &'a dyn Game, kernel: Option<KernelChoice>) -> Box<dyn Recipe + 'a> {
    let mut problem = plan.on_threads(1);
    problem.resources.tuning.kernel = kernel;
    choose(&problem, game)
}
