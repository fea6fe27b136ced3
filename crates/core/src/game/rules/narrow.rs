//! The moves of the positions that dense tables hold: piles of 32 bits, and nothing else.

use super::interpreter::{Halt, Receiver, Scratch, Trial};
use super::prepared::Prepared;
use crate::game::Sink;
use crate::value::Order;

/// The steps that counting a position's moves may take.
pub const COUNTING_STEPS: u64 = 1_000_000;

/// Tries rules on one position. After a halt, it serves no further rule.
pub struct Interpreter<'a, 's> {
    order: Order,
    piles: &'a [u32],
    scratch: Scratch<u32>,
    /// Without a sink, the innermost tries are counted and not made.
    sink: Option<&'a mut Sink<'s>>,
}

impl Receiver for Option<&mut Sink<'_>> {
    type Pile = u32;
    const IS_WIDE: bool = false;

    #[inline(always)]
    fn only_counts(&self) -> bool {
        self.is_none()
    }

    #[inline(always)]
    fn receive(&mut self, piles: &[u32], _: &[i64], _: i64) -> Result<(), Halt> {
        if let Some(sink) = self {
            sink(piles);
        }
        Ok(())
    }
}

impl<'a, 's> Interpreter<'a, 's> {
    #[inline]
    pub fn new(order: Order, piles: &'a [u32], steps: u64, sink: Option<&'a mut Sink<'s>>) -> Self {
        let mut interpreter = Self { order, piles, scratch: Scratch::new(), sink };
        interpreter.scratch.start(order, piles, &[], steps);
        interpreter
    }

    /// Tries `rule` on every choice of piles.
    pub fn everywhere(&mut self, rule: &Prepared) -> Result<(), Halt> {
        self.trial().everywhere(rule)
    }

    /// Tries `rule`, which is no `each` rule, with its names on `places`.
    pub fn on(&mut self, rule: &Prepared, places: impl Iterator<Item = usize>) -> Result<(), Halt> {
        self.trial().on(rule, places)
    }

    /// At least as many as the moves so far, if there is no sink.
    pub fn tries(&self) -> u64 {
        self.scratch.tries
    }

    #[inline(always)]
    fn trial(&mut self) -> Trial<'_, Option<&mut Sink<'s>>> {
        let receiver = self.sink.as_deref_mut();
        Trial { order: self.order, piles: self.piles, scratch: &mut self.scratch, receiver }
    }
}
