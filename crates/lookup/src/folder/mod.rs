//! A folder of tables, and choosing among them.

mod listing;
mod names;
mod query;
pub mod rule_files;

use std::io;
use std::path::{Path, PathBuf};

use heapbase_core::domain::{MAX_HEIGHT, MAX_PILES};
use heapbase_core::game::{complete, needs_search};
use heapbase_core::{Domain, Game, Order, Position, Value};

use self::listing::Listing;
use self::names::{Location, Name};
pub use self::query::Query;
use self::query::Subject;
use crate::advice::{TableRequest, is_possible};
use crate::faults::{abridged, illegal};
use crate::format::header::Storage;
use crate::format::identity::Identity;
use crate::format::naming;
use crate::storage::FileStamp;
use crate::{Error, ErrorKind, Table};

/// Where tables go when no folder is named.
const DEFAULT_FOLDER: &str = "tablebases";

/// The tables in one folder, as they were when it was opened. A program that runs for long can ask whether it has
/// [changed](Folder::changed), and [reload](Folder::reload) it.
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
    location: Location,
    listing: Listing,
    tables: Vec<Table>,
    skipped: Vec<Error>,
    /// The places in the listing of the files that were skipped.
    skipped_files: Vec<usize>,
    names: Vec<Name>,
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
        Self::read(locate(path.as_ref())?, false)
    }

    /// Like `open`, but a folder that does not exist has no tables. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn open_or_empty(path: &Path) -> Result<Self, Error> {
        Self::read(locate(path)?, true)
    }

    /// The same folder as it is now, whatever the working directory has become. If the folder has been removed, it
    /// has no tables.
    pub fn reload(&self) -> Result<Self, Error> {
        Self::read(self.location.clone(), true)
    }

    fn read(location: Location, may_be_missing: bool) -> Result<Self, Error> {
        let listing = match Listing::read(&location.full) {
            Err(cause) if may_be_missing && cause.kind() == io::ErrorKind::NotFound => Listing::default(),
            listed => listed.map_err(|cause| Error::io(&location.given, &cause))?,
        };
        let (mut tables, mut skipped, mut skipped_files) = (Vec::new(), Vec::new(), Vec::new());
        for (at, (name, _)) in listing.files.iter().enumerate() {
            match Table::open_as(&location.full.join(name), &location.given.join(name)) {
                Ok(table) => tables.push(table),
                Err(error) => {
                    skipped.push(error);
                    skipped_files.push(at);
                }
            }
        }
        tables.sort_by_cached_key(|table| {
            let info = table.info();
            (info.game().to_owned(), info.metric().preference(), info.positions())
        });
        Ok(Self { names: Name::all(&tables, &location), location, listing, tables, skipped, skipped_files })
    }

    /// Whether [`Folder::reload`] would find anything new: a table has been added, removed, replaced or rewritten, or
    /// a rule file behind a name has been edited.
    ///
    /// It takes a system call for each file, and is safe whatever has happened to the files.
    pub fn changed(&self) -> bool {
        self.listing.differs_from(&self.location.full) || self.names.iter().any(Name::rule_files_changed)
    }

    /// Like [`Folder::changed`], but it may overlook a change that does not bear on `query`. In a folder that is
    /// at rest, it looks only at the files of that game.
    pub fn changed_for(&self, query: &Query) -> bool {
        let folder = &self.location.full;
        // A file that was skipped while it was being copied in may be whole by now.
        let mut skipped = self.skipped_files.iter().map(|&at| &self.listing.files[at]);
        !self.listing.has_same_names_as(folder) && self.listing.differs_from(folder)
            || skipped.any(|(name, stamp)| FileStamp::of(&folder.join(name)) != *stamp)
            || self.of_game(query).any(Table::changed)
            || self.names_like(query).any(|name| {
                let refused = name.meaning.is_err();
                name.rule_files_changed()
                    || refused && name.tables.iter().any(|&at| self.tables[at].changed())
            })
    }

    /// The folder's path, as it was given.
    pub fn path(&self) -> &Path {
        &self.location.given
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
    /// If there is none, the error has the command that generates one. The name of a user's game fails with
    /// [`ErrorKind::AmbiguousGame`] if it stands for more than one game, and with [`ErrorKind::WrongGame`] if its rule
    /// file has been edited. That file is looked for where `generate` read it, and as `NAME.game` in the working
    /// directory and in the folder.
    pub fn find(&self, query: &Query, position: &[u32]) -> Result<&Table, Error> {
        self.matching(query).find(|table| table.holds(position)).ok_or_else(|| self.refusal(query, position))
    }

    /// The value of `position`, from the table that [`Folder::find`] gives.
    pub fn probe(&self, query: &Query, position: &[u32]) -> Result<Value, Error> {
        self.find(query, position)?.probe(position)
    }

    /// Like [`Folder::find`], for a position with huge piles, state or a side to move.
    pub fn find_at(&self, query: &Query, position: &Position) -> Result<&Table, Error> {
        self.matching(query)
            .find(|table| table.holds_at(position))
            .ok_or_else(|| self.wide_refusal(query, position))
    }

    /// The value of `position`, from the table that [`Folder::find_at`] gives.
    pub fn probe_at(&self, query: &Query, position: &Position) -> Result<Value, Error> {
        self.find_at(query, position)?.probe_at(position)
    }

    /// The tables that `query` allows, in the order tried. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn matching<'a>(&'a self, query: &Query) -> impl Iterator<Item = &'a Table> {
        self.of_game(query).filter(|table| query.allows(table))
    }

    /// Fails if `query` is a name that means no game here, or more than one, or whose rule file has been edited.
    /// Outside the compatibility promise.
    #[doc(hidden)]
    pub fn check_name(&self, query: &Query) -> Result<(), Error> {
        let Subject::Name(typed, unknown) = &query.subject else { return Ok(()) };
        let mut names = self.names_like(query);
        match (names.next(), names.next()) {
            (None, _) => Err(Error::new(ErrorKind::UnknownGame, unknown.to_string())),
            (Some(name), None) => name.meaning.as_ref().map(|_| ()).map_err(Error::clone),
            (Some(first), Some(second)) => {
                let tables = [first, second].map(|name| &self.tables[name.tables[0]]);
                Err(names::ambiguous(typed, tables, self.path()))
            }
        }
    }

    /// The user's game that has just the query's name, or else those that have it in another letter case.
    fn names_like<'a>(&'a self, query: &Query) -> impl Iterator<Item = &'a Name> {
        let typed = if let Subject::Name(typed, _) = &query.subject { Some(typed) } else { None };
        let spellings = |name: &'a Name| [Some(&name.label), name.bare.as_ref()].into_iter().flatten();
        let has_exact = self.names.iter().flat_map(spellings).any(|spelling| Some(spelling) == typed);
        self.names.iter().filter(move |name| {
            let is_like = |typed: &String, spelling: &String| {
                spelling == typed || !has_exact && spelling.eq_ignore_ascii_case(typed)
            };
            typed.is_some_and(|typed| spellings(name).any(|spelling| is_like(typed, spelling)))
        })
    }

    /// The tables of the game that `query` asks for, of any play and metric.
    fn of_game<'a>(&'a self, query: &Query) -> impl Iterator<Item = &'a Table> {
        let mut names = self.names_like(query);
        let named: &[usize] = match (names.next(), names.next()) {
            (Some(name), None) => name.meaning.as_deref().unwrap_or_default(),
            _ => &[],
        };
        self.tables.iter().enumerate().filter_map(move |(at, table)| {
            let wanted = match &query.subject {
                Subject::BuiltIn(game) => table.info().built_in() == Some(game),
                Subject::Rules(rules) => table.rules() == Some(rules),
                Subject::Name(..) => named.contains(&at),
            };
            wanted.then_some(table)
        })
    }

    /// The command that generates a table into this folder. Where the game's moves leave a box, the
    /// table is one that holds the box's fullest position. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn command_for(&self, query: &Query, domain: impl Into<Domain>) -> Option<String> {
        let (request, domain) = (self.request(query)?, domain.into());
        let most_piles = request.game.max_piles().filter(|_| request.game.order() == Order::FixedHeaps);
        let domain = most_piles.into_iter().fold(domain, Domain::piles);
        let closed = needs_search(request.game, request.play)
            || !request.game.splits()
            || request.game.facts().raises_total
            || domain.total().is_some();
        let command = match closed {
            true => request.command(&domain, query.metric.unwrap_or(request.game.default_metric())),
            false => request.covering_command(&domain.is_within_limits().then(|| domain.caps())?),
        };
        command.map(|command| self.directed(command))
    }

    /// Words to add to a refusal, if `query` names no play and the game's only tables are not of its default play.
    /// Outside the compatibility promise.
    #[doc(hidden)]
    pub fn other_play(&self, query: &Query) -> String {
        let is_overlooked = query.play.is_none() && self.matching(query).next().is_none();
        let mut plays = self.of_game(query).map(|table| table.info().play());
        let other =
            plays.find(|&play| is_overlooked && self.matching(&query.clone().play(play)).next().is_some());
        other.map_or(String::new(), |play| format!(" (there is a table under --play {play})"))
    }

    fn directed(&self, command: String) -> String {
        let usual = self.path() == Path::new(DEFAULT_FOLDER) && self.path() == Self::default_path();
        if usual { command } else { format!("{command} --dir {}", naming::quoted(self.path())) }
    }

    /// What `query` asks for, if the game's rules are known.
    fn request<'a>(&'a self, query: &'a Query) -> Option<TableRequest<'a>> {
        let game: &dyn Game = match &query.subject {
            Subject::BuiltIn(game) => game,
            Subject::Rules(rules) => rules,
            Subject::Name(..) => self.of_game(query).next()?.game().ok()?,
        };
        let play = query.play.unwrap_or(game.default_play());
        Some(TableRequest { game, file: query.file.as_deref(), play, metric: query.metric })
    }

    /// Why no table answers for a wide `position`.
    #[cold]
    fn wide_refusal(&self, query: &Query, position: &Position) -> Error {
        let request = self.request(query);
        if let Err(error) = self.check_name(query) {
            return error;
        } else if let Some(Err(error)) = request.map(|request| complete(request.game, position)) {
            return error.into();
        } else if let Some(piles) = position.plain() {
            return self.refusal(query, &piles);
        }
        let kind =
            if self.matching(query).next().is_some() { ErrorKind::OutsideTable } else { ErrorKind::NoTable };
        let searched = request.filter(|request| needs_search(request.game, request.play));
        let command = searched.and_then(|request| request.reachable_command(position));
        let advice = if command.is_none() { "; heapbase solve or heapbase prove may reach it" } else { "" };
        let other_play = self.other_play(query);
        Error::new(kind, format!("no table of that game here holds {position}{other_play}{advice}"))
            .at(Some(self.path()))
            .mended_by(command.map(|command| self.directed(command)))
    }

    /// Why no table answers for `position`.
    #[cold]
    fn refusal(&self, query: &Query, position: &[u32]) -> Error {
        if let Err(error) = self.check_name(query) {
            return error;
        }
        let request = self.request(query);
        let stored = || self.of_game(query).next().map(|table| table.info().header.game.clone());
        let Some(game) = request.map(|request| Identity::of(request.game)).or_else(stored) else {
            return Error::new(ErrorKind::NoTable, "there is no table of that game here")
                .at(Some(self.path()));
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
        reason += &self.other_play(query);
        if let Some(table) = self
            .matching(query)
            .filter(|table| table.info().header.storage == Storage::Quotient)
            .max_by_key(|table| table.info().bounds().height())
        {
            let (last, needed) = (table.info().bounds().height(), position.iter().max().unwrap_or(&0));
            reason += &format!(
                " (the quotient stops at heap {last}: heapbase quotient with --to-heap {needed} may reach it)"
            );
        }
        if request.is_some_and(|request| !is_possible(&request.covering(position).0)) {
            reason += &format!(
                ", and a table for it is past the limits: {MAX_PILES} piles, a height of {MAX_HEIGHT} and 2^56 \
                 positions; heapbase solve may have a rule for it"
            );
        }
        let command = request.and_then(|request| request.covering_command(position));
        Error::new(kind, reason)
            .at(Some(self.path()))
            .mended_by(command.map(|command| self.directed(command)))
    }
}

fn locate(path: &Path) -> Result<Location, Error> {
    // An empty path names no folder, and has no full form.
    let full = if path.as_os_str().is_empty() { Ok(PathBuf::new()) } else { std::path::absolute(path) };
    let full = full.map_err(|cause| Error::io(path, &cause))?;
    Ok(Location { given: path.to_owned(), full, working: std::env::current_dir().ok() })
}
