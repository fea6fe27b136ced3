//! Solves a table front to back, a stage at a time. While one stage is solved, the stage before is
//! checksummed and written, and the stages before that are synced.

use std::fs::File;
use std::ops::Range;
use std::time::Instant;

use heapbase_solver::kernels::{Kernel, Recipe, Stages};
use rayon::ThreadPool;

use crate::error::Error;
use crate::event::{Event, Observer};
use crate::plan::Plan;
use crate::store::Checksums;
use crate::store::{Partial, Prefix, Writer, cache};

/// Writes the cells that `checksums` lacks, and gives it back with all entered.
pub fn solve(
    plan: &Plan,
    recipe: &dyn Recipe,
    partial: &Partial,
    checksums: Checksums,
    observer: &mut Observer,
) -> Result<Checksums, Error> {
    let (pool, stages) = (plan.pool()?, recipe.stages());
    let mut kernel = pool.install(|| recipe.build())?;
    let prefix = Prefix::new(partial, &plan.header.layout)?;
    std::thread::scope(|scope| {
        let mut writer = Writer::new(scope, plan, partial, checksums, stages.bytes(plan))?;
        let mut run =
            Run { plan, pool: &pool, kernel: &mut *kernel, prefix: &prefix, file: &partial.file, stages };
        let solved = run.replay(&writer, observer).and_then(|()| run.solve(&mut writer, observer));
        writer.close(solved)
    })
}

/// The end of a stage of at most `length` cells, if possible at a huge page of the file.
fn stage_end(plan: &Plan, start: u64, length: u64) -> u64 {
    const PAGE_BITS: u64 = 8 * cache::HUGE_PAGE_BYTES;
    let (header_bits, bits) = (8 * plan.header.layout.cells_offset, plan.bits());
    let page = (header_bits + (start + length) * bits) / PAGE_BITS * PAGE_BITS;
    Some(page.saturating_sub(header_bits) / bits).filter(|&end| end > start).unwrap_or(start + length)
}

struct Run<'a, 'k> {
    plan: &'a Plan,
    pool: &'a ThreadPool,
    kernel: &'a mut (dyn Kernel + 'k),
    prefix: &'a Prefix,
    file: &'a File,
    stages: Stages,
}

impl Run<'_, '_> {
    /// Rebuilds what the kernel remembers from the cells that earlier runs finished.
    fn replay(&mut self, writer: &Writer, observer: &mut Observer) -> Result<(), Error> {
        let (solved, longest) = (writer.solved(), self.stages.longest);
        let mut start = self.kernel.replay_start(solved);
        while start < solved {
            let end = solved.min(start + longest).min(self.kernel.stage_limit(start));
            let finished = self.prefix.all(writer);
            self.pool.install(|| self.kernel.replay(finished, start..end));
            observer.tell(Event::Checking)?;
            start = end;
        }
        Ok(())
    }

    fn solve(&mut self, writer: &mut Writer, observer: &mut Observer) -> Result<(), Error> {
        let (positions, bits) = (self.plan.index.positions(), u64::from(self.plan.header.encoding.bits));
        let buffer = || self.plan.buffer(self.stages.bytes(self.plan));
        let (mut solving, mut writing) = (buffer()?, buffer()?);
        let mut length = self.stages.first;
        let mut unwritten: Range<u64> = writer.solved()..writer.solved();
        let mut result = Ok(());

        while unwritten.end < positions && result.is_ok() {
            let start = unwritten.end;
            let unit = self.kernel.unit(start..positions.min(stage_end(self.plan, start, length)));
            let stage = unit.ranks.clone();
            // The stage before is written beside this stage, unless this stage reads the earlier stage's cells.
            let (finished, appender) =
                if unwritten.is_empty() || unit.read_limit() * bits > writer.settled_bytes() * 8 {
                    self.pool.install(|| writer.append(unwritten.clone(), writing.bytes()))?;
                    unwritten.start = start;
                    (self.prefix.all(writer), None)
                } else {
                    (self.prefix.settled(writer), Some(&mut *writer))
                };
            if self.pool.install(|| self.kernel.prepare(finished, start)) {
                result = observer.tell(Event::Progress { solved: start, positions });
                continue;
            }

            let (started, file) = (Instant::now(), self.file);
            let offset = |rank: u64| self.plan.header.layout.cells_offset + rank * bits / 8;
            let (mut written, mut solved) = (Ok(()), Ok(()));
            // What cannot be split comes first, so that the threads finish together.
            self.pool.scope_fifo(|scope| {
                if let Some(writer) = appender {
                    scope.spawn_fifo(|_| written = writer.append(unwritten.clone(), writing.bytes()));
                }
                for page in cache::pages(offset(stage.start)..offset(stage.end)) {
                    scope.spawn_fifo(move |_| cache::make_room(file, page));
                }
                scope.spawn_fifo(|_| solved = self.kernel.solve(finished, stage.clone(), solving.items()));
            });
            solved.map_err(Error::from).and(written)?;
            if stage.end == stage_end(self.plan, start, length) || started.elapsed() > Stages::TIME {
                length = self.stages.after(length, started.elapsed());
            }
            self.plan.faults.flip_bits(solving.items());
            std::mem::swap(&mut solving, &mut writing);
            unwritten = stage;
            self.plan.faults.pause();
            result = observer.tell(Event::Progress { solved: unwritten.end, positions });
        }
        self.pool.install(|| writer.append(unwritten.clone(), writing.bytes()))?;
        if unwritten.end == positions { Ok(()) } else { result }
    }
}
