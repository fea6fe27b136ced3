//! What holds of every move of a rule, as its text shows. A trait that is not shown counts as absent.

use super::expression::Expression;
use super::prover::{Prover, matched};
use super::rule::Rule;
use crate::value::Order;

#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// Each result is at most a matched pile of its own, so the child fits under its parent.
    pub fits: bool,
    /// The move takes a counter.
    pub takes: bool,
    /// The total does not rise.
    pub keeps: bool,
    /// The moves depend on the matched piles alone, which are as many as the names.
    pub local: bool,
}

impl Traits {
    pub fn of(rule: &Rule, order: Order) -> Self {
        let matched = Expression::Linear(matched(rule));
        let mut prover = Prover::new(rule, order.keeps_zeros(), |_| false);
        let fits = fits(rule, !order.is_of_heaps(), &mut prover);
        let changes_piles = !rule.is_pass() && rule.keeps_state();
        let takes = fits && changes_piles || prover.shows(&rule.results, 1, &matched);
        let keeps = fits || takes || prover.shows(&rule.results, 0, &matched);

        // An unstated range ends at the total, which has no say if the matched piles end it sooner.
        let mut prover = Prover::new(rule, order.keeps_zeros(), |depth| rule.free[depth].unstated);
        let mut unstated = rule.free.iter().filter(|free| free.unstated);
        let local = !rule.each
            && !rule.survey().looks_around()
            && unstated.all(|free| prover.shows(&[Expression::slot(free.slot)], 0, &matched));
        Self { fits, takes, keeps, local }
    }
}

fn fits(rule: &Rule, places: bool, prover: &mut Prover) -> bool {
    let mut unclaimed: Vec<_> = rule.name_slots().collect();
    rule.results.iter().filter(|result| places || result.constant() != Some(0)).all(|result| {
        // A result most likely belongs to a heap that it mentions.
        unclaimed.sort_by_key(|&name| !places && !result.survey().reads(name));
        let mut candidates = unclaimed.iter().take(if places { 1 } else { rule.names });
        let claimed = candidates
            .position(|&name| prover.shows(std::slice::from_ref(result), 0, &Expression::slot(name)));
        claimed.map(|name| unclaimed.remove(name)).is_some()
    })
}
