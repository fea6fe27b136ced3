//! Answers by a game's proved rule.

use heapbase_core::game::{Theorem, theorem_of};
use heapbase_core::text::{narrowed, widened};
use heapbase_core::{Metric, Value};

use super::question::Question;
use super::solution::{Solution, Way, best_winning, canonical, seats};
use crate::error::Error;

/// A game cannot be stopped while it gives its moves, so the moves are not tried where the game's bound on their
/// number is above this. The bound is at most twice the number, so the moves are then too many to list.
const MOST_TRIED: u64 = 4_000_000;

/// The game's rule, if that rule gives this metric under the play asked for. Rules with just Nim's moves have Nim's rule.
pub fn giving(question: &Question, metric: Metric) -> Option<Theorem> {
    let rule = theorem_of(question.game)?;
    (metric == Metric::Outcome || metric == Metric::Grundy && rule.grundy.is_some()).then_some(rule)
}

pub fn solve(question: &Question, rule: Theorem, metric: Metric) -> Result<Solution, Error> {
    let value_of = |position: &[u32]| {
        let piles = widened(&canonical(question.game.order(), position));
        let outcome = (rule.outcome)(&piles, question.play);
        Ok(Value::wide(outcome, metric, rule.grundy.map_or(0, |grundy| grundy(&piles, question.play))))
    };
    let question = &Question { most_listed: question.most_listed.min(MOST_TRIED), ..*question };
    let winning = || {
        best_winning(question, &seats(question), value_of, |piles, sink| {
            (rule.candidates)(&widened(piles), &mut |child| sink(&narrowed(child).unwrap_or_default()))
        })
    };
    Ok(Solution::new(question, Way::Theorem, format!("By {}.", rule.name), value_of, winning)?)
}
