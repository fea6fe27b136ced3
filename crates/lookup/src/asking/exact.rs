//! The value of a condition or a number at one position, however large the numbers on the way.

use heapbase_core::game::rules::query::{Query, Subject};
use heapbase_core::game::rules::{Condition, Expression, Operator, TOTAL, Undefined, Values};
use heapbase_core::text::wide_total;
use num_bigint::{BigInt, Sign};

/// The most bits in a power.
const MOST_BITS: u64 = 1 << 20;

/// A query, ready to be worked out at many positions.
pub struct Formula<F> {
    pub query: Query<F>,
    /// A bit for each slot that the query reads.
    reads: u64,
}

/// A whole number, which is on the heap only if it must be.
pub enum Number {
    Narrow(i64),
    Wide(BigInt),
}

impl<F> Formula<F> {
    /// How many of the first piles decide the value, with what all the piles have together.
    pub fn lettered_piles(&self) -> usize {
        let after =
            |&(_, subject): &(_, Subject)| if let Subject::Pile(place) = subject { place + 1 } else { 0 };
        self.query.names.iter().map(after).max().unwrap_or(0)
    }

    fn scene<'a>(&self, piles: &'a [i64], state: &[i64]) -> Result<Scene<'a>, Undefined> {
        Ok(Scene { values: self.query.values(piles, state, self.reads & !(1 << TOTAL))?, piles })
    }
}

impl Formula<Condition> {
    pub fn condition(query: Query<Condition>) -> Self {
        Self { reads: query.formula.survey().slots, query }
    }

    #[inline]
    pub fn holds(&self, piles: &[i64], state: &[i64]) -> Result<bool, Undefined> {
        let values = self.query.values(piles, state, self.reads);
        match values.and_then(|values| self.query.formula.holds(&values, &|size| piles.contains(&size))) {
            Err(Undefined::Overflow) => self.scene(piles, state)?.truth(&self.query.formula),
            truth => truth,
        }
    }
}

impl Formula<Expression> {
    pub fn number(query: Query<Expression>) -> Self {
        Self { reads: query.formula.survey().slots, query }
    }

    #[inline]
    pub fn value(&self, piles: &[i64], state: &[i64]) -> Result<Number, Undefined> {
        match self.query.values(piles, state, self.reads).and_then(|values| self.query.formula.value(&values))
        {
            Err(Undefined::Overflow) => {
                self.scene(piles, state)?.value(&self.query.formula).map(Number::Wide)
            }
            value => value.map(Number::Narrow),
        }
    }
}

/// A position, for arithmetic that does not overflow.
struct Scene<'a> {
    /// All but the total, which may not fit.
    values: Values,
    piles: &'a [i64],
}

impl Scene<'_> {
    fn truth(&self, condition: &Condition) -> Result<bool, Undefined> {
        let until = |parts: &[Condition], decisive: bool| {
            let mut truths = parts.iter().map(|part| self.truth(part));
            truths.find(|truth| *truth != Ok(!decisive)).unwrap_or(Ok(!decisive))
        };
        match condition {
            Condition::Sign(number, allowed) => Ok(allowed.contains(&self.value(number)?.cmp(&BigInt::ZERO))),
            Condition::Has(size) => {
                Ok(narrow(&self.value(size)?).is_ok_and(|size| self.piles.contains(&size)))
            }
            Condition::Prime(number) => Condition::Prime(Expression::number(narrow(&self.value(number)?)?))
                .holds(&self.values, &|_| false),
            Condition::Not(inner) => Ok(!self.truth(inner)?),
            Condition::All(parts) => until(parts, false),
            Condition::Any(parts) => until(parts, true),
        }
    }

    fn value(&self, expression: &Expression) -> Result<BigInt, Undefined> {
        match expression {
            Expression::Linear(linear) => {
                let name = |slot: usize| {
                    if slot == TOTAL { wide_total(self.piles) } else { self.values[slot].into() }
                };
                let terms = linear.terms.iter().map(|&(slot, factor)| BigInt::from(name(slot)) * factor);
                Ok(terms.sum::<BigInt>() + linear.constant)
            }
            Expression::Apply(operator, operands) => {
                apply(*operator, self.value(&operands[0])?, self.value(&operands[1])?)
            }
        }
    }
}

fn narrow(number: &BigInt) -> Result<i64, Undefined> {
    number.try_into().map_err(|_| Undefined::Overflow)
}

fn apply(operator: Operator, a: BigInt, b: BigInt) -> Result<BigInt, Undefined> {
    // A remainder has the sign of its divisor, and a quotient is rounded down.
    let remainder = || (&a % &b + &b) % &b;
    let gcd = || {
        let (mut x, mut y) = (a.magnitude().clone(), b.magnitude().clone());
        while y.bits() > 0 {
            (x, y) = (y.clone(), x % y);
        }
        BigInt::from(x)
    };
    Ok(match operator {
        Operator::Divide | Operator::Remainder if b.sign() == Sign::NoSign => {
            return Err(Undefined::DivisionByZero);
        }
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => (&a - remainder()) / &b,
        Operator::Remainder => remainder(),
        Operator::Min => a.min(b),
        Operator::Max => a.max(b),
        Operator::Xor => a ^ b,
        Operator::Distance => (a - b).magnitude().clone().into(),
        Operator::Gcd => gcd(),
        Operator::Lcm => BigInt::from((&a * &b).magnitude().clone()) / gcd().max(1.into()),
        Operator::Power if a.bits() > 1 && b.sign() != Sign::Minus => {
            let exponent =
                u32::try_from(b).ok().filter(|&exponent| u64::from(exponent) * a.bits() <= MOST_BITS);
            a.pow(exponent.ok_or(Undefined::Overflow)?)
        }
        Operator::Sqrt if a.sign() == Sign::Plus => a.sqrt(),
        Operator::Ones if a.sign() == Sign::Plus => a.magnitude().count_ones().into(),
        Operator::Power | Operator::Sqrt | Operator::Ones => operator.apply(narrow(&a)?, narrow(&b)?)?.into(),
    })
}
