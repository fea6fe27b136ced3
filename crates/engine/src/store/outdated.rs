//! Tables of a user's game from before its rules were edited. They are renamed, and never removed.

use std::path::{Path, PathBuf};

use heapbase_core::game::Origin;
use heapbase_lookup::Folder;
use heapbase_lookup::internal::{self, Header, Likeness};

use super::checkpoint::with_suffix;
use crate::event::Observer;
use crate::{Error, Event, Game, Table};

/// A table that has been renamed.
#[must_use]
pub struct SetAside {
    was: PathBuf,
    is: PathBuf,
}

impl SetAside {
    /// Gives the table at `path` the first free name of `NAME.old1`, `NAME.old2`, and so on.
    pub fn rename(path: &Path) -> Result<Self, Error> {
        let mut names = (1..).map(|number| with_suffix(path, &format!(".old{number}")));
        let free = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        std::fs::rename(path, &free).map_err(Error::io("set aside the outdated table", path))?;
        Ok(Self { was: path.to_owned(), is: free })
    }

    pub fn report(&self, observer: &mut Observer) -> Result<(), Error> {
        let (was, is) = (self.was.display(), self.is.display());
        let reason = format!("{was} was made before the rules were edited; it is now {is}");
        observer.tell(Event::Discarded { reason: &reason })
    }
}

/// The rule file of the table in `folder` that has this header, if that file still exists and is not `game`'s.
/// Such a table is of another game with the same name, and not of an earlier state of this game.
pub fn other_rule_file(folder: &Path, table: &Header, game: &dyn Game) -> Option<PathBuf> {
    internal::other_rule_file(folder, &table.game, game.rule_file().map(Path::new))
}

/// Says that the note of a table's rule file could not be written.
pub fn report_unnoted(cause: &std::io::Error, observer: &mut Observer) -> Result<(), Error> {
    let text =
        format!("the rule file's place cannot be noted beside the table, so an edit may go unseen: {cause}");
    observer.tell(Event::Notice { text: &text })
}

/// Renames the tables in `folder` that have the name of `game` and earlier rules, so that the name means the game of
/// the `fresh` table alone.
pub fn set_aside_outdated(
    fresh: &Table,
    game: &dyn Game,
    folder: &Path,
    observer: &mut Observer,
) -> Result<(), Error> {
    let Ok(tables) = Folder::open(folder) else { return Ok(()) };
    let place = |table: &Table| table.path()?.canonicalize().ok();
    let namesakes = tables.tables().filter(|table| {
        let info = table.info();
        info.built_in().is_none() && info.game() == fresh.info().game() && place(table) != place(fresh)
    });
    let outdated = namesakes.filter(|table| {
        has_other_rules(table, fresh, game) && other_rule_file(folder, table.info().header(), game).is_none()
    });
    outdated.filter_map(Table::path).try_for_each(|path| SetAside::rename(path)?.report(observer))
}

/// Whether `table` is of other rules than `game`, whose table is `fresh`.
fn has_other_rules(table: &Table, fresh: &Table, game: &dyn Game) -> bool {
    let stored = table.info().header();
    let moves_differ = || {
        game.max_piles().is_some_and(|most| stored.bounds().piles() > most)
            || stored.game.splits == game.splits() && !table.has_fingerprint_of(game)
    };
    match stored.likeness(fresh.info().header()) {
        Likeness::Different => true,
        // A program may have been edited without a new version.
        Likeness::Same => stored.game.origin() == Origin::Program && moves_differ(),
        // A damaged table stays, and says so when it is probed.
        Likeness::Unknown => moves_differ() || table.contradicts(fresh, u64::MAX).unwrap_or(false),
    }
}
