//! One member's part in solving a table in shares.

use std::fs::File;
use std::ops::Range;
use std::path::Path;

use heapbase_solver::host::Buffer;
use heapbase_solver::kernels::waldo::{Columns, Holding, Outside, ShardKernel, Shards};
use heapbase_solver::schedule::Unit;
use rayon::ThreadPool;

use super::checkpoints::Checkpoints;
use super::seals::Seals;
use super::store::{Store, carve};
use super::{length, rounds};
use crate::cluster::{SharedFile, Team};
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::plan::Plan;
use crate::store::checkpoint::Mark;
use crate::store::{Checksums, cache};

pub struct Member<'a, 'env> {
    team: &'a Team<'a>,
    plan: &'a Plan,
    shards: &'a Shards,
    file: &'a dyn SharedFile,
    /// The same file, for hints to this machine's page cache.
    own: &'a File,
    path: &'a Path,
    pool: ThreadPool,
    kernel: Box<dyn ShardKernel + 'a>,
    store: Store,
    inbox: Buffer,
    out: Buffer,
    /// Only member 0 has the checksums.
    checksums: Option<&'a mut Checksums>,
    checkpoints: Checkpoints<'a, 'env>,
}

impl<'a, 'env> Member<'a, 'env> {
    /// Collective.
    pub fn new(
        team: &'a Team<'a>,
        plan: &'a Plan,
        shards: &'a Shards,
        (file, own, path): (&'a dyn SharedFile, &'a File, &'a Path),
        checksums: Option<&'a mut Checksums>,
        checkpoints: Checkpoints<'a, 'env>,
    ) -> Result<Self, Error> {
        // A round is as large on every member, since each works out what the others need.
        let threads = team.numbers(Ok(plan.threads as u64))?.into_iter().min().unwrap_or(1);
        let (round, kernel) = (rounds::bytes(threads as usize), shards.kernel());
        let build = || {
            let store = Store::new(plan, shards.tiers(team.members()), team.link.me())?;
            let (pool, inbox, out) = (plan.pool()?, plan.buffer(round)?, plan.buffer(round)?);
            Ok(Self {
                team,
                plan,
                shards,
                file,
                own,
                path,
                pool,
                kernel,
                store,
                inbox,
                out,
                checksums,
                checkpoints,
            })
        };
        team.agree(build())
    }

    /// Solves the slabs from the one that begins at `start`. Collective.
    pub fn solve(&mut self, start: u64, observer: &mut Observer) -> Result<(), Error> {
        let mut before = None;
        for columns in self.shards.tiers(self.team.members()).filter(|columns| columns.end() > start) {
            self.kernel.start_tier();
            match &before {
                Some(before) => self.store.take_over(self.team, before, &columns),
                None => self.load(&columns, start)?,
            }
            for slab in columns.slabs().filter(|slab| slab.start >= start) {
                self.solve_slab(&columns, slab, observer)?;
            }
            before = Some(columns);
        }
        Ok(())
    }

    /// Puts the cells on the disk once solving has ended with `solved`, and after an interruption saves a
    /// checkpoint of the slabs that are whole. Collective.
    pub fn close(self, solved: Result<(), Error>) -> Result<(), Error> {
        if !matches!(solved, Ok(()) | Err(Error::Interrupted)) {
            return solved;
        }
        self.team.agree(self.file.sync().map_err(Error::io("sync", self.path)))?;
        let save = solved.is_err().then(|| self.mark());
        self.team.agree(self.checkpoints.close(save)).and(solved)
    }

    fn mark(&self) -> Mark {
        self.checksums.as_ref().map(|checksums| checksums.mark.clone()).unwrap_or_default()
    }

    /// The bytes in a cell.
    fn width(&self) -> u64 {
        self.plan.bits() / 8
    }

    /// Reads this member's part of the first `solved` cells from the file.
    fn load(&mut self, columns: &Columns, solved: u64) -> Result<(), Error> {
        let (first, width) = (self.plan.header.layout.block_offset(0), self.width());
        let read =
            self.store.fill(columns, 0..solved, |rank, cells| self.file.read_at(cells, first + rank * width));
        self.team.agree(read.map_err(Error::io("read", self.path)))
    }

    fn solve_slab(
        &mut self,
        columns: &Columns,
        slab: Range<u64>,
        observer: &mut Observer,
    ) -> Result<(), Error> {
        let (me, width, positions) = (self.team.link.me(), self.width(), self.plan.positions());
        // All at once, since members that prepared in different rounds would wait for each other in turn.
        for held in columns.holdings(slab.clone()).filter(|held| held.owner == me) {
            self.pool.install(|| self.kernel.prepare(columns, self.store.bytes(), held.ranks.start));
        }
        let (mut seals, mut solved) = (Seals::new(slab.start * width..slab.end * width), slab.start);
        let capacity = self.inbox.bytes().len() as u64 / width;
        for round in rounds::of_slab(columns, slab.clone(), capacity, self.plan.tuning.stage) {
            let written = self.solve_round(columns, &round, &mut seals);
            solved += round.iter().flatten().map(|unit| length(&unit.ranks)).sum::<u64>();
            self.plan.faults.pause();
            let told = observer.tell(Event::Progress { solved, positions });
            self.checkpoints
                .agree(self.team, written.and(if solved == positions { Ok(()) } else { told }))?;
        }
        seals.gather(self.team.link, self.checksums.as_deref_mut(), slab.end);
        self.checkpoints.post(self.mark());
        Ok(())
    }

    /// Gives the runs of children of each of this member's units: the first parent of each, and where it
    /// is held. What comes from others is held in the inbox. Collective.
    fn fetch(&mut self, columns: &Columns, round: &[Vec<Unit>]) -> Vec<Vec<(u64, Holding)>> {
        let (me, store) = (self.team.link.me(), &self.store);
        let children = |unit: &'_ Unit| -> Vec<(u64, Holding)> {
            let of_run = |run: &Range<u64>| {
                let start = run.start;
                columns.holdings(run.clone()).map(move |held| (held.ranks.start - start, held))
            };
            unit.reads.iter().flat_map(of_run).collect()
        };
        let mut sends = Vec::new();
        for (member, units) in round.iter().enumerate().filter(|&(member, _)| member != me) {
            let mine = units.iter().flat_map(children).filter(|(_, held)| held.owner == me);
            sends.extend(mine.map(|(_, held)| (member, &store.bytes()[store.place(&held)])));
        }
        let (mut runs, mut wanted, mut filled): (Vec<_>, _, _) =
            (round[me].iter().map(children).collect(), Vec::new(), 0);
        for (_, held) in runs.iter_mut().flatten().filter(|(_, held)| held.owner != me) {
            held.at = filled;
            filled += length(&held.ranks);
            wanted.push((held.owner, store.place(held)));
        }
        self.team.exchange(sends, carve(self.inbox.items(), wanted));
        runs
    }

    fn solve_round(
        &mut self,
        columns: &Columns,
        round: &[Vec<Unit>],
        seals: &mut Seals,
    ) -> Result<(), Error> {
        let (me, width) = (self.team.link.me(), self.width());
        for (unit, runs) in round[me].iter().zip(self.fetch(columns, round)) {
            let outside = runs.iter().map(|(parent, held)| Outside {
                parents: *parent..parent + length(&held.ranks),
                cells: if held.owner == me { self.store.bytes() } else { self.inbox.bytes() },
                at: held.at,
            });
            let (outside, bytes): (Vec<_>, _) = (outside.collect(), (length(&unit.ranks) * width) as usize);
            self.pool.install(|| {
                self.kernel.solve(
                    columns,
                    self.store.bytes(),
                    unit.ranks.clone(),
                    &outside,
                    self.out.items(),
                );
                seals.add(unit.ranks.start * width, &self.out.bytes()[..bytes]);
            });
            let cells = &self.out.bytes()[..bytes];
            let offset = self.plan.header.layout.block_offset(0) + unit.ranks.start * width;
            // A unit lies in one chunk, so it has one place.
            let written = self.store.fill(columns, unit.ranks.clone(), |_, place| {
                place.copy_from_slice(cells);
                self.plan.faults.fill_disk(unit.ranks.end * width)?;
                self.file.write_at(cells, offset)
            });
            written.map_err(Error::io("write", self.path))?;
            cache::write_behind(self.own, offset, bytes as u64);
        }
        Ok(())
    }
}
