//! Answers by a game's proved rule.

use heapbase_core::game::Theorem;
use heapbase_core::{Metric, Outcome, Value};

use super::question::Question;
use super::solution::{Method, Solution, best_winning, canonical, seats};
use crate::error::Error;

/// A game cannot be stopped from giving its moves, so they are not tried if it says that there may be more.
/// Its bound is within twice the truth, and so they are then too many to list.
const MOST_TRIED: u64 = 4_000_000;

/// The game's rule, if it gives this metric under the play asked for.
pub fn giving(question: &Question, metric: Metric) -> Option<Theorem> {
    let rule = question.game.facts().theorem.filter(|rule| (rule.outcome)(&[], question.play).is_some())?;
    (metric == Metric::Outcome || metric == Metric::Grundy && rule.grundy.is_some()).then_some(rule)
}

pub fn solve(question: &Question, rule: Theorem, metric: Metric) -> Result<Solution, Error> {
    let value_of = |position: &[u32]| {
        let piles = canonical(question.game.order(), position);
        let outcome = (rule.outcome)(&piles, question.play).unwrap_or(Outcome::Win);
        Ok(Value::new(outcome, metric, rule.grundy.map_or(0, |grundy| grundy(&piles, question.play))))
    };
    let question = &Question { most_listed: question.most_listed.min(MOST_TRIED), ..*question };
    let winning = || best_winning(question, &seats(question), value_of, rule.candidates);
    Ok(Solution::new(question, Method::Theorem, format!("By {}.", rule.name), value_of, winning)?)
}
