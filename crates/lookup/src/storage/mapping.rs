//! Maps a table file into memory, and notices when another program writes over it.
//!
//! This is the crate's only `unsafe` code.

#![allow(unsafe_code)]

use std::borrow::Cow;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::Mmap;

use super::stamp::FileStamp;

/// The bytes of a whole table, reached in one step whoever owns them.
pub struct Bytes {
    view: *const [u8],
    owner: Owner,
}

enum Owner {
    File(Arc<Mapping>),
    Memory(Cow<'static, [u8]>),
}

// SAFETY: `view` is only a shared reference to the bytes of `owner`, which is `Send` and `Sync`.
unsafe impl Send for Bytes {}
// SAFETY: likewise.
unsafe impl Sync for Bytes {}

impl Bytes {
    pub fn mapped(mapping: Arc<Mapping>) -> Self {
        Self::owned_by(Owner::File(mapping))
    }

    pub fn in_memory(bytes: Cow<'static, [u8]>) -> Self {
        Self::owned_by(Owner::Memory(bytes))
    }

    fn owned_by(owner: Owner) -> Self {
        let view: *const [u8] = match &owner {
            Owner::File(mapping) => mapping.bytes(),
            Owner::Memory(bytes) => &**bytes,
        };
        Self { view, owner }
    }

    #[inline(always)]
    pub fn get(&self) -> &[u8] {
        // SAFETY: the bytes lie outside `self`, so they do not move with it. `owner` keeps them alive, and is
        // never changed.
        unsafe { &*self.view }
    }

    pub fn mapping(&self) -> Option<&Mapping> {
        match &self.owner {
            Owner::File(mapping) => Some(mapping),
            Owner::Memory(_) => None,
        }
    }
}

/// A mapped file.
pub struct Mapping {
    map: Mmap,
    /// The file's path, whatever the working directory becomes.
    path: PathBuf,
    stamp: FileStamp,
    /// Where the watched bytes start, and what they were.
    watched: Option<(usize, u32)>,
    rewritten: AtomicBool,
}

impl Mapping {
    /// Maps the regular file at `path`, for reading here and there.
    pub fn open(path: &Path) -> io::Result<Self> {
        // Opening a named pipe would wait for a writer.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
        }
        let file = File::open(path)?;
        let stamp = FileStamp::from(&file.metadata()?);
        // SAFETY: the bytes must not change while they are being read. heapbase writes a table read-only, and
        // replaces it by renaming another over it, which leaves the mapped one whole. If another program
        // writes to the file between two reads, the checks below stop the second. A write in the middle of a
        // read is the limit that `Table::open` states.
        let map = unsafe { Mmap::map(&file) }?;
        // A cold probe should read one page, not the megabytes around it. Only a hint, so it may fail.
        #[cfg(unix)]
        let _ = map.advise(memmap2::Advice::Random);
        Ok(Self { map, path: std::path::absolute(path)?, stamp, watched: None, rewritten: false.into() })
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.map
    }

    /// Has [`Mapping::header_changed`] watch the four bytes at `offset`: the checksum of the header.
    pub fn watch(&mut self, offset: usize) {
        let bytes = self.map.get(offset..).and_then(<[u8]>::first_chunk);
        self.watched = bytes.map(|&bytes| (offset, u32::from_ne_bytes(bytes)));
    }

    /// Whether the watched bytes have changed, or a rewrite was noticed earlier. It makes no system call.
    #[inline(always)]
    pub fn header_changed(&self) -> bool {
        #[repr(C, packed)]
        struct Unaligned(u32);

        self.rewritten.load(Relaxed)
            || self.watched.is_some_and(|(offset, expected)| {
                // SAFETY: `watch` found these four bytes within the mapping, and the type needs no alignment. The
                // read is volatile, since it looks for another program's write.
                let Unaligned(now) =
                    unsafe { self.map.as_ptr().add(offset).cast::<Unaligned>().read_volatile() };
                now != expected && self.note_rewrite()
            })
    }

    /// Whether the mapped file has been cut or written to. It asks the file system first, and so is safe after a cut.
    pub fn was_rewritten(&self) -> bool {
        FileStamp::of(&self.path).is_some_and(|now| now.is_rewrite_of(&self.stamp)) && self.note_rewrite()
            || self.header_changed()
    }

    /// Whether the path leads to anything but the mapped file as it was. It reads no mapped byte.
    pub fn is_out_of_date(&self) -> bool {
        self.rewritten.load(Relaxed) || FileStamp::of(&self.path) != Some(self.stamp)
    }

    /// Keeps every later read from the mapping, and gives true.
    #[cold]
    fn note_rewrite(&self) -> bool {
        self.rewritten.store(true, Relaxed);
        true
    }

    /// Asks for a stretch of the file to be read in now.
    pub fn read_ahead(&self, offset: usize, length: usize) {
        // Linux reads no more than its read-ahead window for one request, and that can be this small.
        const STEP: usize = 128 << 10;
        let end = self.map.len().min(offset + length);
        for from in (offset..end).step_by(STEP) {
            #[cfg(unix)]
            let _ = self.map.advise_range(memmap2::Advice::WillNeed, from, STEP.min(end - from));
            #[cfg(not(unix))]
            let _ = from;
        }
    }
}
