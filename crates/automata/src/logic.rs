//! And, or, not, "for some", and the renaming of tracks.

use heapbase_core::budget::Spent;

use crate::automaton::{Automaton, Track, view};
use crate::builder::Builder;

impl Builder<'_, '_> {
    pub fn and(&mut self, first: &Automaton, second: &Automaton) -> Result<Automaton, Spent> {
        self.product(first, second, |x, y| x && y)
    }

    pub fn or(&mut self, first: &Automaton, second: &Automaton) -> Result<Automaton, Spent> {
        self.product(first, second, |x, y| x || y)
    }

    /// What is in `first` and not in `second`.
    pub fn minus(&mut self, first: &Automaton, second: &Automaton) -> Result<Automaton, Spent> {
        self.product(first, second, |x, y| x && !y)
    }

    /// What is in just one of the two sets.
    pub fn differing(&mut self, first: &Automaton, second: &Automaton) -> Result<Automaton, Spent> {
        self.product(first, second, |x, y| x != y)
    }

    pub fn not(&mut self, set: &Automaton) -> Result<Automaton, Spent> {
        self.minus(&self.constant(true), set)
    }

    pub fn all<'s>(&mut self, sets: impl IntoIterator<Item = &'s Automaton>) -> Result<Automaton, Spent> {
        sets.into_iter().try_fold(self.constant(true), |all, set| self.and(&all, set))
    }

    pub fn any<'s>(&mut self, sets: impl IntoIterator<Item = &'s Automaton>) -> Result<Automaton, Spent> {
        sets.into_iter().try_fold(self.constant(false), |any, set| self.or(&any, set))
    }

    /// The result has the tracks of both sets, unless a set with no track decides it.
    fn product(
        &mut self,
        first: &Automaton,
        second: &Automaton,
        truth: fn(bool, bool) -> bool,
    ) -> Result<Automaton, Spent> {
        // What the result is where the other set does not hold and where it holds, if this set is a constant.
        let given = |set: &Automaton, result: &dyn Fn(bool, bool) -> bool| {
            set.tracks.is_empty().then(|| [false, true].map(|other| result(set.accepts(0), other)))
        };
        for (results, other) in [(given(first, &truth), second), (given(second, &|y, x| truth(x, y)), first)]
        {
            match results {
                Some([false, true]) => return self.spend(1, 2 * other.bytes()).map(|()| other.clone()),
                Some([without, with]) if without == with => return Ok(self.constant(with)),
                _ => {}
            }
        }
        let tracks = ascending(first.tracks.iter().chain(&second.tracks).copied());
        self.letters(tracks.len())?;
        let [first_view, second_view] =
            [first, second].map(|set| view(self.numeration.radix(), &tracks, &set.tracks));
        let first_ends = first.dead().filter(|_| !truth(false, true) && !truth(false, false));
        let second_ends = second.dead().filter(|_| !truth(true, false) && !truth(false, false));
        let step = |pair: &[u32], letter: usize, to: &mut Vec<u32>| {
            let next = [first.next(pair[0], first_view[letter]), second.next(pair[1], second_view[letter])];
            if Some(next[0]) != first_ends && Some(next[1]) != second_ends {
                to.extend(next);
            }
        };
        self.explore(tracks, &[0, 0], step, |pair| truth(first.accepts(pair[0]), second.accepts(pair[1])))
    }

    /// The tuples that are in `set` for some numbers on the tracks that are `hidden`.
    pub fn exists(&mut self, set: &Automaton, hidden: impl Fn(Track) -> bool) -> Result<Automaton, Spent> {
        let mut tracks = set.tracks.iter().rev().filter(|&&track| hidden(track));
        tracks.try_fold(set.clone(), |set, &track| self.without(&set, track))
    }

    /// Drops one track, by the construction on subsets.
    fn without(&mut self, set: &Automaton, hidden: Track) -> Result<Automaton, Spent> {
        let radix = self.numeration.radix();
        let tracks: Vec<Track> = set.tracks.iter().copied().filter(|&track| track != hidden).collect();
        let (shown, stride, dead) =
            (view(radix, &tracks, &set.tracks), view(radix, &[hidden], &set.tracks)[1], set.dead());
        let successors = |state: u32, letter: usize| {
            let letter = shown[letter];
            (0..radix)
                .map(move |digit| set.next(state, letter + digit * stride))
                .filter(|&next| Some(next) != dead)
        };
        // The hidden number may be longer than the others, so start in every state that their leading zeros reach.
        let (mut start, mut seen, mut done) = (vec![0], vec![false; set.states()], 0);
        seen[0] = true;
        while let Some(&state) = start.get(done) {
            start.extend(
                successors(state, 0).filter(|&next| !std::mem::replace(&mut seen[next as usize], true)),
            );
            done += 1;
        }
        start.sort_unstable();
        let step = |states: &[u32], letter: usize, to: &mut Vec<u32>| {
            states.iter().for_each(|&state| to.extend(successors(state, letter)));
            to.sort_unstable();
            to.dedup();
        };
        self.explore(tracks, &start, step, |states| states.iter().any(|&state| set.accepts(state)))
    }

    /// The same set with other names for its tracks. Tracks that get one name must hold one number.
    pub fn renamed(&mut self, set: &Automaton, name: impl Fn(Track) -> Track) -> Result<Automaton, Spent> {
        let names: Vec<Track> = set.tracks.iter().map(|&track| name(track)).collect();
        self.seen_through(set, &names, ascending(names.iter().copied()))
    }

    /// The same set on these ascending `tracks`, among which are its own.
    pub fn on_tracks(&mut self, set: &Automaton, tracks: Vec<Track>) -> Result<Automaton, Spent> {
        debug_assert!(set.tracks.iter().all(|track| tracks.contains(track)));
        self.seen_through(set, &set.tracks, tracks)
    }

    /// The tuples of the other tracks that are in `set` with 0 on the tracks that are `hidden`.
    pub fn at_zero(&mut self, set: &Automaton, hidden: impl Fn(Track) -> bool) -> Result<Automaton, Spent> {
        self.seen_through(
            set,
            &set.tracks,
            set.tracks.iter().copied().filter(|&track| !hidden(track)).collect(),
        )
    }

    fn seen_through(
        &mut self,
        set: &Automaton,
        names: &[Track],
        tracks: Vec<Track>,
    ) -> Result<Automaton, Spent> {
        self.letters(tracks.len())?;
        let shown = view(self.numeration.radix(), &tracks, names);
        self.explore(
            tracks,
            &[0],
            |state, letter, to| to.push(set.next(state[0], shown[letter])),
            |state| set.accepts(state[0]),
        )
    }
}

fn ascending(tracks: impl Iterator<Item = Track>) -> Vec<Track> {
    let mut tracks: Vec<Track> = tracks.collect();
    tracks.sort_unstable();
    tracks.dedup();
    tracks
}
