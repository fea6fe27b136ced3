//! The unfinished table, `NAME.partial`: how a run gets the file, changes it, and turns it into the table.
//!
//! Each change first confirms that this run is still the [owner](super::owner). A run that starts afresh
//! also takes a new file, so that a former owner's write which was already under way cannot reach it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use heapbase_lookup::internal::Header;

use super::checkpoint::{Checkpoint, Mark, Stamp, with_suffix};
use super::owner::{Owner, Timing};
use super::{disk, positional};
use crate::Error;
use crate::event::Observer;

/// Whether an unfinished run of this request was allowed to replace the very file at `table`.
pub fn is_being_replaced(table: &Path, header: &Header) -> bool {
    let checkpoint = Checkpoint::load(&with_suffix(table, ".checkpoint")).ok().flatten();
    checkpoint.is_some_and(|saved| saved.check_is_of(header).is_ok() && saved.replaces == Stamp::of(table))
}

/// The right to write one table. Dropping it removes the unfinished file, unless there is a checkpoint to
/// carry on from.
pub struct Partial {
    /// For reading and syncing. Changes go through the methods.
    pub file: File,
    pub path: PathBuf,
    pub checkpoint: PathBuf,
    /// The file that has the table's name now.
    pub replaces: Option<Stamp>,
    table: PathBuf,
    owner: Owner,
}

impl Partial {
    /// Becomes the owner of the table's files, waiting for any run that owns them.
    pub fn lock(table: &Path, observer: &mut Observer) -> Result<Self, Error> {
        let (path, folder) = (with_suffix(table, ".partial"), disk::folder_of(table));
        fs::create_dir_all(folder).map_err(Error::io("make the folder", folder))?;
        let owner = Owner::acquire(with_suffix(table, ".owner"), Timing::USUAL, observer)?;
        let file = open(&path).map_err(Error::io("write", &path))?;
        let (checkpoint, replaces) = (with_suffix(table, ".checkpoint"), Stamp::of(table));
        Ok(Self { file, path, checkpoint, replaces, table: table.to_owned(), owner })
    }

    /// Fails if another run has taken the files over.
    pub fn confirm_owner(&self) -> Result<(), Error> {
        self.owner.confirm().map_err(Error::io("write", &self.path))
    }

    pub fn write_at(&self, bytes: &[u8], offset: u64) -> Result<(), Error> {
        self.confirm_owner()?;
        positional::write_at(&self.file, bytes, offset).map_err(Error::io("write", &self.path))
    }

    /// Gives up the checkpoint and all that is written, and goes on with an empty file.
    pub fn restart(&mut self) -> Result<(), Error> {
        self.confirm_owner()?;
        Checkpoint::remove(&self.checkpoint);
        let failed = Error::io("write", &self.path);
        let written = self.file.metadata().map_err(&failed)?;
        self.confirm_owner()?;
        if cfg!(windows) {
            // Windows may keep a removed file's name taken for as long as the file is open.
            self.file.set_len(0).map_err(&failed)?;
        } else if written.len() > 0 {
            self.file = fs::remove_file(&self.path).and_then(|()| open(&self.path)).map_err(&failed)?;
            // Some file systems have no permissions to set.
            _ = self.file.set_permissions(written.permissions());
        }
        Ok(())
    }

    /// Records that all cells up to `mark` are on the disk.
    pub fn save(&self, header: &Header, mark: Mark) -> Result<(), Error> {
        self.confirm_owner()?;
        let checkpoint = Checkpoint { header: header.encode(), replaces: self.replaces, mark };
        checkpoint.save(&self.checkpoint).map_err(Error::io("write", &self.checkpoint))
    }

    /// Writes the header, which makes the file a table. Then syncs the file, and gives it the table's name.
    ///
    /// The table is read-only, so that `cp` or a shell's `>` cannot change it under a reader.
    pub fn finish(self, header: &Header) -> Result<(), Error> {
        self.write_at(&header.encode(), 0)?;
        disk::sync(&self.file).map_err(Error::io("write", &self.path))?;
        let failed = Error::io("put the table at", &self.table);
        if !is_named(&self.file, &self.path).map_err(&failed)? {
            return Err(failed(io::Error::other("its unfinished file has been removed or replaced")));
        }
        self.confirm_owner()?;
        disk::replace(&self.path, &self.table).map_err(&failed)?;
        disk::make_read_only(&self.file);
        self.remove_checkpoint();
        let folder = disk::folder_of(&self.table);
        disk::sync_folder(folder).map_err(Error::io("sync", folder))
    }

    /// Removes the unfinished file and its checkpoint.
    pub fn discard(self) {
        self.remove_checkpoint();
    }

    fn remove_checkpoint(&self) {
        if self.owner.confirm().is_ok() {
            Checkpoint::remove(&self.checkpoint);
        }
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        if !self.checkpoint.exists() && self.owner.confirm().is_ok() {
            _ = fs::remove_file(&self.path);
        }
    }
}

fn open(path: &Path) -> io::Result<File> {
    // Compression gives the unfinished file the permissions of a read-only table, and may have been killed.
    disk::make_writable(path);
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Whether `path` still leads to `file`.
fn is_named(file: &File, path: &Path) -> io::Result<bool> {
    let held = same_file::Handle::from_file(file.try_clone()?)?;
    Ok(same_file::Handle::from_path(path).is_ok_and(|named| named == held))
}
