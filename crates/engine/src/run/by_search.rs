//! The run of a table that is found by a search, and so has no ranks, stages or checkpoint.

use heapbase_core::game::needs_search;
use heapbase_solver::search::{Request, Start};
use heapbase_solver::{Report, Resources};

use super::estimate::Estimate;
use super::generator::{Generated, Generator, Target};
use super::whole::store_whole;
use crate::event::{Event, Observer};
use crate::machine::Machine;
use crate::{Error, Metric, store};

impl Generator<'_> {
    /// Where the search starts, if the table is found by one.
    pub(crate) fn search_start(&self) -> Option<Start> {
        let is_needed = needs_search(self.game, self.play) || self.metric == Metric::Lead;
        self.start.clone().or_else(|| is_needed.then(|| Start::Domain(self.domain.clone())))
    }

    fn search_request<'a>(&'a self, start: &'a Start) -> (Request<'a>, Resources) {
        let request = Request {
            game: self.game,
            start,
            play: self.play,
            metric: self.asked_metric,
            seconds: self.seconds,
        };
        (request, Resources { memory: self.memory, ..Machine::resources(Some(1)) })
    }

    pub(super) fn run_by_search(&self, start: &Start, observer: &mut Observer) -> Result<Generated, Error> {
        if let Target::File(file) = &self.target {
            store::refuse_special_file(file)?;
        }
        let (request, resources) = self.search_request(start);
        let mut tell = |report: Report<'_>| (observer.0)(report.into());
        let table = resources.under_budget(f64::INFINITY, &mut tell, |budget| request.table(budget))?;
        let (path, is_new) = store_whole(self.game, &table, (&self.target, self.force), observer.0)?;
        if self.compress {
            observer.tell(Event::Notice {
                text: "a table from a search has packed keys, and is not compressed further",
            })?;
        }
        let positions = table.info().positions();
        Ok(Generated { path, positions: positions.into(), solved: if is_new { positions } else { 0 } })
    }

    pub(super) fn estimate_search(&self, start: &Start) -> Estimate {
        let (request, resources) = self.search_request(start);
        let method =
            "a search of what is reachable, on one thread; its size shows only as it goes".to_owned();
        Estimate {
            method: Some(method),
            refused: request.check(resources.memory_to_grow_in()).err().map(Error::from),
            ..Estimate::default()
        }
    }
}
