//! The positions that a filter allows, as an automaton, and their count and sums.

use std::cell::Cell;
use std::time::Duration;

use heapbase_automata::game::Tracks;
use heapbase_automata::{Automaton, Builder, Error as Unbuilt, Names, Sum, Term, Track};
use heapbase_core::budget::{Budget, Spent};
use heapbase_core::game::rules::query::{Query, Subject};
use heapbase_core::game::rules::{Condition, Expression};
use heapbase_core::{Order, Outcome};
use num_bigint::BigInt;

use super::polynomial::{Polynomial, defined_everywhere, pieces};
use super::tally::Bounded;
use crate::asking::orderings::Symmetry;
use crate::asking::sieve::Sieve;
use crate::error::{Error, ErrorKind};
use crate::kinds::automaton::Proved;
use crate::storage::{Fault, Progress};
use crate::table::Table;

/// The most memory and steps for each stage of the work. The steps take some seconds.
const MOST_BYTES: u64 = 1 << 30;
const MOST_STEPS: u64 = 1 << 30;
/// The most positions that are visited where no automaton states a condition or a sum.
const MOST_VISITS: u64 = 100_000_000;

/// The positions that a filter allows, or more where the filter cannot be stated.
pub struct Allowed<'a> {
    table: &'a Table,
    proved: &'a Proved,
    sieve: &'a Sieve,
    /// On the tracks of the piles, the state and the side to move, each position as it is listed. The limit on the
    /// piles' height is not part of it.
    pub(super) set: Automaton,
    /// Why the set may have positions that are not allowed.
    unstated: Option<String>,
}

/// What an automaton makes of a count or a sum.
pub enum Answer {
    Exact(BigInt),
    /// No automaton states it, and the positions to visit are few enough.
    Visit,
}

impl<'a> Allowed<'a> {
    pub fn new(
        table: &'a Table,
        proved: &'a Proved,
        sieve: &'a Sieve,
        progress: Progress,
    ) -> Result<Self, Error> {
        let set = Automaton::constant(proved.proof().automaton.numeration(), true);
        let mut allowed = Self { table, proved, sieve, set, unstated: None };
        allowed.set = allowed.needed(progress, Self::selected)?;
        for query in sieve.conditions.iter().map(|condition| &condition.query) {
            let Condition::All(parts) = &query.formula else { continue };
            for part in parts {
                allowed.narrow("the condition", progress, |allowed, builder| {
                    let names = allowed.names(builder, query);
                    let truth = builder.condition(part, &names)?;
                    defined_everywhere(&builder.and(&allowed.set, &truth.undefined)?)?;
                    Ok(builder.and(&allowed.set, &truth.holds)?)
                })?;
            }
        }
        // The first of a class among too many positions might not be allowed.
        if let Some(symmetry) = sieve.symmetry.filter(|_| allowed.unstated.is_none()) {
            allowed.narrow("the classes", progress, |allowed, builder| {
                Ok(allowed.firsts_of_classes(builder, symmetry)?)
            })?;
        }
        Ok(allowed)
    }

    pub(super) fn tracks(&self) -> &'a Tracks {
        &self.proved.proof().tracks
    }

    pub(super) fn height(&self) -> Option<u128> {
        self.sieve.limits.height
    }

    /// Whether no pile is above the first.
    pub(super) fn is_falling(&self) -> bool {
        self.sieve.is_falling()
    }

    /// Whether there is no end to the set's positions.
    pub fn is_endless(&self) -> bool {
        self.bounded(&self.set).leading_columns().is_none()
    }

    /// The sum of `number`, or else of 1, over the positions.
    pub fn add_up(&self, number: Option<&Query<Expression>>, progress: Progress) -> Result<Answer, Error> {
        if let Some(reason) = &self.unstated {
            return self.check_visits(reason, progress).map(|()| Answer::Visit);
        } else if self.is_endless() {
            let bound = if self.height().is_none() { "the largest pile or the total" } else { "the state" };
            return Err(self.too_large(format!("there is no end to these positions: bound {bound}")));
        }
        let Some(number) = number else {
            return Ok(Answer::Exact(self.count(progress)?.unwrap_or_default()));
        };
        let summed = self.build(progress, |allowed, builder| {
            let (names, mut sum) = (allowed.names(builder, number), BigInt::ZERO);
            for piece in pieces(builder, &number.formula, &names)? {
                let part = builder.and(&allowed.set, &piece.guard)?;
                if !part.is_empty() {
                    // Helpers grow only with the piles, so a cycle among their leading digits never comes.
                    sum += allowed.bounded(&part).sum(builder, &piece.polynomial)?.ok_or(Spent::Memory)?;
                }
            }
            Ok(sum)
        })?;
        match summed {
            Ok(sum) => Ok(Answer::Exact(sum)),
            Err(why) => self.check_visits(&unstated("the sum", &why), progress).map(|()| Answer::Visit),
        }
    }

    /// Fails if the set has more than the allowed positions, and too many to visit.
    pub fn check_listing(&self, progress: Progress) -> Result<(), Error> {
        self.unstated.as_ref().map_or(Ok(()), |reason| self.check_visits(reason, progress))
    }

    fn check_visits(&self, reason: &str, progress: Progress) -> Result<(), Error> {
        let fault = match self.count(progress)?.map(|count| crate::Count(count.into_parts().1)) {
            Some(count) if count <= MOST_VISITS.into() => return Ok(()),
            Some(count) => {
                let most = crate::Count::from(MOST_VISITS);
                format!("they are {}, where the most is {}", count.grouped(), most.grouped())
            }
            None => "there is no end to them: bound the largest pile".to_owned(),
        };
        Err(self.too_large(format!("{reason}, so the positions must be visited, and {fault}")))
    }

    fn count(&self, progress: Progress) -> Result<Option<BigInt>, Error> {
        self.needed(progress, |allowed, builder| {
            Ok(allowed.bounded(&allowed.set).sum(builder, &Polynomial::one())?)
        })
    }

    fn bounded<'s>(&self, set: &'s Automaton) -> Bounded<'s> {
        Bounded::new(set, self.tracks().piles, self.height())
    }

    fn too_large(&self, reason: String) -> Error {
        Error::new(ErrorKind::TooLarge, reason).at(self.table.path())
    }

    /// Does one stage of the work within its budget. The outer error is an interruption.
    fn build<T>(
        &self,
        progress: Progress,
        work: impl FnOnce(&Self, &mut Builder) -> Result<T, Unbuilt>,
    ) -> Result<Result<T, Unbuilt>, Error> {
        // A lookup has no clock. This one moves at each look, so that the observer hears of the work now and then.
        let looks = Cell::new(0);
        let clock = || Duration::from_millis(looks.replace(looks.get() + 1));
        let mut observer = |_: &str| progress(0.0);
        let mut budget = Budget::new(&clock, f64::INFINITY, MOST_BYTES, &mut observer);
        let mut builder = Builder::new(self.set.numeration(), &mut budget);
        builder.most_steps = MOST_STEPS;
        match work(self, &mut builder) {
            Err(Unbuilt::Spent(Spent::Interrupted)) => Err(self.table.error(Fault::Interrupted)),
            result => Ok(result),
        }
    }

    /// Does a stage of the work that no visit can stand in for.
    pub(super) fn needed<T>(
        &self,
        progress: Progress,
        work: impl FnOnce(&Self, &mut Builder) -> Result<T, Unbuilt>,
    ) -> Result<T, Error> {
        self.build(progress, work)?.map_err(|why| self.too_large(unstated("these positions", &why)))
    }

    /// Replaces the set by a `smaller` set, or notes why `what` that set stands for cannot be stated.
    fn narrow(
        &mut self,
        what: &str,
        progress: Progress,
        smaller: impl FnOnce(&Self, &mut Builder) -> Result<Automaton, Unbuilt>,
    ) -> Result<(), Error> {
        match self.build(progress, |allowed, builder| {
            let set = smaller(allowed, builder)?;
            Ok(allowed.on_all_tracks(builder, set)?)
        })? {
            Ok(set) => self.set = set,
            Err(why) => _ = self.unstated.get_or_insert_with(|| unstated(what, &why)),
        }
        Ok(())
    }

    fn on_all_tracks(&self, builder: &mut Builder, set: Automaton) -> Result<Automaton, Spent> {
        let count = self.tracks().count() - usize::from(self.tracks().grundy);
        if set.tracks().len() == count {
            Ok(set)
        } else {
            builder.on_tracks(&set, (0..count as Track).collect())
        }
    }

    fn names<F>(&self, builder: &Builder, query: &Query<F>) -> Names {
        let tracks = self.tracks();
        let state: Vec<Term> =
            (0..tracks.floors.len()).map(|place| builder.term_of(tracks.state_value(place))).collect();
        Names::of_query(builder, query, tracks.piles, self.sieve.order.keeps_zeros(), &state)
            .with_huge_constants()
    }

    /// The positions that the filter allows but for its conditions, its classes and its largest pile. State that no
    /// condition names has its value at the opening.
    fn selected(&self, builder: &mut Builder) -> Result<Automaton, Unbuilt> {
        let (sieve, filter, tracks) = (self.sieve, &self.sieve.filter, self.tracks());
        let piles = Vec::from_iter(0..tracks.piles as Track);
        let listed =
            builder.as_listed(if sieve.reorders { Order::FreeRow } else { sieve.order }, tracks.piles)?;
        let losses = builder.losses(self.proved.proof())?;
        let mut parts = vec![match filter.outcome {
            None => listed,
            Some(Outcome::Loss) => builder.and(&listed, &losses)?,
            Some(Outcome::Win) => builder.minus(&listed, &losses)?,
            Some(_) => builder.constant(false),
        }];
        if let Some(side) = tracks.side().map(Sum::track) {
            parts.push(match filter.turn {
                Some(turn) => builder.equal(&side, &Sum::number(turn as u8))?,
                None => builder.at_most(&side, &Sum::number(1))?,
            });
        }
        for (place, opening) in builder.opening_state(self.proved.rules(), tracks.piles)?.iter().enumerate() {
            let mut names = sieve.conditions.iter().flat_map(|condition| &condition.query.names);
            if names.all(|name| name.1 != Subject::State(place)) {
                parts
                    .push(builder.where_term(opening, |builder, sum| {
                        builder.equal(sum, &tracks.state_value(place))
                    })?);
            }
        }
        if let Some(wanted) = filter.piles {
            parts.push(with_count(builder, &piles, wanted as usize)?);
        }
        for &pile in piles.iter().filter(|_| filter.distinct) {
            // Where the piles fall, only neighbours can be equal.
            for other in if sieve.is_falling() { pile.saturating_sub(1) } else { 0 }..pile {
                let equal = builder.equal(&Sum::track(pile), &Sum::track(other))?;
                let filled = builder.less(&Sum::default(), &Sum::track(pile))?;
                let twins = builder.and(&equal, &filled)?;
                parts.push(builder.not(&twins)?);
            }
        }
        if let Some(total) = filter.total {
            parts.push(builder.equal(&Sum::of(piles), &Sum::number(total))?);
        }
        let set = builder.all(&parts)?;
        Ok(self.on_all_tracks(builder, set)?)
    }

    /// The members of the set that have no earlier image in it.
    fn firsts_of_classes(&self, builder: &mut Builder, symmetry: Symmetry) -> Result<Automaton, Spent> {
        let (piles, mut firsts) = (Vec::from_iter(0..self.tracks().piles as Track), self.set.clone());
        // Where empty piles are dropped, each number of piles has images of its own.
        let has_places = self.sieve.order.has_places();
        for count in if has_places { piles.len() } else { 2 }..=piles.len() {
            let of_count =
                if has_places { builder.constant(true) } else { with_count(builder, &piles, count)? };
            let members = builder.and(&self.set, &of_count)?;
            for places in symmetry.images(count) {
                let sources = Vec::from_iter(places.map(|place| place as Track));
                let mut earlier = builder.constant(false);
                for (place, &source) in sources.iter().enumerate().rev() {
                    let (own, moved) = (Sum::track(place as Track), Sum::track(source));
                    let (less, equal) = (builder.less(&moved, &own)?, builder.equal(&moved, &own)?);
                    let later_piles_decide = builder.and(&equal, &earlier)?;
                    earlier = builder.or(&less, &later_piles_decide)?;
                }
                let has_image = builder
                    .renamed(&members, |track| sources.get(track as usize).copied().unwrap_or(track))?;
                let beaten = builder.and(&has_image, &earlier)?;
                firsts = builder.minus(&firsts, &beaten)?;
            }
        }
        Ok(firsts)
    }
}

/// Where just so many of the `piles` are not empty.
fn with_count(builder: &mut Builder, piles: &[Track], wanted: usize) -> Result<Automaton, Spent> {
    let count = builder.count(piles).map_err(|_| Spent::Memory)?;
    builder.where_term(&count, |builder, count| builder.equal(count, &Sum::number(wanted as u64)))
}

fn unstated(what: &str, why: &Unbuilt) -> String {
    match why {
        Unbuilt::OutOfReach(reason) => format!("no automaton states {what}, since {reason}"),
        Unbuilt::Spent(_) => format!("the automaton of {what} is too large"),
    }
}
