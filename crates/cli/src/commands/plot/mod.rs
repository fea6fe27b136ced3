//! `heapbase plot`.

mod heaps;
mod losses;
mod map;
mod panel;
mod picture;
mod points;
mod slice;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use heapbase_core::domain::MAX_HEIGHT;
use heapbase_core::text::printable;
use heapbase_lookup::internal::Storage;
use heapbase_lookup::{Order, Position, Table, parse_position};
use heapbase_stats::ByTotal;

use self::map::Map;
use self::picture::Picture;
use self::points::Points;
use self::slice::Slice;
use super::list::bound;
use crate::output::{self, Status, note};
use crate::plane::{self, MAX_SIDE, Show};
use crate::position::PositionArgs;
use crate::progress::Pulse;
use crate::source::{Source, SourceArgs};

const EXAMPLES: &str = "\
Examples:
  heapbase plot wythoff --output wythoff.svg
  heapbase plot wythoff --metric grundy --show value --chart map --max 2000 --output wythoff.png
  heapbase plot wythoff --chart points --max 5000 --output rays.png
  heapbase plot nim --slices 0..7 --output slices.png
  heapbase plot nim --fixed 11 --chart map --output nim.svg
  heapbase plot waldo --show value --fixed 2,1 --output waldo.svg";

/// The largest pile on the map unless `--max` is given.
const DEFAULT_MAX: u32 = 63;
/// The same for points, in a table with no bound.
const DEFAULT_POINTS: u32 = 2000;
/// The third piles of the slices are 0 to this, unless `--slices` is given.
const DEFAULT_LAST_SLICE: u32 = 7;
const MOST_SLICES: usize = 32;
/// The largest pile on a slice.
const MAX_SLICE_SIDE: u32 = 512;

/// Draw maps or points over two piles, the losses by total, or single heaps' values, as SVG or PNG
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
    #[arg(long, value_name = "H", value_parser = largest_pile)]
    max: Option<u32>,

    /// The third piles of the maps that stand side by side, such as 1,2,4 or 0..7
    #[arg(long, value_name = "PILES")]
    slices: Option<String>,

    #[command(flatten)]
    position: PositionArgs,
}

fn largest_pile(text: &str) -> Result<u32, String> {
    let max = u32::try_from(bound::parse(text)?).ok().filter(|max| (1..=MAX_HEIGHT).contains(max));
    max.ok_or_else(|| format!("a picture's largest pile is from 1 to {MAX_HEIGHT}"))
}

/// The piles that `--slices` gives.
fn third_piles(text: &str) -> Result<Vec<u32>> {
    let range = text.split_once("..").or(text.split_once('-'));
    let piles = match range.map(|(first, last)| (first.trim().parse::<u32>(), last.trim().parse())) {
        Some((Ok(first), Ok(last))) => (first..=last).take(MOST_SLICES + 1).collect(),
        _ => parse_position(text).context("--slices")?,
    };
    ensure!((1..=MOST_SLICES).contains(&piles.len()), "--slices gives from 1 to {MOST_SLICES} piles");
    Ok(piles)
}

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
    /// The losses over two piles as points, for thousands of sizes
    Points,
    /// A map for each of several third piles, side by side
    Slices,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let path = printable(self.output.display());
        let encode = match self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Picture::svg,
            Some("png") => Picture::png,
            _ => bail!("the picture is SVG or PNG, so its file's name must end in .svg or .png: {path}"),
        };
        let (asked, fixed) =
            (self.chart.or(self.slices.as_ref().map(|_| Chart::Slices)), self.fixed.as_deref());
        let (fixed, thirds) =
            (fixed.map(plane::fixed).transpose()?, self.slices.as_deref().map(third_piles).transpose()?);
        let source = self.source.open(dir)?;
        let table = self.choose(&source, asked, fixed.as_deref().unwrap_or_default(), thirds.as_deref())?;
        let single = table.info().bounds().piles() == 1 && fixed.is_none();
        let chart = asked.unwrap_or(if single { Chart::Heaps } else { Chart::Both });
        let misuse = match chart {
            Chart::Slices if self.max > Some(MAX_SLICE_SIDE) => {
                Some(format!("a slice's --max is at most {MAX_SLICE_SIDE}"))
            }
            Chart::Slices => None,
            _ if thirds.is_some() => Some("--slices goes with --chart slices".to_owned()),
            Chart::Map | Chart::Both if self.max > Some(MAX_SIDE) => {
                Some(format!("a map's --max is at most {MAX_SIDE}; --chart points goes further"))
            }
            _ => None,
        };
        if let Some(misuse) = misuse {
            note!("error: {misuse}");
            return Ok(2);
        }
        let beyond_piles = self.position.fill(Position::default())?;
        plane::check_state(table, &beyond_piles)?;

        let pulse = Pulse::start("drawing");
        let has_fixed = fixed.is_some();
        let picture = self.picture(
            chart,
            Slice { table, fixed: fixed.unwrap_or_default(), beyond_piles },
            has_fixed,
            thirds,
        )?;
        picture::save(&self.output, &encode(&picture)?).with_context(|| format!("cannot write {path}"))?;
        drop(pulse);
        let mut out = output::stdout();
        writeln!(out, "wrote {path}, from {}", table.info())?;
        output::finish(out, true)
    }

    /// The table for the chart that was `asked` for.
    fn choose<'a>(
        &self,
        source: &'a Source,
        asked: Option<Chart>,
        fixed: &[u32],
        thirds: Option<&[u32]>,
    ) -> Result<&'a Table> {
        let (fixed, limit) = match asked {
            Some(Chart::Heaps) => {
                // Without --max, a table's own last heap is the end.
                let reach = |table: &&Table| {
                    let has_end = self.max.is_some() || !table.info().is_unbounded();
                    let has_last = self.max.is_some_and(|max| table.holds(&[max]));
                    (has_end, if has_last { u32::MAX } else { table.info().bounds().height() })
                };
                return source.tables(None)?.into_iter().rev().max_by_key(reach).context("there is no table");
            }
            Some(Chart::Slices) => {
                let third = thirds.and_then(|thirds| thirds.iter().copied().max()).unwrap_or(1);
                ([&[third], fixed].concat(), DEFAULT_MAX)
            }
            Some(Chart::Points) => (fixed.to_vec(), MAX_HEIGHT),
            _ => (fixed.to_vec(), DEFAULT_MAX),
        };
        plane::choose(source, &fixed, self.max, limit, self.show == Show::Value)
    }

    fn picture<'a>(
        &self,
        chart: Chart,
        mut slice: Slice<'a>,
        has_fixed: bool,
        thirds: Option<Vec<u32>>,
    ) -> Result<Picture<'a>> {
        let (table, info) = (slice.table, slice.table.info());
        let slices = match chart {
            Chart::Heaps => return Ok(Picture::Heaps(slice, self.max)),
            Chart::Points => {
                let limit = if info.is_unbounded() || table.answers_any_heaps() {
                    DEFAULT_POINTS
                } else {
                    MAX_HEIGHT
                };
                let corner =
                    table.plane_corner(&slice.fixed, self.max, limit).context("the chart's far corner")?;
                return Ok(Picture::Points(Points::read(slice, corner[0].max(corner[1]).max(1))?));
            }
            Chart::Losses => Vec::new(),
            Chart::Slices => {
                let thirds =
                    thirds.unwrap_or_else(|| (0..=DEFAULT_LAST_SLICE.min(info.bounds().height())).collect());
                thirds
                    .into_iter()
                    .map(|third| Slice { fixed: [&[third], &slice.fixed[..]].concat(), ..slice.clone() })
                    .collect()
            }
            Chart::Map | Chart::Both => {
                let third = self.max.unwrap_or(info.bounds().height().min(DEFAULT_MAX)) / 3;
                let is_full = info.domain().is_box()
                    && info.order() != Order::Row
                    && info.header().storage != Storage::Reachable;
                slice.fixed.extend(
                    (!has_fixed && is_full && info.bounds().piles() > 2 && third > 0).then_some(third),
                );
                vec![slice]
            }
        };
        let with_corner = |slice: Slice<'a>| {
            let corner =
                table.plane_corner(&slice.fixed, self.max, DEFAULT_MAX).context("the map's far corner")?;
            Ok((slice, corner))
        };
        let maps = Map::read_all(
            slices.into_iter().map(with_corner).collect::<Result<_>>()?,
            self.show == Show::Value,
        )?;
        let losses = if matches!(chart, Chart::Losses | Chart::Both) { self.losses(table)? } else { None };
        Ok(Picture::Charts { maps, losses: losses.map(|losses| (table, losses)) })
    }

    /// `None` if they cannot be counted, and were not asked for by name.
    fn losses(&self, table: &Table) -> Result<Option<ByTotal>> {
        let losses = losses::count(table, self.max.unwrap_or(DEFAULT_MAX))?;
        if losses.is_none() {
            let reason = format!("{} has too many totals to count the losses of each", table.info());
            ensure!(self.chart.is_none(), reason);
            note!("note: {reason}, so the map stands alone");
        }
        Ok(losses)
    }
}
