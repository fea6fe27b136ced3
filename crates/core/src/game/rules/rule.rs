//! One rule, as it is written, and the other lines that have a formula.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::sync::Arc;

use super::expression::{Condition, Expression, FIRST_NAME, FIRST_STATE, Operator, Slot, Survey};
use crate::value::{Outcome, Side};

/// The values of a free name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Range {
    /// Both ends are included.
    Between([Expression; 2]),
    Among(Vec<Expression>),
    /// The positive divisors of a number. A number below 1 has none.
    Divisors(Expression),
}

impl Range {
    pub fn parts(&self) -> &[Expression] {
        match self {
            Self::Between(ends) => ends,
            Self::Among(members) => members,
            Self::Divisors(number) => std::slice::from_ref(number),
        }
    }

    pub fn parts_mut(&mut self) -> &mut [Expression] {
        match self {
            Self::Between(ends) => ends,
            Self::Among(members) => members,
            Self::Divisors(number) => std::slice::from_mut(number),
        }
    }

    /// The least value, if the position has no say in it.
    pub fn least(&self) -> Option<i64> {
        match self {
            Self::Between([low, _]) => low.constant(),
            Self::Among(members) => members.iter().map(Expression::constant).min()?,
            Self::Divisors(_) => Some(1),
        }
    }
}

/// A name that matches no pile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Free {
    pub slot: Slot,
    pub range: Range,
    /// Whether the range is `1..total` for want of a `for`.
    pub unstated: bool,
}

impl Free {
    /// That the name is in its range.
    pub fn in_range(&self) -> Condition {
        let name = Expression::slot(self.slot);
        let compared = |end: &Expression, allowed| Condition::Sign(name.clone().minus(end.clone()), allowed);
        let between = |low: &Expression, high: &Expression| {
            vec![compared(low, [Equal, Greater]), compared(high, [Less, Equal])]
        };
        match &self.range {
            Range::Between([low, high]) => Condition::All(between(low, high)),
            Range::Among(members) => {
                Condition::Any(members.iter().map(|member| compared(member, [Equal; 2])).collect())
            }
            Range::Divisors(number) => {
                let rest = Expression::apply(Operator::Remainder, number.clone(), name.clone());
                let one = Expression::number(1);
                Condition::All([between(&one, number), vec![Condition::Sign(rest, [Equal; 2])]].concat())
            }
        }
    }
}

/// `SIDE: NAMES -> RESULTS for FREE if CONDITIONS then STATE score POINTS`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rule {
    /// The one player who has this rule.
    pub side: Option<Side>,
    /// Whether the one name matches one pile or more. The result, ranges and conditions then apply to each of them.
    pub each: bool,
    /// The names are in the slots from [`FIRST_NAME`]. A pass has none.
    pub names: usize,
    pub results: Vec<Expression>,
    /// Outermost first. A range reads only those before it.
    pub free: Vec<Free>,
    /// All must hold. They are tried in order, and before the results.
    pub conditions: Vec<Condition>,
    /// The place of a name in the state, and its value after the move.
    pub then: Vec<(usize, Expression)>,
    /// The points, where they are not the counters taken.
    pub score: Option<Expression>,
}

impl Rule {
    pub fn is_pass(&self) -> bool {
        self.names == 0
    }

    pub fn keeps_state(&self) -> bool {
        self.then.iter().all(|(place, value)| *value == Expression::slot(FIRST_STATE + place))
    }

    /// The slots of the names that match piles.
    pub fn name_slots(&self) -> std::ops::Range<Slot> {
        FIRST_NAME..FIRST_NAME + self.names
    }

    /// The new state, and then the points.
    pub fn effects(&self) -> impl Iterator<Item = &Expression> {
        self.then.iter().map(|(_, value)| value).chain(&self.score)
    }

    /// Of all that is written, so without the `total` in an unstated range.
    pub fn survey(&self) -> Survey {
        let ranges = self.free.iter().filter(|free| !free.unstated).flat_map(|free| free.range.parts());
        let numbers = self.results.iter().chain(ranges).chain(self.effects()).map(Expression::survey);
        Survey::above(numbers.chain(self.conditions.iter().map(Condition::survey)))
    }

    /// Applies `change` to each number in the rule.
    pub fn each_number(&mut self, change: &dyn Fn(&mut Expression)) {
        let ranges = self.free.iter_mut().flat_map(|free| free.range.parts_mut());
        let effects = self.then.iter_mut().map(|(_, value)| value).chain(&mut self.score);
        self.results.iter_mut().chain(ranges).chain(effects).for_each(change);
        self.conditions.iter_mut().for_each(|condition| condition.each_number(change));
    }

    /// How many of the free names must have values for something to be worked out.
    pub fn free_needed(&self, survey: Survey) -> usize {
        self.free.iter().rposition(|free| survey.reads(free.slot)).map_or(0, |last| last + 1)
    }

    /// Numbers that are 0 or more in every move.
    pub fn floors(&self) -> impl Iterator<Item = Expression> {
        self.results.iter().cloned().chain(self.conditions.iter().flat_map(Condition::floors))
    }
}

/// `won: CONDITION` or `lost: CONDITION`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct End {
    pub line: usize,
    /// For the player to move.
    pub outcome: Outcome,
    pub condition: Condition,
}

/// A name of the state, and its value at the opening, which may read the names before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub line: usize,
    pub name: Arc<str>,
    pub value: Expression,
}

/// A named number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub line: usize,
    pub name: String,
    pub value: i64,
}
