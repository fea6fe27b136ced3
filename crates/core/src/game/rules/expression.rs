//! Numbers and conditions, and their values.

use std::cmp::Ordering;

use super::numbers::{gcd, is_prime};

/// Where a name's value is kept. The words come first, then the state, the parameters and a rule's own names.
pub type Slot = usize;
pub const TOTAL: Slot = 0;
pub const COUNT: Slot = 1;
pub const LARGEST: Slot = 2;
pub const INDEX: Slot = 3;
pub const LENGTH: Slot = 4;
pub const SMALLEST: Slot = 5;
pub const SIZE: Slot = 6;
pub const FIRST_STATE: Slot = 7;
/// A parameter has a slot only while a text is read or explained. In a game's rules it is a number.
pub const FIRST_PARAMETER: Slot = FIRST_STATE + MAX_NAMED;
pub const FIRST_NAME: Slot = FIRST_PARAMETER + MAX_NAMED;
pub const SLOTS: usize = FIRST_NAME + MAX_NAMES;

/// The most names of state in a file, and the most parameters.
pub const MAX_NAMED: usize = 8;
/// The most names in a rule, matched and free.
pub const MAX_NAMES: usize = 24;

/// The value in each slot.
pub type Values = [i64; SLOTS];

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undefined {
    #[error("division by zero")]
    DivisionByZero,
    #[error("overflow: a number does not fit 64 bits")]
    Overflow,
    #[error("a negative power")]
    NegativePower,
    #[error("the square root of a negative number")]
    NegativeRoot,
    #[error("the binary ones of a negative number")]
    NegativeOnes,
}

/// A constant, plus a multiple of each of some slots. Those are ascending, and no multiple is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Linear {
    pub constant: i64,
    pub terms: Vec<(Slot, i64)>,
}

impl Linear {
    pub fn number(constant: i64) -> Self {
        Self { constant, terms: Vec::new() }
    }

    pub fn slot(slot: Slot) -> Self {
        Self { constant: 0, terms: vec![(slot, 1)] }
    }

    pub fn factor(&self, slot: Slot) -> i64 {
        self.terms.iter().find(|term| term.0 == slot).map_or(0, |term| term.1)
    }

    /// `self + times * other`, unless that overflows.
    pub fn plus(&self, times: i64, other: &Self) -> Option<Self> {
        let mut sum = self.clone();
        sum.constant = sum.constant.checked_add(times.checked_mul(other.constant)?)?;
        for &(slot, factor) in &other.terms {
            let added = times.checked_mul(factor)?;
            match sum.terms.binary_search_by_key(&slot, |term| term.0) {
                Ok(at) => sum.terms[at].1 = sum.terms[at].1.checked_add(added)?,
                Err(at) => sum.terms.insert(at, (slot, added)),
            }
        }
        sum.terms.retain(|term| term.1 != 0);
        Some(sum)
    }

    #[inline(always)]
    pub fn value<N: Whole>(&self, values: &Values) -> Option<N> {
        let add = |sum: N, &(slot, factor): &(Slot, i64)| {
            N::sum(sum, N::product(factor.into(), values[slot].into())?)
        };
        self.terms.iter().try_fold(self.constant.into(), add)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    Lcm,
    Xor,
    /// `abs(a - b)`.
    Distance,
    /// Of the first operand, rounded down. The second is 0.
    Sqrt,
    /// The ones in the first operand's binary form. The second is 0.
    Ones,
}

/// Numbers are worked out in 64 bits, and again in 128 bits where that overflows. So the order in which a sum was
/// gathered does not matter, and a product that is too large to keep can still be compared.
pub trait Whole: Copy + From<i64> {
    fn sum(a: Self, b: Self) -> Option<Self>;
    fn product(a: Self, b: Self) -> Option<Self>;
    fn apply(operator: Operator, a: Self, b: Self) -> Result<Self, Undefined>;
}

macro_rules! whole {
    ($($number:ty),+) => {$(
        impl Whole for $number {
            #[inline(always)]
            fn sum(a: Self, b: Self) -> Option<Self> {
                a.checked_add(b)
            }

            #[inline(always)]
            fn product(a: Self, b: Self) -> Option<Self> {
                a.checked_mul(b)
            }

            #[inline]
            fn apply(operator: Operator, a: Self, b: Self) -> Result<Self, Undefined> {
                use Operator::*;
                let rounded_up = |remainder: Self| remainder != 0 && (remainder < 0) != (b < 0);
                let size = |number: Self| u64::try_from(i128::from(number).unsigned_abs()).ok();
                let common = || Self::try_from(gcd(size(a)?, size(b)?)).ok();
                let value = match operator {
                    Divide | Remainder if b == 0 => return Err(Undefined::DivisionByZero),
                    Power if b < 0 => return Err(Undefined::NegativePower),
                    Sqrt if a < 0 => return Err(Undefined::NegativeRoot),
                    Ones if a < 0 => return Err(Undefined::NegativeOnes),
                    Add => a.checked_add(b),
                    Subtract => a.checked_sub(b),
                    Multiply => a.checked_mul(b),
                    Divide => a.checked_div(b).map(|quotient| quotient - Self::from(rounded_up(a % b))),
                    Remainder => Some(a.wrapping_rem(b)).map(|rest| if rounded_up(rest) { rest + b } else { rest }),
                    // Past 128, a power that fits depends only on the exponent's parity.
                    Power => a.checked_pow(b.min(128 + b % 2) as u32),
                    Min => Some(a.min(b)),
                    Max => Some(a.max(b)),
                    Gcd => common(),
                    Lcm => common().and_then(|common| (a / common.max(1)).checked_mul(b)?.checked_abs()),
                    Xor => Some(a ^ b),
                    Distance => a.abs_diff(b).try_into().ok(),
                    Sqrt => Some(a.isqrt()),
                    Ones => Some(a.count_ones().into()),
                };
                value.ok_or(Undefined::Overflow)
            }
        }
    )+};
}

whole!(i64, i128);

impl Operator {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Result<i64, Undefined> {
        i64::apply(self, a, b)
    }
}

/// A whole number. Whatever is linear is gathered as it is built.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expression {
    Linear(Linear),
    Apply(Operator, Box<[Expression; 2]>),
}

impl Expression {
    pub fn number(number: i64) -> Self {
        Self::Linear(Linear::number(number))
    }

    pub fn slot(slot: Slot) -> Self {
        Self::Linear(Linear::slot(slot))
    }

    pub fn apply(operator: Operator, a: Self, b: Self) -> Self {
        let gathered = || match (operator, a.constant(), b.constant()) {
            (_, Some(a), Some(b)) => operator.apply(a, b).ok().map(Linear::number),
            (Operator::Add, ..) => a.linear()?.plus(1, b.linear()?),
            (Operator::Subtract, ..) => a.linear()?.plus(-1, b.linear()?),
            (Operator::Multiply, Some(times), _) => Linear::default().plus(times, b.linear()?),
            (Operator::Multiply, _, Some(times)) => Linear::default().plus(times, a.linear()?),
            _ => None,
        };
        gathered().map_or_else(|| Self::Apply(operator, Box::new([a, b])), Self::Linear)
    }

    pub fn minus(self, other: Self) -> Self {
        Self::apply(Operator::Subtract, self, other)
    }

    pub fn linear(&self) -> Option<&Linear> {
        if let Self::Linear(linear) = self { Some(linear) } else { None }
    }

    pub fn constant(&self) -> Option<i64> {
        self.linear().filter(|linear| linear.terms.is_empty()).map(|linear| linear.constant)
    }

    #[inline(always)]
    pub fn value(&self, values: &Values) -> Result<i64, Undefined> {
        self.value_in(values).or_else(|_| self.wide_value(values)?.try_into().or(Err(Undefined::Overflow)))
    }

    /// The value, or the end of the 64-bit numbers that it has passed.
    #[inline(always)]
    pub fn clamped(&self, values: &Values) -> Result<i64, Undefined> {
        let clamp = |wide: i128| wide.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        self.value_in(values).or_else(|_| self.wide_value(values).map(clamp))
    }

    #[cold]
    #[inline(never)]
    pub fn wide_value(&self, values: &Values) -> Result<i128, Undefined> {
        self.value_in(values)
    }

    #[inline(always)]
    pub fn value_in<N: Whole>(&self, values: &Values) -> Result<N, Undefined> {
        match self {
            Self::Linear(linear) => linear.value(values).ok_or(Undefined::Overflow),
            Self::Apply(operator, operands) => Self::applied(*operator, operands, values),
        }
    }

    fn applied<N: Whole>(operator: Operator, [a, b]: &[Self; 2], values: &Values) -> Result<N, Undefined> {
        N::apply(operator, a.value_in(values)?, b.value_in(values)?)
    }

    pub fn survey(&self) -> Survey {
        match self {
            Self::Linear(linear) => {
                let slots = linear.terms.iter().map(|term| 1 << term.0).sum();
                Survey { slots, terms: linear.terms.len().max(1), depth: 1, searches: false }
            }
            Self::Apply(_, operands) => Survey::above(operands.iter().map(Self::survey)),
        }
    }

    /// Whether this is `name` plus or minus parts whose slots, as bits, are `harmless`.
    pub fn is_shift_of(&self, name: Slot, harmless: &dyn Fn(u64) -> bool) -> bool {
        let shifts = |a: &Self, b: &Self| a.is_shift_of(name, harmless) && harmless(b.survey().slots);
        match self {
            Self::Linear(linear) => linear.factor(name) == 1 && harmless(self.survey().slots ^ 1 << name),
            Self::Apply(Operator::Subtract, operands) => shifts(&operands[0], &operands[1]),
            Self::Apply(Operator::Add, operands) => {
                shifts(&operands[0], &operands[1]) || shifts(&operands[1], &operands[0])
            }
            Self::Apply(..) => false,
        }
    }

    /// This number with `value` in place of the name in `slot`.
    pub fn substituted(&self, slot: Slot, value: &Self) -> Self {
        match self {
            Self::Linear(linear) if linear.factor(slot) == 0 => self.clone(),
            Self::Linear(linear) => {
                let mut rest = linear.clone();
                rest.terms.retain(|term| term.0 != slot);
                let term = Self::apply(Operator::Multiply, Self::number(linear.factor(slot)), value.clone());
                Self::apply(Operator::Add, Self::Linear(rest), term)
            }
            Self::Apply(operator, operands) => {
                let [a, b] = operands.each_ref().map(|operand| operand.substituted(slot, value));
                Self::apply(*operator, a, b)
            }
        }
    }

    /// The same, with the slots `a` and `a + 1` exchanged.
    pub fn exchanged(&self, a: Slot) -> Self {
        match self {
            Self::Linear(linear) => {
                let other = |slot| if (a..=a + 1).contains(&slot) { 2 * a + 1 - slot } else { slot };
                let mut terms: Vec<_> =
                    linear.terms.iter().map(|&(slot, factor)| (other(slot), factor)).collect();
                terms.sort_unstable();
                Self::Linear(Linear { constant: linear.constant, terms })
            }
            Self::Apply(operator, operands) => {
                Self::Apply(*operator, Box::new(operands.each_ref().map(|e| e.exchanged(a))))
            }
        }
    }
}

/// A test for a prime counts as this many terms.
const PRIME_TERMS: usize = 16;

/// Something true or false.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    /// How the number compares with 0 is one of the two orderings.
    Sign(Expression, [Ordering; 2]),
    Has(Expression),
    Prime(Expression),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    #[inline(always)]
    pub fn holds(&self, values: &Values, has: &dyn Fn(i64) -> bool) -> Result<bool, Undefined> {
        match self {
            Self::Sign(number, allowed) => Ok(allowed.contains(&number.clamped(values)?.cmp(&0))),
            _ => self.compound_holds(values, has),
        }
    }

    fn compound_holds(&self, values: &Values, has: &dyn Fn(i64) -> bool) -> Result<bool, Undefined> {
        let until = |parts: &[Self], decisive: bool| {
            let mut truths = parts.iter().map(|part| part.holds(values, has));
            truths.find(|truth| *truth != Ok(!decisive)).unwrap_or(Ok(!decisive))
        };
        match self {
            Self::Sign(number, allowed) => Ok(allowed.contains(&number.clamped(values)?.cmp(&0))),
            Self::Has(size) => Ok(has(size.value(values)?)),
            Self::Prime(number) => Ok(u64::try_from(number.value(values)?).is_ok_and(is_prime)),
            Self::Not(inner) => Ok(!inner.compound_holds(values, has)?),
            Self::All(parts) => until(parts, false),
            Self::Any(parts) => until(parts, true),
        }
    }

    /// Adds the parts that `and` joins.
    pub fn split_into(self, parts: &mut Vec<Self>) {
        match self {
            Self::All(all) => all.into_iter().for_each(|part| part.split_into(parts)),
            _ => parts.push(self),
        }
    }

    /// Applies `change` to each number in this condition.
    pub fn each_number(&mut self, change: &dyn Fn(&mut Expression)) {
        match self {
            Self::Sign(number, _) | Self::Has(number) | Self::Prime(number) => change(number),
            Self::Not(inner) => inner.each_number(change),
            Self::All(parts) | Self::Any(parts) => parts.iter_mut().for_each(|part| part.each_number(change)),
        }
    }

    /// Numbers that are 0 or more wherever this holds.
    pub fn floors(&self) -> Vec<Expression> {
        match self {
            Self::Sign(number, allowed) => {
                let strict = Expression::number((!allowed.contains(&Ordering::Equal)).into());
                let above = number.clone().minus(strict.clone());
                let below = Expression::number(0).minus(number.clone()).minus(strict);
                let bounds = [(Ordering::Less, above), (Ordering::Greater, below)].into_iter();
                bounds.filter(|(barred, _)| !allowed.contains(barred)).map(|(_, floor)| floor).collect()
            }
            Self::Prime(number) => vec![number.clone().minus(Expression::number(2))],
            Self::All(parts) => parts.iter().flat_map(Self::floors).collect(),
            _ => Vec::new(),
        }
    }

    /// The same, if it also holds wherever they all are.
    pub fn exact_floors(&self) -> Option<Vec<Expression>> {
        Some(self.floors()).filter(|floors| matches!(self, Self::Sign(..)) && !floors.is_empty())
    }

    pub fn survey(&self) -> Survey {
        match self {
            Self::Sign(number, _) => number.survey(),
            Self::Has(size) => Survey { searches: true, ..size.survey() },
            Self::Prime(number) => Survey { terms: number.survey().terms + PRIME_TERMS, ..number.survey() },
            Self::Not(inner) => Survey::above([inner.survey()]),
            Self::All(parts) | Self::Any(parts) => Survey::above(parts.iter().map(Self::survey)),
        }
    }
}

/// What an expression or a condition reads, and how large it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Survey {
    /// A bit for each slot.
    pub slots: u64,
    /// Whether it looks through the piles, with `has`.
    pub searches: bool,
    pub terms: usize,
    pub depth: usize,
}

impl Survey {
    /// Of something made of `parts`.
    pub fn above(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self { terms: 1, ..Self::default() }, |all, part| Self {
            slots: all.slots | part.slots,
            searches: all.searches || part.searches,
            terms: all.terms + part.terms,
            depth: all.depth.max(part.depth + 1),
        })
    }

    pub fn reads(self, slot: Slot) -> bool {
        self.slots >> slot & 1 == 1
    }

    /// Whether it depends on piles that the rule does not match.
    pub fn looks_around(self) -> bool {
        self.searches || [TOTAL, COUNT, LARGEST, SMALLEST].iter().any(|&slot| self.reads(slot))
    }
}
