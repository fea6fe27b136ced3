//! The finished start of the unfinished table, mapped for the kernels to read.
//!
//! Cells are written with system calls and never through the mapping. That spares a page fault
//! for each 4 KiB written, and makes a full disk an error where it would be a signal.

#![allow(unsafe_code)]

use heapbase_lookup::internal::Layout;
use memmap2::{MmapOptions, MmapRaw};

use super::{Partial, Writer};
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

    /// All the cells that `writer` has written. Nothing more is written while they are in use.
    pub fn all<'a>(&'a self, writer: &'a Writer) -> &'a [u8] {
        // SAFETY: writing needs the writer, which stays borrowed.
        unsafe { self.bytes(writer.written_bytes()) }
    }

    /// The cells that `writer` will never write again.
    pub fn settled(&self, writer: &Writer) -> &[u8] {
        // SAFETY: a writer only appends, and writes again no byte but a last byte that is not full.
        unsafe { self.bytes(writer.settled_bytes()) }
    }

    /// The first `length` bytes of cells.
    ///
    /// # Safety
    ///
    /// Those bytes must not be written while the slice is in use.
    unsafe fn bytes(&self, length: u64) -> &[u8] {
        let map = &self.map;
        assert!(self.offset + length <= map.len() as u64);
        // SAFETY: the range is within the mapping, which lives as long as `self`. The owner file keeps
        // other runs away, and a run that takes over neither cuts this file nor changes its finished cells. The
        // caller keeps this run from writing these bytes.
        unsafe { std::slice::from_raw_parts(map.as_ptr().add(self.offset as usize), length as usize) }
    }
}
