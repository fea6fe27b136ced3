//! One table: opening it, checking it, and its game.

use std::borrow::Cow;
use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use heapbase_core::domain::{MAX_POSITIONS, Ranking};
use heapbase_core::game::{Origin, Period, fingerprint_in};
use heapbase_core::text::grouped;
use heapbase_core::{Game, Rules};

use super::info::Info;
use crate::error::{Error, ErrorKind};
use crate::faults::{damaged, unreadable};
use crate::format::header::Header;
use crate::format::identity::Identity;
use crate::format::record::Unreadable;
use crate::storage::{Bytes, Fault, Source, mapping, room_for};

/// The value of every position of one game, up to some size.
///
/// Every method takes `&self`, and is safe from many threads.
pub struct Table {
    info: Info,
    path: Option<PathBuf>,
    pub(super) source: Source,
    game: Option<Arc<dyn Game>>,
    pub(super) period: OnceLock<Result<Option<Period>, Error>>,
}

impl Table {
    /// Maps a table file. This reads the header and little else, however large the table.
    ///
    /// The file may be deleted or generated again while it is open. It must not be cut or
    /// rewritten in place: the operating system would end the process at the next probe.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let map = mapping::map(path).map_err(|cause| Error::io(path, &cause))?;
        Self::new(Bytes::Mapped(map), Some(path))
    }

    /// Reads a table from its bytes, at any alignment and without copying them: a `Vec<u8>`, or
    /// `include_bytes!("table.hbt")`.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self, Error> {
        match bytes.into() {
            Cow::Borrowed(bytes) => Self::new(Bytes::Static(bytes), None),
            Cow::Owned(bytes) => Self::new(Bytes::Owned(bytes), None),
        }
    }

    fn new(bytes: Bytes, path: Option<&Path>) -> Result<Self, Error> {
        let length = bytes.get().len() as u64;
        let header = Header::decode(bytes.get()).map_err(|fault| unreadable(fault, path))?;
        let expected = header.layout.file_bytes;
        if length != expected {
            return Err(damaged(&header, path, &format!("it has {length} bytes and should have {expected}")));
        }
        let (refused, positions) =
            (|what| unreadable(Unreadable::Unsupported(what), path), header.layout.positions);
        if positions < MAX_POSITIONS {
            // A ranking has a word for each size of each pile but the largest, and cannot refuse.
            let words = header.domain.largest_total().saturating_sub(header.bounds().height().into());
            room_for(8 * words).map_err(|fault| in_words(fault, &header, path))?;
        }
        let ranking = Ranking::new(&header.domain);
        if ranking.as_ref().map(Ranking::positions) != Some(positions).filter(|&count| count < MAX_POSITIONS)
        {
            return Err(refused(format!("its count of positions is not that of {}", header.domain)));
        }
        Ok(Self {
            path: path.map(Path::to_owned),
            source: Source::new(bytes, &header, ranking).map_err(|fault| in_words(fault, &header, path))?,
            game: stored_game(&header.game).map_err(refused)?,
            period: OnceLock::new(),
            info: Info::new(header),
        })
    }

    /// Gives a table of your own game its rules, which moves and proofs need. Values do not.
    ///
    /// Fails with [`ErrorKind::WrongGame`] if the table was made from another game, or before the
    /// rules were edited.
    pub fn with_game(mut self, game: impl Game + 'static) -> Result<Self, Error> {
        let stored = &self.info.header.game;
        let mut given = Identity {
            fingerprint: stored.fingerprint,
            default_play: stored.default_play,
            ..Identity::of(&game)
        };
        let parsed = |game: &Identity| Rules::stored(&game.name, game.rules.as_ref()?).ok();
        if parsed(&given).is_some_and(|rules| Some(rules) == parsed(stored)) {
            // Comments and spacing may differ.
            given.rules.clone_from(&stored.rules);
        }
        let fault = if given.rules != stored.rules
            && (given.origin(), &given.name) == (stored.origin(), &stored.name)
        {
            format!("the rules of {} have changed since this table was generated", stored.label())
        } else if given != *stored {
            format!("the table is of {}, which is not the game {} given", stored.label(), given.label())
        } else if given.origin() == Origin::Program
            && self
                .source
                .ranking()
                .is_none_or(|ranking| fingerprint_in(&game, ranking) != Ok(stored.fingerprint))
        {
            format!("the moves of {} have changed since this table was generated", stored.label())
        } else {
            self.game = Some(Arc::new(game));
            self.period.take();
            return Ok(self);
        };
        Err(Error::new(ErrorKind::WrongGame, fault).at(self.path()))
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
        self.source.check(&mut progress).map_err(|fault| self.error(fault))
    }

    /// The rules of the table's game. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn game(&self) -> Result<&dyn Game, Error> {
        self.game.as_deref().ok_or_else(|| {
            let reason = format!(
                "{} is a user's own game, and a table stores values but not rules: moves and proofs \
                 need the program that defines it (Table::with_game)",
                self.info.game()
            );
            Error::new(ErrorKind::RulesUnknown, reason).at(self.path())
        })
    }

    /// This table, with the file and the rules of another.
    pub(super) fn in_place_of(self, other: &Self) -> Self {
        Self { path: other.path.clone(), game: other.game.clone(), ..self }
    }

    #[cold]
    pub(super) fn error(&self, fault: Fault) -> Error {
        in_words(fault, &self.info.header, self.path())
    }
}

fn in_words(fault: Fault, header: &Header, path: Option<&Path>) -> Error {
    match fault {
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

/// The game of a table that says all about it: a built-in one, or that of a rule file.
fn stored_game(stored: &Identity) -> Result<Option<Arc<dyn Game>>, String> {
    let Some(text) = &stored.rules else {
        return Ok(stored.built_in.clone().map(|game| Arc::new(game) as _));
    };
    let rules =
        Rules::stored(&stored.name, text).map_err(|error| format!("its rules cannot be read: {error}"))?;
    let agrees = Identity { fingerprint: stored.fingerprint, ..Identity::of(&rules) } == *stored;
    if agrees { Ok(Some(Arc::new(rules))) } else { Err("its header does not describe its rules".to_owned()) }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("info", &format_args!("{}", self.info))
            .field("path", &self.path)
            .finish()
    }
}

pub fn without_trailing_zeros(piles: &[u32]) -> &[u32] {
    &piles[..piles.iter().rposition(|&pile| pile > 0).map_or(0, |last| last + 1)]
}
