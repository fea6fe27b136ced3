//! Drives a kernel in memory, a stage at a time.

use std::ops::Range;

use crate::error::Error;
use crate::host::{Buffer, Stopwatch};
use crate::kernels::Recipe;
use crate::problem::Problem;
use crate::report::{Observer, Report};

/// The cells of the first so many `positions`.
pub fn solve_cells(
    problem: &Problem,
    recipe: &dyn Recipe,
    positions: u64,
    observer: &mut Observer,
) -> Result<Buffer, Error> {
    let (bits, stages, mut kernel) = (problem.bits(), recipe.stages(), recipe.build()?);
    let (mut cells, mut out) =
        (problem.buffer((positions * bits).div_ceil(8) + 8)?, problem.buffer(stages.bytes(problem))?);
    let (mut solved, mut length) = (0, stages.first);
    while solved < positions {
        let stage = kernel.unit(solved..positions.min(solved + length)).ranks;
        let finished = &cells.bytes()[..(solved * bits).div_ceil(8) as usize];
        if !kernel.prepare(finished, solved) {
            let stopwatch = Stopwatch::start(&*problem.host);
            kernel.solve(finished, stage.clone(), out.items())?;
            append(&mut cells, &mut out, &stage, bits);
            (solved, length) = (stage.end, stages.after(length, stopwatch.elapsed()));
        }
        observer.tell(Report::Progress { solved, positions })?;
    }
    Ok(cells)
}

/// Copies a stage, as a kernel leaves the stage, to its place among the cells, which are 0 from there on.
fn append(cells: &mut Buffer, out: &mut Buffer, stage: &Range<u64>, bits: u64) {
    if bits > 1 {
        let place =
            &mut cells.items::<u8>()[(stage.start * bits / 8) as usize..(stage.end * bits / 8) as usize];
        return place.copy_from_slice(&out.bytes()[..place.len()]);
    }
    let place = &mut cells.items::<u64>()[(stage.start / 64) as usize..stage.end.div_ceil(64) as usize];
    let out = &mut out.items::<u64>()[..place.len()];
    out[0] &= u64::MAX << (stage.start % 64);
    out[place.len() - 1] &= u64::MAX >> (stage.end.wrapping_neg() % 64);
    place.iter_mut().zip(out).for_each(|(word, solved)| *word |= *solved);
}
