//! Narrows a free name's range before it is tried.
//!
//! A *floor* is a number that is 0 or more in every move: a result, or the gap in a comparison. One
//! that only falls as a name grows ends that name's range, and one that only rises starts it. So in
//! `a -> a - 2^k`, k stops at the logarithm of a, long before the power could overflow.

use super::expression::{Expression, FIRST_PARAMETER, FIRST_STATE, Operator, SLOTS, Slot, Values};
use super::rule::Rule;

/// What a number does as a name grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Trend {
    Flat,
    Rising,
    Falling,
    Unknown,
}

impl Trend {
    fn times(self, factor: i64) -> Self {
        match (self, factor.signum()) {
            (_, 0) => Self::Flat,
            (Self::Rising, -1) => Self::Falling,
            (Self::Falling, -1) => Self::Rising,
            _ => self,
        }
    }

    fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Flat, trend) | (trend, Self::Flat) => trend,
            _ if self == other => self,
            _ => Self::Unknown,
        }
    }
}

/// A lower bound for each slot, where one is known.
struct Lows([Option<i64>; SLOTS]);

impl Lows {
    fn of(rule: &Rule, signed_state: bool) -> Self {
        let mut lows = Self([Some(0); SLOTS]);
        lows.0[FIRST_STATE..FIRST_PARAMETER].fill((!signed_state).then_some(0));
        rule.free.iter().for_each(|free| lows.0[free.slot] = free.range.least());
        lows
    }

    fn low(&self, number: &Expression) -> Option<i64> {
        match number {
            Expression::Linear(linear) => {
                linear.terms.iter().try_fold(linear.constant, |sum, &(slot, factor)| {
                    sum.checked_add(self.0[slot].filter(|_| factor > 0)?.checked_mul(factor)?)
                })
            }
            Expression::Apply(Operator::Subtract, operands) => {
                self.low(&operands[0])?.checked_sub(operands[1].constant()?)
            }
            Expression::Apply(_, operands) => {
                operands.iter().all(|operand| self.at_least(operand, 0)).then_some(0)
            }
        }
    }

    fn at_least(&self, number: &Expression, low: i64) -> bool {
        self.low(number) >= Some(low)
    }

    fn trend(&self, number: &Expression, slot: Slot) -> Trend {
        let (operator, [a, b]) = match number {
            Expression::Linear(linear) => return Trend::Rising.times(linear.factor(slot)),
            Expression::Apply(operator, operands) => (operator, &**operands),
        };
        let (of_a, of_b) = (self.trend(a, slot), self.trend(b, slot));
        let unsigned = || self.at_least(a, 0) && self.at_least(b, 0);
        match (operator, a.constant(), b.constant()) {
            _ if of_a == Trend::Flat && of_b == Trend::Flat => Trend::Flat,
            (Operator::Add | Operator::Min | Operator::Max, ..) => of_a.with(of_b),
            (Operator::Sqrt, ..) => of_a,
            (Operator::Subtract, ..) => of_a.with(of_b.times(-1)),
            (Operator::Multiply, Some(factor), _) => of_b.times(factor),
            (Operator::Multiply | Operator::Divide, _, Some(factor)) => of_a.times(factor),
            (Operator::Multiply, ..) if unsigned() => of_a.with(of_b),
            (Operator::Divide, ..) if unsigned() => of_a.with(of_b.times(-1)),
            (Operator::Power, ..) if of_b == Trend::Flat && self.at_least(a, 0) => of_a,
            (Operator::Power, ..) if self.at_least(a, 1) => of_a.with(of_b),
            _ => Trend::Unknown,
        }
    }
}

/// The floors that limit one free name.
#[derive(Clone, Debug)]
pub struct Narrowing {
    slot: Slot,
    falling: Vec<Expression>,
    rising: Vec<Expression>,
    /// The later free names at their least, where each floor is at its highest.
    later: Vec<(Slot, i64)>,
}

impl Narrowing {
    /// For the free name at `depth`. Without `signed_state`, it serves only where no state is below 0.
    pub fn new(rule: &Rule, depth: usize, signed_state: bool) -> Self {
        let (lows, slot, later) =
            (Lows::of(rule, signed_state), rule.free[depth].slot, &rule.free[depth + 1..]);
        let highest_first = |floor: &Expression| {
            let read = later.iter().filter(|free| floor.survey().reads(free.slot));
            read.into_iter()
                .all(|free| lows.trend(floor, free.slot) == Trend::Falling && lows.0[free.slot].is_some())
        };
        let floors = |trend| {
            rule.floors().filter(highest_first).filter(|floor| lows.trend(floor, slot) == trend).collect()
        };
        let later = later.iter().filter_map(|free| Some((free.slot, free.range.least()?))).collect();
        Self { slot, falling: floors(Trend::Falling), rising: floors(Trend::Rising), later }
    }

    /// The ends of the part of `low..=high` that may give a move. It overwrites this name and the later ones.
    #[inline]
    pub fn narrow(&self, mut low: i64, mut high: i64, values: &mut Values) -> (i64, i64) {
        self.later.iter().for_each(|&(slot, least)| values[slot] = least);
        for floor in &self.falling {
            (low, high) = match self.line(floor, values) {
                Some((at_zero, slope)) => narrowed((low, high), at_zero, slope),
                None => (low, self.last_to_try(floor, low, high, values)),
            };
        }
        for floor in &self.rising {
            (low, high) = match self.line(floor, values) {
                Some((at_zero, slope)) => narrowed((low, high), at_zero, slope),
                None => (self.first_to_try(floor, low, high, values), high),
            };
        }
        (low, high)
    }

    /// The value of a linear `floor` where the name is 0, and its slope. Both have a negative that fits.
    #[inline(always)]
    fn line(&self, floor: &Expression, values: &mut Values) -> Option<(i64, i64)> {
        values[self.slot] = 0;
        let linear = floor.linear()?;
        Some((linear.value::<i64>(values)?, linear.factor(self.slot)))
            .filter(|line| line.0.min(line.1) > i64::MIN)
    }

    fn below_zero(&self, floor: &Expression, at: i64, values: &mut Values) -> Option<bool> {
        values[self.slot] = at;
        floor.clamped(values).ok().map(|value| value < 0)
    }

    #[inline(never)]
    fn last_to_try(&self, floor: &Expression, low: i64, high: i64, values: &mut Values) -> i64 {
        // A floor with no value must be met, and reported.
        let beyond = first(low, high, |at| self.below_zero(floor, at, values) != Some(false));
        beyond
            .filter(|&at| self.below_zero(floor, at, values) == Some(true))
            .map_or(high, |at| at.saturating_sub(1))
    }

    #[inline(never)]
    fn first_to_try(&self, floor: &Expression, low: i64, high: i64, values: &mut Values) -> i64 {
        let within = |at, values: &mut Values| self.below_zero(floor, at, values) != Some(true);
        if within(low, values) {
            low
        } else {
            first(low, high, |at| within(at, values)).unwrap_or(high.max(low))
        }
    }
}

/// The part of `low..=high` where `start + slope * k` is 0 or more.
#[inline(always)]
pub fn narrowed((low, high): (i64, i64), start: i64, slope: i64) -> (i64, i64) {
    match slope {
        -1 => (low, high.min(start)),
        1 => (low.max(-start), high),
        0 if start >= 0 => (low, high),
        0 => (1, 0),
        ..0 => (low, high.min(start.div_euclid(-slope))),
        _ => (low.max(-start.div_euclid(slope)), high),
    }
}

/// A number in `low..=high` that passes, and is `low` or follows one that fails. It is most often near
/// `low`, so the search doubles its stride before it bisects.
fn first(mut low: i64, end: i64, mut passes: impl FnMut(i64) -> bool) -> Option<i64> {
    let (mut high, mut stride) = ((low <= end).then_some(low)?, 1i64);
    while !passes(high) {
        low = (high < end).then(|| high + 1)?;
        (high, stride) = (end.min(high.saturating_add(stride)), stride.saturating_mul(2));
    }
    while low < high {
        let middle = low.saturating_add_unsigned(high.abs_diff(low) / 2);
        if passes(middle) { high = middle } else { low = middle + 1 }
    }
    Some(low)
}
