//! The lanes of a [wavefront](super::wavefront), and their tiles.

use std::ops::Range;

use heapbase_core::domain::Staircase;

#[derive(Clone, Copy)]
struct Lane {
    /// The least that a free pile holds.
    low: u32,
    /// The counters in the fixed piles.
    used: u32,
    /// The rank after its last position.
    end: u64,
}

/// The lanes that meet one stage, all with as many free piles.
pub struct Lanes<'a> {
    stairs: &'a Staircase,
    stage: Range<u64>,
    free: usize,
    lanes: Vec<Lane>,
}

impl<'a> Lanes<'a> {
    /// The one lane in which every pile is free.
    pub fn new(stairs: &'a Staircase, stage: Range<u64>) -> Self {
        let lanes = vec![Lane { low: 0, used: 0, end: stairs.positions() }];
        Self { stairs, stage, free: stairs.caps().len(), lanes }
    }

    pub fn count(&self) -> usize {
        self.lanes.len()
    }

    /// Fixes one more pile. Gives false, and leaves no lanes, if none would be free or there
    /// would be more than `most`.
    pub fn narrow(&mut self, most: usize) -> bool {
        let narrower = |&lane: &Lane| {
            self.parts(lane, 1).map(move |(low, ranks)| Lane { low, used: lane.used + low, end: ranks.end })
        };
        self.lanes = self.lanes.iter().flat_map(narrower).take(most + 1).collect();
        self.free -= 1;
        if self.free == 0 || self.lanes.len() > most {
            self.lanes.clear();
        }
        !self.lanes.is_empty()
    }

    /// The level and ranks of each tile, where the longest lane has about `cuts` tiles, or fewer if
    /// they would be below `grain`.
    pub fn tiles(&self, cuts: u64, grain: u64) -> impl Iterator<Item = (u64, Range<u64>)> {
        let within = |ranks: Range<u64>| ranks.start.max(self.stage.start)..ranks.end.min(self.stage.end);
        let length = |lane: &Lane| {
            let ranks = within(self.start(*lane, lane.low)..lane.end);
            ranks.end - ranks.start
        };
        let longest = self.lanes.iter().max_by_key(|lane| length(lane));
        let step = longest.map_or(1, |lane| {
            let cuts = cuts.min(length(lane).div_ceil(grain));
            (self.parts(*lane, 1).count() as u64).div_ceil(cuts) as u32
        });
        self.lanes.iter().flat_map(move |&lane| {
            self.parts(lane, step).map(move |(cut, ranks)| (u64::from(lane.used + cut), within(ranks)))
        })
    }

    /// The rank at which a lane's last free pile reaches `size`.
    fn start(&self, lane: Lane, size: u32) -> u64 {
        lane.end - self.stairs.ways(self.free, size.max(lane.low), lane.used)
    }

    /// The parts of a lane that meet the stage, by the size of its last free pile divided by `step`.
    fn parts(&self, lane: Lane, step: u32) -> impl Iterator<Item = (u32, Range<u64>)> {
        (lane.low / step..)
            .map(move |cut| (cut, self.start(lane, cut * step)..self.start(lane, (cut + 1) * step)))
            .take_while(move |(_, ranks)| ranks.start < lane.end.min(self.stage.end))
            .filter(|(_, ranks)| ranks.end > self.stage.start)
    }
}
