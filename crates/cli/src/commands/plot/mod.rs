//! `heapbase plot`.

mod heaps;
mod losses;
mod map;
mod panel;
mod picture;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use heapbase_core::text::printable;
use heapbase_lookup::{Order, Table};
use heapbase_stats::{ByTotal, Losses};

use self::map::Map;
use self::picture::Picture;
use crate::output::{self, Status, note};
use crate::plane::{self, MAX_SIDE, Show};
use crate::progress::Pulse;
use crate::source::SourceArgs;

const EXAMPLES: &str = "\
Examples:
  heapbase plot wythoff --output wythoff.svg
  heapbase plot wythoff --metric grundy --show value --chart map --max 2000 --output wythoff.png
  heapbase plot nim --fixed 11 --chart map --output nim.svg
  heapbase plot waldo --show value --fixed 2,1 --output waldo.svg";

/// The largest pile on the map unless `--max` is given.
const DEFAULT_MAX: u32 = 63;

/// Draw a map over two piles, the losses by total, or single heaps' values, as SVG or PNG
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// The picture's file, which ends in .svg or .png
    #[arg(long, value_name = "FILE")]
    output: PathBuf,

    /// Which charts [default: heaps for a table of single heaps, else both]
    #[arg(long, value_enum, ignore_case = true)]
    chart: Option<Chart>,

    /// What the map's colours show
    #[arg(long, value_enum, ignore_case = true, default_value_t = Show::Outcome)]
    show: Show,

    /// The piles after the two that vary, or 0 for none [default: in a box of three or more, one a
    /// third of the way up the map; none in a row]
    #[arg(long, value_name = "PILES")]
    fixed: Option<String>,

    /// The largest pile, on a map at most 4096 [default: the table's height, on a map up to 63]
    #[arg(long, value_name = "H", value_parser = clap::value_parser!(u32).range(1..=MAX_HEAP))]
    max: Option<u32>,
}

const MAX_HEAP: i64 = heapbase_core::domain::MAX_HEIGHT as i64;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Chart {
    /// Outcomes or values over two piles
    Map,
    /// How many losses have each total
    Losses,
    /// The map and the losses
    Both,
    /// A single heap's value against its size
    Heaps,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let path = printable(self.output.display());
        let encode = match self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Picture::svg,
            Some("png") => Picture::png,
            _ => bail!("the picture is SVG or PNG, so its file's name must end in .svg or .png: {path}"),
        };
        let fixed = self.fixed.as_deref().map(plane::fixed).transpose()?;
        let source = self.source.open(dir)?;
        let table = match self.chart {
            Some(Chart::Heaps) => {
                let tables = source.tables(None)?.into_iter().rev();
                tables.max_by_key(|table| table.info().bounds().height()).context("there is no table")?
            }
            _ => {
                let fixed = fixed.as_deref().unwrap_or_default();
                plane::choose(&source, fixed, self.max, DEFAULT_MAX, self.show == Show::Value)?
            }
        };
        let single = table.info().bounds().piles() == 1 && fixed.is_none();
        let chart = self.chart.unwrap_or(if single { Chart::Heaps } else { Chart::Both });
        if matches!(chart, Chart::Map | Chart::Both) && self.max > Some(MAX_SIDE) {
            note!("error: a map's --max is at most {MAX_SIDE}");
            return Ok(2);
        }

        let pulse = Pulse::start("drawing");
        let picture = match chart {
            Chart::Heaps => Picture::Heaps(table, self.max),
            _ => Picture::Charts {
                map: (chart != Chart::Losses).then(|| self.map(table, fixed)).transpose()?,
                losses: if chart == Chart::Map {
                    None
                } else {
                    self.losses(table)?.map(|losses| (table, losses))
                },
            },
        };
        picture::save(&self.output, &encode(&picture)?).with_context(|| format!("cannot write {path}"))?;
        drop(pulse);
        let mut out = output::stdout();
        writeln!(out, "wrote {path}, from {}", table.info())?;
        output::finish(out, true)
    }

    /// `None` if they cannot be counted, and were not asked for by name.
    fn losses(&self, table: &Table) -> Result<Option<ByTotal>> {
        let losses = Losses::of(table, &|_| {})?.by_total;
        if losses.is_none() {
            let reason = format!("{} has too many totals to count the losses of each", table.info());
            ensure!(self.chart.is_none(), reason);
            note!("note: {reason}, so the map stands alone");
        }
        Ok(losses)
    }

    fn map<'a>(&self, table: &'a Table, fixed: Option<Vec<u32>>) -> Result<Map<'a>> {
        let (info, domain) = (table.info(), table.info().domain());
        let is_box = domain.is_box();
        let third = self.max.unwrap_or(info.bounds().height().min(DEFAULT_MAX)) / 3;
        let has_third = is_box && info.order() != Order::Row && info.bounds().piles() > 2 && third > 0;
        let fixed = fixed.unwrap_or(if has_third { vec![third] } else { vec![] });
        let corner = table.plane_corner(&fixed, self.max, DEFAULT_MAX).context("the map's far corner")?;
        Map::read(table, fixed, corner, self.show == Show::Value)
    }
}
