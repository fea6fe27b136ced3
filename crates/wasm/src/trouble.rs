//! Errors as JavaScript gets them.

use heapbase_core::{PositionError, RuleError};
use heapbase_lookup::internal::Failure;
use heapbase_view::failure;
use serde::Serialize;

#[derive(Serialize)]
pub struct Trouble {
    #[serde(flatten)]
    failure: Failure,
    #[serde(flatten)]
    mistake: Option<Box<Mistake>>,
}

/// Where a rule text is wrong.
#[derive(Serialize)]
struct Mistake {
    line: usize,
    column: usize,
    reason: String,
    corrections: Vec<String>,
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Self {
        Self { failure, mistake: None }
    }
}

impl From<RuleError> for Trouble {
    fn from(error: RuleError) -> Self {
        let (reason, corrections) = (error.reason().to_owned(), error.corrections().to_vec());
        let mistake = Mistake { line: error.line(), column: error.column(), reason, corrections };
        Self { failure: failure("bad_rules", error), mistake: Some(Box::new(mistake)) }
    }
}

impl From<PositionError> for Trouble {
    fn from(error: PositionError) -> Self {
        Failure::from(error).into()
    }
}

impl From<heapbase_solver::Error> for Trouble {
    fn from(error: heapbase_solver::Error) -> Self {
        failure(error.code(), error).into()
    }
}
