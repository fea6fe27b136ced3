//! The record that vouches for the finished start of an unfinished table.
//!
//! It holds no line minima: they would include cells that were solved but lost.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use heapbase_lookup::internal::{Header, Likeness, MAX_HEADER_BYTES};
use serde::{Deserialize, Serialize};

use super::disk;

const MAGIC: &[u8] = b"heapbase checkpoint 2\n";
const MAX_BYTES: usize = MAX_HEADER_BYTES + (16 << 10);

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// How far a run has come.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    /// The positions whose cells are written.
    pub solved: u64,
    /// The cells in the last block so far, which has no checksum yet.
    pub tail: Vec<u8>,
    /// The CRC-32C of the checksums of the blocks before it.
    pub digest: u32,
}

/// A run's progress, with the checksums of its whole blocks.
///
/// They belong at the far end of the file, and are written last: NTFS would first fill all before
/// them with zeros.
#[derive(Debug, Default)]
pub struct Checksums {
    pub mark: Mark,
    pub checksums: Vec<[u8; 4]>,
}

impl Checksums {
    /// Adds the checksums of the next blocks.
    pub fn enter(&mut self, checksums: &[[u8; 4]]) {
        self.mark.digest = crc32c::crc32c_append(self.mark.digest, checksums.as_flattened());
        self.checksums.extend(checksums);
    }
}

pub fn checksum(block: &[u8]) -> [u8; 4] {
    crc32c::crc32c(block).to_le_bytes()
}

/// Tells a file from any that takes its name later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    bytes: u64,
    modified_nanos: u128,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let modified = metadata.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
        Some(Self { bytes: metadata.len(), modified_nanos: modified.as_nanos() })
    }
}

/// A checkpoint. Its file is a line of magic, this in bincode, and a CRC-32C of both.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The header that the table will have.
    pub(crate) header: Vec<u8>,
    /// The file that had the table's name, and that the run was allowed to replace.
    pub(crate) replaces: Option<Stamp>,
    pub(crate) mark: Mark,
}

fn config() -> impl bincode::config::Config {
    bincode::config::standard().with_limit::<MAX_BYTES>()
}

impl Checkpoint {
    /// The checkpoint in `bytes`; `None` if they are damaged.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (body, checksum) = bytes.split_last_chunk()?;
        let record =
            body.strip_prefix(MAGIC).filter(|_| crc32c::crc32c(body) == u32::from_le_bytes(*checksum))?;
        let (checkpoint, length) = bincode::serde::decode_from_slice(record, config()).ok()?;
        (length == record.len()).then_some(checkpoint)
    }

    /// Fails, with the reason, unless the cells are known to be those of the `wanted` table. The stored header may
    /// have other bytes: an earlier format version, or other comments in its rules.
    pub(crate) fn check_is_of(&self, wanted: &Header) -> Result<(), &'static str> {
        let stored = Header::decode(&self.header).map_err(|_| "is damaged, or from another release")?;
        let cells = |header: &Header| (header.domain.clone(), header.encoding, header.storage, header.layout);
        match stored.likeness(wanted) {
            Likeness::Same if cells(&stored) == cells(wanted) => Ok(()),
            Likeness::Same => Err("has another layout of cells"),
            Likeness::Unknown => Err("is of a game with no version, whose moves may have been edited"),
            Likeness::Different => Err("is of other rules"),
        }
    }

    /// The file's bytes.
    pub fn encode(&self) -> io::Result<Vec<u8>> {
        let mut bytes = MAGIC.to_vec();
        bincode::serde::encode_into_std_write(self, &mut bytes, config()).map_err(io::Error::other)?;
        bytes.extend(crc32c::crc32c(&bytes).to_le_bytes());
        Ok(bytes)
    }

    pub(crate) fn load(path: &Path) -> io::Result<Option<Self>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES as u64).read_to_end(&mut bytes)?;
        Ok(Self::decode(&bytes))
    }

    /// Replaces the checkpoint at `path` in one step.
    pub(crate) fn save(&self, path: &Path) -> io::Result<()> {
        let draft = with_suffix(path, ".new");
        let mut file = File::create(&draft)?;
        file.write_all(&self.encode()?)?;
        disk::sync(&file)?;
        fs::rename(draft, path)
    }

    /// Removes the checkpoint at `path`, and a draft that a killed run left.
    pub(crate) fn remove(path: &Path) {
        // One that stays is harmless: it is checked against the cells before it is used.
        _ = fs::remove_file(path);
        _ = fs::remove_file(with_suffix(path, ".new"));
    }
}
