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
    /// The game ends, and whoever has scored more points wins.
    Score,
}

/// One of the two players, in a game where their moves differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    /// The player who moves first, unless a position says otherwise.
    #[default]
    Left,
    /// The other player.
    Right,
}

impl std::ops::Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// Who wins under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The player in question wins. For the player to move, this is an N-position.
    Win,
    /// The other player wins. For the player to move, this is a P-position.
    Loss,
    /// Neither player wins: play goes on for ever, or the scores are level.
    Draw,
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
    /// A fixed number of heaps in any order, which may be empty.
    FixedHeaps,
    /// Any number of piles in a row, which may rise. An emptied pile is gone, and its neighbours close up.
    FreeRow,
    /// Any list of whole numbers, negative ones too. Nothing is sorted or dropped.
    Tuple,
}

impl Order {
    /// Whether a position has a fixed number of places, and so keeps its zeros.
    pub fn has_places(self) -> bool {
        matches!(self, Self::Line | Self::Ring)
    }

    /// Whether positions of this order have no ranks, so that only a search solves them. Outside the compatibility
    /// promise.
    #[doc(hidden)]
    pub fn is_unranked(self) -> bool {
        matches!(self, Self::FixedHeaps | Self::FreeRow | Self::Tuple)
    }

    /// Whether the order of the piles has no say. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn is_of_heaps(self) -> bool {
        matches!(self, Self::Heaps | Self::FixedHeaps)
    }

    /// Whether an empty pile stays part of a position. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn keeps_zeros(self) -> bool {
        !matches!(self, Self::Heaps | Self::Row | Self::FreeRow)
    }

    /// Puts `piles` in the one form that all ways of writing their position share. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn make_canonical(self, piles: &mut Vec<i64>) {
        piles.retain(|&pile| pile != 0 || self.keeps_zeros());
        if self.is_of_heaps() {
            piles.sort_unstable_by(|a, b| b.cmp(a));
        }
    }

    /// The piles in words. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Heaps => "heaps in any order",
            Self::Row => "a row that never rises",
            Self::Line => "places in a line",
            Self::Ring => "places in a ring",
            Self::FixedHeaps => "a fixed number of heaps in any order",
            Self::FreeRow => "a row that closes up",
            Self::Tuple => "a list of whole numbers",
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
            Self::Draw => "draws",
        }
    }

    /// The outcome in a grid of letters.
    pub fn letter(self) -> char {
        match self {
            Self::Win => 'W',
            Self::Loss => 'L',
            Self::Draw => 'D',
        }
    }

    /// The outcome in a chart, or in an array of numbers.
    pub fn number(self) -> u64 {
        match self {
            Self::Win => 1,
            Self::Loss => 0,
            Self::Draw => 2,
        }
    }
}

impl std::ops::Not for Outcome {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Win => Self::Loss,
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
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

named!(Play, "play", Misere = "misere" | "misère", Normal = "normal", Score = "score");
named!(Side, "side", Left = "left" | "l", Right = "right" | "r");
named!(
    Outcome,
    "outcome",
    Win = "win" | "n" | "n-position" | "n-positions",
    Loss = "loss" | "p" | "p-position" | "p-positions",
    Draw = "draw" | "d"
);
named!(
    Order,
    "order",
    Heaps = "heaps",
    Row = "row",
    Line = "line",
    Ring = "ring",
    FixedHeaps = "fixed-heaps",
    FreeRow = "free-row",
    Tuple = "tuple"
);
