//! A rule, with all that can be worked out before a position is known.

use super::expression::{Condition, FIRST_NAME, INDEX, LENGTH, SLOTS, Survey};
use super::narrowing::Narrowing;
use super::rule::{Free, Rule};
use super::sweep::{Exchange, Sweep};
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
    /// How many of the guards read no matched pile.
    pub(super) place_guards: usize,
    /// If those guards read only `index` and `length`: for each short length, a bit for each start that they allow.
    pub(super) starts: Vec<u32>,
    pub(super) sweep: Option<Sweep>,
    pub(super) exchange: Option<Exchange>,
    /// Whether each child is a move, even if it has the position's total.
    pub(super) always_moves: bool,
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
        let guards = &rule.conditions[..early(0)];
        let is_by_place = |guard: &&Condition| !rule.name_slots().any(|slot| guard.survey().reads(slot));
        let by_place = &guards[..guards.iter().take_while(is_by_place).count()];
        let common_guards = by_place.iter().take_while(|guard| !guard.survey().reads(INDEX)).count();
        let last_conditions = &rule.conditions[early(rule.free.len().saturating_sub(1))..];
        let ranges =
            rule.free.iter().flat_map(|free| free.range.parts()).filter(|part| part.constant().is_some());
        Self {
            line,
            traits: Traits::of(&rule, order),
            mirrors: (0..rule.names).map(|name| name > 0 && mirrors(&rule, name)).collect(),
            guards: guards.len(),
            common_guards,
            place_guards: by_place.len(),
            starts: starts(&by_place[common_guards..]).unwrap_or_default(),
            sweep: Sweep::new(&rule, last_conditions, order.keeps_zeros()),
            exchange: Exchange::new(&rule, common_guards),
            always_moves: rule.is_pass() || rule.results.len() < rule.names && !order.keeps_zeros(),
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

/// See [`Prepared::starts`].
fn starts(guards: &[Condition]) -> Option<Vec<u32>> {
    let (survey, all) =
        (Survey::above(guards.iter().map(Condition::survey)), Condition::All(guards.to_vec()));
    (survey.slots & !(1 << LENGTH) == 1 << INDEX && !survey.searches).then_some(())?;
    let mut values = [0; SLOTS];
    let of_length = |length: i64| {
        (0..length).try_fold(0, |starts, start| {
            (values[LENGTH], values[INDEX]) = (length, start + 1);
            Some(starts | u32::from(all.holds(&values, &|_| false).ok()?) << start)
        })
    };
    (0..=u32::BITS.into()).map(of_length).collect()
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
