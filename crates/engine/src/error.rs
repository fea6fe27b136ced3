//! Why a table was not generated.

use std::io;
use std::path::{Path, PathBuf};

use heapbase_core::game::{Cause, IllegalMove};

/// A run that ended without a table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request makes no sense, or is past a limit.
    #[error("{reason}")]
    #[non_exhaustive]
    Invalid {
        /// What is wrong with it.
        reason: String,
    },
    /// The disk or the memory is too small. Nothing was written.
    #[error("{reason}")]
    #[non_exhaustive]
    TooLarge {
        /// The size needed and the size available.
        reason: String,
    },
    /// A search or a proof ran out of its budget with the answer still open.
    #[error("{reason}")]
    #[non_exhaustive]
    Unknown {
        /// How far the work got.
        reason: String,
    },
    /// The game has a move that takes nothing, makes a pile grow, or makes a row rise.
    #[error("the game breaks its contract: {reason}")]
    #[non_exhaustive]
    BrokenRules {
        /// Where the move starts.
        position: Vec<u32>,
        /// Where it leads.
        child: Vec<u32>,
        /// The move and its fault, in words.
        reason: String,
    },
    /// A cell does not follow from its children's. The unfinished table is removed.
    #[error(
        "{reason}, so the table is not kept: the machine's memory is faulty, the game's moves vary, or heapbase has a bug"
    )]
    #[non_exhaustive]
    Miscomputed {
        /// The cell's position.
        position: Vec<u32>,
        /// Both values, in words.
        reason: String,
    },
    /// Another file, or an interrupted run of another request or of other rules, has the table's name, and
    /// [`force`](crate::Generator::force) is off.
    #[error("{} already exists, and {reason}; it is replaced only by force (--force)", path.display())]
    #[non_exhaustive]
    Occupied {
        /// That file.
        path: PathBuf,
        /// What it is.
        reason: String,
    },
    /// A file could not be written or read. The same request carries on from its last checkpoint.
    #[error("cannot {action} {}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// What was being done.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// What the operating system reported.
        cause: io::Error,
    },
    /// A table that the work starts from cannot be read.
    #[error(transparent)]
    Lookup(heapbase_lookup::Error),
    /// The caller asked to stop. The same request carries on from here, unless its game is a program's and has no
    /// [version](crate::Game::version).
    #[error("interrupted")]
    Interrupted,
}

impl From<heapbase_lookup::Error> for Error {
    fn from(error: heapbase_lookup::Error) -> Self {
        if error.kind() == heapbase_lookup::ErrorKind::Interrupted {
            Self::Interrupted
        } else {
            Self::Lookup(error)
        }
    }
}

impl Error {
    /// A stable name for the cause, such as `too_large`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Invalid { .. } => "invalid_request",
            Self::TooLarge { .. } => "too_large",
            Self::Unknown { .. } => "unknown",
            Self::BrokenRules { .. } => "broken_rules",
            Self::Miscomputed { .. } => "miscomputed",
            Self::Occupied { .. } => "occupied",
            Self::Io { .. } => "io",
            Self::Lookup(error) => error.kind().code(),
            Self::Interrupted => "interrupted",
        }
    }

    #[doc(hidden)]
    pub fn invalid(reason: impl Into<String>) -> Self {
        Self::Invalid { reason: reason.into() }
    }

    pub(crate) fn io(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

impl From<Box<IllegalMove>> for Error {
    fn from(illegal: Box<IllegalMove>) -> Self {
        let IllegalMove { position, child, reason, cause } = *illegal;
        if cause == Cause::Request {
            Self::Invalid { reason }
        } else {
            Self::BrokenRules { reason, position, child }
        }
    }
}

impl From<heapbase_solver::Error> for Error {
    fn from(error: heapbase_solver::Error) -> Self {
        match error {
            heapbase_solver::Error::Invalid(reason) => Self::Invalid { reason },
            heapbase_solver::Error::TooLarge(reason) => Self::TooLarge { reason },
            heapbase_solver::Error::Unknown(reason) => Self::Unknown { reason },
            heapbase_solver::Error::IllegalMove(illegal) => illegal.into(),
            heapbase_solver::Error::Lookup(error) => error.into(),
            heapbase_solver::Error::Interrupted => Self::Interrupted,
        }
    }
}
