//! Margins and outcomes in a box, where a move takes the same number from each of the last few piles.
//!
//! The 3x3 box, in the order of its ranks:
//!
//! ```text
//! -   1 | 2 | 3   11 21 31 | 22 32 | 33   111 211 311 221 321 331 | 222 322 332 | 333
//!     '-tier 1'   '------ tier 2 -----'   '------ slab(3, 1) -----'
//! '------------ slab(3, 0) -----------'   '-- row --'
//! ```
//!
//! | Noun | Meaning |
//! |---|---|
//! | tier | The positions with n piles. |
//! | slab(n, c) | Those of them whose last pile is c. Slab 0 is all that has fewer piles. |
//! | block | Consecutive positions that share their last piles, the *fixed* ones. The others are *free*, and may be up to the block's *rise* above their least. |
//! | row | A block with one free pile. |
//! | run | Consecutive cells that are the children of consecutive parents. |
//! | share | One thread's part of a stage. |
//!
//! `slabs` defines the nouns that only that module uses. A box that is much taller than it is wide goes by
//! lines instead.

mod expansion;
mod slab;
mod slabs;

use heapbase_core::game::Form;
use heapbase_core::{Game, Metric};

pub use self::slabs::{Columns, Holding, Outside, ShardKernel, Shards};
use super::kernel::{Kernel, Offers, Recipe, Stages};
use crate::error::Error;
use crate::problem::{BoxProblem, Problem};
use crate::tuning::KernelChoice;

/// Above this height the slab kernel's patterns would outgrow their memory.
const MAX_SLAB_HEIGHT: u32 = 128;

pub fn offer<'a>(problem: &Problem, game: &'a dyn Game, offers: &mut Offers<'a>) {
    offers.extend(expansion::offer(problem, game));
    offers.extend(with_slabs(problem, game).map(|problem| Box::new(Slabs(problem)) as _));
}

/// The table in shares, if the table can be solved like that.
pub fn shards(problem: &Problem, game: &dyn Game) -> Option<Shards> {
    with_slabs(problem, game).filter(|_| problem.tuning.kernel != Some(KernelChoice::General)).map(Shards)
}

/// The box, if slabs serve. A box that is low enough and needs 32-bit cells is past the limits, unless a test widens
/// its cells.
fn with_slabs(problem: &Problem, game: &dyn Game) -> Option<BoxProblem> {
    let serves = game.facts().form == Form::SameFromLastPiles && problem.encoding().metric == Metric::Margin;
    serves
        .then(|| problem.as_box())?
        .filter(|problem| problem.index.height() <= MAX_SLAB_HEIGHT && problem.bits() <= 16)
}

struct Slabs(BoxProblem);

impl Recipe for Slabs {
    fn name(&self) -> String {
        "slabs of positions, many to a vector".to_owned()
    }

    fn choice(&self) -> Option<KernelChoice> {
        Some(KernelChoice::Slabs)
    }

    fn memory(&self) -> u64 {
        slabs::budget::fixed(&self.0) + slabs::tail_memory(&self.0)
    }

    fn seconds(&self) -> f64 {
        // A position has about as many moves as the box has piles or height, whichever is more.
        let index = &self.0.index;
        0.4e-9 * index.positions() as f64 * (index.piles() as f64).max(index.height().into())
    }

    fn stages(&self) -> Stages {
        slabs::budget::stages(&self.0)
    }

    fn build(&self) -> Result<Box<dyn Kernel + '_>, Error> {
        Ok(slabs::kernel(&self.0))
    }
}
