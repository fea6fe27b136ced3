//! Which positions are asked for.

use heapbase_core::domain::Selection;
use heapbase_core::{Outcome, Side};

/// Which positions to list, count or sum. A new filter allows all.
///
/// ```
/// use heapbase_lookup::{Filter, Outcome, Table};
///
/// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1/wythoff-2x20-normal-outcome.hbt");
/// let wythoff = Table::open(path)?;
/// let losses = Filter::new().outcome(Outcome::Loss).max(10).condition("b > 0");
/// assert_eq!(wythoff.count(losses.clone().ordered())?, 8);
/// assert_eq!(wythoff.sum(losses, "b - a")?, -10);
/// # Ok::<(), heapbase_lookup::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    pub(super) outcome: Option<Outcome>,
    pub(super) total: Option<u64>,
    pub(super) piles: Option<u32>,
    pub(super) distinct: bool,
    pub(super) max: Option<u64>,
    pub(super) conditions: Vec<String>,
    pub(super) turn: Option<Side>,
    pub(super) ordered: bool,
    pub(super) classes: bool,
}

impl Filter {
    /// Allows every position.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only positions with this outcome for the player to move.
    #[must_use]
    pub fn outcome(self, outcome: Outcome) -> Self {
        Self { outcome: Some(outcome), ..self }
    }

    /// Only positions with this many counters.
    #[must_use]
    pub fn total(self, total: u64) -> Self {
        Self { total: Some(total), ..self }
    }

    /// Only positions with exactly this many non-empty piles.
    #[must_use]
    pub fn piles(self, piles: u32) -> Self {
        Self { piles: Some(piles), ..self }
    }

    /// Only positions whose non-empty piles all differ.
    #[must_use]
    pub fn distinct(self) -> Self {
        Self { distinct: true, ..self }
    }

    /// Only positions with no pile above `max`.
    #[must_use]
    pub fn max(self, max: u64) -> Self {
        Self { max: Some(max), ..self }
    }

    /// Only positions that meet this condition, and any that were given before. The condition is in the language of
    /// rule files. The piles are `a`, `b`, `c`, ... in the order listed, a missing heap is 0, and the game's state has
    /// its own names.
    ///
    /// A mistake in it is reported by the call that takes the filter, as
    /// [`ErrorKind::BadFilter`](crate::ErrorKind::BadFilter).
    #[must_use]
    pub fn condition(mut self, condition: impl Into<String>) -> Self {
        self.conditions.push(condition.into());
        self
    }

    /// Only positions with this side to move, in a game that has sides.
    #[must_use]
    pub fn turn(self, turn: Side) -> Self {
        Self { turn: Some(turn), ..self }
    }

    /// Takes each distinct ordering of the non-empty heaps as a position. It changes nothing where the piles' order
    /// matters already.
    #[must_use]
    pub fn ordered(self) -> Self {
        Self { ordered: true, ..self }
    }

    /// Of the allowed positions that turn or mirror into one another, only the first in dictionary order. A ring turns
    /// and mirrors; a line, a row that may rise, and [ordered](Filter::ordered) heaps mirror.
    #[must_use]
    pub fn classes(self) -> Self {
        Self { classes: true, ..self }
    }

    /// The part of the filter that a table's own walk takes. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn selection(&self) -> Selection {
        let max = self.max.and_then(|max| max.try_into().ok());
        Selection { total: self.total, piles: self.piles, distinct: self.distinct, max }
    }
}

impl From<Selection> for Filter {
    fn from(Selection { total, piles, distinct, max }: Selection) -> Self {
        Self { total, piles, distinct, max: max.map(u64::from), ..Self::default() }
    }
}
