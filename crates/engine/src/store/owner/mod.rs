//! Which run may write a table: the run named in `NAME.owner`, a file that is created exclusively.
//!
//! File locks cannot decide that. On Lustre with `localflock`, or NFS with `nolock`, every host gets the lock.
//!
//! The owner counts a *heartbeat* in the file. Another run [takes over](takeover) at once if it sees that the
//! owner's process has ended, and otherwise when the heartbeat has stopped for long enough.
//!
//! A silent owner may only be suspended. So an owner changes the table's files only under a *lease*: for a short
//! time after it has read its own name in the owner file. A run that displaces a silent owner waits until any
//! lease has run out, and the old owner, on waking, finds another name there and stops.

mod record;
mod takeover;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::thread::{Builder, JoinHandle, sleep};
use std::time::{Duration, Instant, SystemTime};

use self::record::Record;
use self::takeover::Contender;
use super::{disk, write_at};
use crate::event::Observer;
use crate::{Error, Event};

/// More than any record has.
const MOST_BYTES: u64 = 4096;

#[derive(Clone, Copy)]
pub struct Timing {
    /// Between two looks of a run that waits.
    poll: Duration,
    /// Between two heartbeats.
    beat: Duration,
    lease: Duration,
    /// The silence after which this run may be taken over.
    patience: Duration,
}

impl Timing {
    pub const USUAL: Self = Self {
        poll: Duration::from_millis(100),
        beat: Duration::from_secs(1),
        lease: Duration::from_secs(1),
        patience: Duration::from_secs(30),
    };
}

/// This run's hold on an owner file. Dropping it removes the file.
pub struct Owner {
    path: PathBuf,
    me: Record,
    lease: Duration,
    /// When the lease began, by both clocks: the first stands still while a machine sleeps, and the second can
    /// be set back.
    leased: Mutex<Option<(Instant, SystemTime)>>,
    /// The heartbeat's thread, which ends when the sender is dropped.
    heart: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Owner {
    /// Waits until the owner file at `path` is this run's.
    pub fn acquire(path: PathBuf, timing: Timing, observer: &mut Observer) -> Result<Self, Error> {
        let me = Record::new(timing.patience);
        let failed = Error::io("write a table in the folder", disk::folder_of(&path));
        let (mut contender, mut explained) = (Contender::new(&me), false);
        while !contender.try_for(&path).map_err(&failed)? {
            observer.tell(Event::Waiting)?;
            if let Some(rival) = contender.rival(&path).filter(|rival| !explained && !rival.is_beside(&me)) {
                let text = format!(
                    "{} names process {} on {}; this run takes over if that one is silent for {:?}",
                    path.display(),
                    rival.process,
                    rival.host.escape_debug(),
                    rival.patience
                );
                observer.tell(Event::Notice { text: &text })?;
                explained = true;
            }
            sleep(timing.poll);
        }
        let must_outwait_lease = contender.displaced_silent_run;

        let (stop, stopped) = channel();
        let (beaten, record) = (path.clone(), me.clone());
        let heart = Builder::new().spawn(move || {
            let is_due = |_: &u64| stopped.recv_timeout(timing.beat) == Err(RecvTimeoutError::Timeout);
            // If every beat fails, another run may take over, and `confirm` then stops this one.
            (1..).take_while(is_due).for_each(|count| _ = beat(&beaten, &record, count));
        });
        let mut owner =
            Self { path: path.clone(), me, lease: timing.lease, leased: Mutex::new(None), heart: None };
        owner.heart = Some((stop, heart.map_err(Error::io("start a thread for", &path))?));
        if must_outwait_lease {
            // The second lease is for a write that began as the first ran out.
            sleep(2 * timing.lease);
        }
        Ok(owner)
    }

    /// Fails unless this run holds a lease, which it renews if need be. Call this just before each change.
    pub fn confirm(&self) -> io::Result<()> {
        let is_valid = |(steady, wall): (Instant, SystemTime)| {
            steady.elapsed() < self.lease && wall.elapsed().is_ok_and(|elapsed| elapsed < self.lease)
        };
        let mut leased = self.leased.lock().unwrap_or_else(PoisonError::into_inner);
        // The process may be suspended during the read, so the lease counts from before the read.
        while !leased.is_some_and(is_valid) {
            let now = (Instant::now(), SystemTime::now());
            if !read_text(&self.path)?.is_some_and(|text| self.me.is_in(&text)) {
                return Err(io::Error::other(format!(
                    "another run has taken over, or {} was removed; this run stops, and changes nothing more",
                    self.path.display()
                )));
            }
            *leased = Some(now);
        }
        Ok(())
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        if let Some((stop, heart)) = self.heart.take() {
            drop(stop);
            _ = heart.join();
        }
        if self.confirm().is_ok() {
            _ = fs::remove_file(&self.path);
        }
    }
}

/// Counts a heartbeat, unless the file is another run's. NFS shows other hosts a write once the file is closed.
fn beat(path: &Path, me: &Record, count: u64) -> io::Result<()> {
    let file = File::options().read(true).write(true).open(path)?;
    if me.is_in(&text_of(&file)?) { write_at(&file, me.text(count).as_bytes(), 0) } else { Ok(()) }
}

/// The owner file's text, if the file exists. NFS asks its server for changes only when a file is opened.
fn read_text(path: &Path) -> io::Result<Option<String>> {
    match File::open(path).and_then(|file| text_of(&file)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::StaleNetworkFileHandle) => {
            Ok(None)
        }
        read => read.map(Some),
    }
}

fn text_of(file: &File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
