//! Refuses a rule whose text shows that no position meets it.

use std::cmp::Ordering::Equal;

use super::line::Line;
use super::ranges::{is_impossible, without_not};
use crate::game::rules::error::Mistake;
use crate::game::rules::expression::Condition;
use crate::game::rules::parse::Written;
use crate::game::rules::printing::Printer;
use crate::game::rules::rule::Rule;

pub fn check(line: &Line, written: &Written, places: bool) -> Result<(), Mistake> {
    let rule = &written.rule;
    if !is_impossible(
        &Rule { conditions: rule.conditions.iter().map(without_not).collect(), ..rule.clone() },
        places,
    ) {
        return Ok(());
    }
    if let Some((at, corrected)) = (0..line.len()).find_map(|at| Some((at, positive_remainder(line, at)?))) {
        return line.refuse(at, "this rule never gives a move, since a remainder is 0 or more", &[corrected]);
    }
    let reason = "this rule never gives a move: no values meet all its ranges and conditions, and leave each result 0 or more";
    let at = if line.results_end() < line.len() { line.results_end() } else { line.arrow() };
    let corrections = Vec::from_iter(as_choices(rule).map(|rule| Printer::new(&written.names).rule(&rule)));
    line.refuse(at, reason, &[]).map_err(|mistake| Mistake { corrections, ..mistake })
}

/// `a % 3 = 2` for `a % 3 = -1`, whose minus is at `at`.
fn positive_remainder(line: &Line, at: usize) -> Option<Line> {
    let is_residue = line[at].is("-") && line.back(at, 1).is("=") && line.back(at, 3).is_any(&["%", "mod"]);
    let (modulus, size) =
        (line.back(at, 2).text.parse::<i64>().ok()?, line.at(at + 1).text.parse::<i64>().ok()?);
    let residue = (-size).checked_rem_euclid(modulus)?;
    (is_residue && line.phrase(at).end == at + 2).then(|| line.with(at..at + 2, &residue.to_string(), &[]))
}

/// `k = 1 or k = 2` for `k = 1 and k = 2`, if the conditions are all equations in the same names.
fn as_choices(rule: &Rule) -> Option<Rule> {
    let [first, _, ..] = &rule.conditions[..] else { return None };
    let is_choice = |condition: &Condition| {
        matches!(condition, Condition::Sign(_, [Equal, Equal]))
            && condition.survey().slots == first.survey().slots
    };
    let choices = vec![Condition::Any(rule.conditions.clone())];
    rule.conditions.iter().all(is_choice).then(|| Rule { conditions: choices, ..rule.clone() })
}
