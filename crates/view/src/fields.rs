//! The fields of a question, read from text.

use std::collections::BTreeMap;
use std::str::FromStr;

use heapbase_core::text::parse_named_numbers;
use heapbase_core::{NameError, Position};
use heapbase_lookup::internal::Failure;

const MOST_DRAWN: usize = 2000;

/// The fields of a question, by name.
#[derive(Debug, Default, serde::Deserialize)]
#[serde(transparent)]
pub struct Fields(BTreeMap<String, String>);

/// Which piles of a [map](crate::LossMap) vary, and how many sizes each takes. What is not given has its usual value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Axes {
    pub x: Option<usize>,
    pub y: Option<usize>,
    pub size: Option<usize>,
}

impl Fields {
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn needed(&self, name: &str) -> Result<&str, Failure> {
        self.text(name).ok_or_else(|| bad_request(format!("`{name}` is missing")))
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Failure> {
        let refusal = |text| bad_request(format!("`{name}` cannot be {text:?}"));
        self.text(name).map(|text| text.trim().parse().map_err(|_| refusal(text))).transpose()
    }

    /// The fields `piles`, `state` and `turn`.
    pub fn position(&self) -> Result<Position, Failure> {
        position(self.needed("piles")?.parse()?, self.text("state"), self.text("turn"))
    }

    /// The same, if a page can draw so many piles. A short link can name many more.
    pub fn drawn_position(&self) -> Result<Position, Failure> {
        let refusal = || failure("too_large", format!("the page draws at most {MOST_DRAWN} piles"));
        Some(self.position()?).filter(|position| position.piles().len() <= MOST_DRAWN).ok_or_else(refusal)
    }

    pub fn axes(&self) -> Result<Axes, Failure> {
        Ok(Axes { x: self.number("x")?, y: self.number("y")?, size: self.number("size")? })
    }
}

pub fn failure(code: &'static str, error: impl ToString) -> Failure {
    Failure { error: error.to_string(), code, generate: None }
}

pub fn bad_request(error: impl ToString) -> Failure {
    failure("bad_request", error)
}

/// The play, metric or side that a field names, if the field is there.
pub fn named<T: FromStr<Err = NameError>>(field: Option<&str>) -> Result<Option<T>, Failure> {
    field.map(str::parse).transpose().map_err(bad_request)
}

/// `piles`, with the fields `state` (`limit=4,passes=1`) and `turn` in place of what `piles` has of those.
pub fn position(piles: Position, state: Option<&str>, turn: Option<&str>) -> Result<Position, Failure> {
    let state = state.map(parse_named_numbers).transpose()?.into_iter().flatten();
    let position = state.fold(piles, |position, (name, value)| position.with_state(name, value));
    Ok(named(turn)?.into_iter().fold(position, Position::with_turn))
}
