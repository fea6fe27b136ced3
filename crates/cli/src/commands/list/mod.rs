//! `heapbase list`.

mod grid;

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use heapbase_core::domain::Selection;
use heapbase_lookup::internal::Answer;
use heapbase_lookup::{Bounds, Filter, Info, Outcome, Table, Value};

use self::grid::Grid;
use crate::output::{self, Status, note};
use crate::plane::{self, MAX_SIDE, Show};
use crate::progress::Pulse;
use crate::source::{Source, SourceArgs};

const EXAMPLES: &str = "\
Examples:
  heapbase list nim --outcome loss --total 30 --piles 3 --distinct    Dudeney's thirteen
  heapbase list waldo --outcome loss --count
  heapbase list tablebases/nim-3x30-misere-margin.hbt --format csv > nim.csv
  heapbase list wythoff --metric grundy --format latex --max 15";

/// List the positions of a table, or those that filters allow
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// win or loss, for the player to move; or N or P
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

    /// How to print the positions
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,

    /// In a grid, the largest pile [default: the table's height, up to 4096]
    #[arg(long, value_name = "H", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SIDE)))]
    max: Option<u32>,

    /// In a grid, the piles after the two that vary [default: none]
    #[arg(long, value_name = "PILES")]
    fixed: Option<String>,

    /// What a grid shows [default: the value, if the table has one]
    #[arg(long, value_enum, ignore_case = true)]
    show: Option<Show>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// One position a line
    Text,
    /// One position a row
    Csv,
    /// One object a line
    Json,
    /// The values over two piles
    Grid,
    /// That grid as a tabular
    Latex,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        if matches!(self.format, Format::Grid | Format::Latex) && !self.count {
            return self.grid(&self.source.open(dir)?);
        }
        if self.max.is_some() || self.fixed.is_some() || self.show.is_some() {
            note!("error: --max, --fixed and --show go with --format grid or latex, and without --count");
            return Ok(2);
        }
        let filter = self.outcome.into_iter().fold(self.selection().into(), Filter::outcome);
        let source = self.source.open(dir)?;
        let table = self.choose(&source)?;
        let (info, mut out) = (table.info(), output::stdout());
        if self.count {
            let pulse = Pulse::start("counting positions");
            let count = table.count(filter)?;
            drop(pulse);
            writeln!(out, "{count}")?;
            return output::finish(out, true);
        }
        let columns = info.columns(self.selection());
        if self.format == Format::Csv {
            (1..=columns).try_for_each(|pile| write!(out, "pile{pile},"))?;
            let metric =
                if info.metric().has_amount() { format!(",{}", info.metric()) } else { String::new() };
            writeln!(out, "outcome{metric}")?;
        }
        let mut positions = table.select(filter);
        while let Some((piles, value)) = positions.next_borrowed().transpose()? {
            self.write(&mut out, info, columns, piles, value)?;
        }
        output::finish(out, true)
    }

    fn selection(&self) -> Selection {
        Selection { total: self.total, piles: self.piles, distinct: self.distinct }
    }

    fn grid(&self, source: &Source) -> Status {
        let fixed = &self.fixed.as_deref().map(plane::fixed).transpose()?.unwrap_or_default();
        let table =
            plane::choose(source, fixed, self.max.unwrap_or(MAX_SIDE), self.show == Some(Show::Value))?;
        let corner = table.plane_corner(fixed, self.max, MAX_SIDE).context("the grid's far corner")?;
        if source.tables(None)?.len() > 1 {
            note!("note: listing from {}", table.info());
        }
        if self.max.is_none() && corner[0] == MAX_SIDE && table.info().bounds().height() > MAX_SIDE {
            note!("note: a grid stops at piles of {MAX_SIDE}");
        }
        let allows = &|position: &[u32], value: Value| {
            self.selection().allows(position) && self.outcome.is_none_or(|outcome| outcome == value.outcome())
        };
        let grid = Grid { table, fixed, corner, outcomes: self.show == Some(Show::Outcome), allows };
        let mut out = output::stdout();
        if self.format == Format::Latex {
            grid.write_latex(&mut out)?
        } else {
            grid.write_text(&mut out)?
        }
        output::finish(out, true)
    }

    /// A table that holds all that the filters allow; failing that, the one that holds most.
    fn choose<'a>(&self, source: &'a Source) -> Result<&'a Table> {
        let selection = self.selection();
        let tables = source.tables(Some(selection))?;
        if let Some(table) = tables.iter().find(|table| table.info().covers(selection)) {
            return Ok(table);
        }

        let held = |table: &&&Table| {
            let (info, bounds) = (table.info(), table.info().bounds());
            let reach =
                info.box_around(selection).unwrap_or(Bounds::new(self.piles.unwrap_or(u32::MAX), u32::MAX));
            let part = Bounds::new(reach.piles().min(bounds.piles()), reach.height().min(bounds.height()));
            (
                self.piles.is_none_or(|piles| piles <= bounds.piles()),
                info.domain().is_box() || self.total <= Some(info.domain().largest_total()),
                info.metric().preference() == 0,
                part.positions()
                    .map_or(info.exact_positions(), |part| info.exact_positions().min(part.into())),
            )
        };
        // Of equals the last is taken, and the first is the one preferred.
        let table = tables.iter().rev().max_by_key(held).unwrap_or(&tables[0]);
        let info = table.info();
        let kind = if info.domain().is_box() { "box" } else { "domain" };
        match (self.total, info.box_around(selection)) {
            (Some(total), Some(extent)) => {
                let command =
                    info.domain_for(selection).and_then(|domain| source.command_for(table, &domain));
                let mend = command.map(|command| format!("; to cover them, run: {command}"));
                note!(
                    "note: the {kind} of {info} cuts off total {total}: the filters allow positions up to {extent}{}",
                    mend.unwrap_or_default()
                );
            }
            _ if self.piles > Some(info.bounds().piles()) => {
                note!("note: the {kind} of {info} cuts off all such positions")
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
            Format::Text | Format::Grid | Format::Latex => {
                output::write_piles(out, piles, b" ")?;
                // As a comment, so that the list is input for `probe`.
                if self.outcome.is_some() {
                    writeln!(out)
                } else {
                    writeln!(out, "  # {}", value.under(info.play()))
                }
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
