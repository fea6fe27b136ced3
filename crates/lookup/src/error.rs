//! What can go wrong in a lookup.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use heapbase_core::PositionError;

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or folder could not be read.
    Io,
    /// The file is something other than a table.
    NotATable,
    /// The table is cut short, or fails a checksum.
    Damaged,
    /// The header is intact, but describes something that this version cannot read.
    Unsupported,
    /// The position lies outside the table, or outside every table of its game in the folder.
    OutsideTable,
    /// The folder has no table of that game, play and metric.
    NoTable,
    /// The name is that of no built-in game and of no table in the folder.
    UnknownGame,
    /// The game is played on a row, and this one rises.
    RisingRow,
    /// The game's rules allow no such position.
    BadPosition,
    /// The table is of a user's game, whose moves need [`Table::with_game`](crate::Table::with_game).
    RulesUnknown,
    /// The rules given, or those that a name's rule file has now, are not those that the table was made from.
    WrongGame,
    /// The position has more moves than are ever listed.
    TooManyMoves,
    /// The caller asked to stop.
    Interrupted,
    /// The answer needs more memory than there is, or is about too many positions.
    TooLarge,
    /// The table's file has been cut or written over since it was opened.
    Changed,
    /// The name is that of more than one game in the folder.
    AmbiguousGame,
    /// A filter's condition, or the expression of a sum, has a mistake or has no value at some position.
    BadFilter,
}

impl ErrorKind {
    /// Whether the value is known, and only the moves cannot be listed. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn spares_value(self) -> bool {
        matches!(self, Self::RulesUnknown | Self::TooManyMoves)
    }

    /// A stable name, such as `outside_table`: the `code` of errors in JSON.
    pub fn code(self) -> &'static str {
        match self {
            Self::Io => "io",
            Self::NotATable => "not_a_table",
            Self::Damaged => "damaged",
            Self::Unsupported => "unsupported",
            Self::OutsideTable => "outside_table",
            Self::NoTable => "no_table",
            Self::UnknownGame => "unknown_game",
            Self::RisingRow => "rising_row",
            Self::BadPosition => "bad_position",
            Self::RulesUnknown => "rules_unknown",
            Self::WrongGame => "wrong_game",
            Self::TooManyMoves => "too_many_moves",
            Self::Interrupted => "interrupted",
            Self::TooLarge => "too_large",
            Self::Changed => "changed",
            Self::AmbiguousGame => "ambiguous_game",
            Self::BadFilter => "bad_filter",
        }
    }
}

/// A failed lookup. Its message names the file and, where generating a table helps, the command.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    reason: String,
    path: Option<PathBuf>,
    command: Option<String>,
    io_kind: Option<io::ErrorKind>,
    batch_index: Option<usize>,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self(Box::new(Details { kind, reason, path: None, command: None, io_kind: None, batch_index: None }))
    }

    pub(crate) fn io(path: &Path, cause: &io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io, format!("cannot be read: {cause}")).at(Some(path));
        error.0.io_kind = Some(cause.kind());
        error
    }

    pub(crate) fn at(mut self, path: Option<&Path>) -> Self {
        self.0.path = path.map(Path::to_owned);
        self
    }

    pub(crate) fn mended_by(mut self, command: Option<String>) -> Self {
        self.0.command = command;
        self
    }

    pub(crate) fn in_batch(mut self, index: usize) -> Self {
        self.0.batch_index = Some(index);
        self
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file or folder concerned.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The `heapbase generate` command that makes the missing or damaged table.
    pub fn generate_command(&self) -> Option<&str> {
        self.0.command.as_deref()
    }

    /// What the operating system reported, for [`ErrorKind::Io`].
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io_kind
    }

    /// Which position of a batch failed, counting from 0.
    pub fn batch_index(&self) -> Option<usize> {
        self.0.batch_index
    }
}

impl From<PositionError> for Error {
    fn from(error: PositionError) -> Self {
        Self::new(ErrorKind::BadPosition, error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(index) = self.0.batch_index {
            write!(f, "position at index {index}: ")?;
        }
        if let Some(path) = &self.0.path {
            write!(f, "{}: ", path.display())?;
        }
        f.write_str(&self.0.reason)?;
        match (&self.0.command, self.0.kind) {
            (Some(command), ErrorKind::Damaged) => write!(f, "; to generate it again, run: {command}"),
            (Some(command), ErrorKind::NotATable) => {
                write!(f, "; to put a table in its place, run: {command}")
            }
            (Some(command), _) => write!(f, "; to cover it, run: {command}"),
            (None, _) => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
