//! A rule on one heap as regions of points (take, x, y), where a move takes `take` and leaves the parts x and y.
//!
//! The rule's results, ranges and conditions are split into cases, each of which is a list of linear inequalities.
//! Equations then remove the heap and the free names. A name that cannot be removed so is given each of its values.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::expression::{Condition, Expression, FIRST_NAME, Linear, Operator, SLOTS, Slot, TOTAL};
use super::prover::tightened;
use super::rule::{Range, Rule};

pub const TAKE: Slot = SLOTS;
pub const X: Slot = SLOTS + 1;
pub const Y: Slot = SLOTS + 2;

/// The most cases of one rule.
pub const MAX_CASES: usize = 1024;
/// Up to this factor, the interpreter cannot overflow where the regions say that there is a move.
const MAX_FACTOR: u64 = 1 << 24;

/// The whole points at which all these forms are 0 or more.
pub type Region = Vec<Linear>;

/// Regions whose union is just the moves of `rule`, which looks at one heap alone; `None` if it is not linear enough.
pub fn regions(rule: &Rule) -> Option<Vec<Region>> {
    let mut conditions = rule.conditions.clone();
    for free in &rule.free {
        let compared = |end: &Expression, allowed| {
            Condition::Sign(Expression::slot(free.slot).minus(end.clone()), allowed)
        };
        conditions.push(match &free.range {
            Range::Between([low, high]) => {
                Condition::All(vec![compared(low, [Equal, Greater]), compared(high, [Less, Equal])])
            }
            Range::Among(members) => {
                Condition::Any(members.iter().map(|member| compared(member, [Equal; 2])).collect())
            }
        });
    }
    let moves = Moves { results: rule.results.clone(), condition: Condition::All(conditions) };
    let (names, mut cases_left) = (Vec::from_iter(rule.free.iter().map(|free| free.slot)), MAX_CASES);
    moves.with(TOTAL, &Expression::slot(FIRST_NAME)).regions(&names, &mut cases_left)
}

/// A rule whose ranges have become conditions.
#[derive(Clone)]
struct Moves {
    results: Vec<Expression>,
    condition: Condition,
}

impl Moves {
    fn with(&self, slot: Slot, value: &Expression) -> Self {
        let (mut moves, put) =
            (self.clone(), |number: &mut Expression| *number = number.substituted(slot, value));
        moves.results.iter_mut().for_each(put);
        moves.condition.each_number(&put);
        moves
    }

    /// `names` are the free names that have no value yet.
    fn regions(&self, names: &[Slot], cases_left: &mut usize) -> Option<Vec<Region>> {
        if let Some(regions) = self.linear_regions() {
            *cases_left = cases_left.checked_sub(regions.len().max(1))?;
            return Some(regions);
        }
        let listed = names.iter().filter_map(|&name| Some((name, values(&self.condition, name)?)));
        let (name, values) = listed.min_by_key(|(_, values)| values.len())?;
        let others = Vec::from_iter(names.iter().copied().filter(|&other| other != name));
        *cases_left = cases_left.checked_sub(usize::from(values.is_empty()))?;
        let each = values
            .into_iter()
            .map(|value| self.with(name, &Expression::number(value)).regions(&others, cases_left));
        Some(each.collect::<Option<Vec<_>>>()?.concat())
    }

    fn linear_regions(&self) -> Option<Vec<Region>> {
        let mut parts = self.results.iter().filter(|result| result.constant() != Some(0));
        let mut all = cases(&self.condition, true)?;
        for slot in [X, Y] {
            let part = parts.next().cloned().unwrap_or(Expression::number(0));
            let is_part = Condition::Sign(Expression::slot(slot).minus(part), [Equal; 2]);
            all = both(&all, &cases(&is_part, true)?)?;
        }
        let heap = Linear { constant: 0, terms: vec![(TAKE, 1), (X, 1), (Y, 1)] };
        let finished = all.into_iter().map(|case| without_names(replaced(case, FIRST_NAME, &heap)?));
        let mut regions: Vec<Region> = finished.collect::<Option<_>>().filter(|_| parts.next().is_none())?;
        regions.retain(|region| region.iter().all(|form| !form.terms.is_empty()));
        Some(regions)
    }
}

/// Values among which are all that `condition` allows the name in `slot`, if it shows that there are few.
fn values(condition: &Condition, slot: Slot) -> Option<Vec<i64>> {
    let floors = condition.floors();
    let forms = floors.iter().filter_map(|floor| floor.linear().cloned().map(tightened));
    let end = |factor: i64| {
        forms.clone().filter(move |form| form.terms == [(slot, factor)]).map(|form| form.constant)
    };
    let between = || {
        let values = end(1).min()?.checked_neg()?..=end(-1).min()?;
        Some(Vec::from_iter(values.take(MAX_CASES + 1)))
    };
    let listed = || match condition {
        Condition::All(parts) => parts.iter().find_map(|part| values(part, slot)),
        Condition::Any(parts) => {
            Some(parts.iter().map(|part| values(part, slot)).collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    };
    let few = |values: &Vec<i64>| values.len() <= MAX_CASES;
    between().filter(few).or_else(listed).filter(few)
}

/// Regions over all slots, whose union is where the truth of `condition` is `wanted`.
fn cases(condition: &Condition, wanted: bool) -> Option<Vec<Region>> {
    match condition {
        Condition::Has(_) => None,
        Condition::Not(inner) => cases(inner, !wanted),
        Condition::All(parts) | Condition::Any(parts) => {
            let mut each = parts.iter().map(|part| cases(part, wanted));
            if matches!(condition, Condition::All(_)) == wanted {
                each.try_fold(vec![Region::new()], |all, part| both(&all, &part?))
            } else {
                Some(each.collect::<Option<Vec<_>>>()?.concat())
            }
        }
        Condition::Sign(number, allowed) => {
            let allows = |sign: Ordering| allowed.contains(&sign) == wanted;
            let signs = |(region, value): &(Region, Quotient)| {
                let from = |least: i64| Some(value.plus(&Quotient::number(-least))?.dividend);
                let up_to = |most: i64| Some(value.negated()?.plus(&Quotient::number(most))?.dividend);
                let choices = match [Less, Equal, Greater].map(allows) {
                    [true, false, true] => vec![vec![up_to(-1)?], vec![from(1)?]],
                    [true, equal, _] => vec![vec![up_to(i64::from(equal) - 1)?]],
                    [false, equal, true] => vec![vec![from(1 - i64::from(equal))?]],
                    [false, _, false] => vec![vec![from(0)?, up_to(0)?]],
                };
                both(std::slice::from_ref(region), &choices)
            };
            Some(pieces(number)?.iter().map(signs).collect::<Option<Vec<_>>>()?.concat())
        }
    }
}

/// Where a region of `these` and a region of `those` meet. A region that is plainly empty is left out.
fn both(these: &[Region], those: &[Region]) -> Option<Vec<Region>> {
    let pairs = these.iter().flat_map(|this| those.iter().map(move |that| [&this[..], that].concat()));
    let possible =
        pairs.filter(|region| region.iter().all(|form| !form.terms.is_empty() || form.constant >= 0));
    Some(Vec::from_iter(possible.take(MAX_CASES + 1))).filter(|regions| regions.len() <= MAX_CASES)
}

/// A linear form over a positive divisor, rounded down. It is 0 or more just where the form is.
#[derive(Clone)]
struct Quotient {
    dividend: Linear,
    divisor: i64,
}

impl Quotient {
    fn number(number: i64) -> Self {
        Self { dividend: Linear::number(number), divisor: 1 }
    }

    fn negated(&self) -> Option<Self> {
        Some(Self { dividend: Linear::number(self.divisor - 1).plus(-1, &self.dividend)?, ..*self })
    }

    fn plus(&self, other: &Self) -> Option<Self> {
        let (fraction, whole) = if other.divisor == 1 { (self, other) } else { (other, self) };
        let dividend =
            fraction.dividend.plus(fraction.divisor, &whole.dividend).filter(|_| whole.divisor == 1)?;
        Some(Self { dividend, ..*fraction })
    }
}

/// Regions that cover all values of the slots, each with what `number` is there.
fn pieces(number: &Expression) -> Option<Vec<(Region, Quotient)>> {
    let (operator, [left, right]) = match number {
        Expression::Linear(linear) => {
            let small = linear.terms.iter().all(|term| term.1.unsigned_abs() <= MAX_FACTOR);
            return small.then(|| vec![(Region::new(), Quotient { dividend: linear.clone(), divisor: 1 })]);
        }
        Expression::Apply(operator, operands) => (*operator, &**operands),
    };
    let (lefts, rights, mut all) = (pieces(left)?, pieces(right)?, Vec::new());
    for ((here, a), (there, b)) in lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right)))
    {
        let gap = || a.plus(&b.negated()?);
        let by_sign = |if_unsigned: Quotient, if_negative: Quotient| {
            let negative = Linear::number(-1).plus(-1, &gap()?.dividend)?;
            Some(vec![(vec![gap()?.dividend], if_unsigned), (vec![negative], if_negative)])
        };
        let choices = match operator {
            Operator::Add => vec![(Region::new(), a.plus(b)?)],
            Operator::Subtract => vec![(Region::new(), gap()?)],
            Operator::Divide => {
                let divisor = right.constant().filter(|&divisor| divisor > 0)?.checked_mul(a.divisor)?;
                vec![(Region::new(), Quotient { divisor, ..a.clone() })]
            }
            Operator::Min => by_sign(b.clone(), a.clone())?,
            Operator::Max => by_sign(a.clone(), b.clone())?,
            Operator::Distance => by_sign(gap()?, gap()?.negated()?)?,
            _ => return None,
        };
        all.extend(choices.into_iter().map(|(more, value)| ([&here[..], there, &more].concat(), value)));
        if all.len() > MAX_CASES {
            return None;
        }
    }
    Some(all)
}

/// `region` with `value` in place of `slot`, and without the forms that then say nothing.
fn replaced(region: Region, slot: Slot, value: &Linear) -> Option<Region> {
    let change = value.plus(-1, &Linear::slot(slot))?;
    let forms = region.into_iter().map(|form| form.plus(form.factor(slot), &change).map(tightened));
    let mut region: Region = forms.collect::<Option<_>>()?;
    region.retain(|form| !form.terms.is_empty() || form.constant < 0);
    Some(region)
}

/// Removes each free name by an equation that gives it as a whole number.
fn without_names(mut region: Region) -> Option<Region> {
    while region.iter().any(|form| form.terms.first().is_some_and(|term| term.0 < TAKE)) {
        let mut equations = region.iter().filter(|form| {
            Linear::default().plus(-1, form).is_some_and(|opposite| region.contains(&opposite))
        });
        let (name, value) = equations.find_map(|form| {
            let &(name, _) = form.terms.iter().find(|&&(slot, factor)| slot < TAKE && factor == -1)?;
            Some((name, form.plus(1, &Linear::slot(name))?))
        })?;
        region = replaced(region, name, &value)?;
    }
    Some(region)
}
