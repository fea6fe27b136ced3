//! The tables served: the folder as it is now, and the game that a request means in it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use heapbase_core::domain::mix;
use heapbase_core::text::parse_named_numbers;
use heapbase_lookup::{BuiltIn, Error, ErrorKind, Folder, Metric, Play, Position, Query, Table, Value};

use crate::explorer::table_key;
use crate::failure::{Paths, Refusal};
use crate::request::Subject;
use crate::work::narrow;

const PLAYS: [Play; 3] = [Play::Normal, Play::Misere, Play::Score];

/// The table folder, which is read again when it has changed.
pub struct Served {
    latest: RwLock<Arc<Snapshot>>,
    /// Held while the folder is read, so that requests which notice one change share one reading.
    reloading: Mutex<()>,
}

/// The folder at one time. A request keeps its snapshot, and so its tables, until it is answered.
pub struct Snapshot {
    pub folder: Folder,
    /// The [`game_id`] of each of the folder's tables.
    ids: Vec<Option<String>>,
    paths: Paths,
    /// The explorer's list of the games, once it has been asked for.
    pub games: OnceLock<Vec<u8>>,
}

/// The tables that may answer a request.
pub struct Source<'a> {
    snapshot: &'a Snapshot,
    subject: &'a Subject,
    /// The game's tables, of its default play and any metric.
    game: Query,
    /// The same, of the play and the metric that the request names.
    query: Query,
    /// The table of a program's game, where a `game_id` has chosen it.
    only: Option<&'a Table>,
}

impl Served {
    pub fn new(folder: Folder, paths: Paths) -> Self {
        Self { latest: RwLock::new(Snapshot::new(folder, paths)), reloading: Mutex::new(()) }
    }

    /// The folder, with every change so far.
    pub fn all(&self) -> Result<Arc<Snapshot>, Refusal> {
        self.fresh(|snapshot| snapshot.folder.changed())
    }

    /// Runs `work` on the present tables of `subject`, and once more if a table is overwritten meanwhile.
    pub fn with<T>(
        &self,
        subject: &Subject,
        work: impl Fn(&Source) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let attempt = || work(&self.fresh(|snapshot| snapshot.changed_for(subject))?.source(subject)?);
        attempt().or_else(|refusal| if refusal.is(ErrorKind::Changed) { attempt() } else { Err(refusal) })
    }

    fn fresh(&self, has_changed: impl Fn(&Snapshot) -> bool) -> Result<Arc<Snapshot>, Refusal> {
        let latest = || Arc::clone(&self.latest.read().unwrap_or_else(PoisonError::into_inner));
        let snapshot = latest();
        if !has_changed(&snapshot) {
            return Ok(snapshot);
        }
        tokio::task::block_in_place(|| {
            let _reloading = self.reloading.lock();
            let mut snapshot = latest();
            if has_changed(&snapshot) {
                let folder = snapshot.folder.reload().map_err(|error| snapshot.refuse(error))?;
                snapshot = Snapshot::new(folder, snapshot.paths);
                *self.latest.write().unwrap_or_else(PoisonError::into_inner) = Arc::clone(&snapshot);
            }
            Ok(snapshot)
        })
    }
}

impl Snapshot {
    fn new(folder: Folder, paths: Paths) -> Arc<Self> {
        Arc::new(Self { ids: folder.tables().map(game_id).collect(), folder, paths, games: OnceLock::new() })
    }

    /// Each table, with its `game_id` if it has one.
    pub fn tables(&self) -> impl Iterator<Item = (&Table, Option<&str>)> {
        self.folder.tables().zip(self.ids.iter().map(Option::as_deref))
    }

    fn refuse(&self, error: Error) -> Refusal {
        Refusal::of_lookup(error, self.paths)
    }

    fn changed_for(&self, subject: &Subject) -> bool {
        match self.source(subject) {
            Ok(Source { query, only: None, .. }) => self.folder.changed_for(&query),
            Ok(Source { only: Some(table), .. }) => table.changed(),
            Err(_) => self.folder.changed(),
        }
    }

    fn source<'a>(&'a self, subject: &'a Subject) -> Result<Source<'a>, Refusal> {
        let source = |game: Query, only| Source {
            snapshot: self,
            subject,
            query: subject.narrow(game.clone()),
            game,
            only,
        };
        let Some(wanted) = &subject.game_id else {
            return Ok(source(Query::new(self.label(subject)?), None));
        };
        let is_wanted = |(table, id): &(&Table, Option<&str>)| {
            let game = &table.info().header().game;
            id.is_some_and(|id| id.eq_ignore_ascii_case(wanted.trim()))
                && [&game.name, table.info().game()]
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(subject.game.trim()))
                && has_parameters(table, &subject.set)
        };
        let (table, _) = self.tables().find(is_wanted).ok_or_else(|| {
            let error = "no table here has that game and game_id; /v1/tables lists those that are served";
            Refusal::new(ErrorKind::UnknownGame.code(), error)
        })?;
        if let Some(query) = table.game().ok().and_then(Query::of) {
            return Ok(source(query, None));
        }
        let (play, metric) = (table.info().play(), table.info().metric());
        if subject.play.unwrap_or(play) != play || subject.metric.unwrap_or(metric) != metric {
            let error =
                format!("that game_id is of a single table, which has {play} play and the metric {metric}");
            return Err(Refusal::new(ErrorKind::NoTable.code(), error));
        }
        Ok(source(Query::new(&subject.game), Some(table)))
    }

    /// The name of the game that `subject` means, with all its parameters. If the request gives just some, the others have
    /// the values of the tables that are served, if those tables agree.
    fn label<'a>(&'a self, subject: &'a Subject) -> Result<&'a str, Refusal> {
        let Subject { game, set, .. } = subject;
        let (name, given) = game.split_once(':').unwrap_or((game, ""));
        // The folder knows which values a rule file gives its parameters.
        if set.is_empty() && !given.contains('=') {
            return Ok(game);
        }
        let named = self.folder.tables().filter(|table| {
            table.info().header().game.name.eq_ignore_ascii_case(name.trim()) && !parameters(table).is_empty()
        });
        let named = Vec::from_iter(named);
        if set.is_empty() && named.is_empty() {
            return Ok(game);
        }
        let mut wanted = parse_named_numbers(given).map_err(Refusal::bad_request)?;
        wanted.retain(|(known, _)| set.iter().all(|(name, _)| name != known));
        wanted.extend(set.iter().cloned());
        let labels = |wanted: &[(String, i64)]| {
            let fitting = named.iter().filter(|table| has_parameters(table, wanted));
            let mut labels = Vec::from_iter(fitting.map(|table| table.info().game()));
            labels.dedup();
            labels
        };
        let (kind, error) = match labels(&wanted)[..] {
            [label] => return Ok(label),
            [] if named.is_empty() => {
                (ErrorKind::NoTable, format!("no table here is of a rule file {name:?} with parameters"))
            }
            [] => (
                ErrorKind::NoTable,
                format!(
                    "no table here has those parameters; the tables are of {}",
                    labels(&[]).join(" and ")
                ),
            ),
            ref labels => (
                ErrorKind::AmbiguousGame,
                format!("there are tables of {}: choose with `set`", labels.join(" and ")),
            ),
        };
        Err(Refusal::new(kind.code(), error))
    }
}

/// The parameters of the rule file that `table` stores.
fn parameters(table: &Table) -> Vec<(String, i64)> {
    let game = &table.info().header().game;
    game.rules.as_ref().and_then(|_| parse_named_numbers(&game.parameters).ok()).unwrap_or_default()
}

fn has_parameters(table: &Table, wanted: &[(String, i64)]) -> bool {
    wanted.iter().all(|pair| parameters(table).contains(pair))
}

impl<'a> Source<'a> {
    pub fn refuse(&self, error: Error) -> Refusal {
        self.snapshot.refuse(error)
    }

    /// Fails if the request's name means no game, or more than one.
    pub fn check_name(&self) -> Result<(), Refusal> {
        match self.only {
            Some(_) => Ok(()),
            None => self.snapshot.folder.check_name(&self.query).map_err(|error| self.refuse(error)),
        }
    }

    pub fn snapshot(&self) -> &'a Snapshot {
        self.snapshot
    }

    /// The request's game, if it is built in.
    pub fn built_in(&self) -> Option<&BuiltIn> {
        self.game.built_in().filter(|_| self.only.is_none())
    }

    pub fn table_for(&self, position: &Position) -> Result<&'a Table, Refusal> {
        let folder = &self.snapshot.folder;
        let quickly = || {
            position.plain().and_then(|piles| folder.matching(&self.query).find(|table| table.holds(&piles)))
        };
        let found = || folder.find_at(&self.query, position).map_err(|error| self.refuse(error));
        self.only.or_else(quickly).map_or_else(found, Ok)
    }

    /// `position` with all its state and its side to move, and its value in `table`.
    pub fn probe(&self, table: &Table, position: &Position) -> Result<(Position, Value), Refusal> {
        let found = match narrow(table, position) {
            Some(piles) => table.probe(&piles).map(|value| (position.clone(), value)),
            None => table.complete(position).and_then(|whole| Ok((whole, table.probe_at(position)?))),
        };
        found.map_err(|error| self.refuse(error))
    }

    /// The same game's table of another metric that holds `position`, if there is one.
    pub fn table_of_metric(&self, metric: Metric, position: &Position) -> Option<&'a Table> {
        let query = self.query.clone().metric(metric);
        self.snapshot.folder.matching(&query).find(|table| self.only.is_none() && table.holds_at(position))
    }

    /// The game's tables of the request's play, in the order tried.
    pub fn tables_of_any_metric(&self) -> Vec<&'a Table> {
        self.matching(&self.subject.play.into_iter().fold(self.game.clone(), Query::play))
    }

    /// A table of the game, which must be a user's.
    pub fn table_of_any_play(&self) -> Result<&'a Table, Refusal> {
        self.check_name()?;
        let mut tables = PLAYS.iter().flat_map(|&play| self.matching(&self.game.clone().play(play)));
        tables
            .next()
            .ok_or_else(|| Refusal::new(ErrorKind::NoTable.code(), "there is no table of that game here"))
    }

    /// The game's table that has this [key](table_key), or with no key all the tables that may answer. With none,
    /// the error says how to make a table.
    pub fn tables_by_key(&self, key: Option<&str>) -> Result<Vec<&'a Table>, Refusal> {
        let tables = match key {
            Some(key) => {
                let all = PLAYS.iter().flat_map(|&play| self.matching(&self.game.clone().play(play)));
                all.filter(|table| table_key(table) == key).collect()
            }
            None => self.matching(&self.query),
        };
        if tables.is_empty() {
            let example =
                self.built_in().and_then(|game| heapbase_view::opening_of(game, None, &mut |_| true).ok());
            self.table_for(&example.unwrap_or_default())?;
        }
        Ok(tables)
    }

    fn matching(&self, query: &Query) -> Vec<&'a Table> {
        self.only.map_or_else(|| self.snapshot.folder.matching(query).collect(), |table| vec![table])
    }
}

/// What tells a user's game from any other of its name. A built-in game needs no id.
///
/// The id of a rule file's game depends on the name and the rules' text alone, so every server gives the same id.
/// Nothing proves that two tables of a program are of one game, so each such table has its own id.
fn game_id(table: &Table) -> Option<String> {
    let (info, header) = (table.info(), table.info().header());
    let bytes = match &header.game.rules {
        _ if info.built_in().is_some() => return None,
        Some(rules) => format!("{}\n{rules}", info.game()).into_bytes(),
        None => {
            let file = table.path().and_then(std::path::Path::file_name).unwrap_or_default();
            [&header.encode(), file.as_encoded_bytes()].concat()
        }
    };
    Some(digest(&bytes))
}

pub fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", bytes.iter().fold(0, |digest, &byte| mix(digest ^ u64::from(byte))))
}
