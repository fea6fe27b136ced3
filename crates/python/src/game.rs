//! `Game`, and the other ways to name a game.

use std::path::PathBuf;
use std::sync::Arc;

use heapbase_core::{BuiltIn, Game as _, Order, Play, Rules};
use heapbase_engine::internal::{read_rules, rule_file};
use heapbase_lookup::ErrorKind;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::arguments::Given;
use crate::caller::Caller;
use crate::function::Function;
use crate::{arguments, error};

/// A game of your own, for `solve`, `generate`, `prove` and `quotient`.
///
/// `rules` is the text of a rule file. It runs at full speed, and its tables store it.
///
/// `moves` is instead a function from a tuple of piles to the positions that are one move away. With
/// `order` "heaps" or "row" it is given the non-empty piles, largest first; with "line" or "ring",
/// every place; with "tuple", any whole numbers, with nothing sorted or dropped. `play` is its default
/// play. `solve` and `generate(reachable=)` take any move. For a table of a whole domain, `splits` says
/// whether a move may split a heap or move counters between heaps, which is assumed only up to a total.
///
/// `version` is any text that you change whenever the function's moves change. `generate` keeps a table or
/// a checkpoint of the function only if its version is the same; with no version, it solves again.
///
/// The default metric of both kinds is "grundy".
#[pyclass(frozen, module = "heapbase")]
#[derive(Clone)]
pub struct Game(pub Kind);

#[derive(Clone)]
pub enum Kind {
    BuiltIn(BuiltIn),
    Rules(Rules),
    /// With whether it splits heaps, if its user has said.
    Function(Function, Option<bool>),
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (name, *, rules=None, moves=None, order=None, play=None, splits=None, version=None))]
    fn new(
        name: String,
        rules: Option<&str>,
        moves: Option<Bound<'_, PyAny>>,
        order: Option<&str>,
        play: Option<&str>,
        splits: Option<bool>,
        version: Option<String>,
    ) -> PyResult<Self> {
        match (rules, moves) {
            (Some(_), None) if order.or(play).is_some() || splits.is_some() || version.is_some() => {
                Err(PyTypeError::new_err(
                    "order, play, splits and version go with moves=; rules have the settings `piles:` and `play:`",
                ))
            }
            (Some(text), None) => {
                Ok(Self(Kind::Rules(Rules::parse(&name, text).map_err(error::invalid_request)?)))
            }
            (None, Some(moves)) if moves.is_callable() => {
                let order = arguments::term(order)?.unwrap_or(Order::Heaps);
                let play = arguments::term(play)?.unwrap_or(Play::Normal);
                let moves = Arc::new(moves.unbind());
                Ok(Self(Kind::Function(
                    Function { name, order, play, splits: false, version, moves, caller: None },
                    splits,
                )))
            }
            _ => Err(PyTypeError::new_err("Game() takes either rules=text or moves=function")),
        }
    }

    /// The game's name.
    #[getter]
    pub fn name(&self) -> String {
        match &self.0 {
            Kind::BuiltIn(game) => game.to_string(),
            _ => self.rules(false, None).name().to_owned(),
        }
    }

    /// "heaps", "fixed-heaps", "row", "free-row", "line", "ring" or "tuple".
    #[getter(order)]
    fn order_name(&self) -> &'static str {
        self.order().name()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        let options = PyDict::new(py);
        match &self.0 {
            Kind::Function(function, splits) => {
                options.set_item("moves", &*function.moves)?;
                options.set_item("order", function.order.name())?;
                options.set_item("play", function.play.name())?;
                options.set_item("splits", splits)?;
                options.set_item("version", &function.version)?;
            }
            _ => options.set_item("rules", self.rules(false, None).rule_text())?,
        }
        let make =
            py.import("functools")?.call_method("partial", (py.get_type::<Self>(),), Some(&options))?;
        Ok((make, (self.name(),)))
    }

    fn __repr__(&self) -> String {
        format!("<Game {}, {}>", self.name(), self.order_name())
    }
}

impl Game {
    /// The game that an argument means: a `Game`, a built-in game's name, or a rule file's path. `set` gives values
    /// to the parameters of its rules.
    pub fn from_argument(object: &Bound<'_, PyAny>, set: Given) -> PyResult<Self> {
        let game = match Self::unless_named(object)? {
            Some(game) => game,
            None => {
                let parsed = object.extract::<String>()?.parse();
                Self(Kind::BuiltIn(
                    parsed.map_err(|fault| error::with_code(ErrorKind::UnknownGame.code(), fault))?,
                ))
            }
        };
        game.with(set)
    }

    /// The game that a `Game` or a rule file's path means; `None` for any other text.
    pub fn unless_named(object: &Bound<'_, PyAny>) -> PyResult<Option<Self>> {
        if let Ok(game) = object.cast::<Self>() {
            return Ok(Some(game.get().clone()));
        }
        let path: PathBuf = object.extract().map_err(|_| {
            PyTypeError::new_err("a game is a name, the path of a rule file, or a heapbase.Game")
        })?;
        let rules =
            if object.is_instance_of::<PyString>() { rule_file(&path) } else { read_rules(&path).map(Some) };
        Ok(rules.map_err(error::engine)?.map(|rules| Self(Kind::Rules(rules))))
    }

    /// The same game, with the values in `set` for its parameters.
    pub fn with(self, set: Given) -> PyResult<Self> {
        let values = arguments::named_numbers("set", set)?;
        match &self.0 {
            _ if values.is_empty() => Ok(self),
            Kind::Rules(rules) => Ok(Self(Kind::Rules(rules.with(&values).map_err(error::invalid_request)?))),
            _ => Err(error::invalid_request(format!(
                "set= is for rules with parameters, and {} has none",
                self.name()
            ))),
        }
    }

    pub fn order(&self) -> Order {
        self.rules(false, None).order()
    }

    pub fn is_function(&self) -> bool {
        matches!(self.0, Kind::Function(..))
    }

    /// The rules. A function's calls go through `caller`, and its moves are taken to split heaps if
    /// they `may_split` and its user has not said.
    pub fn rules(&self, may_split: bool, caller: Option<&Caller>) -> Arc<dyn heapbase_core::Game> {
        match &self.0 {
            Kind::BuiltIn(game) => Arc::new(game.clone()),
            Kind::Rules(rules) => Arc::new(rules.clone()),
            Kind::Function(function, splits) => {
                let splits = splits.unwrap_or(may_split && function.order == Order::Heaps);
                Arc::new(Function { splits, caller: caller.cloned(), ..function.clone() })
            }
        }
    }
}
