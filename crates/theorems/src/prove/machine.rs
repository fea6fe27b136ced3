//! Automata that may go several ways at once.

use heapbase_automata::game::Relation;
use heapbase_automata::{Automaton, Builder, Interner};
use heapbase_core::budget::Spent;

/// A nondeterministic automaton on a position's tracks, in which every state can lead to acceptance.
pub struct Machine {
    pub starts: Vec<u32>,
    pub accepting: Vec<bool>,
    letters: usize,
    /// Where the targets of each state and letter start, and then where the last end.
    offsets: Vec<u32>,
    targets: Vec<u32>,
}

impl Machine {
    /// The positions from which some move of `relation` leads into `set`. A state is a state of each.
    pub fn reaching(builder: &mut Builder, relation: &Relation, set: &Automaton) -> Result<Self, Spent> {
        let (reader, mut pairs, mut machine) =
            (relation.reader(set), Interner::default(), Self::empty(set.letters()));
        pairs.number(&[0, 0]);
        while machine.states() < pairs.count() {
            let pair = pairs.list(machine.states() as u32);
            let pair = [pair[0], pair[1]];
            builder
                .spend(set.letters() * (1 + reader.choices() / 8), 4 * machine.bytes() + 2 * pairs.bytes())?;
            machine.accepting.push(reader.accepts(pair));
            for letter in 0..set.letters() {
                let mut targets =
                    Vec::from_iter(reader.steps(pair, letter).map(|(_, next)| pairs.number(&next)));
                targets.sort_unstable();
                targets.dedup();
                machine.push(targets)?;
            }
        }
        // A child may be longer than its parent, so start in every state that the parent's leading zeros reach.
        let (mut starts, mut seen, mut done) = (vec![0], vec![false; machine.states()], 0);
        seen[0] = true;
        while let Some(&state) = starts.get(done) {
            starts.extend(
                machine
                    .next(state, 0)
                    .iter()
                    .filter(|&&next| !std::mem::replace(&mut seen[next as usize], true)),
            );
            done += 1;
        }
        Self { starts, ..machine }.trimmed(builder)
    }

    /// The same `set`, with the same numbers for its states.
    pub fn of(set: &Automaton) -> Result<Self, Spent> {
        let (mut machine, dead) = (Self::empty(set.letters()), set.dead());
        for state in 0..set.states() as u32 {
            machine.accepting.push(set.accepts(state));
            set.row(state)
                .iter()
                .try_for_each(|&next| machine.push(Some(next).filter(|&next| Some(next) != dead)))?;
        }
        Ok(Self { starts: vec![0], ..machine })
    }

    fn empty(letters: usize) -> Self {
        Self { starts: Vec::new(), accepting: Vec::new(), letters, offsets: vec![0], targets: Vec::new() }
    }

    /// Gives the next state and letter its `targets`.
    fn push(&mut self, targets: impl IntoIterator<Item = u32>) -> Result<(), Spent> {
        self.targets.extend(targets);
        self.offsets.push(self.targets.len().try_into().map_err(|_| Spent::Memory)?);
        Ok(())
    }

    pub fn states(&self) -> usize {
        self.accepting.len()
    }

    pub fn bytes(&self) -> usize {
        4 * (self.offsets.len() + self.targets.len())
    }

    #[inline]
    pub fn next(&self, state: u32, letter: usize) -> &[u32] {
        let at = state as usize * self.letters + letter;
        &self.targets[self.offsets[at] as usize..self.offsets[at + 1] as usize]
    }

    /// Without the states that cannot lead to acceptance.
    fn trimmed(self, builder: &mut Builder) -> Result<Self, Spent> {
        let (mut live, mut grown) = (self.accepting.clone(), true);
        while std::mem::take(&mut grown) {
            builder.spend(self.targets.len() / 8, 2 * self.bytes())?;
            for state in (0..self.states()).rev() {
                let ends = [state, state + 1].map(|state| self.offsets[state * self.letters] as usize);
                if !live[state] && self.targets[ends[0]..ends[1]].iter().any(|&next| live[next as usize]) {
                    (live[state], grown) = (true, true);
                }
            }
        }
        let kept = Vec::from_iter((0..self.states() as u32).filter(|&state| live[state as usize]));
        let mut numbers = vec![None; self.states()];
        (0..).zip(&kept).for_each(|(number, &state)| numbers[state as usize] = Some(number));
        let renumbered = |&state: &u32| numbers[state as usize];
        let mut trimmed =
            Self { starts: self.starts.iter().filter_map(renumbered).collect(), ..Self::empty(self.letters) };
        for &state in &kept {
            trimmed.accepting.push(self.accepting[state as usize]);
            (0..self.letters).try_for_each(|letter| {
                trimmed.push(self.next(state, letter).iter().filter_map(renumbered))
            })?;
        }
        Ok(trimmed)
    }

    /// Whether each state of `stronger` can follow each state of this machine letter by letter, and accept wherever that
    /// accepts. The answers come by this machine's state, and then by the stronger's.
    pub fn simulation(&self, builder: &mut Builder, stronger: &Self) -> Result<Vec<bool>, Spent> {
        let width = stronger.states();
        let row = |&accepts: &bool| stronger.accepting.iter().map(move |&also| also || !accepts);
        let (mut follows, mut shrunk) = (Vec::from_iter(self.accepting.iter().flat_map(row)), true);
        while std::mem::take(&mut shrunk) {
            for state in (0..self.states() as u32).rev() {
                let letters =
                    Vec::from_iter((0..self.letters).filter(|&letter| !self.next(state, letter).is_empty()));
                let mut steps = 0;
                for other in 0..width {
                    let keeps_up = |&letter: &usize| {
                        steps += 1;
                        let answers = stronger.next(other as u32, letter);
                        let is_answered = |&next: &u32| {
                            answers.iter().any(|&answer| follows[next as usize * width + answer as usize])
                        };
                        self.next(state, letter).iter().all(is_answered)
                    };
                    if follows[state as usize * width + other] && !letters.iter().all(keeps_up) {
                        (follows[state as usize * width + other], shrunk) = (false, true);
                    }
                }
                builder.spend(1 + steps / 2, follows.len())?;
            }
        }
        Ok(follows)
    }

    /// A word that both this machine and `set` accept.
    pub fn meets(&self, builder: &mut Builder, set: &Automaton) -> Result<Option<Vec<usize>>, Spent> {
        let (mut pairs, mut trail, dead) = (Interner::default(), Trail::default(), set.dead());
        for &start in &self.starts {
            trail.note(pairs.number(&[0, start]), None);
        }
        let mut done = 0;
        while (done as usize) < pairs.count() {
            let (inside, state) = (pairs.list(done)[0], pairs.list(done)[1]);
            if set.accepts(inside) && self.accepting[state as usize] {
                return Ok(Some(trail.word(done)));
            }
            builder.spend(self.letters, 4 * pairs.bytes())?;
            for (letter, &inside) in
                set.row(inside).iter().enumerate().filter(|&(_, &next)| Some(next) != dead)
            {
                for &next in self.next(state, letter) {
                    trail.note(pairs.number(&[inside, next]), Some((done, letter)));
                }
            }
            done += 1;
        }
        Ok(None)
    }
}

/// How a search first came to each of its numbered places: from which place, and by which letter.
#[derive(Default)]
pub struct Trail(Vec<Option<(u32, u32)>>);

impl Trail {
    /// Whether the `place` is new.
    pub fn note(&mut self, place: u32, from: Option<(u32, usize)>) -> bool {
        let is_new = place as usize == self.0.len();
        self.0.extend(is_new.then_some(from.map(|(place, letter)| (place, letter as u32))));
        is_new
    }

    pub fn word(&self, place: u32) -> Vec<usize> {
        let steps = std::iter::successors(self.0[place as usize], |&(from, _)| self.0[from as usize]);
        let mut word = Vec::from_iter(steps.map(|(_, letter)| letter as usize));
        word.reverse();
        word
    }
}
