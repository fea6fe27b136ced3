pub mod naive;

use heapbase_engine::internal::Tuning;
use heapbase_engine::{Bounds, BuiltIn, Game, Generator, Metric, Play, Table};

pub const PLAYS: [Play; 2] = [Play::Misere, Play::Normal];
pub const METRICS: [Metric; 4] = [Metric::Margin, Metric::Outcome, Metric::Remoteness, Metric::Grundy];

pub fn game(name: &str) -> BuiltIn {
    name.parse().unwrap()
}

/// The file that a request gives.
pub fn bytes(request: Generator) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::read(request.folder(&folder).run().unwrap().path()).unwrap()
}

pub fn request(game: &dyn Game, (piles, height): (u32, u32), play: Play, metric: Metric) -> Generator<'_> {
    Generator::new(game, Bounds::new(piles, height)).play(play).metric(metric)
}

pub fn table(name: &str, size: (u32, u32), play: Play, metric: Metric) -> Table {
    Table::from_bytes(bytes(request(&game(name), size, play, metric))).unwrap()
}

/// Blocks, shares, stages and tails small enough for a small box to have many.
pub fn small(stage: u64) -> Tuning {
    Tuning {
        block: Some(24),
        grain: Some(16),
        stage: Some(stage),
        tail: Some(9 * stage),
        ..Tuning::default()
    }
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1917);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
