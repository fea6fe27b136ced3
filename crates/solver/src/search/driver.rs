//! A search that lasts from one question to the next, and chooses how to go on from what it meets.

use std::ops::ControlFlow;

use heapbase_core::budget::{Budget, Spent};
use heapbase_core::game::mover;
use heapbase_core::text::grouped;
use heapbase_core::{Game, Metric, Order, Outcome, Play, Position, Side, Value};
use heapbase_lookup::internal::reachable::{Keys, Parts};

use super::children_first::{Findings, Manner, Stack};
use super::explorer::{Explored, Explorer};
use super::packing::Batch;
use super::retrograde::Graph;
use super::stop::Stop;
use super::store::{Id, Mark, Store};

/// About the work that a second does. It turns seconds into work, so that a choice of method never depends on a clock.
pub const WORK_PER_SECOND: f64 = 4e7;

/// Hands on each position that a run must solve. It may be called more than once.
pub type Roots<'a> = &'a dyn Fn(&mut dyn FnMut(&Position) -> Result<(), Stop>) -> Result<(), Stop>;

/// How much a run may do, beside what its budget allows.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The most work.
    pub work: f64,
    /// The most new positions.
    pub positions: f64,
    /// The run stops if it is forecast to take more work than this.
    pub hopeless: f64,
    /// Whether the run stops where play wanders, since the caller has another metric to turn to.
    pub tentative: bool,
}

impl Effort {
    pub const ANY: Self =
        Self { work: f64::INFINITY, positions: f64::INFINITY, hopeless: f64::INFINITY, tentative: false };
}

pub struct Search {
    /// The metric that the values have.
    pub metric: Metric,
    /// Whether every reachable position is solved, under its own key, as a table needs.
    everything: bool,
    pub(super) explored: Explored,
    pub(super) findings: Findings,
    /// The moves that have been made, once play has repeated or wandered.
    graph: Option<Graph>,
    /// The work grows by at most this power of the total.
    pub(super) steepest: f64,
}

impl Search {
    /// A search for the values of the positions that are asked about.
    pub fn new(game: &dyn Game, play: Play, metric: Metric) -> Self {
        let single_heaps = game.order() == Order::Heaps && game.heapwise() && play != Play::Score;
        let sums = single_heaps && play == Play::Normal && matches!(metric, Metric::Grundy | Metric::Outcome);
        let idle_heaps = if single_heaps && !sums { idle_heaps(game) } else { 0 };
        let mut search = Self::of_everything(game, play, metric);
        search.explored.batch = Batch::new(search.explored.batch.keys.clone(), idle_heaps);
        if sums {
            (search.explored.sums, search.explored.metric) = (true, Metric::Grundy);
        }
        Self { everything: false, ..search }
    }

    /// A search for the values of all that is reachable.
    pub fn of_everything(game: &dyn Game, play: Play, metric: Metric) -> Self {
        let batch = Batch::new(Keys { order: game.order(), features: game.features() }, 0);
        let worked_out = if play == Play::Score { Metric::Lead } else { metric };
        let explored =
            Explored { store: Store::new(), batch, play, metric: worked_out, sums: false, work: 0 };
        Self { metric, everything: true, explored, findings: Findings::default(), graph: None, steepest: 1.0 }
    }

    /// Solves complete `positions`. After a stop, another run carries on.
    pub fn solve(
        &mut self,
        game: &dyn Game,
        positions: &[Position],
        effort: Effort,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        self.solve_each(game, &|visit| positions.iter().try_for_each(visit), effort, budget)
    }

    pub fn solve_each(
        &mut self,
        game: &dyn Game,
        roots: Roots,
        effort: Effort,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let most_work = self.explored.work.saturating_add(effort.work as u64);
        loop {
            let Err(stop) = self.run(game, roots, most_work, effort, budget) else { return Ok(()) };
            let may_draw = self.explored.play != Play::Score
                && matches!(self.metric, Metric::Outcome | Metric::Remoteness);
            match stop {
                Stop::PartGrows => (self.explored.sums, self.explored.metric) = (false, self.metric),
                _ if self.graph.is_none() && may_draw && self.may_lack_metric(&stop) => {
                    self.graph = Some(Graph::default())
                }
                _ => return Err(stop),
            }
            self.explored.store = Store::new();
        }
    }

    fn run(
        &mut self,
        game: &dyn Game,
        roots: Roots,
        most_work: u64,
        Effort { positions, hopeless, tentative, .. }: Effort,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let most_positions = self.positions().saturating_add(positions as u64);
        let (explored, parts) = (&mut self.explored, Parts::default());
        let mut explorer = Explorer {
            explored,
            mover: mover(game),
            budget,
            most_work,
            most_positions,
            parts,
            next_check: 0,
        };
        let mut ids = Vec::new();
        roots(&mut |root| {
            let Explored { store, batch, sums, work, .. } = &mut *explorer.explored;
            match sums {
                true => root.piles().iter().for_each(|&heap| batch.push(&[heap], &[], Side::Left)),
                false => batch.push(root.piles(), &root.state_values(), root.turn().unwrap_or_default()),
            }
            // Each number of a position may add a power to the positions, and two more may come from the moves. A
            // game that splits has more positions than any power gives.
            let numbers = if *sums {
                1
            } else {
                root.piles().len() + root.state().len() + 10 * usize::from(game.splits())
            };
            self.steepest = self.steepest.max(numbers as f64 + 2.0);
            *work += 1;
            batch.intern(store, &mut ids)?;
            explorer.check(4 * ids.len() as u64)
        })?;
        if let Some(graph) = &mut self.graph {
            return graph.solve(&mut explorer, &ids, self.everything);
        }
        let wary = tentative || matches!(explorer.explored.metric, Metric::Outcome | Metric::Remoteness);
        let manner = Manner { everything: self.everything, wary, hopeless, steepest: self.steepest };
        let mut stack = Stack::default();
        ids.into_iter().try_for_each(|root| stack.solve(&mut explorer, root, manner, &mut self.findings))
    }

    /// The value of a complete position, if the search has found it.
    pub fn value(&self, position: &Position) -> Option<Value> {
        let Explored { store, batch, sums, .. } = &self.explored;
        let value = if *sums {
            let of_heap =
                |&heap: &i64| self.value_of_id(batch.find(store, &[heap], &[], Side::Left)?)?.number();
            let sum = position
                .piles()
                .iter()
                .filter(|&&heap| heap > 0)
                .try_fold(0, |sum, heap| Some(sum ^ of_heap(heap)?))?;
            Value::wide(if sum == 0 { Outcome::Loss } else { Outcome::Win }, Metric::Grundy, sum)
        } else {
            let turn = position.turn().unwrap_or_default();
            self.value_of_id(batch.find(store, position.piles(), &position.state_values(), turn)?)?
        };
        Some(value.narrowed_to(self.metric))
    }

    pub(super) fn value_of_id(&self, id: Id) -> Option<Value> {
        let (store, metric) = (&self.explored.store, self.explored.metric);
        match (&self.graph, store.mark(id)) {
            (Some(graph), _) => {
                let (outcome, remoteness) = graph.value(store.amount(id))?;
                Some(Value::wide(outcome, Metric::Remoteness, remoteness).narrowed_to(metric))
            }
            (None, Mark::Solved(outcome)) => Some(Value::wide(outcome, metric, store.amount(id))),
            (None, Mark::Met | Mark::Open) => None,
        }
    }

    /// The positions that have been met.
    pub fn positions(&self) -> u64 {
        self.explored.store.positions()
    }

    pub fn work(&self) -> f64 {
        self.explored.work as f64
    }

    /// Whether there may be no end to the reachable positions.
    pub fn may_be_endless(&self) -> bool {
        self.findings.may_be_endless || self.graph.is_some()
    }

    /// Whether play has gone on for long and has got no nearer to an end, or has gone far above its start.
    pub fn has_wandered(&self) -> bool {
        self.findings.has_wandered || self.graph.as_ref().is_some_and(Graph::has_gone_far)
    }

    /// Whether a run's `stop` shows that the game may have only an outcome and a remoteness.
    pub fn may_lack_metric(&self, stop: &Stop) -> bool {
        match stop {
            Stop::Repeats(_) => true,
            Stop::Spent(Spent::Interrupted) => false,
            // Play that grows without end overflows sooner or later, though the outcome may not depend on that.
            Stop::Fault(_) | Stop::TooManyMoves(_) => self.may_be_endless(),
            _ => self.has_wandered(),
        }
    }

    /// The method, in a sentence.
    pub fn how(&self) -> String {
        let (count, plural) = (grouped(self.positions()), if self.positions() == 1 { "" } else { "s" });
        match self.graph {
            Some(_) => {
                format!("By a search of {count} position{plural}, worked back from the ends of the game.")
            }
            None if self.explored.sums => {
                format!("By a search of {count} single heap{plural}, and their xor.")
            }
            None => format!("By a search of {count} position{plural}."),
        }
    }
}

/// A bit for each heap below 64 that has no move, in a game whose moves look at one heap alone.
fn idle_heaps(game: &dyn Game) -> u64 {
    let mut mover = mover(game);
    let mut is_idle = |heap: i64| {
        let mut idle = true;
        let mut note = |_: heapbase_core::game::Child| {
            idle = false;
            ControlFlow::Break(())
        };
        mover.expand(&[heap], &[], Side::Left, &mut note).is_ok() && idle
    };
    (1..64).filter(|&heap| is_idle(heap)).map(|heap| 1 << heap).sum()
}
