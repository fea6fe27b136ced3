//! The steps of a run: look at what is there, lock, solve, audit, and rename.

use std::ops::ControlFlow;
use std::time::Instant;

use heapbase_core::game::{Origin, fingerprint_in};
use heapbase_lookup::Count;

use super::as_diagram;
use super::audit::audit;
use super::driver;
use super::forecast::Forecast;
use super::generator::{Generated, Generator, Target};
use super::planning::Demand;
use crate::compress::Compressor;
use crate::diagram::Cost;
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::kernels::Recipe;
use crate::plan::Plan;
use crate::store::checkpoint::{Ledger, Stamp};
use crate::store::{self, Existing, Partial};

/// Who solves the cells.
pub trait Crew {
    /// What that takes of this process.
    fn demand(&self, plan: &Plan, recipe: &dyn Recipe) -> Demand;

    /// The ledger of the first so many blocks that an earlier run wrote.
    fn read_back(
        &mut self,
        plan: &Plan,
        partial: &Partial,
        blocks: u64,
        observer: &mut Observer,
    ) -> Result<Ledger, Error> {
        partial.read_back(&plan.header.layout, blocks, observer)
    }

    /// Writes the cells that `ledger` lacks, and gives it back with all entered.
    fn solve(
        &mut self,
        plan: &Plan,
        recipe: &dyn Recipe,
        partial: &mut Partial,
        ledger: Ledger,
        observer: &mut Observer,
    ) -> Result<Ledger, Error>;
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
        ledger: Ledger,
        observer: &mut Observer,
    ) -> Result<Ledger, Error> {
        driver::solve(plan, recipe, partial, ledger, observer)
    }
}

impl Generator<'_> {
    /// Generates the table, or finds that it is already there.
    pub fn run(&self) -> Result<Generated, Error> {
        self.run_with(|_| ControlFlow::Continue(()))
    }

    /// The same, telling `observer` of each step, on the calling thread. If it breaks, the run
    /// saves a checkpoint and ends with [`Error::Interrupted`].
    pub fn run_with(
        &self,
        mut observer: impl FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<Generated, Error> {
        self.run_by(&mut Alone, &mut Observer(&mut observer))
    }

    pub(super) fn run_by(&self, crew: &mut dyn Crew, observer: &mut Observer) -> Result<Generated, Error> {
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
            Some(partial) => as_diagram::solve(&plan, partial, observer).map(|()| plan.positions())?,
            None => 0,
        };
        let bounds = plan.header.bounds();
        Ok(Generated { positions: Count::of_box(bounds.piles(), bounds.height()), path: plan.path, solved })
    }

    fn run_plain(&self, crew: &mut dyn Crew, observer: &mut Observer) -> Result<Generated, Error> {
        let mut plan = Plan::new(self)?;
        let solved = self.generate(&mut plan, crew, observer)?;
        if let (Target::Folder(folder), None) = (&self.target, &plan.header.game.built_in) {
            store::set_aside_stale(&plan, self.game, folder, observer)?;
        }
        Ok(Generated { positions: plan.positions().into(), path: plan.path, solved })
    }

    /// Gives the positions solved.
    fn generate(&self, plan: &mut Plan, crew: &mut dyn Crew, observer: &mut Observer) -> Result<u64, Error> {
        let recipe = crate::kernels::choose(plan, self.game);
        let demand = crew.demand(plan, &*recipe);
        self.check_first(plan, demand)?;
        if plan.header.game.origin() == Origin::Program {
            let digest = fingerprint_in(self.game, &plan.index)
                .map_err(|breach| Error::breach(breach.explained(self.game, &plan.header.domain)))?;
            plan.header.game.fingerprint = digest;
        }
        match self.claim(plan, demand, observer)? {
            Some(partial) => self.solve(plan, &*recipe, crew, partial, observer),
            None => Ok(0),
        }
    }

    /// Refuses at once what there is no room for, unless it may be there already.
    fn check_first<I>(&self, plan: &Plan<I>, demand: Demand) -> Result<(), Error> {
        store::refuse_special_file(&plan.path)?;
        if plan.path.exists() && !self.force { Ok(()) } else { plan.check_room(demand) }
    }

    /// The right to write the table; `None` if it is already there.
    fn claim<I>(
        &self,
        plan: &Plan<I>,
        demand: Demand,
        observer: &mut Observer,
    ) -> Result<Option<Partial>, Error> {
        // Looking before taking the lock lets a read-only folder keep its table.
        let mut stale = None;
        if plan.path.exists() && !self.force {
            let stamp = Stamp::of(&plan.path);
            match store::inspect(&plan.path, &plan.header, observer)? {
                Existing::Intact => return Ok(None),
                Existing::Stale(reason) => stale = Some((stamp, reason)),
                Existing::Nothing => {}
            }
            plan.check_room(demand)?;
        }

        let partial = Partial::lock(&plan.path, observer)?;
        let existing = match stale {
            Some((stamp, reason)) if stamp == partial.replaces => Existing::Stale(reason),
            _ if self.force => Existing::Nothing,
            _ => store::inspect(&plan.path, &plan.header, observer)?,
        };
        match existing {
            Existing::Nothing => {}
            Existing::Intact => return Ok(None),
            Existing::Stale(reason) => observer.tell(Event::Discarded { reason: &reason })?,
        }
        if !self.force {
            store::refuse_other_run(&plan.path, &plan.header)?;
        }
        Ok(Some(partial))
    }

    /// Solves what is left of the table and puts it under its name. Gives the positions solved.
    fn solve(
        &self,
        plan: &Plan,
        recipe: &dyn Recipe,
        crew: &mut dyn Crew,
        mut partial: Partial,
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
        let ledger = partial.prepare(&plan.header, self.force, &mut read_back, observer)?;
        let resumed = ledger.mark.solved;
        if resumed > 0 {
            observer.tell(Event::Resumed { solved: resumed })?;
        }
        let mut forecast = Forecast::new(plan, recipe, resumed);
        let mut tell = |event: Event<'_>| {
            (observer.0)(event)?;
            forecast.after(event).map_or(ControlFlow::Continue(()), &mut observer.0)
        };
        let solved = crew.solve(plan, recipe, &mut partial, ledger, &mut Observer(&mut tell));
        let sealed = solved.and_then(|ledger| partial.seal(&layout, ledger));
        match sealed.and_then(|()| audit(plan, self.game, &partial.path, started.elapsed())) {
            Ok(()) => partial.finish(&plan.header).map(|()| layout.positions - resumed),
            // There is nothing worth carrying on from.
            Err(error @ (Error::BrokenRules { .. } | Error::Miscomputed { .. })) => {
                partial.discard();
                Err(error)
            }
            Err(error) => Err(error),
        }
    }
}
