//! The slab kernel's memory, apart from its tail.

use crate::kernels::kernel::Stages;
use crate::problem::BoxProblem;

/// Stages stay in the cache.
const STAGE_BYTES: u64 = 2 << 20;
/// The most that a thread's scratch takes, and the patterns.
const SCRATCH_BYTES: u64 = 4 << 20;
const PATTERN_BYTES: u64 = 64 << 20;

pub fn stages(problem: &BoxProblem) -> Stages {
    Stages::new(problem, STAGE_BYTES, problem.bits())
}

/// The bytes of the scratch and the patterns.
pub fn fixed(problem: &BoxProblem) -> u64 {
    (PATTERN_BYTES + SCRATCH_BYTES * problem.threads as u64).min(16 * problem.index.positions())
}

/// The bytes that the request's limit leaves for a tail.
pub fn spare(problem: &BoxProblem) -> u64 {
    problem
        .memory
        .map_or(u64::MAX, |most| most.saturating_sub(fixed(problem) + stages(problem).memory(problem)))
}
