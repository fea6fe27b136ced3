//! What the file system says of a file, by which a later change is noticed.

use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStamp {
    /// The device and the inode, on systems that have them.
    inode: Option<(u64, u64)>,
    bytes: u64,
    pub modified: Option<SystemTime>,
}

impl FileStamp {
    /// The stamp of the file that `path` leads to now; `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::from)
    }

    /// Whether this is the file of the `earlier` stamp, and has been written since. Without inodes, a file that
    /// took the other's name counts too.
    pub fn is_rewrite_of(&self, earlier: &Self) -> bool {
        self.inode == earlier.inode && self != earlier
    }
}

impl From<&Metadata> for FileStamp {
    fn from(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let inode = {
            use std::os::unix::fs::MetadataExt;
            Some((metadata.dev(), metadata.ino()))
        };
        #[cfg(not(unix))]
        let inode = None;
        Self { inode, bytes: metadata.len(), modified: metadata.modified().ok() }
    }
}
