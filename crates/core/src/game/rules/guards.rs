//! A rule's *guards* are its first conditions, which read no free name. They say where it applies.

use std::ops::Range;

use super::expression::{
    COUNT, Condition, Expression, FIRST_NAME, INDEX, LARGEST, Linear, SLOTS, SMALLEST, TOTAL, Undefined,
    Values,
};
use super::interpreter::{has, put_words};
use super::prepared::Prepared;
use crate::value::Order;

/// Factors up to this cannot overflow.
const SMALL: u64 = 1 << 20;

/// Linear numbers that are all 0 or more just where a rule applies.
#[derive(Clone, Debug)]
pub struct Floors(Vec<Linear>);

impl Prepared {
    /// Whether the guards look at other piles than the matched ones, or at that of `name`.
    pub fn guards_see(&self, name: Option<usize>) -> bool {
        let mut surveys = self.guards().iter().map(Condition::survey);
        surveys
            .any(|survey| survey.looks_around() || name.is_some_and(|name| survey.reads(FIRST_NAME + name)))
    }

    /// The guards as floors, if they are linear as the largest heap, or any place, grows.
    pub fn guard_floors(&self, order: Order) -> Option<Floors> {
        let heaps = self.rule.name_slots().filter(|_| order == Order::Heaps);
        let mut floors: Vec<Linear> =
            heaps.map(|name| Linear { constant: -1, ..Linear::slot(name) }).collect();
        for guard in self.guards() {
            let linear = |floor: &Expression| floor.linear().cloned();
            floors.extend(guard.exact_floors()?.iter().map(linear).collect::<Option<Vec<_>>>()?);
        }
        let plain = |floor: &Linear| {
            let mut factors = floor.terms.iter().map(|term| term.1).chain([floor.constant / SMALL as i64]);
            let steady = floor.factor(COUNT) == 0
                && floor.factor(SMALLEST) == 0
                && (order == Order::Heaps || floor.factor(LARGEST) == 0);
            steady && factors.all(|factor| factor.unsigned_abs() <= SMALL)
        };
        floors.iter().all(plain).then_some(Floors(floors))
    }
}

/// Tries rules' guards on one position.
pub struct Scene<'a> {
    order: Order,
    piles: &'a [u32],
    values: Values,
}

impl<'a> Scene<'a> {
    #[inline]
    pub fn new(order: Order, piles: &'a [u32]) -> Self {
        let mut scene = Self { order, piles, values: [0; SLOTS] };
        put_words(order, piles, &mut scene.values);
        scene
    }

    #[inline]
    fn put_names(&mut self, places: &[usize]) {
        for (value, &place) in self.values[FIRST_NAME..].iter_mut().zip(places) {
            *value = self.piles[place].into();
        }
        self.values[INDEX] = places[0] as i64 + 1;
    }

    /// Whether the guards of `rule` hold with its names on `places`.
    #[inline]
    pub fn admits(&mut self, rule: &Prepared, places: &[usize]) -> Result<bool, Undefined> {
        if self.order == Order::Heaps && places.iter().any(|&place| self.piles[place] == 0) {
            return Ok(false);
        }
        self.put_names(places);
        for guard in rule.guards() {
            if !guard.holds(&self.values, &has(self.order, self.piles))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// How many counters, fewer than `length`, the pile at `growing` may gain for `floors` to hold
    /// with the names on `places`. Of heaps, that pile is the largest.
    #[inline]
    pub fn stretch(
        &mut self,
        floors: &Floors,
        places: &[usize],
        growing: usize,
        length: usize,
    ) -> Range<usize> {
        self.put_names(places);
        let name = places.iter().position(|&place| place == growing).map_or(TOTAL, |name| FIRST_NAME + name);
        let mut holds = 0..length;
        for floor in &floors.0 {
            let (mut value, mut slope) = (floor.constant, 0);
            for &(slot, factor) in &floor.terms {
                value += factor * self.values[slot];
                slope += if [TOTAL, LARGEST, name].contains(&slot) { factor } else { 0 };
            }
            holds = where_floor_holds(value, slope, holds);
        }
        holds
    }
}

/// Those of the `steps` at which a floor is 0 or more, if the floor is `value` at step 0 and gains `slope` a step.
#[inline]
pub fn where_floor_holds(value: i64, slope: i64, steps: Range<usize>) -> Range<usize> {
    let within = |step: i64| step.clamp(steps.start as i64, steps.end as i64) as usize;
    match slope {
        0.. if value >= 0 => steps,
        1.. => within((slope - 1 - value) / slope)..steps.end,
        _ if value < 0 => 0..0,
        _ => steps.start..within(value / -slope + 1),
    }
}
