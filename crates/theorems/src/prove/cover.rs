//! Whether some machines accept, between them, every word of a set.
//!
//! The search follows *places*: a state of the set, with all the states that the machines can be in. Making all the
//! places would be determinising, which blows up. But a word that the machines miss from one place is missed too where
//! they are in fewer states, or in weaker ones, so only the weakest places need be followed: an antichain (De Wulf,
//! Doyen, Henzinger and Raskin), thinned by simulation (Abdulla, Chen, Holík, Mayr and Vojnar).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use heapbase_automata::{Automaton, Builder, Interner};
use heapbase_core::budget::Spent;

use super::machine::{Machine, Trail};

/// A simulation among more pairs of states would cost more than it is likely to save.
const MOST_PAIRS: usize = 1 << 24;

/// A set, and some machines whose states are numbered through. Each machine's numbers start at a multiple of 64.
pub struct Cover {
    whole: Automaton,
    machines: Vec<Machine>,
    firsts: Vec<u32>,
    /// The machine of each 64 numbers.
    owners: Vec<usize>,
    /// For each state, the first state of its machine that is just as strong.
    peers: Vec<u32>,
    /// For each state, a bit for each weaker state of its machine; or nothing, if they are not known.
    weaker: Vec<Vec<u64>>,
    /// For each state of the whole set, a bit for each state of the machines that is known to accept all that follows.
    enough: Vec<Vec<u64>>,
}

impl Cover {
    pub fn new(builder: &mut Builder, whole: Automaton, machines: Vec<Machine>) -> Result<Self, Spent> {
        let (mut firsts, mut owners, mut peers, mut weaker) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (owner, machine) in machines.iter().enumerate() {
            let (first, states) = (peers.len(), machine.states());
            firsts.push(first as u32);
            owners.resize(owners.len() + states.div_ceil(64), owner);
            peers.extend(first as u32..64 * owners.len() as u32);
            weaker.resize(peers.len(), Vec::new());
            if states.saturating_mul(states) > MOST_PAIRS {
                continue;
            }
            let simulation = machine.simulation(builder, machine)?;
            let follows = |strong: usize, weak: usize| simulation[weak * states + strong];
            for state in 0..states {
                let peer = (0..state).find(|&other| follows(state, other) && follows(other, state));
                peers[first + state] = (first + peer.unwrap_or(state)) as u32;
                let bits = &mut weaker[first + state];
                bits.resize(states.div_ceil(64), 0);
                for other in (0..states).filter(|&other| follows(state, other) && !follows(other, state)) {
                    bits[other / 64] |= 1 << (other % 64);
                }
            }
        }
        let cover = Self { whole, machines, firsts, owners, peers, weaker, enough: Vec::new() };
        Ok(Self { enough: cover.enough(builder)?, ..cover })
    }

    pub fn machines(&self) -> &[Machine] {
        &self.machines
    }

    /// A word of `set`, which is part of the whole set, that no machine accepts.
    pub fn missed(&self, builder: &mut Builder, set: &Automaton) -> Result<Option<Vec<usize>>, Spent> {
        // For each state of the part, a state of the whole that accepts at least as much. States are breadth first.
        let (mut in_whole, dead) = (vec![0], set.dead());
        for state in 0..set.states() {
            for (letter, &next) in set.row(state as u32).iter().enumerate() {
                if next as usize == in_whole.len() {
                    in_whole.push(self.whole.next(in_whole[state], letter));
                }
            }
        }
        let (mut places, mut trail, mut queue) = (Interner::default(), Trail::default(), BinaryHeap::new());
        // For each state of the set, the places that have been followed.
        let mut followed = vec![Vec::<u32>::new(); set.states()];
        let (mut marks, mut place) = (vec![0; self.owners.len()], Vec::new());
        let starts = self.machines.iter().zip(&self.firsts);
        place.extend(
            starts.flat_map(|(machine, first)| machine.starts.iter().map(move |start| first + start)),
        );
        self.keep_strongest(&mut place, &mut marks);
        place.push(0);
        trail.note(places.number(&place), None);
        queue.push(Reverse((0, 0)));
        while let Some(Reverse((_, number))) = queue.pop() {
            let mut states = places.list(number).to_vec();
            let inside = states.pop().unwrap_or(0);
            if set.accepts(inside) && !states.iter().any(|&state| self.accepts(state)) {
                return Ok(Some(trail.word(number)));
            }
            self.mark_weaker(&states, &mut marks);
            states.iter().for_each(|&state| marks[state as usize / 64] |= 1 << (state % 64));
            let is_weaker =
                |&other: &u32| places.list(other).iter().rev().skip(1).all(|&state| is_marked(&marks, state));
            let others = &mut followed[inside as usize];
            let weaker = others.iter().position(is_weaker);
            builder.spend(states.len() + weaker.unwrap_or(others.len()), 4 * places.bytes())?;
            if weaker.is_some() {
                continue;
            }
            others.push(number);
            for (letter, &inside) in
                set.row(inside).iter().enumerate().filter(|&(_, &next)| Some(next) != dead)
            {
                place.clear();
                for &state in &states {
                    let (machine, first) = self.machine_of(state);
                    place.extend(machine.next(state - first, letter).iter().map(|next| first + next));
                }
                builder.spend(1 + place.len(), 4 * places.bytes())?;
                let enough = self.enough.get(in_whole[inside as usize] as usize);
                if enough.is_some_and(|enough| place.iter().any(|&state| is_marked(enough, state))) {
                    continue;
                }
                self.keep_strongest(&mut place, &mut marks);
                place.push(inside);
                let next = places.number(&place);
                if trail.note(next, Some((number, letter))) {
                    queue.push(Reverse((place.len(), next)));
                }
            }
        }
        Ok(None)
    }

    fn enough(&self, builder: &mut Builder) -> Result<Vec<Vec<u64>>, Spent> {
        let set = &self.whole;
        if set.states().saturating_mul(self.peers.len()) > MOST_PAIRS {
            return Ok(Vec::new());
        }
        let (own, mut enough) = (Machine::of(set)?, vec![vec![0; self.owners.len()]; set.states()]);
        for (machine, &first) in self.machines.iter().zip(&self.firsts) {
            let pairs = own.simulation(builder, machine)?.into_iter().enumerate();
            for (pair, _) in pairs.filter(|&(_, follows)| follows) {
                let state = first as usize + pair % machine.states();
                enough[pair / machine.states()][state / 64] |= 1 << (state % 64);
            }
        }
        Ok(enough)
    }

    fn machine_of(&self, state: u32) -> (&Machine, u32) {
        let owner = self.owners[state as usize / 64];
        (&self.machines[owner], self.firsts[owner])
    }

    fn accepts(&self, state: u32) -> bool {
        let (machine, first) = self.machine_of(state);
        machine.accepting[(state - first) as usize]
    }

    /// Marks just the states that are weaker than one of these `states`.
    fn mark_weaker(&self, states: &[u32], marks: &mut [u64]) {
        marks.fill(0);
        for &state in states {
            let marks = &mut marks[self.machine_of(state).1 as usize / 64..];
            marks.iter_mut().zip(&self.weaker[state as usize]).for_each(|(mark, weaker)| *mark |= weaker);
        }
    }

    fn keep_strongest(&self, states: &mut Vec<u32>, marks: &mut [u64]) {
        states.iter_mut().for_each(|state| *state = self.peers[*state as usize]);
        states.sort_unstable();
        states.dedup();
        self.mark_weaker(states, marks);
        states.retain(|&state| !is_marked(marks, state));
    }
}

fn is_marked(marks: &[u64], state: u32) -> bool {
    marks[state as usize / 64] >> (state % 64) & 1 == 1
}
