//! The expressions and conditions of the rule language, as automata. The arithmetic is exact.

use std::cmp::Ordering;

use heapbase_core::budget::Spent;
use heapbase_core::game::rules::query::{Query, Subject};
use heapbase_core::game::rules::{
    COUNT, Condition, Expression, LARGEST, Operator, SLOTS, SMALLEST, Slot, TOTAL, Undefined,
};
use rustc_hash::FxHashMap;

use crate::automaton::{Automaton, Track};
use crate::builder::Builder;
use crate::error::Error;
use crate::linear::{LIMIT, Sum};
use crate::term::Term;

pub(crate) const PRIME_OF_UNKNOWN: &str = "it asks whether an unknown is prime";

/// What the names of a formula stand for.
#[derive(Clone, Debug)]
pub struct Names {
    /// The tracks that `total`, `count`, `largest`, `smallest` and `has` look at, ascending.
    pub piles: Vec<Track>,
    /// Whether `smallest` and `has` take a 0 on those tracks for a pile.
    pub has_zero: bool,
    pub values: FxHashMap<Slot, Term>,
    /// A constant that is written as a power must be below 2 to this power.
    constant_bits: u32,
}

impl Names {
    /// With no names yet but those that look at all of the first so many tracks. Constants are as large as a pile at
    /// most, since no table that an automaton is guessed from would show what a larger constant does.
    pub fn new(piles: usize, has_zero: bool) -> Self {
        Self {
            piles: (0..piles as Track).collect(),
            has_zero,
            values: FxHashMap::default(),
            constant_bits: i64::BITS - 1,
        }
    }

    /// Allows constants as large as any sum holds. That suits a count, but makes a proof far too slow.
    #[must_use]
    pub fn with_huge_constants(self) -> Self {
        Self { constant_bits: LIMIT.ilog2(), ..self }
    }

    /// The names of a `query` about piles on the first so many tracks. `state` has the game's state, in order.
    pub fn of_query<F>(
        builder: &Builder,
        query: &Query<F>,
        piles: usize,
        has_zero: bool,
        state: &[Term],
    ) -> Self {
        let value = |subject: Subject| match subject {
            Subject::Pile(place) if place < piles => Some(builder.term_of(Sum::track(place as Track))),
            Subject::Pile(_) => Some(builder.term_of(Sum::default())),
            Subject::State(place) => state.get(place).cloned(),
        };
        let values =
            query.names.iter().filter_map(|&(slot, subject)| Some((slot, value(subject)?))).collect();
        Self { values, ..Self::new(piles, has_zero) }
    }
}

/// Where a condition holds, and where it has no truth, as after a division by zero.
#[derive(Clone, Debug)]
pub struct Truth {
    pub holds: Automaton,
    pub undefined: Automaton,
}

impl Builder<'_, '_> {
    pub fn term(&mut self, expression: &Expression, names: &Names) -> Result<Term, Error> {
        match expression {
            Expression::Linear(linear) => {
                let constant = self.term_of(Sum::number(linear.constant));
                linear.terms.iter().try_fold(constant, |sum, &(slot, factor)| {
                    let name = self.name(slot, names)?;
                    let multiple =
                        self.apply(Operator::Multiply, &self.term_of(Sum::number(factor)), &name)?;
                    self.apply(Operator::Add, &sum, &multiple)
                })
            }
            Expression::Apply(operator, operands) => {
                if let (Operator::Power, Some(base), Some(exponent)) =
                    (operator, operands[0].constant(), operands[1].constant())
                {
                    let (power, bits) = (expression.wide_value(&[0; SLOTS]), names.constant_bits);
                    if power.map_or_else(
                        |why| why == Undefined::Overflow,
                        |power| power.unsigned_abs() >> bits > 0,
                    ) {
                        return Err(Error::OutOfReach(format!(
                            "the constant {base}^{exponent} is too large: it must be below 2^{bits}"
                        )));
                    }
                }
                let (first, second) = (self.term(&operands[0], names)?, self.term(&operands[1], names)?);
                self.apply(*operator, &first, &second)
            }
        }
    }

    fn name(&mut self, slot: Slot, names: &Names) -> Result<Term, Error> {
        match (names.values.get(&slot), slot) {
            (Some(value), _) => Ok(value.clone()),
            (None, TOTAL) => Ok(self.term_of(Sum::of(names.piles.iter().copied()))),
            (None, COUNT) => self.count(&names.piles),
            (None, SMALLEST) => self.smallest(&names.piles, names.has_zero),
            (None, LARGEST) => self.largest(&names.piles),
            _ => Err(Error::OutOfReach("it has a name with no value".to_owned())),
        }
    }

    /// Where `term`, which is that of `expression`, has no value.
    pub fn undefined(&mut self, expression: &Expression, term: &Term) -> Result<Automaton, Spent> {
        if !may_be_undefined(expression) {
            return Ok(self.constant(false));
        }
        let defined = self.where_term(term, |builder, _| Ok(builder.constant(true)))?;
        self.not(&defined)
    }

    pub fn condition(&mut self, condition: &Condition, names: &Names) -> Result<Truth, Error> {
        let zero = Sum::default();
        match condition {
            Condition::Sign(number, allowed) => self.test(number, names, |builder, sum| {
                match [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|sign| allowed.contains(&sign))
                {
                    [true, false, false] => builder.less(sum, &zero),
                    [true, true, false] => builder.at_most(sum, &zero),
                    [false, true, true] => builder.at_most(&zero, sum),
                    [false, false, true] => builder.less(&zero, sum),
                    [true, false, true] => builder.equal(sum, &zero).and_then(|equal| builder.not(&equal)),
                    _ => builder.equal(sum, &zero),
                }
            }),
            Condition::Has(size) => self.test(size, names, |builder, size| {
                let found = names.piles.iter().try_fold(builder.constant(false), |found, &pile| {
                    let equal = builder.equal(size, &Sum::track(pile))?;
                    builder.or(&found, &equal)
                })?;
                let counts = builder.at_most(&Sum::number(!names.has_zero), size)?;
                builder.and(&found, &counts)
            }),
            Condition::Prime(number) => {
                let term = self.term(number, names)?;
                let is_prime = |sum: &Sum| {
                    let number = Expression::number(sum.as_number()?.try_into().ok()?);
                    Condition::Prime(number).holds(&[0; SLOTS], &|_| false).ok()
                };
                if term.cases.iter().any(|case| is_prime(&case.sum).is_none()) {
                    return Err(Error::OutOfReach(PRIME_OF_UNKNOWN.to_owned()));
                }
                self.test(number, names, |builder, sum| Ok(builder.constant(is_prime(sum) == Some(true))))
            }
            Condition::Not(inner) => {
                let Truth { holds, undefined } = self.condition(inner, names)?;
                let decided = self.or(&holds, &undefined)?;
                Ok(Truth { holds: self.not(&decided)?, undefined })
            }
            Condition::All(parts) => {
                let mut all = Truth { holds: self.constant(true), undefined: self.constant(false) };
                for part in parts {
                    let part = self.condition(part, names)?;
                    let met = self.and(&all.holds, &part.undefined)?;
                    all = Truth {
                        holds: self.and(&all.holds, &part.holds)?,
                        undefined: self.or(&all.undefined, &met)?,
                    };
                }
                Ok(all)
            }
            Condition::Any(parts) => {
                let mut any = Truth { holds: self.constant(false), undefined: self.constant(false) };
                for part in parts {
                    let part = self.condition(part, names)?;
                    let (holds, met) =
                        (self.minus(&part.holds, &any.undefined)?, self.minus(&part.undefined, &any.holds)?);
                    any = Truth {
                        holds: self.or(&any.holds, &holds)?,
                        undefined: self.or(&any.undefined, &met)?,
                    };
                }
                Ok(any)
            }
        }
    }

    /// The truth of a `test` of one number.
    pub(crate) fn test(
        &mut self,
        number: &Expression,
        names: &Names,
        test: impl FnMut(&mut Self, &Sum) -> Result<Automaton, Spent>,
    ) -> Result<Truth, Error> {
        let term = self.term(number, names)?;
        Ok(Truth { holds: self.where_term(&term, test)?, undefined: self.undefined(number, &term)? })
    }
}

fn may_be_undefined(expression: &Expression) -> bool {
    use Operator::{Add, Distance, Divide, Max, Min, Multiply, Remainder, Subtract};
    let Expression::Apply(operator, operands) = expression else { return false };
    let is_total = match operator {
        Add | Subtract | Multiply | Min | Max | Distance => true,
        Divide | Remainder => {
            operands[1].constant().is_some_and(|divisor| divisor > 0) && operands[0].linear().is_some()
        }
        _ => false,
    };
    !is_total || operands.iter().any(may_be_undefined)
}
