//! A folder of tables, and choosing among them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use heapbase_core::domain::{MAX_HEIGHT, MAX_PILES};
use heapbase_core::game::Origin;
use heapbase_core::{BuiltIn, Domain, Game, Metric, NameError, Play, Rules, Value};

use crate::advice::{Wish, is_possible};
use crate::faults::{abridged, illegal};
use crate::format::identity::Identity;
use crate::format::naming;
use crate::{Error, ErrorKind, Table};

/// Where tables go when no folder is named.
const DEFAULT_FOLDER: &str = "tablebases";
/// The metrics, the most telling first.
const PREFERENCE: [Metric; 4] = [Metric::Margin, Metric::Remoteness, Metric::Grundy, Metric::Outcome];

/// Which tables of a [`Folder`] may answer.
#[derive(Clone, Debug)]
pub struct Query {
    name: String,
    built_in: Result<BuiltIn, NameError>,
    /// The rules that a table must have, and their file.
    rules: Option<Rules>,
    file: Option<PathBuf>,
    play: Option<Play>,
    metric: Option<Metric>,
}

impl Query {
    /// Tables of the game so named, in any letter case, and of its default play. The name of a
    /// built-in game means that game.
    pub fn new(game: &str) -> Self {
        Self {
            name: game.trim().to_owned(),
            built_in: game.parse(),
            rules: None,
            file: None,
            play: None,
            metric: None,
        }
    }

    /// Tables of a built-in game, or of just these rules; `None` for a game that a program defines.
    /// Outside the compatibility promise.
    #[doc(hidden)]
    pub fn of(game: &dyn Game) -> Option<Self> {
        let identity = Identity::of(game);
        (identity.origin() != Origin::Program)
            .then(|| Self { rules: rules_of(&identity), ..Self::new(&identity.label()) })
    }

    /// Names the rule file in the commands that are suggested. Outside the compatibility promise.
    #[doc(hidden)]
    #[must_use]
    pub fn file(self, path: impl AsRef<Path>) -> Self {
        Self { file: Some(path.as_ref().to_owned()), ..self }
    }

    /// Tables of this play. Those of the other never stand in.
    #[must_use]
    pub fn play(self, play: Play) -> Self {
        Self { play: Some(play), ..self }
    }

    /// Tables of this metric. Without it any will do: margin is preferred, then remoteness, then
    /// Grundy values.
    #[must_use]
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric: Some(metric), ..self }
    }

    /// The game named, if it is built in. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn built_in(&self) -> Option<&BuiltIn> {
        self.built_in.as_ref().ok().filter(|_| self.rules.is_none())
    }

    fn names(&self, table: &Table) -> bool {
        let info = table.info();
        let named = || info.game().eq_ignore_ascii_case(&self.name);
        match (&self.rules, self.built_in()) {
            (Some(rules), _) => named() && rules_of(&info.header.game).as_ref() == Some(rules),
            (_, Some(game)) if info.built_in().is_some() => info.built_in() == Some(game),
            // A program's table keeps a name that was not built in when its format was current.
            (_, Some(game)) => named() && info.format_version() == 1 && !Identity::of(game).fits_version_1(),
            _ => named() && info.built_in().is_none(),
        }
    }

    fn allows(&self, table: &Table) -> bool {
        let info = table.info();
        self.names(table)
            && info.play() == self.play.unwrap_or(info.header.game.default_play)
            && self.metric.is_none_or(|metric| metric == info.metric())
    }
}

fn rules_of(game: &Identity) -> Option<Rules> {
    Rules::stored(&game.name, game.rules.as_ref()?).ok()
}

/// The tables in one folder, as they were when it was opened.
///
/// ```
/// use heapbase_lookup::{Folder, Query};
///
/// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1");
/// let folder = Folder::open(path)?;
/// assert_eq!(folder.probe(&Query::new("nim"), &[2, 1, 1])?.margin(), Some(2));
/// # Ok::<(), heapbase_lookup::Error>(())
/// ```
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    tables: Vec<Table>,
    skipped: Vec<Error>,
}

impl Folder {
    /// The folder that the `heapbase` command uses: `HEAPBASE_DIR`, or else `tablebases`.
    pub fn default_path() -> PathBuf {
        std::env::var_os("HEAPBASE_DIR")
            .filter(|path| !path.is_empty())
            .map_or(DEFAULT_FOLDER.into(), PathBuf::from)
    }

    /// Opens every `.hbt` file in a folder. One that cannot be opened is
    /// [skipped](Folder::skipped), and hides no other.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let files: io::Result<Vec<PathBuf>> =
            fs::read_dir(path).and_then(|files| files.map(|file| Ok(file?.path())).collect());
        let mut files = files.map_err(|cause| Error::io(path, &cause))?;
        files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hbt")));
        files.sort();
        let mut folder = Self::empty(path);
        for file in files {
            match Table::open(file) {
                Ok(table) => folder.tables.push(table),
                Err(error) => folder.skipped.push(error),
            }
        }
        folder.tables.sort_by_cached_key(|table| {
            let info = table.info();
            (
                info.game().to_owned(),
                PREFERENCE.iter().position(|&metric| metric == info.metric()),
                info.positions(),
            )
        });
        Ok(folder)
    }

    /// Like `open`, but a folder that does not exist has no tables. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn open_or_empty(path: &Path) -> Result<Self, Error> {
        match Self::open(path) {
            Err(error) if error.io_kind() == Some(io::ErrorKind::NotFound) => Ok(Self::empty(path)),
            opened => opened,
        }
    }

    fn empty(path: &Path) -> Self {
        Self { path: path.to_owned(), tables: Vec::new(), skipped: Vec::new() }
    }

    /// The folder's path, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The tables, by game, and within a game in the order in which they are tried.
    pub fn tables(&self) -> impl ExactSizeIterator<Item = &Table> {
        self.tables.iter()
    }

    /// Why each other `.hbt` file could not be opened.
    pub fn skipped(&self) -> &[Error] {
        &self.skipped
    }

    /// The table that answers for `position`: the smallest of the preferred metric that holds it, in a
    /// cell of its own or as a sum of single heaps.
    ///
    /// If there is none, the error has the command that generates one.
    pub fn find(&self, query: &Query, position: &[u32]) -> Result<&Table, Error> {
        self.matching(query).find(|table| table.holds(position)).ok_or_else(|| self.refusal(query, position))
    }

    /// The value of `position`, from the table that [`Folder::find`] gives.
    pub fn probe(&self, query: &Query, position: &[u32]) -> Result<Value, Error> {
        self.find(query, position)?.probe(position)
    }

    /// The tables that `query` allows, in the order tried. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn matching<'a>(&'a self, query: &Query) -> impl Iterator<Item = &'a Table> {
        // Users' games may differ in letter case alone.
        let is_exact = |table: &Table| table.info().game() == query.name;
        let exact_only = query.built_in.is_err() && self.tables.iter().any(is_exact);
        let built_in = |table: &Table| table.info().built_in().is_some();
        let built_in_only = self.tables.iter().any(|table| built_in(table) && query.names(table));
        let chosen =
            move |table: &Table| (!exact_only || is_exact(table)) && (!built_in_only || built_in(table));
        self.tables.iter().filter(move |table| query.allows(table) && chosen(table))
    }

    /// The command that generates a table into this folder. Where the game's moves leave a box, the
    /// table is one that holds the box's fullest position. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn command_for(&self, query: &Query, domain: impl Into<Domain>) -> Option<String> {
        let (wish, domain) = (self.wish(query)?, domain.into());
        let closed = !wish.game.splits() || wish.game.facts().raises_total || domain.total().is_some();
        let command = match closed {
            true => wish.command(&domain, query.metric.unwrap_or(wish.game.default_metric())),
            false => wish.covering_command(&domain.is_within_limits().then(|| domain.caps())?),
        };
        command.map(|command| self.directed(command))
    }

    fn directed(&self, command: String) -> String {
        let usual = self.path == Path::new(DEFAULT_FOLDER) && self.path == Self::default_path();
        if usual { command } else { format!("{command} --dir {}", naming::quoted(&self.path)) }
    }

    /// What `query` asks for, if the game's rules are known.
    fn wish<'a>(&'a self, query: &'a Query) -> Option<Wish<'a>> {
        let game: &dyn Game = match (&query.rules, query.built_in()) {
            (Some(rules), _) => rules,
            (_, Some(game)) => game,
            _ => self.tables.iter().find(|table| query.names(table))?.game().ok()?,
        };
        let play = query.play.unwrap_or(game.default_play());
        Some(Wish { game, file: query.file.as_deref(), play, metric: query.metric })
    }

    /// Why no table answers for `position`.
    #[cold]
    fn refusal(&self, query: &Query, position: &[u32]) -> Error {
        let wish = self.wish(query);
        let stored =
            self.tables.iter().find(|table| query.names(table)).map(|table| table.info().header.game.clone());
        let Some(game) = wish.map(|wish| Identity::of(wish.game)).or(stored) else {
            let unknown = query.built_in.as_ref().err().map(NameError::to_string);
            return Error::new(ErrorKind::UnknownGame, unknown.unwrap_or_default());
        };
        if let Some(error) = illegal(&game, position) {
            return error;
        }
        let metric = query.metric.map_or(String::new(), |metric| format!(" {metric}"));
        let wanted = format!("{} {}{metric} table", query.play.unwrap_or(game.default_play), game.label());
        let (kind, mut reason) = match self.matching(query).next() {
            Some(_) => {
                (ErrorKind::OutsideTable, format!("{} is outside every {wanted} here", abridged(position)))
            }
            None if position.is_empty() => (ErrorKind::NoTable, format!("there is no {wanted} here")),
            None => (ErrorKind::NoTable, format!("there is no {wanted} here for {}", abridged(position))),
        };
        if wish.is_some_and(|wish| !is_possible(&wish.covering(position).0)) {
            reason += &format!(
                ", and a table for it is past the limits: {MAX_PILES} piles, a height of {MAX_HEIGHT} and 2^56 \
                 positions; heapbase solve may have a rule for it"
            );
        }
        let command = wish.and_then(|wish| wish.covering_command(position));
        Error::new(kind, reason).at(Some(&self.path)).mended_by(command.map(|command| self.directed(command)))
    }
}
