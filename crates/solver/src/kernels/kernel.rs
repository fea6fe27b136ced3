//! What the driver asks of a kernel, before it is built and after.

use std::ops::Range;
use std::time::Duration;

use heapbase_core::game::IllegalMove;

use crate::error::Error;
use crate::problem::Problem;
use crate::schedule::Unit;
use crate::tuning::KernelChoice;

const MAX_STAGE_BYTES: u64 = 64 << 20;
/// Under a limit on memory, a stage takes at most the greater of `limit / STAGE_PARTS` and `LEAST_STAGE_BYTES`.
const STAGE_PARTS: u64 = 8;
const LEAST_STAGE_BYTES: u64 = 64 << 10;

/// How far past the finished cells a kernel can [anticipate](Kernel::anticipate).
pub const MOST_AHEAD: u64 = 1 << u16::BITS;

/// The recipes that the families offer for one table.
pub type Offers<'a> = Vec<Box<dyn Recipe + 'a>>;

/// A way of solving one table, and its cost. Making a recipe takes no time or memory to speak of.
pub trait Recipe: Send + Sync {
    /// The method, in a few words.
    fn name(&self) -> String;

    /// The switch by which a test asks for this recipe.
    fn choice(&self) -> Option<KernelChoice> {
        None
    }

    /// The kernel's working memory, beyond the table's pages and the stages' buffers.
    fn memory(&self) -> u64;

    /// About how long one thread takes to solve the table, without writing it.
    fn seconds(&self) -> f64;

    /// The share of that time which goes on this share of the positions, counted from the first.
    fn share(&self, positions: f64) -> f64 {
        positions
    }

    /// Whether the kernel remembers nothing from one stage to the next. The kernel can then solve any range
    /// whose positions' other descendants are in `finished`, whatever the other cells there hold, so
    /// that several machines can share a table's wavefronts.
    fn is_stateless(&self) -> bool {
        false
    }

    /// Whether the kernel is stateless, and does most of a stage's work when asked to
    /// [anticipate](Kernel::anticipate) it. Several machines can then share a table that has no wavefront.
    fn anticipates(&self) -> bool {
        false
    }

    fn stages(&self) -> Stages;

    fn build(&self) -> Result<Box<dyn Kernel + '_>, Error>;
}

/// How many positions a kernel solves at a time.
#[derive(Clone, Copy, Debug)]
pub struct Stages {
    pub first: u64,
    pub longest: u64,
}

impl Stages {
    /// Stages are kept about this short, which bounds the wait for a checkpoint or for Ctrl-C.
    pub const TIME: Duration = Duration::from_millis(500);

    /// For a kernel of known speed: up to `bytes` for each thread, where a position takes `bits`.
    pub fn new<I>(problem: &Problem<I>, bytes: u64, bits: u64) -> Self {
        let allowed = problem.memory.map_or(u64::MAX, |most| LEAST_STAGE_BYTES.max(most / STAGE_PARTS));
        let positions = MAX_STAGE_BYTES.min(allowed).min(bytes * problem.threads.max(2) as u64) * 8 / bits;
        let longest = problem.tuning.stage.unwrap_or(positions).clamp(1, problem.positions());
        Self { first: longest.min(1 << 20), longest }
    }

    /// The same where a position may take any time, so that the stages start short.
    pub fn cautious(self) -> Self {
        Self { first: self.first.min(64), ..self }
    }

    /// The length of the next stage, after a stage of `length` that `took` so long.
    pub fn after(self, length: u64, took: Duration) -> u64 {
        ((length as f64 * Self::TIME.div_duration_f64(took).min(2.0)) as u64).clamp(1, self.longest)
    }

    /// The driver's own memory: two buffers, and the checksums.
    pub fn memory<I>(self, problem: &Problem<I>) -> u64 {
        2 * self.bytes(problem) + 4 * problem.header.layout.blocks
    }

    /// The size of a buffer for one stage.
    pub fn bytes<I>(self, problem: &Problem<I>) -> u64 {
        (self.longest * problem.bits()).div_ceil(8) + 16
    }
}

/// Solves a range of cells from finished ones. Stages come in order, and without gaps.
pub trait Kernel: Send {
    /// Solves `stage` into `out`. Cells of a byte or more start at its first byte. One-bit cells
    /// keep their place within a word, and the bits around them may be anything.
    fn solve(&mut self, finished: &[u8], stage: Range<u64>, out: &mut [u64]) -> Result<(), Box<IllegalMove>>;

    /// Does what is possible for the next stage while only the first `solved` cells are finished. That stage
    /// ends at most [`MOST_AHEAD`] cells further on.
    fn anticipate(
        &mut self,
        _finished: &[u8],
        _solved: u64,
        _stage: Range<u64>,
    ) -> Result<(), Box<IllegalMove>> {
        Ok(())
    }

    /// The next stage: as much of `ranks` as can be solved at once, and what that reads.
    fn unit(&self, ranks: Range<u64>) -> Unit {
        Unit::after(self.reads_up_to(ranks.start), ranks.start..ranks.end.min(self.stage_limit(ranks.start)))
    }

    /// How many cells must be in `finished` for a stage from `start`.
    fn reads_up_to(&self, start: u64) -> u64;

    /// Does a moment's part of any work that must come before a stage from `start`. Gives false
    /// once there is none.
    fn prepare(&mut self, _finished: &[u8], _start: u64) -> bool {
        false
    }

    /// The rank at which a stage from `start` must end.
    fn stage_limit(&self, _start: u64) -> u64 {
        u64::MAX
    }

    /// The first cell to [replay](Kernel::replay) before carrying on from `solved`.
    fn replay_start(&self, solved: u64) -> u64 {
        solved
    }

    /// Learns from the finished cells of `stage` what solving them would have left in memory.
    fn replay(&mut self, _finished: &[u8], _stage: Range<u64>) {}
}

/// The cells of `finished`, which is aligned for them.
pub fn cells_of<T: bytemuck::Pod>(finished: &[u8]) -> &[T] {
    bytemuck::cast_slice(finished)
}
