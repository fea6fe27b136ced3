//! Which method answers a question.

use std::ops::ControlFlow;

use heapbase_core::Metric;
use heapbase_lookup::Table;
use heapbase_lookup::internal::{Identity, illegal};

use super::illegal::nearest_illegal_move;
use super::induction::Induction;
use super::question::{Observer, Question, Report};
use super::solution::Solution;
use super::{nearest, sums, theorem};
use crate::error::Error;
use crate::host::Resources;

/// The default metric is given where it takes fewer moves than this.
const MOVES_FOR_DEFAULT: f64 = 1e9;

impl Question<'_> {
    /// The answer: from `table` if the caller has one that holds the position, and else by the cheapest method. An
    /// answer that would take too long, or too much memory, fails at once with its cost.
    pub fn solve(
        &self,
        resources: &Resources,
        table: Option<&Table>,
        observer: &mut dyn FnMut(Report<'_>) -> ControlFlow<()>,
    ) -> Result<Solution, Error> {
        let observer = &mut Observer(observer);
        if let Some(error) = illegal(&Identity::of(self.game), self.position) {
            return Err(error.into());
        }
        match table.map(|table| Solution::from_table(self, table)) {
            Some(Ok(solution)) => return Ok(solution),
            Some(Err(error)) => observer.tell(Report::Notice(&format!("passing over a table: {error}")))?,
            None => {}
        }
        self.work_out(resources, observer).map_err(|error| self.with_real_reason(error))
    }

    fn work_out(&self, resources: &Resources, observer: &mut Observer) -> Result<Solution, Error> {
        let wanted = self.metric.unwrap_or(self.game.default_metric());
        if let Some(answer) = self.shortcut(wanted, resources, observer) {
            return answer;
        }
        let mut induction = Induction::new(self, resources, wanted)?;
        if self.metric.is_none() && !(induction.in_reach() && induction.moves_within(MOVES_FOR_DEFAULT)) {
            let mut metrics = [Metric::Grundy, Metric::Outcome].into_iter();
            if let Some(answer) = metrics.find_map(|metric| self.shortcut(metric, resources, observer)) {
                return answer;
            }
            let outcome = Induction::new(self, resources, Metric::Outcome)?;
            // Estimates are rough, so the outcome alone must be clearly cheaper.
            if !induction.in_reach() || 1.5 * outcome.seconds < induction.seconds {
                induction = outcome;
            }
        }
        if induction.in_reach() {
            induction.solve(observer)
        } else {
            Err(nearest::refusal(self, resources, &induction))
        }
    }

    /// The answer by a method that visits no other position of several piles, if such a method gives this metric.
    fn shortcut(
        &self,
        metric: Metric,
        resources: &Resources,
        observer: &mut Observer,
    ) -> Option<Result<Solution, Error>> {
        let by_theorem = theorem::giving(self, metric).map(|rule| theorem::solve(self, rule, metric));
        by_theorem.or_else(|| self.has_sums(metric).then(|| sums::solve(self, resources, metric, observer)))
    }

    /// A refusal that speaks first of the position that was asked about. Where play from that position meets an
    /// illegal move, no table and no budget would help.
    fn with_real_reason(&self, error: Error) -> Error {
        if !matches!(error, Error::IllegalMove(_) | Error::TooLarge(_)) {
            return error;
        }
        match (nearest_illegal_move(self), error) {
            (Some(nearest), _) => Error::IllegalMove(nearest),
            (None, Error::IllegalMove(mut elsewhere)) => {
                let context = "solve fills a table that has other positions too, and one of those stops it";
                elsewhere.reason = format!("{context}: {}", elsewhere.reason);
                Error::IllegalMove(elsewhere)
            }
            (None, error) => error,
        }
    }
}
