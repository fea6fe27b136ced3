//! What the name of a user's game means in a folder.
//!
//! A name stands for the game of each table that has the name, and for what each rule file that is found for it
//! says now. It answers only if those are all one game. A table whose own rule file has been edited is outdated, and
//! does not count.

use std::path::{Path, PathBuf};

use heapbase_core::Rules;

use super::rule_files::{note_path, noted_rule_file, read_if_regular};
use crate::format::identity::Likeness;
use crate::storage::FileStamp;
use crate::{Error, ErrorKind, Table};

/// Tables of a program's game that their headers cannot tell apart are compared on this many positions.
const COMPARED_POSITIONS: u64 = 1024;

/// Where a folder is, and where else its rule files are looked for.
#[derive(Clone, Debug)]
pub struct Location {
    /// The folder's path as it was given, for messages.
    pub given: PathBuf,
    pub full: PathBuf,
    /// The working directory when the folder was first opened.
    pub working: Option<PathBuf>,
}

/// The name of a user's game, with its parameters.
#[derive(Debug)]
pub struct Name {
    pub label: String,
    /// The places in the folder's list of all the tables with this name.
    pub tables: Vec<usize>,
    /// Those that answer to the name, or why none may.
    pub meaning: Result<Vec<usize>, Error>,
    /// The rule files and notes that were looked for, found or not.
    consulted: Vec<(PathBuf, Option<FileStamp>)>,
}

impl Name {
    /// The names of all the users' games among `tables`.
    pub fn all(tables: &[Table], location: &Location) -> Vec<Self> {
        let own: Vec<usize> =
            (0..tables.len()).filter(|&at| tables[at].info().built_in().is_none()).collect();
        let same_label = |&a: &usize, &b: &usize| tables[a].info().game() == tables[b].info().game();
        own.chunk_by(same_label).map(|named| Self::resolve(named, tables, location)).collect()
    }

    /// Whether a rule file that bears on the name has been edited, made or removed.
    pub fn rule_files_changed(&self) -> bool {
        self.consulted.iter().any(|(path, stamp)| FileStamp::of(path) != *stamp)
    }

    fn resolve(named: &[usize], tables: &[Table], location: &Location) -> Self {
        let label = tables[named[0]].info().game();
        let (mut files, mut current) =
            (RuleFiles { name: label, consulted: Vec::new(), found: Vec::new() }, Vec::new());
        for &at in named {
            let (table, game) = (&tables[at], &tables[at].info().header.game);
            note_path(&location.full, game).into_iter().for_each(|note| files.watch(note));
            let own_file = noted_rule_file(&location.full, game).and_then(|path| files.read(path));
            if own_file.is_none_or(|file| file.rules.as_ref() == table.rules()) {
                current.push(at);
            }
        }
        let file_name = PathBuf::from(format!("{label}.game"));
        let is_bare = file_name.file_name() == Some(file_name.as_os_str());
        if is_bare && named.iter().any(|&at| tables[at].rules().is_some()) {
            for folder in location.working.iter().chain([&location.full]) {
                files.read(folder.join(&file_name));
            }
        }
        let candidates: Vec<&Table> = current.iter().map(|&at| &tables[at]).collect();
        let meaning = match two_games(&candidates) {
            Some(pair) => Err(ambiguous(label, pair, &location.given)),
            None => {
                files.disagreement(candidates.first().copied(), &tables[named[0]]).map_or(Ok(current), Err)
            }
        };
        Self { label: label.to_owned(), tables: named.to_vec(), meaning, consulted: files.consulted }
    }
}

/// The error for a name that two tables of different games answer to.
pub fn ambiguous(name: &str, tables: [&Table; 2], folder: &Path) -> Error {
    let [first, second] = tables.map(file_name);
    let reason = format!(
        "{name} is the name of more than one game here, such as those of {first} and {second}; give the rule file \
         or the table that you mean"
    );
    Error::new(ErrorKind::AmbiguousGame, reason).at(Some(folder))
}

/// Two of `tables` that are of different games.
fn two_games<'a>(tables: &[&'a Table]) -> Option<[&'a Table; 2]> {
    let differ = |a: &Table, b: &Table| match (a.rules(), b.rules()) {
        (None, None) => match a.info().header.likeness(&b.info().header) {
            Likeness::Same => false,
            Likeness::Different => true,
            // Damage is reported by the probe that meets it.
            Likeness::Unknown => a.contradicts(b, COMPARED_POSITIONS).unwrap_or(false),
        },
        (first, second) => first != second,
    };
    let mut pairs =
        tables.iter().enumerate().flat_map(|(i, &a)| tables[i + 1..].iter().map(move |&b| [a, b]));
    pairs.find(|[a, b]| differ(a, b))
}

fn file_name(table: &Table) -> std::ffi::os_str::Display<'_> {
    table.path().and_then(Path::file_name).unwrap_or_default().display()
}

struct RuleFile {
    path: PathBuf,
    /// `None` if the file has a mistake.
    rules: Option<Rules>,
}

/// The rule files that bear on one name.
struct RuleFiles<'a> {
    name: &'a str,
    consulted: Vec<(PathBuf, Option<FileStamp>)>,
    found: Vec<RuleFile>,
}

impl RuleFiles<'_> {
    fn watch(&mut self, path: PathBuf) {
        if self.consulted.iter().all(|(known, _)| *known != path) {
            let stamp = FileStamp::of(&path);
            self.consulted.push((path, stamp));
        }
    }

    /// The file at `path`, if it can be read.
    fn read(&mut self, path: PathBuf) -> Option<&RuleFile> {
        if let Some(at) = self.found.iter().position(|file| file.path == path) {
            return self.found.get(at);
        }
        self.watch(path.clone());
        let rules = Rules::parse(self.name, &read_if_regular(&path)?).ok();
        self.found.push(RuleFile { path, rules });
        self.found.last()
    }

    /// The error if some file is not of the game of the `current` tables. `any` is a table with the name.
    fn disagreement(&self, current: Option<&Table>, any: &Table) -> Option<Error> {
        let agrees =
            |file: &&RuleFile| file.rules.is_some() && file.rules.as_ref() == current.and_then(Table::rules);
        let other = self.found.iter().find(|file| !agrees(file))?;
        let (name, table) = (self.name, file_name(current.unwrap_or(any)));
        let error = if self.found.iter().any(|file| agrees(&file)) {
            let reason = format!(
                "{name} is the name of both this rule file's game and that of the table {table}; give the rule file \
                 or the table that you mean"
            );
            Error::new(ErrorKind::AmbiguousGame, reason)
        } else {
            let reason = format!(
                "this rule file no longer gives the rules that the table {table} was made from; generate a table \
                 from the file, or give the old table's path in place of the name {name}"
            );
            Error::new(ErrorKind::WrongGame, reason)
        };
        Some(error.at(Some(&other.path)))
    }
}
