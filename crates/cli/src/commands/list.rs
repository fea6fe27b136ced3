//! `heapbase list`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use heapbase_lookup::internal::Answer;
use heapbase_lookup::{Bounds, Filter, Game, Info, Metric, Outcome, Table, Value};

use crate::output::{self, Status, note};
use crate::source::{Source, SourceArgs};

const EXAMPLES: &str = "\
Examples:
  heapbase list nim --outcome loss --total 30 --piles 3 --distinct    Dudeney's thirteen
  heapbase list waldo --outcome loss --count
  heapbase list tablebases/nim-3x30-misere-margin.hbt --format csv > nim.csv";

/// List the positions of a table, or those that filters allow
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// win or loss, for the player to move
    #[arg(long)]
    outcome: Option<Outcome>,

    /// Only positions with this many counters
    #[arg(long, value_name = "T")]
    total: Option<u64>,

    /// Only positions with exactly this many non-empty piles
    #[arg(long, value_name = "N")]
    piles: Option<u32>,

    /// Only positions whose non-empty piles all differ
    #[arg(long)]
    distinct: bool,

    /// Print only how many there are
    #[arg(long)]
    count: bool,

    /// How to print each position
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Csv,
    Json,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let filter = self.filter();
        let source = self.source.open(dir)?;
        let table = self.choose(&source, &filter)?;
        let (info, mut out) = (table.info(), output::stdout());
        let columns = self.piles.unwrap_or(u32::MAX).min(info.bounds().piles()).max(1) as usize;
        if let (Format::Csv, false) = (self.format, self.count) {
            (1..=columns).try_for_each(|pile| write!(out, "pile{pile},"))?;
            let metric =
                if info.metric() == Metric::Outcome { String::new() } else { format!(",{}", info.metric()) };
            writeln!(out, "outcome{metric}")?;
        }
        let (mut positions, mut count) = (table.select(filter), 0u64);
        while let Some((piles, value)) = positions.next_borrowed().transpose()? {
            count += 1;
            if !self.count {
                self.write(&mut out, info, columns, piles, value)?;
            }
        }
        if self.count {
            writeln!(out, "{count}")?;
        }
        output::finish(out, true)
    }

    fn filter(&self) -> Filter {
        let filter = if self.distinct { Filter::new().distinct() } else { Filter::new() };
        let filter = self.outcome.into_iter().fold(filter, Filter::outcome);
        let filter = self.total.into_iter().fold(filter, Filter::total);
        self.piles.into_iter().fold(filter, Filter::piles)
    }

    /// A table that holds all that the filter allows; failing that, the one that holds most.
    fn choose<'a>(&self, source: &'a Source, filter: &Filter) -> Result<&'a Table> {
        let most_piles = source.built_in().and_then(Game::max_piles);
        let extent = filter.extent(most_piles);
        let tables = source.tables(extent)?;
        let covers =
            |table: &&&Table| extent.is_some_and(|extent| within(extent, table.info().bounds()) == extent);
        if let Some(table) = tables.iter().find(covers) {
            return Ok(table);
        }

        let reach = extent.unwrap_or(Bounds::new(self.piles.unwrap_or(u32::MAX), u32::MAX));
        let held = |table: &&&Table| {
            let (info, part) = (table.info(), within(reach, table.info().bounds()));
            (
                self.piles.is_none_or(|piles| piles == part.piles()),
                info.metric() == Metric::Margin,
                part.positions(),
            )
        };
        // Of equals the last is taken, and the first is the one preferred.
        let table = tables.iter().rev().max_by_key(held).unwrap_or(&tables[0]);
        let info = table.info();
        match (self.total, extent) {
            (Some(total), Some(extent)) => {
                let mend = source
                    .command_for(table, extent)
                    .map(|command| format!("; to cover them, run: {command}"));
                note!(
                    "note: the box of {info} cuts off total {total}: the filters allow positions up to {extent}{}",
                    mend.unwrap_or_default()
                );
            }
            _ if self.piles > Some(info.bounds().piles()) => {
                note!("note: the box of {info} cuts off all such positions")
            }
            _ if tables.len() > 1 => note!("note: listing from {info}"),
            _ => {}
        }
        Ok(table)
    }

    fn write(
        &self,
        out: &mut impl Write,
        info: &Info,
        columns: usize,
        piles: &[u32],
        value: Value,
    ) -> io::Result<()> {
        match self.format {
            Format::Json => output::json_line(out, &Answer { info, piles, value, moves: None }),
            Format::Text => {
                output::write_piles(out, piles, b" ")?;
                // As a comment, so that the list is input for `probe`.
                if self.outcome.is_some() { writeln!(out) } else { writeln!(out, "  # {value}") }
            }
            Format::Csv => {
                output::write_piles(out, piles, b",")?;
                (piles.len().max(1)..=columns).try_for_each(|_| out.write_all(b","))?;
                match value.amount() {
                    Some(amount) => writeln!(out, "{},{amount}", value.outcome()),
                    None => writeln!(out, "{}", value.outcome()),
                }
            }
        }
    }
}

/// The part of one box that lies in another.
fn within(a: Bounds, b: Bounds) -> Bounds {
    Bounds::new(a.piles().min(b.piles()), a.height().min(b.height()))
}
