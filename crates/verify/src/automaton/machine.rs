//! Deterministic automata that read several numbers at once, and the operations of logic on them.
//!
//! Each number is on a *track*. A *letter* is one digit of each track, and a word is read most significant letter
//! first. Every machine here is the least for its language, starts in state 0, and stays there on the letter of zeros.

use rustc_hash::FxHashMap;

use super::numeration::Numeration;
use crate::error::Error;

/// A variable, which stands for a whole number of 0 or more.
pub type Track = usize;

/// The transitions that are made between two calls of [`Workshop::go_on`].
const PACE: usize = 1 << 18;
/// What a state takes while a machine is built, beyond its transitions and its name.
const STATE_BYTES: usize = 96;

#[derive(Clone, Debug)]
pub struct Machine {
    /// Ascending. The first track has the lowest digit of a letter.
    pub tracks: Vec<Track>,
    letters: usize,
    /// For each state, and then for each letter.
    next: Vec<u32>,
    accepts: Vec<bool>,
}

impl Machine {
    /// The machine with no track that accepts everything, or nothing.
    pub fn constant(accepts: bool) -> Self {
        Self { tracks: Vec::new(), letters: 1, next: vec![0], accepts: vec![accepts] }
    }

    #[must_use]
    pub fn not(mut self) -> Self {
        self.accepts.iter_mut().for_each(|accepts| *accepts = !*accepts);
        self
    }

    pub fn is_empty(&self) -> bool {
        !self.accepts.contains(&true)
    }

    pub fn ignores_leading_zeros(&self) -> bool {
        self.next[0] == 0
    }

    fn row(&self, state: usize) -> &[u32] {
        &self.next[state * self.letters..][..self.letters]
    }

    /// For each state, its answer if no letter leads away from the state.
    fn verdicts(&self) -> Vec<Option<bool>> {
        let stays = |state: usize| self.row(state).iter().all(|&next| next as usize == state);
        (0..self.accepts.len()).map(|state| stays(state).then_some(self.accepts[state])).collect()
    }

    /// The numbers of a shortest accepted word, by track.
    pub fn example(&self, numeration: Numeration) -> Option<FxHashMap<Track, i128>> {
        let (mut came_by, mut queue, mut at) = (vec![None; self.accepts.len()], vec![0], 0);
        while !self.accepts[*queue.get(at)?] {
            let state = queue[at];
            for (letter, &next) in self.row(state).iter().enumerate().filter(|(_, next)| **next != 0) {
                if came_by[next as usize].is_none() {
                    came_by[next as usize] = Some((state, letter));
                    queue.push(next as usize);
                }
            }
            at += 1;
        }
        let backwards =
            Vec::from_iter(std::iter::successors(came_by[queue[at]], |&(state, _)| came_by[state]));
        let (radix, word) = (numeration.radix(), || backwards.iter().rev().map(|&(_, letter)| letter));
        let number = |place: u32| numeration.value(word().map(|letter| letter / radix.pow(place) % radix));
        Some(self.tracks.iter().copied().zip((0..).map(number)).collect())
    }
}

/// Makes machines in one numeration, within a limit of memory.
pub struct Workshop<'a> {
    pub numeration: Numeration,
    /// The most that one machine may take while it is built.
    pub most_bytes: usize,
    /// Is called now and then, and may end the work.
    pub go_on: &'a dyn Fn() -> Result<(), Error>,
}

impl Workshop<'_> {
    /// For each letter on `tracks`, the sum of each digit times the `weight` of its track.
    pub fn weighed(&self, tracks: &[Track], weight: impl Fn(Track) -> i64) -> Result<Vec<i64>, Error> {
        self.letters(tracks)?;
        Ok(tracks.iter().fold(vec![0], |lower, &track| {
            let (digits, weight) = (0..self.numeration.radix() as i64, weight(track));
            digits.flat_map(|digit| lower.iter().map(move |sum| sum + digit * weight)).collect()
        }))
    }

    /// For each letter on `tracks`, the letter of a machine whose tracks take their digits from `sources`. A source that
    /// is not among `tracks` gives 0.
    fn translated(&self, tracks: &[Track], sources: &[Track]) -> Result<Vec<i64>, Error> {
        let radix = self.numeration.radix() as i64;
        self.weighed(tracks, |track| {
            sources
                .iter()
                .zip(0..)
                .filter(|(source, _)| **source == track)
                .map(|(_, place)| radix.pow(place))
                .sum()
        })
    }

    fn letters(&self, tracks: &[Track]) -> Result<usize, Error> {
        let letters = self.numeration.radix().checked_pow(tracks.len() as u32);
        letters.filter(|&letters| letters <= self.most_bytes / 64).ok_or(Error::TooLarge)
    }

    /// The least machine whose states, named by lists of numbers, are reached from `start`. `step` appends to an empty
    /// list the name of the state that a letter leads to.
    pub fn explore(
        &self,
        tracks: Vec<Track>,
        start: &[i64],
        accepts: impl Fn(&[i64]) -> bool,
        mut step: impl FnMut(&[i64], usize, &mut Vec<i64>),
    ) -> Result<Machine, Error> {
        let letters = self.letters(&tracks)?;
        let mut machine = Machine { tracks, letters, next: Vec::new(), accepts: Vec::new() };
        let mut numbers = FxHashMap::from_iter([(Box::<[i64]>::from(start), 0)]);
        let mut waiting = std::collections::VecDeque::from([Box::<[i64]>::from(start)]);
        let (mut name, mut bytes, mut work) = (Vec::new(), 0, 0);
        while let Some(state) = waiting.pop_front() {
            machine.accepts.push(accepts(&state));
            machine.next.try_reserve(letters)?;
            for letter in 0..letters {
                name.clear();
                step(&state, letter, &mut name);
                machine.next.push(numbers.get(&name[..]).copied().unwrap_or_else(|| {
                    // The transitions are held three times over while the machine is made least.
                    bytes += STATE_BYTES + 16 * name.len() + 12 * letters;
                    let number = numbers.len() as u32;
                    numbers.insert(name[..].into(), number);
                    waiting.push_back(name[..].into());
                    number
                }));
                if bytes > self.most_bytes {
                    return Err(Error::TooLarge);
                }
            }
            work += letters * state.len().max(1);
            if work >= PACE {
                work = 0;
                (self.go_on)()?;
            }
        }
        drop(numbers);
        self.least(machine)
    }

    /// Moore's method: parts the states by their answers, and then by the parts that their letters lead to.
    fn least(&self, machine: Machine) -> Result<Machine, Error> {
        let mut parts: Vec<u32> = machine.accepts.iter().map(|&accepts| accepts.into()).collect();
        let mut count = 0;
        loop {
            let rows: Vec<u32> = machine.next.iter().map(|&next| parts[next as usize]).collect();
            let (mut numbers, mut firsts) = (FxHashMap::default(), Vec::new());
            for (state, (part, row)) in parts.iter_mut().zip(rows.chunks(machine.letters)).enumerate() {
                *part = *numbers.entry((*part, row)).or_insert_with(|| {
                    firsts.push(state);
                    firsts.len() as u32 - 1
                });
            }
            if std::mem::replace(&mut count, firsts.len()) == firsts.len() {
                let next = firsts
                    .iter()
                    .flat_map(|&state| machine.row(state))
                    .map(|&next| parts[next as usize])
                    .collect();
                let accepts = firsts.iter().map(|&state| machine.accepts[state]).collect();
                return Ok(Machine { next, accepts, ..machine });
            } else if rows.len() >= PACE {
                (self.go_on)()?;
            }
        }
    }

    /// The machine of a table of transitions, on the tracks from 0. Each transition leads to one of its states.
    pub fn tabulated(&self, tracks: usize, accepts: &[bool], next: &[u32]) -> Result<Machine, Error> {
        let letters = next.len() / accepts.len();
        self.explore(
            (0..tracks).collect(),
            &[0],
            |state| accepts[state[0] as usize],
            |state, letter, name| {
                name.push(next[state[0] as usize * letters + letter].into());
            },
        )
    }

    /// `machine`, reading for each of its tracks the one that `source` gives. Two tracks may read the same.
    pub fn renamed(&self, machine: &Machine, source: impl Fn(Track) -> Track) -> Result<Machine, Error> {
        let sources = Vec::from_iter(machine.tracks.iter().map(|&track| source(track)));
        let tracks = sorted(sources.clone());
        let own = self.translated(&tracks, &sources)?;
        self.explore(
            tracks,
            &[0],
            |state| machine.accepts[state[0] as usize],
            |state, letter, name| {
                name.push(machine.row(state[0] as usize)[own[letter] as usize].into());
            },
        )
    }

    pub fn and(&self, first: &Machine, second: &Machine) -> Result<Machine, Error> {
        self.product(first, second, |first, second| first && second)
    }

    pub fn or(&self, first: &Machine, second: &Machine) -> Result<Machine, Error> {
        self.product(first, second, |first, second| first || second)
    }

    pub fn minus(&self, first: &Machine, second: &Machine) -> Result<Machine, Error> {
        self.product(first, second, |first, second| first && !second)
    }

    /// Runs both machines side by side, and accepts by `rule`.
    pub fn product(
        &self,
        first: &Machine,
        second: &Machine,
        rule: fn(bool, bool) -> bool,
    ) -> Result<Machine, Error> {
        let tracks = sorted([&first.tracks[..], &second.tracks].concat());
        let (firsts, seconds) =
            (self.translated(&tracks, &first.tracks)?, self.translated(&tracks, &second.tracks)?);
        // Where one machine has settled the answer, the state's name is just that answer.
        let settled = |machine: &Machine, rule: &dyn Fn(bool, bool) -> bool| {
            let settles = |own: bool| Some(rule(own, false)).filter(|&answer| answer == rule(own, true));
            Vec::from_iter(machine.verdicts().into_iter().map(|verdict| settles(verdict?)))
        };
        let (by_first, by_second) = (settled(first, &rule), settled(second, &|own, other| rule(other, own)));
        let accepts = |state: &[i64]| match *state {
            [one, other] => rule(first.accepts[one as usize], second.accepts[other as usize]),
            _ => state == [1],
        };
        self.explore(tracks, &[0, 0], accepts, |state, letter, name| {
            let &[one, other] = state else { return name.extend(state) };
            let one = first.row(one as usize)[firsts[letter] as usize];
            let other = second.row(other as usize)[seconds[letter] as usize];
            match by_first[one as usize].or(by_second[other as usize]) {
                Some(answer) => name.push(answer.into()),
                None => name.extend([i64::from(one), other.into()]),
            }
        })
    }

    /// The words of the other tracks that `machine` accepts with some numeral on `track`.
    pub fn exists(&self, track: Track, machine: &Machine) -> Result<Machine, Error> {
        let Some(place) = machine.tracks.iter().position(|&own| own == track) else {
            return Ok(machine.clone());
        };
        let machine = self.on_numerals(machine.clone(), &[track])?;
        let tracks = Vec::from_iter(machine.tracks.iter().copied().filter(|&own| own != track));
        let (own, verdicts, radix) =
            (self.translated(&tracks, &machine.tracks)?, machine.verdicts(), self.numeration.radix());
        let stride = radix.pow(place as u32);
        // Makes `name` the set of the states that a letter leads to with any digit.
        let step = |states: &[i64], letter: usize, name: &mut Vec<i64>| {
            for &state in states {
                let nexts =
                    machine.row(state as usize)[own[letter] as usize..].iter().step_by(stride).take(radix);
                name.extend(
                    nexts
                        .filter(|&&next| verdicts[next as usize] != Some(false))
                        .map(|&next| i64::from(next)),
                );
            }
            match name.iter().find(|&&state| verdicts[state as usize] == Some(true)) {
                Some(&sure) => *name = vec![sure],
                None => *name = sorted(std::mem::take(name)),
            }
        };
        // The number on the track may be longer than the others, so start wherever their leading zeros lead. State 0 leads
        // to itself, so the set only grows.
        let mut start = vec![0];
        loop {
            let mut further = Vec::new();
            step(&start, 0, &mut further);
            if std::mem::replace(&mut start, further) == start {
                break;
            }
        }
        self.explore(
            tracks,
            &start,
            |states| states.iter().any(|&state| machine.accepts[state as usize]),
            step,
        )
    }

    /// Those words of `machine` that have a numeral on each of `tracks`: after a digit A comes one below C.
    pub fn on_numerals(&self, machine: Machine, tracks: &[Track]) -> Result<Machine, Error> {
        let Numeration { a, c } = self.numeration;
        tracks.iter().filter(|_| c > 0).try_fold(machine, |machine, &track| {
            let numerals = self.explore(
                vec![track],
                &[0],
                |state| !state.is_empty(),
                |state, digit, name| {
                    if state == [0] || state == [1] && (digit as i64) < c {
                        name.push((digit as i64 == a).into());
                    }
                },
            )?;
            self.and(&machine, &numerals)
        })
    }
}

/// Ascending, and each once.
pub fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}
