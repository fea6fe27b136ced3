//! A request that a [team](crate::cluster) runs.

use std::ops::ControlFlow;

use super::estimate::Estimate;
use super::forecast;
use super::generator::{Generated, Generator};
use super::planning::Demand;
use super::steps::Crew;
use crate::cluster::{Means, ONE_MACHINE, Team, Way};
use crate::error::{Error, size};
use crate::event::{Event, Observer};
use crate::kernels::{Recipe, choose};
use crate::memory;
use crate::plan::Plan;
use crate::store::Partial;
use crate::store::checkpoint::Ledger;

/// The most members that a plan considers.
const MOST_MEMBERS: usize = 4096;
/// What member 0 sends in place of a way, when the others have nothing to do.
const LEAVE: u64 = u64::MAX;

/// What a team did.
pub struct Teamwork {
    /// The table.
    pub generated: Generated,
    /// The bytes that the members sent each other.
    pub sent: u64,
}

/// What a team would need.
pub struct TeamEstimate {
    /// Its memory is the most for one member.
    pub estimate: Estimate,
    /// The members that it is for.
    pub members: usize,
    /// The fewest for which the memory is enough, if any number is.
    pub fewest: Option<usize>,
}

#[doc(hidden)]
impl Generator<'_> {
    /// Member 0's part in a run, while the others [assist](Self::assist).
    pub fn lead(
        &self,
        team: &Team,
        observer: &mut dyn FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<Teamwork, Error> {
        let (request, means) = self.seat(team)?;
        let way =
            request.same_plan(team)?.map_or(Err(ONE_MACHINE), |plan| Way::choose(&plan, self.game, means));
        let why = match way {
            Ok(way) => {
                let mut partner = Partner { request: &request, team, means, way, sent: None };
                let generated = request.run_by(&mut partner, &mut Observer(observer));
                let sent = partner.sent.unwrap_or_else(|| dismiss(team));
                let generated = generated.map_err(|error| request.with_advice(error, way, means))?;
                return Ok(Teamwork { generated, sent });
            }
            Err(why) => why,
        };
        let sent = dismiss(team);
        let text = format!("this request gains nothing from more ranks, {why}; rank 0 solves it alone");
        let mut untold = means.members > 1;
        let generated = self.run_with(|event| {
            if matches!(event, Event::Started { .. } | Event::Working { .. }) && std::mem::take(&mut untold) {
                observer(Event::Notice { text: &text })?;
            }
            observer(event)
        });
        Ok(Teamwork { generated: generated?, sent })
    }

    /// The part of any other member. It ends once the solving does.
    pub fn assist(&self, team: &Team) -> Result<(), Error> {
        let (request, means) = self.seat(team)?;
        let plan = request.same_plan(team)?;
        let Some(way) = Way::from_code(team.link.await_first(LEAVE)) else { return Ok(()) };
        let mut partner = Partner { request: &request, team, means, way, sent: None };
        // The same header gives the same plan, and member 0 had one.
        partner.join(&plan?, None, &mut Observer(&mut |_| ControlFlow::Continue(()))).map(|_| ())
    }

    /// For so many members like this one, or else for the team as it is. Collective.
    pub fn estimate_among(&self, team: &Team, members: Option<usize>) -> Result<TeamEstimate, Error> {
        let (request, means) = self.seat(team)?;
        let means = members.map_or(means, |members| request.like_this(members, means.memory));
        let plan = Plan::new(&request).map_err(|_| ONE_MACHINE);
        let way = plan.and_then(|plan| Ok((Way::choose(&plan, self.game, means)?, plan)));
        let (chosen, plan) = match &way {
            Ok((way, plan)) => (way, plan),
            Err(why) => {
                let mut estimate = self.estimate();
                estimate.method = estimate.method.map(|method| format!("{method}, on rank 0 alone, {why}"));
                let fewest = estimate.memory.is_some_and(|needed| needed <= means.memory).then_some(1);
                return Ok(TeamEstimate { estimate, members: means.members, fewest });
            }
        };
        let recipe = chosen.recipe(plan, self.game);
        let busy = forecast::work(plan, &*recipe) / chosen.speedup(plan, means);
        let seconds = forecast::with_disk(plan, busy);
        let demand = Demand { memory: chosen.memory(plan, self.game, means), mapped: 0 };
        let estimate =
            request.estimate_for(plan, demand, seconds, format!("{}, {}", recipe.name(), chosen.name()));
        let estimate = Estimate { bytes: estimate.bytes.filter(|_| !self.compress), ..estimate };
        Ok(TeamEstimate { estimate, members: means.members, fewest: request.fewest(plan, means.memory) })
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
    fn with_advice(&self, error: Error, way: Way, means: Means) -> Error {
        let Error::TooLarge { reason } = &error else { return error };
        let plan = Plan::new(self).ok().filter(|plan| way.memory(plan, self.game, means) > means.memory);
        match plan.and_then(|plan| self.fewest(&plan, means.memory)) {
            Some(fewest) => {
                let each = size(means.memory as f64);
                Error::TooLarge {
                    reason: format!("{reason}; with {each} for each rank, it takes {fewest} ranks"),
                }
            }
            None => error,
        }
    }

    /// The plan or its refusal, once all members are known to have the same.
    fn same_plan(&self, team: &Team) -> Result<Result<Plan, Error>, Error> {
        let plan = Plan::new(self);
        team.same(&plan.as_ref().map_or(Vec::new(), |plan| plan.header.encode()), "other rules or flags")?;
        Ok(plan)
    }

    /// The request with this member's part of its machine, where it names no threads or memory.
    fn seat(&self, team: &Team) -> Result<(Self, Means), Error> {
        let host = team.link.host();
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let cores = status.lines().find(|line| line.starts_with("Cpus_allowed_list")).unwrap_or_default();
        let (on_host, on_cores) = (team.alike(&host)?, team.alike(&format!("{host} {cores}"))?);
        let threads = self.threads.unwrap_or_else(|| {
            (std::thread::available_parallelism().map_or(1, usize::from) / on_cores).max(1)
        });
        let memory = self.memory.unwrap_or_else(|| memory::share(on_host));
        let means = Means {
            members: team.link.members(),
            threads: team.numbers(Ok(threads as u64))?.iter().sum::<u64>() as usize,
            memory: team.numbers(Ok(memory))?.into_iter().min().unwrap_or(memory),
        };
        Ok((self.clone().threads(threads).memory(means.memory), means))
    }
}

/// Tells the others that they have nothing to do. Gives the bytes of cells that are sent, which is none.
fn dismiss(team: &Team) -> u64 {
    team.link.await_first(LEAVE);
    0
}

/// One member's part in solving.
struct Partner<'a> {
    request: &'a Generator<'a>,
    team: &'a Team<'a>,
    means: Means,
    way: Way,
    /// The bytes that all have sent, once the others were called.
    sent: Option<u64>,
}

impl Partner<'_> {
    fn join(
        &mut self,
        plan: &Plan,
        books: Option<(&mut Partial, Ledger)>,
        observer: &mut Observer,
    ) -> Result<Option<Ledger>, Error> {
        let (team, game) = (self.team, self.request.game);
        let solved = books.as_ref().map_or(0, |(_, ledger)| ledger.mark.solved);
        let fits = plan.check_memory(self.way.memory(plan, game, self.means), "working memory");
        let solved = team.numbers(fits.map(|()| solved))?[0];
        let ledger = self.way.solve(team, plan, game, solved, books, observer)?;
        self.sent = Some(team.sent()?);
        Ok(ledger)
    }
}

impl Crew for Partner<'_> {
    fn demand(&self, plan: &Plan, _: &dyn Recipe) -> Demand {
        Demand { memory: self.way.memory(plan, self.request.game, self.means), mapped: 0 }
    }

    fn solve(
        &mut self,
        plan: &Plan,
        _: &dyn Recipe,
        partial: &mut Partial,
        ledger: Ledger,
        observer: &mut Observer,
    ) -> Result<Ledger, Error> {
        self.team.link.await_first(self.way.code());
        self.sent = Some(0);
        Ok(self.join(plan, Some((partial, ledger)), observer)?.unwrap_or_default())
    }
}
