//! The metrics, and what is decided about each.
//!
//! Every match on a metric in this folder is exhaustive, so a new metric does not compile until it has a name, a code,
//! cells ([`super::cell`]), a definition ([`super::plain`]) and words. Other crates cannot match exhaustively, and ask here.

use super::terms::{NameError, Outcome, Play, named};
use crate::text::grouped;

/// Declares the enum together with the list of its variants, so that the list cannot miss one.
macro_rules! listed {
    ($(#[$attribute:meta])* pub enum $type:ident { $($(#[$doc:meta])* $variant:ident,)+ }) => {
        $(#[$attribute])*
        pub enum $type {
            $($(#[$doc])* $variant,)+
        }

        impl $type {
            /// Every variant. Outside the compatibility promise.
            #[doc(hidden)]
            pub const ALL: [Self; [$($type::$variant),+].len()] = [$(Self::$variant),+];
        }
    };
}

listed! {
    /// What a table stores for each position. Every metric also gives the outcome.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Metric {
        /// The counters that the winner picks up from here on.
        Margin,
        /// Win or loss alone, in one bit.
        Outcome,
        /// Moves to the end, the winner hurrying and the loser delaying.
        Remoteness,
        /// The least value that no child has. With no move it is 0, or 1 under misère play. Misère Grundy values do
        /// not add by xor.
        Grundy,
        /// Where play is for a score: the points that the player to move makes from here on, less the opponent's.
        Lead,
    }
}

named!(
    Metric,
    "metric",
    Margin = "margin",
    Outcome = "outcome",
    Remoteness = "remoteness",
    Grundy = "grundy",
    Lead = "lead"
);

/// Outside the compatibility promise.
#[doc(hidden)]
impl Metric {
    /// The metric's number in a table's header, and in C.
    pub fn code(self) -> u8 {
        match self {
            Self::Margin => 1,
            Self::Outcome => 2,
            Self::Remoteness => 3,
            Self::Grundy => 4,
            Self::Lead => 5,
        }
    }

    pub fn from_code(code: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|metric| metric.code() == code)
    }

    /// Whether a value has a number beside its outcome.
    #[inline]
    pub fn has_amount(self) -> bool {
        match self {
            Self::Margin | Self::Remoteness | Self::Grundy | Self::Lead => true,
            Self::Outcome => false,
        }
    }

    /// The widths that a cell may have, in bits, narrowest first. A lead is never in a cell.
    pub fn cell_widths(self) -> &'static [u32] {
        match self {
            Self::Margin | Self::Remoteness | Self::Grundy => &[8, 16, 32],
            Self::Outcome => &[1],
            Self::Lead => &[],
        }
    }

    /// Where no metric is asked for, the table whose metric has the least of these answers.
    pub fn preference(self) -> u8 {
        match self {
            Self::Margin | Self::Lead => 0,
            Self::Remoteness => 1,
            Self::Grundy => 2,
            Self::Outcome => 3,
        }
    }

    /// Among moves with one `outcome` for their player, the best has the least of these.
    #[inline]
    pub fn demerit(self, outcome: Outcome, amount: i64) -> i64 {
        match (self, outcome) {
            (Self::Lead, _) | (Self::Margin, Outcome::Win) => amount.saturating_neg(),
            (Self::Remoteness | Self::Outcome, Outcome::Loss) => amount.saturating_neg(),
            (Self::Margin | Self::Remoteness | Self::Outcome, _) => amount,
            (Self::Grundy, _) => 0,
        }
    }

    /// The metric in a sentence or a title. Readers add Grundy values by xor, so those of misère play say what they are.
    pub fn in_words(self, play: Play) -> &'static str {
        match (self, play) {
            (Self::Margin | Self::Outcome | Self::Remoteness | Self::Lead, _) => self.name(),
            (Self::Grundy, Play::Normal | Play::Score) => "Grundy value",
            (Self::Grundy, Play::Misere) => "misère Grundy value",
        }
    }

    /// The metric in front of a number.
    pub fn label(self, play: Play) -> &'static str {
        match (self, play) {
            (Self::Grundy, Play::Misere) => "misère grundy",
            (Self::Margin | Self::Outcome | Self::Remoteness | Self::Grundy | Self::Lead, _) => self.name(),
        }
    }

    /// What a sentence says of `amount`, after "the player to move wins".
    pub(super) fn clause(self, play: Play, amount: i64) -> String {
        match self {
            Self::Margin => format!(", by a margin of {amount}"),
            Self::Outcome => String::new(),
            Self::Remoteness => {
                format!(", in {} move{}", grouped(amount.unsigned_abs()), if amount == 1 { "" } else { "s" })
            }
            Self::Grundy => format!("; the {} is {amount}", self.in_words(play)),
            Self::Lead => format!(", with a lead of {amount}"),
        }
    }
}
