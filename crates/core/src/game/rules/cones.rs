//! Rules whose moves go any distance in fixed directions.
//!
//! Where the results are linear, each free name is an *amount* by which a move goes in one direction. The ranges and
//! conditions that bound the amounts alone make a [polyhedron](super::polyhedron), which splits into cones. Those that
//! bound the results alone say where a move may land. Any other must follow from these.

use std::cmp::Ordering::{Equal, Greater};

use super::cases;
use super::expression::{Condition, Expression, FIRST_NAME, Linear};
use super::game::Rules;
use super::polyhedron::{Point, Polyhedron};
use super::prepared::Prepared;
use super::prover::Prover;
use super::rule::Rule;
use super::shape::Takes;
use crate::game::Game;
use crate::value::Order;

/// The most directions of a rule, and the most cones.
const MAX_DIRECTIONS: usize = 8;
const MAX_CONES: usize = 2048;
/// A landing's numbers are at most this far from 0, so that no sum over piles overflows.
const MAX_FACTOR: u64 = 1 << 24;

/// The moves that go along each of some legs, as far as the piles allow. One leg that repeats makes a ray, and two
/// make a quadrant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cone {
    pub legs: Vec<Leg>,
    pub landing: Landing,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leg {
    /// Never all 0.
    pub takes: Takes,
    /// Whether a move goes this far any number of times from 1 up, and not just once.
    pub repeats: bool,
}

/// What a move must leave in the piles that the names match.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Landing {
    /// For each name, the least that its pile keeps.
    pub least: Vec<u32>,
    /// A constant and a factor for each name's pile. Each such sum must be 0 or more.
    pub floors: Vec<(i64, Vec<i64>)>,
}

impl Landing {
    pub fn is_anywhere(&self) -> bool {
        self.floors.is_empty() && self.least.iter().all(|&least| least == 0)
    }
}

impl Rules {
    /// Whether the moves are just those of Nim, however they are written.
    #[doc(hidden)]
    pub fn take_any_from_one_heap(&self) -> bool {
        let is_nim = |rule: &Prepared| {
            let is_whole_ray = |cone: &Cone| {
                cone.legs == [Leg { takes: vec![1], repeats: true }] && cone.landing.is_anywhere()
            };
            let cones = rule.cones(Order::Heaps).filter(|(rule, _)| rule.guards().is_empty());
            cones.is_some_and(|(_, cones)| cones.iter().any(is_whole_ray))
        };
        // A rule that leaves one smaller heap in place of one heap adds nothing to Nim, if that rule cannot fail.
        let is_within = |rule: &Prepared| {
            rule.rule.names == 1 && rule.cones(Order::Heaps).is_some_and(|(rule, _)| rule.guards().is_empty())
        };
        self.order() == Order::Heaps
            && self.has_piles_alone()
            && self.prepared().iter().all(is_within)
            && self.prepared().iter().any(is_nim)
    }
}

impl Prepared {
    /// If some cones give just the rule's moves where its guards hold: the rule with all that can be a guard made
    /// one, and those cones. At least one leg repeats.
    pub fn cones(&self, order: Order) -> Option<(Self, Vec<Cone>)> {
        let (leading, later) = self.rule.conditions.split_at(self.guards().len());
        // Conditions that have cases cannot fail, so their order does not matter.
        let can_guard =
            |it: &&Condition| self.rule.free_needed(it.survey()) == 0 && cases::of_condition(it).is_some();
        let (hoisted, bounds): (Vec<_>, Vec<_>) = later.iter().partition(can_guard);
        let guards: Vec<Condition> = leading.iter().chain(hoisted).cloned().collect();

        let motion = Motion::of(&self.rule, order)?;
        let ranges = self.rule.free.iter().map(|free| cases::of_condition(&free.in_range()));
        let mut cones = Vec::new();
        for case in cases::all(ranges.chain(bounds.iter().copied().map(cases::of_condition)))? {
            cones.extend(motion.cones(&guards, &case)?);
            (cones.len() <= MAX_CONES).then_some(())?;
        }
        cones.sort_unstable();
        cones.dedup();
        let serves = cones.iter().flat_map(|cone| &cone.legs).any(|leg| leg.repeats);
        let rule = Rule {
            conditions: guards.into_iter().chain(bounds.into_iter().cloned()).collect(),
            ..self.rule.clone()
        };
        serves.then(|| (Self::new(self.line, rule, order), cones))
    }
}

/// How a rule's linear results depend on its free names.
struct Motion<'a> {
    rule: &'a Rule,
    places: bool,
    results: Vec<&'a Linear>,
    /// For each free name: how far the name makes a move go, which is never below 0.
    amounts: Vec<Linear>,
    /// For each matched name: what its pile loses for each amount, and then what the pile loses besides.
    losses: Vec<Vec<i64>>,
}

impl<'a> Motion<'a> {
    fn of(rule: &'a Rule, order: Order) -> Option<Self> {
        if rule.each || rule.results.len() != rule.names || !(1..=MAX_DIRECTIONS).contains(&rule.free.len()) {
            return None;
        }
        let results: Vec<&Linear> = rule.results.iter().map(Expression::linear).collect::<Option<_>>()?;
        // In `a -> b`, the free name is what stays, and not what goes.
        let amount = |slot: usize| match results.iter().position(|&result| *result == Linear::slot(slot)) {
            Some(name) => Linear::slot(FIRST_NAME + name).plus(-1, results[name]),
            None => Some(Linear::slot(slot)),
        };
        let amounts: Vec<Linear> = rule.free.iter().map(|free| amount(free.slot)).collect::<Option<_>>()?;
        let mut motion = Self { rule, places: order.has_places(), results, amounts, losses: Vec::new() };
        for (name, result) in rule.name_slots().zip(motion.results.clone()) {
            motion.losses.push(motion.in_amounts(&Linear::slot(name).plus(-1, result)?)?);
        }
        let mut prover = Prover::new(rule, motion.places, |_| false);
        motion
            .amounts
            .iter()
            .all(|it| prover.shows(&[], 0, &Expression::Linear(it.clone())))
            .then_some(motion)
    }

    /// The factor of each amount in `number`, and then its constant; if `number` depends on nothing else.
    fn in_amounts(&self, number: &Linear) -> Option<Vec<i64>> {
        let (mut rest, mut factors) = (number.clone(), Vec::new());
        for (free, amount) in self.rule.free.iter().zip(&self.amounts) {
            let factor = rest.factor(free.slot).checked_mul(amount.factor(free.slot))?;
            rest = rest.plus(factor.checked_neg()?, amount)?;
            factors.push(factor);
        }
        factors.push(rest.constant);
        rest.terms.is_empty().then_some(factors)
    }

    /// The constant of `number`, and the factor of each result; if `number` depends on nothing else.
    fn in_results(&self, number: &Linear) -> Option<(i64, Vec<i64>)> {
        // With each free name put in terms of its amount, a name's factor is that of the name's result.
        let mut by_names = number.clone();
        for (free, amount) in self.rule.free.iter().zip(&self.amounts) {
            let factor = by_names.factor(free.slot).checked_mul(amount.factor(free.slot))?;
            by_names = by_names.plus(factor.checked_neg()?, amount)?;
        }
        let factors: Vec<i64> = self.rule.name_slots().map(|name| by_names.factor(name)).collect();
        let mut parts = factors.iter().zip(&self.results);
        let rest = parts
            .try_fold(number.clone(), |rest, (factor, result)| rest.plus(factor.checked_neg()?, result))?;
        let is_small =
            factors.iter().chain([&rest.constant]).all(|number| number.unsigned_abs() <= MAX_FACTOR);
        (rest.terms.is_empty() && is_small).then_some((rest.constant, factors))
    }

    /// The cones of the moves for which `guards` hold and all `floors` are 0 or more.
    fn cones(&self, guards: &[Condition], floors: &[Linear]) -> Option<Vec<Cone>> {
        let mut landing = Landing { least: vec![0; self.rule.names], floors: Vec::new() };
        let (mut bounds, mut stated, mut others) = (Vec::new(), self.amounts.clone(), Vec::new());
        for floor in floors {
            if let Some(bound) = self.in_amounts(floor) {
                bounds.push(bound);
            } else if let Some((constant, factors)) = self.in_results(floor) {
                landing.demand(constant, factors);
            } else {
                others.push(Expression::Linear(floor.clone()));
                continue;
            }
            stated.push(floor.clone());
        }
        let stated =
            stated.into_iter().map(|floor| Condition::Sign(Expression::Linear(floor), [Equal, Greater]));
        let rule = Rule {
            conditions: guards.iter().cloned().chain(stated).collect(),
            free: Vec::new(),
            ..self.rule.clone()
        };
        let mut prover = Prover::new(&rule, self.places, |_| false);
        others.iter().all(|floor| prover.shows(&[], 0, floor)).then_some(())?;

        let Polyhedron { corners, directions } = Polyhedron::new(self.amounts.len(), &bounds)?;
        let mut directions: Vec<Takes> =
            directions.iter().map(|it| self.takes(it, 0)).collect::<Option<_>>()?;
        directions.retain(|takes| takes.iter().any(|&take| take > 0));
        // A standard order lets rules share the first legs of their cones.
        directions.sort_unstable_by_key(|takes| {
            (takes.iter().filter(|&&take| take > 0).count(), std::cmp::Reverse(takes.clone()))
        });
        directions.dedup();
        (directions.len() <= MAX_DIRECTIONS && corners.len() <= MAX_CONES).then_some(())?;
        let corners: Vec<Takes> = corners.iter().map(|it| self.takes(it, 1)).collect::<Option<_>>()?;
        let legs = corners.iter().flat_map(|corner| legs_from(corner, &directions));
        Some(legs.map(|legs| Cone { legs, landing: landing.clone() }).collect())
    }

    /// What each pile loses for these `amounts`, with so many times what it loses besides; if no pile gains.
    fn takes(&self, amounts: &Point, besides: i64) -> Option<Takes> {
        let take = |losses: &Vec<i64>| {
            let mut terms = losses.iter().zip(amounts.iter().chain([&besides]));
            u32::try_from(
                terms.try_fold(0i64, |sum, (loss, amount)| sum.checked_add(loss.checked_mul(*amount)?))?,
            )
            .ok()
        };
        self.losses.iter().map(take).collect()
    }
}

impl Landing {
    /// Adds a floor, unless every result meets that floor by being 0 or more.
    fn demand(&mut self, constant: i64, factors: Vec<i64>) {
        let named: Vec<usize> = (0..factors.len()).filter(|&name| factors[name] != 0).collect();
        match named[..] {
            _ if constant >= 0 && factors.iter().all(|&factor| factor >= 0) => {}
            [name] if factors[name] > 0 => {
                let least = constant.unsigned_abs().div_ceil(factors[name].unsigned_abs());
                self.least[name] = self.least[name].max(least as u32);
            }
            _ => self.floors.push((constant, factors)),
        }
    }
}

/// The legs of cones that together hold `corner` plus any multiples of `directions`, but not the move of nothing.
fn legs_from(corner: &Takes, directions: &[Takes]) -> Vec<Vec<Leg>> {
    // As much of the corner as possible becomes the first step of some directions, whose legs are then required.
    let rest = |required: usize| {
        let mut steps = (0..directions.len()).filter(|at| required >> at & 1 == 1).map(|at| &directions[at]);
        steps.try_fold(corner.clone(), |rest, step| {
            rest.iter().zip(step).map(|(a, b)| a.checked_sub(*b)).collect::<Option<Takes>>()
        })
    };
    let choices = (0..1 << directions.len()).filter_map(|required| Some((rest(required)?, required)));
    let size = |rest: &Takes| rest.iter().copied().map(u64::from).sum::<u64>();
    let (rest, required) = choices.min_by_key(|(rest, _)| size(rest)).unwrap_or_default();
    let legs = |chosen: usize| {
        let rays = (0..directions.len()).filter(|at| chosen >> at & 1 == 1);
        let once = (size(&rest) > 0).then(|| Leg { takes: rest.clone(), repeats: false });
        rays.map(|at| Leg { takes: directions[at].clone(), repeats: true }).chain(once).collect::<Vec<Leg>>()
    };
    let chosen = (0..1 << directions.len()).filter(|chosen| chosen & required == required);
    chosen.map(legs).filter(|legs| !legs.is_empty()).collect()
}
