//! The unfinished table: `NAME.partial`, locked by the run that writes it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use heapbase_lookup::internal::{BLOCK_BYTES, Header, Layout};

use super::checkpoint::{Checkpoint, Ledger, Mark, Stamp, checksum, with_suffix};
use super::disk;
use super::positional::{read_at, write_at};
use crate::event::Observer;
use crate::{Error, Event};

const LOCK_POLL: Duration = Duration::from_millis(100);
/// Finished blocks are checked this many at a time.
pub const CHECK_BLOCKS: u64 = 2048;

/// Gives the ledger of the first so many blocks, as they are in the file.
pub type ReadBack<'a> = dyn FnMut(&Partial, u64, &mut Observer) -> Result<Ledger, Error> + 'a;

/// The checksums of these blocks, as they are in the file.
pub fn checksums(file: &File, layout: &Layout, blocks: Range<u64>) -> io::Result<Vec<[u8; 4]>> {
    let length = (blocks.end - blocks.start) as usize * BLOCK_BYTES;
    Ok(read_at(file, length, layout.block_offset(blocks.start))?.chunks(BLOCK_BYTES).map(checksum).collect())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// What the file system has for a table.
pub struct Room {
    /// The bytes that it can take: the free space, and what an earlier run reserved.
    pub bytes: u64,
    /// Those that an earlier run reserved.
    pub reserved: u64,
    /// Whether they are memory.
    pub in_memory: bool,
}

pub fn disk_room(path: &Path) -> Result<Room, Error> {
    let folder = folder_of(path).ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
    let free = fs4::available_space(folder).map_err(Error::io("find the free space in", folder))?;
    let partial = File::open(with_suffix(path, ".partial"));
    let reserved = partial.and_then(|file| fs4::FileExt::allocated_size(&file)).unwrap_or(0);
    Ok(Room { bytes: free.saturating_add(reserved), reserved, in_memory: disk::is_in_memory(folder) })
}

/// Whether an unfinished run of this request was allowed to replace the very file at `table`.
pub fn is_being_replaced(table: &Path, header: &Header) -> bool {
    let checkpoint = Checkpoint::load(&with_suffix(table, ".checkpoint")).ok().flatten();
    checkpoint.is_some_and(|saved| saved.header == header.encode() && saved.replaces == Stamp::of(table))
}

/// The right to write one table. If it is dropped with no checkpoint to carry on from, the
/// unfinished file is removed.
pub struct Partial {
    pub file: File,
    pub path: PathBuf,
    pub checkpoint: PathBuf,
    /// The file that has the table's name now.
    pub replaces: Option<Stamp>,
    table: PathBuf,
    renamed: bool,
    /// The lock that stands in for the file's own, once that is [lent](Partial::lend).
    stand_in: Option<File>,
}

impl Partial {
    /// Takes the lock, waiting for any run that has it. The lock ends with its process.
    pub fn lock(table: &Path, observer: &mut Observer) -> Result<Self, Error> {
        let (path, folder) = (with_suffix(table, ".partial"), folder_of(table));
        fs::create_dir_all(folder).map_err(Error::io("make the folder", folder))?;
        loop {
            let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
            let file = file.map_err(Error::io("write a table in the folder", folder))?;
            match file.try_lock().and_then(|()| check_stand_in(table)) {
                // The run before may have renamed or removed the file between our open and our lock.
                Ok(()) if !names(&path, &file).map_err(Error::io("lock", &path))? => continue,
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    observer.tell(Event::Waiting)?;
                    std::thread::sleep(LOCK_POLL);
                    continue;
                }
                Err(TryLockError::Error(cause)) if disk::is_unsupported(&cause) => {
                    let text =
                        format!("{} has no locks, so start no second run on this file", folder.display());
                    observer.tell(Event::Notice { text: &text })?;
                }
                Err(TryLockError::Error(cause)) => return Err(Error::io("lock", &path)(cause)),
            }
            let checkpoint = with_suffix(table, ".checkpoint");
            let (replaces, table) = (Stamp::of(table), table.to_owned());
            return Ok(Self { file, path, checkpoint, replaces, table, renamed: false, stand_in: None });
        }
    }

    /// Frees the file for other machines to write, and holds `NAME.partial.lock` in its place. On NFS, MPI-IO
    /// locks the bytes that it writes, and would wait for this run's own lock.
    pub fn lend(&mut self) -> Result<(), Error> {
        let path = with_suffix(&self.table, ".partial.lock");
        let stand_in = self.stand_in.insert(File::create(&path).map_err(Error::io("write", &path))?);
        disk::unless_unsupported(stand_in.lock().and_then(|()| self.file.unlock()))
            .map_err(Error::io("lock", &path))
    }

    /// Makes `ledger` that of the first `solved` cells, which are in the file and fill whole bytes.
    pub fn rewind(&self, header: &Header, ledger: &mut Ledger, solved: u64) -> Result<(), Error> {
        let bytes = solved * u64::from(header.encoding.bits) / 8;
        let (whole, rest) = (bytes / BLOCK_BYTES as u64, bytes as usize % BLOCK_BYTES);
        let tail = read_at(&self.file, rest, header.layout.block_offset(whole))
            .map_err(Error::io("read", &self.path))?;
        let old = std::mem::replace(
            ledger,
            Ledger { mark: Mark { solved, tail, digest: 0 }, checksums: Vec::new() },
        );
        ledger.enter(&old.checksums[..whole as usize]);
        Ok(())
    }

    /// Finds where to carry on from. A run that starts afresh reserves the whole file's space.
    pub fn prepare(
        &mut self,
        header: &Header,
        afresh: bool,
        read_back: &mut ReadBack,
        observer: &mut Observer,
    ) -> Result<Ledger, Error> {
        if !afresh && self.checkpoint.exists() {
            match self.recover(header, read_back, observer)? {
                Ok(ledger) => return Ok(ledger),
                Err(fault) => {
                    let reason =
                        format!("the checkpoint {} {fault}; starting again", self.checkpoint.display());
                    observer.tell(Event::Discarded { reason: &reason })?;
                }
            }
        }
        let failed = Error::io("reserve space for", &self.path);
        Checkpoint::remove(&self.checkpoint);
        // Cutting even an empty file makes ext4 flush all of it on closing.
        if self.file.metadata().map_err(&failed)?.len() > 0 {
            self.file.set_len(0).map_err(&failed)?;
        }
        disk::reserve(&self.file, header.layout.file_bytes).map_err(&failed)?;
        Ok(Ledger::default())
    }

    /// Records that all up to `mark` is on the disk.
    pub fn save(&self, header: &Header, mark: Mark) -> Result<(), Error> {
        let checkpoint = Checkpoint { header: header.encode(), replaces: self.replaces, mark };
        checkpoint.save(&self.checkpoint).map_err(Error::io("write", &self.checkpoint))
    }

    /// The checkpoint's progress if it, and every cell that it vouches for, holds; else the fault.
    fn recover(
        &self,
        header: &Header,
        read_back: &mut ReadBack,
        observer: &mut Observer,
    ) -> Result<Result<Ledger, &'static str>, Error> {
        let loaded = Checkpoint::load(&self.checkpoint).map_err(Error::io("read", &self.checkpoint))?;
        let Some(Checkpoint { header: wanted, mark, .. }) = loaded else {
            return Ok(Err("is damaged, or from another release"));
        };
        if wanted != header.encode() {
            return Ok(Err("is of other rules"));
        }
        let (layout, bits) = (header.layout, u64::from(header.encoding.bits));
        let whole = mark.solved.min(layout.positions) * bits / (8 * BLOCK_BYTES as u64);
        if mark.solved > layout.positions
            || mark.tail.len() as u64 + whole * BLOCK_BYTES as u64 != (mark.solved * bits).div_ceil(8)
        {
            return Ok(Err("is damaged"));
        }
        let failed = Error::io("read", &self.path);
        if self.file.metadata().map_err(&failed)?.len() != layout.file_bytes {
            return Ok(Err("vouches for cells that are missing"));
        }
        let ledger = read_back(self, whole, observer)?;
        if ledger.mark.digest != mark.digest {
            return Ok(Err("vouches for cells that are damaged"));
        }
        write_at(&self.file, &mark.tail, layout.block_offset(whole))
            .map_err(Error::io("write", &self.path))?;
        Ok(Ok(Ledger { mark, ..ledger }))
    }

    /// The ledger of the first so many blocks, as they are in the file.
    pub fn read_back(&self, layout: &Layout, blocks: u64, observer: &mut Observer) -> Result<Ledger, Error> {
        let mut ledger = Ledger::default();
        for first in (0..blocks).step_by(CHECK_BLOCKS as usize) {
            let sums = checksums(&self.file, layout, first..blocks.min(first + CHECK_BLOCKS));
            ledger.enter(&sums.map_err(Error::io("read", &self.path))?);
            observer.tell(Event::Checking)?;
        }
        Ok(ledger)
    }

    /// Writes the checksums, once all cells are written. The last block is filled with zeros.
    pub fn seal(&self, layout: &Layout, mut ledger: Ledger) -> Result<(), Error> {
        debug_assert_eq!(ledger.mark.solved, layout.positions);
        let mut last = std::mem::take(&mut ledger.mark.tail);
        last.resize(BLOCK_BYTES, 0);
        let failed = Error::io("write", &self.path);
        if (ledger.checksums.len() as u64) < layout.blocks {
            write_at(&self.file, &last, layout.block_offset(layout.blocks - 1)).map_err(&failed)?;
            ledger.enter(&[checksum(&last)]);
        }
        write_at(&self.file, ledger.checksums.as_flattened(), layout.checksums_offset).map_err(&failed)
    }

    /// Writes the header, which makes the file a table, syncs it, and gives it the table's name.
    pub fn finish(mut self, header: &Header) -> Result<(), Error> {
        let written = write_at(&self.file, &header.encode(), 0).and_then(|()| disk::sync(&self.file));
        written.map_err(Error::io("write", &self.path))?;
        fs::rename(&self.path, &self.table).map_err(Error::io("put the table at", &self.table))?;
        self.renamed = true;
        Checkpoint::remove(&self.checkpoint);
        let folder = folder_of(&self.table);
        disk::sync_folder(folder).map_err(Error::io("sync", folder))
    }

    /// Removes the unfinished file and its checkpoint.
    pub fn discard(self) {
        Checkpoint::remove(&self.checkpoint);
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        if !self.renamed && !self.checkpoint.exists() {
            _ = fs::remove_file(&self.path);
        }
        if self.stand_in.is_some() {
            _ = fs::remove_file(with_suffix(&self.table, ".partial.lock"));
        }
    }
}

/// Fails if a run that has lent the file is alive. Else removes any lock that a killed one left.
fn check_stand_in(table: &Path) -> Result<(), TryLockError> {
    let path = with_suffix(table, ".partial.lock");
    let Ok(stand_in) = File::options().write(true).open(&path) else { return Ok(()) };
    stand_in.try_lock().map(|()| _ = fs::remove_file(&path))
}

/// Whether `path` still leads to `file`.
fn names(path: &Path, file: &File) -> io::Result<bool> {
    let held = same_file::Handle::from_file(file.try_clone()?)?;
    Ok(same_file::Handle::from_path(path).is_ok_and(|named| named == held))
}
