//! The move with which a loser makes the game longest, for the explorer's opponent.
//!
//! A remoteness table has it. Without one, a small game's remoteness is searched for:
//!
//! ```text
//! length(p) = 1 + the least length of a child that is a loss, if there is one
//!             1 + the greatest length of a child, otherwise
//!             0 with no move
//! ```

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use heapbase_core::domain::sort_largest_first;
use heapbase_core::{Game, Order, Play};
use heapbase_lookup::{Move, Table};

use crate::limits::{SEARCH_DEPTH, SEARCH_MOVES, SEARCH_WORDS};

/// What a position costs in memory besides its piles, in words of 4 bytes.
const OVERHEAD: usize = 16;

/// Whether the player to move wins, and after how many moves.
type Length = (bool, u32);

struct Search<'a> {
    game: &'a dyn Game,
    play: Play,
    known: HashMap<Vec<u32>, Length>,
    moves: usize,
    words: usize,
    started: Instant,
    patience: Duration,
}

/// Of `moves`, the one that leaves the greatest remoteness; on a tie, the smallest take. `None` past
/// the limits of the search.
pub fn search<'a>(table: &Table, moves: &'a [Move], patience: Duration) -> Option<&'a Move> {
    let mut search = Search::new(table.game().ok()?, table.info().play(), patience);
    let lengths = moves.iter().map(|made| Some((search.length(search.tidy(made.to()), 0)?.1, made)));
    let lengths: Vec<_> = lengths.collect::<Option<_>>()?;
    lengths.into_iter().min_by_key(|&(length, made)| (Reverse(length), made.take())).map(|(_, made)| made)
}

impl<'a> Search<'a> {
    fn new(game: &'a dyn Game, play: Play, patience: Duration) -> Self {
        Self { game, play, known: HashMap::new(), moves: 0, words: 0, started: Instant::now(), patience }
    }

    /// A position as the rules take it.
    fn tidy(&self, piles: &[u32]) -> Vec<u32> {
        let mut piles = piles.to_vec();
        if matches!(self.game.order(), Order::Heaps | Order::Row) {
            sort_largest_first(&mut piles);
            piles.retain(|&pile| pile > 0);
        }
        piles
    }

    fn length(&mut self, position: Vec<u32>, depth: usize) -> Option<Length> {
        if let Some(&length) = self.known.get(&position) {
            return Some(length);
        }
        let (mut children, mut words) = (Vec::new(), 0);
        let mut keep = |child: &[u32]| {
            words += child.len() + OVERHEAD;
            if self.words + words <= SEARCH_WORDS {
                children.push(self.tidy(child));
            }
        };
        self.game.try_moves(&position, &mut keep).ok()?;
        self.moves += children.len();
        self.words += words + position.len() + OVERHEAD;
        let spent = self.moves > SEARCH_MOVES || self.words > SEARCH_WORDS || depth > SEARCH_DEPTH;
        if spent || self.started.elapsed() >= self.patience {
            return None;
        }
        let (mut quickest_win, mut slowest_loss) = (None::<u32>, None);
        for child in children {
            match self.length(child, depth + 1)? {
                (false, length) => quickest_win = Some(quickest_win.map_or(length, |best| best.min(length))),
                (true, length) => slowest_loss = slowest_loss.max(Some(length)),
            }
        }
        let length = match (quickest_win, slowest_loss) {
            (Some(length), _) => (true, length + 1),
            (None, Some(length)) => (false, length + 1),
            (None, None) => (self.play == Play::Misere, 0),
        };
        self.words -= words;
        self.known.insert(position, length);
        Some(length)
    }
}

#[cfg(test)]
mod tests {
    use heapbase_lookup::Outcome;

    use super::*;

    const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../lookup/tests");

    #[test]
    fn the_search_finds_a_remoteness_tables_move() {
        let table = Table::open(format!("{TESTS}/conformance/nim-3x7-normal-remoteness.hbt")).unwrap();
        let positions = (1..512).map(|digits| [digits & 7, digits >> 3 & 7, digits >> 6]);
        let losses: Vec<_> =
            positions.filter(|piles| table.probe(piles).unwrap().outcome() == Outcome::Loss).collect();
        assert_eq!(losses.len(), 63);
        for piles in losses {
            let mut moves = table.moves(&piles).unwrap();
            let best = moves[0].clone();
            moves.reverse();
            let found = search(&table, &moves, Duration::MAX).unwrap();
            assert_eq!((found.value(), found.take()), (best.value(), best.take()), "{piles:?}");
        }
    }

    #[test]
    fn ten_piles_of_ten_are_within_reach() {
        let table = Table::open(format!("{TESTS}/conformance/waldo-4x4-misere-margin.hbt")).unwrap();
        let mut search = Search::new(table.game().unwrap(), Play::Misere, Duration::MAX);
        assert_eq!(search.length(vec![10; 10], 0), Some((false, 19)));
    }

    #[test]
    fn a_large_game_is_given_up() {
        let table = Table::open(format!("{TESTS}/fixtures/v1/nim-1x32768-normal-margin.hbt")).unwrap();
        assert!(search(&table, &table.moves(&[32_768]).unwrap()[1..], Duration::MAX).is_none());
        assert!(search(&table, &table.moves(&[9]).unwrap(), Duration::MAX).is_some());
        assert!(search(&table, &table.moves(&[9]).unwrap(), Duration::ZERO).is_none());
    }
}
