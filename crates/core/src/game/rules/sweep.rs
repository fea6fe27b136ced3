//! The innermost loop of a linear rule, compiled.
//!
//! Where all that is left of a rule is linear, each of its numbers is `start + slope * k` in the last free name k. The
//! range, the conditions and the results are then just *floors*, which give the ends of k at once, and the loop only
//! adds. With small factors and small values nothing can overflow, so nothing is tested for that.

use super::expression::{
    Condition, Expression, FIRST_NAME, FIRST_PARAMETER, FIRST_STATE, Linear, TOTAL, Values,
};
use super::narrowing::narrowed;
use super::prover::matched;
use super::rule::{Range, Rule};

/// A sweep serves where no slot's value is this far from 0, and there are fewer piles than [`FEW_PILES`].
pub const SMALL_VALUE: u64 = 1 << 32;
pub const FEW_PILES: usize = 1 << 10;
/// With these bounds the start of a form is below 2^43, and so is the last name. A form's value is below 2^52, and its
/// sum over all piles fits 64 bits.
const MAX_FACTOR: u64 = 1 << 8;
const MAX_CONSTANT: u64 = 1 << 40;
const MAX_TERMS: usize = 4;

/// A linear number.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    constant: i64,
    /// Slots and their factors, without the last free name. A factor of 0 fills the list.
    terms: [(u8, i16); MAX_TERMS],
    /// The factor of the last free name.
    pub slope: i64,
}

impl Form {
    fn new(number: &Linear, last: Option<usize>) -> Option<Self> {
        let is_small = number.terms.iter().all(|term| term.1.unsigned_abs() <= MAX_FACTOR);
        (is_small && number.constant.unsigned_abs() <= MAX_CONSTANT).then_some(())?;
        let mut terms = [(0, 0); MAX_TERMS];
        for (at, &(slot, factor)) in number.terms.iter().filter(|term| Some(term.0) != last).enumerate() {
            *terms.get_mut(at)? = (slot as u8, factor as i16);
        }
        Some(Self { constant: number.constant, terms, slope: last.map_or(0, |last| number.factor(last)) })
    }

    /// The value where the last free name is 0.
    #[inline(always)]
    pub fn start(&self, values: &Values) -> i64 {
        let term = |at: usize| i64::from(self.terms[at].1) * values[usize::from(self.terms[at].0)];
        let short = self.constant + term(0) + term(1);
        if self.terms[2].1 == 0 { short } else { short + term(2) + term(3) }
    }
}

/// What is left of a rule once all but its last free name have values.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// How many free names come before the last.
    pub depth: usize,
    /// The ends of the last name, as far as they are constant. Without a free name, both are 0.
    pub ends: (i64, i64),
    /// There is a move just where all these are 0 or more, unless it changes nothing.
    pub floors: Vec<Form>,
    pub results: Vec<Form>,
    /// Each with its place in the state.
    pub state: Vec<(usize, Form)>,
    /// The counters taken. For an `each` rule, those taken from one pile.
    pub taken: Form,
    pub score: Option<Form>,
}

impl Sweep {
    /// `conditions` are those that wait for the last free name.
    pub fn new(rule: &Rule, conditions: &[Condition], may_be_empty: bool) -> Option<Self> {
        let last = rule.free.last();
        let form = |number: &Expression| Form::new(number.linear()?, last.map(|free| free.slot));
        let mut floors = rule.results.clone();
        for condition in conditions {
            floors.extend(condition.exact_floors()?);
        }
        if let Some(free) = last {
            matches!(free.range, Range::Between(_)).then_some(())?;
            floors.extend(free.in_range().floors());
        }
        let mut floors: Vec<Linear> =
            floors.iter().map(|floor| floor.linear().cloned()).collect::<Option<_>>()?;
        floors.sort_unstable();
        floors.dedup();
        let is_needed =
            |floor: &&Linear| !is_plain(floor, rule, may_be_empty) && !is_implied(floor, &floors, rule);

        let (mut ends, mut varying) =
            (if last.is_some() { (i64::MIN, i64::MAX) } else { (0, 0) }, Vec::new());
        for floor in floors.iter().filter(is_needed) {
            match Form::new(floor, last.map(|free| free.slot))? {
                form if form.terms[0].1 == 0 && form.slope != 0 => {
                    ends = narrowed(ends, form.constant, form.slope)
                }
                form => varying.push(form),
            }
        }
        let taken = rule
            .results
            .iter()
            .fold(Expression::Linear(matched(rule)), |rest, result| rest.minus(result.clone()));
        Some(Self {
            depth: rule.free.len().saturating_sub(1),
            ends,
            floors: varying,
            results: rule.results.iter().map(form).collect::<Option<_>>()?,
            state: rule
                .then
                .iter()
                .map(|(place, value)| Some((*place, form(value)?)))
                .collect::<Option<_>>()?,
            taken: form(&taken)?,
            score: rule.score.as_ref().map_or(Some(None), |points| form(points).map(Some))?,
        })
    }
}

/// A rule that does nothing but replace one or two piles by linear numbers in those piles, as `a, b -> a + b` does.
/// For each of two results: a constant, and the factors of the two piles. What the rule lacks is 0.
#[derive(Clone, Copy, Debug)]
pub struct Exchange([[i64; 3]; 2]);

impl Exchange {
    /// `guards` is how many conditions are tried before any pile is chosen.
    pub fn new(rule: &Rule, guards: usize) -> Option<Self> {
        let is_bare =
            rule.free.is_empty() && rule.conditions.len() == guards && rule.effects().next().is_none();
        (is_bare && !rule.each && (1..=2).contains(&rule.names) && rule.results.len() <= rule.names)
            .then_some(())?;
        let mut results = [[0; 3]; 2];
        for (numbers, result) in results.iter_mut().zip(&rule.results) {
            let linear =
                result.linear().filter(|linear| linear.terms.iter().all(|term| term.0 >= FIRST_NAME))?;
            *numbers =
                [Form::new(linear, None)?.constant, linear.factor(FIRST_NAME), linear.factor(FIRST_NAME + 1)];
        }
        Some(Self(results))
    }

    #[inline(always)]
    pub fn results(&self, a: i64, b: i64) -> [i64; 2] {
        self.0.map(|[constant, of_a, of_b]| constant + of_a * a + of_b * b)
    }
}

/// Whether `floor` is 0 or more in every position.
fn is_plain(floor: &Linear, rule: &Rule, may_be_empty: bool) -> bool {
    let least = floor.terms.iter().try_fold(floor.constant, |least, &(slot, factor)| {
        let is_signed = (FIRST_STATE..FIRST_PARAMETER).contains(&slot) || slot >= rule.name_slots().end;
        let is_positive = slot >= FIRST_NAME && !may_be_empty;
        (factor > 0 && !is_signed).then(|| least.saturating_add(factor * i64::from(is_positive)))
    });
    least >= Some(0)
}

/// Whether `floor` is another of the `floors` with the total in place of a matched pile, as `total - k` is of `a - k`.
fn is_implied(floor: &Linear, floors: &[Linear], rule: &Rule) -> bool {
    let of_pile = |pile| floor.plus(-1, &Linear::slot(TOTAL))?.plus(1, &Linear::slot(pile));
    floor.factor(TOTAL) == 1 && rule.name_slots().filter_map(of_pile).any(|lower| floors.contains(&lower))
}
