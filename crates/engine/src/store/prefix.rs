//! The finished start of the unfinished table, mapped for the kernels to read.
//!
//! Cells are written with system calls and never through the mapping. That spares a page fault
//! for each 4 KiB written, and makes a full disk an error where it would be a signal.

#![allow(unsafe_code)]

use heapbase_lookup::internal::Layout;
use memmap2::{MmapOptions, MmapRaw};

use super::Partial;
use crate::Error;

/// A mapping of the unfinished file.
pub struct Prefix {
    map: MmapRaw,
    /// Where the cells start.
    offset: u64,
}

impl Prefix {
    pub fn new(partial: &Partial, layout: &Layout) -> Result<Self, Error> {
        let map = MmapOptions::new().map_raw_read_only(&partial.file);
        let map = map.map_err(Error::io("map", &partial.path))?;
        // Cells that have left the memory are then read back in large pieces. Only a hint, so it may fail.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, offset: layout.cells_offset })
    }

    /// The first `length` bytes of cells.
    ///
    /// # Safety
    ///
    /// They must not be written while the slice is in use.
    pub unsafe fn bytes(&self, length: u64) -> &[u8] {
        let map = &self.map;
        assert!(self.offset + length <= map.len() as u64);
        // SAFETY: the range is within the mapping, which lives as long as `self`. The owner file keeps
        // other runs away, and a run that takes over neither cuts this file nor changes its finished cells. The
        // caller keeps this run from writing these bytes.
        unsafe { std::slice::from_raw_parts(map.as_ptr().add(self.offset as usize), length as usize) }
    }
}
