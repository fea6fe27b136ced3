//! How the work is spread over a table, from a sample of its positions.

use std::hint::black_box;
use std::time::Duration;

use heapbase_core::domain::{Ranking, mix};
use heapbase_core::game::{ChildRanker, Game};

use crate::host::Stopwatch;
use crate::problem::Problem;

/// The most positions in a sample, and the fewest in the table for each of them.
const MOST_SAMPLES: u64 = 256;
const LEAST_STRIDE: u64 = 32;
/// Real moves are made for about this long, and not from a position that may have more than this many.
const PATIENCE: Duration = Duration::from_millis(40);
const MOST_MOVES: u64 = 200_000;
/// What a position costs before its first move, in moves.
const POSITION_MOVES: f64 = 2.0;
/// The seconds that reading a child's cell takes. Outside a box, ranking it takes these, and more for
/// each of its piles.
const READ_SECONDS: f64 = 1e-9;
const RANK_SECONDS: (f64, f64) = (25e-9, 5e-9);

/// The time that a table takes, by equal parts of its ranks.
#[derive(Clone, Debug)]
pub struct Profile {
    /// The seconds before each part, and then after the last.
    seconds: Vec<f64>,
}

/// A seeded rank in each part.
fn sample(positions: u64) -> Vec<u64> {
    let parts = (positions / LEAST_STRIDE).clamp(1, MOST_SAMPLES);
    let stride = positions / parts;
    (0..parts).map(|part| part * stride + mix(part) % stride).collect()
}

impl Profile {
    /// From the seconds that each position takes.
    pub fn sample(index: &Ranking, mut seconds: impl FnMut(&[u32]) -> f64) -> Self {
        let ranks = sample(index.positions());
        Self::of(index, ranks.iter().map(|&rank| seconds(index.cursor(rank).position())).collect())
    }

    /// From the game's real moves, which are counted, ranked and timed.
    ///
    /// A position that is passed over is taken to have the same share of its `most_moves` as those tried,
    /// or with no such bound their mean.
    pub fn of_moves(problem: &Problem, game: &dyn Game) -> Self {
        let (index, ranks) = (&problem.index, sample(problem.positions()));
        let bound = |rank: u64| game.most_moves(index.cursor(rank).position());
        let mut ranker = index.as_box().map(|index| ChildRanker::new(index, game.order()));
        let (mut counts, mut paces) = (vec![None; ranks.len()], Vec::new());
        let (started, mut found, mut bounded) = (Stopwatch::start(&*problem.host), 0.0, 0.0);
        // In this order any first few are spread over the table.
        let parts =
            (0..=u8::MAX).map(|i| usize::from(i.reverse_bits() ^ 128)).filter(|&part| part < ranks.len());
        for part in parts.take_while(|_| started.elapsed() < PATIENCE) {
            // An earlier position stands in for one with too many moves, to give the pace.
            let mut rank = ranks[part];
            while rank > 0 && bound(rank) > Some(MOST_MOVES) {
                rank /= 2;
            }
            let (place, mut moves, mut piles, asked) =
                (index.cursor(rank), 0.0, 0, Stopwatch::start(&*problem.host));
            ranker.iter_mut().for_each(|ranker| ranker.start(place.position(), rank));
            // A fault is the run's to report.
            _ = game.try_moves(place.position(), &mut |child| {
                black_box(ranker.as_mut().map(|ranker| ranker.rank(child)));
                moves += 1.0;
                piles += child.len();
            });
            let ranking =
                if ranker.is_some() { 0.0 } else { moves * RANK_SECONDS.0 + piles as f64 * RANK_SECONDS.1 };
            paces.push((asked.elapsed().as_secs_f64() + ranking) / (moves + POSITION_MOVES) + READ_SECONDS);
            counts[part] = (rank == ranks[part]).then_some(moves);
            (found, bounded) = (found + moves, bounded + bound(rank).unwrap_or(1) as f64);
        }
        // The median is not moved by a moment in which the process did not run.
        paces.sort_by(f64::total_cmp);
        let pace = paces.get(paces.len() / 2).copied().unwrap_or(0.0);
        let guess = |rank: u64| bound(rank).unwrap_or(1) as f64 * found / bounded.max(1.0);
        let moves = ranks.iter().zip(counts).map(|(&rank, count)| count.unwrap_or_else(|| guess(rank)));
        Self::of(index, moves.map(|moves| pace * (moves + POSITION_MOVES)).collect())
    }

    fn of(index: &Ranking, samples: Vec<f64>) -> Self {
        let (part, mut seconds) = (index.positions() as f64 / samples.len() as f64, vec![0.0]);
        for (i, sample) in samples.into_iter().enumerate() {
            seconds.push(seconds[i] + part * sample);
        }
        Self { seconds }
    }

    pub fn seconds(&self) -> f64 {
        self.seconds[self.seconds.len() - 1]
    }

    /// The share of the time that goes on this share of the positions, counted from the first.
    pub fn share(&self, positions: f64) -> f64 {
        let parts = self.seconds.len() - 1;
        let at = positions * parts as f64;
        let part = (at as usize).min(parts - 1);
        let (before, after) = (self.seconds[part], self.seconds[part + 1]);
        if self.seconds() > 0.0 {
            (before + (after - before) * (at - part as f64)) / self.seconds()
        } else {
            positions
        }
    }
}
