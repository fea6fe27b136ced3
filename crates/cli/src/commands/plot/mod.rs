//! `heapbase plot`.

mod losses;
mod map;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use heapbase_lookup::{Metric, Order, Table, parse_position};
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::output::{self, Status};
use crate::source::{Source, SourceArgs};

const EXAMPLES: &str = "\
Examples:
  heapbase plot wythoff --output wythoff.svg
  heapbase plot nim --fixed 11 --chart map --output nim.svg
  heapbase plot waldo --show value --fixed 2,1 --output waldo.svg";

/// The size of one chart, in pixels.
const CHART: (u32, u32) = (640, 640);
/// The largest pile on the map unless `--max` is given.
const DEFAULT_MAX: u32 = 63;
/// Dark blue on near-white differs in lightness, so it needs no colour vision.
const LOSS: RGBColor = RGBColor(8, 48, 107);
const WIN: RGBColor = RGBColor(253, 240, 205);
const FONT: &str = "sans-serif";

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// Draw a heat map over two piles, and the losses by total, as SVG
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// The picture's file
    #[arg(long, value_name = "FILE.svg")]
    output: PathBuf,

    /// Which charts
    #[arg(long, value_enum, ignore_case = true, default_value_t = Chart::Both)]
    chart: Chart,

    /// What the map's colours show
    #[arg(long, value_enum, ignore_case = true, default_value_t = Show::Outcome)]
    show: Show,

    /// The piles after the two that vary, or 0 for none [default: one heap, a third of the way up
    /// the map, where the table has room for it; none in a row]
    #[arg(long, value_name = "PILES")]
    fixed: Option<String>,

    /// The largest pile on the map [default: the table's height, up to 63]
    #[arg(long, value_name = "H", value_parser = clap::value_parser!(u32).range(1..=511))]
    max: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Chart {
    Map,
    Losses,
    Both,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Show {
    Outcome,
    Value,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let named_svg =
            self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
        ensure!(
            named_svg,
            "the picture is SVG, so its file's name must end in .svg: {}",
            self.output.display()
        );
        let fixed = self.fixed.as_deref().map(parse_position).transpose()?;
        let source = self.source.open(dir)?;
        let table = self.choose(&source, fixed.as_deref().unwrap_or_default())?;

        let mut svg = String::new();
        self.draw(&mut svg, table, fixed)?;
        let path = self.output.display();
        std::fs::write(&self.output, svg).with_context(|| format!("cannot write {path}"))?;
        let mut out = output::stdout();
        writeln!(out, "wrote {path}, from {}", table.info())?;
        output::finish(out, true)
    }

    /// The first table, in order of preference, that fills as much of the map as any does.
    fn choose<'a>(&self, source: &'a Source, fixed: &[u32]) -> Result<&'a Table> {
        let merit = |table: &&Table| {
            let (info, bounds) = (table.info(), table.info().bounds());
            let has_values = self.show == Show::Outcome || info.metric() != Metric::Outcome;
            let reach = bounds.height().min(self.max.unwrap_or(DEFAULT_MAX));
            (has_values, table.holds(&map::position(bounds.height(), bounds.height(), fixed)), reach)
        };
        let table = source.tables(None)?.into_iter().rev().max_by_key(merit).context("there is no table")?;
        ensure!(merit(&table).0, "{} stores no value but the outcome", table.info());
        Ok(table)
    }

    fn draw(&self, svg: &mut String, table: &Table, fixed: Option<Vec<u32>>) -> Result<()> {
        let charts = if self.chart == Chart::Both { 2 } else { 1 };
        let picture = SVGBackend::with_string(svg, (charts * CHART.0, CHART.1)).into_drawing_area();
        picture.fill(&WHITE)?;
        let areas = picture.split_evenly((1, charts as usize));
        if self.chart != Chart::Losses {
            let bounds = table.info().bounds();
            let max = self.max.unwrap_or(bounds.height().min(DEFAULT_MAX));
            let third_heap = table.info().order() == Order::Heaps && bounds.piles() > 2;
            let mut fixed = fixed.unwrap_or(if third_heap { vec![max / 3] } else { vec![] });
            while fixed.pop_if(|pile| *pile == 0).is_some() {}
            map::draw(&areas[0], table, max, &fixed, self.show == Show::Value)?;
        }
        if self.chart != Chart::Map {
            losses::draw(&areas[areas.len() - 1], table)?;
        }
        Ok(picture.present()?)
    }
}

/// Writes a title and a line beneath it, and gives the rest of the area.
fn headed<'a>(area: &Area<'a>, title: &str, subtitle: &str) -> Result<Area<'a>> {
    let (head, rest) = area.split_vertically(64);
    head.draw(&Text::new(title, (70, 16), (FONT, 24).into_font()))?;
    head.draw(&Text::new(subtitle, (70, 44), (FONT, 17).into_font().color(&RGBColor(80, 80, 80))))?;
    Ok(rest)
}
