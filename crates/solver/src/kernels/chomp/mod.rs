//! Every metric in a box or under a position, where a move cuts one row and all after it down to one size.

mod bar;
mod cells;
mod lines;
mod outcomes;
mod shapes;
mod shared;

use std::ops::Range;

use heapbase_core::Game;
use heapbase_core::domain::{Ranking, Staircase};
use heapbase_core::game::Form;

use self::bar::Bar;
use self::lines::Lines;
use self::shapes::Shapes;
use super::kernel::{Kernel, Offers, Recipe, Stages};
use crate::error::Error;
use crate::fold::{self, Fold, Kind};
use crate::problem::Problem;
use crate::schedule::{Profile, Wavefront};
use crate::tuning::KernelChoice;

/// The most positions in a block, and in a block of two free rows, so that the block stays in the first-level
/// cache; and the positions worth handing to another thread.
struct Sizes {
    block: u64,
    plane: u64,
    grain: u64,
}

const ONE_BIT: Sizes = Sizes { block: 4096, plane: 262_144, grain: 262_144 };
const WIDER: Sizes = Sizes { block: 1024, plane: 0, grain: 8192 };
/// Lines take no more memory than this, unless they are a small part of the table.
const MAX_LINE_BYTES: u64 = 1 << 30;

pub fn offer<'a>(problem: &Problem, game: &'a dyn Game, offers: &mut Offers<'a>) {
    offers.extend(recipe(problem, game));
}

fn recipe<'a>(problem: &Problem, game: &'a dyn Game) -> Option<Box<dyn Recipe + 'a>> {
    let problem = (game.facts().form == Form::Bites)
        .then(|| problem.as_staircase().filter(|problem| problem.index.total().is_none()))??;
    let (sizes, tuning) = (if problem.bits() == 1 { ONE_BIT } else { WIDER }, problem.tuning);
    let block = tuning.block.map_or(sizes.block, |block| sizes.block.min(block as u64));
    let bar = Bar::new(&problem.index, block, sizes.plane / sizes.block * block);
    // Lines cost a step for each pair of rows, and the table one for each square.
    let (rows, squares) = (bar.caps().len() as u32, bar.caps().iter().sum::<u32>());
    let allowed = MAX_LINE_BYTES.max(problem.positions() / 64).min(problem.memory.unwrap_or(u64::MAX) / 2);
    let pays = 2 * squares >= rows * rows && Lines::new(&bar).bytes() <= allowed;
    let by_lines = problem.bits() == 1 && tuning.kernel.map_or(pays, |forced| forced == KernelChoice::Lines);
    Some(Box::new(Blocks { problem, bar, by_lines, grain: tuning.grain.unwrap_or(sizes.grain) }))
}

struct Blocks {
    problem: Problem<Staircase>,
    bar: Bar,
    by_lines: bool,
    grain: u64,
}

impl Blocks {
    /// About how long a position takes: its share of the runs that its block finds, and its own steps.
    fn nanoseconds(&self, rows: &[u32]) -> f64 {
        if rows.is_empty() {
            return 0.0;
        }
        let (free, length) = self.bar.block_around(rows);
        let (piles, squares) = (rows.len() as f64, f64::from(rows.iter().sum::<u32>()));
        let runs = f64::from(rows.iter().map(|&row| row.min(rows[free - 1])).sum::<u32>());
        let (shared, own) = match Kind::of(self.problem.encoding()) {
            Kind::Least if self.by_lines => (piles * (30.0 + 2.0 * piles), 0.07 * piles),
            Kind::Least if self.problem.bits() == 1 => (10.0 * runs, 0.02 * squares),
            Kind::Mex => (10.0 * runs, if squares < 256.0 { 0.4 } else { 0.7 } * squares),
            Kind::Least => (10.0 * runs, 20.0 + 0.04 * squares),
        };
        shared / length as f64 + own
    }
}

impl Recipe for Blocks {
    fn name(&self) -> String {
        match (self.problem.bits(), self.by_lines) {
            (1, true) => "a bit for each line, and pushing from losses",
            (1, false) => "runs of children, and pushing from losses",
            _ => "runs of children",
        }
        .to_owned()
    }

    fn memory(&self) -> u64 {
        let squares = self.bar.caps().iter().sum();
        let summary = fold::summary_bytes(self.problem.encoding(), squares, 4);
        let lines = if self.by_lines { Lines::new(&self.bar).bytes() } else { 0 };
        // The levels of a block are at most half its free rows times its size, and each of its bites has a run.
        let scratch = 32 * self.bar.limit() * summary + 32 * u64::from(squares);
        lines + self.bar.bytes() + Shapes::bytes(&self.bar) + self.problem.threads as u64 * scratch
    }

    fn seconds(&self) -> f64 {
        let ranking = Ranking::Staircase(self.problem.index.clone());
        Profile::sample(&ranking, |position| 1e-9 * self.nanoseconds(position)).seconds()
    }

    fn is_stateless(&self) -> bool {
        !self.by_lines
    }

    /// A wavefront needs many lanes.
    fn stages(&self) -> Stages {
        Stages::new(&self.problem, 2 << 20, self.problem.bits()).cautious()
    }

    fn build(&self) -> Result<Box<dyn Kernel + '_>, Error> {
        let Self { problem, bar, .. } = self;
        let wavefront = Wavefront::over(&problem.index, problem.threads, self.grain);
        let geometry = Geometry { problem, bar, shapes: Shapes::new(bar), wavefront };
        if problem.bits() > 1 {
            return Ok(fold::build::<4, _>(problem.encoding(), geometry));
        }
        let lines = self.by_lines.then(|| Lines::new(bar));
        let lines = lines.map(|lines| problem.buffer(lines.bytes()).map(|bits| (lines, bits))).transpose()?;
        Ok(Box::new(outcomes::Outcomes { geometry, lines }))
    }
}

/// What both kernels know of the table.
struct Geometry<'a> {
    problem: &'a Problem<Staircase>,
    bar: &'a Bar,
    shapes: Shapes,
    wavefront: Wavefront,
}

impl Geometry<'_> {
    fn each_tile(&self, ranks: Range<u64>, solve: &(dyn Fn(Range<u64>) + Sync)) {
        self.wavefront.for_each(self.problem.workers(), ranks, solve);
    }
}

impl<'a> fold::Build for Geometry<'a> {
    type Output = Box<dyn Kernel + 'a>;

    fn build<F: Fold>(self, fold: F) -> Self::Output {
        Box::new(cells::ChompCells { geometry: self, fold })
    }
}
