//! A condition as *cases*, each a list of linear *floors*. The condition holds just where all the floors of some
//! case are 0 or more.

use std::cmp::Ordering::{Greater, Less};

use super::expression::{Condition, Expression, Linear, Operator};
use super::rule::{Free, Range};

pub type Cases = Vec<Vec<Linear>>;

/// A condition of more cases than this has none.
const MAX_CASES: usize = 64;

/// The cases in which all of `parts` hold.
pub fn all(parts: impl IntoIterator<Item = Option<Cases>>) -> Option<Cases> {
    parts
        .into_iter()
        .try_fold(vec![Vec::new()], |cases, part| pairs(&cases, &part?, |a, b| Some([a, b].concat())))
}

fn any(parts: impl IntoIterator<Item = Option<Cases>>) -> Option<Cases> {
    Some(parts.into_iter().collect::<Option<Vec<_>>>()?.concat()).filter(|cases| cases.len() <= MAX_CASES)
}

fn pairs(a: &Cases, b: &Cases, join: impl Fn(&[Linear], &[Linear]) -> Option<Vec<Linear>>) -> Option<Cases> {
    let joined = a.iter().flat_map(|a| b.iter().map(|b| join(a, b)));
    (a.len() * b.len() <= MAX_CASES).then(|| joined.collect())?
}

/// `None` unless the condition compares numbers that are linear but for `min`, `max` and `abs`.
pub fn of_condition(condition: &Condition) -> Option<Cases> {
    match condition {
        Condition::Sign(number, allowed) if allowed.contains(&Less) && allowed.contains(&Greater) => {
            any([Less, Greater].map(|sign| of_condition(&Condition::Sign(number.clone(), [sign; 2]))))
        }
        Condition::Sign(..) => all(condition.floors().iter().map(|floor| scaled(floor, 1))),
        Condition::All(parts) => all(parts.iter().map(of_condition)),
        Condition::Any(parts) => any(parts.iter().map(of_condition)),
        Condition::Has(_) | Condition::Not(_) => None,
    }
}

/// The cases in which a free name is in its range.
pub fn of_range(free: &Free) -> Option<Cases> {
    let between = |low: &Expression, high: &Expression| {
        let name = Expression::slot(free.slot);
        all([name.clone().minus(low.clone()), high.clone().minus(name)].map(|floor| scaled(&floor, 1)))
    };
    match &free.range {
        Range::Between([low, high]) => between(low, high),
        Range::Among(members) => any(members.iter().map(|member| between(member, member))),
    }
}

/// `factor * number`, as the greatest over some cases of the least over their floors.
fn scaled(number: &Expression, factor: i64) -> Option<Cases> {
    let (operator, [a, b]) = match number {
        Expression::Linear(linear) => return Some(vec![vec![Linear::default().plus(factor, linear)?]]),
        Expression::Apply(operator, operands) => (*operator, &**operands),
    };
    let sum = |a: Option<Cases>, b: Option<Cases>| {
        let sums = |a: &[Linear], b: &[Linear]| {
            let sums = a.iter().flat_map(|a| b.iter().map(|b| a.plus(1, b)));
            (a.len() * b.len() <= MAX_CASES).then(|| sums.collect())?
        };
        pairs(&a?, &b?, sums)
    };
    let extreme =
        |is_greatest: bool, parts: [Option<Cases>; 2]| if is_greatest { any(parts) } else { all(parts) };
    match operator {
        Operator::Add => sum(scaled(a, factor), scaled(b, factor)),
        Operator::Subtract => sum(scaled(a, factor), scaled(b, factor.checked_neg()?)),
        Operator::Multiply => {
            let (times, other) =
                a.constant().map(|times| (times, b)).or(b.constant().map(|times| (times, a)))?;
            scaled(other, factor.checked_mul(times)?)
        }
        Operator::Max => extreme(factor > 0, [a, b].map(|part| scaled(part, factor))),
        Operator::Min => extreme(factor < 0, [a, b].map(|part| scaled(part, factor))),
        Operator::Distance => {
            let gap = a.linear()?.plus(-1, b.linear()?)?;
            let side = |factor: i64| Some(vec![vec![Linear::default().plus(factor, &gap)?]]);
            extreme(factor > 0, [side(factor), side(factor.checked_neg()?)])
        }
        Operator::Divide | Operator::Remainder | Operator::Power | Operator::Gcd | Operator::Xor => None,
    }
}
