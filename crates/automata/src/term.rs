//! Numbers that depend on tracks, and arithmetic on them.
//!
//! A number is split into *cases*, in each of which it is linear: `max(a, 3)` is `a` where `a >= 3`, and else 3. A
//! quotient or an xor gets a *helper* track, which the case ties to the other tracks.

use heapbase_core::budget::Spent;
use heapbase_core::game::rules::{Expression, Operator, SLOTS};

use crate::automaton::{Automaton, Track};
use crate::builder::Builder;
use crate::error::Error;
use crate::linear::{LIMIT, Sum};

/// The tracks from this one on are helpers. Callers keep to the tracks below.
pub const FIRST_HELPER: Track = 1 << 16;

/// Where a number has one linear form.
#[derive(Clone, Debug)]
pub struct Case {
    /// Allows just one number on each helper track of the sum, and has no other helper track.
    pub guard: Automaton,
    pub sum: Sum,
}

/// A whole number, which may be negative. The cases do not overlap, and none holds where the number is undefined.
#[derive(Clone, Debug, Default)]
pub struct Term {
    pub cases: Vec<Case>,
}

impl Builder<'_, '_> {
    pub fn term_of(&self, sum: Sum) -> Term {
        Term { cases: vec![Case { guard: self.constant(true), sum }] }
    }

    /// How many of these tracks are not 0.
    pub fn count(&mut self, tracks: &[Track]) -> Result<Term, Error> {
        tracks.iter().try_fold(self.term_of(Sum::default()), |count, &track| {
            let empty = self.equal(&Sum::track(track), &Sum::default())?;
            let filled = Case { guard: self.not(&empty)?, sum: Sum::number(1) };
            let one = Term { cases: vec![Case { guard: empty, sum: Sum::default() }, filled] };
            self.apply(Operator::Add, &count, &one)
        })
    }

    /// The largest number on these tracks, or 0.
    pub fn largest(&mut self, tracks: &[Track]) -> Result<Term, Error> {
        tracks.iter().try_fold(self.term_of(Sum::default()), |largest, &track| {
            self.apply(Operator::Max, &largest, &self.term_of(Sum::track(track)))
        })
    }

    /// The least number on these tracks; or, unless zeros `count`, the least that is not 0, if there is one.
    pub fn smallest(&mut self, tracks: &[Track], zeros_count: bool) -> Result<Term, Error> {
        let (mut smallest, mut unplaced) = (Term::default(), self.constant(true));
        for &track in tracks {
            let pile = Sum::track(track);
            let mut guard = self.at_most(&Sum::number(!zeros_count), &pile)?;
            for other in tracks.iter().map(|&other| Sum::track(other)) {
                let (at_most, is_none) =
                    (self.at_most(&pile, &other)?, self.less(&other, &Sum::number(!zeros_count))?);
                let yields = self.or(&at_most, &is_none)?;
                guard = self.and(&guard, &yields)?;
            }
            smallest.cases.push(Case { guard: self.and(&guard, &unplaced)?, sum: pile });
            unplaced = self.minus(&unplaced, &guard)?;
        }
        smallest.cases.push(Case { guard: unplaced, sum: Sum::default() });
        Ok(smallest)
    }

    /// Where `term` has a value for which `test` holds.
    pub fn where_term(
        &mut self,
        term: &Term,
        mut test: impl FnMut(&mut Self, &Sum) -> Result<Automaton, Spent>,
    ) -> Result<Automaton, Spent> {
        term.cases.iter().try_fold(self.constant(false), |any, case| {
            let tested = test(self, &case.sum)?;
            let guarded = self.and(&case.guard, &tested)?;
            let holds = self.exists(&guarded, |track| track >= FIRST_HELPER)?;
            self.or(&any, &holds)
        })
    }

    pub fn apply(&mut self, operator: Operator, first: &Term, second: &Term) -> Result<Term, Error> {
        let mut result = Term::default();
        for (first, second) in first.cases.iter().flat_map(|x| second.cases.iter().map(move |y| (x, y))) {
            let both = self.and(&first.guard, &second.guard)?;
            if both.is_empty() {
                continue;
            }
            for Case { guard, sum } in self.applied(operator, &first.sum, &second.sum)? {
                let guard = self.and(&both, &guard)?;
                let guard = self.exists(&guard, |track| track >= FIRST_HELPER && !sum.reads(track))?;
                match result.cases.iter_mut().find(|known| known.sum == sum) {
                    _ if guard.is_empty() => {}
                    Some(known) => known.guard = self.or(&known.guard, &guard)?,
                    None => result.cases.push(Case { guard, sum }),
                }
            }
        }
        Ok(result)
    }

    /// The cases of an operator on two sums.
    fn applied(&mut self, operator: Operator, x: &Sum, y: &Sum) -> Result<Vec<Case>, Error> {
        let always = |builder: &Self, sum| Ok(builder.term_of(sum).cases);
        let refuse = |reason: &str| Err(Error::OutOfReach(reason.to_owned()));
        match (operator, x.as_number(), y.as_number()) {
            (Operator::Add, ..) => always(self, x.plus(1, y)?),
            (Operator::Subtract, ..) => always(self, x.plus(-1, y)?),
            (Operator::Multiply, Some(times), _) => always(self, y.times(times)?),
            (Operator::Multiply, _, Some(times)) => always(self, x.times(times)?),
            (Operator::Min, ..) => Ok(self.by_order(x, y, x.clone(), y.clone())?),
            (Operator::Max, ..) => Ok(self.by_order(x, y, y.clone(), x.clone())?),
            (Operator::Distance, ..) => Ok(self.by_order(x, y, y.plus(-1, x)?, x.plus(-1, y)?)?),
            (_, Some(x), Some(y)) => {
                let value = Expression::apply(operator, wide(x), wide(y)).wide_value(&[0; SLOTS]).ok();
                let value = value.filter(|value| value.unsigned_abs() < LIMIT);
                value.map_or(Ok(Vec::new()), |value| always(self, Sum::number(value)))
            }
            (Operator::Divide, _, Some(divisor)) => Ok(self.quotient(x, divisor)?),
            (Operator::Remainder, _, Some(divisor)) => {
                let remainder = |case: Case| Ok(Case { sum: x.plus(-divisor, &case.sum)?, ..case });
                self.quotient(x, divisor)?.into_iter().map(remainder).collect()
            }
            (Operator::Xor, ..) if self.numeration.has_xor() => Ok(self.xor(x, y)?),
            (Operator::Xor, ..) => refuse("it has an xor, which needs a base that is a power of 2"),
            _ => refuse(why_nonlinear(operator)),
        }
    }

    /// One sum where `x <= y`, and another elsewhere.
    fn by_order(&mut self, x: &Sum, y: &Sum, if_at_most: Sum, if_above: Sum) -> Result<Vec<Case>, Spent> {
        let at_most = self.at_most(x, y)?;
        Ok(vec![Case { guard: self.not(&at_most)?, sum: if_above }, Case { guard: at_most, sum: if_at_most }])
    }

    fn helper(&mut self) -> Track {
        self.helpers += 1;
        FIRST_HELPER + self.helpers
    }

    /// Rounded down.
    fn quotient(&mut self, dividend: &Sum, divisor: i128) -> Result<Vec<Case>, Spent> {
        if divisor == 0 {
            return Ok(Vec::new());
        }
        let (dividend, divisor) = (dividend.times(divisor.signum())?, divisor.abs());
        let helper = Sum::track(self.helper());
        let case = |sum: Sum| {
            let rest = dividend.plus(-divisor, &sum)?;
            let (low, high) =
                (self.at_most(&Sum::default(), &rest)?, self.less(&rest, &Sum::number(divisor))?);
            Ok(Case { guard: self.and(&low, &high)?, sum })
        };
        [complement(&helper)?, helper].into_iter().map(case).collect()
    }

    fn xor(&mut self, x: &Sum, y: &Sum) -> Result<Vec<Case>, Spent> {
        let (xs, ys, result, mut cases) =
            (self.on_a_track(x)?, self.on_a_track(y)?, self.helper(), Vec::new());
        for ((x, x_guard, x_negative), (y, y_guard, y_negative)) in
            xs.iter().flat_map(|x| ys.iter().map(move |y| (x, y)))
        {
            let mut guard = self.xor_is_zero([*x, *y, result])?;
            for operand in [x_guard, y_guard] {
                guard = self.and(&guard, operand)?;
            }
            let sum = Sum::track(result);
            cases.push(Case { guard, sum: if x_negative == y_negative { sum } else { complement(&sum)? } });
        }
        Ok(cases)
    }

    /// A track that holds `sum`, or its complement if the sum is negative: the track, where it does so, and whether
    /// the sum is negative there.
    fn on_a_track(&mut self, sum: &Sum) -> Result<Vec<(Track, Automaton, bool)>, Spent> {
        if let (0, &[(track, 1)]) = (sum.constant, &sum.terms[..]) {
            return Ok(vec![(track, self.constant(true), false)]);
        }
        let track = self.helper();
        let (plain, negative) =
            (self.equal(&Sum::track(track), sum)?, self.equal(&Sum::track(track), &complement(sum)?)?);
        Ok([(track, plain, false), (track, negative, true)]
            .into_iter()
            .filter(|way| !way.1.is_empty())
            .collect())
    }
}

/// The constant of a sum, in halves that each fit an expression's numbers.
fn wide(constant: i128) -> Expression {
    const HALF: i128 = 1 << 62;
    let [high, half, low] =
        [constant / HALF, HALF, constant % HALF].map(|part| Expression::number(part as i64));
    Expression::apply(Operator::Add, Expression::apply(Operator::Multiply, high, half), low)
}

/// `-1 - sum`, which has each bit flipped.
fn complement(sum: &Sum) -> Result<Sum, Spent> {
    Sum::number(-1).plus(-1, sum)
}

/// Why no automaton states `operator` on numbers with no bound.
pub fn why_nonlinear(operator: Operator) -> &'static str {
    match operator {
        Operator::Multiply => "it multiplies two unknowns",
        Operator::Divide | Operator::Remainder => "it divides by an unknown",
        Operator::Power => "it has a power of an unknown, or to an unknown",
        Operator::Gcd | Operator::Lcm => "it has the gcd or the lcm of an unknown",
        Operator::Sqrt => "it has the square root of an unknown",
        Operator::Ones => "it counts the binary ones of an unknown",
        _ => "it has a function that is not linear, of an unknown",
    }
}
