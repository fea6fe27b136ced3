//! Proves inequalities about every move of a rule.
//!
//! The rule's ranges, conditions and results give linear facts. Each part that is not linear gets
//! an unknown of its own, with what holds of it. A claim is proved when its opposite contradicts the
//! facts, by Fourier-Motzkin elimination over whole numbers. What is not proved may still be true.

use super::expression::{
    COUNT, Condition, Expression, INDEX, LARGEST, LENGTH, Linear, Operator, SIZE, SLOTS, SMALLEST, TOTAL,
};
use super::numbers::gcd;
use super::rule::{Range, Rule};

/// The inequalities that one prover may look at, which bounds the time to read a file.
const FUEL: usize = 100_000;
const MAX_FACTS: usize = 200;

/// Facts of which all hold. Each is a form that is 0 or more.
type Case = Vec<Linear>;

/// `constant + sum of factor * form`.
fn form(constant: i64, parts: &[(i64, &Linear)]) -> Option<Linear> {
    parts.iter().try_fold(Linear::number(constant), |sum, (factor, part)| sum.plus(*factor, part))
}

/// That `a + margin <= b`, unless the numbers are too large to say so.
fn at_most(a: &Linear, margin: i64, b: &Linear) -> Option<Linear> {
    form(-margin, &[(1, b), (-1, a)])
}

fn equal(a: &Linear, b: &Linear) -> Case {
    at_most(a, 0, b).into_iter().chain(at_most(b, 0, a)).collect()
}

pub struct Prover {
    facts: Case,
    /// In each list, some case holds.
    choices: Vec<Vec<Case>>,
    /// The parts that are not linear. Their unknowns follow the slots.
    unknowns: Vec<Expression>,
    fuel: usize,
}

impl Prover {
    /// Knows all that `rule` says, except the upper ends of the ranges of the free names in `unbounded`.
    /// `zeros` is whether a name may match an empty pile.
    pub fn new(rule: &Rule, zeros: bool, unbounded: impl Fn(usize) -> bool) -> Self {
        let mut prover = Self { facts: Vec::new(), choices: Vec::new(), unknowns: Vec::new(), fuel: FUEL };
        let [total, count, largest, index, length] = [TOTAL, COUNT, LARGEST, INDEX, LENGTH].map(Linear::slot);
        let (zero, matched) = (Linear::default(), matched(rule));
        prover.facts.extend(
            [at_most(&matched, 0, &total), at_most(&largest, 0, &total), Some(count)].into_iter().flatten(),
        );
        let (smallest, survey) = (Linear::slot(SMALLEST), rule.survey());
        if rule.is_pass() {
            prover.facts.extend([largest.clone(), length]);
        } else {
            prover.facts.extend(at_most(&zero, 1, &index).into_iter().chain(at_most(&index, 0, &length)));
        }
        prover.facts.extend(at_most(&zero, 1, &Linear::slot(SIZE)).filter(|_| rule.each));
        if survey.reads(SMALLEST) {
            prover.facts.extend(at_most(&zero, (!zeros && !rule.is_pass()).into(), &smallest));
            let above = rule.name_slots().chain([LARGEST]).map(Linear::slot);
            prover.facts.extend(above.filter_map(|pile| at_most(&smallest, 0, &pile)));
        }
        for name in rule.name_slots().map(Linear::slot) {
            prover.facts.extend(
                at_most(&zero, (!zeros).into(), &name).into_iter().chain(at_most(&name, 0, &largest)),
            );
        }
        for (depth, free) in rule.free.iter().enumerate() {
            let name = Linear::slot(free.slot);
            let parts: Vec<Linear> = free.range.parts().iter().map(|part| prover.linear(part)).collect();
            let most = free
                .range
                .parts()
                .iter()
                .map(Expression::constant)
                .try_fold(i64::MIN, |a, b| Some(a.max(b?)));
            let (low, high) = match (&free.range, free.range.least().zip(most)) {
                (Range::Between(_), _) => (parts[0].clone(), parts[1].clone()),
                (Range::Divisors(_), _) => (Linear::number(1), parts[0].clone()),
                (_, Some((least, most))) => (Linear::number(least), Linear::number(most)),
                _ => {
                    prover.choices.push(parts.iter().map(|member| equal(&name, member)).collect());
                    continue;
                }
            };
            prover.facts.extend(at_most(&low, 0, &name));
            prover.facts.extend(at_most(&name, 0, &high).filter(|_| !unbounded(depth)));
        }
        for condition in &rule.conditions {
            let mut case =
                |part: &Condition| part.floors().iter().map(|floor| prover.linear(floor)).collect();
            let cases: Vec<Case> = match condition {
                Condition::Any(parts) => parts.iter().map(case).collect(),
                _ => vec![case(condition)],
            };
            if let [only] = &cases[..] {
                prover.facts.extend(only.clone())
            } else {
                prover.choices.push(cases)
            }
        }
        for result in &rule.results {
            let result = prover.linear(result);
            prover.facts.push(result);
        }
        prover
    }

    /// Whether the sum of `small`, and `margin` more, is at most `large` in every move.
    pub fn shows(&mut self, small: &[Expression], margin: i64, large: &Expression) -> bool {
        let sum = small.iter().try_fold(Linear::default(), |sum, part| sum.plus(1, &self.linear(part)));
        let large = self.linear(large);
        sum.is_some_and(|sum| self.proves(at_most(&sum, margin, &large)))
    }

    fn proves(&mut self, claim: Option<Linear>) -> bool {
        let Some(opposite) = claim.and_then(|claim| form(-1, &[(-1, &claim)])) else { return false };
        self.fuel > 0 && self.refutes([&self.facts[..], &[opposite]].concat(), 0)
    }

    /// Whether `facts` are impossible, given the choices from number `first` on.
    fn refutes(&mut self, facts: Case, first: usize) -> bool {
        if contradict(facts.clone(), &mut self.fuel) {
            return true;
        }
        let cases = self.choices.get(first).filter(|_| self.fuel > 0 && first < 16).cloned();
        cases.is_some_and(|cases| {
            cases.iter().all(|case| self.refutes([&facts[..], case].concat(), first + 1))
        })
    }

    /// The greatest of 2, 1 and 0 that `number` is sure to reach.
    fn low(&mut self, number: &Linear) -> Option<i64> {
        (0..=2).take_while(|&low| self.proves(at_most(&Linear::default(), low, number))).last()
    }

    /// `number` in terms of slots and unknowns.
    fn linear(&mut self, number: &Expression) -> Linear {
        let (operator, [a, b]) = match number {
            Expression::Linear(linear) => return linear.clone(),
            Expression::Apply(operator, operands) => (*operator, &**operands),
        };
        if let Some(known) = self.unknowns.iter().take(MAX_FACTS).position(|known| known == number) {
            return Linear::slot(SLOTS + known);
        }
        let (a, b) = (self.linear(a), self.linear(b));
        let gathered = match operator {
            Operator::Add => a.plus(1, &b),
            Operator::Subtract => a.plus(-1, &b),
            Operator::Multiply if a.terms.is_empty() => form(0, &[(a.constant, &b)]),
            Operator::Multiply if b.terms.is_empty() => form(0, &[(b.constant, &a)]),
            _ => None,
        };
        gathered.unwrap_or_else(|| {
            let unknown = Linear::slot(SLOTS + self.unknowns.len());
            self.unknowns.push(number.clone());
            let facts = self.facts_of(operator, &a, &b, &unknown);
            self.facts.extend(facts.into_iter().flatten());
            unknown
        })
    }

    /// What holds of `x`, which is `operator` applied to `a` and `b`.
    fn facts_of(&mut self, operator: Operator, a: &Linear, b: &Linear, x: &Linear) -> Vec<Option<Linear>> {
        let (zero, unsigned) = (Linear::default(), Some(x.clone()));
        let divisor = Some(b.constant).filter(|&divisor| b.terms.is_empty() && divisor > 0);
        match (operator, self.low(a), self.low(b), divisor) {
            (Operator::Min | Operator::Max, ..) => {
                self.choices.push(vec![equal(x, a), equal(x, b)]);
                let bound =
                    |side| if operator == Operator::Min { at_most(x, 0, side) } else { at_most(side, 0, x) };
                vec![bound(a), bound(b)]
            }
            (Operator::Distance, ..) => {
                let gaps = [at_most(a, 0, b), at_most(b, 0, a)];
                self.choices.push(
                    gaps.iter().map(|gap| gap.iter().flat_map(|gap| equal(x, gap)).collect()).collect(),
                );
                gaps.iter().map(|gap| at_most(gap.as_ref()?, 0, x)).collect()
            }
            // (a - i)(b - j) is 0 or more.
            (Operator::Multiply, Some(i), Some(j), _) => vec![form(i * j, &[(1, x), (-j, a), (-i, b)])],
            (Operator::Divide, .., Some(divisor)) => {
                vec![form(0, &[(1, a), (-divisor, x)]), form(divisor - 1, &[(divisor, x), (-1, a)])]
            }
            (Operator::Divide, Some(_), Some(j), _) => vec![unsigned, form(0, &[(1, a), (-j.max(1), x)])],
            (Operator::Remainder, i, Some(1..), _) => {
                vec![unsigned, at_most(x, 1, b), i.and(at_most(x, 0, a))]
            }
            (Operator::Power, Some(i), j, _) => vec![
                at_most(&zero, i.min(1), x),
                at_most(a, 0, x).filter(|_| j >= Some(1)),
                at_most(b, 1, x).filter(|_| i == 2),
            ],
            (Operator::Gcd, i, j, _) => vec![
                at_most(&zero, (i.max(j) >= Some(1)).into(), x),
                at_most(x, 0, a).filter(|_| i >= Some(1)),
                at_most(x, 0, b).filter(|_| j >= Some(1)),
            ],
            (Operator::Lcm, i, j, _) => vec![
                unsigned,
                at_most(a, 0, x).filter(|_| j >= Some(1)),
                at_most(b, 0, x).filter(|_| i >= Some(1)),
            ],
            (Operator::Sqrt | Operator::Ones, i, ..) => {
                vec![at_most(&zero, (i >= Some(1)).into(), x), i.and(at_most(x, 0, a))]
            }
            (Operator::Xor, Some(_), Some(_), _) => vec![unsigned, form(0, &[(1, a), (1, b), (-1, x)])],
            _ => Vec::new(),
        }
    }
}

/// The sum of the piles that the names match.
pub fn matched(rule: &Rule) -> Linear {
    Linear { constant: 0, terms: rule.name_slots().map(|slot| (slot, 1)).collect() }
}

/// Whether no whole numbers satisfy `facts`. Leaving a fact out can only turn the answer to no.
fn contradict(facts: Case, fuel: &mut usize) -> bool {
    eliminate(facts, None, fuel).is_none()
}

/// What follows from `facts` once every unknown but `kept` is eliminated, or the fuel has run out; `None` if they
/// contradict one another.
pub fn eliminate(mut facts: Case, kept: Option<usize>, fuel: &mut usize) -> Option<Case> {
    loop {
        *fuel = fuel.saturating_sub(facts.len());
        if facts.iter().any(|fact| fact.terms.is_empty() && fact.constant < 0) {
            return None;
        }
        facts.retain(|fact| !fact.terms.is_empty());
        facts.sort_unstable_by(|a, b| (&a.terms, a.constant).cmp(&(&b.terms, b.constant)));
        facts.dedup_by(|weaker, stronger| weaker.terms == stronger.terms);
        facts.truncate(MAX_FACTS);

        // The unknown to eliminate is the one with the fewest pairs of a lower and an upper bound.
        let mut bounds = std::collections::BTreeMap::<usize, [usize; 2]>::new();
        for &(slot, factor) in facts.iter().flat_map(|fact| &fact.terms).filter(|term| Some(term.0) != kept) {
            bounds.entry(slot).or_default()[usize::from(factor > 0)] += 1;
        }
        let cheapest = bounds.into_iter().min_by_key(|(_, [upper, lower])| upper * lower);
        let Some((slot, _)) = cheapest.filter(|(_, [upper, lower])| upper * lower < *fuel) else {
            return Some(facts);
        };
        let (bounding, others): (Case, Case) = facts.into_iter().partition(|fact| fact.factor(slot) != 0);
        facts = others;
        for lower in bounding.iter().filter(|fact| fact.factor(slot) > 0) {
            for upper in bounding.iter().filter(|fact| fact.factor(slot) < 0) {
                let sum = upper
                    .factor(slot)
                    .checked_neg()
                    .and_then(|times| form(0, &[(times, lower), (lower.factor(slot), upper)]));
                facts.extend(sum.map(tightened));
            }
        }
    }
}

/// Divides out the factors' common divisor, rounding the constant down.
pub fn tightened(mut fact: Linear) -> Linear {
    let divisor = fact.terms.iter().fold(0, |divisor, term| gcd(divisor, term.1.unsigned_abs()));
    if let Ok(divisor @ 2..) = i64::try_from(divisor) {
        fact.terms.iter_mut().for_each(|term| term.1 /= divisor);
        fact.constant = fact.constant.div_euclid(divisor);
    }
    fact
}
