//! What has been worked out, and answers for many positions.

use std::fmt;

use heapbase_core::game::Period;
use heapbase_core::{Position, Value};
use heapbase_lookup::Error;
use heapbase_lookup::internal::Values;

use crate::search::Search;

/// How an answer was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Way {
    /// In a table of the folder, if need be by the period that it proves.
    Table,
    /// By backward induction, in memory.
    Induction,
    /// By a proved rule, period, automaton or quotient.
    Theorem,
    /// By a search of the positions that play can reach.
    Search,
}

impl Way {
    /// `table`, `induction`, `theorem` or `search`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Induction => "induction",
            Self::Theorem => "theorem",
            Self::Search => "search",
        }
    }
}

impl fmt::Display for Way {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How one position's answer was found.
#[derive(Clone, Debug)]
pub struct Method {
    pub way: Way,
    /// In a sentence.
    pub how: String,
    /// The proved period that the answer rests on.
    pub period: Option<Period>,
}

impl Method {
    pub fn new(way: Way, how: String) -> Self {
        Self { way, how, period: None }
    }
}

/// Values, and how they were found.
pub trait Source: Values + Send {
    fn method(&self, position: &Position) -> Method;
}

impl Values for Search {
    fn value_of(&self, position: &Position) -> Result<Option<Value>, Error> {
        Ok(self.value(position))
    }

    fn has_dense_moves(&self) -> bool {
        false
    }
}

impl Source for Search {
    fn method(&self, _: &Position) -> Method {
        Method::new(Way::Search, self.how())
    }
}
