//! A table that is too large for one machine's memory. Each member keeps its own columns in a [store].
//!
//! A tier begins with all finished cells moving to the owners of their new columns. Its slabs are then
//! solved in [rounds]: each member receives the runs that its next units read, solves those units, and
//! writes them to the file. The checksums are gathered at the end of each slab, and a
//! [checkpoint](checkpoints) follows behind.

mod checkpoints;
mod file;
mod member;
mod rounds;
mod seals;
mod store;

use std::ops::Range;

use heapbase_lookup::internal::BLOCK_BYTES;
use heapbase_solver::kernels::waldo::Shards;

use self::checkpoints::Checkpoints;
pub use self::file::read_back;
use self::member::Member;
use super::team::Team;
use crate::error::Error;
use crate::event::Observer;
use crate::plan::Plan;
use crate::store::checkpoint::with_suffix;
use crate::store::{Checksums, Partial};

/// About how many times the work of one machine the members do together.
pub const OVERHEAD: f64 = 1.7;

/// The most memory that any of so many members takes. The last tier takes the most.
pub fn memory(plan: &Plan, shards: &Shards, members: usize) -> u64 {
    let (width, layout) = (plan.bits() / 8, &plan.header.layout);
    let mut tiers = shards.tiers(members).rev();
    let (Some(last), before) = (tiers.next(), tiers.next()) else { return 0 };
    let of_member = |(cells, &store): (u64, &u64)| cells * width + shards.memory(store);
    let most = store::capacities(before.as_ref(), &last).into_iter().zip(last.stores()).map(of_member).max();
    // Member 0 has the table's checksums, and a slab's twice over.
    let slab = last.slabs().next().map_or(0, |slab| length(&slab) * width / BLOCK_BYTES as u64);
    most.unwrap_or(0)
        + 2 * rounds::bytes(plan.threads).min(layout.cell_bytes)
        + 4 * (layout.blocks + 2 * slab)
}

fn length(ranks: &Range<u64>) -> u64 {
    ranks.end - ranks.start
}

/// Solves the table from its first `solved` cells on. Only member 0 has the `output`.
pub fn solve(
    team: &Team,
    plan: &Plan,
    shards: &Shards,
    solved: u64,
    mut output: Option<(&Partial, &mut Checksums)>,
    observer: &mut Observer,
) -> Result<(), Error> {
    let start = shards.slab_start(solved);
    if start == plan.positions() {
        return Ok(());
    }
    let path = with_suffix(&plan.path, ".partial");
    let begun = output.as_mut().map(|(partial, checksums)| begin(plan, partial, checksums, start));
    let own = file::open(team, &path, begun)?;
    let file = team.agree(team.link.open(&path).map_err(Error::io("open", &path)))?;

    let (partial, checksums) = output.unzip();
    std::thread::scope(|scope| {
        let checkpoints = team.agree(Checkpoints::new(scope, plan, &own, &path, partial))?;
        let mut member = Member::new(team, plan, shards, (&*file, &own, &path), checksums, checkpoints)?;
        let solved = member.solve(start, observer);
        member.close(solved)
    })
}

/// Takes the checksums back to `start`, and gives the file's token.
fn begin(plan: &Plan, partial: &Partial, checksums: &mut Checksums, start: u64) -> Result<Vec<u8>, Error> {
    let (header, width) = (&plan.header, plan.bits() as usize / 8);
    let (token, first) = (file::mark(partial)?, header.encoding.terminal(0).to_le_bytes());
    partial.write_at(&first[..width], header.layout.block_offset(0))?;
    partial.rewind(header, checksums, start)?;
    // NFS shows other hosts only what is synced or closed.
    crate::store::sync(&partial.file).map_err(Error::io("sync", &partial.path))?;
    Ok(token)
}
