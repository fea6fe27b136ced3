//! Switches by which tests and benchmarks reach every code path. No switch changes a value.

use crate::error::Error;
use crate::simd::Vectors;

/// A kernel to use in place of the cheapest. Where no such kernel fits the game, the cheapest is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KernelChoice {
    /// The kernel that tries each move.
    General,
    /// Waldo Nim's slabs.
    Slabs,
    /// A walk of a staircase, or Chomp's blocks, with a summary of each line.
    Lines,
    /// The same kernels without lines, reading runs of children from the table.
    Runs,
    /// The kernel for rules of any shape.
    Lattice,
}

/// Each switch that is `None` is left to the solver.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    pub vectors: Option<Vectors>,
    pub kernel: Option<KernelChoice>,
    /// Cells at least this wide: 8, 16 or 32. The only switch that changes the file.
    pub bits: Option<u32>,
    /// The most positions in a block.
    pub block: Option<usize>,
    /// The most positions in the tail of one of Waldo Nim's tiers.
    pub tail: Option<u64>,
    /// The fewest positions worth handing to another thread.
    pub grain: Option<u64>,
    /// The most positions in a stage.
    pub stage: Option<u64>,
}

impl Tuning {
    /// Refuses a size with which no work would ever be done, and instructions that the processor lacks.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let sizes =
            [("block", self.block.map(|block| block as u64)), ("grain", self.grain), ("stage", self.stage)];
        if let Some((name, _)) = sizes.into_iter().find(|&(_, size)| size == Some(0)) {
            return Err(Error::Invalid(format!("a {name} has at least 1 position")));
        }
        match self.vectors.filter(|vectors| !Vectors::available().contains(vectors)) {
            Some(vectors) => Err(Error::Invalid(format!("this processor cannot run the {vectors} path"))),
            None => Ok(()),
        }
    }
}
