//! What one heap can become, and the patterns that those moves need.

use heapbase_core::Game;
use heapbase_core::domain::Dictionary;
use heapbase_core::game::Contract;

use crate::host::Workers;
use crate::problem::Problem;

/// One move from one heap.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    /// The pattern of its small parts; `None` if there are none.
    pub pattern: Option<usize>,
    pub large: Vec<u32>,
    pub take: u32,
}

/// The moves from every heap.
pub struct Options {
    moves: Vec<Vec<Move>>,
    /// The small heaps that each pattern adds. Pattern h - 1 adds one heap of h.
    added: Vec<Vec<u32>>,
}

/// What is tabulated for the offsets.
pub struct Patterns {
    pub maps: Vec<Vec<u32>>,
    /// Whether no small heap of an offset has a move.
    pub stuck: Vec<bool>,
}

impl Options {
    /// `None` if the rules fail, or break the contract.
    pub fn new(problem: &Problem, index: &Dictionary, game: &dyn Game) -> Option<Self> {
        let contract = Contract::of_ranking(game.order(), &problem.index);
        let mut added: Vec<Vec<u32>> = (1..=index.small()).map(|heap| vec![heap]).collect();
        let (mut all, mut parts, mut legal) = (vec![Vec::new()], Vec::new(), true);
        for heap in 1..=problem.header.bounds().height() {
            let mut moves = Vec::new();
            let mut see = |child: &[u32]| {
                legal &= contract.judge(&[heap], child, &mut parts).is_none();
                let (large, small) = parts.split_at(parts.partition_point(|&part| part > index.small()));
                let pattern = (legal && !small.is_empty()).then(|| {
                    added.iter().position(|heaps| heaps == small).unwrap_or_else(|| {
                        added.push(small.to_vec());
                        added.len() - 1
                    })
                });
                moves.extend(legal.then(|| Move {
                    pattern,
                    large: large.to_vec(),
                    take: heap - parts.iter().sum::<u32>(),
                }));
            };
            game.try_moves(&[heap], &mut see).ok()?;
            moves.sort_unstable();
            moves.dedup();
            all.push(moves);
        }
        legal.then_some(Self { moves: all, added })
    }

    pub fn of(&self, heap: u32) -> &[Move] {
        &self.moves[heap as usize]
    }

    /// Whether some move takes nothing.
    pub fn keep_total(&self) -> bool {
        self.moves.iter().flatten().any(|made| made.take == 0)
    }

    /// The size of the patterns.
    pub fn bytes(&self, index: &Dictionary) -> u64 {
        let lengths = self.added.iter().map(|heaps| index.block_length(heaps.iter().sum()));
        index.block_length(0) + 4 * lengths.sum::<u64>()
    }

    pub fn patterns(&self, index: &Dictionary, workers: Workers) -> Patterns {
        let length = |heaps: &[u32]| index.block_length(heaps.iter().sum()) as usize;
        let with_heap = |&heap: &u32| {
            let (mut heaps, mut more, mut total) = (Vec::new(), Vec::new(), 0);
            let step = |_| {
                more.clone_from(&heaps);
                more.insert(heaps.partition_point(|&other| other >= heap), heap);
                total = index.advance(&mut heaps, total).unwrap_or(total);
                index.offset(&more) as u32
            };
            (0..length(&[heap])).map(step).collect::<Vec<u32>>()
        };
        let mut maps: Vec<Vec<u32>> = workers.map(&Vec::from_iter(1..=index.small()), with_heap);
        let composed = |heaps: &Vec<u32>| {
            let with_all =
                |offset| heaps.iter().fold(offset, |at: u32, &heap| maps[heap as usize - 1][at as usize]);
            (0..length(heaps) as u32).map(with_all).collect()
        };
        let more: Vec<Vec<u32>> = workers.map(&self.added[maps.len()..], composed);
        maps.extend(more);

        let mut stuck = vec![true; length(&[])];
        for heap in (1..=index.small()).filter(|&heap| !self.of(heap).is_empty()) {
            maps[heap as usize - 1].iter().for_each(|&offset| stuck[offset as usize] = false);
        }
        Patterns { maps, stuck }
    }
}
