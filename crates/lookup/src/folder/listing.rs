//! A folder's `.hbt` files as the file system lists them, by which a later change is noticed.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{PoisonError, RwLock};
use std::time::Duration;
use std::{fs, io};

use crate::storage::FileStamp;

/// File systems round times down by up to this much, so a younger stamp may stay the same through another change.
const CLOCK_STEP: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub struct Listing {
    /// The files' names in order, with their stamps.
    pub files: Vec<(OsString, Option<FileStamp>)>,
    /// The folder's own stamp when it last had these files, if that stamp was old enough to be relied on.
    folder: RwLock<Option<FileStamp>>,
}

impl Listing {
    pub fn read(folder: &Path) -> io::Result<Self> {
        let is_settled =
            |stamp: &FileStamp| stamp.modified.and_then(|at| at.elapsed().ok()) > Some(CLOCK_STEP);
        let mut listing = Self { files: Vec::new(), folder: FileStamp::of(folder).filter(is_settled).into() };
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hbt")) {
                listing.files.push((entry.file_name(), FileStamp::of(&entry.path())));
            }
        }
        listing.files.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(listing)
    }

    /// Whether `folder` now has other `.hbt` files, or one of them has been written to.
    pub fn differs_from(&self, folder: &Path) -> bool {
        let now = Self::read(folder).unwrap_or_default();
        if now.files == self.files {
            *self.folder.write().unwrap_or_else(PoisonError::into_inner) = now.folder_stamp();
        }
        now.files != self.files
    }

    /// Whether no file can have been added to `folder`, renamed or removed. It takes one system call.
    pub fn has_same_names_as(&self, folder: &Path) -> bool {
        self.folder_stamp().is_some_and(|stamp| FileStamp::of(folder) == Some(stamp))
    }

    fn folder_stamp(&self) -> Option<FileStamp> {
        *self.folder.read().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn a_folder_that_comes_to_rest_is_not_listed_again() {
        let folder = tempfile::tempdir().unwrap();
        let (path, listing) = (folder.path(), Listing::read(folder.path()).unwrap());
        fs::File::open(path).unwrap().set_modified(SystemTime::now() - 2 * CLOCK_STEP).unwrap();
        assert!(!listing.has_same_names_as(path));
        assert!(!listing.differs_from(path));
        assert!(listing.has_same_names_as(path));

        fs::write(path.join("new.hbt"), "").unwrap();
        assert!(listing.differs_from(path) && !listing.has_same_names_as(path));
    }
}
