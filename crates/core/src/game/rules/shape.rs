//! Rules whose moves can be listed once, and then be made from many positions.

use super::expression::{FIRST_NAME, INDEX};
use super::interpreter::MAX_STEPS;
use super::narrow::{COUNTING_STEPS, Interpreter};
use super::prepared::Prepared;
use super::rule::Rule;
use crate::game::Sink;
use crate::value::Order;

/// What a move takes from the pile of each name.
pub type Takes = Vec<u32>;

impl Prepared {
    /// What each move takes from piles of up to `height`, if the piles have no say in it but to be
    /// large enough, and there are at most `most` such steps.
    pub fn steps(&self, height: u32, most: u64) -> Option<Vec<Takes>> {
        let rule = &self.rule;
        let unnamed = |slots: u64| rule.name_slots().chain([INDEX]).all(|slot| slots >> slot & 1 == 0);
        let mut results = rule.results.iter().zip(rule.name_slots());
        let fixed = rule.results.len() == rule.names
            && self.is_blind()
            && unnamed(Rule { results: Vec::new(), ..rule.clone() }.survey().slots)
            && results.all(|(result, name)| result.is_shift_of(name, &unnamed));
        let children = fixed.then(|| self.children(&vec![height; rule.names], most))??;
        children.iter().map(|child| child.iter().map(|&left| height.checked_sub(left)).collect()).collect()
    }

    /// Whether the moves depend on the sizes of the matched piles alone, and not on their places.
    pub fn is_blind(&self) -> bool {
        self.traits.local && self.rule.survey().slots.trailing_zeros() as usize >= FIRST_NAME
    }

    /// The different results where the names are `sizes`, unless that fails or takes more than `most` tries.
    pub fn children(&self, sizes: &[u32], most: u64) -> Option<Vec<Vec<u32>>> {
        let mut counter = Interpreter::new(Order::Line, sizes, MAX_STEPS.min(64 * most), None);
        counter.on(self, 0..sizes.len()).ok().filter(|()| counter.tries() <= most)?;
        let mut children = Vec::new();
        let sink: &mut Sink = &mut |child| children.push(child.to_vec());
        Interpreter::new(Order::Line, sizes, MAX_STEPS, Some(sink)).on(self, 0..sizes.len()).ok()?;
        children.sort_unstable();
        children.dedup();
        Some(children)
    }

    /// About how many moves it tries with its names on `places`, or on all.
    pub fn tries(&self, order: Order, piles: &[u32], places: Option<&[usize]>) -> u64 {
        let mut counter = Interpreter::new(order, piles, COUNTING_STEPS, None);
        _ = match places {
            Some(places) => counter.on(self, places.iter().copied()),
            None => counter.everywhere(self),
        };
        counter.tries()
    }
}
