//! Numbers and conditions, and their values.

use std::cmp::Ordering;

/// Where a name's value is kept. The words come first, then a rule's own names.
pub type Slot = usize;
pub const TOTAL: Slot = 0;
pub const COUNT: Slot = 1;
pub const LARGEST: Slot = 2;
pub const INDEX: Slot = 3;
pub const LENGTH: Slot = 4;
pub const FIRST_NAME: Slot = 5;
pub const SLOTS: usize = 32;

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
    fn value(&self, values: &Values) -> Option<i64> {
        let add = |sum: i64, &(slot, factor): &(Slot, i64)| {
            sum.checked_add(factor.checked_mul(values[slot % SLOTS])?)
        };
        self.terms.iter().try_fold(self.constant, add)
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
    Xor,
    /// `abs(a - b)`.
    Distance,
}

impl Operator {
    #[inline]
    fn apply(self, a: i64, b: i64) -> Result<i64, Undefined> {
        let rounded_up = |remainder: i64| remainder != 0 && (remainder < 0) != (b < 0);
        let value = match self {
            Self::Divide | Self::Remainder if b == 0 => return Err(Undefined::DivisionByZero),
            Self::Power if b < 0 => return Err(Undefined::NegativePower),
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b).map(|quotient| quotient - i64::from(rounded_up(a % b))),
            Self::Remainder => {
                Some(a.wrapping_rem(b)).map(|rest| if rounded_up(rest) { rest + b } else { rest })
            }
            // Past 64, a power that fits depends only on the exponent's parity.
            Self::Power => a.checked_pow(b.min(64 + b % 2) as u32),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Gcd => gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
            Self::Xor => Some(a ^ b),
            Self::Distance => a.abs_diff(b).try_into().ok(),
        };
        value.ok_or(Undefined::Overflow)
    }
}

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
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
        match self {
            Self::Linear(linear) => linear.value(values).ok_or(Undefined::Overflow),
            Self::Apply(operator, operands) => Self::applied(*operator, operands, values),
        }
    }

    fn applied(operator: Operator, [a, b]: &[Self; 2], values: &Values) -> Result<i64, Undefined> {
        operator.apply(a.value(values)?, b.value(values)?)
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

/// Something true or false.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    /// How the number compares with 0 is one of the two orderings.
    Sign(Expression, [Ordering; 2]),
    Has(Expression),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    #[inline(always)]
    pub fn holds(&self, values: &Values, has: &dyn Fn(i64) -> bool) -> Result<bool, Undefined> {
        match self {
            Self::Sign(number, allowed) => Ok(allowed.contains(&number.value(values)?.cmp(&0))),
            _ => self.compound_holds(values, has),
        }
    }

    fn compound_holds(&self, values: &Values, has: &dyn Fn(i64) -> bool) -> Result<bool, Undefined> {
        let until = |parts: &[Self], decisive: bool| {
            let mut truths = parts.iter().map(|part| part.compound_holds(values, has));
            truths.find(|truth| *truth != Ok(!decisive)).unwrap_or(Ok(!decisive))
        };
        match self {
            Self::Sign(number, allowed) => Ok(allowed.contains(&number.value(values)?.cmp(&0))),
            Self::Has(size) => Ok(has(size.value(values)?)),
            Self::Not(inner) => Ok(!inner.compound_holds(values, has)?),
            Self::All(parts) => until(parts, false),
            Self::Any(parts) => until(parts, true),
        }
    }

    /// Applies `change` to each number in this condition.
    pub fn each_number(&mut self, change: &dyn Fn(&mut Expression)) {
        match self {
            Self::Sign(number, _) | Self::Has(number) => change(number),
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
        self.searches || [TOTAL, COUNT, LARGEST].iter().any(|&slot| self.reads(slot))
    }
}
