//! Every metric in a box, under a position or up to a total, for the two forms of moves whose
//! children lie on lines: any number from one heap, and the same number from each of the last few piles.

mod cells;
mod course;
mod kernel;
mod outcomes;
mod patterns;
mod visit;
mod walk;

use heapbase_core::domain::{Ranking, Staircase};
use heapbase_core::game::Form;

use self::course::{Course, Schedule, Tier};
use self::kernel::{Rows, Values};
use self::walk::Ground;
use super::folds::{self, Fold};
use super::kernel::{Kernel, Recipe, Stages};
use crate::memory::{self, Buffer};
use crate::plan::Plan;
use crate::schedule::{Profile, Wavefront};
use crate::tuning::Method;
use crate::{Error, Game, Metric};

/// A tier's lines take no more memory than this, unless the table is twice as large.
const MAX_TIER_BYTES: u64 = 1 << 30;
/// The most positions in a pattern, and the most bytes in one thread's patterns.
const SMALL: u16 = 400;
const PATTERN_BYTES: u64 = 16 << 20;
/// The positions worth handing to another thread.
const GRAIN: u64 = 8192;

pub fn offer<'a>(plan: &Plan, game: &'a dyn Game) -> Option<Box<dyn Recipe + 'a>> {
    let recipe = match game.facts().form {
        Form::AnyFromOneHeap => Lines::of_heaps(plan.as_staircase()?),
        Form::SameFromLastPiles => Lines::of_tiers(plan.as_staircase()?),
        _ => return None,
    };
    // The general engine is slow, but it needs no lines.
    let (needed, most) = (recipe.memory(), plan.memory.unwrap_or(u64::MAX));
    let fits = needed <= most / 4 * 3 && (needed <= 64 << 20 || needed <= memory::available() / 4 * 3);
    fits.then(|| Box::new(recipe) as _)
}

struct Lines {
    plan: Plan<Staircase>,
    /// No Grundy value is above this.
    most: u32,
    /// Empty where a move takes from one heap.
    tiers: Vec<Tier>,
}

impl Lines {
    /// A Grundy value has no more binary digits than the largest heap.
    fn of_heaps(plan: Plan<Staircase>) -> Self {
        Self { most: (plan.index.caps()[0] + 1).next_power_of_two() - 1, plan, tiers: Vec::new() }
    }

    /// A Grundy value is at most the number of moves.
    fn of_tiers(plan: Plan<Staircase>) -> Self {
        let most = plan.index.caps().iter().zip(1..).map(|(cap, piles)| cap * piles).max().unwrap_or(1);
        let mut this = Self { plan, most, tiers: Vec::new() };
        let (stairs, method) = (&this.plan.index, this.plan.tuning.method);
        let allowed = MAX_TIER_BYTES.max(this.plan.header.layout.file_bytes / 2);
        let allowed = allowed.min(this.plan.memory.unwrap_or(u64::MAX) / 2);
        let tier = |piles: usize| {
            let ranks = stairs.ways(piles - 1, 0, 0)..stairs.ways(piles, 0, 0);
            let tier = Tier { piles, ranks, by_lines: true };
            // Lines pay where each has several positions, and more of them for wide summaries.
            let long = tier.ranks.end / tier.ranks.start > 3 + this.bytes(1) / 32;
            let pays = long && this.bytes(tier.lines()) <= allowed;
            Tier { by_lines: method.map_or(pays, |method| method == Method::Lines), ..tier }
        };
        this.tiers = (1..=stairs.caps().len()).map(tier).collect();
        this
    }

    /// The size of so many lines, with a spare word.
    fn bytes(&self, lines: u64) -> u64 {
        match self.plan.bits() {
            1 => lines / 8 + 16,
            _ => lines.saturating_mul(folds::summary_bytes(self.plan.header.encoding, self.most, 1)),
        }
    }

    /// Heaps have a line for each position of one pile fewer.
    fn line_bytes(&self) -> u64 {
        let of_heaps = || self.plan.index.ways(self.plan.index.caps().len() - 1, 0, 0);
        self.bytes(self.tiers.iter().map(Tier::lines).max().unwrap_or_else(of_heaps))
    }

    fn pattern_bytes(&self) -> u64 {
        let allowed = self.plan.memory.map_or(u64::MAX, |most| most / 16 / self.plan.threads as u64);
        PATTERN_BYTES.min(self.plan.positions() + (1 << 18)).min(allowed)
    }

    /// About how long a position takes: its share of its row's walk, and a step for each line or move.
    fn nanoseconds(&self, piles: &[u32]) -> f64 {
        let (stairs, metric, Some(&last)) =
            (&self.plan.index, self.plan.header.encoding.metric, piles.last())
        else {
            return 0.0;
        };
        let (walks, lines) = match self.tiers.get(piles.len() - 1) {
            Some(_) if metric == Metric::Outcome && piles.ends_with(&[1, 1]) => return 0.3,
            Some(tier) => (if tier.by_lines { 1 } else { last }, piles.len() as f64),
            None => (1, piles.chunk_by(|a, b| a == b).count() as f64),
        };
        let row = stairs.ways(1, piles.get(1).copied().unwrap_or(0), piles[1..].iter().sum());
        let (walk, step) = match metric {
            Metric::Outcome => (35.0, 0.25),
            Metric::Grundy if walks == 1 => (50.0, 2.5 + self.bytes(1) as f64 / 6.0),
            Metric::Grundy => (50.0, 2.5),
            _ => (50.0, 1.25),
        };
        let walk = walk + if stairs.total().is_some() { 6.0 * lines } else { 0.0 };
        f64::from(walks) * (walk / row as f64 + step * lines)
    }
}

impl Recipe for Lines {
    fn name(&self) -> String {
        let by_lines = self
            .tiers
            .iter()
            .max_by_key(|tier| tier.ranks.end - tier.ranks.start)
            .is_none_or(|tier| tier.by_lines);
        if by_lines {
            "rows of positions, from a summary of each line"
        } else {
            "rows of positions, from runs of children"
        }
        .to_owned()
    }

    fn memory(&self) -> u64 {
        let room = (2 * cells::ROOM_BYTES as u64).max(self.bytes(2)) + 2 * self.pattern_bytes();
        self.line_bytes().saturating_add(self.plan.index.bytes() + self.plan.threads as u64 * room)
    }

    fn seconds(&self) -> f64 {
        let ranking = Ranking::Staircase(self.plan.index.clone());
        Profile::sample(&ranking, |position| 1e-9 * self.nanoseconds(position)).seconds()
    }

    /// A wavefront needs many lanes, and other stages stay in the cache.
    fn stages(&self) -> Stages {
        let bytes = if self.tiers.is_empty() && self.plan.bits() > 1 { 8 << 20 } else { 2 << 20 };
        let stages = Stages::new(&self.plan, bytes, self.plan.bits());
        if self.plan.header.encoding.metric == Metric::Grundy { stages.cautious() } else { stages }
    }

    fn build(&self) -> Result<Box<dyn Kernel + '_>, Error> {
        let Self { plan, tiers, most } = self;
        let (encoding, grain) = (plan.header.encoding, plan.tuning.grain.unwrap_or(GRAIN));
        let values: Box<dyn Values> = match plan.bits() {
            1 => Box::new(outcomes::Outcomes),
            _ => folds::build::<1, _>(encoding, UpTo(*most)),
        };
        let small = plan.tuning.block.map_or(SMALL, |block| block.min(SMALL.into()) as u16);
        let ground = Ground::new(&plan.index, small, self.pattern_bytes() as usize);
        let mut lines = Buffer::new(self.line_bytes())?;
        let schedule = if tiers.is_empty() {
            values.clear(lines.as_mut());
            Schedule::Wavefront(Wavefront::over(&plan.index, plan.threads, grain))
        } else {
            Schedule::Slabs { tiers, threads: plan.threads as u64, grain }
        };
        Ok(Box::new(Rows {
            course: Course::new(ground, schedule),
            values,
            lines,
            terminal: encoding.terminal(0),
        }))
    }
}

/// Builds the [`Values`] of a table with no Grundy value above a number.
struct UpTo(u32);

impl folds::Build for UpTo {
    type Output = Box<dyn Values>;

    fn build<F: Fold>(self, fold: F) -> Self::Output {
        Box::new(cells::Cells(fold.up_to(self.0)))
    }
}
