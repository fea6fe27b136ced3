//! How much disk space there is for a table.

use std::fs::File;
use std::path::Path;

use super::checkpoint::with_suffix;
use super::disk;
use crate::Error;

/// What the file system has for a table.
pub struct DiskSpace {
    /// The bytes that the table can take: the free space, and what an earlier run reserved.
    pub bytes: u64,
    /// The bytes that an earlier run reserved.
    pub reserved: u64,
    /// Whether the file system keeps its files in memory.
    pub in_memory: bool,
}

pub fn disk_space(table: &Path) -> Result<DiskSpace, Error> {
    let folder = disk::folder_of(table).ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
    let free = fs4::available_space(folder).map_err(Error::io("find the free space in", folder))?;
    let partial = File::open(with_suffix(table, ".partial"));
    let reserved = partial.and_then(|file| fs4::FileExt::allocated_size(&file)).unwrap_or(0);
    Ok(DiskSpace { bytes: free.saturating_add(reserved), reserved, in_memory: disk::is_in_memory(folder) })
}
