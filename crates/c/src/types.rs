//! The header's structures, and its numbers for plays and metrics.

use heapbase_lookup::{self as lookup, Metric, Outcome, Play};

use crate::status::{Failure, INVALID_REQUEST};

const PLAYS: [(i32, Play); 2] = [(1, Play::Misere), (2, Play::Normal)];

/// `heapbase_value`.
#[repr(C)]
pub struct Value {
    outcome: i32,
    metric: i32,
    amount: u64,
}

impl From<lookup::Value> for Value {
    fn from(value: lookup::Value) -> Self {
        Self {
            outcome: (value.outcome() == Outcome::Win).into(),
            metric: value.metric().code().into(),
            amount: value.amount().unwrap_or(0),
        }
    }
}

/// `heapbase_move`.
#[repr(C)]
pub struct Move {
    pub take: u64,
    pub value: Value,
    pub to: *const u32,
    pub to_count: usize,
}

/// `heapbase_move_list`.
#[repr(C)]
pub struct MoveList {
    pub moves: *mut Move,
    pub move_capacity: usize,
    pub piles: *mut u32,
    pub pile_capacity: usize,
    pub move_count: usize,
    pub pile_count: usize,
}

/// The play so numbered; `None` for the game's own.
pub fn play(number: i32) -> Result<Option<Play>, Failure> {
    numbered(&PLAYS, number, "play")
}

/// The metric so numbered; `None` for any.
pub fn metric(number: i32) -> Result<Option<Metric>, Failure> {
    numbered(&Metric::ALL.map(|metric| (metric.code().into(), metric)), number, "metric")
}

fn numbered<T: Copy>(terms: &[(i32, T)], number: i32, noun: &str) -> Result<Option<T>, Failure> {
    match terms.iter().find(|(known, _)| *known == number) {
        None if number != 0 => {
            Err(Failure::new(INVALID_REQUEST, format!("no {noun} has the number {number}")))
        }
        found => Ok(found.map(|&(_, term)| term)),
    }
}
