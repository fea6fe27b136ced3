//! The loops over a rule's free names, and the child that each choice of values gives.
//!
//! Each range is [narrowed](crate::game::rules::narrowing) before its loop starts. `EACH` is whether the rule's one
//! name stands for each of the members, so that each formula is worked out in several *rounds*.

use super::{Halt, Pile, Receiver, Scratch, Trial, has};
use crate::game::rules::expression::{Condition, FIRST_NAME, FIRST_STATE, MAX_NAMED, Undefined};
use crate::game::rules::narrowing::narrowed;
use crate::game::rules::numbers::add_divisors;
use crate::game::rules::prepared::Prepared;
use crate::game::rules::rule::{Range, Rule};
use crate::game::rules::sweep::{SMALL_VALUE, Sweep};
use crate::value::Order;

/// A receiver that can stop gets the moves of this many values of a range that is too long, since it may want no more.
const GLIMPSE: u64 = 1 << 20;

impl<R: Receiver> Trial<'_, R> {
    #[inline(always)]
    pub(super) fn spend(&mut self, steps: u64) -> Result<(), Halt> {
        self.scratch.steps_left = self.scratch.steps_left.checked_sub(steps).ok_or(Halt::TooLong)?;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn charge<const EACH: bool>(&mut self, tries: u64) -> Result<(), Halt> {
        self.spend(tries.saturating_mul(self.scratch.cost).saturating_mul(self.rounds::<EACH>() as u64))
    }

    /// How many times a formula of the rule is worked out.
    #[inline(always)]
    fn rounds<const EACH: bool>(&self) -> usize {
        if EACH { self.scratch.members.len() } else { 1 }
    }

    #[inline(always)]
    fn start_round<const EACH: bool>(&mut self, round: usize) {
        if EACH {
            self.scratch.values[FIRST_NAME] = self.piles[self.scratch.members[round]].into();
        }
    }

    #[inline(always)]
    pub(super) fn all_hold<const EACH: bool>(&mut self, conditions: &[Condition]) -> Result<bool, Undefined> {
        for condition in conditions {
            for round in 0..self.rounds::<EACH>() {
                self.start_round::<EACH>(round);
                if !condition.holds(&self.scratch.values, &has(self.order, self.piles))? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Goes on from where the first `depth` free names have values that meet their conditions.
    #[inline(always)]
    pub(super) fn descend<const EACH: bool>(
        &mut self,
        prepared: &Prepared,
        depth: usize,
    ) -> Result<(), Halt> {
        if let Some(sweep) = &prepared.sweep
            && sweep.depth == depth
            && self.scratch.is_small
            && self.sweep::<EACH>(prepared, sweep)?
        {
            return Ok(());
        }
        self.run_through::<EACH>(prepared, depth)
    }

    /// Gives the child of the values that the names now have.
    #[inline(always)]
    fn conclude<const EACH: bool>(&mut self, prepared: &Prepared) -> Result<(), Halt> {
        self.scratch.tries = self.scratch.tries.saturating_add(1);
        match self.make_child::<EACH>(&prepared.rule)? {
            Some((taken, score)) => self.give::<EACH>(prepared, taken, score),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn try_value<const EACH: bool>(
        &mut self,
        prepared: &Prepared,
        depth: usize,
        value: i64,
    ) -> Result<(), Halt> {
        self.scratch.values[prepared.rule.free[depth].slot] = value;
        if !self.all_hold::<EACH>(&prepared.levels[depth].conditions)? {
            Ok(())
        } else if depth + 1 == prepared.levels.len() {
            self.conclude::<EACH>(prepared)
        } else {
            self.scratch.is_small &= value.unsigned_abs() < SMALL_VALUE;
            self.descend_apart::<EACH>(prepared, depth + 1)
        }
    }

    #[inline(never)]
    fn descend_apart<const EACH: bool>(&mut self, prepared: &Prepared, depth: usize) -> Result<(), Halt> {
        self.descend::<EACH>(prepared, depth)
    }

    /// Gives the free name at `depth`, if there is one, each of its values.
    #[inline(never)]
    fn run_through<const EACH: bool>(&mut self, prepared: &Prepared, depth: usize) -> Result<(), Halt> {
        let Some(free) = prepared.rule.free.get(depth) else { return self.conclude::<EACH>(prepared) };
        self.start_round::<EACH>(0);
        let [low, high] = match &free.range {
            Range::Between(ends) => ends,
            Range::Among(members) => {
                self.charge::<EACH>(members.len() as u64)?;
                return members.iter().try_for_each(|member| {
                    self.start_round::<EACH>(0);
                    self.try_value::<EACH>(prepared, depth, member.value(&self.scratch.values)?)
                });
            }
            Range::Divisors(number) => {
                return self.run_through_divisors::<EACH>(
                    prepared,
                    depth,
                    number.value(&self.scratch.values)?,
                );
            }
        };
        let (mut low, mut high) = (low.value(&self.scratch.values)?, high.clamped(&self.scratch.values)?);
        let narrowing =
            &prepared.levels[depth].narrowings[usize::from(R::IS_WIDE && self.scratch.signed_state)];
        for round in 0..self.rounds::<EACH>() {
            self.start_round::<EACH>(round);
            (low, high) = narrowing.narrow(low, high, &mut self.scratch.values);
        }
        if low > high {
            return Ok(());
        }
        let (innermost, tries) = (depth + 1 == prepared.levels.len(), high.abs_diff(low).saturating_add(1));
        if innermost && self.receiver.only_counts() {
            self.scratch.tries = self.scratch.tries.saturating_add(tries);
            return Ok(());
        }
        let charged = self.charge::<EACH>(tries);
        if charged.is_err() {
            if !R::IS_WIDE {
                return charged;
            }
            self.scratch.steps_left = self.scratch.steps_left.min(GLIMPSE);
            high = high.min(low.saturating_add_unsigned(GLIMPSE / self.rounds::<EACH>() as u64));
        }
        (low..=high).try_for_each(|value| self.try_value::<EACH>(prepared, depth, value)).and(charged)
    }

    #[inline(never)]
    fn run_through_divisors<const EACH: bool>(
        &mut self,
        prepared: &Prepared,
        depth: usize,
        number: i64,
    ) -> Result<(), Halt> {
        let start = self.scratch.divisors.len();
        let work = add_divisors(number.max(0) as u64, &mut self.scratch.divisors);
        let mut list = start..self.scratch.divisors.len();
        let tried = self.spend(work).and_then(|()| self.charge::<EACH>(list.len() as u64)).and_then(|()| {
            list.try_for_each(|at| self.try_value::<EACH>(prepared, depth, self.scratch.divisors[at] as i64))
        });
        self.scratch.divisors.truncate(start);
        tried
    }

    /// Runs through the last free name by adding. Does nothing, and gives false, where that would end in a halt.
    #[inline(always)]
    fn sweep<const EACH: bool>(&mut self, prepared: &Prepared, sweep: &Sweep) -> Result<bool, Halt> {
        let mut ends = sweep.ends;
        for round in 0..self.rounds::<EACH>() {
            self.start_round::<EACH>(round);
            for floor in &sweep.floors {
                ends = narrowed(ends, floor.start(&self.scratch.values), floor.slope);
            }
        }
        let (low, high) = ends;
        if low > high {
            return Ok(true);
        } else if self.receiver.only_counts() {
            self.scratch.tries = self.scratch.tries.saturating_add(high.abs_diff(low) + 1);
            return Ok(true);
        } else if low < high && self.charge::<EACH>(high.abs_diff(low)).is_err() {
            return Ok(false);
        }

        let (mut taken, taken_slope) = (0, sweep.taken.slope * self.rounds::<EACH>() as i64);
        for round in 0..self.rounds::<EACH>() {
            self.start_round::<EACH>(round);
            let Scratch { values, child, places, members, .. } = &mut *self.scratch;
            taken += sweep.taken.start(values) + sweep.taken.slope * low;
            for (result, &place) in
                sweep.results.iter().zip(if EACH { &members[round..] } else { &places[..] })
            {
                let first = result.start(values) + result.slope * low;
                if !R::IS_WIDE && first.max(first + result.slope * (high - low)) > R::Pile::MAX {
                    return Ok(false);
                }
                child[place] = R::Pile::wrapped(first);
            }
        }
        let Scratch { values, state, .. } = &mut *self.scratch;
        for (place, value) in sweep.state.iter().filter(|_| R::IS_WIDE) {
            state[place % MAX_NAMED] = value.start(values) + value.slope * low;
        }
        let (mut score, score_slope) = match &sweep.score {
            Some(points) => (points.start(values) + points.slope * low, points.slope),
            None => (taken, taken_slope),
        };
        self.give::<EACH>(prepared, taken, score)?;

        // Most sweeps take more and more from one pile, and set at most one number of the state.
        if let ([result], [] | [_]) = (&sweep.results[..], &sweep.state[..])
            && !EACH
            && taken > 0
            && taken_slope >= 0
        {
            let Scratch { child, places, state, state_count, .. } = &mut *self.scratch;
            let (child, place, slope, state_count) = (&mut child[..], places[0], result.slope, *state_count);
            let (set, state_slope) =
                sweep.state.first().map_or((0, 0), |(set, value)| (set % MAX_NAMED, value.slope));
            let (mut pile, mut number) = (child[place].into(), state[set]);
            for _ in low..high {
                (pile, number, score) = (pile + slope, number + state_slope, score + score_slope);
                (child[place], state[set]) = (R::Pile::wrapped(pile), number);
                self.receiver.receive(child, if R::IS_WIDE { &state[..state_count] } else { &[] }, score)?;
            }
            return Ok(true);
        }
        for _ in low..high {
            let Scratch { child, places, members, state, .. } = &mut *self.scratch;
            let mut add =
                |place: usize, slope: i64| child[place] = R::Pile::wrapped(child[place].into() + slope);
            match &sweep.results[..] {
                [result] if EACH => members.iter().for_each(|&place| add(place, result.slope)),
                results => places.iter().zip(results).for_each(|(&place, result)| add(place, result.slope)),
            }
            for (place, value) in sweep.state.iter().filter(|_| R::IS_WIDE) {
                state[place % MAX_NAMED] += value.slope;
            }
            (taken, score) = (taken + taken_slope, score + score_slope);
            self.give::<EACH>(prepared, taken, score)?;
        }
        Ok(true)
    }

    /// Puts the results and the new state in the child; `None` if a result is below zero. Gives the counters taken,
    /// which stop at the ends of the 64-bit numbers, and the points.
    #[inline(always)]
    fn make_child<const EACH: bool>(&mut self, rule: &Rule) -> Result<Option<(i64, i64)>, Halt> {
        let (mut taken, mut too_high) = (0i128, None);
        for round in 0..self.rounds::<EACH>() {
            self.start_round::<EACH>(round);
            let Scratch { values, child, places, members, .. } = &mut *self.scratch;
            values[rule.name_slots()].iter().for_each(|&pile| taken += i128::from(pile));
            for (result, &place) in
                rule.results.iter().zip(if EACH { &members[round..] } else { &places[..] })
            {
                let size = match result.value_in::<i64>(values) {
                    Ok(size) => size,
                    Err(_) => i64::try_from(result.wide_value(values)?.max(-1)).unwrap_or_else(|_| {
                        too_high = Some(Undefined::Overflow.into());
                        0
                    }),
                };
                if size < 0 {
                    return Ok(None);
                }
                too_high = too_high.or((size > R::Pile::MAX).then_some(Halt::TooHigh));
                child[place] = R::Pile::wrapped(size);
                taken -= i128::from(size);
            }
        }
        too_high.map_or(Ok(()), Err)?;
        let taken = i64::try_from(taken).unwrap_or(if taken < 0 { i64::MIN } else { i64::MAX });
        if !R::IS_WIDE {
            return Ok(Some((taken, taken)));
        }
        let Scratch { values, state, .. } = &mut *self.scratch;
        for (place, value) in &rule.then {
            state[*place] = value.value(values)?;
        }
        Ok(Some((taken, rule.score.as_ref().map_or(Ok(taken), |points| points.value(values))?)))
    }

    #[inline(always)]
    fn give<const EACH: bool>(&mut self, prepared: &Prepared, taken: i64, score: i64) -> Result<(), Halt> {
        if taken == 0 && !prepared.always_moves && !self.is_move::<EACH>(&prepared.rule) {
            return Ok(());
        }
        let Scratch { child, state, state_count, .. } = &*self.scratch;
        self.receiver.receive(child, if R::IS_WIDE { &state[..*state_count] } else { &[] }, score)
    }

    /// Whether a child with the position's total is a move.
    #[inline(never)]
    fn is_move<const EACH: bool>(&self, rule: &Rule) -> bool {
        let Scratch { values, child, places, members, state, .. } = &*self.scratch;
        if rule.then.iter().any(|&(place, _)| state[place] != values[FIRST_STATE + place]) {
            return true;
        }
        let (matched, made) = match EACH {
            true => (&members[..], &members[..]),
            false => (&places[..rule.names], &places[..rule.names.max(rule.results.len())]),
        };
        let (before, after) =
            (matched.iter().map(|&place| self.piles[place]), made.iter().map(|&place| child[place]));
        match self.order {
            Order::Line | Order::Ring => !before.eq(after),
            Order::FreeRow => !before.eq(after.filter(|&pile| pile.into() > 0)),
            _ => before.clone().any(|size| {
                let is_alike = |heap: &R::Pile| *heap == size;
                before.clone().filter(is_alike).count() != after.clone().filter(is_alike).count()
            }),
        }
    }
}
