//! A set of tuples of whole numbers, as a deterministic automaton.
//!
//! Each number of a tuple lies on a *track*. The numbers are padded with zeros to one length, and read a column at a
//! time, most significant first. A column is a *letter*: the sum of its digits, each times the radix to the power of its
//! track's place.
//!
//! ```text
//! track 0:  6 = 1 1 0
//! track 5:  3 = 0 1 1
//! letters:      1 3 2
//! ```

use crate::numeration::{Numeration, digits};

/// The name of a track. An automaton says nothing about the tracks that it lacks.
pub type Track = u32;

/// State 0 is the start, and leading zeros stay there. No word is accepted that has something other than a numeral on a
/// track. What a [`Builder`](crate::Builder) gives is least and numbered breadth first, so that equal sets on equal tracks
/// are equal values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Automaton {
    pub(crate) numeration: Numeration,
    /// Ascending.
    pub(crate) tracks: Vec<Track>,
    pub(crate) letters: usize,
    /// By state, and then by letter.
    pub(crate) next: Vec<u32>,
    pub(crate) accepting: Vec<bool>,
}

impl Automaton {
    /// Every tuple, or none.
    pub fn constant(numeration: Numeration, holds: bool) -> Self {
        Self { numeration, tracks: Vec::new(), letters: 1, next: vec![0], accepting: vec![holds] }
    }

    /// The automaton on the first so many `tracks` with these states, unless they are malformed.
    pub fn from_parts(
        numeration: Numeration,
        tracks: u32,
        next: Vec<u32>,
        accepting: Vec<bool>,
    ) -> Option<Self> {
        let letters = numeration.radix().checked_pow(tracks)?;
        let is_sound = accepting.len().checked_mul(letters) == Some(next.len())
            && next.first() == Some(&0)
            && next.iter().all(|&state| (state as usize) < accepting.len());
        is_sound.then(|| Self { numeration, tracks: (0..tracks).collect(), letters, next, accepting })
    }

    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    pub fn letters(&self) -> usize {
        self.letters
    }

    /// How many states are stored.
    pub fn states(&self) -> usize {
        self.accepting.len()
    }

    /// The states as they are counted for people: those that can lead to acceptance, and the dead state, whether or not
    /// a word reaches it.
    pub fn size(&self) -> usize {
        self.states() + usize::from(self.dead().is_none())
    }

    #[inline]
    pub fn next(&self, state: u32, letter: usize) -> u32 {
        self.next[state as usize * self.letters + letter]
    }

    /// The next state for each letter.
    #[inline]
    pub fn row(&self, state: u32) -> &[u32] {
        &self.next[state as usize * self.letters..][..self.letters]
    }

    #[inline]
    pub fn accepts(&self, state: u32) -> bool {
        self.accepting[state as usize]
    }

    /// The digit of `letter` on the track that has this `place` among the tracks.
    pub fn digit(&self, letter: usize, place: usize) -> usize {
        letter / self.numeration.radix().pow(place as u32) % self.numeration.radix()
    }

    pub fn is_empty(&self) -> bool {
        !self.accepting.contains(&true)
    }

    /// The state that rejects and is never left. A least automaton has no other state that cannot lead to acceptance.
    pub fn dead(&self) -> Option<u32> {
        let is_dead =
            |&state: &u32| !self.accepts(state) && self.row(state).iter().all(|&next| next == state);
        (0..self.states() as u32).find(is_dead)
    }

    /// Whether the tuple with these `numbers`, in the order of the tracks, is in the set.
    pub fn contains(&self, numbers: &[u64]) -> bool {
        let places = self.numeration.places_for(numbers.iter().copied().max().unwrap_or(0).into());
        self.accepts(
            self.word(numbers, &places).into_iter().fold(0, |state, letter| self.next(state, letter)),
        )
    }

    /// The letters of a tuple that has these `numbers` on its first tracks and 0 on the others.
    pub fn word(&self, numbers: &[u64], places: &[u128]) -> Vec<usize> {
        let mut word = vec![0; places.len()];
        for &number in numbers.iter().rev() {
            for (letter, digit) in word.iter_mut().zip(digits(number.into(), places)) {
                *letter = *letter * self.numeration.radix() + digit;
            }
        }
        word
    }

    /// The tuple that a `word` spells. A number past 128 bits saturates.
    pub fn numbers(&self, word: &[usize]) -> Vec<u128> {
        let number = |track: usize| {
            let places = self.numeration.places().chain(std::iter::repeat(u128::MAX));
            let parts = word.iter().rev().zip(places);
            parts.fold(0u128, |sum, (&letter, place)| {
                sum.saturating_add(place.saturating_mul(self.digit(letter, track) as u128))
            })
        };
        (0..self.tracks.len()).map(number).collect()
    }

    /// A member with the fewest digits.
    pub fn shortest(&self) -> Option<Vec<u128>> {
        let (mut words, mut queue) = (vec![None; self.states()], std::collections::VecDeque::from([0]));
        words[0] = Some(Vec::new());
        while let Some(state) = queue.pop_front() {
            let word: Vec<usize> = words[state as usize].clone()?;
            if self.accepts(state) {
                return Some(self.numbers(&word));
            }
            for (letter, &next) in self.row(state).iter().enumerate() {
                words[next as usize].get_or_insert_with(|| {
                    queue.push_back(next);
                    [&word[..], &[letter]].concat()
                });
            }
        }
        None
    }

    pub fn bytes(&self) -> usize {
        4 * self.next.len() + self.states()
    }
}

/// For each letter of as many tracks as there are `weights`, the sum of its digits times their weights.
pub fn weighted_letters(radix: usize, weights: impl IntoIterator<Item = i64>) -> Vec<i64> {
    weights.into_iter().fold(vec![0], |lower, weight| {
        (0..radix as i64).flat_map(|digit| lower.iter().map(move |sum| sum + digit * weight)).collect()
    })
}

/// For each letter of the `wide` tracks, the letter that it shows on the `narrow` tracks. A narrow track that the wide
/// ones lack shows 0. Either list may be in any order, and a narrow track may come twice.
pub fn view(radix: usize, wide: &[Track], narrow: &[Track]) -> Vec<usize> {
    let weight = |track: &Track| {
        (0..).zip(narrow).filter(|(_, other)| *other == track).map(|(place, _)| radix.pow(place) as i64).sum()
    };
    weighted_letters(radix, wide.iter().map(weight)).into_iter().map(|letter| letter as usize).collect()
}
