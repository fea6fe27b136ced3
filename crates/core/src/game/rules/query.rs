//! A condition or a number about one position, in the language of rules.
//!
//! The piles are `a`, `b`, `c`, ..., and a pile that the position lacks is 0. The game's state has its own names.
//! Piles are given as they are listed, so without the empty ones where a position drops those.

use super::error::RuleError;
use super::expression::{
    COUNT, Condition, Expression, FIRST_NAME, LARGEST, SLOTS, SMALLEST, Slot, TOTAL, Undefined, Values,
};
use super::parse::{Written, check_size};
use super::reading::query::{Part, read};

/// The most piles that have a letter.
const LETTERS: usize = 26;

/// What a name in a [`Query`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The pile at this place, from 0.
    Pile(usize),
    /// The state at this place among the game's names.
    State(usize),
}

/// A [`Condition`] or an [`Expression`], with the meaning of its names.
#[derive(Clone, Debug)]
pub struct Query<F> {
    pub formula: F,
    /// The slot of each name that is used.
    pub names: Vec<(Slot, Subject)>,
}

impl Query<Condition> {
    /// Reads a condition about positions of so many `piles`, whose `state` has these names.
    pub fn condition(text: &str, piles: usize, state: &[&str]) -> Result<Self, RuleError> {
        let (written, names) = parse("the condition", text, Part::Condition, piles, state)?;
        Ok(Self { formula: Condition::All(written.rule.conditions), names })
    }

    /// Whether the position meets the condition.
    pub fn holds(&self, piles: &[i64], state: &[i64]) -> Result<bool, Undefined> {
        let values = self.values(piles, state, self.formula.survey().slots)?;
        self.formula.holds(&values, &|size| piles.contains(&size))
    }
}

impl Query<Expression> {
    /// Reads a number that depends on a position of so many `piles`, whose `state` has these names.
    pub fn number(text: &str, piles: usize, state: &[&str]) -> Result<Self, RuleError> {
        let (mut written, names) = parse("the expression", text, Part::Result, piles, state)?;
        Ok(Self { formula: written.rule.results.remove(0), names })
    }

    /// The number for one position.
    pub fn value(&self, piles: &[i64], state: &[i64]) -> Result<i64, Undefined> {
        self.formula.value(&self.values(piles, state, self.formula.survey().slots)?)
    }
}

impl<F> Query<F> {
    /// The value in each slot that has a bit in `needed`.
    pub fn values(&self, piles: &[i64], state: &[i64], needed: u64) -> Result<Values, Undefined> {
        let mut values = [0; SLOTS];
        for &(slot, subject) in &self.names {
            values[slot] = match subject {
                Subject::Pile(place) => piles.get(place).copied().unwrap_or(0),
                Subject::State(place) => state.get(place).copied().unwrap_or(0),
            };
        }
        if needed >> TOTAL & 1 == 1 {
            let total = piles.iter().try_fold(0i64, |total, &pile| total.checked_add(pile));
            values[TOTAL] = total.ok_or(Undefined::Overflow)?;
        }
        values[COUNT] = piles.iter().filter(|&&pile| pile > 0).count() as i64;
        values[LARGEST] = piles.iter().copied().max().unwrap_or(0);
        values[SMALLEST] = piles.iter().copied().min().unwrap_or(0);
        Ok(values)
    }
}

/// The letter of the pile at `place`, if there is one.
pub fn pile_letter(place: usize) -> Option<char> {
    ('a'..='z').nth(place)
}

fn parse(
    what: &str,
    text: &str,
    part: Part,
    piles: usize,
    state: &[&str],
) -> Result<(Written, Vec<(Slot, Subject)>), RuleError> {
    check_size(what, text)?;
    let letters = Vec::from_iter((0..piles.min(LETTERS)).filter_map(pile_letter).map(String::from));
    let mut hint = match &letters[..] {
        [] => "this is a plain number".to_owned(),
        [only] => format!("the pile is {only}"),
        [first, second] => format!("the piles are {first} and {second}"),
        [first, .., last] => format!("the piles are {first} to {last}"),
    };
    if !state.is_empty() {
        hint += &format!(", and the state is {}", state.join(", "));
    }
    // A name of the state hides the pile with the same letter.
    let subject = |name: &str| match state.iter().position(|known| *known == name) {
        Some(place) => Some(Subject::State(place)),
        None => letters.iter().position(|letter| letter == name).map(Subject::Pile),
    };
    let unhidden = letters.iter().filter(|letter| !state.contains(&letter.as_str())).cloned();
    let known = Vec::from_iter(unhidden.chain(state.iter().map(|name| (*name).to_owned())));
    let written =
        read(text, part, &known, &hint).map_err(|mistake| RuleError::new(what, 0, text, mistake))?;
    let slots = (FIRST_NAME..).zip(&written.names);
    let names = slots.filter_map(|(slot, name)| Some((slot, subject(name)?))).collect();
    Ok((written, names))
}
