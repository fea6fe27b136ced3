//! The moves of any position of a rule file: wide piles, state, sides, points and ends.

use std::ops::ControlFlow;

use super::expression::{Expression, FIRST_STATE, Operator, SLOTS, TOTAL};
use super::game::{Program, Rules};
use super::interpreter::{Halt, MAX_STEPS, Receiver, Scratch, Trial, has, put_words};
use super::prepared::Prepared;
use super::rule::{Free, Range};
use crate::game::{Child, ChildSink, Fault, Game, Mover};
use crate::position::Position;
use crate::value::{Order, Outcome, Side};

/// A [`Mover`] for a rule file.
pub struct RuleMover<'a> {
    rules: &'a Rules,
    scratch: Scratch<i64>,
}

impl Receiver for &mut ChildSink<'_> {
    type Pile = i64;
    const IS_WIDE: bool = true;

    #[inline(always)]
    fn only_counts(&self) -> bool {
        false
    }

    #[inline(always)]
    fn receive(&mut self, piles: &[i64], state: &[i64], score: i64) -> Result<(), Halt> {
        match self(Child { piles, state, score }) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Halt::Stopped),
        }
    }
}

impl<'a> RuleMover<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, scratch: Scratch::new() }
    }

    #[cold]
    fn fault(&self, line: usize, halt: Halt, piles: &[i64], state: &[i64]) -> Fault {
        let named = self.rules.openings().iter().zip(state);
        let position =
            named.fold(Position::new(piles), |all, (it, &value)| all.with_state(it.name.clone(), value));
        self.rules.fault(line, halt, &position)
    }
}

impl Mover for RuleMover<'_> {
    fn expand(
        &mut self,
        piles: &[i64],
        state: &[i64],
        turn: Side,
        sink: &mut ChildSink,
    ) -> Result<Option<Outcome>, Fault> {
        let (order, names) = (self.rules.order(), self.rules.openings().len());
        if state.len() != names {
            return Err(Fault::new(format!(
                "{} has {names} numbers of state, not {}",
                self.rules.name(),
                state.len()
            )));
        }
        let program = self.rules.program(self.scratch.start(order, piles, state, MAX_STEPS));
        for end in &program.ends {
            match end.condition.holds(&self.scratch.values, &has(order, piles)) {
                Ok(false) => {}
                Ok(true) => return Ok(Some(end.outcome)),
                Err(why) => return Err(self.fault(end.line, why.into(), piles, state)),
            }
        }
        let mut trial = Trial { order, piles, scratch: &mut self.scratch, receiver: sink };
        for prepared in program.rules.iter().filter(|it| it.rule.side != Some(!turn)) {
            match trial.everywhere(prepared) {
                Ok(()) => {}
                Err(Halt::Stopped) => break,
                Err(halt) => return Err(self.fault(prepared.line, halt, piles, state)),
            }
        }
        Ok(None)
    }
}

impl Rules {
    /// The state at the opening.
    pub(super) fn opening_state(&self, piles: &[i64]) -> Result<Vec<i64>, Fault> {
        let mut values = [0; SLOTS];
        let openings = &self.program(put_words(self.order(), piles, &mut values)).openings;
        for (slot, opening) in (FIRST_STATE..).zip(openings) {
            let fault = |why| self.fault(opening.line, Halt::Undefined(why), &Position::new(piles));
            values[slot] = opening.value.value(&values).map_err(fault)?;
        }
        Ok(values[FIRST_STATE..][..openings.len()].to_vec())
    }
}

impl Program {
    /// The same lines for a position whose total does not fit 64 bits. Whatever reads `total` then overflows, but a
    /// range that ends at the total ends at the greatest number. So no other position pays for a test.
    pub(super) fn without_total(&self, order: Order) -> Self {
        let overflow = Expression::Apply(Operator::Power, Box::new([2, 128].map(Expression::number)));
        let spoil = |number: &mut Expression| *number = number.substituted(TOTAL, &overflow);
        let spoilt = |prepared: &Prepared| {
            let mut rule = prepared.rule.clone();
            for Free { range, .. } in &mut rule.free {
                if let Range::Between([_, high]) = range
                    && *high == Expression::slot(TOTAL)
                {
                    *high = Expression::number(i64::MAX);
                }
            }
            rule.each_number(&spoil);
            Prepared::new(prepared.line, rule, order)
        };
        let mut program = Self { rules: self.rules.iter().map(spoilt).collect(), ..self.clone() };
        program.ends.iter_mut().for_each(|end| end.condition.each_number(&spoil));
        program.openings.iter_mut().for_each(|opening| spoil(&mut opening.value));
        program
    }
}
