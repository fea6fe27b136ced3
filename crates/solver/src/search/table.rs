//! All that is reachable, as a table in memory.

use heapbase_core::budget::{Budget, Spent};
use heapbase_core::game::{Origin, complete};
use heapbase_core::{Bounds, Domain, Game, Metric, Order, Play, Position, Side};
use heapbase_lookup::Table;
use heapbase_lookup::internal::kinds::reachable::Reachable;
use heapbase_lookup::internal::reachable::{Parts, payload};
use heapbase_lookup::internal::{Header, Identity, NO_BOUND, Storage, rising, seal_as};

use super::driver::{Effort, Search, WORK_PER_SECOND};
use super::refusal::{check_metric, usual_metrics};
use super::stop::Stop;
use crate::error::{Error, rounded, size};

/// Where the reachable positions may have no end, the search gives up after this many seconds.
pub const USUAL_SECONDS: f64 = 60.0;
/// A search for a table is refused if it is forecast to take longer than a month.
const HOPELESS_SECONDS: f64 = 30.0 * 86_400.0;
/// The least bytes that a position takes in a search.
const POSITION_BYTES: f64 = 32.0;

/// Where play starts.
#[derive(Clone, Debug)]
pub enum Start {
    Position(Position),
    /// At the opening of each position of a domain, with either side to move.
    Domain(Domain),
}

/// A request for the table of all that is reachable.
pub struct Request<'a> {
    pub game: &'a dyn Game,
    pub start: &'a Start,
    pub play: Play,
    /// With `None`, the Grundy value if the game has one, and else the lead or the outcome.
    pub metric: Option<Metric>,
    pub seconds: Option<f64>,
}

impl Request<'_> {
    /// Fails if the request makes no sense, or has more starts than so many `bytes` hold. Gives the table's scope.
    pub fn check(&self, bytes: u64) -> Result<String, Error> {
        let (game, identity) = (self.game, Identity::of(self.game));
        identity.fault().map_or(Ok(()), |fault| Err(Error::Invalid(fault)))?;
        check_metric(game, self.play, self.metric.unwrap_or(usual_metrics(game, self.play)[0]))?;
        match self.start {
            Start::Position(position) => {
                rising(&identity, position.piles()).map_or(Ok(()), Err)?;
                let position = complete(game, position).map_err(heapbase_lookup::Error::from)?;
                let mut piles = position.piles().to_vec();
                game.order().make_canonical(&mut piles);
                Ok(format!("reachable from {}", position.with_piles(piles)))
            }
            Start::Domain(domain) => {
                let domain = self.settled(domain)?;
                let in_order = domain.clone().settle(Order::Line, false, None).map_err(Error::Invalid)?;
                let sorted = game.order().is_of_heaps() || game.order() == Order::Row;
                let starts = if sorted { domain.estimate() } else { in_order.estimate() };
                if starts * POSITION_BYTES > bytes as f64 {
                    let (starts, bytes) = (rounded(starts), size(bytes as f64));
                    return Err(Error::TooLarge(format!(
                        "a search from {starts} positions needs more than the {bytes} that it may take"
                    )));
                }
                Ok(format!("reachable from every position of {domain}"))
            }
        }
    }

    fn settled(&self, domain: &Domain) -> Result<Domain, Error> {
        let (name, order, most) = (self.game.name(), self.game.order(), self.game.max_piles());
        let ranked_as = match order {
            Order::FixedHeaps => Order::Heaps,
            Order::FreeRow if domain.ceiling().is_none() => Order::Heaps,
            Order::FreeRow | Order::Tuple => Order::Line,
            ranked => ranked,
        };
        let domain = domain.settle(ranked_as, false, most).map_err(Error::Invalid)?;
        match most.filter(|&most| domain.bounds().piles() > most) {
            Some(most) => Err(Error::Invalid(format!(
                "{name} is played with at most {most} piles, not {}",
                domain.bounds().piles()
            ))),
            None if domain.is_within_limits() => Ok(domain),
            None => Err(Error::TooLarge(format!(
                "{domain} is past the limits of a domain; give --reachable a position"
            ))),
        }
    }

    pub fn table(&self, budget: &mut Budget) -> Result<Table, Error> {
        let (scope, usual) = (self.check(budget.bytes)?, usual_metrics(self.game, self.play));
        // A lead is stored even where the outcome is asked for, since only the lead can be checked.
        let asked = self.metric.filter(|_| self.play != Play::Score).map(|metric| [metric]);
        let mut metrics = asked.as_ref().map_or(usual, |asked| asked).iter().peekable();
        let seconds = self.seconds.unwrap_or(USUAL_SECONDS);
        loop {
            let mut search = Search::of_everything(
                self.game,
                self.play,
                *metrics.next().expect("the last metric ends the loop"),
            );
            match self.explore(&mut search, metrics.peek().is_some(), budget) {
                Ok(()) => return self.sealed(search, &scope),
                Err(stop) if metrics.peek().is_some() && search.may_lack_metric(&stop) => {}
                Err(stop) => return Err(search.refusal(stop, seconds, budget.bytes)),
            }
        }
    }

    /// Runs `search` to its end. If it is `tentative`, it stops soon where there may be no end.
    fn explore(&self, search: &mut Search, tentative: bool, budget: &mut Budget) -> Result<(), Stop> {
        let hopeless =
            if self.seconds.is_some() { f64::INFINITY } else { HOPELESS_SECONDS * WORK_PER_SECOND };
        let roots = |visit: &mut dyn FnMut(&Position) -> Result<(), Stop>| self.each_start(visit);
        let effort = Effort { hopeless, tentative, ..Effort::ANY };
        let mut run = |search: &mut Search, seconds| {
            budget.within(seconds, |budget| search.solve_each(self.game, &roots, effort, budget))
        };
        let mut result = run(search, self.seconds.unwrap_or(USUAL_SECONDS));
        if matches!(result, Err(Stop::Spent(Spent::Time)))
            && self.seconds.is_none()
            && !search.may_be_endless()
        {
            result = run(search, f64::INFINITY);
        }
        result
    }

    fn each_start(&self, visit: &mut dyn FnMut(&Position) -> Result<(), Stop>) -> Result<(), Stop> {
        let fault = |reason: String| Stop::Fault(heapbase_core::Fault::new(reason));
        let mut opened = |position: &Position| {
            visit(&complete(self.game, position).map_err(|error| fault(error.to_string()))?)
        };
        let domain = match self.start {
            Start::Position(position) => return opened(position),
            Start::Domain(domain) => self.settled(domain).map_err(|error| fault(error.to_string()))?,
        };
        let (order, sides) = (self.game.order(), self.game.features().sides);
        let mut caps = domain.caps();
        caps.resize(
            self.game
                .max_piles()
                .filter(|_| order == Order::FixedHeaps)
                .map_or(caps.len(), |heaps| heaps as usize),
            0,
        );
        let mut piles = vec![0; caps.len()];
        loop {
            let position = Position::from(&piles[..]);
            opened(&position)?;
            if sides {
                opened(&position.with_turn(Side::Right))?;
            }
            if !advance(&mut piles, &caps, domain.largest_total(), order) {
                return Ok(());
            }
        }
    }

    fn sealed(&self, search: Search, scope: &str) -> Result<Table, Error> {
        let (explored, mut parts) = (&search.explored, Parts::default());
        let mut ids = Vec::from_iter(explored.store.ids().filter(|&id| search.value_of_id(id).is_some()));
        ids.sort_unstable_by(|&a, &b| explored.store.key(a).cmp(explored.store.key(b)));
        let (mut piles, mut height) = (1, 1);
        let payload = payload(ids.iter().filter_map(|&id| {
            let length = explored.read(id, &mut parts);
            piles = piles.max(parts.piles.len());
            height = parts.piles.iter().copied().fold(height, i64::max);
            Some((&explored.store.key(id)[..length], search.value_of_id(id)?))
        }));
        let bounds = Bounds::new(piles as u32, height.min(NO_BOUND.into()) as u32);
        let mut header = Header::with_scope(
            Identity::of(self.game),
            scope,
            bounds,
            (self.play, search.metric),
            ids.len() as u64,
        );
        drop((search, ids));
        let table = Table::from_bytes(seal_as(header.clone(), Storage::Reachable, &payload))?;
        if header.game.origin() != Origin::Program {
            return Ok(table);
        }
        let fingerprint = table.kind::<Reachable>().and_then(|kind| kind.fingerprint(self.game));
        header.game.fingerprint = fingerprint.ok_or_else(|| {
            Error::Invalid(format!("{} does not always give the same moves", self.game.name()))
        })?;
        Ok(Table::from_bytes(seal_as(header, Storage::Reachable, &payload))?)
    }
}

/// Steps to the next piles under `caps` of at most `total` counters; false after the last. Heaps are in order, and a
/// row has no gap.
fn advance(piles: &mut [u32], caps: &[u32], total: u64, order: Order) -> bool {
    for at in (0..piles.len()).rev() {
        let before = at.checked_sub(1).map_or(u32::MAX, |before| piles[before]);
        let room = match order {
            Order::Heaps | Order::FixedHeaps | Order::Row => piles[at] < before,
            Order::FreeRow => before > 0,
            _ => true,
        };
        if room && piles[at] < caps[at] && heapbase_core::text::total(piles) < total {
            piles[at] += 1;
            return true;
        }
        piles[at] = 0;
    }
    false
}
