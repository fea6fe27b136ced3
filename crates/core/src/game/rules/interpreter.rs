//! Gives the moves of one position, by trying each rule in every way.
//!
//! For each choice of piles, the free names are nested loops, each [narrowed](super::narrowing) before it starts.
//! Where all that a move leaves is linear in the last name, the innermost loop only adds. The same code serves the
//! [narrow](super::narrow) piles of dense tables and the [wide](super::mover) positions of a search.

use super::expression::{
    COUNT, Condition, FIRST_NAME, FIRST_STATE, INDEX, LARGEST, LENGTH, MAX_NAMED, SIZE, SLOTS, SMALLEST,
    TOTAL, Undefined, Values,
};
use super::numbers::add_divisors;
use super::parse::MAX_RESULTS;
use super::prepared::Prepared;
use super::rule::{Range, Rule};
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
pub trait Pile: Copy + Default + Eq + Into<i64> + TryFrom<i64> {
    /// The sum, which may wrap once a loop has made its last move.
    fn plus(self, gain: i64) -> Self;
}

impl Pile for u32 {
    #[inline(always)]
    fn plus(self, gain: i64) -> Self {
        self.wrapping_add(gain as u32)
    }
}

impl Pile for i64 {
    #[inline(always)]
    fn plus(self, gain: i64) -> Self {
        self.wrapping_add(gain)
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

/// A receiver that can stop gets the moves of this many values of a range that is too long, since it may want no more.
const GLIMPSE: u64 = 1 << 20;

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
        (self.steps_left, self.state_count, self.signed_state) = (steps, state.len(), false);
        for (place, &value) in state.iter().enumerate() {
            (self.values[FIRST_STATE + place], self.state[place]) = (value, value);
            self.signed_state |= value < 0;
        }
        put_words(order, piles, &mut self.values)
    }
}

/// Tries rules on the position that `scratch` has turned to.
pub struct Trial<'a, R: Receiver> {
    pub order: Order,
    pub piles: &'a [R::Pile],
    pub scratch: &'a mut Scratch<R::Pile>,
    pub receiver: R,
}

/// The choices of piles.
impl<R: Receiver> Trial<'_, R> {
    /// Tries `prepared` on every choice of piles.
    #[inline]
    pub fn everywhere(&mut self, prepared: &Prepared) -> Result<(), Halt> {
        let (rule, length) = (&prepared.rule, self.piles.len());
        let available = if self.order == Order::Heaps { self.scratch.values[COUNT] as usize } else { length };
        if rule.names > available {
            return Ok(());
        }
        let tried = if rule.each {
            (1..=available).try_for_each(|size| self.choose_members(prepared, size))
        } else if !self.all_hold::<false>(&prepared.guards()[..prepared.common_guards])? {
            Ok(())
        } else if rule.is_pass() {
            self.matched(prepared)
        } else if self.order.is_of_heaps() {
            self.choose_heaps(prepared, 0)
        } else {
            self.choose_neighbours(prepared)
        };
        for (place, _) in rule.then.iter().filter(|_| R::IS_WIDE) {
            self.scratch.state[*place] = self.scratch.values[FIRST_STATE + place];
        }
        tried
    }

    /// Tries `prepared`, which is no `each` rule, with its names on `places`.
    pub fn on(&mut self, prepared: &Prepared, places: impl Iterator<Item = usize>) -> Result<(), Halt> {
        places.enumerate().for_each(|(name, place)| self.put_name(name, place));
        self.scratch.values[INDEX] = self.scratch.places[0] as i64 + 1;
        if self.all_hold::<false>(&prepared.guards()[..prepared.common_guards])? {
            self.matched(prepared)
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn put_name(&mut self, name: usize, place: usize) {
        self.scratch.places[name] = place;
        self.scratch.values[FIRST_NAME + name] = self.piles[place].into();
    }

    /// How many places a run of `size` neighbours can start at.
    fn starts(&self, size: usize) -> usize {
        if self.order == Order::Ring { self.piles.len() } else { self.piles.len() + 1 - size }
    }

    fn choose_neighbours(&mut self, prepared: &Prepared) -> Result<(), Halt> {
        let (names, length) = (prepared.rule.names, self.piles.len());
        for start in 0..self.starts(names) {
            for (name, place) in (start..start + names).enumerate() {
                self.put_name(name, if place < length { place } else { place - length });
            }
            self.scratch.values[INDEX] = start as i64 + 1;
            self.matched(prepared)?;
        }
        Ok(())
    }

    fn choose_heaps(&mut self, prepared: &Prepared, name: usize) -> Result<(), Halt> {
        let end = if prepared.mirrors[name] { self.scratch.places[name - 1] } else { self.piles.len() };
        self.spend((end * (name + 1)) as u64)?;
        let (piles, is_last) = (&self.piles[..end], name + 1 == prepared.rule.names);
        for (place, &heap) in piles.iter().enumerate() {
            let spare = |place| self.scratch.places[..name].iter().all(|&taken| taken != place);
            // Of equal heaps, the last spare one stands for all.
            let repeats = piles.get(place + 1) == Some(&heap) && spare(place + 1);
            if !repeats && self.is_there(heap) && spare(place) {
                self.put_name(name, place);
                if is_last { self.matched(prepared)? } else { self.choose_heaps(prepared, name + 1)? }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn is_there(&self, heap: R::Pile) -> bool {
        heap.into() > 0 || self.order == Order::FixedHeaps
    }

    /// Tries an `each` rule on every choice of `size` piles.
    #[inline(never)]
    fn choose_members(&mut self, prepared: &Prepared, size: usize) -> Result<(), Halt> {
        self.scratch.values[SIZE] = size as i64;
        self.scratch.members.clear();
        let (common, own) = prepared.guards().split_at(prepared.common_guards);
        self.charge::<false>(prepared, 1)?;
        if !self.all_hold::<false>(common)? {
            return Ok(());
        } else if self.order.is_of_heaps() {
            return self.choose_set(prepared, size);
        }
        // A guard on the place alone is tried once for a run.
        let by_place = own.iter().take_while(|guard| !guard.survey().reads(FIRST_NAME)).count();
        for start in 0..self.starts(size) {
            self.scratch.values[INDEX] = start as i64 + 1;
            self.charge::<false>(prepared, 1)?;
            if self.all_hold::<false>(&own[..by_place])? {
                self.scratch.members.clear();
                self.scratch.members.extend((start..start + size).map(|place| place % self.piles.len()));
                self.charge::<true>(prepared, 1)?;
                if self.all_hold::<true>(&own[by_place..])? {
                    self.members_matched(prepared)?;
                }
            }
        }
        Ok(())
    }

    /// Goes through the sets of `size` heaps that pass the guards. Of equal heaps, a set has the first few.
    fn choose_set(&mut self, prepared: &Prepared, size: usize) -> Result<(), Halt> {
        let (piles, mut place) = (self.piles, 0);
        loop {
            let wanted = size - self.scratch.members.len();
            if wanted > 0 && place + wanted <= piles.len() {
                self.charge::<false>(prepared, 1)?;
                self.scratch.values[FIRST_NAME] = piles[place].into();
                if self.is_there(piles[place]) && self.may_be_member(prepared)? {
                    self.scratch.members.push(place);
                }
                place += 1;
                continue;
            } else if wanted == 0 {
                self.charge::<true>(prepared, 1)?;
                self.members_matched(prepared)?;
            }
            let Some(last) = self.scratch.members.pop() else { return Ok(()) };
            place = last + piles[last..].iter().take_while(|&&heap| heap == piles[last]).count();
        }
    }

    /// Whether the heap that the name now has passes the guards, and has a result if no free name has a say in that.
    fn may_be_member(&mut self, prepared: &Prepared) -> Result<bool, Halt> {
        let rule = &prepared.rule;
        let lacks_result =
            |values| rule.free.is_empty() && rule.results[0].clamped(values).is_ok_and(|size| size < 0);
        Ok(self.all_hold::<false>(&prepared.guards()[prepared.common_guards..])?
            && !lacks_result(&self.scratch.values))
    }

    fn members_matched(&mut self, prepared: &Prepared) -> Result<(), Halt> {
        let tried = self.descend::<true>(prepared, 0);
        let Scratch { members, child, .. } = &mut *self.scratch;
        members.iter().for_each(|&place| child[place] = self.piles[place]);
        tried
    }

    /// Goes on from where the names have their piles, and the common guards hold. After a halt the child is spoilt.
    #[inline(always)]
    fn matched(&mut self, prepared: &Prepared) -> Result<(), Halt> {
        let (names, results) = (prepared.rule.names, prepared.rule.results.len());
        self.charge::<false>(prepared, 1)?;
        if !self.all_hold::<false>(&prepared.guards()[prepared.common_guards..])? {
            return Ok(());
        }
        let Scratch { places, child, .. } = &mut *self.scratch;
        // The further piles of a row follow the matched piles, and further heaps follow all.
        let gap =
            if results > names && self.order == Order::FreeRow { places[0] + names } else { child.len() };
        for (place, further) in places[..results].iter_mut().skip(names).zip(gap..) {
            *place = further;
            child.insert(gap, R::Pile::default());
        }
        for emptied in results..names {
            child[places[emptied]] = R::Pile::default();
        }
        self.descend::<false>(prepared, 0)?;
        let Scratch { places, child, .. } = &mut *self.scratch;
        for _ in names..results {
            child.remove(gap);
        }
        places[..names].iter().for_each(|&place| child[place] = self.piles[place]);
        Ok(())
    }
}

/// The values of the free names. `EACH` is whether the name stands for each of the members.
impl<R: Receiver> Trial<'_, R> {
    #[inline(always)]
    fn spend(&mut self, steps: u64) -> Result<(), Halt> {
        self.scratch.steps_left = self.scratch.steps_left.checked_sub(steps).ok_or(Halt::TooLong)?;
        Ok(())
    }

    #[inline(always)]
    fn charge<const EACH: bool>(&mut self, prepared: &Prepared, tries: u64) -> Result<(), Halt> {
        let search = if prepared.searches { 1 + self.piles.len() as u64 / 8 } else { 1 };
        self.spend(tries.saturating_mul(prepared.terms * search).saturating_mul(self.rounds::<EACH>() as u64))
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
    fn all_hold<const EACH: bool>(&mut self, conditions: &[Condition]) -> Result<bool, Undefined> {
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
    fn descend<const EACH: bool>(&mut self, prepared: &Prepared, depth: usize) -> Result<(), Halt> {
        if depth < prepared.levels.len() {
            return self.run_through::<EACH>(prepared, depth);
        }
        self.scratch.tries = self.scratch.tries.saturating_add(1);
        match self.make_child::<EACH>(&prepared.rule)? {
            Some((taken, score)) => self.give::<EACH>(&prepared.rule, taken, score),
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
        if self.all_hold::<EACH>(&prepared.levels[depth].conditions)? {
            self.descend::<EACH>(prepared, depth + 1)
        } else {
            Ok(())
        }
    }

    /// Gives the free name at `depth` each of its values.
    fn run_through<const EACH: bool>(&mut self, prepared: &Prepared, depth: usize) -> Result<(), Halt> {
        self.start_round::<EACH>(0);
        let [low, high] = match &prepared.rule.free[depth].range {
            Range::Between(ends) => ends,
            Range::Among(members) => {
                self.charge::<EACH>(prepared, members.len() as u64)?;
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
        let charged = self.charge::<EACH>(prepared, tries);
        if charged.is_err() {
            if !R::IS_WIDE {
                return charged;
            }
            self.scratch.steps_left = self.scratch.steps_left.min(GLIMPSE);
            high = high.min(low.saturating_add_unsigned(GLIMPSE / self.rounds::<EACH>() as u64));
        }
        if !(innermost && low < high && self.slide::<EACH>(prepared, low, high)?) {
            (low..=high).try_for_each(|value| self.try_value::<EACH>(prepared, depth, value))?;
        }
        charged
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
        let tried =
            self.spend(work).and_then(|()| self.charge::<EACH>(prepared, list.len() as u64)).and_then(|()| {
                list.try_for_each(|at| {
                    self.try_value::<EACH>(prepared, depth, self.scratch.divisors[at] as i64)
                })
            });
        self.scratch.divisors.truncate(start);
        tried
    }

    /// Runs through the last free name by adding, if the rule has slopes and gives a child at both ends of the range.
    #[inline(always)]
    fn slide<const EACH: bool>(&mut self, prepared: &Prepared, low: i64, high: i64) -> Result<bool, Halt> {
        let (Some(slopes), Some(free), Some(level)) =
            (&prepared.slopes, prepared.rule.free.last(), prepared.levels.last())
        else {
            return Ok(false);
        };
        let (rule, mut first) = (&prepared.rule, (0, 0));
        for end in [high, low] {
            self.scratch.values[free.slot] = end;
            let Ok(true) = self.all_hold::<EACH>(&level.conditions) else { return Ok(false) };
            let Ok(Some(made)) = self.make_child::<EACH>(rule) else { return Ok(false) };
            if made.0.unsigned_abs() >= i64::MAX as u64 {
                return Ok(false);
            }
            first = made;
        }
        let ((mut taken, mut score), moves) = (first, high.abs_diff(low) + 1);
        let (pile_slopes, effect_slopes) = slopes.split_at(rule.results.len());
        let gain = pile_slopes
            .iter()
            .fold(0i64, |sum, &slope| sum.wrapping_add(slope))
            .wrapping_mul(self.rounds::<EACH>() as i64);
        let score_slope = effect_slopes.get(rule.then.len()).copied().unwrap_or(gain.wrapping_neg());
        for _ in 0..moves {
            self.give::<EACH>(rule, taken, score)?;
            let Scratch { child, places, members, state, .. } = &mut *self.scratch;
            match pile_slopes {
                [slope] if EACH => members.iter().for_each(|&place| child[place] = child[place].plus(*slope)),
                [slope] => child[places[0]] = child[places[0]].plus(*slope),
                _ => places
                    .iter()
                    .zip(pile_slopes)
                    .for_each(|(&place, &slope)| child[place] = child[place].plus(slope)),
            }
            if R::IS_WIDE {
                for ((place, _), &slope) in rule.then.iter().zip(effect_slopes) {
                    state[place % MAX_NAMED] = state[place % MAX_NAMED].wrapping_add(slope);
                }
            }
            (taken, score) = (taken.wrapping_sub(gain), score.wrapping_add(score_slope));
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
                match R::Pile::try_from(size) {
                    Ok(pile) => child[place] = pile,
                    Err(_) => too_high = Some(Halt::TooHigh),
                }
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
    fn give<const EACH: bool>(&mut self, rule: &Rule, taken: i64, score: i64) -> Result<(), Halt> {
        if taken == 0 && !self.is_move::<EACH>(rule) {
            return Ok(());
        }
        let Scratch { child, state, state_count, .. } = &*self.scratch;
        self.receiver.receive(child, if R::IS_WIDE { &state[..*state_count] } else { &[] }, score)
    }

    /// Whether a child with the position's total is a move.
    #[inline(never)]
    fn is_move<const EACH: bool>(&self, rule: &Rule) -> bool {
        let Scratch { values, child, places, members, state, .. } = &*self.scratch;
        if rule.is_pass() || rule.then.iter().any(|&(place, _)| state[place] != values[FIRST_STATE + place]) {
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
