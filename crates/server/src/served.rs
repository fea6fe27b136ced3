//! The tables served: the folder as it is now, and the game that a request means in it.

use std::sync::{Arc, Mutex, PoisonError, RwLock};

use heapbase_core::domain::mix;
use heapbase_lookup::{Error, ErrorKind, Folder, Metric, Query, Table};

use crate::failure::{Paths, Refusal};
use crate::request::Subject;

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
}

/// The tables that may answer a request.
pub struct Source<'a> {
    snapshot: &'a Snapshot,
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
        Arc::new(Self { ids: folder.tables().map(game_id).collect(), folder, paths })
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

    fn source(&self, subject: &Subject) -> Result<Source<'_>, Refusal> {
        let Some(wanted) = &subject.game_id else {
            return Ok(Source {
                snapshot: self,
                query: subject.narrow(Query::new(&subject.game)),
                only: None,
            });
        };
        let is_wanted = |(table, id): &(&Table, Option<&str>)| {
            id.is_some_and(|id| id.eq_ignore_ascii_case(wanted.trim()))
                && table.info().game().eq_ignore_ascii_case(subject.game.trim())
        };
        let (table, _) = self.tables().find(is_wanted).ok_or_else(|| {
            let error = "no table here has that game and game_id; /v1/tables lists those that are served";
            Refusal::new(ErrorKind::UnknownGame.code(), error)
        })?;
        if let Some(query) = table.game().ok().and_then(Query::of) {
            return Ok(Source { snapshot: self, query: subject.narrow(query), only: None });
        }
        let (play, metric) = (table.info().play(), table.info().metric());
        if subject.play.unwrap_or(play) != play || subject.metric.unwrap_or(metric) != metric {
            let error =
                format!("that game_id is of a single table, which has {play} play and the metric {metric}");
            return Err(Refusal::new(ErrorKind::NoTable.code(), error));
        }
        Ok(Source { snapshot: self, query: Query::new(&subject.game), only: Some(table) })
    }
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

    pub fn table_for(&self, piles: &[u32]) -> Result<&'a Table, Refusal> {
        let found = || self.snapshot.folder.find(&self.query, piles).map_err(|error| self.refuse(error));
        self.only.map_or_else(found, Ok)
    }

    /// The same game's table of another metric that holds `piles`, if there is one.
    pub fn table_of_metric(&self, metric: Metric, piles: &[u32]) -> Option<&'a Table> {
        self.snapshot
            .folder
            .find(&self.query.clone().metric(metric), piles)
            .ok()
            .filter(|_| self.only.is_none())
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
    Some(format!("{:016x}", bytes.iter().fold(0, |digest, &byte| mix(digest ^ u64::from(byte)))))
}
