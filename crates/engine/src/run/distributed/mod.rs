//! A request that a [team](crate::cluster) runs.

mod handshake;
mod sizing;

use std::ops::ControlFlow;

use heapbase_solver::kernels::Recipe;

pub use self::sizing::TeamEstimate;
use super::generator::{Generated, Generator};
use super::planning::Demand;
use super::steps::Crew;
use crate::cluster::{self, Distribution, ONE_MACHINE, Team, TeamResources};
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::plan::Plan;
use crate::store::{Checksums, Partial};

/// What member 0 sends in place of a distribution, when the others have nothing to do.
const LEAVE: u64 = u64::MAX;
/// What member 0 sends when the others are to read back a checkpoint's cells, and then wait again.
const READ_BACK: u64 = u64::MAX - 1;

/// What a team did.
pub struct Teamwork {
    /// The table.
    pub generated: Generated,
    /// The bytes that the members sent each other.
    pub sent: u64,
}

#[doc(hidden)]
impl Generator<'_> {
    /// Member 0's part in a run, while the others [assist](Self::assist).
    pub fn lead(
        &self,
        team: &Team,
        observer: &mut dyn FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<Teamwork, Error> {
        let (request, resources, poorest) = self.handshake(team)?;
        let distribution = request
            .same_plan(team)?
            .map_or(Err(ONE_MACHINE), |plan| Distribution::choose(&plan, self.game, resources));
        let why = match distribution {
            Ok(distribution) => {
                let mut partner = Partner { request: &request, team, resources, distribution, sent: None };
                let generated = request.run_by(&mut partner, &mut Observer(observer));
                let sent = partner.sent.unwrap_or_else(|| dismiss(team));
                let generated = generated
                    .map_err(|error| request.with_advice(error, distribution, resources, &poorest))?;
                return Ok(Teamwork { generated, sent });
            }
            Err(why) => why,
        };
        let sent = dismiss(team);
        let text = format!("this request gains nothing from more ranks, {why}; rank 0 solves it alone");
        let mut untold = resources.members > 1;
        let generated = self.run_with(|event| {
            if matches!(event, Event::Started { .. } | Event::Working { .. }) && std::mem::take(&mut untold) {
                observer(Event::Notice { text: &text })?;
            }
            observer(event)
        });
        Ok(Teamwork { generated: generated?, sent })
    }

    /// The part of any other member. That part ends when the solving does.
    pub fn assist(&self, team: &Team) -> Result<(), Error> {
        let (request, resources, _) = self.handshake(team)?;
        let plan = request.same_plan(team)?;
        let mut quiet = Observer(&mut |_| ControlFlow::Continue(()));
        let mut order = team.link.await_first(LEAVE);
        if order == LEAVE {
            return Ok(());
        }
        // The same header gives the same plan, and member 0 had one.
        let plan = plan?;
        if order == READ_BACK {
            cluster::read_back(team, &plan, None, &mut quiet)?;
            order = team.link.await_first(LEAVE);
        }
        let Some(distribution) = Distribution::from_code(order) else { return Ok(()) };
        Partner { request: &request, team, resources, distribution, sent: None }
            .join(&plan, None, &mut quiet)
            .map(|_| ())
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
    resources: TeamResources,
    distribution: Distribution,
    /// The bytes that all have sent, once the others were called.
    sent: Option<u64>,
}

impl Partner<'_> {
    fn join(
        &mut self,
        plan: &Plan,
        output: Option<(&Partial, Checksums)>,
        observer: &mut Observer,
    ) -> Result<Option<Checksums>, Error> {
        let (team, game) = (self.team, self.request.game);
        let solved = output.as_ref().map_or(0, |(_, checksums)| checksums.mark.solved);
        let fits = plan.check_memory(self.distribution.memory(plan, game, self.resources), "working memory");
        let solved = team.numbers(fits.map(|()| solved))?[0];
        let checksums = self.distribution.solve(team, plan, game, solved, output, observer)?;
        self.sent = Some(team.sent()?);
        Ok(checksums)
    }
}

impl Crew for Partner<'_> {
    fn demand(&self, plan: &Plan, _: &dyn Recipe) -> Demand {
        Demand { memory: self.distribution.memory(plan, self.request.game, self.resources), mapped: 0 }
    }

    fn read_back(
        &mut self,
        plan: &Plan,
        partial: &Partial,
        blocks: u64,
        observer: &mut Observer,
    ) -> Result<Checksums, Error> {
        if self.distribution != Distribution::Sharded {
            return partial.read_back(&plan.header.layout, blocks, observer);
        }
        self.team.link.await_first(READ_BACK);
        // After a failure the others are gone.
        cluster::read_back(self.team, plan, Some((partial, blocks)), observer)
            .inspect_err(|_| self.sent = Some(0))
    }

    fn solve(
        &mut self,
        plan: &Plan,
        _: &dyn Recipe,
        partial: &mut Partial,
        checksums: Checksums,
        observer: &mut Observer,
    ) -> Result<Checksums, Error> {
        self.team.link.await_first(self.distribution.code());
        self.sent = Some(0);
        Ok(self.join(plan, Some((&*partial, checksums)), observer)?.unwrap_or_default())
    }
}
