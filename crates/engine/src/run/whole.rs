//! Stores a table that was made whole in memory: by a search, a proof or a quotient.

use std::path::PathBuf;

use heapbase_solver::Problem;
use heapbase_solver::simd::Vectors;

use super::generator::{Generator, Target};
use super::planning::Demand;
use crate::event::Observer;
use crate::machine::Machine;
use crate::plan::Plan;
use crate::{Error, Game, Table, store};

/// Writes the `table` of `game`, and gives its path and whether the file is new. What has the name already is kept,
/// replaced, set aside or refused just as by a generation.
pub fn store_whole(
    game: &dyn Game,
    table: &Table,
    (target, force): (&Target, bool),
    observer: &mut dyn FnMut(crate::Event<'_>) -> std::ops::ControlFlow<()>,
) -> Result<(PathBuf, bool), Error> {
    let (header, observer) = (table.info().header().clone(), &mut Observer(observer));
    let request = Generator { target: target.clone(), force, ..Generator::over(game, header.domain.clone()) };
    let path = target.path_of(&header);
    let problem =
        Problem { header, index: (), resources: Machine::resources(Some(1)), vectors: Vectors::best() };
    let (plan, demand) = (Plan { problem, path, faults: request.faults }, Demand { memory: 0, mapped: 0 });
    store::refuse_special_file(&plan.path)?;
    plan.check_disk_and_memory(demand)?;
    let claim = request.claim(&plan, demand, observer)?;
    let is_new = claim.is_some();
    if let Some(mut claim) = claim {
        claim.partial.restart()?;
        claim.partial.write_at(table.file_bytes(), 0)?;
        claim.finish(&plan, observer)?;
    }
    request.tidy_after(&plan, observer)?;
    Ok((plan.path, is_new))
}
