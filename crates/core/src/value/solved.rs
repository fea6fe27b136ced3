//! What a table says about one position.

use std::fmt;

use super::metric::Metric;
use super::terms::{Outcome, Play};

/// An outcome, and the number that the table's metric gives with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    outcome: Outcome,
    metric: Metric,
    amount: u32,
}

impl Value {
    /// Outside the compatibility promise.
    #[doc(hidden)]
    #[inline]
    pub fn new(outcome: Outcome, metric: Metric, amount: u32) -> Self {
        Self { outcome, metric, amount: if metric.has_amount() { amount } else { 0 } }
    }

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

    /// The moves left under best play, if this came from a remoteness table.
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

    /// The margin, remoteness or Grundy value, whichever the table stores.
    #[inline]
    pub fn amount(self) -> Option<u64> {
        self.metric.has_amount().then_some(self.amount.into())
    }

    /// The end of the sentence "the player to move ...". Outside the compatibility promise.
    #[doc(hidden)]
    pub fn verdict(self, play: Play) -> String {
        self.outcome.verb().to_owned() + &self.metric.clause(play, self.amount.into())
    }

    /// The value as it displays, but with a misère Grundy value called so. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn under(self, play: Play) -> impl fmt::Display {
        Labelled(self, self.metric.label(play))
    }

    #[inline]
    fn amount_of(self, metric: Metric) -> Option<u64> {
        (self.metric == metric).then_some(self.amount.into())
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
        match value.amount() {
            Some(amount) => write!(f, "{}, {label} {amount}", value.outcome),
            None => write!(f, "{}", value.outcome),
        }
    }
}
