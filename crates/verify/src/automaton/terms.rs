//! The numbers and conditions of the rule language, as formulas.
//!
//! A number is a list of *cases*, of which just one applies to any position. In each case the number is a sum, which may
//! read *helper* tracks that the case's guard gives their values.

use std::cell::Cell;
use std::collections::BTreeMap;

use heapbase_core::game::rules::{
    COUNT, Condition, Expression, FIRST_STATE, LARGEST, LENGTH, Operator, SMALLEST, Slot, TOTAL,
};

use super::formula::{Formula, Sum};
use super::machine::Track;
use super::stored::Layout;

/// The most cases of one number.
const MOST_CASES: usize = 1 << 12;

/// Some arithmetic that no machine can follow, such as the product of two unknowns.
#[derive(Debug)]
pub struct NotLinear;

#[derive(Clone, Debug)]
pub struct Case {
    helpers: Vec<Track>,
    guard: Formula,
    /// `None` where the number has no value, as after a division by zero.
    sum: Option<Sum>,
}

#[derive(Clone, Debug)]
pub struct Term(Vec<Case>);

impl From<Sum> for Term {
    fn from(sum: Sum) -> Self {
        Self::case(Vec::new(), Formula::TRUE, sum)
    }
}

impl Term {
    fn case(helpers: Vec<Track>, guard: Formula, sum: Sum) -> Self {
        Self(vec![Case { helpers, guard, sum: Some(sum) }])
    }

    fn undefined() -> Self {
        Self(vec![Case { helpers: Vec::new(), guard: Formula::TRUE, sum: None }])
    }

    /// `then` where the `condition` holds, and else `otherwise`.
    fn either(condition: Formula, then: Sum, otherwise: Sum) -> Self {
        let case = |guard, sum| Case { helpers: Vec::new(), guard, sum: Some(sum) };
        Self(vec![case(condition.clone(), then), case(condition.not(), otherwise)])
    }

    /// How many of the numbers on `tracks` are not 0.
    pub fn count(tracks: &[Track]) -> Self {
        let mut exactly = vec![Formula::TRUE];
        for &track in tracks {
            let with =
                |count: Option<&Formula>, own| Formula::all([count.cloned().unwrap_or(Formula::FALSE), own]);
            let ways = |count: usize| {
                let fewer = exactly.get(count.wrapping_sub(1));
                Formula::any([
                    with(exactly.get(count), Formula::is_zero(track)),
                    with(fewer, Formula::is_zero(track).not()),
                ])
            };
            exactly = (0..=exactly.len()).map(ways).collect();
        }
        let case = |(guard, count): (Formula, i64)| Case {
            helpers: Vec::new(),
            guard,
            sum: Some(Sum::number(count)),
        };
        Self(exactly.into_iter().zip(0..).map(case).collect())
    }

    /// The sum, if the number has no other case.
    pub fn as_sum(&self) -> Option<&Sum> {
        match &self.0[..] {
            [Case { helpers, sum, .. }] if helpers.is_empty() => sum.as_ref(),
            _ => None,
        }
    }

    /// That the number has a value, of which `statement` holds.
    pub fn such_that(&self, statement: impl Fn(&Sum) -> Formula) -> Formula {
        self.in_cases(|sum| sum.map_or(Formula::FALSE, &statement))
    }

    pub fn is_undefined(&self) -> Formula {
        self.in_cases(|sum| Formula::of(sum.is_none()))
    }

    fn in_cases(&self, statement: impl Fn(Option<&Sum>) -> Formula) -> Formula {
        Formula::any(self.0.iter().map(|case| {
            Formula::exists(
                case.helpers.clone(),
                Formula::all([case.guard.clone(), statement(case.sum.as_ref())]),
            )
        }))
    }

    /// The number that `then` makes of this one's value.
    fn and_then(&self, then: impl Fn(&Sum) -> Result<Self, NotLinear>) -> Result<Self, NotLinear> {
        let mut cases = Vec::new();
        for outer in &self.0 {
            let inner = outer.sum.as_ref().map_or(Ok(Self::undefined()), &then)?;
            let joined = inner.0.into_iter().map(|inner| Case {
                helpers: [&outer.helpers[..], &inner.helpers].concat(),
                guard: Formula::all([outer.guard.clone(), inner.guard]),
                sum: inner.sum,
            });
            cases.extend(joined.filter(|case| case.guard != Formula::FALSE));
            if cases.len() > MOST_CASES {
                return Err(NotLinear);
            }
        }
        Ok(Self(cases))
    }
}

/// What the names of a rule stand for.
#[derive(Clone)]
pub struct Scope<'a> {
    layout: &'a Layout,
    /// The first track that nothing has used.
    unused: &'a Cell<Track>,
    /// The rule's own names, and the words that depend on where it matches.
    pub names: BTreeMap<Slot, Sum>,
}

impl<'a> Scope<'a> {
    pub fn new(layout: &'a Layout, unused: &'a Cell<Track>) -> Self {
        Self { layout, unused, names: BTreeMap::new() }
    }

    pub fn new_track(&self) -> Track {
        self.unused.replace(self.unused.get() + 1)
    }

    /// Where the `condition` has a value, that it holds.
    pub fn holds(&self, condition: &Condition) -> Result<Formula, NotLinear> {
        let each =
            |parts: &[Condition]| parts.iter().map(|part| self.holds(part)).collect::<Result<Vec<_>, _>>();
        Ok(match condition {
            Condition::Sign(number, signs) => {
                self.term(number)?.such_that(|sum| sum.is(signs, &Sum::default()))
            }
            Condition::Has(number) => self.term(number)?.such_that(|sum| {
                Formula::any(
                    self.piles()
                        .map(|pile| Formula::all([self.is_there(pile), Sum::track(pile).equals(sum)])),
                )
            }),
            Condition::Prime(number) => {
                let is_prime =
                    |number: i128| number > 1 && (2..=number.isqrt()).all(|divisor| number % divisor != 0);
                let answer = |sum: &Sum| {
                    sum.as_number().filter(|&number| number < 1 << 48).map(is_prime).ok_or(NotLinear)
                };
                let truth = self.term(number)?.and_then(|sum| Ok(Sum::number(answer(sum)?).into()))?;
                truth.such_that(|sum| sum.equals(&Sum::number(1)))
            }
            Condition::Not(inner) => self.holds(inner)?.not(),
            Condition::All(parts) => Formula::all(each(parts)?),
            Condition::Any(parts) => Formula::any(each(parts)?),
        })
    }

    /// That the `condition`, tried from the left until it is settled, meets a number with no value.
    pub fn is_undefined(&self, condition: &Condition) -> Result<Formula, NotLinear> {
        match condition {
            Condition::Sign(number, _) | Condition::Has(number) | Condition::Prime(number) => {
                Ok(self.term(number)?.is_undefined())
            }
            Condition::Not(inner) => self.is_undefined(inner),
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().try_rfold(Formula::FALSE, |later, part| {
                    let holds = self.holds(part)?;
                    let goes_on = if matches!(condition, Condition::All(_)) { holds } else { holds.not() };
                    Ok(Formula::any([self.is_undefined(part)?, Formula::all([goes_on, later])]))
                })
            }
        }
    }

    pub fn term(&self, number: &Expression) -> Result<Term, NotLinear> {
        match number {
            Expression::Linear(linear) => linear.terms.iter().try_fold(
                Sum::number(linear.constant).into(),
                |sum: Term, &(slot, factor)| {
                    let named = self.named(slot)?;
                    sum.and_then(|sum| named.and_then(|named| Ok(sum.plus(factor.into(), named).into())))
                },
            ),
            Expression::Apply(operator, operands) => {
                let (first, second) = (self.term(&operands[0])?, self.term(&operands[1])?);
                first.and_then(|first| second.and_then(|second| self.applied(*operator, first, second)))
            }
        }
    }

    fn piles(&self) -> std::ops::Range<Track> {
        0..self.layout.piles
    }

    fn is_there(&self, pile: Track) -> Formula {
        if self.layout.order.keeps_zeros() { Formula::TRUE } else { Formula::is_zero(pile).not() }
    }

    fn named(&self, slot: Slot) -> Result<Term, NotLinear> {
        Ok(match slot {
            _ if self.names.contains_key(&slot) => self.names[&slot].clone().into(),
            TOTAL => Sum::total(self.piles()).into(),
            LENGTH if self.layout.order.keeps_zeros() => Sum::number(self.layout.piles as i64).into(),
            COUNT | LENGTH => Term::count(&Vec::from_iter(self.piles())),
            LARGEST | SMALLEST => {
                let helper = self.new_track();
                let (extreme, pile) = (Sum::track(helper), Sum::track);
                let bounds = |track| match slot {
                    LARGEST => pile(track).is_at_most(&extreme),
                    _ => Formula::any([self.is_there(track).not(), extreme.is_at_most(&pile(track))]),
                };
                let is_met = self
                    .piles()
                    .map(|track| Formula::all([self.is_there(track), pile(track).equals(&extreme)]));
                let all_zero = Formula::all(self.piles().chain([helper]).map(Formula::is_zero));
                let guard =
                    Formula::all(self.piles().map(bounds).chain([Formula::any(is_met.chain([all_zero]))]));
                Term::case(vec![helper], guard, extreme)
            }
            _ if (FIRST_STATE..FIRST_STATE + self.layout.floors.len()).contains(&slot) => {
                self.layout.state(slot - FIRST_STATE).into()
            }
            _ => return Err(NotLinear),
        })
    }

    fn applied(&self, operator: Operator, a: &Sum, b: &Sum) -> Result<Term, NotLinear> {
        let narrow = |sum: &Sum| i64::try_from(sum.as_number()?).ok();
        Ok(match (operator, a.as_number(), b.as_number()) {
            (Operator::Add, ..) => a.plus(1, b).into(),
            (Operator::Subtract, ..) => a.plus(-1, b).into(),
            (Operator::Multiply, Some(times), _) => b.times(times).into(),
            (Operator::Multiply, _, Some(times)) => a.times(times).into(),
            _ if narrow(a).is_some() && narrow(b).is_some() => {
                let value = narrow(a).zip(narrow(b)).and_then(|(a, b)| operator.apply(a, b).ok());
                value.map_or(Term::undefined(), |value| Sum::number(value).into())
            }
            (Operator::Min, ..) => Term::either(a.is_below(b), a.clone(), b.clone()),
            (Operator::Max, ..) => Term::either(a.is_below(b), b.clone(), a.clone()),
            (Operator::Distance, ..) => Term::either(a.is_below(b), b.plus(-1, a), a.plus(-1, b)),
            (Operator::Divide | Operator::Remainder, _, Some(0)) => Term::undefined(),
            (Operator::Divide, _, Some(divisor)) => self.quotient(a, divisor),
            (Operator::Remainder, _, Some(divisor)) => {
                self.quotient(a, divisor).and_then(|quotient| Ok(a.plus(-divisor, quotient).into()))?
            }
            (Operator::Power, _, Some(0)) => Sum::number(1).into(),
            (Operator::Power, _, Some(1)) => a.clone().into(),
            (Operator::Xor, ..) if self.layout.numeration.reads_xor() => self.xor(a, b),
            _ => return Err(NotLinear),
        })
    }

    /// A helper track, and the two ways to read it: as itself, or as its complement, which is below 0.
    fn signed_helper(&self) -> (Track, [(bool, Sum); 2]) {
        let helper = self.new_track();
        (helper, [(false, Sum::track(helper)), (true, Sum::number(-1).plus(-1, &Sum::track(helper)))])
    }

    /// Rounded down.
    fn quotient(&self, number: &Sum, divisor: i128) -> Term {
        let (number, divisor, (helper, readings)) =
            (number.times(divisor.signum()), divisor.abs(), self.signed_helper());
        let case = |(_, quotient): (bool, Sum)| {
            let rest = number.plus(-divisor, &quotient);
            let guard =
                Formula::all([Sum::default().is_at_most(&rest), rest.is_below(&Sum::number(divisor))]);
            Case { helpers: vec![helper], guard, sum: Some(quotient) }
        };
        Term(readings.into_iter().map(case).filter(|case| case.guard != Formula::FALSE).collect())
    }

    /// The complement of either number gives the complement of their xor.
    fn xor(&self, a: &Sum, b: &Sum) -> Term {
        let [(first, firsts), (second, seconds), (result, results)] = [(); 3].map(|()| self.signed_helper());
        let (helpers, mut cases) = ([first, second, result], Vec::new());
        for (one, other) in firsts.iter().flat_map(|one| seconds.iter().map(move |other| (one, other))) {
            let guard = Formula::all([one.1.equals(a), other.1.equals(b), Formula::Xor(helpers)]);
            let sum = Some(results[usize::from(one.0 != other.0)].1.clone());
            cases.extend((guard != Formula::FALSE).then(|| Case { helpers: helpers.into(), guard, sum }));
        }
        Term(cases)
    }
}
