//! Tables up to a total, where every move touches one heap and ignores the rest.
//!
//! The [dictionary order](heapbase_core::domain::Dictionary) names a *block* by a position's large
//! heaps, and an *offset* by the small heaps. A move turns one heap into some *parts*, and a *pattern*
//! maps each offset to the offset with some more small heaps:
//!
//! ```text
//! from a large heap h:  (block, x)             -> (block - h + large parts, pattern(small parts)[x])
//! from a small heap h:  (block, pattern(h)[x]) -> (block, pattern(parts)[x])
//! ```
//!
//! So a move is ranked once for a whole block, and then costs each position one read.

mod kernel;
mod options;
mod solver;

use heapbase_core::Game;
use heapbase_core::domain::{Dictionary, Ranking};

use self::kernel::Blocks;
use self::options::Options;
use super::kernel::{Kernel, Offers, Recipe, Stages};
use crate::error::Error;
use crate::fold::{self, Build, Fold};
use crate::problem::Problem;

/// Past this, patterns cost more memory than they are worth.
const MAX_PATTERN_BYTES: u64 = 2 << 30;

pub fn offer<'a>(problem: &Problem, game: &'a dyn Game, offers: &mut Offers<'a>) {
    offers.extend(recipe(problem, game));
}

fn recipe<'a>(problem: &Problem, game: &'a dyn Game) -> Option<Box<dyn Recipe + 'a>> {
    let Ranking::Dictionary(index) = &problem.index else { return None };
    // The general kernel reports a move that breaks the contract.
    let options = (game.heapwise() && index.small() > 0).then(|| Options::new(problem, index, game))??;
    let serves = options.bytes(index) <= MAX_PATTERN_BYTES;
    serves.then(|| Box::new(ByBlocks { problem: problem.with_index(index.clone()), options }) as _)
}

struct ByBlocks {
    problem: Problem<Dictionary>,
    options: Options,
}

impl Recipe for ByBlocks {
    fn name(&self) -> String {
        "one heap's moves, for a block of positions at a time".to_owned()
    }

    /// The stage and its newest blocks, and for each thread a block's summaries, their pool and its children.
    fn memory(&self) -> u64 {
        let (index, bytes) = (&self.problem.index, self.problem.bits().div_ceil(8));
        let blocks = index.block_length(0) * (16 + bytes) * self.problem.threads as u64;
        self.options.bytes(index) + 2 * bytes * self.stages().longest + blocks
    }

    fn seconds(&self) -> f64 {
        const SAMPLE: u64 = 64;
        let (mut heaps, mut moves) = (Vec::new(), 0);
        for i in 0..SAMPLE {
            self.problem.index.unrank(heapbase_core::domain::mix(i) % self.problem.positions(), &mut heaps);
            heaps.dedup();
            moves += 4 + heaps.iter().map(|&heap| self.options.of(heap).len()).sum::<usize>();
        }
        1.2e-9 * moves as f64 / SAMPLE as f64 * self.problem.positions() as f64
    }

    /// Blocks of equal total go to different threads, and a long stage has more of them.
    fn stages(&self) -> Stages {
        Stages::new(&self.problem, 8 << 20, self.problem.bits().max(8))
    }

    fn build(&self) -> Result<Box<dyn Kernel + '_>, Error> {
        Ok(fold::build::<1, _>(self.problem.encoding(), self))
    }
}

impl<'a> Build for &'a ByBlocks {
    type Output = Box<dyn Kernel + 'a>;

    fn build<F: Fold>(self, fold: F) -> Self::Output {
        Box::new(Blocks::new(&self.problem, &self.options, fold))
    }
}
