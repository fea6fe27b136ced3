//! Moves as a relation between the numbers of a position and those of a child.

use rustc_hash::FxHashSet;

use crate::automaton::{Automaton, Track, view};

/// The tracks from this one on are a child's.
const FIRST_CHILD: Track = 1 << 8;

/// The track that has the child's number for a position's `track`.
pub fn child(track: Track) -> Track {
    FIRST_CHILD + track
}

/// The moves of one rule on one choice of piles.
#[derive(Clone, Debug)]
pub struct Relation {
    /// On some of a position's tracks, and on the child's track for each number that the moves may change.
    pub set: Automaton,
    /// The rule's line.
    pub line: usize,
    /// Whether these are another relation's moves, on other heaps.
    pub is_renamed: bool,
}

impl Relation {
    pub fn new(set: Automaton) -> Self {
        Self { set, line: 0, is_renamed: false }
    }

    /// The position's tracks whose numbers a move may change, ascending.
    pub fn changed(&self) -> impl Iterator<Item = Track> {
        self.set.tracks().iter().filter_map(|track| track.checked_sub(FIRST_CHILD))
    }

    /// The same moves, with each track of the position and of the child under another `name`.
    pub(super) fn renaming(name: impl Fn(Track) -> Track) -> impl Fn(Track) -> Track {
        move |track| track.checked_sub(FIRST_CHILD).map_or_else(|| name(track), |parent| child(name(parent)))
    }

    /// A reader of the moves into `target`, which is on all of a position's tracks.
    pub fn reader<'a>(&'a self, target: &'a Automaton) -> Reader<'a> {
        let (radix, all, changed) =
            (target.numeration().radix(), target.tracks(), Vec::from_iter(self.changed()));
        let (read, written) = (view(radix, all, self.set.tracks()), view(radix, &changed, all));
        let kept = view(radix, all, &changed)
            .into_iter()
            .enumerate()
            .map(|(letter, part)| letter - written[part])
            .collect();
        let stride = self.set.letters() / written.len();
        Reader {
            moves: &self.set,
            target,
            dead: [self.set.dead(), target.dead()],
            read,
            kept,
            written,
            stride,
        }
    }
}

/// Reads a position, and follows each child into a target. A *pair* is a state of the moves and a state of the target.
pub struct Reader<'a> {
    moves: &'a Automaton,
    target: &'a Automaton,
    dead: [Option<u32>; 2],
    /// By the position's letter: its part in the letter of the moves, and its part in the child's letter.
    read: Vec<usize>,
    kept: Vec<usize>,
    /// For each choice of the digits that change, their part in the child's letter.
    written: Vec<usize>,
    /// What each further choice adds to the letter of the moves.
    stride: usize,
}

impl Reader<'_> {
    /// How many letters a child can have beside one letter of the position.
    pub fn choices(&self) -> usize {
        self.written.len()
    }

    pub fn accepts(&self, pair: [u32; 2]) -> bool {
        self.moves.accepts(pair[0]) && self.target.accepts(pair[1])
    }

    /// The letters that a child may have beside this `letter`, greatest first, each with the next pair.
    #[inline]
    pub fn steps(&self, pair: [u32; 2], letter: usize) -> impl Iterator<Item = (usize, [u32; 2])> {
        self.written.iter().enumerate().rev().filter_map(move |(choice, written)| {
            let live = |state: u32, dead: Option<u32>| Some(state).filter(|_| Some(state) != dead);
            let moved =
                live(self.moves.next(pair[0], self.read[letter] + choice * self.stride), self.dead[0])?;
            let child = self.kept[letter] + written;
            Some((child, [moved, live(self.target.next(pair[1], child), self.dead[1])?]))
        })
    }

    /// The numbers of at most `most` children in the target, of the position with these `numbers`. No child with a
    /// number far past 64 bits is found.
    pub fn children(&self, numbers: &[u64], most: usize) -> Vec<Vec<u128>> {
        let word = self.target.word(numbers, &self.target.numeration().places_for(u64::MAX.into()));
        let mut search = Children {
            reader: self,
            most,
            child: Vec::new(),
            barren: FxHashSet::default(),
            found: Vec::new(),
        };
        search.follow([0, 0], &word);
        search.found
    }
}

struct Children<'a> {
    reader: &'a Reader<'a>,
    most: usize,
    /// The child's letters so far.
    child: Vec<usize>,
    /// The pairs that lead to no child, each with the letters that were left.
    barren: FxHashSet<([u32; 2], usize)>,
    found: Vec<Vec<u128>>,
}

impl Children<'_> {
    fn follow(&mut self, pair: [u32; 2], word: &[usize]) {
        let (reader, before) = (self.reader, self.found.len());
        if before >= self.most || self.barren.contains(&(pair, word.len())) {
            return;
        }
        let Some((&letter, rest)) = word.split_first() else {
            return self.found.extend(reader.accepts(pair).then(|| reader.target.numbers(&self.child)));
        };
        for (child, next) in reader.steps(pair, letter) {
            self.child.push(child);
            self.follow(next, rest);
            self.child.pop();
        }
        if self.found.len() == before {
            self.barren.insert((pair, word.len()));
        }
    }
}
