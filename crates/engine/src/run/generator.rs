//! A request for a table, and its result.

use std::path::{Path, PathBuf};

use heapbase_lookup::internal::{Header, file_name};
use heapbase_lookup::{Count, Folder};
use heapbase_solver::Tuning;
use heapbase_solver::search::Start;

use crate::faults::Faults;
use crate::{Bounds, Domain, Game, Metric, Play, Position, Table};

/// Where the table goes.
#[derive(Clone, Debug)]
pub enum Target {
    /// Under its standard name in this folder.
    Folder(PathBuf),
    /// In this file.
    File(PathBuf),
}

impl Target {
    /// The file of the table that has this header.
    pub(crate) fn path_of(&self, header: &Header) -> PathBuf {
        let path = match self {
            Self::Folder(folder) => folder.join(file_name(header)),
            Self::File(file) => file.clone(),
        };
        // A link stays a link, and the table that it leads to is what is kept or replaced.
        if path.is_symlink() { path.canonicalize().unwrap_or(path) } else { path }
    }
}

/// A request for one table.
#[derive(Clone)]
#[must_use]
pub struct Generator<'a> {
    pub(crate) game: &'a dyn Game,
    pub(crate) domain: Domain,
    pub(crate) play: Play,
    pub(crate) metric: Metric,
    pub(crate) threads: Option<usize>,
    pub(crate) target: Target,
    pub(crate) tuning: Tuning,
    pub(crate) faults: Faults,
    pub(crate) memory: Option<u64>,
    pub(crate) force: bool,
    pub(crate) compress: bool,
    /// Where a search starts, if one was asked for.
    pub(crate) start: Option<Start>,
    /// The metric, if one was asked for.
    pub(crate) asked_metric: Option<Metric>,
    pub(crate) seconds: Option<f64>,
}

impl<'a> Generator<'a> {
    /// The table of `game` with its default play and metric, solved on every core, under its standard
    /// name in [`Folder::default_path`].
    pub fn new(game: &'a dyn Game, bounds: Bounds) -> Self {
        Self::over(game, bounds.into())
    }

    /// The same for any domain, such as the positions under one, or those up to a total.
    pub fn over(game: &'a dyn Game, domain: Domain) -> Self {
        Self {
            game,
            domain,
            play: game.default_play(),
            metric: game.default_metric(),
            threads: None,
            target: Target::Folder(Folder::default_path()),
            tuning: Tuning::default(),
            faults: Faults::default(),
            memory: None,
            force: false,
            compress: false,
            start: None,
            asked_metric: None,
            seconds: None,
        }
    }

    /// The table of all that play can reach from `position`, found by a search, for any game. Unless a metric is given,
    /// it has Grundy values if the game has those, and else leads or outcomes. Where there is no end to the reachable
    /// positions, it has those that the search settled on its way to the position's value.
    pub fn reachable(game: &'a dyn Game, position: &Position) -> Self {
        Self { start: Some(Start::Position(position.clone())), ..Self::new(game, Bounds::new(1, 1)) }
    }

    /// The same from every position of `domain`, at the opening and with either side to move. [`Generator::over`] does
    /// this by itself for a game with state, sides or scores.
    pub fn reachable_from_all(game: &'a dyn Game, domain: Domain) -> Self {
        Self { start: Some(Start::Domain(domain.clone())), ..Self::over(game, domain) }
    }

    /// Ends a search after this long. By default a search ends after a minute only if its positions may have no end.
    pub fn seconds(self, seconds: f64) -> Self {
        Self { seconds: Some(seconds), ..self }
    }

    /// Solves for this play.
    pub fn play(self, play: Play) -> Self {
        Self { play, ..self }
    }

    /// Stores this metric.
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric, asked_metric: Some(metric), ..self }
    }

    /// Solves on this many threads, from 1 to 1,024.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Takes at most this many bytes of working memory, in place of what the machine has available. A
    /// kernel that can do with less does, and else the request is refused. The table's own pages do
    /// not count, unless its folder is in memory.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Puts the table in this folder, under its standard name. A missing folder is made.
    ///
    /// Tables there of the same user's game, from before its rules were edited, are renamed
    /// to end in `.old1`. Those of another rule file with the same name stay.
    pub fn folder(self, folder: impl AsRef<Path>) -> Self {
        Self { target: Target::Folder(folder.as_ref().to_owned()), ..self }
    }

    /// Puts the table in this file. A table of other rules is replaced only by [force](Generator::force).
    pub fn output(self, file: impl AsRef<Path>) -> Self {
        Self { target: Target::File(file.as_ref().to_owned()), ..self }
    }

    /// Whether to start afresh and replace whatever file has the name. Otherwise a matching table
    /// is kept if it is intact and replaced if it is damaged, and any other file is an error, as is an
    /// interrupted run of another request or of other rules.
    ///
    /// The table of a program's game matches only by its [version](Game::version). Without one it is solved again,
    /// and an old table whose values differ is renamed to end in `.old1`.
    ///
    /// To carry on an interrupted forced run, repeat it without this.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Whether to [compress](crate::Compressor) the table, also if it is already there. A box of Waldo
    /// Nim's outcomes is then solved as a diagram, with no need for the plain table's disk space; from 2^56
    /// positions on it always is.
    pub fn compress(self, compress: bool) -> Self {
        Self { compress, ..self }
    }

    /// Outside the compatibility promise.
    #[doc(hidden)]
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// Outside the compatibility promise.
    #[doc(hidden)]
    pub fn faults(self, faults: Faults) -> Self {
        Self { faults, ..self }
    }
}

impl std::fmt::Debug for Generator<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Generator({} {} {} {}, {:?})",
            self.game.name(),
            self.domain,
            self.play,
            self.metric,
            self.target
        )
    }
}

/// A table that is whole and on disk.
#[derive(Clone, Debug)]
pub struct Generated {
    pub(crate) path: PathBuf,
    pub(crate) positions: Count,
    pub(crate) solved: u64,
}

impl Generated {
    /// The table's file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The table's positions.
    pub fn positions(&self) -> &Count {
        &self.positions
    }

    /// The positions that this run solved: fewer than all if it resumed, and none if the table
    /// was already there. It stops at `u64::MAX`.
    pub fn solved(&self) -> u64 {
        self.solved
    }

    /// Opens the table.
    pub fn open(&self) -> Result<Table, heapbase_lookup::Error> {
        Table::open(&self.path)
    }
}
