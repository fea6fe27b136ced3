//! Which method answers a question.
//!
//! A proved rule costs nothing, and a dense table's cost is known beforehand. A search and a proof show their cost only
//! as they go, so each gets a small share of the time that the dense table would take:
//!
//! | In turn | If |
//! |---|---|
//! | The game's proved rule | it gives the metric |
//! | A dense table, or sums of single heaps | that takes a moment |
//! | A misère quotient | the outcome is enough, and one is found soon |
//! | A search | it ends soon |
//! | An automaton | one is proved soon |
//! | The dense table | it is in reach, and takes every move |
//! | The search, to its end | it is not forecast to be hopeless |

use std::time::Duration;

use heapbase_core::budget::Spent;
use heapbase_core::game::{Nearby, look_nearby, needs_search};
use heapbase_core::{Game, Metric, Position, Value};

use super::dense::{Attempt, History, Plan};
use super::question::{Question, Terms, has_sums};
use super::source::Source;
use super::theorem::ByTheorem;
use super::unbounded::Attempts;
use crate::error::Error;
use crate::host::Resources;
use crate::report::Observer;
use crate::search::{Effort, Search, Stop, USUAL_SECONDS, WORK_PER_SECOND, usual_metrics};

/// No other method is tried where a dense table takes less than this.
const MOMENT_SECONDS: f64 = 0.1;
/// The share of the dense table's time, and of its positions, that a first search gets, and the most seconds for that search.
const TRIAL_SHARE: f64 = 0.05;
const TRIAL_SECONDS: f64 = 0.3;
/// The seconds for a first search where no dense table is in reach.
const LONG_TRIAL_SECONDS: f64 = 2.0;
/// A search is hopeless if it is forecast to take this many times the time that it has.
const HOPELESS: f64 = 30.0;
/// The same for a metric that nobody asked for.
const TENTATIVE_HOPELESS: f64 = 5.0;
/// The seconds for the other moves of a position, before it shows whether play wanders.
const GLANCE_SECONDS: f64 = 0.025;
/// The most sources that a session keeps beside its search.
const KEPT_SOURCES: usize = 8;

/// What a session has worked out.
pub struct Knowledge {
    pub terms: Terms,
    resources: Resources,
    sources: Vec<Box<dyn Source>>,
    search: Option<Search>,
    history: History,
    /// When the work on the latest question began.
    started: Duration,
    attempts: Attempts,
}

impl Knowledge {
    pub fn new(terms: Terms, resources: Resources) -> Self {
        Self {
            terms,
            resources,
            sources: Vec::new(),
            search: None,
            history: History::default(),
            started: Duration::ZERO,
            attempts: Attempts::default(),
        }
    }

    /// What knows the value of a complete position, and that value.
    pub fn source_for(
        &mut self,
        game: &dyn Game,
        position: &Position,
        observer: &mut Observer,
    ) -> Result<(&dyn Source, Value), Error> {
        if self.known(position).is_none()
            && let Some(source) = self.learn(game, position, observer)?
        {
            self.sources.truncate(KEPT_SOURCES - 1);
            self.sources.insert(0, source);
        }
        self.known(position)
            .ok_or_else(|| Error::Invalid(format!("{} does not always give the same moves", game.name())))
    }

    fn known(&self, position: &Position) -> Option<(&dyn Source, Value)> {
        let sources = self.sources.iter().map(|source| &**source as &dyn Source);
        sources
            .chain(self.search.iter().map(|search| search as _))
            .find_map(|source| Some((source, source.value_of(position).ok()??)))
    }

    /// Where the search has solved `position`, gives the search a little longer to solve the `children` too.
    pub fn search_on(
        &mut self,
        game: &dyn Game,
        position: &Position,
        mut children: Vec<Position>,
        observer: &mut Observer,
    ) -> Result<(), Error> {
        let Some(mut search) = self.search.take_if(|search| search.value(position).is_some()) else {
            return Ok(());
        };
        children.push(position.clone());
        self.started = self.resources.host.clock();
        let work = (2.0 * search.work()).max(TRIAL_SECONDS * WORK_PER_SECOND);
        let glance = Effort { work: GLANCE_SECONDS * WORK_PER_SECOND, ..Effort::ANY };
        let mut result = self.run(&mut search, game, &children, glance, observer);
        if matches!(result, Err(Stop::Effort)) && !search.has_wandered() {
            result = self.run(&mut search, game, &children, Effort { work, ..Effort::ANY }, observer);
        }
        self.search = Some(search);
        if matches!(result, Err(Stop::Spent(Spent::Interrupted))) { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// Works out the value of `position`. Gives its source, unless that is the search.
    fn learn(
        &mut self,
        game: &dyn Game,
        position: &Position,
        observer: &mut Observer,
    ) -> Result<Option<Box<dyn Source>>, Error> {
        let (Terms { play, metric: asked, .. }, resources) = (self.terms, &self.resources.clone());
        self.started = resources.host.clock();
        let (wanted, dense) = (asked.unwrap_or(game.default_metric()), !needs_search(game, play));
        // A heap past the narrow numbers needs a period, as does the greatest narrow heap.
        let clamped =
            Vec::from_iter(position.piles().iter().map(|&pile| pile.try_into().unwrap_or(u32::MAX)));
        let (question, is_narrow) = (Question { game, position: &clamped, play }, position.plain().is_some());
        let by_theorem =
            |metric| ByTheorem::new(game, play, metric).map(|rule| Box::new(rule) as Box<dyn Source>);
        let plan_for = |metric| match has_sums(game, play, metric) {
            true => Ok(Some(Plan::Sums(question, metric))),
            false => (dense && is_narrow).then(|| Plan::cells(&question, resources, metric)).transpose(),
        };
        if let Some(rule) = by_theorem(wanted) {
            return Ok(Some(rule));
        }
        // A margin that nobody asked for is no reason to refuse a game that has none.
        let mut plan =
            plan_for(wanted).or_else(|error| if asked.is_none() { Ok(None) } else { Err(error) })?;
        let mut metrics = vec![wanted];
        if asked.is_none() && !plan.as_ref().is_some_and(Plan::is_cheap) {
            metrics = usual_metrics(game, play).to_vec();
            if let Some(rule) = metrics.iter().find_map(|&metric| by_theorem(metric)) {
                return Ok(Some(rule));
            }
            let lighter = plan_for(if has_sums(game, play, Metric::Grundy) {
                Metric::Grundy
            } else {
                Metric::Outcome
            })?;
            // Estimates are rough, so the outcome alone must be clearly cheaper.
            let is_dearer = |plan: &Plan, lighter: &Plan| {
                matches!(lighter, Plan::Sums(..))
                    || 1.5 * lighter.seconds(resources) <= plan.seconds(resources)
            };
            if plan.as_ref().zip(lighter.as_ref()).is_none_or(|(plan, lighter)| is_dearer(plan, lighter)) {
                plan = lighter;
            }
        }
        if asked.is_none() && metrics.len() == 1 && dense {
            metrics.push(Metric::Outcome);
        }
        self.race(game, position, plan, &metrics, observer)
    }

    /// Tries the methods in turn. The first of the `metrics` is the most wanted, and the last the cheapest.
    fn race(
        &mut self,
        game: &dyn Game,
        position: &Position,
        mut plan: Option<Plan>,
        metrics: &[Metric],
        observer: &mut Observer,
    ) -> Result<Option<Box<dyn Source>>, Error> {
        let (resources, cheapest) = (&self.resources.clone(), metrics[metrics.len() - 1]);
        let (mut seconds, mut refusal) =
            (plan.as_ref().map_or(f64::INFINITY, |plan| plan.seconds(resources)), None);
        if let Some(plan) = plan.take_if(|_| seconds < MOMENT_SECONDS) {
            match self.history.solve(&plan, position, resources, observer)? {
                Attempt::Solved(source) => return Ok(Some(source)),
                Attempt::Refused(reason) => refusal = Some(reason),
                Attempt::Unfit => {}
            }
            seconds = f64::INFINITY;
        }
        let is_unfit = |piles: Vec<u32>| look_nearby(game, &piles) == Nearby::BreaksContract;
        if plan.take_if(|_| position.plain().is_some_and(is_unfit)).is_some() {
            seconds = f64::INFINITY;
        }
        // A cheap table of the default metric is worth more than an outcome by any other method.
        let is_bargain =
            self.terms.metric.is_none() && seconds.is_finite() && plan.as_ref().is_some_and(Plan::is_cheap);
        let (may_prove, metrics) = (!is_bargain, if is_bargain { &metrics[..1] } else { metrics });
        let proofs = (self.terms, resources, seconds);
        if may_prove
            && cheapest == Metric::Outcome
            && let Some(source) = self.attempts.quotient(game, position, proofs, observer)?
        {
            return Ok(Some(source));
        }
        let trial = (TRIAL_SHARE * seconds).min(TRIAL_SECONDS);
        let positions = plan
            .as_ref()
            .filter(|_| seconds.is_finite())
            .map_or(f64::INFINITY, |plan| TRIAL_SHARE * plan.positions());
        // An earlier question may have shown that the first metrics are not to be had.
        let first = metrics
            .iter()
            .position(|&metric| self.search.as_ref().is_some_and(|search| search.metric == metric));
        for &metric in &metrics[first.unwrap_or(0)..] {
            let tentative = metric != cheapest;
            // With no table to fall back on, the search goes on unless its forecast says that a proof is the better hope.
            let is_long = if tentative { refusal.is_none() && plan.is_none() } else { seconds.is_infinite() };
            let allowed = if is_long { LONG_TRIAL_SECONDS } else { trial };
            let work = WORK_PER_SECOND * allowed.min(self.terms.seconds.unwrap_or(USUAL_SECONDS) / 8.0);
            let hopeless = work * if tentative { TENTATIVE_HOPELESS } else { HOPELESS };
            let effort = Effort { work, positions, hopeless, tentative };
            match self.search_for(game, position, metric, effort, observer) {
                Ok(()) => return Ok(None),
                Err(Stop::Spent(Spent::Interrupted)) => return Err(Error::Interrupted),
                Err(_) => {}
            }
        }
        if may_prove
            && let Some(source) = self.attempts.automaton(game, position, cheapest, proofs, observer)?
        {
            return Ok(Some(source));
        }
        if let Some(plan) = plan {
            match self.history.solve(&plan, position, resources, observer)? {
                Attempt::Solved(source) => return Ok(Some(source)),
                Attempt::Refused(reason) => refusal = Some(reason),
                Attempt::Unfit => {}
            }
        }
        let seconds = self.terms.seconds.unwrap_or(USUAL_SECONDS);
        let hopeless =
            if self.terms.seconds.is_some() { f64::INFINITY } else { HOPELESS * seconds * WORK_PER_SECOND };
        let Err(stop) =
            self.search_for(game, position, cheapest, Effort { hopeless, ..Effort::ANY }, observer)
        else {
            return Ok(None);
        };
        // What a failed search holds would leave later questions no room.
        let search = self.search.take().expect("a search has just run");
        let dense_says_more = matches!(stop, Stop::Hopeless(_) | Stop::TooManyMoves(_) | Stop::Fault(_));
        Err(refusal
            .filter(|_| dense_says_more)
            .unwrap_or_else(|| search.refusal(stop, seconds, resources.memory_to_grow_in())))
    }

    /// Runs the session's search, which starts afresh if it had another metric.
    fn search_for(
        &mut self,
        game: &dyn Game,
        position: &Position,
        metric: Metric,
        effort: Effort,
        observer: &mut Observer,
    ) -> Result<(), Stop> {
        let kept = self.search.take().filter(|search| search.metric == metric);
        let mut search = kept.unwrap_or_else(|| Search::new(game, self.terms.play, metric));
        let result = self.run(&mut search, game, std::slice::from_ref(position), effort, observer);
        self.search = Some(search);
        result
    }

    fn run(
        &self,
        search: &mut Search,
        game: &dyn Game,
        positions: &[Position],
        effort: Effort,
        observer: &mut Observer,
    ) -> Result<(), Stop> {
        let spent = self.resources.host.clock().saturating_sub(self.started).as_secs_f64();
        // However long the other methods took, the search gets a share of its time.
        let allowed = self.terms.seconds.unwrap_or(USUAL_SECONDS);
        let seconds = (allowed - spent).max(allowed / 4.0);
        self.resources
            .under_budget(seconds, observer.0, |budget| search.solve(game, positions, effort, budget))
    }
}
