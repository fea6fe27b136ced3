//! What a team would need, and how many members that takes.

use heapbase_solver::kernels::choose;
use heapbase_solver::size;

use crate::cluster::{Distribution, ONE_MACHINE, Team, TeamResources};
use crate::error::Error;
use crate::plan::Plan;
use crate::run::estimate::Estimate;
use crate::run::forecast;
use crate::run::generator::Generator;
use crate::run::planning::Demand;

/// The most members that a plan considers.
const MOST_MEMBERS: usize = 4096;

/// What a team would need.
pub struct TeamEstimate {
    /// The memory in this estimate is the most for one member.
    pub estimate: Estimate,
    /// The members that the estimate is for.
    pub members: usize,
    /// The fewest for which the memory is enough, if any number is.
    pub fewest: Option<usize>,
    /// Whether member 0 would solve the table alone.
    pub alone: bool,
}

#[doc(hidden)]
impl Generator<'_> {
    /// For so many members like this one, or else for the team as it is. Collective.
    pub fn estimate_distributed(&self, team: &Team, members: Option<usize>) -> Result<TeamEstimate, Error> {
        let (request, resources, _) = self.handshake(team)?;
        let resources = members.map_or(resources, |members| request.like_this(members, resources.memory));
        let plan = Plan::new(&request).map_err(|_| ONE_MACHINE);
        let distribution =
            plan.and_then(|plan| Ok((Distribution::choose(&plan, self.game, resources)?, plan)));
        let (chosen, plan) = match &distribution {
            Ok((distribution, plan)) => (distribution, plan),
            Err(why) => {
                let mut estimate = self.estimate();
                estimate.method = estimate.method.map(|method| format!("{method}, on rank 0 alone, {why}"));
                let fewest = estimate.memory.is_some_and(|needed| needed <= resources.memory).then_some(1);
                return Ok(TeamEstimate { estimate, members: resources.members, fewest, alone: true });
            }
        };
        let recipe = chosen.recipe(plan, self.game);
        let busy = forecast::work(plan, &*recipe) / chosen.speedup(plan, resources);
        let seconds = forecast::with_disk(plan, busy);
        let demand = Demand { memory: chosen.memory(plan, self.game, resources), mapped: 0 };
        let estimate =
            request.estimate_for(plan, demand, seconds, format!("{}, {}", recipe.name(), chosen.name()));
        let estimate = Estimate { bytes: estimate.bytes.filter(|_| !self.compress), ..estimate };
        Ok(TeamEstimate {
            estimate,
            members: resources.members,
            fewest: request.fewest(plan, resources.memory),
            alone: false,
        })
    }

    /// So many members with this request's threads.
    fn like_this(&self, members: usize, memory: u64) -> TeamResources {
        TeamResources { members, threads: members * self.threads.unwrap_or(1), memory }
    }

    /// The fewest members like this one for which `memory` each is enough.
    fn fewest(&self, plan: &Plan, memory: u64) -> Option<usize> {
        let fits = |members: usize| {
            let resources = self.like_this(members, memory);
            match Distribution::choose(plan, self.game, resources) {
                Ok(distribution) => distribution.memory(plan, self.game, resources) <= memory,
                Err(_) => Demand::of(plan, &*choose(plan, self.game)).memory <= memory,
            }
        };
        let enough = (0..=MOST_MEMBERS.ilog2()).map(|power| 1 << power).find(|&members| fits(members))?;
        let fewer: Vec<usize> = (enough / 2 + 1..enough).collect();
        Some(enough / 2 + 1 + fewer.partition_point(|&members| !fits(members)))
    }

    /// A refusal, with the members that would have the memory where the present members do not.
    pub(super) fn with_advice(
        &self,
        error: Error,
        distribution: Distribution,
        resources: TeamResources,
        poorest: &str,
    ) -> Error {
        let (Error::TooLarge { reason }, Ok(plan)) = (&error, Plan::new(self)) else { return error };
        if distribution.memory(&plan, self.game, resources) <= resources.memory {
            return error;
        }
        let fewest = self.fewest(&plan, resources.memory);
        let takes =
            fewest.map_or("no number of ranks is enough".to_owned(), |few| format!("it takes {few} ranks"));
        let memory = size(resources.memory as f64);
        Error::TooLarge {
            reason: format!("{reason}; {poorest} has {memory} of memory, and with that for each, {takes}"),
        }
    }
}
