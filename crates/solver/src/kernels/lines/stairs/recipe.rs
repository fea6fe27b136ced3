//! When a walk of the staircase serves, and what it costs.

use heapbase_core::domain::{Ranking, Staircase};

use super::kernel::{Lines, Stairs};
use super::order::{Schedule, SolveOrder, Tier};
use super::walk::WalkTables;
use super::{cells, outcomes};
use crate::error::Error;
use crate::fold::{self, Fold, Kind};
use crate::kernels::{Kernel, Recipe, Stages};
use crate::problem::Problem;
use crate::schedule::{Profile, Wavefront};
use crate::tuning::KernelChoice;

/// A tier's lines take no more memory than this, unless the table is twice as large.
const MAX_TIER_BYTES: u64 = 1 << 30;
/// The most positions in a pattern: of heaps with no limit on their total, which have few shapes; and of any other.
const PATTERN_POSITIONS: (u16, u16) = (2048, 400);
/// The most bytes in one thread's patterns.
const PATTERN_BYTES: u64 = 16 << 20;
/// The rate at which a system hands over pages that have never been touched.
const FRESH_BYTES_A_SECOND: f64 = 1e9;
/// The bits of cells worth handing to another thread.
const GRAIN_BITS: u64 = 1 << 17;

/// The shapes of moves that a walk follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Any number from one heap.
    OneHeap,
    /// The same number from each of the last few piles of a row.
    LastPiles,
}

pub fn offer<'a>(problem: &Problem, shape: Shape) -> Option<Box<dyn Recipe + 'a>> {
    let problem = problem.as_staircase()?;
    Some(Box::new(match shape {
        Shape::OneHeap => Walks::of_heaps(problem),
        Shape::LastPiles => Walks::of_tiers(problem),
    }))
}

struct Walks {
    problem: Problem<Staircase>,
    /// No Grundy value is above this.
    most: u32,
    /// Empty where a move takes from one heap.
    tiers: Vec<Tier>,
}

impl Walks {
    /// A Grundy value has no more binary digits than the largest heap.
    fn of_heaps(problem: Problem<Staircase>) -> Self {
        Self { most: (problem.index.caps()[0] + 1).next_power_of_two() - 1, problem, tiers: Vec::new() }
    }

    /// A Grundy value is at most the number of moves.
    fn of_tiers(problem: Problem<Staircase>) -> Self {
        let most = problem.index.caps().iter().zip(1..).map(|(cap, piles)| cap * piles).max().unwrap_or(1);
        let mut this = Self { problem, most, tiers: Vec::new() };
        let (stairs, forced) = (&this.problem.index, this.problem.tuning.kernel);
        let allowed = MAX_TIER_BYTES.max(this.problem.header.layout.file_bytes / 2);
        let allowed = allowed.min(this.problem.memory.unwrap_or(u64::MAX) / 2);
        let tier = |piles: usize| {
            let ranks = stairs.ways(piles - 1, 0, 0)..stairs.ways(piles, 0, 0);
            let tier = Tier { piles, ranks, by_lines: true };
            // Lines pay where each line has several positions, and more positions for wide summaries.
            let (long, bytes) =
                (tier.ranks.end / tier.ranks.start > 3 + this.bytes(1) / 32, this.bytes(tier.lines()));
            let pays = long && bytes <= allowed && this.problem.has_room_for(2 * bytes);
            Tier { by_lines: forced.map_or(pays, |forced| forced == KernelChoice::Lines), ..tier }
        };
        this.tiers = (1..=stairs.caps().len()).map(tier).collect();
        this
    }

    /// Whether the largest tier, if there are tiers, keeps lines.
    fn by_lines(&self) -> bool {
        self.tiers
            .iter()
            .max_by_key(|tier| tier.ranks.end - tier.ranks.start)
            .is_none_or(|tier| tier.by_lines)
    }

    fn pattern_positions(&self) -> u16 {
        let has_few_shapes = self.tiers.is_empty() && self.problem.index.total().is_none();
        let usual = if has_few_shapes { PATTERN_POSITIONS.0 } else { PATTERN_POSITIONS.1 };
        self.problem.tuning.block.map_or(usual, |block| block.min(usual.into()) as u16)
    }

    /// The size of so many lines, with a spare word.
    fn bytes(&self, lines: u64) -> u64 {
        match self.problem.bits() {
            1 => lines / 8 + 16,
            _ => lines.saturating_mul(fold::summary_bytes(self.problem.encoding(), self.most, 1)),
        }
    }

    /// Heaps have a line for each position of one pile fewer.
    fn line_bytes(&self) -> u64 {
        let of_heaps = || self.problem.index.ways(self.problem.index.caps().len() - 1, 0, 0);
        self.bytes(self.tiers.iter().map(Tier::lines).max().unwrap_or_else(of_heaps))
    }

    fn pattern_bytes(&self) -> u64 {
        let allowed = self.problem.memory.map_or(u64::MAX, |most| most / 16 / self.problem.threads as u64);
        PATTERN_BYTES.min(16 * self.problem.positions() + (1 << 18)).min(allowed)
    }

    /// About how long a position takes: its share of its row's walk, and a step for each line or move.
    fn nanoseconds(&self, piles: &[u32]) -> f64 {
        let (stairs, Some(&last)) = (&self.problem.index, piles.last()) else { return 0.0 };
        let (packed, tier) = (self.problem.bits() == 1, self.tiers.get(piles.len() - 1));
        let (walks, lines) = match tier {
            Some(_) if packed && piles.ends_with(&[1, 1]) => return 0.3,
            Some(tier) => (if tier.by_lines { 1 } else { last }, piles.len() as f64),
            None => (1, piles.chunk_by(|a, b| a == b).count() as f64),
        };
        let row = stairs.ways(1, piles.get(1).copied().unwrap_or(0), piles[1..].iter().sum()) as f64;
        let step = match Kind::of(self.problem.encoding()) {
            Kind::Least if packed => 0.1,
            Kind::Least => 0.5,
            Kind::Mex if walks == 1 => 1.0 + self.bytes(1) as f64 / 8.0,
            Kind::Mex => 2.5,
        };
        let walk = match stairs.total() {
            Some(_) => (30.0 + 5.0 * lines) / row,
            // Short rows of heaps go by their blocks' patterns, and are not walked.
            None if tier.is_none() => 40.0 / row.max(40.0),
            None => 40.0 / row,
        };
        f64::from(walks) * (walk + step * lines)
    }
}

impl Recipe for Walks {
    fn name(&self) -> String {
        let source = if self.by_lines() { "a summary of each line" } else { "runs of children" };
        format!("blocks of positions, from {source}")
    }

    fn choice(&self) -> Option<KernelChoice> {
        Some(if self.by_lines() { KernelChoice::Lines } else { KernelChoice::Runs })
    }

    fn memory(&self) -> u64 {
        let scratch = (8 * cells::SUMMARY_BYTES as u64).max(self.bytes(2)) + 2 * self.pattern_bytes();
        self.line_bytes().saturating_add(self.problem.index.bytes() + self.problem.threads as u64 * scratch)
    }

    fn seconds(&self) -> f64 {
        let ranking = Ranking::Staircase(self.problem.index.clone());
        Profile::sample(&ranking, |position| 1e-9 * self.nanoseconds(position)).seconds()
            + self.line_bytes() as f64 / FRESH_BYTES_A_SECOND
    }

    /// A wavefront needs many lanes, and other stages stay in the cache.
    fn stages(&self) -> Stages {
        let bytes = if self.tiers.is_empty() && self.problem.bits() > 1 { 8 << 20 } else { 2 << 20 };
        let stages = Stages::new(&self.problem, bytes, self.problem.bits());
        if Kind::of(self.problem.encoding()) == Kind::Mex { stages.cautious() } else { stages }
    }

    fn build(&self) -> Result<Box<dyn Kernel + '_>, Error> {
        let Self { problem, tiers, .. } = self;
        let grain = problem.tuning.grain.unwrap_or(GRAIN_BITS / problem.bits().clamp(2, 16));
        let kind: Box<dyn Lines> = match problem.bits() {
            1 => Box::new(outcomes::Outcomes),
            _ => fold::build::<1, _>(problem.encoding(), self),
        };
        let tables = WalkTables::new(&problem.index, self.pattern_positions(), self.pattern_bytes() as usize);
        let mut lines = problem.buffer(self.line_bytes())?;
        let schedule = if tiers.is_empty() {
            kind.clear(problem.workers(), lines.items());
            Schedule::Wavefront(Wavefront::over(&problem.index, problem.threads, grain))
        } else {
            Schedule::Slabs { tiers, grain }
        };
        let order = SolveOrder::new(problem.workers(), tables, schedule);
        Ok(Box::new(Stairs { order, kind, lines, terminal: problem.encoding().terminal(0) }))
    }
}

impl fold::Build for &Walks {
    type Output = Box<dyn Lines>;

    fn build<F: Fold>(self, fold: F) -> Self::Output {
        Box::new(cells::Summaries::new(fold.up_to(self.most), self.problem.vectors))
    }
}
