//! Extends the quotient heap by heap. A heap that has a stand-in leaves the quotient as it is, and any other heap becomes
//! active.

use std::rc::Rc;

use heapbase_core::Game;
use heapbase_core::budget::Budget;
use heapbase_core::game::Period;
use heapbase_core::quotient::{Element, IDENTITY, Monoid, Quotient};
use rustc_hash::FxHashSet;

use super::meter::{Meter, Stop};
use super::options::{Halt, HeapValues, Options};
use super::reduction::{Reduction, reduce, without_needless_generators};
use super::sets::Sets;
use super::stand_ins::{Active, StandIns, Sum};
use super::{Goal, Refusal};

/// A heap becomes active at this change of its stand-in, which bounds the rounds that one new heap can cause.
const LAST_CHANGE: u8 = 3;

/// The quotient of the active heaps, with the value of every heap by its stand-in.
struct Solved {
    monoid: Rc<Monoid>,
    losses: Vec<bool>,
    heaps: HeapValues,
    stand_ins: StandIns,
}

pub struct Finder<'g, 'm, 'b> {
    options: Options<'g>,
    sets: Sets<'m, 'b>,
    /// The stand-in of each heap from 0. That of an active heap is the heap itself.
    sums: Vec<Sum>,
}

impl<'g, 'm, 'b> Finder<'g, 'm, 'b> {
    pub fn new(game: &'g dyn Game, budget: &'m mut Budget<'b>) -> Self {
        Self { options: Options::new(game), sets: Sets::new(Meter::new(budget)), sums: vec![Sum::default()] }
    }

    pub fn run(mut self, goal: Goal) -> Result<(Quotient, Stop), Refusal> {
        let mut proved = None;
        let stop = match self.extend(&mut proved, goal) {
            Ok(stop) | Err(Halt::Stopped(stop)) => stop,
            Err(Halt::Refused(refusal)) => return Err(refusal),
        };
        let Solved { monoid, losses, heaps, .. } = proved
            .filter(|proved| proved.heaps.values.len() > 1)
            .ok_or_else(|| Refusal(format!("no heap was solved: {stop}")))?;
        let (period, mut heaps) = (self.period(&heaps.values), heaps.values);
        heaps.truncate(period.map_or(usize::MAX, |period| (period.start + period.length) as usize));
        let quotient = Quotient { monoid: Monoid::clone(&monoid), losses, heaps, period };
        Ok((without_needless_generators(&quotient), if period.is_some() { Stop::Period } else { stop }))
    }

    /// Adds heaps to `proved`, which is a proved quotient whenever this returns.
    fn extend(&mut self, proved: &mut Option<Solved>, goal: Goal) -> Result<Stop, Halt> {
        let (proved, mut next_look) = (proved.insert(self.solve()?), 1);
        for heap in 1..=goal.to_heap {
            let standing = &mut self.sets.meter.standing;
            (standing.heap, standing.order) = (heap, proved.monoid.order());
            standing.other_bytes = proved.heaps.bytes()
                + proved.stand_ins.bytes()
                + (size_of::<Sum>() * self.sums.capacity()) as u64;
            match self.stand_in(proved, heap, &Sum::default())? {
                Some((sum, value)) => {
                    self.sums.push(sum);
                    proved.heaps.values.push(value);
                }
                None => *proved = self.activate(heap, goal)?,
            }
            // A look for a period reads every heap, so the looks grow rarer.
            if heap >= next_look {
                next_look = heap.saturating_add(heap / 32);
                if self.period(&proved.heaps.values).is_some() {
                    return Ok(Stop::Period);
                }
            }
        }
        Ok(Stop::Reached)
    }

    /// The period that these values of the heaps prove. Past the bound of normal play, two heaps that are a period apart
    /// have options of the same values, so that one stand-in serves both.
    fn period(&self, values: &[Element]) -> Option<Period> {
        let period =
            Period::find(values, Some(self.options.described.as_ref()?)).filter(|period| period.proved)?;
        Some(Period { start: period.start.max(1), ..period })
    }

    fn is_active(&self, heap: u32) -> bool {
        *self.sums[heap as usize] == [heap]
    }

    fn stand_in(
        &mut self,
        solved: &mut Solved,
        heap: u32,
        present: &Sum,
    ) -> Result<Option<(Sum, Element)>, Halt> {
        let options = self.options.values(heap, (&solved.monoid, &mut solved.heaps), &mut self.sets.meter)?;
        Ok(solved.stand_ins.find((heap, &options), present, &mut self.sets.meter)?)
    }

    /// The quotient with a new `heap` that has no stand-in.
    ///
    /// Stand-ins that the new heap makes invalid can make the active heaps' quotient infinite where the true one is finite.
    /// So a second attempt starts with every heap active. A goal that persists repeats both attempts with ever higher caps.
    fn activate(&mut self, heap: u32, goal: Goal) -> Result<Solved, Halt> {
        self.sums.push([heap].into());
        let mut starts = vec![self.sums.clone()];
        let (mut caps, mut is_first, mut obstacle) = (self.sets.meter.caps, true, Stop::Growth);
        loop {
            let mut capped = Vec::new();
            while let Some(start) = starts.pop() {
                (self.sums, self.sets.meter.caps) = (start.clone(), caps);
                match self.settle(heap) {
                    Err(Halt::Stopped(Stop::Growth)) => capped.insert(0, start),
                    Err(Halt::Stopped(stop @ (Stop::Memory | Stop::Limit))) => {
                        obstacle = stop;
                        self.sets.keep_levels(0);
                        self.sets.measure();
                    }
                    result => return result,
                }
                if std::mem::take(&mut is_first) {
                    starts.extend(Some(self.all_active()?).filter(|all| *all != self.sums));
                }
            }
            if capped.is_empty() || !goal.persists {
                return Err(if capped.is_empty() { obstacle } else { Stop::Growth }.into());
            }
            (starts, caps) = (capped, caps.doubled());
        }
    }

    /// The stand-ins with which every heap that has a move is active.
    fn all_active(&mut self) -> Result<Vec<Sum>, Halt> {
        let mut sums = vec![Sum::default()];
        for heap in 1..self.sums.len() as u32 {
            let mut has_move = false;
            self.options.each(heap, &mut self.sets.meter, |_| has_move = true)?;
            sums.push(if has_move { [heap].into() } else { Sum::default() });
        }
        Ok(sums)
    }

    /// Solves the active heaps until the stand-ins of all heaps before the `newest` are valid. A larger quotient can make
    /// a stand-in invalid, and another stand-in changes the options of the active heaps.
    fn settle(&mut self, newest: u32) -> Result<Solved, Halt> {
        let mut changes = vec![0; newest as usize];
        loop {
            let (mut solved, mut is_settled) = (self.solve()?, true);
            for heap in 1..newest {
                if self.is_active(heap) {
                    continue;
                }
                let present = self.sums[heap as usize].clone();
                let found = self.stand_in(&mut solved, heap, &present)?;
                if found.as_ref().is_some_and(|(sum, _)| *sum == present) {
                    continue;
                }
                is_settled = false;
                changes[heap as usize] += 1;
                let Some((sum, value)) = found.filter(|_| changes[heap as usize] < LAST_CHANGE) else {
                    self.sums[heap as usize] = [heap].into();
                    break;
                };
                self.sums[heap as usize] = sum;
                solved.heaps.replace(heap, value);
            }
            if is_settled {
                return Ok(solved);
            }
        }
    }

    /// Solves the game of the active heaps, in whose options every other heap is replaced by its stand-in.
    fn solve(&mut self) -> Result<Solved, Halt> {
        let active = Vec::from_iter((1..self.sums.len() as u32).filter(|&heap| self.is_active(heap)));
        let level_of = |heap: &u32| active.partition_point(|other| other <= heap);
        for (level, &heap) in (1..).zip(&active) {
            let (mut options, mut option) = (FxHashSet::default(), Vec::new());
            self.options.each(heap, &mut self.sets.meter, |parts| {
                option.clear();
                let heaps = parts.iter().flat_map(|&part| self.sums[part as usize].iter());
                option.extend(heaps.map(|heap| level_of(heap) as u32));
                option.sort_unstable();
                if !options.contains(&option) {
                    options.insert(option.clone());
                }
            })?;
            let mut options = Vec::from_iter(options);
            options.sort_unstable();
            self.sets.set_level(level, options.into())?;
        }
        let Reduction { monoid, losses, values } = reduce(&mut self.sets, active.len())?;
        self.sets.measure();

        let times = |product, heap: &u32| monoid.times(product, values[level_of(heap)]);
        let mut heaps =
            HeapValues::new(self.sums.iter().map(|sum| sum.iter().fold(IDENTITY, times)).collect());
        let with_options = |&heap: &u32| {
            let options = self.options.values(heap, (&monoid, &mut heaps), &mut self.sets.meter)?;
            Ok(Active { heap, value: heaps.values[heap as usize], options })
        };
        let active = active.iter().map(with_options).collect::<Result<_, Halt>>()?;
        let monoid = Rc::new(monoid);
        let stand_ins = StandIns::new(monoid.clone(), &losses, active, &mut self.sets.meter)?;
        Ok(Solved { monoid, losses, heaps, stand_ins })
    }
}
