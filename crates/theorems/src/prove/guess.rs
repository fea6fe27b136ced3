//! Guesses an automaton from a table.
//!
//! A *prefix* of columns and a *depth* stand for a *tile* of the table: the words of that many further columns that
//! complete the prefix to a member. The prefixes are taken breadth first, and each is merged with the first earlier
//! prefix that has the same tile at every depth that the table shows (Trakhtenbrot and Barzdin).

use std::rc::Rc;

use heapbase_automata::{Automaton, Builder, Interner, Track, digits};
use heapbase_core::budget::Spent;
use rustc_hash::FxHashMap;

use super::table::Table;

/// A guess with more states is taken to show that there is no automaton.
const MOST_STATES: usize = 5000;
/// The tile with no member.
const EMPTY: u32 = 0;
/// The tile of depth 0 whose prefix is a member.
const MEMBER: u32 = 1;

/// The automaton that the members of `table` with at most so many `digits` suggest, if they suggest any. The letters
/// of so many digits must fit 64 bits.
pub fn guess(builder: &mut Builder, table: &Table, digits: usize) -> Result<Option<Automaton>, Spent> {
    let letters = builder.letters(table.tracks)?;
    let words = words(builder, table, digits)?;
    let mut tiles = Tiles::new(builder, table.tracks, digits, 8 * words.len());
    let all_tied = (1 << table.sorted.saturating_sub(1)) - 1;
    let whole = match tiles.of(&words, digits, all_tied) {
        Ok(whole) => whole,
        Err(Halt::TooVaried) => return Ok(None),
        Err(Halt::Spent(spent)) => return Err(spent),
    };
    let tiles = tiles.tiles;
    let Some((next, accepting)) = merge(builder, &tiles, whole, (letters, digits))? else { return Ok(None) };
    let step =
        |state: &[u32], letter: usize, to: &mut Vec<u32>| to.push(next[state[0] as usize * letters + letter]);
    builder
        .explore((0..table.tracks as Track).collect(), &[0], step, |state| accepting[state[0] as usize])
        .map(Some)
}

/// Each member as a number whose digits are its letters, ascending.
fn words(builder: &mut Builder, table: &Table, count: usize) -> Result<Vec<u64>, Spent> {
    let (radix, numeration) = (builder.numeration.radix() as u64, builder.numeration);
    let (letters, end) = (radix.pow(table.tracks as u32), numeration.places().nth(count).unwrap_or(0));
    let places = numeration.places_for(end - 1);
    let spread =
        |number: u32| digits(number.into(), &places).fold(0, |word, digit| word * letters + digit as u64);
    let spreads = Vec::from_iter((0..end.min(1 << 16) as u32).map(spread));
    let mut words = Vec::new();
    for member in table.members() {
        builder.spend(1, 16 * words.len())?;
        if member.iter().all(|&number| u128::from(number) < end) {
            let on_track =
                |&number: &u32| spreads.get(number as usize).copied().unwrap_or_else(|| spread(number));
            words.push(member.iter().rev().map(on_track).fold(0, |word, track| word * radix + track));
        }
    }
    words.sort_unstable();
    Ok(words)
}

enum Halt {
    /// The tiles of one depth are more than an automaton may have states.
    TooVaried,
    Spent(Spent),
}

/// Letters with the digits of tied heaps in another order, each with the number of the shuffle that moves them so.
type Arrangements = Rc<[(u32, u32)]>;

/// Numbers the tiles. A tile is the list of its letters that lead to some member, each followed by the tile there.
///
/// A table of heaps has each position once, largest heap first. Neighbouring heaps are *tied* while their digits so far
/// are alike, and the letters in which tied heaps stand in another order lead to *shuffled* tiles.
struct Tiles<'s, 'a, 'b> {
    builder: &'s mut Builder<'a, 'b>,
    /// The worth of each track's digit in a letter, and then the number of letters.
    strides: Vec<u32>,
    tiles: Interner,
    tiles_by_depth: Vec<usize>,
    /// Each says where each track goes.
    shuffles: Interner,
    shuffled: FxHashMap<(u32, u32), u32>,
    /// By the ties, as a bit for each heap that is tied to the next, and by the letter: the ties that the letter leaves,
    /// and its other arrangements.
    arrangements: FxHashMap<(u32, u32), (u32, Arrangements)>,
    held: usize,
}

impl<'s, 'a, 'b> Tiles<'s, 'a, 'b> {
    fn new(builder: &'s mut Builder<'a, 'b>, tracks: usize, digits: usize, held: usize) -> Self {
        let mut tiles = Interner::default();
        assert_eq!([tiles.number(&[]), tiles.number(&[0])], [EMPTY, MEMBER]);
        Self {
            strides: (0..=tracks as u32).map(|track| builder.numeration.radix().pow(track) as u32).collect(),
            builder,
            tiles,
            tiles_by_depth: vec![0; digits + 1],
            shuffles: Interner::default(),
            shuffled: FxHashMap::default(),
            arrangements: FxHashMap::default(),
            held,
        }
    }

    /// The tile of these `words`, which are all that share a prefix.
    fn of(&mut self, mut words: &[u64], depth: usize, ties: u32) -> Result<u32, Halt> {
        if depth == 0 {
            return Ok(MEMBER);
        }
        let letters = u64::from(self.strides[self.strides.len() - 1]);
        let (unit, mut parts) = (letters.pow(depth as u32 - 1), Vec::new());
        while let Some(&first) = words.first() {
            let (prefix, alike) = (first / unit, words);
            let count =
                if depth == 1 { 1 } else { alike.partition_point(|&word| word < (prefix + 1) * unit) };
            let letter = (prefix % letters) as u32;
            words = &alike[count..];
            if ties == 0 {
                parts.push([letter, self.of(&alike[..count], depth - 1, 0)?]);
                continue;
            }
            let (ties_left, others) = self.arrangements(ties, letter);
            let tile = self.of(&alike[..count], depth - 1, ties_left)?;
            parts.push([letter, tile]);
            for &(other, shuffle) in others.iter() {
                parts.push([other, self.shuffled(tile, depth - 1, shuffle)?]);
            }
        }
        self.number(parts, depth)
    }

    fn number(&mut self, mut parts: Vec<[u32; 2]>, depth: usize) -> Result<u32, Halt> {
        let bytes = self.held + 2 * self.tiles.bytes() + 32 * self.shuffled.len();
        self.builder.spend(parts.len(), bytes).map_err(Halt::Spent)?;
        parts.sort_unstable();
        let (known, tile) = (self.tiles.count(), self.tiles.number(parts.as_flattened()));
        self.tiles_by_depth[depth] += self.tiles.count() - known;
        if self.tiles_by_depth[depth] > MOST_STATES { Err(Halt::TooVaried) } else { Ok(tile) }
    }

    fn shuffled(&mut self, tile: u32, depth: usize, shuffle: u32) -> Result<u32, Halt> {
        if depth == 0 {
            return Ok(tile);
        } else if let Some(&known) = self.shuffled.get(&(tile, shuffle)) {
            return Ok(known);
        }
        let mut parts = self.tiles.list(tile).as_chunks().0.to_vec();
        for [letter, next] in &mut parts {
            *letter = self.moved(*letter, self.shuffles.list(shuffle));
            *next = self.shuffled(*next, depth - 1, shuffle)?;
        }
        let shuffled = self.number(parts, depth)?;
        self.shuffled.insert((tile, shuffle), shuffled);
        Ok(shuffled)
    }

    fn digit(&self, letter: u32, track: usize) -> u32 {
        letter % self.strides[track + 1] / self.strides[track]
    }

    fn moved(&self, letter: u32, shuffle: &[u32]) -> u32 {
        shuffle
            .iter()
            .enumerate()
            .map(|(track, &to)| self.digit(letter, track) * self.strides[to as usize])
            .sum()
    }

    fn arrangements(&mut self, ties: u32, letter: u32) -> (u32, Arrangements) {
        if let Some(known) = self.arrangements.get(&(ties, letter)) {
            return known.clone();
        }
        let tracks = self.strides.len() - 1;
        let stays_tied = |&track: &usize| self.digit(letter, track) == self.digit(letter, track + 1);
        let ties_left = ties & (0..tracks - 1).filter(stays_tied).map(|track| 1 << track).sum::<u32>();
        // Heaps that are tied share their places. Those that stay tied keep their order, so each letter comes once.
        let group = |track: u32| (!ties & ((1 << track) - 1)).count_ones();
        let mut shuffles = vec![Vec::new()];
        for track in 0..tracks as u32 {
            let longer = |start: &Vec<u32>| {
                let after =
                    start.last().filter(|_| ties_left << 1 >> track & 1 == 1).map_or(0, |last| last + 1);
                let places =
                    (after..tracks as u32).filter(|&to| group(to) == group(track) && !start.contains(&to));
                Vec::from_iter(places.map(|to| [&start[..], &[to]].concat()))
            };
            shuffles = shuffles.iter().flat_map(longer).collect();
        }
        let others =
            shuffles[1..].iter().map(|shuffle| (self.moved(letter, shuffle), self.shuffles.number(shuffle)));
        let found = (ties_left, others.collect());
        self.arrangements.entry((ties, letter)).or_insert(found).clone()
    }
}

/// The next states and the accepting states.
type States = (Vec<u32>, Vec<bool>);

/// Merges the prefixes of the `whole` table. `None` if the table ends while new states still come.
fn merge(
    builder: &mut Builder,
    tiles: &Interner,
    whole: u32,
    (letters, digits): (usize, usize),
) -> Result<Option<States>, Spent> {
    let parts = |tile: u32| tiles.list(tile).as_chunks::<2>().0;
    // A prefix's *future* is its tile at each depth from 0.
    let after_zero =
        |&tile: &u32| Some(parts(tile).first().filter(|part| part[0] == 0).map_or(EMPTY, |part| part[1]));
    let mut start = Vec::from_iter(std::iter::successors(Some(whole), after_zero).take(digits + 1));
    start.reverse();
    let (mut futures, mut known) =
        (vec![start, vec![EMPTY; digits + 1]], FxHashMap::<Vec<u32>, u32>::default());
    let remember = |known: &mut FxHashMap<_, _>, future: &[u32], state: usize| {
        (1..=future.len())
            .for_each(|depth| _ = known.entry(future[..depth].to_vec()).or_insert(state as u32));
    };
    remember(&mut known, &futures[1], 1);
    remember(&mut known, &futures[0], 0);
    let (mut next, mut accepting) = (Vec::new(), Vec::new());
    while let Some(future) = futures.get(accepting.len()) {
        let depths = future.len() - 1;
        if depths == 0 || futures.len() > MOST_STATES {
            return Ok(None);
        }
        builder.spend(letters, 16 * next.len())?;
        accepting.push(future[0] == MEMBER);
        let mut children = vec![EMPTY; letters * depths];
        for (depth, &tile) in future[1..].iter().enumerate() {
            parts(tile)
                .iter()
                .for_each(|&[letter, child]| children[letter as usize * depths + depth] = child);
        }
        for child in children.chunks(depths) {
            if !known.contains_key(child) {
                remember(&mut known, child, futures.len());
                futures.push(child.to_vec());
            }
            next.push(if next.is_empty() { 0 } else { known[child] });
        }
    }
    Ok(Some((next, accepting)))
}
