//! A condition as *cases*, each a list of linear *floors*. The condition holds just where all the floors of some
//! case are 0 or more.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::expression::{Condition, Expression, Linear, Operator};

pub type Cases = Vec<Vec<Linear>>;

/// A condition that would have more cases than this counts as not linear.
pub const MAX_CASES: usize = 1024;
/// Up to this factor, the interpreter cannot overflow on a move that the cases allow.
const MAX_FACTOR: u64 = 1 << 24;

/// `None` unless the condition compares numbers that are linear but for `min`, `max`, `abs` and division by a constant.
pub fn of_condition(condition: &Condition) -> Option<Cases> {
    where_truth_is(condition, true)
}

/// The cases in which all of `parts` hold. A case that plainly cannot hold is left out.
pub fn all(parts: impl IntoIterator<Item = Option<Cases>>) -> Option<Cases> {
    parts.into_iter().try_fold(vec![Vec::new()], |cases: Cases, part| {
        let mut joined = pairs(&cases, &part?, |a, b| Some([&a[..], b].concat()))?;
        joined.retain(|case| case.iter().all(|floor| !floor.terms.is_empty() || floor.constant >= 0));
        Some(joined)
    })
}

fn where_truth_is(condition: &Condition, wanted: bool) -> Option<Cases> {
    match condition {
        Condition::Has(_) | Condition::Prime(_) => None,
        Condition::Not(inner) => where_truth_is(inner, !wanted),
        Condition::All(parts) | Condition::Any(parts) => {
            let each = parts.iter().map(|part| where_truth_is(part, wanted));
            if matches!(condition, Condition::All(_)) == wanted { all(each) } else { any(each) }
        }
        Condition::Sign(number, allowed) => {
            let allows = |sign: Ordering| allowed.contains(&sign) == wanted;
            match [Less, Equal, Greater].map(allows) {
                [true, false, true] => any([at_least(number, -1, 1), at_least(number, 1, 1)]),
                [true, equal, _] => at_least(number, -1, (!equal).into()),
                [false, equal, true] => at_least(number, 1, (!equal).into()),
                [false, _, false] => all([at_least(number, 1, 0), at_least(number, -1, 0)]),
            }
        }
    }
}

/// The cases in which `factor * number >= least`.
fn at_least(number: &Expression, factor: i64, least: i64) -> Option<Cases> {
    let floor = |part: &Quotient| part.dividend.plus(-least, &Linear::number(part.divisor));
    scaled(number, factor)?.iter().map(|parts| parts.iter().map(floor).collect()).collect()
}

fn any<T>(parts: impl IntoIterator<Item = Option<Vec<T>>>) -> Option<Vec<T>> {
    let each = parts.into_iter().collect::<Option<Vec<_>>>()?;
    Some(Vec::from_iter(each.into_iter().flatten())).filter(|cases| cases.len() <= MAX_CASES)
}

/// The join of each of `these` with each of `those`.
fn pairs<T>(these: &[T], those: &[T], join: impl Fn(&T, &T) -> Option<T>) -> Option<Vec<T>> {
    let joined = these.iter().flat_map(|this| those.iter().map(|that| join(this, that)));
    (these.len() * those.len() <= MAX_CASES).then(|| joined.collect())?
}

/// A linear form over a positive divisor, rounded down. The quotient is 0 or more just where the form is.
#[derive(Clone)]
struct Quotient {
    dividend: Linear,
    divisor: i64,
}

impl Quotient {
    fn whole(factor: i64, number: &Linear) -> Option<Self> {
        let dividend = Linear::default().plus(factor, number)?;
        let is_small = dividend.terms.iter().all(|term| term.1.unsigned_abs() <= MAX_FACTOR);
        is_small.then_some(Self { dividend, divisor: 1 })
    }

    /// `None` for the sum of two fractions, which is no quotient.
    fn plus(&self, other: &Self) -> Option<Self> {
        let (fraction, whole) = if other.divisor == 1 { (self, other) } else { (other, self) };
        let dividend =
            fraction.dividend.plus(fraction.divisor, &whole.dividend).filter(|_| whole.divisor == 1)?;
        Some(Self { dividend, ..*fraction })
    }

    /// This number over `divisor`, rounded up or down.
    fn divided(&self, divisor: i64, rounds_up: bool) -> Option<Self> {
        let raised = self.plus(&Self::whole(rounds_up.into(), &Linear::number(divisor - 1))?)?;
        Some(Self { divisor: raised.divisor.checked_mul(divisor)?, ..raised })
    }
}

/// A number, as the greatest over some lists of the least in each list.
type Extremes = Vec<Vec<Quotient>>;

/// `factor * number`.
fn scaled(number: &Expression, factor: i64) -> Option<Extremes> {
    let (operator, [a, b]) = match number {
        Expression::Linear(linear) => return Some(vec![vec![Quotient::whole(factor, linear)?]]),
        Expression::Apply(operator, operands) => (*operator, &**operands),
    };
    let sum = |a: Extremes, b: Extremes| pairs(&a, &b, |a, b| pairs(a, b, Quotient::plus));
    let extreme = |is_greatest: bool, [a, b]: [Option<Extremes>; 2]| match is_greatest {
        true => any([a, b]),
        false => pairs(&a?, &b?, |a, b| Some([&a[..], b].concat())),
    };
    match operator {
        Operator::Add => sum(scaled(a, factor)?, scaled(b, factor)?),
        Operator::Subtract => sum(scaled(a, factor)?, scaled(b, factor.checked_neg()?)?),
        Operator::Multiply => {
            let (times, other) =
                a.constant().map(|times| (times, b)).or(b.constant().map(|times| (times, a)))?;
            scaled(other, factor.checked_mul(times)?)
        }
        // Rounding keeps the order of numbers, and -(x rounded down) is -x rounded up.
        Operator::Divide if factor.unsigned_abs() == 1 => {
            let divisor = b.constant().filter(|&divisor| divisor > 0)?;
            let divided = |part: &Quotient| part.divided(divisor, factor < 0);
            scaled(a, factor)?.iter().map(|parts| parts.iter().map(divided).collect()).collect()
        }
        Operator::Max => extreme(factor > 0, [a, b].map(|part| scaled(part, factor))),
        Operator::Min => extreme(factor < 0, [a, b].map(|part| scaled(part, factor))),
        Operator::Distance => {
            let gap = a.clone().minus(b.clone());
            extreme(factor > 0, [scaled(&gap, factor), scaled(&gap, factor.checked_neg()?)])
        }
        Operator::Divide
        | Operator::Remainder
        | Operator::Power
        | Operator::Gcd
        | Operator::Lcm
        | Operator::Xor
        | Operator::Sqrt
        | Operator::Ones => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::super::expression::{FIRST_NAME, SLOTS};
    use super::*;

    fn numbers() -> impl Strategy<Value = Expression> {
        use Operator::{Add, Distance, Divide, Max, Min, Multiply, Subtract};
        let leaf = prop_oneof![
            (-4..5i64).prop_map(Expression::number),
            (FIRST_NAME..FIRST_NAME + 2).prop_map(Expression::slot)
        ];
        leaf.prop_recursive(3, 8, 2, |inner| {
            let operators = select(&[Add, Subtract, Multiply, Divide, Divide, Min, Max, Distance][..]);
            (operators, inner.clone(), inner, 1..5i64).prop_map(|(operator, a, b, divisor)| {
                Expression::apply(
                    operator,
                    a,
                    if operator == Divide { Expression::number(divisor) } else { b },
                )
            })
        })
    }

    fn conditions() -> impl Strategy<Value = Condition> {
        let sign = || select(&[Less, Equal, Greater][..]);
        let leaf =
            (numbers(), [sign(), sign()]).prop_map(|(number, allowed)| Condition::Sign(number, allowed));
        leaf.prop_recursive(2, 4, 2, |inner| {
            prop_oneof![
                inner.clone().prop_map(|inner| Condition::Not(Box::new(inner))),
                prop::collection::vec(inner.clone(), 2).prop_map(Condition::All),
                prop::collection::vec(inner, 2).prop_map(Condition::Any),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_cases_hold_just_where_the_condition_does(condition in conditions()) {
            let cases = of_condition(&condition);
            prop_assume!(cases.is_some());
            for point in 0..81 {
                let mut values = [0; SLOTS];
                (values[FIRST_NAME], values[FIRST_NAME + 1]) = (point / 9 - 3, point % 9 - 3);
                let holds = |floor: &Linear| Expression::Linear(floor.clone()).value(&values).unwrap() >= 0;
                let in_a_case = cases.iter().flatten().any(|case| case.iter().all(holds));
                prop_assert_eq!(Ok(in_a_case), condition.holds(&values, &|_| false));
            }
        }
    }
}
