//! What a request would take, without doing it.

use std::ops::ControlFlow;
use std::path::PathBuf;

use heapbase_core::domain::Scheme;
use heapbase_lookup::Count;
use heapbase_solver::kernels::choose;
use heapbase_solver::size;

use super::generator::Generator;
use super::planning::Demand;
use super::{as_diagram, forecast};
use crate::error::Error;
use crate::event::Observer;
use crate::plan::Plan;
use crate::store;

/// The seconds that compressing a byte of a plain table takes a thread.
const COMPRESSED_BYTE: f64 = 15e-9;

/// What a request would take. A figure is `None` if it cannot be known.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Estimate {
    /// Where the table would be.
    pub path: Option<PathBuf>,
    /// Its positions.
    pub positions: Option<Count>,
    /// The size of its file, which is not known for a compressed one.
    pub bytes: Option<u64>,
    /// The bytes of working memory, beyond the page cache.
    pub memory: Option<u64>,
    /// The time for the whole table, to within a factor of about four.
    pub seconds: Option<f64>,
    /// How it would be solved, in a few words.
    pub method: Option<String>,
    /// The error with which the run would be refused.
    pub refused: Option<Error>,
}

impl Estimate {
    /// That of a request which is past the limits, or makes no sense.
    #[doc(hidden)]
    pub fn refusal(error: Error) -> Self {
        Self { refused: Some(error), ..Self::default() }
    }
}

impl Generator<'_> {
    /// What the run would take, and whether it would be refused. This writes nothing, and takes a moment:
    /// for most games it makes the moves of a few positions.
    pub fn estimate(&self) -> Estimate {
        if let Some(start) = self.search_start() {
            return self.estimate_search(&start);
        }
        if let Some(plan) =
            Plan::outline(self).ok().and_then(|outline| as_diagram::plan(&outline, self.compress))
        {
            let estimate = self.estimate_for(
                &plan,
                plan.index.into(),
                plan.index.seconds,
                as_diagram::METHOD.to_owned(),
            );
            return Estimate { positions: self.positions_of_box(), bytes: None, ..estimate };
        }
        let plan = match Plan::new(self) {
            Ok(plan) => plan,
            Err(error) => return Estimate { positions: self.positions_of_box(), ..Estimate::refusal(error) },
        };
        let recipe = choose(&plan, self.game);
        let (demand, seconds) = (Demand::of(&plan, &*recipe), forecast::seconds(&plan, &*recipe));
        if !self.compress {
            return self.estimate_for(&plan, demand, seconds, recipe.name());
        }
        let bytes = plan.header.layout.file_bytes as f64;
        let seconds = seconds + COMPRESSED_BYTE * bytes / plan.threads as f64;
        let method = format!("{}; then compressed, from a plain file of {}", recipe.name(), size(bytes));
        Estimate { bytes: None, ..self.estimate_for(&plan, demand, seconds, method) }
    }

    pub(super) fn estimate_for<I>(
        &self,
        plan: &Plan<I>,
        demand: Demand,
        seconds: f64,
        method: String,
    ) -> Estimate {
        Estimate {
            path: Some(plan.path.clone()),
            positions: Some(plan.positions().into()),
            bytes: Some(plan.header.layout.file_bytes),
            memory: Some(demand.memory),
            seconds: Some(seconds),
            method: Some(method),
            refused: self.admit(plan, demand).err(),
        }
    }

    /// Fails as a run would before it solves anything.
    fn admit<I>(&self, plan: &Plan<I>, demand: Demand) -> Result<(), Error> {
        store::refuse_special_file(&plan.path)?;
        if !self.force {
            // A table that is worth reading through is the one asked for, and is taken to be intact.
            match store::inspect(&plan.path, &plan.header, &mut Observer(&mut |_| ControlFlow::Break(()))) {
                Ok(store::Existing::Intact) | Err(Error::Interrupted) => return Ok(()),
                inspected => inspected?,
            };
            store::refuse_other_run(&plan.path, &plan.header)?;
        }
        plan.check_disk_and_memory(demand)
    }

    /// The positions of a box that has too many to be numbered.
    fn positions_of_box(&self) -> Option<Count> {
        let domain = self.domain.settle(self.game.order(), self.game.splits(), self.game.max_piles()).ok()?;
        let known = domain.scheme() == Scheme::Box && domain.is_within_limits();
        known.then(|| Count::of_box(domain.bounds().piles(), domain.bounds().height()))
    }
}
