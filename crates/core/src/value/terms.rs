//! The small enums that flags, headers and JSON share, and their names.

/// Text that names no play, metric, outcome or built-in game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NameError(pub(crate) String);

/// What happens to the player who has no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Play {
    /// That player wins: whoever moves last loses.
    Misere,
    /// That player loses: whoever moves last wins.
    Normal,
}

/// Who wins under best play. No game has draws yet, but do not take "not a loss" for a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The player in question wins. For the player to move, this is an N-position.
    Win,
    /// The other player wins. For the player to move, this is a P-position.
    Loss,
}

/// Whether the order of the piles is part of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// Heaps in any order, as in Nim.
    Heaps,
    /// A row that never rises from left to right, as in Waldo Nim and Chomp.
    Row,
    /// A fixed number of places, in order, which may be empty.
    Line,
    /// The same, with the last place next to the first.
    Ring,
}

impl Order {
    /// Whether a position has a fixed number of places, and so keeps its zeros.
    pub fn has_places(self) -> bool {
        matches!(self, Self::Line | Self::Ring)
    }

    /// The piles in words. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Heaps => "heaps in any order",
            Self::Row => "a row that never rises",
            Self::Line => "places in a line",
            Self::Ring => "places in a ring",
        }
    }
}

/// Outside the compatibility promise.
#[doc(hidden)]
impl Outcome {
    /// What the player in question does.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Win => "wins",
            Self::Loss => "loses",
        }
    }

    /// The outcome in a grid of letters.
    pub fn letter(self) -> char {
        match self {
            Self::Win => 'W',
            Self::Loss => 'L',
        }
    }

    /// The outcome in a chart, or in an array of numbers.
    pub fn number(self) -> u64 {
        match self {
            Self::Win => 1,
            Self::Loss => 0,
        }
    }
}

impl std::ops::Not for Outcome {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Win => Self::Loss,
            Self::Loss => Self::Win,
        }
    }
}

/// Gives an enum its `name`, `Display` and `FromStr`. Each variant has one name, and perhaps other spellings.
macro_rules! named {
    ($type:ident, $noun:literal, $($variant:ident = $name:literal $(| $alias:literal)*),+) => {
        impl $type {
            /// The name used in flags and JSON. Parsing it ignores case.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = NameError;

            fn from_str(text: &str) -> Result<Self, NameError> {
                match text.trim().to_lowercase().as_str() {
                    $($name $(| $alias)* => Ok(Self::$variant),)+
                    _ => Err(NameError(format!(
                        "unknown {} {text:?}: choose from {}", $noun, [$($name),+].join(", ")
                    ))),
                }
            }
        }
    };
}
pub(super) use named;

named!(Play, "play", Misere = "misere" | "misère", Normal = "normal");
named!(
    Outcome,
    "outcome",
    Win = "win" | "n" | "n-position" | "n-positions",
    Loss = "loss" | "p" | "p-position" | "p-positions"
);
named!(Order, "order", Heaps = "heaps", Row = "row", Line = "line", Ring = "ring");
