//! What is known of one position.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::metric::Metric;
use super::terms::{Outcome, Play};

/// An outcome, and the number that the table's metric gives with it.
#[derive(Clone, Copy, Debug)]
// Batches hold millions of values, and this packing saves a quarter of their memory.
#[repr(Rust, packed(4))]
pub struct Value {
    /// With the outcome metric this is no part of the value: see [`Value::within`].
    amount: i64,
    outcome: Outcome,
    metric: Metric,
}

impl Value {
    /// Whether the player to move wins. In a move's value, that is the player who makes it.
    #[inline]
    pub fn outcome(self) -> Outcome {
        self.outcome
    }

    /// The metric of the table that this came from.
    pub fn metric(self) -> Metric {
        self.metric
    }

    /// The counters that the winner picks up from here on, if this came from a margin table.
    #[inline]
    pub fn margin(self) -> Option<u64> {
        self.amount_of(Metric::Margin)
    }

    /// The moves left under best play, if this came from a remoteness table and is no draw.
    #[inline]
    pub fn remoteness(self) -> Option<u64> {
        self.amount_of(Metric::Remoteness)
    }

    /// The Grundy value, if this came from a Grundy table. Under misère play it is the misère Grundy value, which
    /// does not add by xor.
    #[inline]
    pub fn grundy(self) -> Option<u64> {
        self.amount_of(Metric::Grundy)
    }

    /// The points that the player makes from here on, less the opponent's, if the metric is the lead.
    pub fn lead(self) -> Option<i64> {
        (self.metric == Metric::Lead).then_some(self.amount)
    }

    /// The margin, remoteness or Grundy value, whichever the table stores.
    #[inline]
    pub fn amount(self) -> Option<u64> {
        self.number().filter(|_| self.metric != Metric::Lead).map(i64::unsigned_abs)
    }

    /// The [amount](Value::amount) or the [lead](Value::lead), whichever the value has.
    #[inline]
    pub fn number(self) -> Option<i64> {
        let endless = (self.outcome, self.metric) == (Outcome::Draw, Metric::Remoteness);
        (self.metric.has_amount() && !endless).then_some(self.amount)
    }

    #[inline]
    fn amount_of(self, metric: Metric) -> Option<u64> {
        self.amount().filter(|_| self.metric == metric)
    }
}

/// Outside the compatibility promise.
#[doc(hidden)]
impl Value {
    #[inline]
    pub fn new(outcome: Outcome, metric: Metric, amount: u32) -> Self {
        Self::wide(outcome, metric, amount.into())
    }

    #[inline]
    pub fn wide(outcome: Outcome, metric: Metric, amount: i64) -> Self {
        Self { outcome, metric, amount: if metric.has_amount() { amount } else { 0 } }
    }

    pub fn of_lead(lead: i64) -> Self {
        let outcome = match lead {
            1.. => Outcome::Win,
            0 => Outcome::Draw,
            _ => Outcome::Loss,
        };
        Self::wide(outcome, Metric::Lead, lead)
    }

    /// An outcome of a game that can come back to a position, which the winner can force within so many `moves`.
    /// The number only puts moves in order, so that the best winning move makes progress.
    pub fn within(outcome: Outcome, moves: i64) -> Self {
        Self { outcome, metric: Metric::Outcome, amount: moves }
    }

    /// The number that was given with the outcome, that of [`Value::within`] too.
    pub fn raw_amount(self) -> i64 {
        self.amount
    }

    /// This value, with only its outcome if that is the `metric`.
    #[must_use]
    pub fn narrowed_to(self, metric: Metric) -> Self {
        match (metric, self.metric) {
            (Metric::Outcome, Metric::Remoteness | Metric::Outcome) => {
                Self::within(self.outcome, self.amount)
            }
            (Metric::Outcome, _) => Self::wide(self.outcome, metric, 0),
            _ => self,
        }
    }

    /// What a move is worth to its player, if the move leaves this value. `gain` is the counters that the move takes,
    /// or under a lead its points.
    #[inline]
    #[must_use]
    pub fn before_move(self, gain: i64) -> Self {
        let amount = match (self.metric, self.outcome) {
            (Metric::Lead, _) => return Self::of_lead(gain.saturating_sub(self.amount)),
            (Metric::Margin, Outcome::Loss) => gain.saturating_add(self.amount),
            (Metric::Remoteness, Outcome::Win | Outcome::Loss) => self.amount + 1,
            (Metric::Margin | Metric::Remoteness | Metric::Outcome | Metric::Grundy, _) => self.amount,
        };
        Self { outcome: !self.outcome, amount, ..self }
    }

    /// Sorts the values of moves, best first.
    #[inline]
    pub fn demerit(self) -> (u8, i64) {
        let place = match self.outcome {
            Outcome::Win => 0,
            Outcome::Draw => 1,
            Outcome::Loss => 2,
        };
        (place, self.metric.demerit(self.outcome, self.amount))
    }

    /// The end of the sentence "the player to move ...".
    pub fn verdict(self, play: Play) -> String {
        let clause = self.number().map(|number| self.metric.clause(play, number));
        self.outcome.verb().to_owned() + &clause.unwrap_or_default()
    }

    /// The value as it displays, but with a misère Grundy value called so.
    pub fn under(self, play: Play) -> impl fmt::Display {
        Labelled(self, self.metric.label(play))
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.outcome, self.metric, self.number()) == (other.outcome, other.metric, other.number())
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.outcome, self.metric, self.number()).hash(state);
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Labelled(*self, self.metric.name()).fmt(f)
    }
}

/// A value, and the word for its amount.
struct Labelled(Value, &'static str);

impl fmt::Display for Labelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(value, label) = self;
        match value.number() {
            Some(number) => write!(f, "{}, {label} {number}", value.outcome),
            None => write!(f, "{}", value.outcome),
        }
    }
}
