//! Checkpoints that hold nobody up. Once a slab is whole, every member syncs its own host's cells on
//! another thread. When all have done so, member 0 saves the mark of that slab.
//!
//! The members sync through the file system, since a sync through the link would stop the solving thread.
//! If the link still holds cells back, the next run finds that their checksums fail, and starts again.

use std::fs::File;
use std::io;
use std::path::Path;
use std::thread::{Builder, Scope, ScopedJoinHandle};

use crate::cluster::Team;
use crate::error::Error;
use crate::plan::Plan;
use crate::store::checkpoint::Mark;
use crate::store::{self, Partial, Syncer};

pub struct Checkpoints<'a, 'env> {
    scope: &'a Scope<'a, 'env>,
    file: &'a File,
    path: &'a Path,
    /// Only member 0 has the next two, and only member 0's marks mean anything.
    partial: Option<&'a Partial>,
    saver: Option<Syncer<'a>>,
    /// The mark that the members are syncing for, and this member's thread until its sync ends.
    syncing: Option<Mark>,
    thread: Option<ScopedJoinHandle<'a, io::Result<()>>>,
    /// The latest mark since.
    next: Option<Mark>,
}

impl<'a, 'env> Checkpoints<'a, 'env> {
    pub fn new(
        scope: &'a Scope<'a, 'env>,
        plan: &'a Plan,
        file: &'a File,
        path: &'a Path,
        partial: Option<&'a Partial>,
    ) -> Result<Self, Error> {
        // The members have opened the file by its name, which must still have been this run's.
        partial.map_or(Ok(()), Partial::confirm_owner)?;
        let saver = partial.map(|partial| Syncer::start(scope, plan, partial, 1)).transpose()?;
        Ok(Self { scope, file, path, partial, saver, syncing: None, thread: None, next: None })
    }

    /// Says that every member has written all of its cells up to `mark`.
    pub fn post(&mut self, mark: Mark) {
        self.next = Some(mark);
    }

    /// [Agrees](Team::agree) on `result`, and on whether this run still owns the file. Then moves the
    /// checkpoint in hand on. Collective.
    pub fn agree(&mut self, team: &Team, result: Result<(), Error>) -> Result<(), Error> {
        let owned = self.partial.map_or(Ok(()), Partial::confirm_owner);
        let mine = owned.and_then(|()| self.step()).and(result).map(|()| u64::from(self.thread.is_some()));
        let synced = !team.numbers(mine)?.contains(&1);
        let Some(mark) = self.syncing.take_if(|_| synced) else { return Ok(()) };
        team.agree(self.saver.as_mut().map_or(Ok(()), |saver| saver.post(mark, 0)))
    }

    /// Starts this member's sync if one is due, and ends it if it is done.
    fn step(&mut self) -> Result<(), Error> {
        let (file, failed) = (self.file, Error::io("sync", self.path));
        if self.syncing.is_none() && self.next.is_some() {
            self.syncing = self.next.take();
            self.thread =
                Some(Builder::new().spawn_scoped(self.scope, || store::sync(file)).map_err(&failed)?);
        }
        let Some(thread) = self.thread.take_if(|thread| thread.is_finished()) else { return Ok(()) };
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(&failed)
    }

    /// Ends, after saving any mark that is given. All members must have synced the cells before that.
    pub fn close(self, save: Option<Mark>) -> Result<(), Error> {
        let joined =
            self.thread.map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.unwrap_or(Ok(())).map_err(Error::io("sync", self.path))?;
        self.saver.map_or(Ok(()), |saver| saver.stop(save))
    }
}
