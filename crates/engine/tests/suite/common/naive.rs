//! Memoised minimax, with its own copy of each game's rules: the twin of every fast path.

use std::collections::HashMap;

use heapbase_engine::{Metric, Outcome, Play, Table};

#[derive(Clone, Copy, Debug)]
pub struct Solution {
    pub win: bool,
    pub margin: u64,
    pub remoteness: u64,
    pub grundy: u64,
}

pub struct Naive {
    game: String,
    play: Play,
    known: HashMap<Vec<u32>, Solution>,
}

/// Every child, with the piles where they were.
pub fn children(game: &str, piles: &[u32]) -> Vec<Vec<u32>> {
    let n = piles.len();
    let changed =
        |change: &dyn Fn(usize, u32) -> u32| (0..n).map(|i| change(i, piles[i])).collect::<Vec<_>>();
    let one_heap = |allowed: &dyn Fn(u32) -> bool| -> Vec<Vec<u32>> {
        let takes = (0..n)
            .flat_map(|at| (1..=piles[at]).map(move |take| (at, take)))
            .filter(|&(_, take)| allowed(take));
        takes.map(|(at, take)| changed(&|i, pile| if i == at { pile - take } else { pile })).collect()
    };
    match game.split_once(':').unwrap_or((game, "")) {
        ("nim", _) => one_heap(&|_| true),
        ("subtract", amounts) => {
            one_heap(&|take| amounts.split(',').any(|amount| amount.parse() == Ok(take)))
        }
        ("wythoff", _) => {
            let both = (1..=if n == 2 { piles[0].min(piles[1]) } else { 0 })
                .map(|take| changed(&|_, pile| pile - take));
            both.chain(one_heap(&|_| true)).collect()
        }
        ("waldo", _) => {
            let moves = (0..n).flat_map(|from| (1..=piles[n - 1]).map(move |take| (from, take)));
            moves.map(|(from, take)| changed(&|i, pile| if i >= from { pile - take } else { pile })).collect()
        }
        ("chomp", _) => {
            let squares = (0..n).flat_map(|row| (0..piles[row]).map(move |column| (row, column))).skip(1);
            squares
                .map(|(row, column)| changed(&|i, pile| if i >= row { pile.min(column) } else { pile }))
                .collect()
        }
        ("moore", most) => {
            let extend = |all: Vec<Vec<u32>>, &pile: &u32| {
                all.iter()
                    .flat_map(|start| (0..=pile).map(move |left| [&start[..], &[left]].concat()))
                    .collect()
            };
            let touched = |child: &Vec<u32>| child.iter().zip(piles).filter(|(now, was)| now != was).count();
            let all = piles.iter().fold(vec![vec![]], extend);
            all.into_iter().filter(|child| (1..=most.parse().unwrap()).contains(&touched(child))).collect()
        }
        _ => panic!("no naive rules for {game}"),
    }
}

impl Naive {
    pub fn new(game: &str, play: Play) -> Self {
        Self { game: game.to_owned(), play, known: HashMap::new() }
    }

    pub fn solve(&mut self, piles: &[u32]) -> Solution {
        let mut piles: Vec<u32> = piles.iter().copied().filter(|&pile| pile > 0).collect();
        piles.sort_unstable_by(|a, b| b.cmp(a));
        if let Some(&known) = self.known.get(&piles) {
            return known;
        }
        let total = |piles: &[u32]| u64::from(piles.iter().sum::<u32>());
        let moves: Vec<(u64, Solution)> = children(&self.game, &piles)
            .iter()
            .map(|child| (total(&piles) - total(child), self.solve(child)))
            .collect();
        let winning = || moves.iter().filter(|(_, left)| !left.win);
        let grundy = (0..).find(|value| moves.iter().all(|(_, left)| left.grundy != *value)).unwrap();
        let solution = if moves.is_empty() {
            let win = self.play == Play::Misere;
            Solution { win, margin: 0, remoteness: 0, grundy: win.into() }
        } else if let Some(margin) = winning().map(|(take, left)| take + left.margin).max() {
            let remoteness = 1 + winning().map(|(_, left)| left.remoteness).min().unwrap();
            Solution { win: true, margin, remoteness, grundy }
        } else {
            let margin = moves.iter().map(|(_, left)| left.margin).min().unwrap();
            let remoteness = 1 + moves.iter().map(|(_, left)| left.remoteness).max().unwrap();
            Solution { win: false, margin, remoteness, grundy }
        };
        self.known.insert(piles, solution);
        solution
    }

    /// Compares every cell of `table`.
    pub fn assert_agrees(&mut self, table: &Table) {
        let mut count = 0;
        for entry in table {
            let (piles, value) = entry.unwrap();
            let expected = self.solve(&piles);
            let amount = match table.info().metric() {
                Metric::Margin => Some(expected.margin),
                Metric::Remoteness => Some(expected.remoteness),
                Metric::Grundy => Some(expected.grundy),
                _ => None,
            };
            let found = (value.outcome() == Outcome::Win, value.amount());
            assert_eq!(found, (expected.win, amount), "{piles:?} in {}", table.info());
            count += 1;
        }
        assert_eq!(Some(count), table.info().bounds().positions());
    }
}
