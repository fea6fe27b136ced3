//! Games written as rule files, in the language of `docs/reference/rule-files.md`.

// Each imports only from those above it.
mod error;

mod tokens;

mod numbers;

mod expression;

mod rule;

mod formula;

mod settings;

mod parse;

mod narrowing;

mod prover;

mod regions;

mod one_heap;

mod traits;

mod printing;

mod reading;

pub mod query;

mod sweep;

mod prepared;

mod interpreter;

mod narrow;

mod guards;

mod shape;

mod explanation;

mod game;

mod mover;

mod cases;

mod polyhedron;

mod cones;

pub use cones::{Cone, Landing, Leg};
pub use error::RuleError;
pub use explanation::{Explanation, NameRange};
pub use expression::{
    COUNT, Condition, Expression, FIRST_NAME, FIRST_STATE, INDEX, LARGEST, LENGTH, Linear, Operator, SIZE,
    SLOTS, SMALLEST, Slot, Survey, TOTAL, Undefined, Values,
};
pub use game::Rules;
pub use guards::{Floors, Scene, where_floor_holds};
pub use interpreter::MAX_STEPS;
pub use narrow::Interpreter;
pub use parse::MAX_RULE_BYTES;
pub use prepared::Prepared;
pub use rule::{End, Free, Opening, Parameter, Range, Rule};
pub use shape::Takes;
