//! A parallel schedule for any game in a box or a staircase.
//!
//! No move makes a pile grow, so a child is, pile by pile, at or below its parent. Fixing all but the `k` largest
//! piles gives a *lane* of consecutive positions. Cut every lane at the same sizes of its last free pile, and give
//! each *tile* a level:
//!
//! ```text
//! level = sum of the fixed piles + number of the cut
//! ```
//!
//! If one position is at or below another, its tile is the same or of a lower level. So the tiles of one level need
//! nothing from each other, and share no line.

use std::convert::Infallible;
use std::ops::Range;

use heapbase_core::domain::{Ranking, Staircase};

use super::lanes::Lanes;
use crate::host::Workers;
use crate::problem::staircase_of;

/// More lanes than this take longer to schedule than they save.
const MAX_LANES: usize = 4096;

struct Tile {
    level: u64,
    ranks: Range<u64>,
}

impl Tile {
    fn len(&self) -> u64 {
        self.ranks.end - self.ranks.start
    }
}

/// Schedules the stages of one table.
pub struct Wavefront {
    stairs: Staircase,
    threads: u64,
    /// The positions that take about as long to solve as it takes to wake another thread.
    grain: u64,
}

impl Wavefront {
    pub fn over(stairs: &Staircase, threads: usize, grain: u64) -> Self {
        Self { stairs: stairs.clone(), threads: threads as u64, grain }
    }

    /// The schedule of any domain in which no pile grows.
    pub fn of(index: &Ranking, threads: usize, grain: u64) -> Option<Self> {
        staircase_of(index).map(|stairs| Self { stairs, threads: threads as u64, grain })
    }

    /// Calls `solve` on ranges that make up `stage`. When a range is solved, all that lies at or below its positions
    /// is solved already or in the range, and nothing above them has begun.
    pub fn run<E: Send>(
        &self,
        workers: Workers,
        stage: Range<u64>,
        solve: &(dyn Fn(Range<u64>) -> Result<(), E> + Sync),
    ) -> Result<(), E> {
        for level in self.schedule(stage).chunk_by(|a, b| a.level == b.level) {
            if level.iter().map(Tile::len).sum::<u64>() <= self.grain {
                level.iter().try_for_each(|tile| solve(tile.ranks.clone()))?;
            } else {
                workers
                    .map(level, |tile| solve(tile.ranks.clone()))
                    .into_iter()
                    .collect::<Result<(), E>>()?;
            }
        }
        Ok(())
    }

    /// The same, for work that cannot fail.
    pub fn for_each(&self, workers: Workers, stage: Range<u64>, solve: &(dyn Fn(Range<u64>) + Sync)) {
        let Ok(()) = self.run::<Infallible>(workers, stage, &|ranks| {
            solve(ranks);
            Ok(())
        });
    }

    /// The same ranges, level by level, for a caller that deals them out itself.
    pub fn levels(&self, stage: Range<u64>) -> Vec<Vec<Range<u64>>> {
        let ranges = |level: &[Tile]| level.iter().map(|tile| tile.ranks.clone()).collect();
        self.schedule(stage).chunk_by(|a, b| a.level == b.level).map(ranges).collect()
    }

    /// The tiles, by level and then longest first, for the length of lane that promises the shortest time.
    fn schedule(&self, stage: Range<u64>) -> Vec<Tile> {
        if stage.is_empty() {
            return Vec::new();
        }
        let length = stage.end - stage.start;
        let (mut best, mut tried) = ((length, vec![Tile { level: 0, ranks: stage.clone() }]), 1);
        let mut lanes = Lanes::new(&self.stairs, stage);
        while self.threads > 1 && length > self.grain && lanes.narrow(MAX_LANES) {
            if lanes.count() >= 2 * tried {
                tried = lanes.count();
                let tiles = lanes.tiles(16 * self.threads, self.grain);
                let mut tiles: Vec<Tile> = tiles.map(|(level, ranks)| Tile { level, ranks }).collect();
                tiles.sort_unstable_by_key(|tile| {
                    (tile.level, std::cmp::Reverse(tile.len()), tile.ranks.start)
                });
                let time = self.time(&tiles);
                if time < best.0 {
                    best = (time, tiles);
                }
            }
        }
        best.1
    }

    /// How long the tiles should take, in positions.
    fn time(&self, tiles: &[Tile]) -> u64 {
        let of_level = |level: &[Tile]| {
            let work: u64 = level.iter().map(|tile| tile.len() + self.grain / 16).sum();
            let largest = level.iter().map(Tile::len).max().unwrap_or(0);
            work.min(largest.max(work / self.threads + largest / 4) + self.grain / 2)
        };
        tiles.chunk_by(|a, b| a.level == b.level).map(of_level).sum()
    }
}
