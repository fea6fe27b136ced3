//! Tells from the text of some rules whether automata can state them.
//!
//! A number is *small* if it has just a few values, whatever the piles are: a constant, `count`, or a name with a short
//! range. Any function of small numbers is a list of cases. Other numbers may only be combined linearly.

use heapbase_core::Rules;
use heapbase_core::game::rules::{
    COUNT, Condition, Expression, Free, INDEX, LENGTH, Operator, Range, Rule, SIZE,
};

use crate::error::Error;
use crate::term::why_nonlinear;

/// The slots that are always small, as bits.
const SMALL_WORDS: u64 = 1 << COUNT | 1 << INDEX | 1 << LENGTH | 1 << SIZE;
/// The most values of a range that is tried value by value.
const MOST_VALUES: i64 = 256;

/// What the text shows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Survey {
    /// Whether it has the xor of a number that is not small.
    pub has_xor: bool,
}

/// Fails with the first line that no automaton on so many `piles` states, and the reason.
pub fn survey(rules: &Rules, piles: usize) -> Result<Survey, Error> {
    let mut survey = Survey::default();
    for opening in rules.openings() {
        survey.number(&opening.value, SMALL_WORDS).map_err(at(opening.line))?;
    }
    for end in rules.ends() {
        survey.condition(&end.condition, SMALL_WORDS).map_err(at(end.line))?;
    }
    for prepared in rules.prepared().iter().filter(|prepared| prepared.rule.names <= piles) {
        let rule = &prepared.rule;
        if rule.results.len() > rule.names {
            return Err(at(prepared.line)("it adds piles, and an automaton reads a fixed number of them"));
        }
        survey.rule(rule, needs_values(rule)).map_err(at(prepared.line))?;
    }
    Ok(survey)
}

/// The error for a reason that concerns this `line`.
pub(super) fn at(line: usize) -> impl Fn(&str) -> Error {
    move |reason| Error::OutOfReach(format!("line {line}: {reason}"))
}

/// Whether `rule` is linear only if its short ranges are tried value by value.
pub(super) fn needs_values(rule: &Rule) -> bool {
    Survey::default().rule(rule, false).is_err()
}

/// The values of a free name, if they are listed, or if they are few and wanted `by_value`.
pub(super) fn values(free: &Free, by_value: bool) -> Option<Vec<Expression>> {
    let (low, high, divided) = match &free.range {
        Range::Among(members) => return Some(members.clone()),
        Range::Between([low, high]) if by_value => (low.constant()?, high.constant()?, 0),
        Range::Between(_) => return None,
        Range::Divisors(number) => (1, number.constant()?, number.constant()?),
    };
    let values = (low..=high).filter(|&value| divided == 0 || divided % value == 0).map(Expression::number);
    (high.saturating_sub(low) < MOST_VALUES).then(|| values.collect())
}

fn is_small(number: &Expression, small: u64) -> bool {
    number.survey().slots & !small == 0
}

impl Survey {
    fn rule(&mut self, rule: &Rule, by_value: bool) -> Result<(), &'static str> {
        let mut small = SMALL_WORDS;
        for free in &rule.free {
            free.range.parts().iter().try_for_each(|part| self.number(part, small))?;
            match values(free, by_value) {
                Some(values) => {
                    small |= u64::from(values.iter().all(|value| is_small(value, small))) << free.slot
                }
                None if matches!(free.range, Range::Divisors(_)) => {
                    return Err("it takes the divisors of an unknown");
                }
                None => {}
            }
        }
        let mut numbers = rule.results.iter().chain(rule.then.iter().map(|(_, value)| value));
        numbers.try_for_each(|number| self.number(number, small))?;
        rule.conditions.iter().try_for_each(|condition| self.condition(condition, small))
    }

    fn condition(&mut self, condition: &Condition, small: u64) -> Result<(), &'static str> {
        match condition {
            Condition::Prime(number) if !is_small(number, small) => Err(crate::formula::PRIME_OF_UNKNOWN),
            Condition::Sign(number, _) | Condition::Has(number) | Condition::Prime(number) => {
                self.number(number, small)
            }
            Condition::Not(inner) => self.condition(inner, small),
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().try_for_each(|part| self.condition(part, small))
            }
        }
    }

    fn number(&mut self, number: &Expression, small: u64) -> Result<(), &'static str> {
        use Operator::{Add, Distance, Divide, Max, Min, Multiply, Remainder, Subtract, Xor};
        let Expression::Apply(operator, operands) = number else { return Ok(()) };
        operands.iter().try_for_each(|operand| self.number(operand, small))?;
        match (operator, operands.each_ref().map(|operand| is_small(operand, small))) {
            (_, [true, true]) | (Add | Subtract | Min | Max | Distance, _) => {}
            (Multiply, [true, _] | [_, true]) | (Divide | Remainder, [_, true]) => {}
            (Xor, _) => self.has_xor = true,
            _ => return Err(why_nonlinear(*operator)),
        }
        Ok(())
    }
}
