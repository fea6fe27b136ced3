//! The genus of a position, by a search of all that the position can reach.
//!
//! The genus is g^(e0 e1 e2 ...), where g is the Grundy value under normal play, and e(k) the misère Grundy value beside k
//! Nim heaps of 2:
//!
//! ```text
//! e(0) = 1 with no move, and else the mex of the options' e(0)
//! e(k) = the mex of the options' e(k), of e(k - 1), and of e(k - 1) xor 1
//! ```

use std::fmt;
use std::ops::ControlFlow;

use heapbase_core::budget::{Budget, Spent};
use heapbase_core::game::{Mover, complete, mover};
use heapbase_core::text::grouped;
use heapbase_core::{Game, Outcome, Play, Position, Side};
use heapbase_lookup::internal::reachable::{Keys, Parts};
use rustc_hash::FxHashMap;

use super::{has_shape, under_budget};
use crate::{Error, Report, Resources};

/// The moves between two looks at the budget.
const MOVES_PER_CHECK: u64 = 1 << 13;
/// In place of the number of a genus: the search is still below the position.
const OPEN: u32 = u32::MAX;

/// A position's Grundy value, and its misère Grundy values beside 0, 1, 2, ... Nim heaps of 2. It displays as `4^146`. A
/// value of 10 or more after the caret is in brackets: `10^(10)8`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Genus {
    grundy: u32,
    exponents: Vec<u32>,
}

impl Genus {
    /// The Grundy value under normal play.
    pub fn grundy(&self) -> u32 {
        self.grundy
    }

    /// The misère Grundy values, up to the first pair that alternates for ever.
    pub fn exponents(&self) -> &[u32] {
        &self.exponents
    }

    /// The outcome for the player to move: under misère play if that is `play`, and else under normal play.
    pub fn outcome(&self, play: Play) -> Outcome {
        let value = if play == Play::Misere { self.exponents[0] } else { self.grundy };
        if value == 0 { Outcome::Loss } else { Outcome::Win }
    }

    /// The misère Grundy value beside so many heaps of 2.
    fn exponent(&self, twos: usize) -> u32 {
        let pair = self.exponents.len() - 2;
        self.exponents[if twos < pair { twos } else { pair + (twos - pair) % 2 }]
    }

    fn of_options(options: &[&Self]) -> Self {
        let mex = |value: &dyn Fn(&Self) -> u32, more: &[u32]| {
            let mut is_taken = vec![false; options.len() + more.len()];
            for value in options.iter().map(|option| value(option)).chain(more.iter().copied()) {
                is_taken.get_mut(value as usize).into_iter().for_each(|is_taken| *is_taken = true);
            }
            is_taken.iter().take_while(|&&is_taken| is_taken).count() as u32
        };
        let mut exponents = vec![if options.is_empty() { 1 } else { mex(&|option| option.exponent(0), &[]) }];
        let repeats = |exponents: &[u32]| matches!(exponents, [.., earlier, _, last] if earlier == last);
        // Once the options alternate, a value that repeats the last but one starts an alternation.
        let longest = options.iter().map(|option| option.exponents.len()).max().unwrap_or(0);
        while exponents.len() <= longest || !repeats(&exponents) {
            let (twos, last) = (exponents.len(), exponents[exponents.len() - 1]);
            exponents.push(mex(&|option| option.exponent(twos), &[last, last ^ 1]));
        }
        while repeats(&exponents) {
            exponents.pop();
        }
        Self { grundy: mex(&|option| option.grundy, &[]), exponents }
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}^", self.grundy)?;
        self.exponents
            .iter()
            .try_for_each(|value| if *value < 10 { write!(f, "{value}") } else { write!(f, "({value})") })
    }
}

/// The genus of a position of any impartial game that ends when the player to move has no move.
pub fn genus(
    game: &dyn Game,
    position: &Position,
    seconds: Option<f64>,
    resources: &Resources,
    observer: &mut dyn FnMut(Report<'_>) -> ControlFlow<()>,
) -> Result<Genus, Error> {
    if game.features().sides {
        return Err(no_genus(game, "its players have different moves"));
    }
    let position = complete(game, position).map_err(heapbase_lookup::Error::from)?;
    let keys = Keys { order: game.order(), features: game.features() };
    let start = keys.of(&position);
    let mut search = Search {
        game,
        mover: mover(game),
        idle_heaps: has_shape(game).then(|| IdleHeaps { mover: mover(game), known: FxHashMap::default() }),
        keys,
        known: FxHashMap::default(),
        genera: Vec::new(),
        numbers: FxHashMap::default(),
        frames: Vec::new(),
        waiting: Vec::new(),
        options: Vec::new(),
        key_bytes: 0,
        moves: 0,
    };
    under_budget(seconds, resources, observer, |budget| search.run(start.into(), budget))?
}

fn no_genus(game: &dyn Game, reason: &str) -> Error {
    Error::Invalid(format!("{} has no genus, since {reason}", game.name()))
}

/// Tells the heaps that have no move, in a game whose heaps are independent. Those heaps change no genus.
struct IdleHeaps<'g> {
    mover: Box<dyn Mover + 'g>,
    known: FxHashMap<i64, bool>,
}

impl IdleHeaps<'_> {
    fn has(&mut self, heap: i64) -> bool {
        *self.known.entry(heap).or_insert_with(|| {
            let mut has_move = false;
            let moved = self.mover.expand(&[heap], &[], Side::Left, &mut |_| {
                has_move = true;
                ControlFlow::Break(())
            });
            moved.is_ok() && !has_move
        })
    }
}

/// A position whose options are being solved.
struct Frame {
    key: Box<[u8]>,
    /// Where the position's entries start in [`Search::waiting`] and in [`Search::options`].
    first_waiting: usize,
    first_option: usize,
}

struct Search<'g> {
    game: &'g dyn Game,
    mover: Box<dyn Mover + 'g>,
    idle_heaps: Option<IdleHeaps<'g>>,
    keys: Keys,
    /// The number of each position's genus among the distinct `genera`, or [`OPEN`].
    known: FxHashMap<Box<[u8]>, u32>,
    genera: Vec<Genus>,
    numbers: FxHashMap<Genus, u32>,
    frames: Vec<Frame>,
    /// The options of the frames' positions: the keys of those still to look at, and the genera of the others.
    waiting: Vec<Box<[u8]>>,
    options: Vec<u32>,
    /// The memory of the keys in `known` and `waiting`.
    key_bytes: u64,
    moves: u64,
}

/// About what an allocator takes for a key.
fn bytes_of(key: &[u8]) -> u64 {
    key.len() as u64 + 32
}

impl Search<'_> {
    fn run(&mut self, start: Box<[u8]>, budget: &mut Budget) -> Result<Genus, Error> {
        self.key_bytes = bytes_of(&start);
        self.open(start, budget)?;
        while let Some(frame) = self.frames.last() {
            if self.waiting.len() == frame.first_waiting {
                self.close();
            } else if let Some(key) = self.waiting.pop() {
                match self.known.get(&key) {
                    Some(&OPEN) => return Err(no_genus(self.game, "play can come back to a position")),
                    Some(&number) => {
                        self.key_bytes -= bytes_of(&key);
                        self.options.push(number);
                    }
                    None => self.open(key, budget)?,
                }
            }
        }
        Ok(self.genera[self.options[0] as usize].clone())
    }

    /// Starts on a position, and lists its options.
    fn open(&mut self, key: Box<[u8]>, budget: &mut Budget) -> Result<(), Error> {
        let (mut parts, mut piles, mut child_key) = (Parts::default(), Vec::new(), Vec::new());
        self.keys.read(&mut &*key, &mut parts).expect("the key was written by the same keys");
        self.known.insert(key.clone(), OPEN);
        self.frames.push(Frame { key, first_waiting: self.waiting.len(), first_option: self.options.len() });
        // A map that grows holds its old and its new entries at once.
        let held =
            80 * self.known.capacity() as u64 + 64 * (self.frames.capacity() + self.genera.capacity()) as u64;
        let mut checked = Ok(());
        let ended = self.mover.expand(&parts.piles, &parts.state, Side::Left, &mut |child| {
            piles.clear();
            piles.extend(child.piles);
            self.keys.order.make_canonical(&mut piles);
            if let Some(idle_heaps) = &mut self.idle_heaps {
                piles.retain(|&heap| !idle_heaps.has(heap));
            }
            child_key.clear();
            self.keys.write(&piles, child.state, Side::Left, &mut child_key);
            match self.known.get(&*child_key) {
                Some(&number) if number != OPEN => self.options.push(number),
                _ => {
                    self.key_bytes += bytes_of(&child_key);
                    self.waiting.push(child_key[..].into());
                }
            }
            self.moves += 1;
            if self.moves.is_multiple_of(MOVES_PER_CHECK) {
                let idle = self.idle_heaps.as_ref().map_or(0, |idle| idle.known.capacity());
                let lists = 16 * self.waiting.capacity() + 4 * self.options.capacity() + 32 * idle;
                let status = || format!("finding the genus: {} positions", grouped(self.known.len() as u64));
                checked = budget.check(held + self.key_bytes + lists as u64, status);
            }
            if checked.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        match (checked, ended.map_err(|fault| Error::Invalid(fault.to_string()))?) {
            (Err(Spent::Interrupted), _) => Err(Error::Interrupted),
            (Err(spent), _) => Err(Error::Unknown(format!(
                "the genus is not known: {spent} after {} positions",
                grouped(self.known.len() as u64)
            ))),
            (_, Some(_)) => {
                Err(no_genus(self.game, "a condition, and not the lack of a move, can end the game"))
            }
            (Ok(()), None) => Ok(()),
        }
    }

    /// Finishes the latest position, all of whose options are solved.
    fn close(&mut self) {
        let Some(Frame { key, first_option, .. }) = self.frames.pop() else { return };
        let mut options = self.options.split_off(first_option);
        options.sort_unstable();
        options.dedup();
        let genus =
            Genus::of_options(&Vec::from_iter(options.iter().map(|&number| &self.genera[number as usize])));
        let number = *self.numbers.entry(genus).or_insert_with_key(|genus| {
            self.genera.push(genus.clone());
            self.genera.len() as u32 - 1
        });
        self.known.insert(key, number);
        self.options.push(number);
    }
}
