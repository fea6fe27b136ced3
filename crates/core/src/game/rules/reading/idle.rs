//! Refuses a rule whose text shows that it never gives a move.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::line::Line;
use super::ranges::{is_impossible, without_not};
use crate::game::rules::error::Mistake;
use crate::game::rules::expression::{Condition, Expression, Operator, SLOTS};
use crate::game::rules::numbers::gcd;
use crate::game::rules::parse::Written;
use crate::game::rules::printing::Printer;
use crate::game::rules::rule::Rule;
use crate::game::rules::settings::Settings;

/// Remainders are tried one by one if they repeat within this many values.
const LONGEST_PERIOD: u64 = 1000;

pub fn check(line: &Line, written: &Written, settings: &Settings) -> Result<(), Mistake> {
    let rule = &written.rule;
    if !rule.is_pass()
        && rule.keeps_state()
        && rule.results.iter().cloned().eq(rule.name_slots().map(Expression::slot))
    {
        return line.refuse(line.arrow(), "this rule never gives a move, since it changes nothing", &[]);
    }
    let conditions = rule.conditions.iter().map(|condition| either_side(without_not(condition))).collect();
    if !is_impossible(&Rule { conditions, ..rule.clone() }, settings) && !remainders_clash(rule) {
        return Ok(());
    }
    if let Some((at, corrected)) = (0..line.len()).find_map(|at| Some((at, positive_remainder(line, at)?))) {
        return line.refuse(at, "this rule never gives a move, since a remainder is 0 or more", &[corrected]);
    }
    let reason = "this rule never gives a move: no values meet all its ranges and conditions, and leave each result 0 or more";
    let at = if line.results_end() < line.len() { line.results_end() } else { line.arrow() };
    let corrections =
        Vec::from_iter(as_choices(rule).map(|rule| Printer::new(&written.names, settings).rule(&rule)));
    line.refuse(at, reason, &[]).map_err(|mistake| Mistake { corrections, ..mistake })
}

/// `k < 1 or k > 1` for `k != 1`, since the prover learns nothing from a `!=`.
fn either_side(condition: Condition) -> Condition {
    let Condition::Sign(number, [Less, Greater]) = &condition else { return condition };
    Condition::Any([Less, Greater].map(|side| Condition::Sign(number.clone(), [side; 2])).into())
}

/// Whether no value of some name meets the conditions on its remainders, as in `k is odd and k is even`.
fn remainders_clash(rule: &Rule) -> bool {
    (0..SLOTS).any(|slot| {
        let periodic = rule.conditions.iter().filter_map(|condition| match condition {
            Condition::Sign(number, _) if number.survey().slots == 1 << slot => {
                Some((condition, period(number)?))
            }
            _ => None,
        });
        let (conditions, periods): (Vec<_>, Vec<_>) = periodic.unzip();
        let fails = |value: u64| {
            conditions
                .iter()
                .any(|condition| condition.holds(&[value as i64; SLOTS], &|_| false) == Ok(false))
        };
        periods.into_iter().try_fold(1, common_period).is_some_and(|period| (0..period).all(fails))
    })
}

/// A step in its one name that leaves `number` the same, if the name is only in remainders.
fn period(number: &Expression) -> Option<u64> {
    match number {
        Expression::Linear(_) => number.constant().map(|_| 1),
        Expression::Apply(Operator::Remainder, operands) if operands[0].linear().is_some() => {
            operands[1].constant()?.try_into().ok().filter(|&modulus| modulus > 0)
        }
        Expression::Apply(_, operands) => common_period(period(&operands[0])?, period(&operands[1])?),
    }
}

fn common_period(a: u64, b: u64) -> Option<u64> {
    (a / gcd(a, b)).checked_mul(b).filter(|&period| period <= LONGEST_PERIOD)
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
