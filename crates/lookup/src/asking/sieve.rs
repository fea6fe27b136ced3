//! A filter as it applies to one table, and the test of one position against it.

use std::fmt::Display;
use std::sync::Arc;

use heapbase_core::game::Features;
use heapbase_core::game::rules::query::Query;
use heapbase_core::game::rules::{Condition, Expression, Undefined};
use heapbase_core::text::wide_total;
use heapbase_core::{Game, Metric, Order, Outcome, Position, Side, Value};

use super::exact::Formula;
use super::filter::Filter;
use super::limits::Limits;
use super::orderings::Symmetry;
use crate::error::{Error, ErrorKind};
use crate::table::{Table, Values};

/// Heaps have at least the letters `a` to `h`. A later letter that the table has no pile for is likelier a slip.
const FEWEST_LETTERS: u32 = 8;

/// A position and its value, in buffers that are used again.
#[derive(Clone, Debug)]
pub struct Entry {
    /// As they are listed.
    pub piles: Vec<i64>,
    /// In the order of the game's names.
    pub state: Vec<i64>,
    pub turn: Option<Side>,
    pub value: Value,
}

impl Entry {
    pub(super) fn new(position: &Position, value: Value) -> Self {
        Self {
            piles: position.piles().to_vec(),
            state: position.state_values(),
            turn: position.turn(),
            value,
        }
    }

    pub(super) fn blank() -> Self {
        Self::new(&Position::default(), Value::new(Outcome::Loss, Metric::Outcome, 0))
    }

    /// The position, whose state has these `names`.
    pub fn position(&self, names: &[Arc<str>]) -> Position {
        let named = names.iter().zip(&self.state);
        let position = named
            .fold(Position::new(&self.piles[..]), |all, (name, &value)| all.with_state(name.clone(), value));
        self.turn.into_iter().fold(position, Position::with_turn)
    }
}

/// A filter whose conditions have been read with the names of one table.
pub struct Sieve {
    pub(super) filter: Filter,
    pub(super) conditions: Vec<Formula<Condition>>,
    pub(super) limits: Limits,
    pub(super) order: Order,
    pub(super) features: Features,
    /// Whether each ordering of the heaps is a position.
    pub(super) reorders: bool,
    /// Which positions count as one.
    pub(super) symmetry: Option<Symmetry>,
    /// How many piles have a letter.
    letters: usize,
}

impl Sieve {
    pub fn new(table: &Table, filter: Filter) -> Result<Self, Error> {
        let (info, game) = (table.info(), table.game().ok());
        let (order, features) = (info.order(), game.map(Game::features).unwrap_or_default());
        if filter.turn.is_some() && !features.sides {
            let game = info.game();
            return Err(bad_filter(format!(
                "both players of {game} have the same moves, so there is no side to move"
            )));
        }
        let reorders = filter.ordered && order.is_of_heaps();
        let symmetry = match order {
            Order::Ring => Some(Symmetry::Ring),
            _ if is_falling(order, reorders) => None,
            _ => Some(Symmetry::Mirror),
        };
        let letters = match order.keeps_zeros() {
            true => info.bounds().piles(),
            false if table.answers_any_heaps() => u32::MAX,
            false => info.bounds().piles().max(FEWEST_LETTERS),
        } as usize;

        let names = Vec::from_iter(features.state.iter().map(|name| &**name));
        let read = |text: &String| Query::condition(text, letters, &names).map(Formula::condition);
        let conditions: Vec<_> =
            filter.conditions.iter().map(read).collect::<Result<_, _>>().map_err(bad_filter)?;
        let max_piles =
            if order.has_places() { Some(info.bounds().piles()) } else { game.and_then(Game::max_piles) };
        let queries = conditions.iter().map(|condition| &condition.query);
        let limits = Limits::of_conditions(
            queries,
            lesser_piles(filter.piles, max_piles, order),
            is_falling(order, reorders),
        );
        let (limits, symmetry) = (limits.with(&filter, max_piles), symmetry.filter(|_| filter.classes));
        Ok(Self { filter, conditions, limits, order, features, reorders, symmetry, letters })
    }

    /// Reads a number with the same names as the conditions.
    pub(super) fn number(&self, text: &str) -> Result<Formula<Expression>, Error> {
        let names = Vec::from_iter(self.features.state.iter().map(|name| &**name));
        Query::number(text, self.letters, &names).map(Formula::number).map_err(bad_filter)
    }

    /// Whether a position, whose piles have their letters in the order given, meets every part of the filter.
    pub fn allows(&self, table: &Table, position: &Position, value: Value) -> Result<bool, Error> {
        let entry = Entry::new(&table.complete(position)?, value);
        Ok(self.selects(&entry) && self.keeps(table, &entry)?)
    }

    /// Whether a position meets the parts of the filter that do not depend on the order of its piles.
    pub(super) fn selects(&self, entry: &Entry) -> bool {
        let (filter, piles) = (&self.filter, &entry.piles);
        let filled = || piles.iter().enumerate().filter(|&(_, &pile)| pile != 0);
        filter.outcome.is_none_or(|wanted| wanted == entry.value.outcome())
            && filter.turn.is_none_or(|wanted| Some(wanted) == entry.turn)
            && filter.total.is_none_or(|wanted| i128::from(wanted) == wide_total(piles))
            && filter.piles.is_none_or(|wanted| wanted as usize == filled().count())
            && filter.max.is_none_or(|max| piles.iter().all(|&pile| i128::from(pile) <= max.into()))
            && !(filter.distinct && filled().any(|(place, pile)| piles[..place].contains(pile)))
    }

    /// Whether a selected position meets the conditions, and is the first of its class that does.
    #[inline]
    pub(super) fn keeps(&self, table: &Table, entry: &Entry) -> Result<bool, Error> {
        Ok(self.meets_conditions(entry)? && self.is_first_of_class(table, entry)?)
    }

    #[inline]
    pub(super) fn meets_conditions(&self, entry: &Entry) -> Result<bool, Error> {
        for condition in &self.conditions {
            let truth = condition.holds(&entry.piles, &entry.state);
            if !truth.map_err(|why| self.undefined("condition", entry, why))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The rules need not treat the images of a position alike, so each image is looked up.
    fn is_first_of_class(&self, table: &Table, entry: &Entry) -> Result<bool, Error> {
        let Some(symmetry) = self.symmetry else { return Ok(true) };
        let (moving, still) = entry.piles.split_at(self.moving_piles(&entry.piles));
        for places in symmetry.images(moving.len()) {
            let piles = places.map(|place| moving[place]);
            if piles.clone().ge(moving.iter().copied()) {
                continue;
            }
            let image = Entry { piles: piles.chain(still.iter().copied()).collect(), ..entry.clone() };
            let value = table.value_of(&image.position(&self.features.state))?;
            let is_selected =
                value.is_some_and(|value| self.filter.outcome.is_none_or(|wanted| wanted == value.outcome()));
            if is_selected && self.meets_conditions(&image)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether no pile of a listed position is above the pile before it.
    pub(super) fn is_falling(&self) -> bool {
        is_falling(self.order, self.reorders)
    }

    /// How many of the first piles take part in an ordering or an image. Empty heaps stay last.
    pub(super) fn moving_piles(&self, piles: &[i64]) -> usize {
        piles.iter().position(|&pile| pile == 0 && self.order.is_of_heaps()).unwrap_or(piles.len())
    }

    /// How many of the first piles the conditions name.
    pub(super) fn lettered_piles(&self) -> usize {
        self.conditions.iter().map(Formula::lettered_piles).max().unwrap_or(0)
    }

    /// Whether a table's own walk gives just the positions that are asked for.
    pub(super) fn is_plain(&self) -> bool {
        self.conditions.is_empty() && !self.reorders && self.symmetry.is_none()
    }

    /// The error for a condition or a sum that has no value at a position.
    #[cold]
    pub(super) fn undefined(&self, what: &str, entry: &Entry, why: Undefined) -> Error {
        let position = entry.position(&self.features.state);
        let advice = match why {
            Undefined::DivisionByZero => {
                "; a missing heap is 0, so rule such positions out first, as in `b > 0 and a % b = 0`"
            }
            _ => "",
        };
        bad_filter(format!("the {what} has no value at {position}: {why}{advice}"))
    }
}

fn is_falling(order: Order, reorders: bool) -> bool {
    order == Order::Row || order.is_of_heaps() && !reorders
}

/// How many piles have letters that may be above 0. An empty place may stand anywhere.
fn lesser_piles(wanted: Option<u32>, most: Option<u32>, order: Order) -> Option<u32> {
    wanted.filter(|_| !order.has_places()).into_iter().chain(most).min()
}

fn bad_filter(reason: impl Display) -> Error {
    Error::new(ErrorKind::BadFilter, reason.to_string())
}
