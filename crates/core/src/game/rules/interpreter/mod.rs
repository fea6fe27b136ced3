//! Gives the moves of one position, by trying each rule in every way.
//!
//! For each [choice](choices) of piles, the free names are nested [loops]. The same code serves the
//! [narrow](super::narrow) piles of dense tables and the [wide](super::mover) positions of a search.

mod choices;
mod loops;

use super::expression::{
    COUNT, FIRST_STATE, LARGEST, LENGTH, MAX_NAMED, SLOTS, SMALLEST, TOTAL, Undefined, Values,
};
use super::parse::MAX_RESULTS;
use super::sweep::{FEW_PILES, SMALL_VALUE};
use crate::text::grouped;
use crate::value::Order;

/// The most steps for one position. A step is one term of a rule, worked out once.
pub const MAX_STEPS: u64 = 200_000_000;

/// Why a position's moves were not all given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    #[error(transparent)]
    Undefined(#[from] Undefined),
    #[error("overflow: a result is above {}", grouped(u32::MAX))]
    TooHigh,
    #[error("more than {} steps of work", grouped(MAX_STEPS))]
    TooLong,
    #[error("no more moves were wanted")]
    Stopped,
}

/// The size of a pile.
pub trait Pile: Copy + Default + Eq + Into<i64> {
    const MAX: i64;

    /// The low bits of `size`.
    fn wrapped(size: i64) -> Self;
}

impl Pile for u32 {
    const MAX: i64 = u32::MAX as i64;

    #[inline(always)]
    fn wrapped(size: i64) -> Self {
        size as u32
    }
}

impl Pile for i64 {
    const MAX: i64 = i64::MAX;

    #[inline(always)]
    fn wrapped(size: i64) -> Self {
        size
    }
}

/// Where the moves go.
pub trait Receiver {
    type Pile: Pile;
    /// Whether moves have state and points, and the receiver may stop them.
    const IS_WIDE: bool;

    /// Whether the innermost tries are to be counted, and not made.
    fn only_counts(&self) -> bool;

    fn receive(&mut self, piles: &[Self::Pile], state: &[i64], score: i64) -> Result<(), Halt>;
}

/// Fills the slots of the words. The total stops at the greatest number; gives whether it is exact.
#[inline]
pub fn put_words<P: Pile>(order: Order, piles: &[P], values: &mut Values) -> bool {
    let (mut total, mut count, mut largest, mut smallest) = (0u64, 0, 0, u64::MAX);
    // Where an empty pile is gone, its size less one wraps round, and is never the least.
    let shift = u64::from(!order.keeps_zeros());
    for pile in piles.iter().map(|&pile| pile.into() as u64) {
        (total, count) = (total.saturating_add(pile), count + i64::from(pile > 0));
        (largest, smallest) = (largest.max(pile), smallest.min(pile.wrapping_sub(shift)));
    }
    values[TOTAL] = total.min(i64::MAX as u64) as i64;
    (values[COUNT], values[LARGEST], values[LENGTH]) = (count, largest as i64, piles.len() as i64);
    values[SMALLEST] = smallest.saturating_add(shift).min(largest) as i64;
    total <= i64::MAX as u64
}

/// The function `has`, for `piles`.
#[inline]
pub fn has<P: Pile>(order: Order, piles: &[P]) -> impl Fn(i64) -> bool {
    move |size| (size > 0 || order.keeps_zeros()) && piles.iter().any(|&pile| pile.into() == size)
}

/// The memory in which moves are made. It serves one position after another.
pub struct Scratch<P> {
    pub values: Values,
    child: Vec<P>,
    /// The pile that each name matches, then where each further result goes.
    places: [usize; MAX_RESULTS],
    /// The piles that an `each` rule matches.
    members: Vec<usize>,
    state: [i64; MAX_NAMED],
    state_count: usize,
    signed_state: bool,
    /// Whether every slot has been small enough for a [sweep](super::sweep).
    is_small: bool,
    /// The steps that one try of the present rule takes.
    cost: u64,
    /// A stack of the lists of divisors that are being tried.
    divisors: Vec<u64>,
    steps_left: u64,
    pub tries: u64,
}

impl<P: Pile> Scratch<P> {
    #[inline]
    pub fn new() -> Self {
        Self {
            values: [0; SLOTS],
            child: Vec::new(),
            places: [0; MAX_RESULTS],
            members: Vec::new(),
            state: [0; MAX_NAMED],
            state_count: 0,
            signed_state: false,
            is_small: false,
            cost: 0,
            divisors: Vec::new(),
            steps_left: 0,
            tries: 0,
        }
    }

    /// Turns to a position, whose moves may take so many `steps`. Gives whether its total is exact.
    #[inline]
    pub fn start(&mut self, order: Order, piles: &[P], state: &[i64], steps: u64) -> bool {
        self.child.clear();
        self.child.extend_from_slice(piles);
        let is_exact = put_words(order, piles, &mut self.values);
        let (mut bits, mut signs) = (self.values[TOTAL] as u64, 0);
        for (place, &value) in state.iter().enumerate() {
            (self.values[FIRST_STATE + place], self.state[place]) = (value, value);
            (bits, signs) = (bits | value.unsigned_abs(), signs | value);
        }
        (self.steps_left, self.state_count) = (steps, state.len());
        (self.is_small, self.signed_state) = (bits < SMALL_VALUE && piles.len() < FEW_PILES, signs < 0);
        is_exact
    }
}

/// Tries rules on the position that `scratch` has turned to.
pub struct Trial<'a, R: Receiver> {
    pub order: Order,
    pub piles: &'a [R::Pile],
    pub scratch: &'a mut Scratch<R::Pile>,
    pub receiver: R,
}
