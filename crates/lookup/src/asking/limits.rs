//! How far the positions that a filter allows can reach, as far as the filter shows without looking at any of them.

use std::collections::BTreeMap;

use heapbase_core::Bounds;
use heapbase_core::game::rules::query::{Query, Subject};
use heapbase_core::game::rules::{COUNT, Condition, Expression, LARGEST, Linear, Operator, Slot, TOTAL};

use super::filter::Filter;

/// How often bounds are passed from name to name. `a < b < c < 9` needs a round for each link.
const ROUNDS: usize = 26;

/// No allowed position is past these. `None` is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub height: Option<u128>,
    /// The non-empty piles.
    pub piles: Option<u128>,
    pub total: Option<u128>,
}

/// The lesser of two limits.
pub fn lesser(first: Option<u128>, second: Option<u128>) -> Option<u128> {
    first.into_iter().chain(second).min()
}

impl Limits {
    const NOTHING: Self = Self { height: Some(0), piles: Some(0), total: Some(0) };

    /// What `conditions` show, of positions that have at most so many `places`. If the piles are `falling`, none is
    /// above the one before.
    pub fn of_conditions<'a>(
        conditions: impl Iterator<Item = &'a Query<Condition>> + Clone,
        places: Option<u32>,
        falling: bool,
    ) -> Self {
        let mut ceilings = Ceilings::default();
        for query in std::iter::repeat_n(conditions, ROUNDS).flatten() {
            ceilings.learn(&query.formula, &query.names);
        }
        let of = |quantity| ceilings.0.get(&quantity).copied();
        let mut each_place = (0..places.unwrap_or(0) as usize).map(|place| of(Quantity::Pile(place)));
        let of_all =
            each_place.try_fold(0, |most, ceiling| Some(ceiling?.max(most))).filter(|_| places.is_some());
        let first_empty = (0..ROUNDS).find(|&place| falling && of(Quantity::Pile(place)) == Some(0));
        Self {
            height: lesser(of(Quantity::Largest), if falling { of(Quantity::Pile(0)) } else { of_all }),
            piles: lesser(of(Quantity::Count), first_empty.map(|place| place as u128)),
            total: of(Quantity::Total),
        }
    }

    /// These limits, with those of `filter` and of a game of at most `max_piles`, and what each says of the others.
    pub fn with(self, filter: &Filter, max_piles: Option<u32>) -> Self {
        let (exact_piles, exact_total) = (filter.piles.map(u128::from), filter.total.map(u128::from));
        let mut piles = lesser(self.piles, lesser(exact_piles, max_piles.map(u128::from)));
        let (mut height, mut total) =
            (lesser(self.height, filter.max.map(u128::from)), lesser(self.total, exact_total));
        if let Some(total) = total {
            piles =
                lesser(piles, Some(if filter.distinct { ((8 * total + 1).isqrt() - 1) / 2 } else { total }));
            let others = least_total(exact_piles.unwrap_or(0).saturating_sub(1), filter.distinct);
            height = lesser(height, Some(total.saturating_sub(others)));
        }
        piles = lesser(piles, height.filter(|&height| filter.distinct || height == 0));
        if let Some((piles, height)) = piles.zip(height) {
            let steps_down = least_total(piles, filter.distinct) - piles;
            total = lesser(total, Some(piles.saturating_mul(height) - steps_down));
        }
        let exceeds = |wanted: Option<u128>, limit: Option<u128>| limit.is_some() && wanted > limit;
        let is_empty = piles == Some(0) || exceeds(exact_piles, piles) || exceeds(exact_total, total);
        if is_empty { Self::NOTHING } else { Self { height, piles, total } }
    }

    /// Whether there is an end to the piles.
    pub fn are_finite(self) -> bool {
        self.height.is_some() && self.piles.is_some()
    }
}

/// The fewest counters in so many non-empty `piles`.
pub fn least_total(piles: u128, distinct: bool) -> u128 {
    if distinct { piles * (piles + 1) / 2 } else { piles }
}

/// `number`, or the largest that a dense table has room for.
pub fn clamped(number: u128) -> u32 {
    u32::try_from(number).unwrap_or(u32::MAX)
}

impl Filter {
    /// The smallest box with every position that the filter allows, its conditions aside, in a game of at most
    /// `max_piles`; `None` if there is no end to them. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn extent(&self, max_piles: Option<u32>) -> Option<Bounds> {
        let limits = Limits::default().with(self, max_piles);
        Some(Bounds::new(clamped(limits.piles?), clamped(limits.height?)))
    }
}

/// A number of a position that is never negative.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Quantity {
    Pile(usize),
    Total,
    Count,
    Largest,
}

impl Quantity {
    fn in_slot(slot: Slot, names: &[(Slot, Subject)]) -> Option<Self> {
        match (slot, names.iter().find(|name| name.0 == slot)) {
            (_, Some(&(_, Subject::Pile(place)))) => Some(Self::Pile(place)),
            (TOTAL, _) => Some(Self::Total),
            (COUNT, _) => Some(Self::Count),
            (LARGEST, _) => Some(Self::Largest),
            _ => None,
        }
    }
}

/// No allowed sum of heaps is below these.
#[derive(Clone, Copy, Default)]
pub struct Floors {
    /// Of the largest heap.
    pub height: i128,
    pub total: i128,
}

impl Floors {
    pub fn of_conditions<'a>(conditions: impl Iterator<Item = &'a Query<Condition>>) -> Self {
        conditions.map(|query| Self::of(&query.formula, &query.names)).fold(Self::default(), Self::both)
    }

    fn of(condition: &Condition, names: &[(Slot, Subject)]) -> Self {
        let of_part = |part| Self::of(part, names);
        match condition {
            Condition::All(parts) => parts.iter().map(of_part).fold(Self::default(), Self::both),
            Condition::Any(parts) => parts.iter().map(of_part).reduce(Self::either).unwrap_or_default(),
            _ => {
                let floors = Vec::from_iter(condition.floors().iter().flat_map(linear_floors));
                floors
                    .iter()
                    .filter_map(|floor| Self::of_floor(floor, names))
                    .fold(Self::default(), Self::both)
            }
        }
    }

    /// What follows if `floor` is 0 or more. No quantity is above the total, and no heap is above the largest.
    fn of_floor(floor: &Linear, names: &[(Slot, Subject)]) -> Option<Self> {
        let (mut weight, mut are_heaps) = (0, true);
        for &(slot, factor) in &floor.terms {
            let is_heap = matches!(Quantity::in_slot(slot, names)?, Quantity::Pile(_) | Quantity::Largest);
            weight += i128::from(factor.max(0));
            are_heaps &= is_heap || factor < 0;
        }
        let total = -i128::from(floor.constant).checked_div_euclid(weight)?;
        Some(Self { height: if are_heaps { total } else { 0 }, total })
    }

    fn both(self, other: Self) -> Self {
        Self { height: self.height.max(other.height), total: self.total.max(other.total) }
    }

    fn either(self, other: Self) -> Self {
        Self { height: self.height.min(other.height), total: self.total.min(other.total) }
    }
}

/// The most that some quantities can be.
#[derive(Clone, Default)]
struct Ceilings(BTreeMap<Quantity, u128>);

impl Ceilings {
    fn learn(&mut self, condition: &Condition, names: &[(Slot, Subject)]) {
        match condition {
            Condition::All(parts) => parts.iter().for_each(|part| self.learn(part, names)),
            Condition::Any(parts) => {
                let branches = parts.iter().map(|part| {
                    let mut branch = self.clone();
                    branch.learn(part, names);
                    branch
                });
                let loosest = branches.reduce(|first, second| {
                    let shared = |(quantity, most): (Quantity, u128)| {
                        Some((quantity, most.max(*second.0.get(&quantity)?)))
                    };
                    Self(first.0.into_iter().filter_map(shared).collect())
                });
                self.0.extend(loosest.unwrap_or_default().0);
            }
            _ => condition
                .floors()
                .iter()
                .flat_map(linear_floors)
                .for_each(|floor| self.learn_floor(&floor, names)),
        }
    }

    /// Learns from a number that is 0 or more.
    fn learn_floor(&mut self, floor: &Linear, names: &[(Slot, Subject)]) {
        let quantity = |slot| Quantity::in_slot(slot, names);
        let room = floor.terms.iter().try_fold(i128::from(floor.constant), |room, &(slot, factor)| {
            let quantity = quantity(slot)?;
            let most = if factor > 0 { *self.0.get(&quantity)? } else { 0 };
            room.checked_add(i128::from(factor).checked_mul(most as i128)?)
        });
        let Some(room) = room.map(|room| room.max(0) as u128) else { return };
        for &(slot, factor) in floor.terms.iter().filter(|term| term.1 < 0) {
            let most = room / u128::from(factor.unsigned_abs());
            if let Some(quantity) = quantity(slot).filter(|_| most <= u64::MAX.into()) {
                self.0.entry(quantity).and_modify(|known| *known = most.min(*known)).or_insert(most);
            }
        }
    }
}

/// Linear numbers that are at least `number`: `9 - max(a, b)` gives `9 - a` and `9 - b`.
fn linear_floors(number: &Expression) -> Vec<Linear> {
    linear_bounds(number, true)
}

/// Linear numbers that are all `above` `number`, or else all below it.
fn linear_bounds(number: &Expression, above: bool) -> Vec<Linear> {
    const MOST: usize = 64;
    let (operator, [first, second]) = match number {
        Expression::Linear(linear) => return vec![linear.clone()],
        Expression::Apply(operator, operands) => (*operator, &**operands),
    };
    let combined = |sign: i64| {
        let (firsts, seconds) = (linear_bounds(first, above), linear_bounds(second, above == (sign > 0)));
        let sums =
            firsts.iter().flat_map(|first| seconds.iter().filter_map(|second| first.plus(sign, second)));
        sums.take(MOST).collect()
    };
    match (operator, above) {
        (Operator::Add, _) => combined(1),
        (Operator::Subtract, _) => combined(-1),
        (Operator::Min, true) | (Operator::Max, false) => {
            [linear_bounds(first, above), linear_bounds(second, above)].concat()
        }
        _ => Vec::new(),
    }
}
