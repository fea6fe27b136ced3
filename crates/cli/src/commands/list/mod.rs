//! `heapbase list`.

pub mod bound;
mod choice;
mod grid;
mod lines;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use heapbase_lookup::internal::{Sieve, Storage};
use heapbase_lookup::{ErrorKind, Filter, Outcome, Position, Table};

use self::choice::{Choice, Purpose, choices};
use self::grid::Grid;
use self::lines::Lines;
use crate::output::{self, Status, note};
use crate::plane::{self, MAX_SIDE, Show};
use crate::position::PositionArgs;
use crate::progress::Pulse;
use crate::source::{Source, SourceArgs};

const EXAMPLES: &str = "\
Examples:
  heapbase list nim --outcome loss --total 30 --piles 3 --distinct    Dudeney's thirteen
  heapbase list wythoff --outcome loss --max 10^18 --count            after heapbase prove wythoff --piles 2
  heapbase list nim --outcome loss --max 30 --where 'c > 0 and a % 2 = 1' --sum 'a + b + c'
  heapbase list tablebases/nim-3x30-misere-margin.hbt --format csv > nim.csv
  heapbase list wythoff --metric grundy --format latex --max 15
  heapbase list wythoff --format dot | dot -Tsvg > wythoff.svg";

/// The largest pile in a grid of a table with no bound, unless `--max` is given.
const UNBOUNDED_GRID: u32 = 31;
/// The most columns of piles in CSV.
const MOST_COLUMNS: usize = 1 << 20;

/// List, count or sum the positions of a table, or those that filters allow
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// win, loss or draw, for the player to move; or N or P
    #[arg(long)]
    outcome: Option<Outcome>,

    /// Only positions with this many counters
    #[arg(long, value_name = "T", value_parser = bound::parse)]
    total: Option<u64>,

    /// Only positions with exactly this many non-empty piles
    #[arg(long, value_name = "N")]
    piles: Option<u32>,

    /// Only positions whose non-empty piles all differ
    #[arg(long)]
    distinct: bool,

    /// Only positions with no pile above this, such as 30 or 10^18; in a grid, at most 4096
    #[arg(long, value_name = "H", value_parser = bound::parse)]
    max: Option<u64>,

    /// Only positions that meet this condition on the piles a, b, c, ... and the state
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    conditions: Vec<String>,

    #[command(flatten)]
    position: PositionArgs,

    /// Take each distinct ordering of the non-empty heaps as a position
    #[arg(long)]
    ordered: bool,

    /// Keep one position of each set that turns or mirrors into one another
    #[arg(long)]
    classes: bool,

    /// Print only how many there are
    #[arg(long)]
    count: bool,

    /// Print only the sum of this over them, such as 'a + b' or total
    #[arg(long, value_name = "EXPRESSION", conflicts_with = "count", allow_hyphen_values = true)]
    sum: Option<String>,

    /// How to print the positions
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,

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
    /// A proved automaton, as a rule in words
    #[value(alias = "automaton")]
    Rule,
    /// That automaton for Graphviz
    #[value(alias = "graphviz")]
    Dot,
    /// That automaton for the theorem prover Walnut
    Walnut,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let is_total = self.count || self.sum.is_some();
        let is_grid = matches!(self.format, Format::Grid | Format::Latex) && !is_total;
        let is_automaton = matches!(self.format, Format::Rule | Format::Dot | Format::Walnut);
        let (filter, beyond_piles) = (self.filter(), self.position.fill(Position::default())?);
        let of_piles = self.piles.into_iter().fold(Filter::new(), Filter::piles);
        let is_filtered =
            filter != of_piles && filter != of_piles.outcome(Outcome::Loss) || !self.position.is_empty();
        let misuse = match () {
            () if !is_grid && (self.fixed.is_some() || self.show.is_some()) => {
                "--fixed and --show go with --format grid or latex, and without --count or --sum".to_owned()
            }
            () if is_grid && self.max > Some(MAX_SIDE.into()) => {
                format!("a grid's --max is at most {MAX_SIDE}")
            }
            () if is_automaton && (is_total || is_filtered) => {
                "this format shows a whole automaton, and takes no filter but --piles, which picks one"
                    .to_owned()
            }
            () if is_automaton => return self.automaton(&self.source.open(dir)?),
            () if is_grid => return self.grid(&self.source.open(dir)?, filter, &beyond_piles),
            () => return self.positions(&self.source.open(dir)?, filter, &beyond_piles),
        };
        note!("error: {misuse}");
        Ok(2)
    }

    /// All the filters but `--state` and `--turn`.
    fn filter(&self) -> Filter {
        let mut filter = self.conditions.iter().fold(Filter::new(), Filter::condition);
        filter = self.outcome.into_iter().fold(filter, Filter::outcome);
        filter = self.total.into_iter().fold(filter, Filter::total);
        filter = self.piles.into_iter().fold(filter, Filter::piles);
        filter = self.max.into_iter().fold(filter, Filter::max);
        filter = if self.distinct { filter.distinct() } else { filter };
        filter = if self.ordered { filter.ordered() } else { filter };
        if self.classes { filter.classes() } else { filter }
    }

    /// Lists, counts or sums the positions that have the state and the side of `beyond_piles`, where it has any.
    fn positions(&self, source: &Source, filter: Filter, beyond_piles: &Position) -> Status {
        let filter = beyond_piles.turn().into_iter().fold(filter, Filter::turn);
        let filter = beyond_piles
            .state()
            .fold(filter, |filter, (name, value)| filter.condition(format!("{name} = {value}")));
        let purpose = match self.outcome {
            _ if self.count || self.sum.is_some() => Purpose::Total,
            Some(_) => Purpose::OneOutcome,
            None => Purpose::Values,
        };
        let choices = choices(source, &filter, purpose)?;
        plane::check_state(choices[0].table, beyond_piles)?;
        choices[0].note(source);
        if purpose != Purpose::Total {
            return self.list(&choices[0], filter);
        }

        let pulse = Pulse::start(if self.count { "counting positions" } else { "adding up" });
        let mut answers = choices.iter().map(|choice| match &self.sum {
            Some(expression) => choice.table.sum(filter.clone(), expression).map(|sum| sum.to_string()),
            None => choice.table.count(filter.clone()).map(|count| count.to_string()),
        });
        // What is too much for one kind of table may be little for another.
        let answer = match answers.next().context("there is no table")? {
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                answers.find(Result::is_ok).unwrap_or(Err(error))
            }
            answer => answer,
        };
        drop(pulse);
        let mut out = output::stdout();
        writeln!(out, "{}", answer?)?;
        output::finish(out, true)
    }

    fn list(&self, Choice { table, fit, .. }: &Choice, filter: Filter) -> Status {
        let (mut positions, lines, mut out) = (table.select_at(filter), Lines::new(table), output::stdout());
        // Sums of heaps are tried one by one, so a condition might never let another through.
        let may_stall = table.answers_any_heaps() && !self.conditions.is_empty();
        if positions.is_endless() {
            let bounds =
                if table.answers_any_heaps() { "--total, or --max and --piles" } else { "--max or --where" };
            let refusal =
                format!("there is no end to the positions of {}: bound them with {bounds}", table.info());
            ensure!(!may_stall && (self.format != Format::Csv || fit.columns <= MOST_COLUMNS), refusal);
            note!("note: {refusal}");
        }
        let mut heading =
            Some(|out: &mut _| lines.csv_heading(out, fit.columns)).filter(|_| self.format == Format::Csv);
        ensure!(
            heading.is_none() || fit.columns <= MOST_COLUMNS,
            "these positions have too many piles for CSV"
        );
        let mut pulse = may_stall.then(|| Pulse::start("trying sums of heaps"));
        loop {
            // The heading waits for the first step, which may be a refusal.
            let entry = positions.next_entry().transpose()?;
            drop(pulse.take());
            heading.take().map_or(Ok(()), |write| write(&mut out))?;
            match (entry, self.format) {
                (None, _) => return output::finish(out, true),
                (Some(entry), Format::Json) => lines.json(&mut out, entry)?,
                (Some(entry), Format::Csv) => lines.csv(&mut out, entry, fit.columns)?,
                (Some(entry), _) => lines.text(&mut out, entry, self.outcome.is_none())?,
            }
        }
    }

    fn grid(&self, source: &Source, filter: Filter, beyond_piles: &Position) -> Status {
        let (fixed, max) = (
            &self.fixed.as_deref().map(plane::fixed).transpose()?.unwrap_or_default(),
            self.max.map(|max| max as u32),
        );
        let table = plane::choose(source, fixed, max, MAX_SIDE, self.show == Some(Show::Value))?;
        plane::check_state(table, beyond_piles)?;
        let limit = if table.info().is_unbounded() { UNBOUNDED_GRID } else { MAX_SIDE };
        let corner = table.plane_corner(fixed, max, limit).context("the grid's far corner")?;
        if source.tables(None)?.len() > 1 {
            note!("note: listing from {}", table.info());
        }
        if max.is_none() && corner[0] == limit && table.info().bounds().height() > limit {
            note!("note: this grid stops at piles of {limit}");
        }
        let is_filtered = filter != self.max.into_iter().fold(Filter::new(), Filter::max);
        // The fixed piles may be above --max.
        let sieve = is_filtered.then(|| Sieve::new(table, filter.max(u64::MAX))).transpose()?;
        let grid =
            Grid { table, fixed, beyond_piles, corner, outcomes: self.show == Some(Show::Outcome), sieve };
        let mut out = output::stdout();
        if self.format == Format::Latex {
            grid.write_latex(&mut out)?
        } else {
            grid.write_text(&mut out)?
        }
        output::finish(out, true)
    }

    /// Prints the automaton of `--piles`, or else of the most piles.
    fn automaton(&self, source: &Source) -> Status {
        let piles_of = |table: &&Table| table.info().bounds().piles();
        let mut tables = source.tables(None).unwrap_or_default();
        tables.retain(|table| table.info().header().storage == Storage::Automaton);
        tables.retain(|table| self.piles.is_none_or(|piles| piles == piles_of(table)));
        // Of equals the last is taken, and outcomes come last.
        let Some(table) = tables.iter().copied().max_by_key(piles_of) else {
            let piles = self.piles.map_or(String::new(), |piles| format!(" of {piles} piles"));
            bail!("this format shows an automaton, and there is none{piles} here: heapbase prove makes one");
        };
        if tables.len() > 1 {
            note!("note: listing from {}", table.info());
        }
        let text = match self.format {
            Format::Walnut => table.walnut().map(|(text, advice)| {
                advice.into_iter().for_each(|advice| note!("note: {advice}"));
                text
            }),
            Format::Dot => table.reading().map(|reading| reading.dot()),
            _ => table.reading().map(|reading| format!("{reading}\n")),
        };
        let mut out = output::stdout();
        out.write_all(text.unwrap_or_default().as_bytes())?;
        output::finish(out, true)
    }
}
