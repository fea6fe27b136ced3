//! A table that takes too long on one machine. Every member keeps all of it in memory.
//!
//! The members divide each stage, by the [levels] of its wavefront or, in a domain that has none, by
//! taking [turns], and send each other what they solved. Member 0 writes the file as any run does.

mod levels;
mod turns;

use std::ops::Range;
use std::time::Instant;

use heapbase_solver::host::Buffer;
use heapbase_solver::kernels::{Kernel, Recipe, Stages};
use heapbase_solver::schedule::Wavefront;
use rayon::ThreadPool;

use super::team::Team;
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::plan::Plan;
use crate::store::{Checksums, Partial, Writer, read_at};

/// A tile should take at least about as long to solve as a message takes to cross a network.
const TILE_SECONDS: f64 = 100e-6;
/// About how many times the work of one machine the members do together.
const OVERHEAD: f64 = 1.3;
/// Finished cells are handed out this many bytes at a time.
const LOAD_BYTES: u64 = 16 << 20;

/// Whether members can divide the table with this recipe.
pub fn serves(plan: &Plan, recipe: &dyn Recipe) -> bool {
    if has_levels(plan) { recipe.is_stateless() } else { recipe.anticipates() }
}

fn has_levels(plan: &Plan) -> bool {
    Wavefront::of(&plan.index, 1, 1).is_some()
}

/// About how many times faster than one thread the members are, with so many threads in all.
pub fn speedup(plan: &Plan, all_threads: usize) -> f64 {
    let serial = if has_levels(plan) { 0.0 } else { turns::SERIAL };
    1.0 / (OVERHEAD / all_threads as f64 + serial)
}

/// The memory of each member. `recipe` is for one thread.
pub fn memory(plan: &Plan, recipe: &dyn Recipe, all_threads: usize) -> u64 {
    let kernels = plan.threads as u64 * (recipe.memory() + recipe.stages().bytes(plan));
    plan.header.layout.file_bytes + kernels + 3 * stages(plan, all_threads).bytes(plan)
}

fn stages(plan: &Plan, all_threads: usize) -> Stages {
    Stages::new(&plan.on_threads(all_threads), 8 << 20, 32).cautious()
}

/// Solves the table from its first `solved` cells on. Only member 0 has the `output`, and gets
/// the checksums back.
pub fn solve(
    team: &Team,
    plan: &Plan,
    recipe: &dyn Recipe,
    solved: u64,
    output: Option<(&Partial, Checksums)>,
    observer: &mut Observer,
) -> Result<Option<Checksums>, Error> {
    debug_assert!(serves(plan, recipe));
    let threads = team.numbers(Ok(plan.threads as u64))?;
    let stages = stages(plan, threads.iter().sum::<u64>() as usize);
    let grain = || (TILE_SECONDS * plan.positions() as f64 / recipe.seconds()).clamp(16.0, 1e6) as u64;
    let grain = team.numbers(Ok(plan.tuning.grain.unwrap_or_else(grain)))?[0];
    // Members may have chosen different kernels, and must still cut the same tiles.
    let longest = team.numbers(Ok(recipe.stages().longest))?.into_iter().min().unwrap_or(1);
    let build = || {
        let pool = plan.pool()?;
        let worker = |_| Ok((recipe.build()?, plan.buffer(recipe.stages().bytes(plan))?));
        let workers = pool.install(|| (0..plan.threads).map(worker).collect::<Result<_, Error>>())?;
        let table = plan.buffer(plan.header.layout.cell_bytes)?;
        Ok(Member { team, plan, threads, pool, workers, grain, longest, table, helped: false })
    };
    let mut member = team.agree(build())?;
    member.load(solved, output.as_ref().map(|&(partial, _)| partial))?;

    let Some((partial, checksums)) = output else {
        return member.solve(solved, stages, |_, _| Ok(())).map(|()| None);
    };
    std::thread::scope(|scope| {
        let mut writer = Writer::new(scope, plan, partial, checksums, stages.bytes(plan));
        let solved = member.solve(solved, stages, |stage, cells| match &mut writer {
            Ok(writer) => {
                writer.append(stage.clone(), cells)?;
                observer.tell(Event::Progress { solved: stage.end, positions: plan.positions() })
            }
            Err(error) => Err(std::mem::replace(error, Error::Interrupted)),
        });
        if solved.is_ok() && !member.helped {
            let text =
                "no two parts of this table could be solved at once, so it gained nothing from more ranks";
            _ = observer.tell(Event::Notice { text });
        }
        match writer {
            Ok(writer) => writer.close(solved).map(Some),
            Err(error) => solved.and(Err(error)),
        }
    })
}

struct Member<'a> {
    team: &'a Team<'a>,
    plan: &'a Plan,
    /// The threads of each member.
    threads: Vec<u64>,
    pool: ThreadPool,
    /// For each thread, a kernel and its output, of at most `longest` positions.
    workers: Vec<(Box<dyn Kernel + 'a>, Buffer)>,
    longest: u64,
    grain: u64,
    /// A cell is zero until it is solved.
    table: Buffer,
    /// Whether any member but the first has solved something.
    helped: bool,
}

/// The bytes that hold a range of cells as a kernel gives them.
fn bytes_of(ranks: &Range<u64>, bits: u64) -> Range<usize> {
    let first = if bits == 1 { ranks.start / 64 * 64 } else { ranks.start };
    (first * bits / 8) as usize..(ranks.end * bits).div_ceil(8) as usize
}

impl Member<'_> {
    /// Hands everybody the cells that earlier runs finished.
    fn load(&mut self, solved: u64, partial: Option<&Partial>) -> Result<(), Error> {
        let (bits, first) = (self.plan.bits(), self.plan.header.layout.block_offset(0));
        let end = (solved * bits).div_ceil(8);
        for start in (0..end).step_by(LOAD_BYTES as usize) {
            let length = LOAD_BYTES.min(end - start) as usize;
            let read = |partial: &Partial| {
                read_at(&partial.file, length, first + start).map_err(Error::io("read", &partial.path))
            };
            let cells = self.team.pool(partial.map_or(Ok(Vec::new()), read))?;
            self.table.items()[start as usize..][..length].copy_from_slice(&cells[0]);
        }
        Ok(())
    }

    /// Solves stage after stage, and gives each to `finish`.
    fn solve(
        &mut self,
        mut start: u64,
        stages: Stages,
        mut finish: impl FnMut(Range<u64>, &[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (positions, all_threads) = (self.plan.positions(), self.threads.iter().sum::<u64>() as usize);
        let wavefront = Wavefront::of(&self.plan.index, all_threads, self.grain);
        let (mut length, mut finished) = (stages.first, Ok(()));
        while start < positions {
            length = self.team.numbers(finished.map(|()| length))?[0];
            let (stage, started) = (start..positions.min(start + length), Instant::now());
            match &wavefront {
                Some(wavefront) => self.solve_levels(wavefront.levels(stage.clone()))?,
                None => self.take_turns(stage.clone())?,
            }
            length = stages.after(length, started.elapsed());
            self.plan.faults.pause();
            finished = finish(stage.clone(), &self.table.bytes()[bytes_of(&stage, self.plan.bits())]);
            start = stage.end;
        }
        self.team.agree(
            finished.or_else(|error| if matches!(error, Error::Interrupted) { Ok(()) } else { Err(error) }),
        )
    }

    /// Puts in the table the cells of `tiles`, which follow each other in `message`.
    fn take_in(&mut self, tiles: &[Range<u64>], mut message: &[u8]) {
        let bits = self.plan.bits();
        for tile in tiles {
            let cells = message.split_off(..bytes_of(tile, bits).len()).unwrap_or_default();
            place(self.table.items(), tile, bits, cells);
        }
    }
}

/// The bytes of `table` up to the cell at `rank`.
fn before(table: &Buffer, rank: u64, bits: u64) -> &[u8] {
    &table.bytes()[..(rank * bits).div_ceil(8) as usize]
}

/// Puts the cells of `tile`, as a kernel gives them, in `table`.
fn place(table: &mut [u8], tile: &Range<u64>, bits: u64, cells: &[u8]) {
    let bytes = bytes_of(tile, bits);
    if bits > 1 {
        return table[bytes].copy_from_slice(cells);
    }
    for (byte, cells) in bytes.zip(cells) {
        let below = |rank: u64| (1u16 << rank.saturating_sub(8 * byte as u64).min(8)) - 1;
        table[byte] |= cells & (below(tile.end) & !below(tile.start)) as u8;
    }
}
