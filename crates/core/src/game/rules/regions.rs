//! A rule on one heap as regions of points (take, x, y), where a move takes `take` and leaves the parts x and y.
//!
//! The rule's results, ranges and conditions are split into [cases], each of which is a list of linear inequalities.
//! Equations and bounds then remove the heap and the free names. A name that cannot be removed so is given each of its values.

use std::cmp::Ordering::Equal;

use super::cases::{self, MAX_CASES};
use super::expression::{Condition, Expression, FIRST_NAME, Linear, SLOTS, Slot, TOTAL};
use super::prover::tightened;
use super::rule::{Free, Rule};

pub const TAKE: Slot = SLOTS;
pub const X: Slot = SLOTS + 1;
pub const Y: Slot = SLOTS + 2;

/// The most inequalities in a region.
const MAX_SIDES: usize = 64;

/// The whole points at which all these forms are 0 or more.
pub type Region = Vec<Linear>;

/// Regions whose union is just the moves of `rule`, which looks at one heap alone; `None` if it is not linear enough.
pub fn regions(rule: &Rule) -> Option<Vec<Region>> {
    let conditions = rule.conditions.iter().cloned().chain(rule.free.iter().map(Free::in_range)).collect();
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
        let mut all = cases::of_condition(&self.condition)?;
        for slot in [X, Y] {
            let part = parts.next().cloned().unwrap_or(Expression::number(0));
            let is_part = Condition::Sign(Expression::slot(slot).minus(part), [Equal; 2]);
            all = cases::all([Some(all), cases::of_condition(&is_part)])?;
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

/// `region` with `value` in place of `slot`, and without the forms that then say nothing.
fn replaced(region: Region, slot: Slot, value: &Linear) -> Option<Region> {
    let change = value.plus(-1, &Linear::slot(slot))?;
    let forms = region.into_iter().map(|form| form.plus(form.factor(slot), &change).map(tightened));
    let mut region: Region = forms.collect::<Option<_>>()?;
    region.retain(|form| !form.terms.is_empty() || form.constant < 0);
    Some(region)
}

/// Removes each free name, and keeps just the points for which the name has some whole value.
fn without_names(mut region: Region) -> Option<Region> {
    let name_in = |form: &Linear| form.terms.first().map(|term| term.0).filter(|&slot| slot < TAKE);
    while let Some(name) = region.iter().find_map(name_in) {
        region = match equation(&region) {
            Some((name, value)) => replaced(region, name, &value)?,
            None => projected(region, name)?,
        };
    }
    Some(region)
}

/// A free name that some equation of `region` gives as a whole number, and that number.
fn equation(region: &Region) -> Option<(Slot, Linear)> {
    let has_opposite =
        |form: &&Linear| Linear::default().plus(-1, form).is_some_and(|it| region.contains(&it));
    region.iter().filter(has_opposite).find_map(|form| {
        let &(name, _) = form.terms.iter().find(|&&(slot, factor)| slot < TAKE && factor == -1)?;
        Some((name, form.plus(1, &Linear::slot(name))?))
    })
}

/// Demands that each lower bound on `name` is at most each upper bound. A whole number then lies between the two, if
/// one of them is whole.
fn projected(region: Region, name: Slot) -> Option<Region> {
    let (bounds, mut kept): (Region, Region) = region.into_iter().partition(|form| form.factor(name) != 0);
    let (lows, highs): (Region, Region) = bounds.into_iter().partition(|form| form.factor(name) > 0);
    for (low, high) in lows.iter().flat_map(|low| highs.iter().map(move |high| (low, high))) {
        let joined = match (low.factor(name), high.factor(name)) {
            (1, times) => high.plus(times.checked_neg()?, low)?,
            (times, -1) => low.plus(times, high)?,
            _ => return None,
        };
        let joined = tightened(joined);
        if (!joined.terms.is_empty() || joined.constant < 0) && !kept.contains(&joined) {
            kept.push(joined);
        }
        (kept.len() <= MAX_SIDES).then_some(())?;
    }
    Some(kept)
}
