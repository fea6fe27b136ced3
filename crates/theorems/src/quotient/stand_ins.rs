//! Stand-ins: sums of active heaps that a heap is proved to act like.
//!
//! Lose(x) has the *contexts* z for which xz is in P. Win(G), the union of Lose over the values of G's options, has the
//! contexts in which G holds a winning move. A sum R of smaller active heaps is a valid stand-in for heap h if
//!
//! 1. Win(h) and Lose(value of R) are disjoint, and
//! 2. Win(R) is inside Win(h), where the empty sum has Win = {identity}.
//!
//! Replace each heap of any position by its stand-in, which gives a position of the same value that is solved exactly. If
//! that value is in P, no move reaches P: not in an active heap, since the solved position has no such move, and not in
//! another heap, by 1. If the value is not in P, the solved position has a move to P in some R, or is empty, and by 2 the
//! position has a move to P too, or no move. So P is the set of losses.

use std::rc::Rc;

use heapbase_core::quotient::{Element, IDENTITY, Monoid};
use rustc_hash::FxHashMap;

use super::bits::Bits;
use super::meter::{Meter, Stop};

/// Active heaps, ascending.
pub type Sum = Rc<[u32]>;

pub struct Active {
    pub heap: u32,
    pub value: Element,
    /// The distinct values of the heap's options.
    pub options: Vec<Element>,
}

/// A sum that has been tried as a stand-in.
struct Tried {
    sum: Sum,
    value: Element,
    win: Bits,
}

/// The start of a stand-in.
struct Partial {
    sum: Vec<u32>,
    value: Element,
    /// The values, ascending, that the rest of the stand-in may have for condition 1 to hold, and for condition 2 to hold
    /// of the moves in this part.
    rests: Vec<Element>,
}

/// Finds stand-ins under one quotient.
pub struct StandIns {
    monoid: Rc<Monoid>,
    /// Lose, for each element.
    lose: Vec<Bits>,
    active: Vec<Active>,
    tried: Vec<Tried>,
    place_of_tried: FxHashMap<Sum, usize>,
}

impl StandIns {
    pub fn new(
        monoid: Rc<Monoid>,
        losses: &[bool],
        active: Vec<Active>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let order = monoid.order();
        meter.admit((order as u64).pow(2) / 8)?;
        let mut lose = vec![Bits::of(losses, |&is_loss| is_loss)];
        for (earlier, generator) in (1..order).filter_map(|element| monoid.origin(element as Element)) {
            let earlier = &lose[earlier as usize];
            lose.push(Bits::of(&monoid.products()[generator], |&product| earlier.has(product)));
            meter.spend(order / 16)?;
        }
        Ok(Self { monoid, lose, active, tried: Vec::new(), place_of_tried: FxHashMap::default() })
    }

    pub fn bytes(&self) -> u64 {
        let (order, sets) = (self.lose.len() as u64, (self.lose.len() + self.tried.len()) as u64);
        sets * (order / 8 + 64) + 4 * order * self.active.len() as u64
    }

    /// A valid stand-in, and its value, for a `heap` whose options have these values. The stand-in is the `present` one if
    /// that is valid. A heap with no move has the empty stand-in.
    pub fn find(
        &mut self,
        (heap, options): (u32, &[Element]),
        present: &Sum,
        meter: &mut Meter,
    ) -> Result<Option<(Sum, Element)>, Stop> {
        if options.is_empty() {
            return Ok(Some((Sum::default(), IDENTITY)));
        }
        let win = self.win(options.iter().copied());
        meter.spend(self.tried.len() / 4 + options.len() * self.lose.len() / 1024)?;
        let first_tries = [self.try_sum(present), self.try_sum(&Sum::default())];
        let is_valid = |tried: &Tried, lose: &[Bits]| {
            tried.sum.last() < Some(&heap)
                && win.is_disjoint(&lose[tried.value as usize])
                && tried.win.is_subset(&win)
        };
        let mut places = first_tries.into_iter().chain(0..self.tried.len());
        let mut place = places.find(|&place| is_valid(&self.tried[place], &self.lose));
        if place.is_none() {
            let fitting = (0..).zip(&self.lose).filter(|(_, lose)| lose.is_disjoint(&win));
            let values = Vec::from_iter(fitting.map(|(value, _)| value));
            // As with a mex, the right value is often the least that meets condition 1.
            let guess = values.first().map(|&value| self.try_sum(&self.spelled(value)));
            place = match guess.filter(|&guess| is_valid(&self.tried[guess], &self.lose)) {
                Some(guess) => Some(guess),
                None => self.search(heap, &win, values, meter)?.map(|sum| self.try_sum(&sum)),
            };
        }
        Ok(place.map(|place| (self.tried[place].sum.clone(), self.tried[place].value)))
    }

    /// The sum of the heaps whose values are the generators in the word of `element`.
    fn spelled(&self, element: Element) -> Sum {
        let heap_of = |generator: usize| {
            let value = self.monoid.products()[generator][IDENTITY as usize];
            self.active.iter().find(|active| active.value == value).map(|active| active.heap)
        };
        let mut heaps = Vec::from_iter(self.monoid.word(element).filter_map(heap_of));
        heaps.reverse();
        heaps.into()
    }

    fn win(&self, options: impl Iterator<Item = Element>) -> Bits {
        let mut win = Bits::none(self.lose.len());
        options.for_each(|option| win.add_all(&self.lose[option as usize]));
        win
    }

    /// The place of `sum` among those that have been tried.
    fn try_sum(&mut self, sum: &Sum) -> usize {
        if let Some(&place) = self.place_of_tried.get(sum) {
            return place;
        }
        let (mut value, mut options) = (IDENTITY, Vec::new());
        for heap in sum.iter() {
            let added = &self.active[self.active.partition_point(|active| active.heap < *heap)];
            options.iter_mut().for_each(|option| *option = self.monoid.times(*option, added.value));
            options.extend(added.options.iter().map(|&option| self.monoid.times(option, value)));
            options.sort_unstable();
            options.dedup();
            value = self.monoid.times(value, added.value);
        }
        let win = match sum.is_empty() {
            true => Bits::of(&Vec::from_iter(0..self.lose.len() as Element), |&context| context == IDENTITY),
            false => self.win(options.into_iter()),
        };
        self.tried.push(Tried { sum: sum.clone(), value, win });
        self.place_of_tried.insert(sum.clone(), self.tried.len() - 1);
        self.tried.len() - 1
    }

    /// A stand-in that is not empty, if there is any, for a `heap` that has this `win`. The `values` are those that meet condition 1.
    ///
    /// Sums grow by one active heap at a time, and a sum is complete when its rest may be the identity. A sum is dropped
    /// when no rest is left, or when an earlier sum of the same value allows all the same rests.
    fn search(
        &self,
        heap: u32,
        win: &Bits,
        values: Vec<Element>,
        meter: &mut Meter,
    ) -> Result<Option<Sum>, Stop> {
        let monoid = &*self.monoid;
        let may_be_option = Bits::of(&self.lose, |lose| lose.is_subset(win));
        let mut partials = vec![Partial { sum: Vec::new(), value: IDENTITY, rests: values }];
        let (mut of_value, mut bytes) = (FxHashMap::from_iter([(IDENTITY, vec![0])]), 0);
        for added in self.active.iter().take_while(|active| active.heap < heap) {
            let mut cofactors = vec![Vec::new(); monoid.order()];
            // Whether the added heap's moves meet condition 2 when the other heaps have this value.
            let mut allows = vec![None; monoid.order()];
            for rest in 0..monoid.order() as Element {
                cofactors[monoid.times(rest, added.value) as usize].push(rest);
            }
            let mut next = 0;
            while let Some(partial) = partials.get(next) {
                next += 1;
                let mut rests =
                    Vec::from_iter(partial.rests.iter().flat_map(|&rest| &cofactors[rest as usize]).copied());
                if meter.count(partial.rests.len() + rests.len()) {
                    meter.check(bytes)?;
                }
                rests.retain(|&rest| {
                    let others = monoid.times(rest, partial.value);
                    *allows[others as usize].get_or_insert_with(|| {
                        added.options.iter().all(|&option| may_be_option.has(monoid.times(others, option)))
                    })
                });
                rests.sort_unstable();
                let value = monoid.times(partial.value, added.value);
                let covers = |&other: &usize| {
                    rests.iter().all(|rest| partials[other].rests.binary_search(rest).is_ok())
                };
                if rests.is_empty() || of_value.get(&value).is_some_and(|others| others.iter().any(covers)) {
                    continue;
                }
                let sum = [&partial.sum[..], &[added.heap]].concat();
                if rests[0] == IDENTITY {
                    return Ok(Some(sum.into()));
                }
                bytes += 4 * (rests.capacity() + sum.len()) as u64 + 128;
                of_value.entry(value).or_default().push(partials.len());
                partials.push(Partial { sum, value, rests });
            }
            meter.spend(monoid.order())?;
        }
        Ok(None)
    }
}
