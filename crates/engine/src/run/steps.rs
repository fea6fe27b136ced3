//! The steps of a run: look at what is there, lock, solve, audit, and rename.

use std::ops::ControlFlow;
use std::time::Instant;

use heapbase_core::game::{Origin, fingerprint};
use heapbase_lookup::Count;
use heapbase_solver::diagram::Cost;
use heapbase_solver::kernels::Recipe;

use super::as_diagram;
use super::audit::audit;
use super::driver;
use super::forecast::Forecast;
use super::generator::{Generated, Generator};
use super::planning::Demand;
use super::replacing::Claim;
use crate::compress::Compressor;
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::plan::Plan;
use crate::store::{self, Checksums, Partial};

/// Who solves the cells.
pub trait Crew {
    /// What that takes of this process.
    fn demand(&self, plan: &Plan, recipe: &dyn Recipe) -> Demand;

    /// The checksums of the first so many blocks that an earlier run wrote.
    fn read_back(
        &mut self,
        plan: &Plan,
        partial: &Partial,
        blocks: u64,
        observer: &mut Observer,
    ) -> Result<Checksums, Error> {
        partial.read_back(&plan.header.layout, blocks, observer)
    }

    /// Writes the cells that `checksums` does not cover yet, and gives the checksums of all.
    fn solve(
        &mut self,
        plan: &Plan,
        recipe: &dyn Recipe,
        partial: &mut Partial,
        checksums: Checksums,
        observer: &mut Observer,
    ) -> Result<Checksums, Error>;
}

/// This process's threads.
struct Alone;

impl Crew for Alone {
    fn demand(&self, plan: &Plan, recipe: &dyn Recipe) -> Demand {
        Demand::of(plan, recipe)
    }

    fn solve(
        &mut self,
        plan: &Plan,
        recipe: &dyn Recipe,
        partial: &mut Partial,
        checksums: Checksums,
        observer: &mut Observer,
    ) -> Result<Checksums, Error> {
        driver::solve(plan, recipe, partial, checksums, observer)
    }
}

impl Generator<'_> {
    /// Generates the table, or finds that it is already there.
    pub fn run(&self) -> Result<Generated, Error> {
        self.run_with(|_| ControlFlow::Continue(()))
    }

    /// The same, telling `observer` of each step, on the calling thread. If it breaks, the run
    /// saves a checkpoint and ends with [`Error::Interrupted`]. A program's game needs a
    /// [version](crate::Game::version) for that checkpoint.
    pub fn run_with(
        &self,
        mut observer: impl FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<Generated, Error> {
        self.run_by(&mut Alone, &mut Observer(&mut observer))
    }

    pub(super) fn run_by(&self, crew: &mut dyn Crew, observer: &mut Observer) -> Result<Generated, Error> {
        if let Some(start) = self.search_start() {
            return self.run_by_search(&start, observer);
        }
        let generated = match as_diagram::plan(&Plan::outline(self)?, self.compress) {
            Some(plan) => self.run_as_diagram(plan, observer)?,
            None => self.run_plain(crew, observer)?,
        };
        if self.compress && !generated.open()?.info().is_compressed() {
            let request = Compressor::new(&generated.path).threads(self.threads.unwrap_or(0));
            self.memory.into_iter().fold(request, Compressor::memory).compress(observer)?;
        }
        Ok(generated)
    }

    fn run_as_diagram(&self, plan: Plan<Cost>, observer: &mut Observer) -> Result<Generated, Error> {
        self.check_first(&plan, plan.index.into())?;
        let solved = match self.claim(&plan, plan.index.into(), observer)? {
            Some(claim) => as_diagram::solve(&plan, claim.partial, observer).map(|()| plan.positions())?,
            None => 0,
        };
        let bounds = plan.header.bounds();
        Ok(Generated { positions: Count::of_box(bounds.piles(), bounds.height()), path: plan.path, solved })
    }

    fn run_plain(&self, crew: &mut dyn Crew, observer: &mut Observer) -> Result<Generated, Error> {
        let mut plan = Plan::new(self)?;
        let solved = self.generate(&mut plan, crew, observer)?;
        self.tidy_after(&plan, observer)?;
        Ok(Generated { positions: plan.positions().into(), path: plan.path, solved })
    }

    /// Gives the positions solved.
    fn generate(&self, plan: &mut Plan, crew: &mut dyn Crew, observer: &mut Observer) -> Result<u64, Error> {
        let recipe = heapbase_solver::kernels::choose(plan, self.game);
        let demand = crew.demand(plan, &*recipe);
        self.check_first(plan, demand)?;
        if plan.header.game.origin() == Origin::Program {
            let digest = fingerprint(self.game, &plan.index)
                .map_err(|illegal| Box::new(illegal.explained(self.game, &plan.header.domain)))?;
            plan.header.game.fingerprint = digest;
        }
        match self.claim(plan, demand, observer)? {
            Some(claim) => self.solve(plan, &*recipe, crew, claim, observer),
            None => Ok(0),
        }
    }

    /// Refuses at once what there is no room for, unless it may be there already.
    fn check_first<I>(&self, plan: &Plan<I>, demand: Demand) -> Result<(), Error> {
        store::refuse_special_file(&plan.path)?;
        if plan.path.exists() && !self.force { Ok(()) } else { plan.check_disk_and_memory(demand) }
    }

    /// Solves what is left of the table and puts it under its name. Gives the positions solved.
    fn solve(
        &self,
        plan: &Plan,
        recipe: &dyn Recipe,
        crew: &mut dyn Crew,
        mut claim: Claim,
        observer: &mut Observer,
    ) -> Result<u64, Error> {
        let (started, layout) = (Instant::now(), plan.header.layout);
        observer.tell(Event::Started {
            path: &plan.path,
            positions: layout.positions,
            bytes: layout.file_bytes,
        })?;
        let mut read_back = |partial: &Partial, blocks, observer: &mut Observer| {
            crew.read_back(plan, partial, blocks, observer)
        };
        let partial = &mut claim.partial;
        let checksums = partial.prepare(&plan.header, self.force, &mut read_back, observer)?;
        let resumed = checksums.mark.solved;
        if resumed > 0 {
            observer.tell(Event::Resumed { solved: resumed })?;
        }
        let mut forecast = Forecast::new(plan, recipe, resumed);
        let mut tell = |event: Event<'_>| {
            (observer.0)(event)?;
            forecast.after(event).map_or(ControlFlow::Continue(()), &mut observer.0)
        };
        let solved = crew.solve(plan, recipe, partial, checksums, &mut Observer(&mut tell));
        let sealed = solved.and_then(|checksums| partial.seal(&layout, checksums));
        match sealed.and_then(|()| audit(plan, self.game, &partial.path, started.elapsed())) {
            Ok(()) => claim.finish(plan, observer).map(|()| layout.positions - resumed),
            Err(error) => {
                // No later run would carry on from cells that are wrong, or whose game it cannot recognise.
                let is_wrong = matches!(error, Error::BrokenRules { .. } | Error::Miscomputed { .. });
                if is_wrong || !plan.header.game.is_recognisable() {
                    claim.partial.discard();
                }
                Err(error)
            }
        }
    }
}
