//! The choices of piles that a rule can match.

use super::{Halt, Pile, Receiver, Scratch, Trial};
use crate::game::rules::expression::{COUNT, FIRST_NAME, FIRST_STATE, INDEX, SIZE};
use crate::game::rules::prepared::Prepared;
use crate::game::rules::sweep::Exchange;
use crate::value::Order;

impl<R: Receiver> Trial<'_, R> {
    /// Tries `prepared` on every choice of piles.
    #[inline]
    pub fn everywhere(&mut self, prepared: &Prepared) -> Result<(), Halt> {
        let (rule, length) = (&prepared.rule, self.piles.len());
        let available = if self.order == Order::Heaps { self.scratch.values[COUNT] as usize } else { length };
        if rule.names > available {
            return Ok(());
        }
        self.turn_to(prepared);
        let tried = if rule.each {
            (1..=available).try_for_each(|size| self.choose_members(prepared, size))
        } else if !self.all_hold::<false>(&prepared.guards()[..prepared.common_guards])? {
            Ok(())
        } else if rule.is_pass() {
            self.matched(prepared)
        } else if self.order.is_of_heaps() {
            match &prepared.exchange {
                Some(exchange) if R::IS_WIDE && self.scratch.is_small => {
                    self.exchange_heaps(prepared, exchange)
                }
                _ => self.choose_heaps(prepared, 0),
            }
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
        self.turn_to(prepared);
        places.enumerate().for_each(|(name, place)| self.put_name(name, place));
        self.scratch.values[INDEX] = self.scratch.places[0] as i64 + 1;
        if self.all_hold::<false>(&prepared.guards()[..prepared.place_guards])? {
            self.matched(prepared)
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn turn_to(&mut self, prepared: &Prepared) {
        self.scratch.cost =
            prepared.terms * if prepared.searches { 1 + self.piles.len() as u64 / 8 } else { 1 };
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
        let (guards, listed) =
            (&prepared.guards()[prepared.common_guards..prepared.place_guards], prepared.starts.get(length));
        self.spend(self.scratch.cost * length as u64)?;
        for start in
            (0..self.starts(names)).filter(|start| listed.is_none_or(|starts| starts >> start & 1 == 1))
        {
            self.scratch.values[INDEX] = start as i64 + 1;
            if listed.is_none() && !self.all_hold::<false>(guards)? {
                continue;
            }
            for (name, place) in (start..start + names).enumerate() {
                self.put_name(name, if place < length { place } else { place - length });
            }
            self.matched(prepared)?;
        }
        Ok(())
    }

    fn choose_heaps(&mut self, prepared: &Prepared, name: usize) -> Result<(), Halt> {
        let end = if prepared.mirrors[name] { self.scratch.places[name - 1] } else { self.piles.len() };
        let (piles, is_last) = (&self.piles[..end], name + 1 == prepared.rule.names);
        self.spend(end as u64 * (name as u64 + if is_last { self.scratch.cost } else { 1 }))?;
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

    /// The same choices, and their moves, for an [`Exchange`] on heaps that are wide and canonical.
    #[inline(never)]
    fn exchange_heaps(&mut self, prepared: &Prepared, exchange: &Exchange) -> Result<(), Halt> {
        let (piles, is_pair) = (self.piles, prepared.rule.names == 2);
        self.spend(self.scratch.cost * (piles.len() as u64).pow(prepared.rule.names as u32))?;
        let Scratch { child, state, state_count, .. } = &mut *self.scratch;
        let (child, state) = (&mut child[..piles.len()], &state[..*state_count]);
        for (first, &pile) in
            piles.iter().enumerate().filter(|&(place, pile)| piles.get(place + 1) != Some(pile))
        {
            let a = pile.into();
            if !is_pair {
                let [left, _] = exchange.results(a, 0);
                child[first] = R::Pile::wrapped(left);
                if left >= 0 && left != a {
                    self.receiver.receive(child, state, a - left)?;
                }
            } else {
                for (second, &other) in
                    piles[..if prepared.mirrors[1] { first } else { piles.len() }].iter().enumerate()
                {
                    let (b, repeats) =
                        (other.into(), second + 1 != first && piles.get(second + 1) == Some(&other));
                    let [x, y] = exchange.results(a, b);
                    if second != first && !repeats && x | y >= 0 && (x, y) != (a, b) && (x, y) != (b, a) {
                        (child[first], child[second]) = (R::Pile::wrapped(x), R::Pile::wrapped(y));
                        self.receiver.receive(child, state, a + b - x - y)?;
                        child[second] = other;
                    }
                }
            }
            child[first] = pile;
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
        self.charge::<false>(1)?;
        if !self.all_hold::<false>(common)? {
            return Ok(());
        } else if self.order.is_of_heaps() {
            return self.choose_set(prepared, size);
        }
        let by_place = prepared.place_guards - prepared.common_guards;
        for start in 0..self.starts(size) {
            self.scratch.values[INDEX] = start as i64 + 1;
            self.charge::<false>(1)?;
            if self.all_hold::<false>(&own[..by_place])? {
                self.scratch.members.clear();
                self.scratch.members.extend((start..start + size).map(|place| place % self.piles.len()));
                self.charge::<true>(1)?;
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
                self.charge::<false>(1)?;
                self.scratch.values[FIRST_NAME] = piles[place].into();
                if self.is_there(piles[place]) && self.may_be_member(prepared)? {
                    self.scratch.members.push(place);
                }
                place += 1;
                continue;
            } else if wanted == 0 {
                self.charge::<true>(1)?;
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

    /// Goes on from where the names have their piles, and the guards that read no pile hold. After a halt the child is spoilt.
    #[inline(always)]
    fn matched(&mut self, prepared: &Prepared) -> Result<(), Halt> {
        let (names, results) = (prepared.rule.names, prepared.rule.results.len());
        if !self.all_hold::<false>(&prepared.guards()[prepared.place_guards..])? {
            return Ok(());
        }
        if results > names {
            self.with_further_piles(prepared)?;
        } else {
            let Scratch { places, child, .. } = &mut *self.scratch;
            places[results..names].iter().for_each(|&emptied| child[emptied] = R::Pile::default());
            self.descend::<false>(prepared, 0)?;
        }
        let Scratch { places, child, .. } = &mut *self.scratch;
        places[..names].iter().for_each(|&place| child[place] = self.piles[place]);
        Ok(())
    }

    /// The further piles of a row follow the matched piles, and further heaps follow all.
    #[inline(never)]
    fn with_further_piles(&mut self, prepared: &Prepared) -> Result<(), Halt> {
        let (names, results) = (prepared.rule.names, prepared.rule.results.len());
        let Scratch { places, child, .. } = &mut *self.scratch;
        let gap = if self.order == Order::FreeRow { places[0] + names } else { child.len() };
        for (place, further) in places[names..results].iter_mut().zip(gap..) {
            *place = further;
            child.insert(gap, R::Pile::default());
        }
        self.descend::<false>(prepared, 0)?;
        (names..results).for_each(|_| _ = self.scratch.child.remove(gap));
        Ok(())
    }
}
