//! What a team would need, and how many members that takes.

use crate::cluster::{Means, ONE_MACHINE, Team, Way};
use crate::error::{Error, size};
use crate::kernels::choose;
use crate::plan::Plan;
use crate::run::estimate::Estimate;
use crate::run::forecast;
use crate::run::generator::Generator;
use crate::run::planning::Demand;

/// The most members that a plan considers.
const MOST_MEMBERS: usize = 4096;

/// What a team would need.
pub struct TeamEstimate {
    /// Its memory is the most for one member.
    pub estimate: Estimate,
    /// The members that it is for.
    pub members: usize,
    /// The fewest for which the memory is enough, if any number is.
    pub fewest: Option<usize>,
    /// Whether member 0 would solve the table alone.
    pub alone: bool,
}

#[doc(hidden)]
impl Generator<'_> {
    /// For so many members like this one, or else for the team as it is. Collective.
    pub fn estimate_among(&self, team: &Team, members: Option<usize>) -> Result<TeamEstimate, Error> {
        let (request, means, _) = self.seat(team)?;
        let means = members.map_or(means, |members| request.like_this(members, means.memory));
        let plan = Plan::new(&request).map_err(|_| ONE_MACHINE);
        let way = plan.and_then(|plan| Ok((Way::choose(&plan, self.game, means)?, plan)));
        let (chosen, plan) = match &way {
            Ok((way, plan)) => (way, plan),
            Err(why) => {
                let mut estimate = self.estimate();
                estimate.method = estimate.method.map(|method| format!("{method}, on rank 0 alone, {why}"));
                let fewest = estimate.memory.is_some_and(|needed| needed <= means.memory).then_some(1);
                return Ok(TeamEstimate { estimate, members: means.members, fewest, alone: true });
            }
        };
        let recipe = chosen.recipe(plan, self.game);
        let busy = forecast::work(plan, &*recipe) / chosen.speedup(plan, means);
        let seconds = forecast::with_disk(plan, busy);
        let demand = Demand { memory: chosen.memory(plan, self.game, means), mapped: 0 };
        let estimate =
            request.estimate_for(plan, demand, seconds, format!("{}, {}", recipe.name(), chosen.name()));
        let estimate = Estimate { bytes: estimate.bytes.filter(|_| !self.compress), ..estimate };
        Ok(TeamEstimate {
            estimate,
            members: means.members,
            fewest: request.fewest(plan, means.memory),
            alone: false,
        })
    }

    /// So many members with this request's threads.
    fn like_this(&self, members: usize, memory: u64) -> Means {
        Means { members, threads: members * self.threads.unwrap_or(1), memory }
    }

    /// The fewest members like this one for which `memory` each is enough.
    fn fewest(&self, plan: &Plan, memory: u64) -> Option<usize> {
        let fits = |members: usize| {
            let means = self.like_this(members, memory);
            match Way::choose(plan, self.game, means) {
                Ok(way) => way.memory(plan, self.game, means) <= memory,
                Err(_) => Demand::of(plan, &*choose(plan, self.game)).memory <= memory,
            }
        };
        let enough = (0..=MOST_MEMBERS.ilog2()).map(|power| 1 << power).find(|&members| fits(members))?;
        let fewer: Vec<usize> = (enough / 2 + 1..enough).collect();
        Some(enough / 2 + 1 + fewer.partition_point(|&members| !fits(members)))
    }

    /// A refusal, with the members that would have the memory where these do not.
    pub(super) fn with_advice(&self, error: Error, way: Way, means: Means, poorest: &str) -> Error {
        let (Error::TooLarge { reason }, Ok(plan)) = (&error, Plan::new(self)) else { return error };
        if way.memory(&plan, self.game, means) <= means.memory {
            return error;
        }
        let fewest = self.fewest(&plan, means.memory);
        let takes =
            fewest.map_or("no number of ranks is enough".to_owned(), |few| format!("it takes {few} ranks"));
        let memory = size(means.memory as f64);
        Error::TooLarge {
            reason: format!("{reason}; {poorest} has {memory} of memory, and with that for each, {takes}"),
        }
    }
}
