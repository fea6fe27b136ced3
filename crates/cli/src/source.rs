//! SOURCE: a table file, or a game's name or rule file that picks from the table folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use heapbase_core::Domain;
use heapbase_core::domain::{MAX_POSITIONS, Selection};
use heapbase_engine::internal::rule_file;
use heapbase_lookup::internal::generate_command;
use heapbase_lookup::{
    Bounds, BuiltIn, Error, ErrorKind, Filter, Folder, Game, Metric, Play, Position, Query, Table,
};

use crate::output::note;
use crate::position::GameArgs;

#[derive(clap::Args)]
pub struct SourceArgs {
    /// A table file, or a game's name or rule file, which picks a table from the table folder
    source: PathBuf,

    #[command(flatten)]
    game: GameArgs,

    /// misere, normal or score [default: the game's own]
    #[arg(long)]
    play: Option<Play>,

    /// margin, outcome, remoteness, grundy or lead [default: margin if there is such a table, else any]
    #[arg(long)]
    metric: Option<Metric>,
}

/// A file that is not of the play, metric or parameters asked for.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct OtherTable(String);

pub enum Source {
    File(Box<Table>),
    Game(Box<Folder>, Box<Query>),
}

impl SourceArgs {
    /// The same arguments as `SOURCE` and `--set` alone give.
    pub fn bare(source: &Path, game: &GameArgs) -> Self {
        Self { source: source.to_owned(), game: game.clone(), play: None, metric: None }
    }

    pub fn open(&self, dir: &Path) -> Result<Source> {
        let rules = rule_file(&self.source)?.map(|rules| self.game.apply(rules)).transpose()?;
        let of_rules = rules.map(|rules| Query::rules(&rules).file(&self.source));
        if of_rules.is_none() && self.game_name().is_some() && !self.game.settings()?.is_empty() {
            bail!("--set goes with a rule file, and {} is none", self.source.display());
        }
        let Some(query) = of_rules.or(self.game_name().map(Query::new)) else { return self.open_file() };
        let query = self.play.into_iter().fold(query, Query::play);
        let query = self.metric.into_iter().fold(query, Query::metric);
        let folder = open_folder(dir)?;
        // Say once that the name is wrong, and not for each line of a batch.
        folder.check_name(&query)?;
        Ok(Source::Game(Box::new(folder), Box::new(query)))
    }

    fn open_file(&self) -> Result<Source> {
        let table = Table::open(&self.source)?;
        let (info, path) = (table.info(), self.source.display());
        if self.play.is_some_and(|play| play != info.play())
            || self.metric.is_some_and(|metric| metric != info.metric())
        {
            bail!(OtherTable(format!("{path} is a {} table of {} play", info.metric(), info.play())));
        }
        if !self.game.settings()?.is_empty() {
            let stored = info.header().game.parsed_rules();
            let wanted = stored.clone().map(|rules| self.game.apply(rules)).transpose()?;
            if stored.is_none() || wanted != stored {
                bail!(OtherTable(format!("{path} is a table of {}, which --set cannot change", info.game())));
            }
        }
        Ok(Source::File(Box::new(table)))
    }

    /// A built-in game's name is never taken for a file's: write `./nim` for that.
    fn game_name(&self) -> Option<&str> {
        let text = self.source.to_str()?;
        let like_a_path = text.contains(std::path::is_separator) || text.to_lowercase().ends_with(".hbt");
        (text.parse::<BuiltIn>().is_ok() || !(like_a_path || self.source.is_file())).then_some(text)
    }
}

impl Source {
    /// The table to ask about `position`.
    pub fn table_for(&self, position: &[u32]) -> Result<&Table, Error> {
        match self {
            Self::File(table) => Ok(table),
            Self::Game(folder, query) => folder.find(query, position),
        }
    }

    /// The same for a position with huge piles, state or a side to move.
    pub fn table_at(&self, position: &Position) -> Result<&Table, Error> {
        match self {
            Self::File(table) => Ok(table),
            Self::Game(folder, query) => folder.find_at(query, position),
        }
    }

    /// Fails if a table's file has been cut or written over. A batch asks this whenever it has waited for input.
    pub fn check_unchanged(&self) -> Result<(), Error> {
        match self {
            Self::File(table) => table.check_unchanged(),
            Self::Game(folder, query) => folder.matching(query).try_for_each(Table::check_unchanged),
        }
    }

    /// The table to describe: the largest of the preferred metric. A note names it, if there are others.
    pub fn largest_table(&self) -> Result<&Table> {
        let tables = self.tables(None)?;
        let preferred = tables.iter().filter(|table| table.info().metric() == tables[0].info().metric());
        let largest = preferred
            .max_by_key(|table| {
                let info = table.info();
                (
                    info.is_unbounded().then(|| (info.bounds().piles(), info.bounds().height())),
                    info.exact_positions(),
                )
            })
            .unwrap_or(&tables[0]);
        if let Some(path) = largest.path().filter(|_| tables.len() > 1) {
            note!("note: of {} tables, this is {}", tables.len(), path.display());
        }
        Ok(largest)
    }

    /// The tables of the game in every play, or the one file. There is at least one.
    pub fn tables_of_any_play(&self) -> Result<Vec<&Table>> {
        let Self::Game(folder, query) = self else { return self.tables(None) };
        let of_play = |play| folder.matching(&query.clone().play(play)).collect::<Vec<_>>();
        let tables = [Play::Misere, Play::Normal, Play::Score].map(of_play).concat();
        if tables.is_empty() { self.tables(None) } else { Ok(tables) }
    }

    /// Whether the folder has a table that is too damaged to open, and so may be of this game.
    pub fn has_unopened_damage(&self) -> bool {
        let Self::Game(folder, _) = self else { return false };
        folder.skipped().iter().any(|error| error.kind() == ErrorKind::Damaged)
    }

    /// The tables to choose from, in order of preference. There is at least one; if there would
    /// be none, the error says how to generate one, with the positions `wanted` if those are known.
    pub fn tables(&self, wanted: Option<Selection>) -> Result<Vec<&Table>> {
        let (folder, query) = match self {
            Self::File(table) => return Ok(vec![table]),
            Self::Game(folder, query) => (folder, query),
        };
        let tables: Vec<&Table> = folder.matching(query).collect();
        if tables.is_empty() {
            let command = example(folder, query, wanted);
            let mend = command.map(|command| format!("; to make one, run for example: {command}"));
            bail!(
                "{} has no such table{}{}",
                folder.path().display(),
                folder.other_play(query),
                mend.unwrap_or_default()
            );
        }
        Ok(tables)
    }

    /// The command that generates a table like `table` over another domain.
    pub fn command_for(&self, table: &Table, domain: &Domain) -> Option<String> {
        let info = table.info();
        match self {
            Self::Game(folder, query) => folder.command_for(query, domain.clone()),
            Self::File(_) => {
                let possible = domain.is_within_limits() && domain.estimate() < MAX_POSITIONS as f64;
                let game = info.built_in().filter(|_| possible)?;
                Some(generate_command(game, domain.clone(), info.play(), info.metric()))
            }
        }
    }
}

/// The command for a table with the positions `wanted`, or else for a small one.
fn example(folder: &Folder, query: &Query, wanted: Option<Selection>) -> Option<String> {
    let most_piles = query.built_in().and_then(Game::max_piles);
    let needed = wanted.and_then(|wanted| {
        let (extent, total) = (Filter::from(wanted).extent(most_piles)?, wanted.total?.try_into().ok()?);
        let by_total = Domain::up_to(total).piles(extent.piles()).height(extent.height());
        Some(if wanted.piles.is_some() || most_piles.is_some() { extent.into() } else { by_total })
    });
    let small = Bounds::new(most_piles.unwrap_or(3), 30).into();
    needed.into_iter().chain([small]).find_map(|domain: Domain| folder.command_for(query, domain))
}

/// FILE, for a command that changes one table, and so takes no game's name.
pub fn open_table(file: &Path) -> Result<Table> {
    if !file.exists() && file.to_str().is_some_and(|name| name.parse::<BuiltIn>().is_ok()) {
        bail!(
            "{} is a game, and this command takes a table's file, such as one in the table folder",
            file.display()
        );
    }
    Ok(Table::open(file)?)
}

/// The table folder, which may not exist yet. Each file that cannot be opened is reported.
pub fn open_folder(dir: &Path) -> Result<Folder> {
    let folder = Folder::open_or_empty(dir)?;
    folder.skipped().iter().for_each(|error| note!("warning: skipped {error}"));
    Ok(folder)
}
