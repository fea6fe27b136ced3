//! What the name of a user's game means in a folder.
//!
//! A name stands for the game of each table that has the name, and for what each rule file that is found for it
//! says now. It answers only if those are all one game. A table whose own rule files have all been edited is outdated,
//! and does not count.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use heapbase_core::{Game, RuleError, Rules};

use super::rule_files::{note_folders, note_path, noted_rule_files, read_if_regular};
use crate::format::identity::{Identity, Likeness};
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
    /// The name without its parameters, if that means this game too: the rule file has just these values, or is lost.
    pub bare: Option<String>,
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
        let (label, identity) = (tables[named[0]].info().game(), &tables[named[0]].info().header.game);
        let (mut files, mut current) =
            (RuleFiles { game: identity, consulted: Vec::new(), found: Vec::new() }, Vec::new());
        for &at in named {
            let (table, game) = (&tables[at], &tables[at].info().header.game);
            let mut verdicts = Vec::new();
            for folder in note_folders(&location.full.join(file_name_of(table))) {
                note_path(&folder, game).into_iter().for_each(|note| files.watch(note));
                for path in noted_rule_files(&folder, game) {
                    verdicts.extend(files.read(path).map(|file| file.is_of(table)));
                }
            }
            if verdicts.is_empty() || verdicts.contains(&true) {
                current.push(at);
            }
        }
        let file_name = PathBuf::from(format!("{}.game", identity.name));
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
        let is_usual = identity.rules.is_some() && files.found.iter().all(|file| file.has_own_parameters);
        Self {
            label: label.to_owned(),
            bare: is_usual.then(|| identity.name.clone()),
            tables: named.to_vec(),
            meaning,
            consulted: files.consulted,
        }
    }
}

/// The error for a name that two tables of different games answer to.
pub fn ambiguous(name: &str, tables: [&Table; 2], folder: &Path) -> Error {
    let [first, second] = tables.map(|table| file_name_of(table).display());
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

fn file_name_of(table: &Table) -> &OsStr {
    table.path().and_then(Path::file_name).unwrap_or_default()
}

struct RuleFile {
    path: PathBuf,
    /// With the parameters of the name.
    rules: Result<Rules, RuleError>,
    /// Whether the file itself gives its parameters those values.
    has_own_parameters: bool,
}

impl RuleFile {
    fn is_of(&self, table: &Table) -> bool {
        self.rules.as_ref().is_ok_and(|rules| Some(rules) == table.rules())
    }
}

/// The rule files that bear on one name.
struct RuleFiles<'a> {
    game: &'a Identity,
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
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let rules = Rules::parse_file(&file_name, &self.game.name, &read_if_regular(&path)?);
        let has_own_parameters =
            !rules.as_ref().is_ok_and(|rules| rules.parameters() != self.game.parameters);
        let rules = rules.map(|rules| self.game.with_own_parameters(rules));
        self.found.push(RuleFile { path, rules, has_own_parameters });
        self.found.last()
    }

    /// The error if some file is not of the game of the `current` tables. `any` is a table with the name.
    fn disagreement(&self, current: Option<&Table>, any: &Table) -> Option<Error> {
        let agrees = |file: &&RuleFile| current.is_some_and(|table| file.is_of(table));
        let other = self.found.iter().find(|file| !agrees(file))?;
        let (name, table) = (self.game.label(), file_name_of(current.unwrap_or(any)).display());
        let error = if self.found.iter().any(|file| agrees(&file)) {
            let reason = format!(
                "{name} is the name of both this rule file's game and that of the table {table}; give the rule file \
                 or the table that you mean"
            );
            Error::new(ErrorKind::AmbiguousGame, reason)
        } else if let Err(mistake) = &other.rules {
            // The mistake's further lines quote the file, which a server must not pass on.
            let mistake = mistake.to_string();
            let reason = format!(
                "{}; heapbase explain shows how to mend this rule file, and meanwhile the table {table} still \
                 answers by its path, in place of the name {name}",
                mistake.lines().next().unwrap_or_default()
            );
            Error::new(ErrorKind::WrongGame, reason)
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
