//! Games written as rule files, in the language of `docs/rule-files.md`.

// Each imports only from those above it.
mod error;

mod tokens;

mod expression;

mod rule;

mod formula;

mod parse;

mod narrowing;

mod prover;

mod regions;

mod one_heap;

mod traits;

mod printing;

mod reading;

pub mod query;

mod interpreter;

mod guards;

mod shape;

mod explanation;

mod game;

mod cases;

mod polyhedron;

mod cones;

pub use cones::{Cone, Landing, Leg};
pub use error::RuleError;
pub use explanation::{Explanation, NameRange};
pub use expression::{COUNT, Condition, Expression, LARGEST, Operator, Slot, TOTAL};
pub use game::Rules;
pub use guards::{Floors, Scene, where_floor_holds};
pub use interpreter::{Interpreter, MAX_STEPS, Prepared};
pub use parse::MAX_RULE_BYTES;
pub use shape::Takes;
