//! A position of any game: wide piles, and perhaps state and a side to move.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::text::{PositionError, compact, narrowed, parse_typed, widened};
use crate::value::Side;

/// Piles of up to 2^63 - 1, with the state and the side to move of a game that has them.
///
/// ```
/// use heapbase_core::{Position, Side};
///
/// let huge: Position = "10^18 5".parse()?;
/// assert_eq!(huge.piles(), [1_000_000_000_000_000_000, 5]);
/// let rich = Position::new([30, 40]).with_state("limit", 4).with_turn(Side::Right);
/// assert_eq!(rich.to_string(), "30 40 with limit = 4, Right to move");
/// # Ok::<(), heapbase_core::PositionError>(())
/// ```
///
/// State that is not given has its value at the opening, and Left moves unless the position says otherwise.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    piles: Vec<i64>,
    state: Vec<(Arc<str>, i64)>,
    turn: Option<Side>,
}

impl Position {
    /// These piles, in the order given.
    pub fn new(piles: impl Into<Vec<i64>>) -> Self {
        Self { piles: piles.into(), state: Vec::new(), turn: None }
    }

    /// The same position, with this value for one name of the state.
    #[must_use]
    pub fn with_state(mut self, name: impl Into<Arc<str>>, value: i64) -> Self {
        let name = name.into();
        match self.state.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old)) => *old = value,
            None => self.state.push((name, value)),
        }
        self
    }

    /// The same position, with this side to move.
    #[must_use]
    pub fn with_turn(self, turn: Side) -> Self {
        Self { turn: Some(turn), ..self }
    }

    /// The piles, in the order given.
    pub fn piles(&self) -> &[i64] {
        &self.piles
    }

    /// Each name of the state, with its value.
    pub fn state(&self) -> impl ExactSizeIterator<Item = (&str, i64)> {
        self.state.iter().map(|(name, value)| (&**name, *value))
    }

    /// The side to move, if the position has one.
    pub fn turn(&self) -> Option<Side> {
        self.turn
    }
}

/// Outside the compatibility promise.
#[doc(hidden)]
impl Position {
    /// The piles, if the position has nothing else and a dense table's numbers hold them.
    pub fn plain(&self) -> Option<Vec<u32>> {
        narrowed(&self.piles).filter(|_| self.is_piles_alone())
    }

    pub fn is_piles_alone(&self) -> bool {
        self.state.is_empty() && self.turn.is_none()
    }

    pub fn state_values(&self) -> Vec<i64> {
        self.state.iter().map(|(_, value)| *value).collect()
    }

    /// Other piles, with the same state and side to move.
    #[must_use]
    pub fn with_piles(&self, piles: Vec<i64>) -> Self {
        Self { piles, state: self.state.clone(), turn: self.turn }
    }

    /// The position that a move from this one leaves. `state` has the values in the order of this position's names.
    #[must_use]
    pub fn after_move(&self, piles: Vec<i64>, state: &[i64]) -> Self {
        let state = self.state.iter().zip(state).map(|((name, _), &value)| (name.clone(), value)).collect();
        Self { piles, state, turn: self.turn.map(|turn| !turn) }
    }

    /// " with limit = 4, Right to move", or nothing.
    pub fn beyond_piles(&self) -> String {
        let turn = match self.turn {
            Some(Side::Left) => ", Left to move",
            Some(Side::Right) => ", Right to move",
            None => "",
        };
        self.state_in_words() + turn
    }

    /// " with limit = 4", or nothing.
    pub fn state_in_words(&self) -> String {
        let state = Vec::from_iter(self.state().map(|(name, value)| format!("{name} = {value}")));
        format!("{}{}", if state.is_empty() { "" } else { " with " }, state.join(", "))
    }
}

impl From<&[u32]> for Position {
    fn from(piles: &[u32]) -> Self {
        Self::new(widened(piles))
    }
}

/// Reads the piles as [`parse_position`](crate::parse_position) does.
impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        parse_typed(text).map(Self::new)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", compact(&self.piles), self.beyond_piles())
    }
}
