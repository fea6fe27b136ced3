//! One table: opening it and checking it.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heapbase_core::domain::{MAX_POSITIONS, Ranking};
use heapbase_core::game::needs_search;
use heapbase_core::text::grouped;
use heapbase_core::{Game, Rules};

use super::game::stored_rules;
use super::info::Info;
use crate::error::{Error, ErrorKind};
use crate::faults::{damaged, unreadable};
use crate::format::header::Header;
use crate::format::record::Unreadable;
use crate::kinds::{self, Kind, Plain};
use crate::storage::{Bytes, Fault, Mapping, Payload, ensure_memory};

/// The value of every position of one game, up to some size.
///
/// Every method takes `&self`, and is safe from many threads.
pub struct Table {
    info: Info,
    path: Option<PathBuf>,
    /// The file, unless the table was read from bytes.
    pub(super) mapping: Option<Arc<Mapping>>,
    pub(super) kind: Arc<dyn Kind>,
    /// The kind's plain cells, which are read without calling it.
    pub(super) plain: Option<Arc<Plain>>,
    pub(super) game: Option<Arc<dyn Game>>,
    pub(super) rules: Option<Rules>,
}

impl Table {
    /// Maps a table file. This reads the header and little else, however large the table.
    ///
    /// The file may be deleted or generated again while it is open, and the table keeps answering. If another
    /// program writes over the file, as `cp` does, the table fails with [`ErrorKind::Changed`]: each probe notices
    /// another header, and [`Table::check_unchanged`] notices any write. A mapping cannot survive a cut that neither
    /// has seen, such as one in the middle of a read: the operating system then ends the process.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_as(path.as_ref(), path.as_ref())
    }

    /// Opens `file`, which messages call `path`.
    pub(crate) fn open_as(file: &Path, path: &Path) -> Result<Self, Error> {
        let mut mapping = Mapping::open(file).map_err(|cause| Error::io(path, &cause))?;
        let header = read_header(mapping.bytes(), Some(path))?;
        mapping.watch(header.checksum_offset());
        let mapping = Arc::new(mapping);
        Ok(Self { mapping: Some(mapping.clone()), ..Self::new(header, Bytes::mapped(mapping), Some(path))? })
    }

    /// Reads a table from its bytes, at any alignment and without copying them: a `Vec<u8>`, or
    /// `include_bytes!("table.hbt")`.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self, Error> {
        let bytes = Bytes::in_memory(bytes.into());
        Self::new(read_header(bytes.get(), None)?, bytes, None)
    }

    fn new(header: Header, bytes: Bytes, path: Option<&Path>) -> Result<Self, Error> {
        let refused = |what| unreadable(Unreadable::Unsupported(what), path);
        let (failed, positions) = (|fault| in_words(fault, &header, path), header.layout.positions);
        let has_domain = header.storage.has_domain();
        if has_domain && positions < MAX_POSITIONS {
            // A ranking has a word for each size of each pile but the largest, and cannot refuse.
            let words = header.domain.largest_total().saturating_sub(header.bounds().height().into());
            ensure_memory(8 * words).map_err(failed)?;
        }
        let ranking = has_domain.then(|| Ranking::new(&header.domain)).flatten();
        if has_domain
            && ranking.as_ref().map(Ranking::positions)
                != Some(positions).filter(|&count| count < MAX_POSITIONS)
        {
            return Err(refused(format!("its count of positions is not that of {}", header.domain)));
        }
        let rules = stored_rules(&header.game).map_err(refused)?;
        if has_domain && rules.as_ref().is_some_and(|rules| needs_search(rules, header.encoding.play)) {
            return Err(refused("it has a domain, which its rules have too much for".to_owned()));
        }
        let built_in = header.game.built_in.clone().map(|game| Arc::new(game) as Arc<dyn Game>);
        let game = built_in.or_else(|| Some(Arc::new(rules.clone()?)));
        let payload = Payload::new(bytes, header.layout).map_err(failed)?;
        let kind = kinds::open(&header, payload, ranking, game.clone()).map_err(failed)?;
        let (plain, path) = (kind.clone().plain(), path.map(Path::to_owned));
        Ok(Self { info: Info::new(header), path, mapping: None, kind, plain, game, rules })
    }

    /// What the table is of.
    pub fn info(&self) -> &Info {
        &self.info
    }

    /// The file that the table was opened from.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Reads the whole table, and checks every byte against its checksum. A compressed table must also be
    /// well formed.
    pub fn check(&self) -> Result<(), Error> {
        self.check_with(|_| ControlFlow::Continue(()))
    }

    /// The same, telling `progress` the share that is done, from 0 to 1. If it breaks, the check ends with
    /// [`ErrorKind::Interrupted`]. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn check_with(&self, mut progress: impl FnMut(f64) -> ControlFlow<()>) -> Result<(), Error> {
        self.check_unchanged()?;
        // Unpacking takes most of a compressed table's check.
        let part = if self.info.is_compressed() { 0.1 } else { 1.0 };
        let checked = self.kind.payload().check_all(&mut |share| progress(part * share));
        let checked =
            checked.and_then(|()| self.kind.check(&mut |share| progress(part + (1.0 - part) * share)));
        self.check_unchanged()?;
        checked.map_err(|fault| self.error(fault))
    }

    /// The table's kind, if that is a `K`. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn kind<K: Any>(&self) -> Option<&K> {
        (&*self.kind as &dyn Any).downcast_ref()
    }

    /// This table, with the file and the rules of another.
    pub(super) fn in_place_of(self, other: &Self) -> Self {
        Self { path: other.path.clone(), game: other.game.clone(), ..self }
    }

    /// A fault of the table's kind, in words. Outside the compatibility promise.
    #[doc(hidden)]
    #[cold]
    pub fn error(&self, fault: Fault) -> Error {
        // What looks like damage in a rewritten file is the new table's bytes.
        let rewritten = self.mapping.as_ref().is_some_and(|mapping| mapping.was_rewritten());
        in_words(if rewritten { Fault::Changed } else { fault }, &self.info.header, self.path())
    }
}

/// The header of a whole table's bytes, whose length it must match.
fn read_header(bytes: &[u8], path: Option<&Path>) -> Result<Header, Error> {
    let header = Header::decode(bytes).map_err(|fault| unreadable(fault, path))?;
    let (length, expected) = (bytes.len() as u64, header.layout.file_bytes);
    if length != expected {
        return Err(damaged(&header, path, &format!("it has {length} bytes and should have {expected}")));
    }
    Ok(header)
}

fn in_words(fault: Fault, header: &Header, path: Option<&Path>) -> Error {
    match fault {
        Fault::Outside => Error::new(ErrorKind::OutsideTable, "the position is outside this table").at(path),
        Fault::Changed => {
            let reason = "the file has been cut or written over since it was opened; open it again";
            Error::new(ErrorKind::Changed, reason).at(path)
        }
        Fault::Checksum(at) => {
            damaged(header, path, &format!("the cells from byte {at} fail their checksum"))
        }
        Fault::Absurd(what) => damaged(header, path, what),
        Fault::Memory(bytes) => {
            let reason =
                format!("this needs {} bytes of memory, which is more than it may have", grouped(bytes));
            Error::new(ErrorKind::TooLarge, reason).at(path)
        }
        Fault::Interrupted => Error::new(ErrorKind::Interrupted, "interrupted"),
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("info", &format_args!("{}", self.info))
            .field("path", &self.path)
            .finish()
    }
}
