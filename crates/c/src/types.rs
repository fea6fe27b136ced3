//! The header's structures, and its numbers for plays, metrics and sides.

use std::ffi::c_char;

use heapbase_lookup::internal::NO_BOUND;
use heapbase_lookup::{self as lookup, Metric, Outcome, Play, Side, Table};

use crate::handle::Texts;
use crate::status::{Failure, INVALID_REQUEST, NEEDS_WIDE};

const PLAYS: [(i32, Play); 3] = [(1, Play::Misere), (2, Play::Normal), (3, Play::Score)];
const TURNS: [(i32, Side); 2] = [(1, Side::Left), (2, Side::Right)];

/// `heapbase_value`.
#[repr(C)]
pub struct Value {
    outcome: i32,
    metric: i32,
    amount: u64,
}

/// The header promises that this outcome is a win or a loss, so a caller would take a draw for one of the two.
impl TryFrom<lookup::Value> for Value {
    type Error = Failure;

    #[inline]
    fn try_from(value: lookup::Value) -> Result<Self, Failure> {
        if value.outcome() == Outcome::Draw || value.metric() == Metric::Lead {
            let reason =
                format!("the answer has the value \"{value}\", which needs the calls that end in _at");
            return Err(Failure::new(NEEDS_WIDE, reason));
        }
        let WideValue { outcome, metric, amount } = value.into();
        Ok(Self { outcome, metric, amount: amount.unsigned_abs() })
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

/// `heapbase_state`.
#[repr(C)]
pub struct State {
    pub name: *const c_char,
    pub value: i64,
}

/// `heapbase_position`.
#[repr(C)]
pub struct Position {
    pub piles: *const i64,
    pub pile_count: usize,
    pub state: *const State,
    pub state_count: usize,
    pub turn: i32,
}

/// `heapbase_wide_value`.
#[repr(C)]
pub struct WideValue {
    outcome: i32,
    metric: i32,
    amount: i64,
}

impl From<lookup::Value> for WideValue {
    #[inline]
    fn from(value: lookup::Value) -> Self {
        Self {
            outcome: value.outcome().number() as i32,
            metric: value.number().map_or(Metric::Outcome, |_| value.metric()).code().into(),
            amount: value.number().unwrap_or(0),
        }
    }
}

/// `heapbase_wide_move`.
#[repr(C)]
pub struct WideMove {
    take: u64,
    add: u64,
    score: i64,
    value: WideValue,
    to: Position,
}

impl WideMove {
    /// `made`, with the position that it leaves in these two arrays.
    pub fn new(made: &lookup::WideMove, play: Play, piles: *const i64, state: *const State) -> Self {
        let (to, saturated) = (made.to(), |counters: u128| counters.try_into().unwrap_or(u64::MAX));
        Self {
            take: saturated(made.take()),
            add: saturated(made.added()),
            score: if play == Play::Score { made.score() } else { 0 },
            value: made.value().into(),
            to: Position {
                piles,
                pile_count: to.piles().len(),
                state,
                state_count: to.state().len(),
                turn: number_of(&TURNS, to.turn()),
            },
        }
    }
}

/// `heapbase_wide_list`.
#[repr(C)]
pub struct WideList {
    pub moves: *mut WideMove,
    pub move_capacity: usize,
    pub piles: *mut i64,
    pub pile_capacity: usize,
    pub state: *mut State,
    pub state_capacity: usize,
    pub move_count: usize,
    pub pile_count: usize,
    pub state_count: usize,
    pub incomplete: i32,
}

/// `heapbase_info`.
#[repr(C)]
pub struct Info {
    game: *const c_char,
    extent: *const c_char,
    play: i32,
    metric: i32,
    has_sides: i32,
    unbounded: i32,
    state_count: usize,
    piles: i64,
    height: i64,
    positions: u64,
}

impl Info {
    pub fn new(table: &Table, texts: &Texts) -> Self {
        let (info, bound) = (table.info(), |bound: u32| if bound == NO_BOUND { -1 } else { bound.into() });
        Self {
            game: texts.game.as_ptr(),
            extent: texts.extent.as_ptr(),
            play: number_of(&PLAYS, Some(info.play())),
            metric: info.metric().code().into(),
            has_sides: table.game().is_ok_and(|game| game.features().sides).into(),
            unbounded: info.is_unbounded().into(),
            state_count: texts.state.len(),
            piles: bound(info.bounds().piles()),
            height: bound(info.bounds().height()),
            positions: info.positions(),
        }
    }
}

/// The side so numbered; `None` for the default.
pub fn turn(number: i32) -> Result<Option<Side>, Failure> {
    numbered(&TURNS, number, "turn")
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

/// The number of `term`; 0 for none.
fn number_of<T: Copy + PartialEq>(terms: &[(i32, T)], term: Option<T>) -> i32 {
    terms.iter().find(|(_, known)| Some(*known) == term).map_or(0, |&(number, _)| number)
}
