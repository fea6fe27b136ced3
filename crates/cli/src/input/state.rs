//! The state and the side to move that a row gives beside its piles.

use std::sync::Arc;

use csv::StringRecord;
use heapbase_core::game::Features;
use heapbase_core::text::cells::{bare, piles_in, uncommented_cell};
use heapbase_core::text::{PositionError, parse_cell, parse_named_numbers};
use heapbase_core::{Position, Side};

/// The names of a column that says who moves, in lower case and with spaces between the words.
const TURN_NAMES: [&str; 7] =
    ["turn", "side", "player", "mover", "to move", "side to move", "player to move"];

/// What a column gives that is no pile, and yet part of the position.
#[derive(Clone)]
pub enum Part {
    /// The value of one name of the state.
    Number(Arc<str>),
    /// Names with their values: `limit=4`, or a JSON object.
    State,
    Turn,
}

impl Part {
    /// The part that the column of this `name` and this `sample` of cells gives, if it gives any.
    pub fn of<'a>(name: &str, sample: impl Iterator<Item = &'a str>, features: &Features) -> Option<Self> {
        let (name, mut cells) =
            (name.trim().to_lowercase(), sample.map(bare).filter(|cell| !cell.is_empty()));
        // pandas calls the members of a nested object `state.limit`.
        let short =
            name.strip_prefix("state").map_or(&*name, |rest| rest.trim_start_matches(['.', '_', ' ']));
        let is_unnamed = name.strip_prefix("column").is_some_and(|number| number.parse::<u32>().is_ok());
        let first = cells.next().unwrap_or_default();
        let names_state =
            || named_numbers(first).is_ok_and(|pairs| pairs.iter().any(|pair| has(features, &pair.0)));
        if let Some(known) = features.state.iter().find(|known| ***known == name || ***known == *short) {
            Some(Self::Number(known.clone()))
        } else if !features.state.is_empty() && (name == "state" || names_state()) {
            Some(Self::State)
        } else {
            let is_turn = TURN_NAMES.contains(&&*name.replace(['_', '-'], " "))
                || is_unnamed && first.parse::<Side>().is_ok();
            (features.sides && is_turn).then_some(Self::Turn)
        }
    }

    /// Adds what `cell` says to `given`. An empty cell says nothing.
    fn read(&self, cell: &str, features: &Features, given: Position) -> Result<Position, PositionError> {
        match (self, &features.state[..]) {
            _ if cell.is_empty() => Ok(given),
            (Self::Turn, _) => with_turn(given, cell),
            (Self::Number(name), _) => with_state(given, name, number(cell)?),
            (Self::State, [only]) if number(cell).is_ok() => with_state(given, only, number(cell)?),
            (Self::State, _) => with_named_numbers(given, cell),
        }
    }
}

/// Adds the state and the side in those columns of `row` to `given`. An error comes with its column.
pub fn in_columns(
    parts: &[(usize, Part)],
    row: &StringRecord,
    features: &Features,
    given: Position,
) -> Result<Position, (usize, PositionError)> {
    parts.iter().try_fold(given, |given, (column, part)| {
        let cell = uncommented_cell(row.get(*column).unwrap_or_default());
        part.read(bare(cell), features, given).map_err(|fault| (*column, fault))
    })
}

/// Parts a line such as `30 40 limit=4 right` or `30 40 with limit = 4, Right to move` after its piles.
pub fn split_line<'a>(line: &'a str, features: &Features) -> (&'a str, &'a str) {
    if features.state.is_empty() && !features.sides {
        return (line, "");
    }
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let starts_words = |&(at, _): &(usize, char)| {
        let word = line[at..].split(|c| !is_letter(c)).next().unwrap_or_default().to_lowercase();
        let names_turn = features.sides && (word == "turn" || word.parse::<Side>().is_ok());
        !line[..at].ends_with(is_letter) && (has(features, &word) || word == "with" || names_turn)
    };
    let start = line.char_indices().filter(|(_, c)| c.is_alphabetic()).find(starts_words);
    start
        .map(|(at, _)| line.split_at(at))
        .filter(|(piles, _)| piles_in(piles).is_some())
        .unwrap_or((line, ""))
}

/// The state and the side in the `words` after a line's piles, as a position with no piles.
pub fn in_words(words: &str, features: &Features) -> Result<Position, PositionError> {
    let words =
        words.to_lowercase().replace("to move", " ").replace(['=', ':'], " = ").replace([',', ';'], " ");
    let words = Vec::from_iter(words.split_whitespace());
    let (mut rest, mut given) = (&words[..], Position::default());
    loop {
        (given, rest) = match rest {
            [] => return Ok(given),
            ["turn", "=", side, rest @ ..] if !has(features, "turn") => (with_turn(given, side)?, rest),
            [name, "=", value, rest @ ..] => (with_state(given, name, number(value)?)?, rest),
            ["with" | "and", rest @ ..] => (given, rest),
            [side, rest @ ..] if side.parse::<Side>().is_ok() => (with_turn(given, side)?, rest),
            [word, ..] => {
                return Err(PositionError::new(format!(
                    "{word:?} is neither state, such as limit=4, nor a side to move, left or right"
                )));
            }
        };
    }
}

fn has(features: &Features, name: &str) -> bool {
    features.state.iter().any(|known| **known == *name)
}

fn number(cell: &str) -> Result<i64, PositionError> {
    let mut numbers = Vec::new();
    parse_cell(cell, &mut numbers)?;
    let [number] = numbers[..] else { return Err(PositionError::new(format!("{cell:?} is not one number"))) };
    Ok(number)
}

/// Reads `limit=4`, or an object as JSON and Python write it.
fn named_numbers(cell: &str) -> Result<Vec<(String, i64)>, PositionError> {
    parse_named_numbers(&cell.replace(['{', '}', '"', '\''], " "))
}

fn with_named_numbers(given: Position, cell: &str) -> Result<Position, PositionError> {
    named_numbers(cell)?.into_iter().try_fold(given, |given, (name, value)| with_state(given, &name, value))
}

fn with_state(given: Position, name: &str, value: i64) -> Result<Position, PositionError> {
    if given.state().any(|(known, earlier)| known == name && earlier != value) {
        return Err(PositionError::new(format!("{name:?} is given two values")));
    }
    Ok(given.with_state(name, value))
}

fn with_turn(given: Position, side: &str) -> Result<Position, PositionError> {
    let side = side.parse::<Side>().map_err(|unknown| PositionError::new(unknown.to_string()))?;
    if given.turn() == Some(!side) {
        return Err(PositionError::new("both sides are given as the side to move"));
    }
    Ok(given.with_turn(side))
}
