//! A rule, with all that can be worked out before a position is known.

use super::expression::{Condition, Expression, FIRST_NAME, INDEX, Slot};
use super::narrowing::Narrowing;
use super::rule::{Free, Rule};
use super::traits::Traits;
use crate::value::Order;

/// A rule, with what makes it quick to try.
#[derive(Clone, Debug)]
pub struct Prepared {
    pub line: usize,
    pub rule: Rule,
    pub traits: Traits,
    /// For each name, whether exchanging it with the one before gives the same moves.
    pub mirrors: Vec<bool>,
    /// One for each free name.
    pub(super) levels: Vec<Level>,
    guards: usize,
    /// How many of the guards read neither a matched pile nor its place. They hold for all choices of piles or for none.
    pub(super) common_guards: usize,
    /// What each result and then each [effect](Rule::effects) gains as the last free name goes up by one, if all
    /// that is constant, and the last conditions hold all along a range if they hold at its ends.
    pub(super) slopes: Option<Vec<i64>>,
    pub(super) terms: u64,
    pub(super) searches: bool,
}

/// The loop over one free name.
#[derive(Clone, Debug)]
pub(super) struct Level {
    /// For a state with no number below 0, and for any state.
    pub narrowings: [Narrowing; 2],
    /// What to try once the name has a value.
    pub conditions: Vec<Condition>,
}

impl Prepared {
    pub fn new(line: usize, rule: Rule, order: Order) -> Self {
        let early = |depth| {
            rule.conditions.iter().take_while(|part| rule.free_needed(part.survey()) <= depth).count()
        };
        let level = |(depth, free): (usize, &Free)| {
            // One of the piles that `each` matches gives a range, which the others must then allow.
            let by_pile = rule.each && free.range.parts().iter().any(|part| part.survey().reads(FIRST_NAME));
            let own = rule.conditions[early(depth)..early(depth + 1)].iter().cloned();
            Level {
                narrowings: [false, true].map(|signed_state| Narrowing::new(&rule, depth, signed_state)),
                conditions: by_pile.then(|| free.in_range()).into_iter().chain(own).collect(),
            }
        };
        let levels: Vec<Level> = rule.free.iter().enumerate().map(level).collect();
        let is_common =
            |guard: &&Condition| !rule.name_slots().chain([INDEX]).any(|slot| guard.survey().reads(slot));
        let ranges =
            rule.free.iter().flat_map(|free| free.range.parts()).filter(|part| part.constant().is_some());
        Self {
            line,
            traits: Traits::of(&rule, order),
            mirrors: (0..rule.names).map(|name| name > 0 && mirrors(&rule, name)).collect(),
            guards: early(0),
            common_guards: rule.conditions[..early(0)].iter().take_while(is_common).count(),
            slopes: rule
                .free
                .last()
                .zip(levels.last())
                .and_then(|(last, level)| slopes(&rule, last.slot, level)),
            levels,
            terms: (rule.survey().terms - ranges.count().min(rule.survey().terms - 1)) as u64,
            searches: rule.survey().searches,
            rule,
        }
    }

    /// The first conditions, as far as they read no free name.
    #[inline]
    pub fn guards(&self) -> &[Condition] {
        &self.rule.conditions[..self.guards]
    }
}

fn slopes(rule: &Rule, slot: Slot, level: &Level) -> Option<Vec<i64>> {
    let is_steady = |floor: &Expression| floor.slope(slot).is_some();
    let is_convex =
        |condition: &Condition| condition.exact_floors().is_some_and(|floors| floors.iter().all(is_steady));
    level.conditions.iter().all(is_convex).then_some(())?;
    rule.results.iter().chain(rule.effects()).map(|number| number.slope(slot)).collect()
}

fn mirrors(rule: &Rule, name: usize) -> bool {
    let slot = FIRST_NAME + name - 1;
    let (mut results, mut exchanged) =
        (rule.results.clone(), Vec::from_iter(rule.results.iter().map(|result| result.exchanged(slot))));
    results.sort_unstable();
    exchanged.sort_unstable();
    let rest = Rule { results: Vec::new(), ..rule.clone() }.survey();
    results == exchanged && !rest.reads(slot) && !rest.reads(slot + 1)
}
